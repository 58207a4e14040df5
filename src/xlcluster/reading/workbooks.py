"""Reads the sheets of .xlsx, .xlsm, .xlsb, .xls and .ods files."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from xlcluster.errors import ClusterError, RangeError
from xlcluster.options import Options
from xlcluster.reading.cells import RawColumn, columns_of
from xlcluster.reading.draft import Context, MergedCells, NoDataError
from xlcluster.reading.extent import spans_more_than
from xlcluster.reading.grid import SHEET
from xlcluster.reading.sheet_choice import main_table
from xlcluster.reading.sheet_details import read_details
from xlcluster.reading.table import Reading, Table

MAX_CELLS = 50_000_000
# A span far larger than its file is nearly all blank, and too slow to go through.
_MAX_SPARSE_CELLS = 5_000_000
_MOST_CELLS_A_BYTE = 20
_AFTER_LEAP_DAY = np.datetime64("1900-03-01")  # Excel counts a 29 February 1900, which never was
# Only a sound .xlsx or .xlsm has the parts that we look into ourselves.
_NO_SUCH_PART = (BadZipFile, KeyError, ParseError, zlib.error)
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


@contextmanager
def opened(path: Path) -> Iterator[CalamineWorkbook]:
    """The workbook, recognised by its content, with calamine's failures put in plain words."""
    try:
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            yield book
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise _too_many_cells(path) from error
        if isinstance(error, PasswordError) or _ENCRYPTED in path.read_bytes():
            raise ClusterError(f"{path.name} has a password; save a copy without one.") from error
        raise damaged(path) from error


def damaged(path: Path) -> ClusterError:
    return ClusterError(f"{path.name} is damaged or not a workbook; save it again from Excel.")


def worksheets(book: CalamineWorkbook, hidden: bool = True) -> list[str]:
    return [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
        and (hidden or sheet.visible == SheetVisibleEnum.Visible)
    ]


def sheet_cells(book: CalamineWorkbook, name: str, path: Path) -> list[list[Any]]:
    """A sheet's cells from A1, with None for blanks."""
    sheet = loaded_sheet(book, name, path)
    return sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)


def loaded_sheet(book: CalamineWorkbook, name: str, path: Path) -> CalamineSheet:
    most = min(MAX_CELLS, max(_MAX_SPARSE_CELLS, _MOST_CELLS_A_BYTE * path.stat().st_size))
    with suppress(*_NO_SUCH_PART):
        if spans_more_than(path, name, most):
            raise _too_many_cells(path)
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > most:
        raise _too_many_cells(path)
    return sheet


def read_workbook(
    path: Path, options: Options, saved: Reading, prefer: Callable[[Table], bool] | None
) -> Table:
    with opened(path) as book:
        if options.sheet is not None:
            return _read_sheet(book, _named(book, options.sheet, path), path, options, saved)
        table = main_table(
            worksheets(book, hidden=False),
            lambda name: _read_sheet(book, name, path, options, saved),
            prefer,
            len(worksheets(book)),
        )
    if table is None:
        raise NoDataError(f"{path.name} has no visible sheet with rows of data; choose another.")
    return table


def _named(book: CalamineWorkbook, wanted: str, path: Path) -> str:
    names = worksheets(book)
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return wanted if wanted in names else name
    raise ClusterError(f"{path.name} has no sheet '{wanted}'; choose one of {', '.join(names)}.")


def _read_sheet(
    book: CalamineWorkbook, name: str, path: Path, options: Options, saved: Reading
) -> Table:
    columns = columns_of(sheet_cells(book, name, path))
    if path.suffix.lower() != ".ods":  # which stores dates, and not their numbers
        columns = list(map(_with_serials_kept, columns))
    merged = cache(partial(_merged_cells, book, name))
    context = Context(options, saved, merged=merged, source=f"{path.name}, sheet {name}")
    with suppress(*_NO_SUCH_PART):
        context = replace(context, **read_details(path, name, len(columns))._asdict())
    return SHEET.read(columns, context)


def _with_serials_kept(cells: RawColumn) -> RawColumn:
    """Undo the day that calamine adds below serial 60, where a "date" is a count in its format."""
    if cells.moments is None:
        return cells
    added = (cells.moments < _AFTER_LEAP_DAY).astype("timedelta64[D]")
    return replace(cells, moments=cells.moments - added)


def _merged_cells(book: CalamineWorkbook, name: str) -> list[MergedCells]:
    ranges = book.get_sheet_by_name(name, load_merged_cells=True).merged_cell_ranges or ()
    return [MergedCells(left, top, bottom) for (top, left), (bottom, _) in ranges if bottom > top]


def _too_many_cells(path: Path) -> RangeError:
    return RangeError(
        f"A sheet of {path.name} spans too many cells; delete any stray cell far from the table "
        f"(Ctrl+End finds it), or save a table of over {MAX_CELLS:,} cells as CSV."
    )
