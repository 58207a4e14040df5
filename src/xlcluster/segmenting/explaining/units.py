"""A trait's figure with its unit: "$61k", "14 days", "35%"."""

import re
from datetime import timedelta

import numpy as np

from xlcluster.reading.vocabulary import is_plural
from xlcluster.segmenting.explaining.profile import FeatureProfile
from xlcluster.wording import currency_in, format_number, percent

_QUOTED_SUFFIX = re.compile(r'[0#][\\ ]*" ?([A-Za-z]{2,12})"$')  # as in 0 "days"
_PER_DAY = {"days": 1, "hours": 24, "minutes": 24 * 60, "seconds": 24 * 60 * 60}


def typical(trait: FeatureProfile, value: float, digits: int = 3) -> str:
    """A mean or a median, with no more digits than a reader wants."""
    if np.isnan(value):
        return "unknown"
    if trait.is_level:
        return percent(value)
    if trait.kind == "rating":
        return f"{value:.1f}"
    is_fraction = abs(value) < 1 and trait.kind != "duration"
    return with_unit(trait, value, min(digits, 2) if is_fraction else digits)


def with_unit(trait: FeatureProfile, value: float, digits: int) -> str:
    if trait.feature.since:  # its days run to the column's latest date, which is not today
        day = trait.feature.since - timedelta(round(value))
        return f"{day.day} {day:%b %Y}"
    if trait.kind == "year":
        return f"{value:.0f}"
    number_format = trait.number_format
    unit = suffix[1] if (suffix := _QUOTED_SUFFIX.search(number_format)) else trait.label.unit
    if trait.kind == "duration":
        unit, per_day = time_unit(trait)
        value, number_format = value * per_day, ""
    number = format_number(value, number_format, digits)
    if not unit or "%" in number or currency_in(number):
        return number
    if sign := currency_in(unit):
        return format_number(value, sign, digits) + unit.replace(sign, "").strip()
    if number == "1":
        unit = singular(unit)
    return f"{number}%" if unit == "%" else f"{number} {unit}"


def singular(unit: str) -> str:
    return unit.removesuffix("s") if is_plural(unit) else unit


def time_unit(trait: FeatureProfile) -> tuple[str, int]:
    """A duration is held in days, and shown in the longest unit of which its mean has two."""
    units = (unit for unit, per_day in _PER_DAY.items() if per_day * trait.mean >= 2)
    return (unit := next(units, "seconds")), _PER_DAY[unit]
