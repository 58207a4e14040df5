"""From order lines to a table with a row for each customer, reconciled with the export."""

from dataclasses import dataclass
from datetime import date as Day
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xlcluster.arrays import Ints, Mask
from xlcluster.assumptions import Assumption, in_proportion
from xlcluster.options import Options
from xlcluster.orders.amounts import DECIMALS, whole_units
from xlcluster.orders.attributes import attribute_lines
from xlcluster.orders.export import share_touched
from xlcluster.orders.figures import measures, months_with_orders, scores
from xlcluster.orders.lines import NO_CUSTOMER, OTHER_CURRENCY, UNREADABLE, Lines, read_lines
from xlcluster.reading.headers import distinct_names, is_own_output
from xlcluster.reading.table import Table
from xlcluster.wording import counted

_FORMATS = {
    "Recency": "0",
    "Frequency": "0",
    "First order": "yyyy-mm-dd",
    "Last order": "yyyy-mm-dd",
}


class Subtotal(NamedTuple):
    label: str
    lines: int | None  # None for an adjustment to amounts
    amount: float


class Mix(NamedTuple):
    """What the share columns of a table of customers are."""

    by: str  # a column of the export, "month" or "quarter"
    is_calendar: bool
    whole: str  # what they are shares of: purchases, orders or spend
    labels: tuple[str, ...]
    columns: tuple[str, ...]  # the name of each label's column
    clustered: tuple[str, ...]  # those columns; or, by month, sums of three in a row
    beats_chance: bool
    are_repeat_customers: Mask  # for each row: only these shape the segments, and their names


@dataclass(frozen=True)
class Customers:
    # One row for each customer, sorted by ID. One with returns alone has only a Monetary.
    table: Table
    attributes: tuple[str, ...]  # its columns that came along from the export
    as_of: Day
    first_date: Day
    last_date: Day  # in the whole export, whatever `as_of` is
    options: Options  # with every decision about the export filled in
    reconciliation: tuple[
        Subtotal, ...
    ]  # each line is in exactly one; they sum to the export's total
    months: Mask  # [row, month from January]: whether they ordered in it, in any year
    mix: Mix | None = None


def customers_from(table: Table, options: Options) -> Customers:
    """Sum up an order export. Returns net off the amount, and do not count as orders."""
    return scored_customers(read_lines(table, options))


def scored_customers(lines: Lines) -> Customers:
    figures = measures(lines)
    dates = {name: figures.pop(name) for name in ("Last order", "First order")}
    return summed_up(lines, pd.DataFrame(figures | scores(figures) | dates), {}, [])


def summed_up(
    lines: Lines, frame: pd.DataFrame, formats: dict[str, str], assumptions: list[Assumption]
) -> Customers:
    """Give `frame`, a row for each customer number, its IDs and attributes, and reconcile it."""
    source, options = lines.export.table, lines.options
    listed = lines.has_row
    months = months_with_orders(lines)
    bought = np.asarray(months.any(axis=1))
    subtotals = _reconciliation(lines, bought)

    taken_from = {str(options.customer): lines.id_lines, **attribute_lines(lines)}
    own = list(frame.columns)
    # A column headed "Segment" would pass for the result of an earlier run.
    wanted = [f"{name} in export" if is_own_output(name) else name for name in taken_from]
    names = distinct_names([*own, *wanted])[len(own) :]
    renamed = dict(zip(taken_from, names, strict=True))
    columns: dict[str, Any] = {name: frame[name].to_numpy()[listed] for name in own}
    verbatim = {}
    for original, rows in taken_from.items():
        columns[renamed[original]] = _taken(source.columns[original], rows[listed])
        if original in source.verbatim:
            verbatim[renamed[original]] = _taken(source.cells(original), rows[listed])
    frame = pd.DataFrame({name: columns[name] for name in (names[0], *own, *names[1:])})

    money_format = source.formats.get(options.amount or options.price or "", "#,##0.00")
    formats = {**_FORMATS, "Monetary": money_format, **formats}
    formats = {name: formats[name] for name in own if name in formats}
    formats |= {new: source.formats[old] for old, new in renamed.items() if old in source.formats}
    decided = (*lines.assumptions, *_not_counted(lines, subtotals, listed & ~bought), *assumptions)
    unused = set(source.names) - set(options.wanted_columns)
    table = Table(
        frame=frame,
        grid_rows=np.arange(1, len(frame) + 1),
        grid_columns=tuple(range(frame.shape[1])),
        header_row=0,
        verbatim=verbatim,
        formats=formats,
        coded=frozenset({names[0], *(new for old, new in renamed.items() if old in source.coded)}),
        assumptions=(*in_proportion(source.assumptions, unused), *decided),
        reading=source.reading,
        source=source.source,
    )
    return Customers(
        table=table,
        attributes=tuple(names[1:]),
        as_of=lines.as_of,
        first_date=lines.first_date,
        last_date=lines.last_date,
        options=options,
        reconciliation=subtotals,
        months=months[listed],
    )


def _taken(column: "pd.Series", rows: Ints) -> "pd.Series":
    """With a blank for a row of -1."""
    return pd.Series(column.array.take(rows, allow_fill=True), dtype=column.dtype)


def _reconciliation(lines: Lines, bought: Mask) -> tuple[Subtotal, ...]:
    units, scale = whole_units(lines.amounts)
    of_buyers = lines.counted & bought[lines.customers]
    groups = {
        "Customers who bought": of_buyers,
        "Customers with returns alone": lines.counted & ~of_buyers,
        **lines.left_out,
    }
    subtotals = [
        Subtotal(label, int(rows.sum()), round(float(units.sum(where=rows) / scale), DECIMALS))
        for label, rows in groups.items()
        if rows.any()
    ]
    adjustments = {label: round(amount, DECIMALS) for label, amount in lines.adjustments.items()}
    subtotals += [Subtotal(label, None, amount) for label, amount in adjustments.items() if amount]
    return tuple(subtotals)


def _not_counted(
    lines: Lines, subtotals: tuple[Subtotal, ...], without_sales: Mask
) -> list[Assumption]:
    assumptions = []
    if lines.options.date:
        evidence = "" if lines.options.as_of else "that is the last date in the data"
        assumptions.append(Assumption(f"Recency runs to {lines.as_of}", evidence))
    plain_reasons = {  # the others have assumptions of their own
        NO_CUSTOMER: "with no customer",
        UNREADABLE: "with no readable date or amount",
        OTHER_CURRENCY: f"that are not in {lines.options.currency}",
        f"After {lines.as_of}": f"after {lines.as_of}",
    }
    for label, count, amount in subtotals:
        if count and label in plain_reasons:
            worth = f", worth {amount:,.2f}" if lines.has_money else ""
            decided = f"Lines {plain_reasons[label]} are left out ({counted(count, 'line')}{worth})"
            assumptions.append(
                Assumption(decided, share=share_touched(lines.left_out[label], lines.amounts))
            )
    if count := int(without_sales.sum()):
        decided = f"Those with returns alone ({counted(count, 'customer')}) have no segment"
        assumptions.append(Assumption(decided, share=float(without_sales.mean())))
    return assumptions
