"""Cell values, on their way into a formula and out of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from xlcluster.errors import COM_ERROR, ClusterError, RangeError
from xlcluster.formulas.cache import digest
from xlcluster.reading.cell_types import ERROR_NUMBERS

MAX_CELLS = 5_000_000
MAX_INTEGER = 2**31 - 1  # a larger one would reach VBA as a type that 32-bit Excel lacks
TOO_MANY_CELLS = (
    f"A range has more than {MAX_CELLS:,} cells, which is the most that a formula takes; "
    "select fewer, or run xlcluster report on the file."
)

Grid = list[list[Any]]


class Gap(str):
    """The #N/A of a row that took no part. Excel gets a real error, and Explain the reason."""

    reason: str

    def __new__(cls, reason: str) -> Self:
        gap = super().__new__(cls, "#N/A")
        gap.reason = reason
        return gap


@dataclass(frozen=True)
class RangeArgument:
    """A block of cell values, with the number formats of its top rows if it came from a sheet."""

    rows: Sequence[Sequence[Any]]
    decimal: Literal[".", ","] = "."  # Excel's, which settles numbers stored as text
    formats: Sequence[Sequence[str]] | None = None
    date1904: bool = False
    trimmed: bool = False  # a whole column, cut after its last filled row

    @cached_property
    def key(self) -> bytes:
        return digest((self.rows, self.decimal, self.formats, self.date1904, self.trimmed))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])


def as_cells(value: Any, name: str) -> RangeArgument:
    """Take rows, a flat column or a lone value. Every argument's reader is given its name."""
    cells = (
        value if isinstance(value, RangeArgument) else RangeArgument(_as_rows(value) or [[None]])
    )
    height, width = cells.shape
    if height * width > MAX_CELLS:
        raise RangeError(TOO_MANY_CELLS)
    return cells


def as_column(value: Any, name: str) -> RangeArgument:
    """Take one column, or one row in its place."""
    cells = as_cells(value, name)
    height, width = cells.shape
    if width == 1:
        return cells
    if height == 1:
        return replace(cells, rows=[[cell] for cell in cells.rows[0]], formats=None)
    raise ClusterError(
        f"The {name} argument must be one column, not {width}; select just that one."
    )


def _as_rows(value: Any) -> Sequence[Sequence[Any]]:
    if hasattr(value, "columns"):  # a pandas frame
        rows: Grid = value.to_numpy(dtype=object).tolist()
        has_names = any(isinstance(name, str) for name in value.columns)
        return [list(value.columns), *rows] if has_names else rows
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, str) or not isinstance(value, Sequence):
        return [[value]]
    if not (value and isinstance(value[0], list | tuple | np.ndarray)):
        return [[cell] for cell in value]
    if len(set(map(len, value))) > 1:
        raise ClusterError("The rows differ in length; fill the short ones with None.")
    return value if len(value[0]) else [[None]]


def error_number(cell: object) -> int | None:
    """The CVErr number of an error cell, from 2000."""
    number = cell - COM_ERROR if isinstance(cell, int) else 0
    return number if number in ERROR_NUMBERS else None


def rectangular(rows: Grid) -> Grid:
    """Pad short rows, as Excel takes only rectangles."""
    width = max(map(len, rows))
    return [[*row, *[""] * (width - len(row))] for row in rows]
