"""Dates as Excel and programs store them: serial days, 20240131, Unix time."""

import re

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Mask, Moments
from xlcluster.reading.cell_types import NO_TIME
from xlcluster.reading.dates import days_of
from xlcluster.reading.durations import SECONDS_A_DAY

_LAST_SERIAL = 2_958_465  # 31 December 9999
_LIKELY_SERIALS = (10_000, 80_000)  # 1927 to 2119
_LIKELY_UNIX_SECONDS = (5e8, 4e9)  # 1985 to 2096
_FIRST_IN_DIGITS, _LAST_IN_DIGITS = 1900_01_01, 2100_12_31
_NO_DATE_IN_DIGITS = (0, 9999_12_31, 9999_99_99)
_LAST_MONTH = 12
_FEWEST_SWAPPED = 8  # different days, for all to lie before the 13th by no chance
_MOST_MOVED = np.timedelta64(_LAST_MONTH - 1, "D")  # by swapping, within the right month
_NO_PART_OF_A_DATE = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].'  # quoted text, a colour or locale, an escaped character
    r"|general|standard|s\.0+"
)


def from_serials(days: Floats, date1904: bool = False) -> Moments:
    """Excel's day numbers, to the second."""
    days = np.where((days >= 1) & (days <= _LAST_SERIAL), days, np.nan)
    return np.asarray(_epoch(date1904) + np.round(days * SECONDS_A_DAY).astype("timedelta64[s]"))


def to_serials(moments: Moments, date1904: bool = False) -> Floats:
    return np.asarray((moments - _epoch(date1904)) / np.timedelta64(1, "D"))


def from_digits(numbers: Floats) -> Moments | None:
    """20240131 and its like, if every number is one or stands for no date."""
    if not len(numbers) or 0 < numbers[0] < _FIRST_IN_DIGITS:  # which settles most columns at once
        return None
    if np.fmax.reduce(numbers) < _FIRST_IN_DIGITS:
        return None
    numbers = np.where(np.isin(numbers, _NO_DATE_IN_DIGITS), np.nan, numbers)
    if not _all_within(numbers, _FIRST_IN_DIGITS, _LAST_IN_DIGITS) or (numbers % 1 > 0).any():
        return None
    days = days_of(numbers // 10_000, numbers // 100 % 100, numbers % 100)
    return None if (np.isnat(days) & ~np.isnan(numbers)).any() else days


def from_any_numbers(numbers: Floats, date1904: bool = False) -> Moments | None:
    """The dates in a column known to hold dates, if its numbers can be such."""
    numbers = np.where(numbers == 0, np.nan, numbers)  # a formula's way to show a blank
    if _all_within(numbers, *_LIKELY_SERIALS):
        return from_serials(numbers, date1904)
    for per_second in (1, 1000):
        if _all_within(numbers, *(limit * per_second for limit in _LIKELY_UNIX_SECONDS)):
            return (numbers * (1e6 / per_second)).astype(NO_TIME.dtype)
    return from_digits(numbers)


def unswapped(moments: Moments, typed: Mask) -> Moments | None:
    """The dates put right, if Excel read them in the wrong order when it opened a CSV.

    It then swaps day and month wherever it can, and leaves the days above 12 as text (`typed`).
    """
    converted = ~typed & ~np.isnat(moments)
    stored = pd.DatetimeIndex(moments[converted])
    left_as_text = pd.DatetimeIndex(moments[typed]).dropna()
    is_split_at_12 = stored.day.max() <= _LAST_MONTH < left_as_text.day.min()
    if not is_split_at_12 or stored.normalize().nunique() < _FEWEST_SWAPPED:
        return None
    year, month, day = (np.asarray(part, float) for part in (stored.year, stored.month, stored.day))
    fixed = moments.copy()
    fixed[converted] = days_of(year, day, month) + np.asarray(stored - stored.normalize())
    span_before, span_after = (np.nanmax(each) - np.nanmin(each) for each in (moments, fixed))
    return fixed if span_after <= span_before + _MOST_MOVED else None


def is_date_format(code: str) -> bool:
    """Whether an Excel number format shows a day, and not just a time."""
    bare = _NO_PART_OF_A_DATE.sub("", code.lower())
    return bool(re.search("[dy]|mmm", bare)) and not re.search("[0#]", bare)


def _all_within(numbers: Floats, low: float, high: float) -> bool:
    if not len(numbers) or numbers[0] < low:
        return False
    return bool(low <= np.fmin.reduce(numbers) and np.fmax.reduce(numbers) <= high)


def _epoch(date1904: bool) -> np.datetime64:
    return np.datetime64("1904-01-01" if date1904 else "1899-12-30", "us")
