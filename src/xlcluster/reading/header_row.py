"""Finds the header: the top row with the most names over the columns of numbers and dates."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlcluster.arrays import Mask
from xlcluster.assumptions import Assumption
from xlcluster.reading.cells import as_text
from xlcluster.reading.draft import Draft
from xlcluster.reading.headers import is_id_header, is_own_output
from xlcluster.reading.layout import TOP_ROWS, CellKind, RowSample, TableShape

YEAR = re.compile(r"(19|20)\d\d")
_MOST_KEY_FIGURES = 8  # rows of numbers above the table, set off by an empty row
_FEWEST_NUMBERED = 4  # columns headed 1, 2, 3, 4


class _Candidate(NamedTuple):
    """A row that could be the header. The greatest wins."""

    names: int
    filled: int
    touches_next_row: bool
    precedence: int  # between equals
    sample_index: int


def find_header(draft: Draft, shape: TableShape) -> Draft:
    """On a sheet, where titles and key figures may stand above the table."""
    index = _over_values(shape) if shape.holds_values.any() else _over_texts(shape)
    if index is None:
        sample = shape.sample
        is_short = sample.filled_counts < min(shape.width, 2)
        is_title = is_short & (sample.kinds == CellKind.TEXT).any(axis=1)
        draft = draft.without(sample.rows[: is_title.argmin()], "above the table")
    return _headed(draft, shape.sample, index)


def find_header_as_given(draft: Draft, shape: TableShape) -> Draft:
    """In a formula's range, where the first number ends the search."""
    sample = shape.sample
    if not shape.holds_values.any():
        labels = list(map(as_text, sample.cells[0]))
        is_header = any(is_own_output(label) or is_id_header(label) for label in labels)
        is_an_answer = labels[0].lower() == "no"  # and not short for Number
        return _headed(draft, sample, 0 if is_header and not is_an_answer else None)
    best, most_names = None, 0
    for index in range(min(TOP_ROWS, len(sample.rows))):
        names = _count_names(shape, index)
        if names > most_names:
            best, most_names = index, names
        elif not names and (sample.kinds[index, shape.holds_values] >= CellKind.NUMBER).any():
            break
        if most_names == shape.holds_values.sum():
            break
    return _headed(draft, sample, best)


def _headed(draft: Draft, sample: RowSample, index: int | None) -> Draft:
    if index is None:
        return draft.assuming(
            Assumption("There is no header row, so the columns are named by their letters")
        )
    row = int(sample.rows[index])
    draft = draft.without(sample.rows[:index], "above the table")
    labels = list(map(as_text, sample.cells[index]))
    return replace(draft, header_row=row, labels=labels, rows=draft.rows[1:])


def _over_values(shape: TableShape) -> int | None:
    """The best row above the data. A few key figures, and then a gap, may come before it."""
    sample, width = shape.sample, shape.width
    value_counts = np.count_nonzero(sample.kinds[:, shape.holds_values] >= CellKind.NUMBER, axis=1)
    filled = sample.filled_counts
    after_gap = np.diff(sample.rows, prepend=sample.rows[0] - 1, append=sample.rows[-1] + 1) > 1
    candidates: list[_Candidate] = []
    data_rows = 0
    for index in range(min(TOP_ROWS, len(sample.rows))):
        is_in_top_half = index < len(sample.rows) / 2
        starts_anew = after_gap[index] and data_rows <= _MOST_KEY_FIGURES and is_in_top_half
        is_title = filled[index] == 1 and width > 2
        may_head = (starts_anew or not data_rows) and not is_title
        if may_head and (names := _count_names(shape, index)):
            # Over a single column, the upper of two texts is a title.
            precedence = index if width == 1 else -index
            touches = not after_gap[index + 1]
            candidates.append(_Candidate(names, filled[index], touches, precedence, index))
        elif value_counts[index] and (filled[index] >= width or candidates):
            if candidates and candidates[-1].filled >= width:
                break
            data_rows += 1
    return max(candidates).sample_index if candidates else None


def _over_texts(shape: TableShape) -> int | None:
    """With no numbers to stand out from, the first full row is the header unless it recurs."""
    sample = shape.sample
    index = int((sample.filled_counts > shape.width / 2).argmax())
    is_same = sample.cells[index + 1 :] == sample.cells[index]
    recurs = is_same & (sample.kinds[index] == CellKind.TEXT)
    if shape.width > 1:
        # A survey tool writes a ticked option's name in its column, and nothing else.
        holds_ticks = (is_same | (sample.kinds[index + 1 :] == CellKind.BLANK)).all(axis=0)
        is_repeated_header = is_same.all(axis=1)
        recurs = recurs[~is_repeated_header][:, ~holds_ticks]
    return None if recurs.any() else index


def _count_names(shape: TableShape, index: int) -> int:
    """A row's names over the columns of values, or 0 if it looks more like a row of data."""
    kinds = shape.sample.kinds[index]
    is_date_over_numbers = (kinds == CellKind.DATE) & (shape.holds == CellKind.NUMBER)
    named = shape.holds_values & ((kinds == CellKind.TEXT) | is_date_over_numbers)
    values = shape.holds_values & (kinds >= CellKind.NUMBER) & ~named
    if values.any():
        named |= values & (_years(shape.sample, index, named) | _numbered(shape.sample, index))
        values &= ~named
    if named.sum() > values.sum():
        return int(named.sum())
    names_an_id = any(is_id_header(str(cell)) for cell in shape.sample.cells[index, named])
    return int(named.sum()) if names_an_id else 0


def _years(sample: RowSample, index: int, named: Mask) -> Mask:
    """Cells such as 2022, 2023, 2024 that stand over amounts."""
    is_year = _are_years(sample.cells[index])
    if not is_year.any():
        return is_year
    for column in np.flatnonzero(is_year):
        below = _are_years(sample.cells[index + 1 :, column])
        is_year[column] = 2 * below.sum() < len(below)
    years = sorted({int(as_text(cell)) for cell in sample.cells[index, is_year]})
    are_evenly_spaced = set(np.diff(years)) in ({1}, {5}, {10})
    return is_year & (are_evenly_spaced or bool(named.any()))


def _are_years(cells: NDArray[np.object_]) -> Mask:
    return np.array([bool(YEAR.fullmatch(as_text(cell))) for cell in cells], bool)


def _numbered(sample: RowSample, index: int) -> Mask:
    """Cells 1, 2, 3, 4 after a name, as a PivotTable heads months or offers."""
    is_number = sample.kinds[index] == CellKind.NUMBER
    if is_number.sum() < _FEWEST_NUMBERED or sample.kinds[index, 0] != CellKind.TEXT:
        return np.zeros(len(is_number), bool)
    expected = [str(number + 1) for number in range(is_number.sum())]

    def counts_up(row: NDArray[np.object_]) -> bool:
        return list(map(as_text, row[is_number])) == expected

    header, *below = sample.cells[index:]
    return np.asarray(is_number & (counts_up(header) and not any(map(counts_up, below))))
