"""How far a table reaches on its sheet. The reader then finds its header, notes and totals."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from xlwings import Sheet

from xlcluster.errors import ClusterError, RangeError
from xlcluster.formulas.cells import MAX_CELLS, Grid
from xlcluster.live.cells import Box, CellArray, used, value_array
from xlcluster.reading.cells import as_text
from xlcluster.reading.headers import is_own_output
from xlcluster.reading.layout import CellKind, kind_of_cell

NO_DATA = "There is no data here", "click a cell inside your table of customers, and try again"
FEWEST_ROWS_TO_JOIN = 20  # shorter tables are often equally long by chance
RAGGED_ROWS = 2  # a title or a total may lie over only some of the columns
HEADER_DEPTH = 4  # a header lies within this many rows of an empty one
SAMPLE_ROWS = 30


class Snapshot:
    """A sheet's values, read once. Cells beyond what was read count as empty."""

    def __init__(self, sheet: Sheet, box: Box) -> None:
        if box.size > MAX_CELLS:
            raise RangeError(
                f"These {box.size:,} cells are more than the {MAX_CELLS:,} that go through Excel",
                'select fewer, or save the file and run "xlcluster report" on it',
            )
        self.box, self._cells = box, value_array(sheet, box)
        self._filled = pd.notna(self._cells)

    @classmethod
    def around(cls, sheet: Sheet, wanted: Box) -> "Snapshot":
        """The whole sheet or, if that is too much, as many rows as can be of these columns."""
        whole = used(sheet)
        if whole.size <= MAX_CELLS:
            return cls(sheet, whole)
        wanted = wanted & whole or wanted.corner
        spare = max(0, MAX_CELLS // wanted.width - wanted.height) // 2
        top, bottom = max(1, wanted.top - spare), min(whole.bottom, wanted.bottom + spare)
        return cls(sheet, replace(wanted, top=top, bottom=bottom))

    def array(self, box: Box) -> CellArray:
        """Of the part of `box` that was read."""
        part = box & self.box
        return self._cells[self._slices(part)] if part else self._cells[:0]

    def values(self, box: Box) -> Grid:
        rows: Grid = self.array(box).tolist()
        return rows

    def filled_rows(self, box: Box) -> list[int]:
        if not (part := box & self.box):
            return []
        rows: list[int] = (
            np.flatnonzero(self._filled[self._slices(part)].any(1)) + part.top
        ).tolist()
        return rows

    def trimmed(self, box: Box) -> Box:
        """A selection without its empty margins, such as the rest of a whole column."""
        part, rows = box & self.box, self.filled_rows(box)
        if not (part and rows):
            raise ClusterError(*NO_DATA)
        columns = np.flatnonzero(self._filled[self._slices(part)].any(0)) + part.left
        return Box(rows[0], int(columns[0]), rows[-1], int(columns[-1]))

    def _slices(self, part: Box) -> tuple[slice, slice]:
        top, left = part.top - self.box.top, part.left - self.box.left
        return slice(top, top + part.height), slice(left, left + part.width)


@dataclass(frozen=True)
class _Section:
    """Filled rows with an empty one above and below."""

    box: Box
    header: list[Any] | None
    has_data: bool  # as against a heading or a note


def region_around(cells: Snapshot, start: Box, known_tops: Collection[int] = ()) -> Box:
    """Excel's current region `start`, carried on across the gaps of an untidy sheet.

    `known_tops` are rows at which the user has had a data set of its own begin.
    """
    if min(start.height, start.width) == 1 and cells.filled_rows(start):  # perhaps a title
        below = cells.filled_rows(start.rows(start.bottom + 1, HEADER_DEPTH))
        if below and start.height <= HEADER_DEPTH:
            start = _widened(cells, start.rows(below[0], SAMPLE_ROWS)).rows(below[0])
    region = _across_empty_rows(cells, start, known_tops)
    while region.height >= FEWEST_ROWS_TO_JOIN and (more := _neighbour(cells, region, known_tops)):
        region |= more
    return region


def has_numbers(row: list[Any]) -> bool:
    return any(_kind(cell) >= CellKind.NUMBER for cell in row)


def _kind(cell: object) -> CellKind:
    return kind_of_cell(cell if isinstance(cell, str | None) else 0.0)


def _across_empty_rows(cells: Snapshot, start: Box, known_tops: Collection[int]) -> Box:
    """Past headings, notes and repeats of the header, as far as the header of another table."""
    if not cells.filled_rows(start):
        return start
    tables: list[list[_Section]] = [[]]
    header = None
    for section in _sections(cells, start):
        rows = range(section.box.top, section.box.top + HEADER_DEPTH)
        if section.header and (_differ(section.header, header) or set(rows) & set(known_tops)):
            tables.append([])
            header = section.header
        tables[-1].append(section)
    ours = next(table for table in tables if any(section.box & start for section in table))
    region = start
    for section in ours:
        if section.has_data or section.header:
            region |= section.box
    return _widened(cells, region)


def _sections(cells: Snapshot, start: Box) -> list[_Section]:
    sample = cells.values(start.rows(start.top, SAMPLE_ROWS))
    sample += cells.values(start.rows((start.top + start.bottom) // 2, SAMPLE_ROWS))
    kinds = np.array([[_kind(cell) for cell in row] for row in sample])
    numeric = np.flatnonzero((kinds >= CellKind.NUMBER).sum(0) > (kinds == CellKind.TEXT).sum(0))
    fewest_cells = min(2, start.width)

    def is_header(row: list[Any]) -> bool:
        return (
            max((_kind(row[index]) for index in numeric), default=CellKind.BLANK) == CellKind.TEXT
        )

    rows = np.array(cells.filled_rows(replace(start, top=1, bottom=cells.box.bottom)))
    sections = []
    for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
        box = start.rows(int(run[0]), len(run))
        top = cells.values(box.rows(box.top, min(box.height, HEADER_DEPTH)))
        full = [row for row in top if len(row) - row.count(None) >= fewest_cells]
        header = full[0] if full and is_header(full[0]) else None
        has_data = box.height > HEADER_DEPTH or any(not is_header(row) for row in full)
        sections.append(_Section(box, header, has_data))
    return sections


def _differ(header: list[Any], other: list[Any] | None) -> bool:
    pairs = zip(header, other or (), strict=False)
    same = [as_text(one).casefold() == as_text(two).casefold() for one, two in pairs if one and two]
    return not same or not all(same)


def _widened(cells: Snapshot, box: Box) -> Box:
    """With the filled columns that touch it."""
    while box.left > 1 and cells.filled_rows(box.columns(box.left - 1)):
        box = replace(box, left=box.left - 1)
    while cells.filled_rows(box.columns(box.right + 1)):
        box = replace(box, right=box.right + 1)
    return box


def _neighbour(cells: Snapshot, region: Box, known_tops: Collection[int]) -> Box | None:
    """Beyond one empty column, other columns of the same rows."""
    for column in (region.left - 2, region.right + 2):
        rows = cells.filled_rows(region.columns(column))
        if 2 * len(rows) < region.height:
            continue
        other = _widened(cells, Box(rows[0], column, rows[-1], column))
        other = _across_empty_rows(cells, other, known_tops)
        ragged = max(abs(other.top - region.top), abs(other.bottom - region.bottom))
        if ragged <= RAGGED_ROWS and not other & region:
            top = max(region.top, other.top)
            ours, theirs = (cells.values(box.rows(top))[0] for box in (region, other))
            names = [str(name) for name in theirs if name]
            # The same headers mean a second data set, and ours alone mean our formulas.
            if not any(name in ours for name in names) and not all(map(is_own_output, names)):
                return other
    return None
