"""Dates as people type them: 31/01/2024, 24/01/31, Jan 31, 2024, 31. März 2024, 2024年1月31日."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from xlcluster.arrays import Floats, Moments
from xlcluster.reading.cell_types import NO_TIME
from xlcluster.reading.cells import matches, plain_forms
from xlcluster.reading.conventions import ParseCandidates, prevailing
from xlcluster.reading.languages import month_number

# Any word, in a syntax that Python and Arrow share. `month_number` tells whether it is a month.
_WORD = r"[^\x00-@\[-`{-\x7f]{3,12}"
_BREAK = r"(?:st|nd|rd|th|er)?(?:\.? del? |\.?[-/.,] ?| | ?[年月년월] ?)"
_DATE = (
    rf"(?:{_WORD}\.?,? )??"  # the day of the week
    rf"(?P<first>\d{{4}}|\d\d?|{_WORD})(?P<mark>{_BREAK})(?P<second>\d\d?|{_WORD}){_BREAK}"
    r"(?P<third>\d{4}|\d\d?)(?: ?(?:日|일|года?|г))?\.?"  # noqa: RUF001
    r"(?:(?:T|,? +| at )(?P<hour>[01]?\d|2[0-3])[:.](?P<minute>[0-5]\d)"
    r"(?:[:.](?P<seconds>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]\.? ?m\.?)? ?(?:Z|UTC|GMT|[a-z]{1,3}T)?"
    r"(?:(?P<zone_hours>[-+]\d\d):?(?P<zone_minutes>\d\d)?)?)?"
)
_ONE_DATE = re.compile(_DATE, re.IGNORECASE)
_COMPACT = r"(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z?"  # 20240131T093000
_HAS_TWO_NUMBERS = r".*\d\D+\d.*"  # as every date has, and far quicker to test
_NUMBER = re.compile(r"(?!00\d\d)[-+.0-9]*")  # the year 0001 is no date, and is not 2001
_LAST_YEAR_OF_2000S = 49  # in two digits
_MOST_YEARS_APART = 8  # for dates in two-digit years to be taken as yy/mm/dd
_FEWEST_DAYS = 8  # different ones, to tell a part that holds days from one that holds years
_SAMPLE = 100


def is_date(text: str) -> bool:
    parts = _ONE_DATE.fullmatch(text)
    return parts is not None and all(
        part.isdigit() or month_number(part) for part in parts.group("first", "second")
    )


def read_dates(texts: pa.Array) -> ParseCandidates:
    """The texts as moments, NaT where they are none."""
    with suppress(pa.ArrowInvalid):  # the quick way, for ISO dates
        texts[:_SAMPLE].cast(pa.timestamp("us"))  # a failing cast is slow, so fail early
        return ParseCandidates({"dmy": texts.cast(pa.timestamp("us")).to_numpy()})
    by_order = {order: np.full(len(texts), NO_TIME) for order in ("dmy", "mdy")}
    texts = plain_forms(texts)
    rows = np.flatnonzero(matches(texts, _HAS_TWO_NUMBERS))
    if matches(texts.take(rows[:_SAMPLE]), _COMPACT).any():
        texts = pc.replace_substring_regex(texts, f"^{_COMPACT}$", r"\1-\2-\3T\4:\5:\6")
    rows = rows[matches(texts.take(rows), _DATE)]
    if not len(rows):
        return ParseCandidates(by_order)
    parts = pc.extract_regex(texts.take(rows), f"(?i)^{_DATE}$")
    day_first, month_first = _days_both_ways(parts)
    only_day, only_month = np.isnat(month_first), np.isnat(day_first)
    doubtful = (day_first != month_first) & ~only_day & ~only_month
    time = _time_of_day(parts)
    by_order["dmy"][rows] = np.where(only_month, month_first, day_first) + time
    by_order["mdy"][rows] = np.where(only_day, day_first, month_first) + time
    votes = {"dmy": (only_day & ~only_month).sum(), "mdy": (only_month & ~only_day).sum()}
    shown = prevailing(votes)
    likely = "dmy" if matches(parts.field("mark"), r"\. ?").all() else None  # never 12.31.2024
    if (year_first := _days_year_first(parts)) is not None:
        by_order["ymd"] = np.full(len(texts), NO_TIME)
        by_order["ymd"][rows] = year_first + time
        doubtful = np.ones(len(rows), bool)
        if _year_leads(parts):
            shown, likely = None, "ymd"
        elif shown:  # 25/01/02 proves that the month is not first, but not that the day is
            shown, likely = None, shown
    example = texts[rows[doubtful.argmax()]].as_py() if doubtful.any() else None
    return ParseCandidates(by_order, example, shown, likely)


def days_of(year: Floats, month: Floats, day: Floats) -> Moments:
    """NaT where there is no such day."""
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months + (day - 1).astype("timedelta64[D]")
    is_real = (year >= 1000) & (month >= 1) & (month <= 12) & (days.astype(months.dtype) == months)
    return np.where(is_real, days, NO_TIME)


def _days_both_ways(parts: pa.Array) -> tuple[Moments, Moments]:
    """Day first and month first. They are the same where a year leads or a month is named."""
    first, second, third = (_numbers(parts.field(name)) for name in ("first", "second", "third"))
    year_leads = matches(parts.field("first"), r"\d{4}")
    year_leads |= matches(parts.field("mark"), " ?[年년] ?")
    year = _full_years(third)
    year[~year_leads & matches(parts.field("third"), r"\d")] = np.nan  # 1.2.3 is a version
    day_first, month_first = days_of(year, second, first), days_of(year, first, second)
    for known, days in (
        (matches(parts.field("first"), _WORD), month_first),
        (matches(parts.field("second"), _WORD), day_first),
        (year_leads, days_of(_full_years(first), second, third)),
    ):
        day_first[known] = month_first[known] = days[known]
    return day_first, month_first


def _days_year_first(parts: pa.Array) -> Moments | None:
    """The days as yy/mm/dd, if every text can be that, within a few years."""
    fields = [parts.field(name) for name in ("first", "second", "third")]
    if not (matches(fields[0], r"[1-4]\d").all() and matches(fields[1], r"\d+").all()):
        return None
    year, month, day = map(_numbers, fields)
    days = days_of(_full_years(year), month, day)
    return None if np.isnat(days).any() or np.ptp(year) > _MOST_YEARS_APART else days


def _year_leads(parts: pa.Array) -> bool:
    """Days take many more values than years do."""
    first, third = (len(parts.field(name).unique()) for name in ("first", "third"))
    return third >= _FEWEST_DAYS and third >= 3 * first


def _full_years(years: Floats) -> Floats:
    century = np.where(years <= _LAST_YEAR_OF_2000S, 2000, 1900)
    return np.where(years >= 100, years, century + years)


def _numbers(texts: pa.Array) -> Floats:
    """Digits as their number, a month's name as its number, and nothing as 0."""
    encoded = texts.dictionary_encode()
    numbers = [
        float(text or 0) if _NUMBER.fullmatch(text) else month_number(text) or np.nan
        for text in encoded.dictionary.to_pylist()
    ]
    return np.array(numbers, float).take(np.asarray(encoded.indices, int))


def _time_of_day(parts: pa.Array) -> NDArray[np.timedelta64]:
    hour, minute, seconds, zone_hours, zone_minutes = (
        _numbers(parts.field(name))
        for name in ("hour", "minute", "seconds", "zone_hours", "zone_minutes")
    )
    half = parts.field("half")
    hour = np.where(matches(half, ".+"), hour % 12 + 12 * matches(half, "p.*"), hour)
    # Times in several zones are all told in the middle one, so most keep their own day.
    zone = zone_hours * 60 + np.copysign(zone_minutes, zone_hours)
    minute += np.sort(zone)[len(zone) // 2] - zone
    return np.asarray(np.round((hour * 3600 + minute * 60 + seconds) * 1e6), "timedelta64[us]")
