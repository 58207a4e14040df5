"""Labels that are written once for a group of rows: as a heading, merged, or on its first row."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from xlcluster.arrays import Mask
from xlcluster.assumptions import Assumption
from xlcluster.reading.cells import RowIndices, as_text, matches
from xlcluster.reading.draft import Draft
from xlcluster.reading.headers import is_id_header
from xlcluster.reading.layout import MISSING, CellKind, TableShape, kind_of_cell

_LEADING_COLUMNS = 4  # in which a label may stand
_FEWEST_SORTED = 5  # labels, for their order to be no chance
_LEAST_BLANK = 0.15


def lift_group_headings(draft: Draft, shape: TableShape) -> Draft:
    """As in an accounting report, where a customer's name stands alone above their invoices."""
    rows, cells = draft.rows, draft.columns[0]
    if shape.width < 3 or len(rows) < 4 or shape.filled_counts[rows[0]] > 1:
        return draft
    is_lone = (shape.filled_counts[rows] == 1) & (cells.codes[rows] >= 0)
    has_rows = np.append(~is_lone[1:], False)
    is_heading = is_lone & has_rows
    if not is_lone[0] or is_heading.sum() < 2 or is_heading.mean() > 0.5:
        return draft
    headings = np.zeros(len(cells), bool)
    headings[rows[is_heading]] = True
    is_blank_beneath = ~cells.filled[rows[1:][is_heading[:-1]]]
    first_heading = cells.texts[cells.codes[rows[0]]].as_py()
    if is_blank_beneath.all():  # the headings have a column of their own
        draft = draft.with_column(0, cells.gathered(_last_of(cells.filled)))
    elif shape.holds_values[0] and kind_of_cell(first_heading) == CellKind.TEXT:
        draft = replace(
            draft,
            columns=[*draft.columns, cells.gathered(_last_of(headings))],
            labels=[*draft.labels, "Group"],
            positions=[*draft.positions, draft.positions[0]],
        )
    else:
        return draft
    return draft.without(rows[is_heading], "as headings, which label the rows beneath them")


def fill_row_labels(draft: Draft, shape: TableShape) -> Draft:
    """Give a label to the blank cells under it, where it plainly stands for them."""
    parent = None
    for index, label in enumerate(draft.labels):
        column = draft.parsed[index]
        if column.holds_numbers and index > 0 and not is_id_header(label):
            continue  # an amount
        filled = column.cells.filled
        if filled.all() or not filled[0]:
            continue
        if index < _LEADING_COLUMNS and _is_written_once(draft, index, parent):
            source, evidence = _last_of(draft.columns[index].filled), "each is written only once"
            parent = filled
        else:
            source, evidence = _merged_sources(draft, index), "their cells are merged"
        cells = draft.columns[index].gathered(source)
        if gained := int(cells.filled[draft.rows].sum() - filled.sum()):
            decided = (
                f"Labels in '{label or 'the first column'}' also stand for the blanks beneath them"
            )
            draft = draft.with_column(index, cells)
            draft = draft.assuming(Assumption(decided, evidence, share=gained / len(filled)))
    return draft


def _is_written_once(draft: Draft, index: int, parent: Mask | None) -> bool:
    """Whether a column is labels of groups, and not a field that is often left empty."""
    cells = draft.body[index]
    starts = np.flatnonzero(cells.filled)
    if len(starts) < 2 or len(starts) > (1 - _LEAST_BLANK) * len(cells):
        return False
    if parent is not None and not cells.filled[parent].all():
        return False
    labels = pd.Series(cells.take(starts).objects())
    groups = np.zeros(len(starts)) if parent is None else parent.cumsum()[starts]
    if pd.DataFrame({"label": labels, "group": groups}).duplicated().any():
        return False  # a customer who comes back: the blanks are guests
    if matches(cells.texts, MISSING).any() or _rows_repeat_a_key(draft, index):
        return False
    leads = all(not each.filled.all() for each in draft.body[:index])
    is_sorted = len(starts) >= _FEWEST_SORTED and _is_sorted(labels)
    if leads and (parent is not None or is_sorted or len(starts) <= len(cells) / 3):
        return True
    return len(starts) >= _FEWEST_SORTED and _another_column_restarts(draft, starts)


def _rows_repeat_a_key(draft: Draft, index: int) -> bool:
    """Whether the blanks are an order's later lines, which a column to the left already groups."""
    blank = np.flatnonzero(~draft.body[index].filled)
    for cells in draft.body[:index]:
        if cells.filled.all():
            keys = cells.objects()
            if (keys[blank] == keys[blank - 1]).all():
                return True
    return False


def _is_sorted(labels: "pd.Series") -> bool:
    is_numeric = all(isinstance(label, float) or str(label).isdecimal() for label in labels)
    keys = labels.astype(float) if is_numeric else labels.map(as_text).str.casefold()
    return keys.is_monotonic_increasing


def _another_column_restarts(draft: Draft, starts: RowIndices) -> bool:
    """Whether dates or numbers rise within each group, and drop back where the next begins."""
    for column in draft.parsed:
        if column.candidates is None or not column.cells.filled.all():
            continue
        values: Any
        if column.holds_numbers:
            values = column.likeliest_numbers()
        elif column.cells.moments is None:
            values = column.cells.spread(column.candidates.likeliest, None)
        else:
            values = column.cells.moments
        drops = np.flatnonzero(values[1:] < values[:-1]) + 1
        drops_often = len(drops) >= max(_FEWEST_SORTED - 1, len(starts) / 2)
        if drops_often and np.isin(drops, starts).all():
            return True
    return False


def _merged_sources(draft: Draft, index: int) -> RowIndices:
    """For each row of the sheet, the row whose cell it shows."""
    source = np.arange(len(draft.columns[index]))
    for merged in draft.context.merged():
        if merged.column == draft.positions[index] and merged.top >= draft.rows[0]:
            source[merged.top : merged.bottom + 1] = merged.top
    return source


def _last_of(marked: Mask) -> RowIndices:
    """For each row, the nearest marked row at or above it."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), 0))
