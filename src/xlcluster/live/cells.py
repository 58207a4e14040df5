"""Rectangles of cells, and their contents in as few calls to Excel as can be."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from typing import Any, Self

from xlwings import Range, Sheet

from xlcluster.formulas.cells import error_number
from xlcluster.live import native
from xlcluster.reading.cells import as_text
from xlcluster.reading.headers import column_letters

Grid = list[list[Any]]
Texts = list[list[str]]  # what was entered in each cell: a formula, a constant, or ""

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
    """Blanks and errors are None. Range.value would ask Excel a dozen more questions first."""
    rows = _read(sheet, box, "raw_value")
    return [[cell if type(cell) is float else _plain(cell) for cell in row] for row in rows]


def formulas(sheet: Sheet, box: Box) -> Texts:
    rows = _read(sheet, box, "formula")
    return [[cell if type(cell) is str else as_text(_plain(cell)) for cell in row] for row in rows]


def is_empty(sheet: Sheet, box: Box) -> bool:
    # A formula may show nothing, and a spilled cell shows something though nothing was entered.
    entered = any(map(any, formulas(sheet, box)))
    return not entered and all(cell is None for row in values(sheet, box) for cell in row)


def _read(sheet: Sheet, box: Box, member: str) -> Iterator[Any]:
    """Row by row, whichever shape Excel gives to one cell or one row."""
    step = CELLS_PER_READ // box.width
    for top in range(box.top, box.bottom + 1, step):
        part = box.rows(top, min(step, box.bottom - top + 1))
        rows = getattr(part.on(sheet), member)
        if not isinstance(rows, list | tuple):
            yield [rows]
        elif isinstance(rows[0], list | tuple):
            yield from rows
        else:
            yield rows


def _plain(cell: object) -> object:
    if isinstance(cell, str):
        return cell or None
    if isinstance(cell, datetime):  # COM's are of a subclass, and claim to be in UTC
        return datetime.combine(cell.date(), cell.time())
    if isinstance(cell, int | float | Decimal) and not error_number(cell):
        return cell
    return None
