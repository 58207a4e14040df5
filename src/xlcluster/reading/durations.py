"""Lengths of time typed as text: 00:12:19, 1h 20m, 2 days 03:00:00, PT5M. They count in days."""

import re

import numpy as np
import pyarrow as pa

from xlcluster.arrays import Floats
from xlcluster.reading.cells import matches
from xlcluster.reading.vocabulary import mentions

FORMAT = "[h]:mm:ss"
SECONDS_A_DAY = 86_400

_SECONDS = {"d": SECONDS_A_DAY, "h": 3600, "m": 60, "s": 1}
_PART = (
    r"(\d+(?:\.\d+)?) ?(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\.?,? ?"
)
_CLOCK = r"(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?"
# ISO 8601, without its months and years, which have no fixed length.
_ISO = r"P\d+D|P(?:\d+D)?T(?:\d+(?:\.\d+)?[HMS])+"
DURATION = rf"(?:{_PART})+(?:{_CLOCK})?|{_CLOCK}|{_ISO}"


def read_durations(texts: pa.Array, header: str) -> Floats | None:
    """The texts in days, NaN where they are no duration; or None if they may be something else."""
    rows = np.flatnonzero(matches(texts, DURATION))
    typed = [text.lower() for text in texts.take(rows).to_pylist()]
    if not typed or not _are_durations(typed, header):
        return None
    # 12:30 is minutes and seconds beside 1:02:30, and otherwise hours and minutes, as in Excel.
    has_seconds = any(text.count(":") == 2 for text in typed)
    days = np.full(len(texts), np.nan)
    days[rows] = [_seconds(text, has_seconds) / SECONDS_A_DAY for text in typed]
    return days


def is_duration_format(code: str) -> bool:
    """Whether an Excel number format shows a time with no day and no AM or PM."""
    return bool(re.fullmatch(r"\[?[hm]+\]?(:mm)?(:ss(\.0+)?)?(;@)?", code) and ":" in code)


def _are_durations(typed: list[str], header: str) -> bool:
    """13:08 may be a time of day, "5 min" alone is a number with a unit, and P3D may be a code."""
    if any(text.startswith("p") for text in typed):
        return any("t" in text for text in typed) or mentions(header, "durations")
    units = {unit[0] for text in typed for _, unit in re.findall(_PART, text)}
    hours = [int(clock[1]) for text in typed if (clock := re.search(_CLOCK, text))]
    if not hours:
        return len(units) > 1
    if units or mentions(header, "durations"):
        return True
    is_before_noon = min(hours) == 0 and max(hours) < 12  # no business keeps such hours
    return max(hours) > 24 or is_before_noon or hours.count(0) > len(hours) / 2


def _seconds(text: str, has_seconds: bool) -> float:
    seconds = sum(float(size) * _SECONDS[unit[0]] for size, unit in re.findall(_PART, text))
    if clock := re.search(_CLOCK, text):
        parts = [float(part) for part in clock.groups() if part is not None]
        units = (60, 1) if has_seconds and len(parts) == 2 else (3600, 60, 1)
        seconds += sum(part * unit for part, unit in zip(parts, units, strict=False))
    return seconds
