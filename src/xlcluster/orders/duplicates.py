"""Finds orders that an export holds twice, as when two exports that overlap are pasted together."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Mask, Moments
from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.options import Options
from xlcluster.orders.export import Export, share_touched
from xlcluster.reading.cells import RowIndices
from xlcluster.wording import counted

FEWEST_IN_OVERLAP = 5  # orders, on days that follow each other and have no other orders
MOST_STRAY_COPIES = 0.1  # of orders; with more, an export is taken to have a line for each unit
_MIXER = np.int64(0x5851F42D4C957F2D)


class Copies(NamedTuple):
    lines: Mask
    assumptions: list[Assumption]


def find_copies(
    export: Export,
    orders: RowIndices,
    days: Moments,
    amounts: Floats,
    options: Options,
) -> Copies:
    """A line that merely equals another stays: a till may ring up two teas on two lines."""
    none = np.zeros(len(export), bool)
    if options.duplicates == "keep":
        return Copies(none, [])
    appearances, earlier = _equal_lines(export, orders, amounts)
    if options.duplicates == "drop" or not earlier.any():
        return Copies(earlier > 0, [])
    # An order is there as many times as the rarest of its lines.
    times = np.full(orders.max() + 1, len(export))
    np.minimum.at(times, orders, appearances)
    copies = earlier >= np.ceil(appearances / times[orders])
    evidence = _overlap(orders, days, times > 1) if options.date else ""
    if options.order and not evidence:
        evidence = _whole_orders(orders, appearances, earlier, times > 1)
    if evidence:
        decided = (
            f"Orders that are in the export twice count once ({counted(copies.sum(), 'line')})"
        )
        undo, share = Setting("duplicates", ("keep",)), share_touched(copies, amounts)
        return Copies(copies, [Assumption(decided, evidence, "count every line", undo, share)])
    kept = Assumption(
        f"Lines that equal another all count ({counted((earlier > 0).sum(), 'line')})",
        "nothing shows them to be copies",
        "count each once",
        Setting("duplicates", ("drop",)),
        share_touched(earlier > 0, amounts),
    )
    return Copies(none, [kept])


def _equal_lines(
    export: Export, orders: RowIndices, amounts: Floats
) -> tuple[RowIndices, RowIndices]:
    """How often each line appears, and how many of those appearances come before it."""
    # Sorting a number for each line is quick, and leaves few lines to compare in every column.
    keys = orders * _MIXER + np.nan_to_num(amounts).view(np.int64)
    ordered = np.sort(keys)
    suspects = pd.Series(keys).isin(ordered[1:][ordered[1:] == ordered[:-1]]).to_numpy()
    appearances, earlier = np.ones(len(keys), np.int64), np.zeros(len(keys), np.int64)
    if suspects.any():
        contents = pd.util.hash_pandas_object(export.table.frame[suspects], index=False)
        equal = contents.groupby(contents.to_numpy(), sort=False)
        appearances[suspects], earlier[suspects] = equal.transform("size"), equal.cumcount()
    return appearances, earlier


def _overlap(orders: RowIndices, days: Moments, doubled: Mask) -> str:
    """The evidence, if the doubled orders are those of a stretch of days."""
    if doubled.sum() < FEWEST_IN_OVERLAP:
        return ""
    dated = ~np.isnat(days)
    day_of_order = np.full(len(doubled), np.datetime64("NaT", "D"))
    day_of_order[orders[dated]] = days[dated]
    by_day = pd.Series(doubled).groupby(day_of_order).agg(["all", "size"])
    stretch = (~by_day["all"]).cumsum()[by_day["all"]]
    sizes = by_day["size"][stretch.index].groupby(stretch).sum()
    if sizes[sizes >= FEWEST_IN_OVERLAP].sum() < 0.6 * doubled.sum():
        return ""
    longest = stretch.index[stretch == sizes.idxmax()]
    return f"every order from {longest[0]:%Y-%m-%d} to {longest[-1]:%Y-%m-%d} is repeated"


def _whole_orders(
    orders: RowIndices, appearances: RowIndices, earlier: RowIndices, doubled: Mask
) -> str:
    """The evidence, if lines repeat only where their whole order does."""
    if ((appearances > 1) & ~doubled[orders]).any():
        return ""
    has_several_lines = np.bincount(orders[earlier == 0]) > 1
    if (has_several_lines & doubled).any():
        return "each of their lines is repeated"
    if not has_several_lines.any() and doubled.mean() <= MOST_STRAY_COPIES:
        return "every other order has one line"
    return ""
