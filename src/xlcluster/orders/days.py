"""The day of each line, and the days that cannot be right."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from xlcluster.arrays import Mask
from xlcluster.errors import ClusterError, Setting
from xlcluster.orders.export import Export
from xlcluster.reading.serials import from_any_numbers

Days = NDArray[np.datetime64]

FEWEST_DAYS = 20  # with fewer, there is no usual gap to judge a long one by
MOST_UNREAD = 0.05
STRAY_SHARE = 0.01
SHORTEST_GAP_AFTER = 45  # days from the rest, before a late date is a slip
SHORTEST_GAP_BEFORE = 5 * 365  # an early order is far likelier to be true


def days_of(export: Export, name: str | None) -> Days:
    """With no date column, all lines fall on one day."""
    if name is None:
        return np.zeros(len(export), "datetime64[D]")
    column = export.typed(name)
    moments = column.to_numpy() if column.dtype.kind == "M" else None
    if column.dtype == float:
        moments = from_any_numbers(column.to_numpy())
    if moments is None or np.isnat(moments).all():
        remedy = Setting("date", purpose="to name one that does")
        raise ClusterError(f"Column '{name}' does not hold dates", remedy)
    if column.dtype.kind == "M" and name in export.table.verbatim:
        _check_most_are_read(export.table.cells(name)[np.isnat(moments)], name, len(moments))
    return moments.astype("datetime64[D]")


def _check_most_are_read(unread: "pd.Series", name: str, line_count: int) -> None:
    """Leaving out a whole month's lines would be no small slip. Words such as "n/a" may go."""
    dates = unread[unread.astype("str").str.contains(r"\d", na=False)]
    if len(dates) > max(FEWEST_DAYS, MOST_UNREAD * line_count):
        cause = f"{len(dates):,} dates in '{name}', such as '{dates.iloc[0]}', cannot be read"
        raise ClusterError(cause, "store them as dates, or write them as 2025-12-31")


def stray_days(days: Days) -> Mask:
    """A few lines long after or before all others. One typed a year late would age everyone."""
    known = days[~np.isnat(days)]
    lines_by_day = np.bincount((known - known.min()).view(np.int64))
    offsets = np.flatnonzero(lines_by_day)
    if len(offsets) < FEWEST_DAYS:
        return np.zeros(len(days), bool)
    gaps = np.diff(offsets)
    lines_before = lines_by_day[offsets].cumsum()[:-1]
    # One order may have several lines, but all on one day.
    few = max(STRAY_SHARE * len(known), min(np.median(lines_by_day[offsets]), len(known) / 20))
    early, late = lines_before <= few, len(known) - lines_before <= few
    usual = 3 * gaps[~early & ~late].max(initial=0)
    starts = offsets[1:][early & (gaps > max(usual, SHORTEST_GAP_BEFORE))]
    ends = offsets[:-1][late & (gaps > max(usual, SHORTEST_GAP_AFTER))]
    first, last = starts.max(initial=0), ends.min(initial=offsets[-1])
    return np.asarray((days < known.min() + first) | (days > known.min() + last))
