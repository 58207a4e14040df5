"""Dates as Excel and programs store them: serial days, 20240131, Unix time."""

import re

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Mask, Moments
from xlcluster.reading.cell_types import NO_TIME
from xlcluster.reading.dates import days_of
from xlcluster.reading.durations import SECONDS_A_DAY

_LAST_SERIAL = 2_958_465  # 31 December 9999


def from_serials(days: Floats, date1904: bool = False) -> Moments:
    """Excel's day numbers, to the second."""
    days = np.where((days >= 1) & (days <= _LAST_SERIAL), days, np.nan)
    return np.asarray(_epoch(date1904) + np.round(days * SECONDS_A_DAY).astype("timedelta64[s]"))


def to_serials(moments: Moments, date1904: bool = False) -> Floats:
    return np.asarray((moments - _epoch(date1904)) / np.timedelta64(1, "D"))


def from_digits(numbers: Floats) -> Moments | None:
    """20240131 and its like, if every number is one or stands for no date."""
    if not len(numbers) or 0 < numbers[0] < 1900_01_01 or np.fmax.reduce(numbers) < 1900_01_01:
        return None
    numbers = np.where(np.isin(numbers, (0, 9999_12_31, 9999_99_99)), np.nan, numbers)
    if not _all_within(numbers, 1900_01_01, 2100_12_31):
        return None
    days = days_of(numbers // 10_000, numbers // 100 % 100, numbers % 100)
    return None if (np.isnat(days) & ~np.isnan(numbers)).any() or (numbers % 1 > 0).any() else days


def from_any_numbers(numbers: Floats, date1904: bool = False) -> Moments | None:
    """The dates in a column known to hold dates, if its numbers can be such."""
    numbers = np.where(numbers == 0, np.nan, numbers)  # a formula's way to show a blank
    if _all_within(numbers, 10_000, 80_000):
        return from_serials(numbers, date1904)
    for per_second in (1, 1000):
        if _all_within(numbers, 5e8 * per_second, 4e9 * per_second):
            return (numbers * (1e6 / per_second)).astype(NO_TIME.dtype)
    return from_digits(numbers)


def unswapped(moments: Moments, typed: Mask) -> Moments | None:
    """The dates put right, if Excel read them in the wrong order when it opened a CSV.

    It then swaps day and month wherever it can, and leaves the days above 12 as text (`typed`).
    """
    converted = ~typed & ~np.isnat(moments)
    index = pd.DatetimeIndex(moments[converted])
    texts = pd.DatetimeIndex(moments[typed]).dropna()
    if index.normalize().nunique() < 8 or index.day.max() > 12 or not texts.day.min() > 12:
        return None
    fixed = moments.copy()
    year, month, day = (np.asarray(part, float) for part in (index.year, index.month, index.day))
    fixed[converted] = days_of(year, day, month) + np.asarray(index - index.normalize())
    before, after = (np.nanmax(each) - np.nanmin(each) for each in (moments, fixed))
    return fixed if after <= before + np.timedelta64(11, "D") else None


def is_date_format(code: str) -> bool:
    """Whether an Excel number format shows a day, and not just a time."""
    bare = re.sub(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|standard|s\.0+', "", code.lower())
    return bool(re.search("[dy]|mmm", bare)) and not re.search("[0#]", bare)


def _all_within(numbers: Floats, low: float, high: float) -> bool:
    if not len(numbers) or numbers[0] < low:
        return False
    return bool(low <= np.fmin.reduce(numbers) and np.fmax.reduce(numbers) <= high)


def _epoch(date1904: bool) -> np.datetime64:
    return np.datetime64("1904-01-01" if date1904 else "1899-12-30", "us")
