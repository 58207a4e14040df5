"""The day of each line, and the days that cannot be right."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from xlcluster.arrays import Mask, Moments
from xlcluster.errors import ClusterError, Setting
from xlcluster.orders.export import Export
from xlcluster.reading.serials import from_any_numbers

FEWEST_DAYS = 20  # with fewer, there is no usual gap to judge a long one by
FEW_UNREAD, MOST_UNREAD = 20, 0.05  # lines, and their share, that may have no readable date
STRAY_SHARE, MOST_STRAYS = 0.01, 0.05  # of the lines
TIMES_ANY_OTHER_GAP = 3
SHORTEST_GAP_AFTER = 45  # days from the rest, before a late date is a slip
SHORTEST_GAP_BEFORE = 5 * 365  # an early order is far likelier to be true


def days_of(export: Export, name: str | None) -> Moments:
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
    if len(dates) > max(FEW_UNREAD, MOST_UNREAD * line_count):
        cause = f"{len(dates):,} dates in '{name}', such as '{dates.iloc[0]}', cannot be read"
        raise ClusterError(cause, "store them as dates, or write them as 2025-12-31")


def months_of(days: Moments) -> NDArray[np.int8]:
    """From 0 for January, and any month for NaT. Each day is converted once, which is quicker."""
    numbers = days.view(np.int64)
    earliest = numbers.min(where=~np.isnat(days), initial=numbers.max())
    span = np.arange(earliest, numbers.max() + 1).astype("datetime64[D]")
    months = span.astype("datetime64[M]").view(np.int64) % 12
    return np.asarray(months.astype(np.int8).take(numbers - earliest, mode="clip"))


def stray_days(days: Moments) -> Mask:
    """A few lines long after or before all others. One typed a year late would age everyone."""
    numbers = days.view(np.int64)[~np.isnat(days)]
    earliest, line_count = numbers.min(), len(numbers)
    numbers -= earliest
    lines_by_day = np.bincount(numbers)
    offsets = np.flatnonzero(lines_by_day)
    if len(offsets) < FEWEST_DAYS:
        return np.zeros(len(days), bool)
    gaps = np.diff(offsets)
    lines_before = lines_by_day[offsets].cumsum()[:-1]
    # One mistyped order may have several lines, so a usual day's lines are few too.
    usual_day = min(float(np.median(lines_by_day[offsets])), MOST_STRAYS * line_count)
    few = max(STRAY_SHARE * line_count, usual_day)
    is_early, is_late = lines_before <= few, line_count - lines_before <= few
    long_gap = TIMES_ANY_OTHER_GAP * gaps[~is_early & ~is_late].max(initial=0)
    starts = offsets[1:][is_early & (gaps > max(long_gap, SHORTEST_GAP_BEFORE))]
    ends = offsets[:-1][is_late & (gaps > max(long_gap, SHORTEST_GAP_AFTER))]
    first = np.datetime64(int(earliest + starts.max(initial=0)), "D")
    last = np.datetime64(int(earliest + ends.min(initial=offsets[-1])), "D")
    return np.asarray((days < first) | (days > last))
