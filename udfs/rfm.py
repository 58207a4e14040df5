"""From order lines to customers."""

from typing import Annotated, Any

from xlcluster.formulas.arguments import one_value
from xlcluster.formulas.cells import Grid, RangeArgument, as_column
from xlcluster.formulas.declaration import Argument, formula
from xlcluster.formulas.orders import as_day, order_lines
from xlcluster.options import Options
from xlcluster.orders.customers import customers_from

Customers = Annotated[RangeArgument, Argument("Each order line's customer.", as_column)]
Dates = Annotated[RangeArgument, Argument("Each line's date.", as_column)]
Amounts = Annotated[
    RangeArgument, Argument("Each line's amount; negative for a return.", as_column)
]
AsOf = Annotated[Any, Argument("The day to which recency is counted, if not the last.", one_value)]
Orders = Annotated[
    RangeArgument | None,
    Argument("Each line's order number, if an order has several lines.", as_column),
]


@formula("=RFM_TABLE(F1:F7, G1:G7, H1:H7)")
def RFM_TABLE(
    customers: Customers, dates: Dates, amounts: Amounts, as_of: AsOf = None, orders: Orders = None
) -> Grid:
    """One row for each customer, with recency, frequency and monetary value, from order lines.

    Scores run from 1 to 5, and equal values share one. Without `orders`, a customer's lines on one
    day are one order. Returns come off the amount, and are not orders. To cluster the customers,
    give the first four columns to `KMEANS_LABELS` with "auto".
    """
    given = {"customer": customers, "date": dates, "amount": amounts, "order": orders}
    columns = {role: cells for role, cells in given.items() if cells}
    lines, roles = order_lines(columns)
    day = None if as_of in (None, "") else as_day(as_of, dates.date1904)
    table = customers_from(lines, Options(**roles, as_of=day, duplicates="keep")).table
    names = [name for name, dtype in table.frame.dtypes.items() if dtype.kind != "M"]
    cells = [table.cells(str(name)).to_numpy(object, na_value="") for name in names]
    headers = ["Customer ID", *names[1:]]  # so that no formula clusters on numeric IDs
    return [headers, *map(list, zip(*cells, strict=True))]
