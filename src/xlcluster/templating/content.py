"""What a placeholder can hold."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Protocol

from numpy.typing import NDArray

from xlcluster.charts.data import Bars, Chart

Scalar = str | float | bool | date | None  # None and NaN leave the cell empty


class TableNotOnSheet(LookupError):
    """A formula asked where a table is, and its sheet has no such table."""


class Locate(Protocol):
    def __call__(self, table: str, row: int, column: int) -> str:
        """The address, as $B$12, of a cell in the body of a table on the same sheet.

        Rows and columns count from 0, and row -1 is the last.
        """


@dataclass(frozen=True)
class Formula:
    """A native formula of ours, with the value to store for previews. A `str` is never one."""

    write: Callable[[Locate], str]  # gives the text without its "="
    value: Scalar


@dataclass(frozen=True)
class Choices:
    """A cell's drop-down list: any number of texts, of any characters."""

    options: Sequence[str]
    strict: bool = True  # if not, the cell also takes what is not listed


@dataclass(frozen=True)
class Field:
    """One column of a table."""

    header: str
    # Arrays may be of floats, integers, datetime64 or objects.
    values: Sequence[Scalar | Formula] | NDArray[Any]
    # One for the column or one for each row; applied where the template's cell is General.
    number_format: str | Sequence[str | None] | None = None
    fills: Sequence[str | None] | None = None  # "RRGGBB" for each row
    header_fill: str | None = None
    # One for the column or one for each row. Such a cell is formatted as text, unless it has a
    # number format, so that picking 007 or 1-2 does not enter a number or a date.
    choices: Choices | Sequence[Choices | None] | None = None

    def formats_by_row(self) -> Sequence[str | None]:
        if self.number_format is None or isinstance(self.number_format, str):
            return [self.number_format] * len(self.values)
        return self.number_format

    def fills_by_row(self) -> Sequence[str | None]:
        return [None] * len(self.values) if self.fills is None else self.fills

    def choices_by_row(self) -> Sequence[Choices | None]:
        if self.choices is None or isinstance(self.choices, Choices):
            return [self.choices] * len(self.values)
        return self.choices


@dataclass(frozen=True)
class Block:
    """A table: its header lands on the placeholder, and it grows down and to the right."""

    fields: Sequence[Field]
    header: bool = True  # without one, the first row lands on the placeholder


NO_TABLE = Block([])  # unlike None, it lets {{ if }} hide the body row too


@dataclass(frozen=True)
class Picture:
    """A chart, drawn at the size of its placeholder."""

    chart: Chart


@dataclass(frozen=True)
class ExcelChart:
    """One of Excel's own charts. On the sheet of `table` it reads that table's cells: the column
    that starts with its categories, and the columns headed by its series' names."""

    bars: Bars
    table: str  # the table's placeholder


Value = Scalar | Formula | Block | Picture | ExcelChart
# Each value is computed only if the template asks for it.
Content = Mapping[str, Callable[[], Value]]


def is_empty(value: Value) -> bool:
    """No value, no text, or a table with no rows."""
    if isinstance(value, Block):
        return not value.fields or not len(value.fields[0].values)
    return value is None or value == ""
