"""From order lines to one row for each customer: recency, frequency and monetary value."""

from dataclasses import dataclass
from datetime import date as Day
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from xlcluster.arrays import Floats, Ints, Mask, Moments
from xlcluster.assumptions import Assumption, in_proportion
from xlcluster.options import Options
from xlcluster.orders.amounts import DECIMALS, whole_units
from xlcluster.orders.attributes import attribute_lines
from xlcluster.orders.days import months_of
from xlcluster.orders.export import share_touched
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
BANDS = 5  # of a score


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
    return summed_up(lines, pd.DataFrame(figures | _scores(figures) | dates), {}, [])


def measures(lines: Lines) -> dict[str, NDArray[Any]]:
    """For each customer number, those figures that the export has the dates and amounts for."""
    options = lines.options
    figures: dict[str, NDArray[Any]] = {}
    first, last = _first_and_last_days(lines)
    if options.date:
        figures["Recency"] = (np.datetime64(lines.as_of) - last) / np.timedelta64(1, "D")
    if options.date or options.order:
        figures["Frequency"] = _order_counts(lines)
    if lines.has_money:
        units, scale = whole_units(lines.amounts)
        spent = np.bincount(lines.customers_of(lines.counted), units, lines.customer_count + 1)
        figures["Monetary"] = (spent[:-1] / scale).round(DECIMALS)
    if options.date:
        figures["Last order"] = last.astype("datetime64[us]")
        figures["First order"] = first.astype("datetime64[us]")
    return figures


def _order_counts(lines: Lines) -> Floats:
    """Blank for a customer who bought nothing."""
    buyer_of_order = np.full(lines.orders.max() + 1, lines.customer_count)
    np.minimum.at(buyer_of_order, lines.orders, lines.customers_of(lines.sales))
    orders = np.bincount(buyer_of_order, minlength=lines.customer_count + 1)[:-1]
    return np.where(orders > 0, orders, np.nan)


def _first_and_last_days(lines: Lines) -> tuple[Moments, Moments]:
    """NaT for a customer who bought nothing. Whole numbers are far quicker than dates."""
    buyers, days = lines.customers_of(lines.sales), lines.days.view(np.int64)
    first = np.full(lines.customer_count + 1, days.max())
    last = np.full(lines.customer_count + 1, np.datetime64("NaT", "D"))
    np.minimum.at(first, buyers, days)
    np.maximum.at(last.view(np.int64), buyers, days)  # NaT is the lowest whole number
    return np.where(np.isnat(last), last, first.view(last.dtype))[:-1], last[:-1]


def _months_with_orders(lines: Lines) -> Mask:
    month_of_line = months_of(lines.days)
    months = np.zeros((lines.customer_count + 1, 12), bool)
    months[lines.customers_of(lines.sales), month_of_line] = True
    return months[:-1]


def _scores(figures: dict[str, NDArray[Any]]) -> dict[str, Floats]:
    frequency = figures["Frequency"]
    bought, repeated = frequency > 0, frequency > 1
    by_frequency = _score(frequency, bought, BANDS)
    # Where one-time buyers overflow the lowest band, the others share the remaining ones.
    if repeated.sum() < bought.sum() * (BANDS - 1) / BANDS:
        by_frequency = 1 + _score(frequency, repeated, BANDS - 1)
        by_frequency[frequency == 1] = 1
    return {
        "R score": _score(-figures["Recency"], bought, BANDS),
        "F score": by_frequency,
        "M score": _score(figures["Monetary"], bought, BANDS),
    }


def _score(values: Floats, scored: Mask, bands: int) -> Floats:
    """Equal bands by rank, from 1. Equal values share their middle rank, and so their score."""
    ranks = pd.Series(np.where(scored, values, np.nan)).rank().to_numpy()
    return np.asarray(1 + np.floor((ranks - 0.5) * bands / max(scored.sum(), 1)))


def summed_up(
    lines: Lines, frame: pd.DataFrame, formats: dict[str, str], assumptions: list[Assumption]
) -> Customers:
    """Give `frame`, a row for each customer number, its IDs and attributes, and reconcile it."""
    source, options = lines.export.table, lines.options
    listed = lines.has_row
    months = _months_with_orders(lines)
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
        columns[renamed[original]] = _taken(source.frame[original], rows[listed])
        if original in source.verbatim:
            verbatim[renamed[original]] = _taken(source.cells(original), rows[listed])
    frame = pd.DataFrame({name: columns[name] for name in (names[0], *own, *names[1:])})

    money_format = source.formats.get(options.amount or options.price or "", "#,##0.00")
    formats = {**_FORMATS, "Monetary": money_format, **formats}
    formats = {name: formats[name] for name in own if name in formats}
    formats |= {new: source.formats[old] for old, new in renamed.items() if old in source.formats}
    said = (*lines.assumptions, *_not_counted(lines, subtotals, listed & ~bought), *assumptions)
    unused = set(source.names) - set(options.wanted_columns)
    table = Table(
        frame=frame,
        grid_rows=np.arange(1, len(frame) + 1),
        grid_columns=tuple(range(frame.shape[1])),
        header_row=0,
        verbatim=verbatim,
        formats=formats,
        coded=frozenset({names[0], *(new for old, new in renamed.items() if old in source.coded)}),
        assumptions=(*in_proportion(source.assumptions, unused), *said),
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
    said = []
    if lines.options.date:
        evidence = "" if lines.options.as_of else "that is the last date in the data"
        said.append(Assumption(f"Recency runs to {lines.as_of}", evidence))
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
            said.append(
                Assumption(decided, share=share_touched(lines.left_out[label], lines.amounts))
            )
    if count := int(without_sales.sum()):
        decided = f"Customers with returns alone are listed, but have no segment ({count:,})"
        said.append(Assumption(decided, share=float(without_sales.mean())))
    return said
