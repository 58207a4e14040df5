"""Sorts the Python values that Excel, calamine and pandas give into numbers, moments and texts."""

from datetime import date, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from xlcluster.arrays import Floats, Ints, Mask, Moments
from xlcluster.errors import COM_ERROR

NO_TIME = np.datetime64("NaT", "us")
EXACT_DIGITS = 15  # as many as Excel keeps
EXACT_INTEGERS = 10**EXACT_DIGITS

ERROR_NUMBERS = range(2000, 2100)
_ERRORS = {2000: "#NULL!", 2007: "#DIV/0!", 2015: "#VALUE!", 2023: "#REF!", 2029: "#NAME?"}
_ERRORS |= {2036: "#NUM!", 2042: "#N/A", 2045: "#SPILL!", 2050: "#CALC!"}
_BLOCK = 1024  # cells
_type_of: Any = np.frompyfunc(type, 1, 1)


class SortedCells(NamedTuple):
    numbers: Floats  # NaN in the other rows
    moments: Moments | None
    text_rows: Ints
    texts: list[str]  # one for each of those rows


def sort_by_type(values: NDArray[np.object_]) -> SortedCells:
    numbers, moments = np.full(len(values), np.nan), None
    is_unsorted = np.ones(len(values), bool)
    for start in range(0, len(values), _BLOCK):  # most blocks hold only floats
        block = slice(start, start + _BLOCK)
        if pd.api.types.infer_dtype(values[block], skipna=False) == "floating":
            numbers[block], is_unsorted[block] = values[block], False
    rest = np.flatnonzero(is_unsorted)
    rest = rest[pd.notna(values[rest])]
    type_codes, types = pd.factorize(_type_of(values[rest]))
    text_rows, texts = [np.zeros(0, np.int64)], list[str]()
    for code, kind in enumerate(types):
        rows = rest[type_codes == code]
        cells = values[rows]
        if issubclass(kind, date | np.datetime64):
            moments = np.full(len(values), NO_TIME) if moments is None else moments
            moments[rows] = _wall_clock(cells)
        elif issubclass(kind, timedelta | np.timedelta64):
            numbers[rows] = pd.to_timedelta(cells) / pd.Timedelta(days=1)
        elif issubclass(kind, Real | Decimal) and kind is not bool:
            numbers[rows] = cells
            if issubclass(kind, Integral):
                no_amounts = rows[is_no_amount(numbers[rows])]
                numbers[no_amounts] = np.nan
                text_rows.append(no_amounts)
                texts += map(_integer_text, values[no_amounts])
        else:
            text_rows.append(rows)
            texts += cells.tolist() if kind is str else map(_other_text, cells)
    return SortedCells(numbers, moments, np.concatenate(text_rows), texts)


def _wall_clock(cells: NDArray[Any]) -> Moments:
    if getattr(cells[0], "tzinfo", None):
        cells = np.array([cell.replace(tzinfo=None) for cell in cells])
    return pd.to_datetime(cells, utc=True).tz_localize(None).to_numpy()


def is_no_amount(integers: Floats) -> Mask:
    """Error codes, and identifiers that a float would round."""
    number = integers - COM_ERROR
    is_error = (number >= ERROR_NUMBERS.start) & (number < ERROR_NUMBERS.stop)
    return np.asarray(is_error | (np.abs(integers) >= EXACT_INTEGERS))


def _integer_text(cell: int) -> str:
    return str(cell) if abs(cell) >= EXACT_INTEGERS else _ERRORS.get(cell - COM_ERROR, "#VALUE!")


def _other_text(cell: Any) -> str:
    if isinstance(cell, bool | np.bool_):
        return str(cell).upper()
    is_calamine_error = type(cell).__name__ == "CellError"
    return str(cell.value if is_calamine_error else cell)
