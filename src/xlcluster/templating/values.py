"""Brings the many types of Python and NumPy down to the few that a cell can hold."""

import math
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.templating import editor
from xlcluster.templating.content import Field, Formula, Scalar

EXACT_INTEGERS = 10**15  # Excel rounds longer ones, so they are written as text
DATE, DATE_AND_TIME = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"

Values = Sequence[Any] | NDArray[Any]


def plain(value: Any) -> Scalar:
    """A value as Python's own type, and None for whatever leaves a cell empty."""
    if isinstance(value, Formula):
        value = value.value
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]")
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, datetime):
        return value.replace(tzinfo=None) if value == value else None  # NaT differs from itself
    if isinstance(value, int) and abs(value) >= EXACT_INTEGERS:
        return str(value)
    return value if value is None or isinstance(value, str | int | date) else str(value)


def displayed(field: Field, row: int) -> str:
    """One value as Excel would show it in the field's number format."""
    value = plain(field.values[row])
    if isinstance(value, int | float):
        return editor.format_value(value, field.formats_by_row()[row] or "General")
    return str(value or "")


def types_of(values: Values) -> set[type]:
    if isinstance(values, np.ndarray) and values.dtype != object:
        return {values.dtype.type}
    return set(map(type, values))


def is_text(types: set[type]) -> bool:
    return types <= {str, np.str_, NoneType}


def date_format(values: Values) -> str | None:
    """The format that the dates among the values need, if there are any."""
    if isinstance(values, np.ndarray) and np.issubdtype(values.dtype, np.datetime64):
        has_times = bool((values > values.astype("datetime64[D]")).any())
    else:
        dates = [value for value in map(plain, values) if isinstance(value, date)]
        if not dates:
            return None
        has_times = any(isinstance(day, datetime) and day.time() != time.min for day in dates)
    return DATE_AND_TIME if has_times else DATE
