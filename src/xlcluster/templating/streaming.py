"""Writes the workbook. The bodies of tables never enter the XML tree: they stream into the file."""

import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow import compute

from xlcluster.templating import editor
from xlcluster.templating.cells import EMPTY, Texts, concatenated
from xlcluster.templating.editor import Book, Sheet

ROWS_AT_ONCE = 4_000
MANY_CELLS = 15_000_000  # a sheet with more may pass 2 GB, and needs the long form of zip
_MARKER = re.compile(rb"\0(\d+)\0")  # XML cannot hold this character


@dataclass(frozen=True)
class ColumnRun:
    """Cells down one column of a run of rows."""

    column: int
    rows: range  # counted from the run's first row
    styles: int | Sequence[int]  # one for all the rows, or one for each
    bodies: Callable[[slice], Texts]  # of those rows

    @classmethod
    def blank(cls, column: int, rows: range, style: int) -> "ColumnRun":
        return cls(column, rows, style, lambda _: EMPTY)

    def xml_pieces(self, rows: slice, row_numbers: Texts) -> list[Texts]:
        opening = f'<c r="{editor.column_letter(self.column)}'
        if isinstance(self.styles, int):
            style = [f'" s="{self.styles}"' if self.styles else '"']
        else:
            style = ['" s="', pa.array(self.styles[rows], pa.int32()).cast(pa.string()), '"']
        return [opening, row_numbers, *style, self.bodies(rows)]


@dataclass(frozen=True)
class RowRun:
    """The rows that one row of the template became."""

    first_row: int
    attributes: Sequence[str]  # the XML of each row's, but for its number
    column_runs: list[ColumnRun]  # from left to right

    @property
    def last_row(self) -> int:
        return self.first_row + len(self.attributes) - 1

    def chunks(self) -> Iterator[pa.Buffer]:
        """A chunk also ends wherever a column starts or stops, so all its rows are alike."""
        count = len(self.attributes)
        cuts = {*range(0, count, ROWS_AT_ONCE), count}
        for run in self.column_runs:
            cuts |= {run.rows.start, run.rows.stop}
        for start, stop in pairwise(sorted(cuts)):
            yield self._xml(slice(start, stop))

    def _xml(self, rows: slice) -> pa.Buffer:
        numbers = pa.array(self.first_row + np.arange(rows.start, rows.stop)).cast(pa.string())
        pieces = ['<row r="', numbers, '"', pa.array(self.attributes[rows], pa.string()), ">"]
        for run in self.column_runs:
            if rows.start in run.rows:
                pieces += run.xml_pieces(rows, numbers)
        xml = concatenated(*pieces, "</row>")
        *_, texts_end_to_end = xml.buffers()
        return texts_end_to_end[: compute.sum(compute.binary_length(xml)).as_py()]


def mark(sheet: Sheet, row_runs: list[RowRun]) -> None:
    """Put a marker in the place of each run's first row. The sheet cannot be edited after this."""
    for index, row_run in enumerate(row_runs):
        editor.replace_with_xml(sheet.row(row_run.first_row), f"\0{index}\0")


def write(book: Book, row_runs: dict[str, list[RowRun]], stream: IO[bytes]) -> None:
    """Write every part, with the rows of each sheet's part in place of their markers."""
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in book.parts():
            runs = row_runs.get(name, [])
            cell_count = sum(len(run.attributes) * len(run.column_runs) for run in runs)
            with archive.open(name, "w", force_zip64=cell_count > MANY_CELLS) as part:
                if runs:
                    _compress_alongside(_spliced(data, runs), part)
                else:
                    part.write(data)


def _spliced(xml: bytes, row_runs: list[RowRun]) -> Iterator[bytes]:
    for index, piece in enumerate(_MARKER.split(xml)):
        is_marker = index % 2 == 1  # split() alternates between the text and the markers' numbers
        if is_marker:
            yield from row_runs[int(piece)].chunks()
        else:
            yield piece


def _compress_alongside(chunks: Iterator[bytes], part: IO[bytes]) -> None:
    """zlib and Arrow both release the GIL, so one chunk is compressed while the next is made."""
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(part.write, next(chunks))
        for chunk in chunks:
            writing.result()
            writing = pool.submit(part.write, chunk)
        writing.result()
