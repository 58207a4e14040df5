"""From order lines to one row for each customer: recency, frequency and monetary value."""

from dataclasses import dataclass
from datetime import date as Day
from typing import NamedTuple

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Mask
from xlcluster.assumptions import Assumption, in_proportion
from xlcluster.options import Options
from xlcluster.orders.attributes import attribute_lines
from xlcluster.orders.export import share_touched
from xlcluster.orders.lines import NO_CUSTOMER, OTHER_CURRENCY, UNREADABLE, Lines, read_lines
from xlcluster.reading.cells import RowIndices
from xlcluster.reading.headers import distinct_names, is_own_output
from xlcluster.reading.table import Table
from xlcluster.wording import counted

_FORMATS = {
    "Recency": "0",
    "Frequency": "0",
    "First order": "yyyy-mm-dd",
    "Last order": "yyyy-mm-dd",
}


class Tally(NamedTuple):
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
    columns: Options  # with every decision about the export filled in
    reconciliation: tuple[Tally, ...]  # each line is in exactly one; they sum to the export's total
    mix: Mix | None = None


def customers_from(table: Table, options: Options) -> Customers:
    """Sum up an order export. Returns net off the amount, and do not count as orders."""
    return scored_customers(read_lines(table, options))


def scored_customers(lines: Lines) -> Customers:
    frame = measures(lines)
    bought = frame["Frequency"].notna().to_numpy()
    for position, (name, scores) in enumerate(_scores(frame[bought]).items(), 3):
        frame.insert(position, name, scores)
    return summed_up(lines, frame, {}, [])


def measures(lines: Lines) -> pd.DataFrame:
    """A row for each customer number, with what the export has the dates and amounts for."""
    count, sales = len(lines.samples), lines.sales
    buyers = lines.customers[sales]
    as_of = np.datetime64(lines.as_of)
    ages = (as_of - lines.days[sales]).view(np.int64)
    latest, earliest = np.full(count, ages.max()), np.zeros(count, np.int64)
    np.minimum.at(latest, buyers, ages)
    np.maximum.at(earliest, buyers, ages)
    buyer_of_order = np.full(lines.orders.max() + 1, -1)
    buyer_of_order[lines.orders[sales]] = buyers
    frequency = np.bincount(buyer_of_order + 1, minlength=count + 1)[1:]

    frame = pd.DataFrame({"Recency": latest, "Frequency": frequency}, dtype=float)
    for name, age in (("Last order", latest), ("First order", earliest)):
        frame[name] = (as_of - age.astype("timedelta64[D]")).astype("datetime64[us]")
    frame.loc[frequency == 0] = np.nan
    units, scale = _whole_units(lines.amounts)
    spent = np.bincount(lines.customers[lines.counted], units[lines.counted], count) / scale
    frame.insert(2, "Monetary", spent.round(6))
    unknown = [] if lines.has_money else ["Monetary"]
    if not lines.options.date:
        unknown += ["Recency", "Last order", "First order"]
        unknown += [] if lines.options.order else ["Frequency"]
    return frame.drop(columns=unknown)


def _whole_units(amounts: Floats) -> tuple[Floats, float]:
    """Amounts as whole multiples of a tiny unit, whose sums are exact in any order of lines."""
    amounts = np.nan_to_num(amounts)
    scale = 10.0 ** max(2, np.floor(np.log10(2**50 / max(np.abs(amounts).sum(), 1))))
    return np.rint(amounts * scale), scale


def _scores(buyers: pd.DataFrame) -> dict[str, "pd.Series"]:
    frequency = buyers["Frequency"]
    repeat = frequency[frequency > 1]
    # Where one-time buyers overflow the lowest fifth, the others share the remaining four scores.
    crowded = len(repeat) < 0.8 * len(frequency)
    by_frequency = 1 + _score(repeat, 4) if crowded else _score(frequency, 5)
    return {
        "R score": _score(-buyers["Recency"], 5),
        "F score": by_frequency.reindex(frequency.index, fill_value=1),
        "M score": _score(buyers["Monetary"], 5),
    }


def _score(values: "pd.Series", bands: int) -> "pd.Series":
    """Equal bands by rank, from 1. Equal values share their middle rank, and so their score."""
    return 1 + (values.rank() - 0.5) * bands // len(values)


def summed_up(
    lines: Lines, frame: pd.DataFrame, formats: dict[str, str], assumptions: list[Assumption]
) -> Customers:
    """Give `frame`, a row for each customer number, its IDs and attributes, and reconcile it."""
    source, options = lines.export.table, lines.options
    listed = lines.has_row
    bought = np.bincount(lines.customers[lines.sales], minlength=len(frame)) > 0
    tallies = _reconciliation(lines, bought)

    taken_from = {str(options.customer): lines.samples, **attribute_lines(lines)}
    own = list(frame.columns)
    # A column headed "Segment" would pass for the result of an earlier run.
    wanted = [f"{name} in export" if is_own_output(name) else name for name in taken_from]
    names = distinct_names([*own, *wanted])[len(own) :]
    renamed = dict(zip(taken_from, names, strict=True))
    columns, verbatim = {}, {}
    for original, rows in taken_from.items():
        columns[renamed[original]] = _taken(source.frame[original], rows[listed])
        if original in source.verbatim:
            verbatim[renamed[original]] = _taken(source.cells(original), rows[listed])
    frame = frame[listed].reset_index(drop=True).assign(**columns)[[names[0], *own, *names[1:]]]

    money_format = source.formats.get(options.amount or options.price or "", "#,##0.00")
    formats = {**_FORMATS, "Monetary": money_format, **formats}
    formats = {name: formats[name] for name in own if name in formats}
    formats |= {new: source.formats[old] for old, new in renamed.items() if old in source.formats}
    said = (*lines.assumptions, *_not_counted(lines, tallies, listed & ~bought), *assumptions)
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
    first_date = lines.days[lines.sales].min().item()
    return Customers(
        table, tuple(names[1:]), lines.as_of, first_date, lines.last_date, options, tallies
    )


def _taken(column: "pd.Series", rows: RowIndices) -> "pd.Series":
    return column.take(rows).reset_index(drop=True).where(rows >= 0)


def _reconciliation(lines: Lines, bought: Mask) -> tuple[Tally, ...]:
    units, scale = _whole_units(lines.amounts)
    of_buyers = lines.counted & bought[lines.customers]
    groups = {
        "Customers who bought": of_buyers,
        "Customers with returns alone": lines.counted & ~of_buyers,
        **lines.left_out,
    }
    tallies = [
        Tally(label, int(rows.sum()), round(float(units[rows].sum() / scale), 6))
        for label, rows in groups.items()
        if rows.any()
    ]
    for label, differences in lines.adjustments.items():
        if amount := round(float(np.rint(differences * scale).sum() / scale), 6):
            tallies.append(Tally(label, None, amount))
    return tuple(tallies)


def _not_counted(lines: Lines, tallies: tuple[Tally, ...], without_sales: Mask) -> list[Assumption]:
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
    for label, count, amount in tallies:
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
