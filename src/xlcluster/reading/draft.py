"""A table in the making, which each stage of the reader hands to the next."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError
from xlcluster.options import Options
from xlcluster.reading.cells import RawColumn, RowIndices
from xlcluster.reading.layout import TableShape
from xlcluster.reading.parsing import ParsedColumn, parse_column
from xlcluster.reading.table import Reading
from xlcluster.wording import listed

Formats = Sequence[Sequence[str | None]]
_FEW_ROWS = 5
_DEFAULTS = Options()


class NoDataError(ClusterError):
    """There is no table here, though another sheet may have one."""


class MergedCells(NamedTuple):
    """Cells of one column that are merged downwards. Rows and columns count from 0."""

    column: int
    top: int
    bottom: int


@dataclass(frozen=True)
class Context:
    """What is known about some cells beyond their values."""

    options: Options = _DEFAULTS
    saved: Reading = field(default_factory=dict)
    formats: Formats = ()  # the number formats of the top rows
    date1904: bool = False
    hidden_columns: Collection[int] = ()
    filtered: bool = False  # whether a filter hides rows
    merged: Callable[[], Sequence[MergedCells]] = tuple  # slow to find, so asked for when needed
    delimiter: str = ""
    source: str = ""

    def saved_reading(self, column: str, topic: str) -> str | None:
        return self._saved_by_key.get((column.casefold(), topic))

    @cached_property
    def _saved_by_key(self) -> dict[tuple[str, str], str]:
        return {(column.casefold(), topic): text for (column, topic), text in self.saved.items()}


@dataclass(frozen=True)
class Draft:
    context: Context
    columns: Sequence[RawColumn]  # at the sheet's full height
    positions: Sequence[int]  # of the columns on the sheet
    labels: Sequence[str]  # "" where a column has no header
    rows: RowIndices  # those still taken for data
    header_row: int | None = None
    assumptions: tuple[Assumption, ...] = ()

    @classmethod
    def of_sheet(cls, columns: Sequence[RawColumn], context: Context) -> tuple[Self, TableShape]:
        """Every filled row and column, with no header yet."""
        positions = [index for index, column in enumerate(columns) if column.filled.any()]
        if not positions:
            where = context.source or "The range"
            raise NoDataError(f"{where} is empty; choose one that holds data.")
        columns = [columns[index] for index in positions]
        shape = TableShape.of(columns)
        return cls(context, columns, positions, [""] * len(columns), shape.filled_rows), shape

    @cached_property
    def body(self) -> list[RawColumn]:
        """The columns' cells in the rows of data."""
        rows = self.rows
        if not len(rows):
            where = self.context.source or "The range"
            raise NoDataError(f"{where} has no rows of data; put them under the header row.")
        is_unbroken = rows[-1] - rows[0] < len(rows)
        selection = slice(rows[0], rows[-1] + 1) if is_unbroken else rows
        return [column.take(selection) for column in self.columns]

    @cached_property
    def parsed(self) -> list[ParsedColumn]:
        return list(map(parse_column, self.body, self.labels))

    def assuming(self, assumption: Assumption) -> Self:
        return replace(self, assumptions=(*self.assumptions, assumption))

    def without(self, rows: RowIndices, why: str, *, were_rows: bool = False) -> Self:
        """With these rows of the sheet set aside, and a record of it.

        Where they `were_rows` of the table, setting many aside is worth the user's notice.
        """
        if not len(rows):
            return self
        numbers = f"{'rows' if len(rows) > 1 else 'row'} {listed(map(str, rows + 1))}"
        share = len(rows) / len(self.rows) if were_rows and len(rows) > _FEW_ROWS else 0.0
        record = Assumption(f"Set aside {why}: {numbers}", share=share)
        return replace(
            self.assuming(record), rows=self.rows[~np.isin(self.rows, rows, kind="table")]
        )

    def with_column(self, index: int, cells: RawColumn) -> Self:
        return replace(self, columns=[*self.columns[:index], cells, *self.columns[index + 1 :]])
