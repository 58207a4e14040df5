"""Rectangles of cells, and their contents in as few calls to Excel as can be."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import chain
from types import NoneType
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from xlwings import Range, Sheet

from xlcluster.formulas.cells import Grid, error_number
from xlcluster.live import native
from xlcluster.reading.cells import as_text
from xlcluster.reading.headers import column_letters

CellArray = NDArray[np.object_]  # values, by row and column
Texts = Sequence[Sequence[str]]  # what was entered in each cell: a formula, a constant, or ""

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
CELLS_PER_READ = 500_000  # a Mac's replies fail near 2 million values, and time out at 60 seconds


@dataclass(frozen=True)
class Box:
    """A rectangle by its outer rows and columns, from 1. Unlike a Range, it costs no calls."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, address: str) -> Self:
        """From an address such as $A$1:$C$9, $A:$C or $1:$9."""
        rows = [int(row) for row in re.findall(r"\d+", address)] or [1, LAST_ROW]
        letters = re.findall("[A-Z]+", address)
        columns = [column_number(each) for each in letters] or [1, LAST_COLUMN]
        return cls(min(rows), min(columns), max(rows), max(columns))

    @classmethod
    def of(cls, cells: Range) -> Self:
        return cls.parse(cells.address)

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def size(self) -> int:
        return self.height * self.width

    @property
    def letter(self) -> str:
        return column_letters(self.left - 1)

    @property
    def corner(self) -> Self:
        return replace(self, bottom=self.top, right=self.left)

    @property
    def address(self) -> str:
        return f"${self.letter}${self.top}:${column_letters(self.right - 1)}${self.bottom}"

    def on(self, sheet: Sheet) -> Range:
        return sheet.range(self.address)

    def columns(self, left: int, count: int = 1) -> Self:
        """The same rows in other columns."""
        return replace(self, left=left, right=left + count - 1)

    def each_column(self) -> list[Self]:
        return [self.columns(left) for left in range(self.left, self.right + 1)]

    def rows(self, top: int, count: int = 1) -> Self:
        """The same columns in other rows."""
        return replace(self, top=top, bottom=top + count - 1)

    def __and__(self, other: "Box") -> "Box | None":
        top, left = max(self.top, other.top), max(self.left, other.left)
        bottom, right = min(self.bottom, other.bottom), min(self.right, other.right)
        return Box(top, left, bottom, right) if top <= bottom and left <= right else None

    def __or__(self, other: "Box") -> "Box":
        top, left = min(self.top, other.top), min(self.left, other.left)
        return Box(top, left, max(self.bottom, other.bottom), max(self.right, other.right))


A1 = Box(1, 1, 1, 1)


def column_number(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def quoted(sheet_name: str) -> str:
    """A sheet's name as a formula spells it."""
    return "'" + sheet_name.replace("'", "''") + "'"


def unquoted(spelling: str) -> str:
    return spelling[1:-1].replace("''", "'") if spelling.startswith("'") else spelling


def used(sheet: Sheet) -> Box:
    """From A1 to the last cell in use."""
    return Box.parse(native.used_address(sheet)) | A1


def values(sheet: Sheet, box: Box) -> Grid:
    rows: Grid = value_array(sheet, box).tolist()
    return rows


def value_array(sheet: Sheet, box: Box) -> CellArray:
    """Blanks and errors are None. Range.value would ask Excel a dozen more questions first."""
    flat = chain.from_iterable(_read(sheet, box, "raw_value"))
    cells = np.fromiter(flat, object, box.size).reshape(box.height, box.width)
    for column in cells.T:
        if not set(map(type, column)) <= {float, str, NoneType}:
            column[:] = [_plain(cell) for cell in column]
    cells[cells == ""] = None
    return cells


def formulas(sheet: Sheet, box: Box) -> Texts:
    rows = _read(sheet, box, "formula")
    if set(map(type, chain.from_iterable(rows))) == {str}:
        return rows
    return [[as_text(_plain(cell)) for cell in row] for row in rows]


def is_empty(sheet: Sheet, box: Box) -> bool:
    if not (part := box & used(sheet)):
        return True
    # A formula may show nothing, and a spilled cell shows something though nothing was entered.
    return not (any(map(any, formulas(sheet, part))) or pd.notna(value_array(sheet, part)).any())


def as_rows(cells: Any) -> Sequence[Any]:
    """Whichever shape Excel gives to one cell or one row."""
    if not isinstance(cells, list | tuple):
        return [[cells]]
    return cells if isinstance(cells[0], list | tuple) else [cells]


def _read(sheet: Sheet, box: Box, member: str) -> list[Any]:
    rows: list[Any] = []
    step = CELLS_PER_READ // box.width
    for top in range(box.top, box.bottom + 1, step):
        part = box.rows(top, min(step, box.bottom - top + 1))
        rows += as_rows(getattr(part.on(sheet), member))
    return rows


def _plain(cell: object) -> object:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, datetime):  # COM's are of a subclass, and claim to be in UTC
        return datetime.combine(cell.date(), cell.time())
    if isinstance(cell, int | float | Decimal) and not error_number(cell):
        return cell
    return None
