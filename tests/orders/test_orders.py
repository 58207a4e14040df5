"""From order lines to customers."""

from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from tests.support import needs
from xlcluster.errors import ClusterError
from xlcluster.options import Options
from xlcluster.orders.columns import looks_like_orders
from xlcluster.orders.customers import customers_from
from xlcluster.reading.files import read_file
from xlcluster.reading.frames import read_frame
from xlcluster.reading.grid import read_grid

HEADER = ["Invoice No", "Customer ID", "Order date", "Item", "Qty", "Unit price"]
LINES = [
    ["1001", "007", "2024-01-05 09:00", "Tea", 2, 10],
    ["1001", "007", "2024-01-05 09:00", "POSTAGE", 1, 4],
    ["1002", "007", "2024-01-05 17:00", "Tea", 1, 10],
    ["1003", "012", "2024-02-01 12:00", "Postcard", 3, 2.5],
    ["C1004", "007", "2024-02-20 12:00", "Tea", -1, 10],
    ["C1005", "030", "2024-02-21 12:00", "Tea", -2, 10],
    ["1006", None, "2024-03-01 12:00", "Tea", 5, 10],
    ["1007", "012", "soon", "Tea", 1, 10],
]


def customers(rows=LINES, header=HEADER, **options):
    return customers_from(read_grid([header, *rows]), Options(**options))


def measures(summed):
    table = summed.table
    rows = table.frame[["Recency", "Frequency", "Monetary"]].astype(object)
    rows = rows.where(rows.notna(), None).to_numpy().tolist()
    return dict(zip(table.cells(table.names[0]), rows, strict=True))


def subtotals(summed):
    return {label: (lines, amount) for label, lines, amount in summed.reconciliation if lines}


