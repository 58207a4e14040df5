"""What a sample of a sheet's rows shows: each cell's kind, and the shape of the table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from xlcluster.arrays import Ints, Mask
from xlcluster.reading.cells import RawColumn, RowIndices
from xlcluster.reading.dates import is_date
from xlcluster.reading.numbers import is_number

TOP_ROWS = 50  # filled rows in which a header is looked for
_SPREAD_ROWS = 30  # further rows that show what the columns hold

# Error cells, in any of Excel's languages, and the usual marks for a gap.
GAP = "#[^ 0-9][^ ]*[!?]|#(?:N/[AD]|NV|N/B|GETTING_DATA)|n/a|n\\.a\\.?|null|nan|[-\u2013\u2014]+"
GAP_INITIALS = "#nN-\u2013"
# Among texts these may be answers: NA is Namibia, and None a choice.
MISSING = rf"{GAP}|na|nat|none|nil|unknown|missing|tbd|not available|\?+|\.+|\\N|[-+]?inf"
_MISSING = re.compile(MISSING, re.IGNORECASE)


class CellKind(IntEnum):
    """In this order, so that a blank is false and values compare as NUMBER or above."""

    BLANK = 0
    GAP = 1
    TEXT = 2
    NUMBER = 3
    DATE = 4


def kind_of_cell(cell: object) -> CellKind:
    if isinstance(cell, str):
        return _kind_of_text(cell)
    if cell is None:
        return CellKind.BLANK
    return CellKind.NUMBER if isinstance(cell, float) else CellKind.DATE


@lru_cache(maxsize=8192)
def _kind_of_text(text: str) -> CellKind:
    if is_number(text):
        return CellKind.NUMBER
    if is_date(text):
        return CellKind.DATE
    return CellKind.GAP if _MISSING.fullmatch(text) else CellKind.TEXT


@dataclass(frozen=True)
class RowSample:
    """A few rows of the sheet, as Python values and their kinds."""

    rows: RowIndices
    cells: NDArray[np.object_]
    kinds: NDArray[np.int8]

    @classmethod
    def at(cls, columns: Sequence[RawColumn], rows: RowIndices) -> Self:
        cells = np.full((len(rows), len(columns)), None, object)
        kinds = np.zeros(cells.shape, np.int8)
        for index, column in enumerate(columns):
            for kind, values in (
                (CellKind.NUMBER, column.numbers),
                (CellKind.DATE, column.moments),
            ):
                if values is not None:
                    sampled = values[rows]
                    present = ~np.isnan(sampled)
                    cells[present, index] = sampled[present].astype(object)
                    kinds[present, index] = kind
            codes = column.codes[rows]
            if (is_text := codes >= 0).any():
                cells[is_text, index] = texts = column.texts.take(codes[is_text]).to_pylist()
                kinds[is_text, index] = list(map(_kind_of_text, texts))
        return cls(rows, cells, kinds)

    @property
    def filled_counts(self) -> Ints:
        return np.asarray(np.count_nonzero(self.kinds, axis=1))


@dataclass(frozen=True)
class TableShape:
    sample: RowSample  # the top rows, then some from further down
    filled_rows: Ints
    filled_counts: NDArray[np.int16]  # of cells, in every row of the sheet
    width: int  # filled cells in a typical row
    holds: NDArray[np.int8]  # each column's usual CellKind

    @classmethod
    def of(cls, columns: Sequence[RawColumn]) -> Self:
        counts = np.zeros(len(columns[0]), np.int16)
        for column in columns:
            counts += column.filled
        rows = np.flatnonzero(counts > 0)
        lower = rows[TOP_ROWS :: len(rows) // _SPREAD_ROWS + 1]
        sample = RowSample.at(columns, np.append(rows[:TOP_ROWS], lower))
        widths = counts[sample.rows]
        several = np.sort(widths[widths > 1])  # titles and notes have one cell
        is_one_column = len(several) <= len(widths) / 4
        width = 1 if is_one_column else int(several[len(several) // 2])
        return cls(sample, rows, counts, width, _usual_kinds(sample.kinds[widths >= min(width, 2)]))

    @property
    def holds_values(self) -> Mask:
        """Which columns hold numbers or dates."""
        return self.holds >= CellKind.NUMBER


def _usual_kinds(kinds: NDArray[np.int8]) -> NDArray[np.int8]:
    texts, numbers, dates = (
        (kinds == kind).sum(axis=0) for kind in (CellKind.TEXT, CellKind.NUMBER, CellKind.DATE)
    )
    values = numbers + dates
    usual = np.where(dates > numbers, CellKind.DATE, CellKind.NUMBER)
    usual[(values == 0) | (2 * values < texts)] = CellKind.TEXT
    return usual.astype(np.int8)
