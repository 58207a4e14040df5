"""Reads a workbook or a text file, telling which by its content."""

import csv
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa

from xlcluster.errors import ClusterError, Setting
from xlcluster.options import Options
from xlcluster.progress import announce
from xlcluster.reading import workbooks
from xlcluster.reading.delimited import read_delimited
from xlcluster.reading.table import NO_READING, Reading, Table

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Not .xls, which is what many programs call their tab-separated exports.
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods")


def read_file(
    path: str | PathLike[str],
    options: Options = Options(),
    saved: Reading = NO_READING,
    *,
    prefer: Callable[[Table], bool] | None = None,
) -> Table:
    """Read the table in a file. Sheets that `prefer` accepts are chosen first."""
    path = Path(path)
    announce(f"Reading {path.name}")
    with _plain_errors(path):
        if _is_workbook(path):
            return workbooks.read_workbook(path, options, saved, prefer)
        if path.suffix.lower() in _WORKBOOK_SUFFIXES:
            raise workbooks.damaged(path)
        if options.sheet is not None:
            raise ClusterError(f"{path.name} is a text file and has no sheets; name none.")
        return read_delimited(path, options, saved)


def read_sheets(
    path: str | PathLike[str], skip: Collection[str] = ()
) -> dict[str, list[list[Any]]]:
    """The raw cells of each sheet not in `skip`, from A1, with None for blanks."""
    path = Path(path)
    with _plain_errors(path):
        if not _is_workbook(path):
            raise workbooks.damaged(path)
        with workbooks.opened(path) as book:
            names = [name for name in workbooks.worksheets(book) if name not in skip]
            return {name: workbooks.sheet_cells(book, name, path) for name in names}


def read_rows(path: Path, sheet: str) -> Iterator[list[Any]]:
    """A long sheet's raw rows, one at a time, or none if there is no such sheet."""
    with _plain_errors(path), workbooks.opened(path) as book:
        if sheet in workbooks.worksheets(book):
            yield from workbooks.loaded_sheet(book, sheet, path).iter_rows(empty_as_none=True)


def _is_workbook(path: Path) -> bool:
    if path.is_dir():
        raise ClusterError(f"{path} is a folder; name a workbook or CSV file in it.")
    with path.open("rb") as stream:
        start = stream.read(4)
    if len(start) < 4:  # nothing, or just a byte-order mark
        raise ClusterError(f"{path.name} is empty; choose a file that holds data.")
    return start in _WORKBOOK_SIGNATURES


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise ClusterError(f"There is no file {path}; check its name and folder.") from error
    except OSError as error:
        cause = error.strerror or error
        raise ClusterError(f"{path} cannot be read ({cause}); try a copy of it.") from error
    except UnicodeError as error:
        raise ClusterError(
            f"The text of {path.name} cannot be decoded",
            Setting("encoding"),
            "save it as CSV UTF-8",
        ) from error
    except (csv.Error, pa.ArrowInvalid) as error:
        raise ClusterError(
            f"{path.name} is not a readable table; look for an unclosed quote, or save it as .xlsx."
        ) from error