def synthetic(seed, count=3000):
    rng = np.random.default_rng(seed)
    order = rng.integers(0, count // 3, count)
    return pd.DataFrame(
        {
            "order_id": order,
            "customer_id": rng.integers(1, count // 10, count)[order],
            "order_date": np.datetime64("2024-01-01") + rng.integers(0, 365, count)[order],
            "amount": rng.lognormal(3, 1, count) * rng.choice([1, -1], count, p=[0.9, 0.1]),
        }
    )


def test_orders_are_counted_and_returns_net_off():
    summed = customers()
    assert measures(summed) == {"007": [56, 2, 24], "012": [29, 1, 7.5], "030": [None, None, -20]}
    assert summed.as_of == summed.last_date == date(2024, 3, 1)
    assert summed.table.frame["Last order"][0] == datetime(2024, 1, 5)
    assert summed.table.frame.iloc[2, 4:].isna().all()
    assert summed.table.names == [
        "Customer ID", "Recency", "Frequency", "Monetary", "R score", "F score", "M score",
        "Last order", "First order",
    ]  # fmt: skip
    assert subtotals(summed) == {
        "Customers who bought": (5, 31.5),
        "Customers with returns alone": (1, -20),
        "No customer": (1, 50),
        "Unreadable date or amount": (1, 10),
    }


def test_with_no_order_column_a_day_is_an_order():
    assert measures(customers([row[1:] for row in LINES], HEADER[1:]))["007"] == [56, 1, 24]


def test_exclusion_is_by_whole_words():
    summed = customers(exclude=("postage", "post"))
    assert subtotals(summed)["Excluded"] == (1, 4)
    assert measures(summed)["007"] == [56, 2, 20]


def test_lines_after_the_given_day_are_left_out():
    summed = customers(as_of=date(2024, 2, 1))
    assert measures(summed) == {"007": [27, 2, 34], "012": [0, 1, 7.5]}
    assert subtotals(summed)["After 2024-02-01"] == (2, -30)
    assert summed.last_date == date(2024, 3, 1)


def test_one_mistyped_year_does_not_age_every_customer():
    lines = synthetic(0)
    lines.loc[0, "order_date"] = datetime(2042, 3, 1)
    summed = customers_from(read_frame(lines), Options())
    assert summed.as_of.year == 2024
    assert subtotals(summed)["Dated far from all others"][0] == 1
    assert any("2042-03-01" in str(each) for each in summed.table.assumptions)


def test_the_recognised_columns_read_the_same_export_again():
    table = read_grid([HEADER, *LINES])
    summed = customers_from(table, Options())
    assert summed.options == Options(
        customer="Customer ID",
        date="Order date",
        quantity="Qty",
        price="Unit price",
        order="Invoice No",
    )
    assert customers_from(table, summed.options).table.frame.equals(summed.table.frame)


@pytest.mark.parametrize(
    ("header", "roles"),
    [
        (
            "Row ID|Order ID|Ship Date|Order Date|Customer Name|Customer ID|Sales|Quantity",
            "5 3 6 1",
        ),
        ("Name|Email|Paid at|Created at|Subtotal|Total|Lineitem quantity", "1 3 5 -"),
        ("Bill No.|Party Name|Date|Qty|Rate|Amount (Rs)", "1 2 5 0"),
        ("order #|CLIENT|txn_date|Price", "1 2 3 0"),
        ("Rechnungsnummer|Kundennummer|Datum|Betrag", "1 2 3 0"),
    ],
)
def test_columns_are_recognised_by_name(header, roles):
    names = header.split("|")
    row = ["2024-01-31" if any(w in n for w in ("ate", " at", "Datum")) else 5 for n in names]
    row = [5 if name == "Rate" else cell for name, cell in zip(names, row, strict=True)]
    summed = customers([row], names).options
    expected = [None if index == "-" else names[int(index)] for index in roles.split()]
    assert [summed.customer, summed.date, summed.amount, summed.order] == expected


def test_columns_are_recognised_by_content():
    table = read_grid([["Ann", "2024-01-05", 5], ["Bo", "2024-01-06", 7]])
    assert measures(customers_from(table, Options())) == {"Ann": [1, 1, 5], "Bo": [0, 1, 7]}


def test_names_match_in_any_case_and_guests_are_nobody():
    names = ["Ann Lee", "ANN LEE ", "Guest", "n/a", "Bo"]
    summed = customers([[name, "2024-01-05", 1] for name in names], ["Customer", "Date", "Amount"])
    assert measures(summed) == {"ANN LEE": [0, 1, 2], "Bo": [0, 1, 1]}


def test_ids_that_a_float_would_confuse_stay_apart():
    ids = ["12345678901234567890", "12345678901234567891", "007", "C7"]
    summed = customers([[each, "2024-01-05", 1] for each in ids], ["Customer", "Date", "Amount"])
    assert sorted(measures(summed)) == sorted(ids)


def test_an_order_total_on_every_line_counts_once():
    rows = [[order, "Ann", "2024-01-05", 10 * order] for order in (1, 1, 2, 2, 2, 3, 3, 4)]
    header = ["Order ID", "Customer", "Date"]
    assert measures(customers(rows, [*header, "Order total"]))["Ann"] == [0, 4, 100]
    assert measures(customers(rows, [*header, "Line total"]))["Ann"] == [0, 4, 180]


@pytest.mark.parametrize(
    ("counts", "scores"),
    [
        ([1] * 8 + [2, 5], [1] * 8 + [3, 5]),
        ([1, 1, 1], [1, 1, 1]),
        ([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], [1, 1, 2, 2, 3, 3, 4, 4, 5, 5]),
    ],
)
def test_equal_values_share_a_score(counts, scores):
    rows = [
        [c, datetime(2024, 1, 20 - n), 1] for c, count in enumerate(counts) for n in range(count)
    ]
    frame = customers(rows, ["Customer", "Date", "Amount"]).table.frame
    assert frame["F score"].tolist() == scores
    assert frame["R score"].nunique() == 1
    assert frame.groupby("Monetary")["M score"].nunique().max() == 1


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_a_group_by_in_any_order_of_lines(seed):
    lines = synthetic(seed)
    summed = customers_from(read_frame(lines), Options())
    frame = summed.table.frame.set_index("customer_id")
    sales = lines[lines.amount > 0].groupby("customer_id")
    recency = (lines.order_date.max() - sales.order_date.max()).dt.days
    assert frame["Recency"].dropna().to_dict() == recency.to_dict()
    assert frame["Frequency"].dropna().to_dict() == sales.order_id.nunique().to_dict()
    assert frame["Monetary"].tolist() == pytest.approx(lines.groupby("customer_id").amount.sum())
    assert frame.sort_values("Recency")["R score"].dropna().is_monotonic_decreasing
    assert frame.sort_values("Monetary")["M score"].dropna().is_monotonic_increasing
    assert sum(subtotal.lines for subtotal in summed.reconciliation) == len(lines)
    assert sum(subtotal.amount for subtotal in summed.reconciliation) == pytest.approx(
        lines.amount.sum()
    )

    shuffled = customers_from(read_frame(lines.sample(frac=1, random_state=seed)), Options())
    assert shuffled.table.frame.equals(summed.table.frame)
    assert shuffled.reconciliation == summed.reconciliation


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"customer": "Who"}, "no column 'Who'"),
        ({"date": "Qty"}, "'Qty' does not hold dates"),
        ({"amount": "Item"}, "'Item' does not hold numbers"),
        ({"amount": "Qty", "price": "Unit price"}, "not both"),
        ({"as_of": date(2020, 1, 1)}, "after 2020-01-01: 6"),
    ],
)
def test_mistaken_options(options, cause):
    with pytest.raises(ClusterError, match=cause):
        customers(**options)


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        (["Customer", "Date", "Amount"], ["Ann", "01/02/2024", 5], "dates="),
        (["Customer", "Date", "Amount"], ["Ann", "2024-02-01", "1.234"], "decimal="),
        (["Customer", "Date", "Amount"], ["Ann", "2024-02-01", -5], "no amount is above 0"),
        (["Customer", "Age", "Amount"], ["Ann", 30, 5], "keyword date"),
        (["Customer", "Date", "A", "B"], ["Ann", "2024-02-01", 5, 6], "amount='A' or amount='B'"),
        (["Product", "Date", "Amount"], ["Tea", "2024-02-01", 5], "keyword customer"),
    ],
)
def test_an_unclear_export_names_the_remedy(header, row, cause):
    with pytest.raises(ClusterError, match=cause):
        customers([row, row], header)


def test_a_list_of_customers_does_not_look_like_orders():
    table = read_grid([HEADER, *LINES])
    assert looks_like_orders(table)
    assert not looks_like_orders(customers_from(table, Options()).table)
    rows = [[n, "Gold", "2024-01-05", n * 2] for n in range(20)]
    assert not looks_like_orders(read_grid([["Customer", "Account", "Date", "Sales"], *rows]))
    assert not looks_like_orders(read_grid([["ID", "Account", "Date", "Sales"], *rows]))


def test_online_retail():
    table = read_file(needs.shared("data/online_retail_sample.csv"))
    summed = customers_from(table, Options())
    assert looks_like_orders(table)
    assert len(summed.table) == 270
    assert summed.table.frame["Recency"].isna().sum() == 2
    assert subtotals(summed)["No customer"][0] == 1650
    assert sum(subtotal.lines for subtotal in summed.reconciliation) == 26_683
    total = (table.frame["Quantity"] * table.frame["UnitPrice"]).sum()
    assert sum(subtotal.amount for subtotal in summed.reconciliation) == pytest.approx(
        total, abs=1e-6
    )
