"""Sorts the Python values that Excel, calamine and pandas give into numbers, moments and texts."""

from datetime import date, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from xlcluster.arrays import Floats, Ints, Mask, Moments

NO_TIME = np.datetime64("NaT", "us")
EXACT_INTEGERS = 10**15  # Excel keeps 15 digits

# COM hands over an error cell as this number plus Excel's code for the error.
COM_ERROR = 0x800A0000 - 2**32
_ERROR_CODES = range(0x700, 0x900)
_ERRORS = {2000: "#NULL!", 2007: "#DIV/0!", 2015: "#VALUE!", 2023: "#REF!", 2029: "#NAME?"}
_ERRORS |= {2036: "#NUM!", 2042: "#N/A", 2045: "#SPILL!", 2050: "#CALC!"}
_BLOCK = 1024
_type_of: Any = np.frompyfunc(type, 1, 1)


def sort_by_type(
    values: NDArray[np.object_],
) -> tuple[Floats, Moments | None, Ints, list[str]]:
    """Numbers and moments in place, then the rows that hold texts, and those texts."""
    numbers, moments = np.full(len(values), np.nan), None
    mixed = np.ones(len(values), bool)
    for start in range(0, len(values), _BLOCK):  # most blocks hold only floats: skip the sorting
        block = slice(start, start + _BLOCK)
        if pd.api.types.infer_dtype(values[block], skipna=False) == "floating":
            numbers[block], mixed[block] = values[block], False
    rest = np.flatnonzero(mixed)
    rest = rest[pd.notna(values[rest])]
    type_codes, types = pd.factorize(_type_of(values[rest]))
    worded, texts = [rest[:0]], list[str]()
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
                odd = rows[is_no_amount(numbers[rows])]
                numbers[odd] = np.nan
                worded.append(odd)
                texts += map(_integer_text, values[odd])
        else:
            worded.append(rows)
            texts += cells.tolist() if kind is str else map(_other_text, cells)
    return numbers, moments, np.concatenate(worded), texts


def _wall_clock(cells: NDArray[Any]) -> Moments:
    if getattr(cells[0], "tzinfo", None):
        cells = np.array([cell.replace(tzinfo=None) for cell in cells])
    return pd.to_datetime(cells, utc=True).tz_localize(None).to_numpy()


def is_no_amount(integers: Floats) -> Mask:
    """Error codes, and identifiers that a float would round."""
    code = integers - COM_ERROR
    is_error = (code >= _ERROR_CODES.start) & (code < _ERROR_CODES.stop)
    return is_error | (np.abs(integers) >= EXACT_INTEGERS)


def _integer_text(cell: int) -> str:
    return str(cell) if abs(cell) >= EXACT_INTEGERS else _ERRORS.get(cell - COM_ERROR, "#VALUE!")


def _other_text(cell: Any) -> str:
    if isinstance(cell, bool | np.bool_):
        return str(cell).upper()
    return str(cell.value if type(cell).__name__ == "CellError" else cell)
