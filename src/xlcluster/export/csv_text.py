"""Columns as the cells of a CSV file that a mailing tool can read and a spreadsheet cannot run."""

from collections.abc import Mapping
from datetime import datetime, time
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute, csv

BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # without it, Excel does not read the file as UTF-8
# What a spreadsheet takes for the start of a formula, in full-width forms too.
_FORMULA_START = "^([\t\r]|\\s*[-=+@\uff0d\uff1d\uff0b\uff20])"
# These have a sign, but can call no function.
_SIGNED_NUMBER = r"[-+][\d.,]*%?"
_PHONE_NUMBER = r" *\+[\d()./\p{Zs}\p{Pd}]+((?i:x|ext\.?) ?\d+)?"
_HARMLESS = f"^({_SIGNED_NUMBER}|{_PHONE_NUMBER})$"


def csv_table(columns: Mapping[str, "pd.Series"]) -> pa.Table:
    headers = _as_literal_text(pa.array(list(columns), pa.string())).to_pylist()
    return pa.table(list(map(_cells, columns.values())), names=headers)


def write_csv(table: pa.Table, stream: IO[bytes]) -> None:
    stream.write(BYTE_ORDER_MARK)
    csv.write_csv(table, stream)


def _cells(column: "pd.Series") -> pa.Array:
    if pd.api.types.is_datetime64_any_dtype(column):
        has_times = (column.dt.normalize() < column).any()
        return pa.array(column).cast(pa.timestamp("s") if has_times else pa.date32(), safe=False)
    if pd.api.types.is_numeric_dtype(column):
        numbers = pa.array(column)
        try:
            return numbers.cast(pa.int64())  # as a float, a long code would print as 4.4123e+11
        except pa.ArrowInvalid:  # some have decimals
            return numbers
    if column.dtype == object:
        column = column.map(_text, na_action="ignore").astype("str")
    return _as_literal_text(pa.array(column, pa.large_string()))


def _text(cell: object) -> str:
    """A cell of a column that mixes text with other things."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return np.format_float_positional(cell, trim="-")
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    return str(cell)


def _as_literal_text(texts: pa.Array) -> pa.Array:
    """An apostrophe goes before whatever would run as a formula."""
    may_run = compute.match_substring_regex(texts, _FORMULA_START)
    if not compute.any(may_run).as_py():
        return texts
    runs = compute.and_not(may_run, compute.match_substring_regex(texts, _HARMLESS))
    return compute.if_else(runs, compute.utf8_replace_slice(texts, 0, 0, "'"), texts)
