"""What the analyses of order exports share: the saved days, and the customers' own columns."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd

from xlcluster.errors import ClusterError
from xlcluster.options import Options
from xlcluster.orders.customers import Customers
from xlcluster.orders.lines import Lines, read_lines
from xlcluster.preparing.roles import CATEGORICAL, kinds_of
from xlcluster.reading.table import Reading, Table
from xlcluster.segmenting.analyses.base import Subjects
from xlcluster.segmenting.members import ReadMembers, match_members, members_in

# Topics of the saved reading, which are about no one column.
AS_OF, FIRST_ORDER, LAST_ORDER = "as of", "first order", "last order"

ENOUGH_HISTORY = 0.7  # of the saved days


def lines_for(table: Table, options: Options, saved: Reading | None, needs_sales: bool) -> Lines:
    """Recency runs to the saved day, until an export reaches past the saved one."""
    lines = read_lines(table, options, needs_sales)
    if saved is None or options.as_of or not lines.options.date:
        return lines
    as_of, last_order = _saved_day(saved, AS_OF), _saved_day(saved, LAST_ORDER)
    if lines.last_date > last_order or lines.as_of == as_of:
        return lines
    return read_lines(table, replace(options, as_of=as_of), needs_sales)


def _saved_day(saved: Reading, topic: str) -> date:
    return date.fromisoformat(saved["", topic][:10])


def with_days(customers: Customers) -> Table:
    """The customers' table, with the export's days in the reading that the model saves."""
    days = {
        AS_OF: customers.as_of,
        FIRST_ORDER: customers.first_date,
        LAST_ORDER: customers.last_date,
    }
    texts = {("", topic): day.isoformat() for topic, day in days.items()}
    return replace(customers.table, reading={**customers.table.reading, **texts})


def saved_days(saved: Reading) -> int:
    return (_saved_day(saved, LAST_ORDER) - _saved_day(saved, FIRST_ORDER)).days + 1


def describing_columns(customers: Customers) -> list[str]:
    """The customers' categories, and any other column of theirs that an option names."""
    table, options = customers.table, customers.options
    kinds = kinds_of(replace(table, frame=table.frame[list(customers.attributes)]))
    named = [*options.columns, *options.named_columns, options.outcome or ""]
    named = [name.casefold() for name in named]
    return [
        name
        for name in customers.attributes
        if name.casefold() in named or kinds[name] in CATEGORICAL
    ]


def check_history(subjects: Subjects, needed: int, members: ReadMembers, harm: str) -> None:
    """Refuse a month's orders in place of a whole history of `needed` days."""
    customers = subjects.customers
    assert customers
    days = (customers.as_of - customers.first_date).days + 1
    if days >= ENOUGH_HISTORY * needed or _keeps_their_orders(subjects.table, members()):
        return
    start = customers.as_of - timedelta(needed - 1)
    raise ClusterError(
        f"The saved segments rest on at least {needed:,} days of order history, and this export "
        f"has only {days:,}, so {harm}",
        f"give a full history: every order from {start} or earlier, up to the latest",
    )


def _keeps_their_orders(table: Table, members: pd.DataFrame | None) -> bool:
    """A short export is whole if it is of new customers, or has all that the known ones spent."""
    if members is None:
        return False
    now = members_in(table, table.names[0], np.zeros(len(table)), has_spend=True)
    known = match_members(members, now).dropna(subset=["before", "now"])
    spent = known[["spend_before", "spend_now"]].sum(skipna=False)
    return bool(spent["spend_now"] >= ENOUGH_HISTORY * spent["spend_before"])
