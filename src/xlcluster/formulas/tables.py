"""A range as the reader's table."""

from functools import cache
from typing import Literal

import numpy as np

from xlcluster.formulas.alignment import RowAlignment
from xlcluster.formulas.cache import cached
from xlcluster.formulas.cells import RangeArgument
from xlcluster.options import Options
from xlcluster.preparing.as_given import why_left_out
from xlcluster.reading.cells import as_text, columns_of
from xlcluster.reading.draft import Context
from xlcluster.reading.grid import AS_GIVEN, NEW_ROWS, SHEET, Reader
from xlcluster.reading.table import NO_READING, Reading, Table


@cached
def table_of(cells: RangeArgument) -> Table:
    """As Find Segments reads it."""
    return _read(cells, SHEET, _options(None))


def read_as_given(cells: RangeArgument) -> Table:
    """With its numbers as Excel holds them, and every row but the header and the last totals."""
    return _read(cells, AS_GIVEN, _options(cells.decimal))


table_as_given = cached(read_as_given)


def table_of_new_rows(cells: RangeArgument, reading: Reading) -> Table:
    """Rows to place among the data's, read as the data was."""
    return _read(cells, NEW_ROWS, _options(cells.decimal), reading)


def row_names(cells: RangeArgument, alignment: RowAlignment) -> list[str]:
    """What to call each row in use: its name or ID if the range starts with one."""
    table = table_as_given(cells)
    names = np.full(alignment.height, None, dtype=object)
    if why_left_out(table, table.names[0]):
        column = table.grid_columns[0]
        names[table.grid_rows] = [cells.rows[row][column] for row in table.grid_rows.tolist()]
    return [
        as_text(name) or f"Row {row + 1}"
        for row, name in zip(alignment.used.tolist(), names[alignment.used], strict=True)
    ]


def _read(
    cells: RangeArgument, reader: Reader, options: Options, saved: Reading = NO_READING
) -> Table:
    context = Context(options, saved, cells.formats or (), cells.date1904)
    return reader.read(columns_of(cells.rows), context)


@cache  # checking options takes a good part of a small formula's time
def _options(decimal: Literal[".", ","] | None) -> Options:
    return Options(decimal=decimal)
