"""Sets aside the rows under a header that are not data: repeated headers and notes."""

import re

import numpy as np
import pyarrow.compute as pc

from xlcluster.arrays import Ints
from xlcluster.reading.cells import as_text, matches
from xlcluster.reading.draft import Draft
from xlcluster.reading.layout import MISSING, CellKind, RowSample, TableShape, kind_of_cell
from xlcluster.reading.total_labels import TOTAL

_TOTAL = re.compile(TOTAL, re.IGNORECASE)
# A footnote's mark, a colon, a telling first word, five words or more, or a rule of dashes.
_REMARK = re.compile(
    r"[*#(©].*|.*:.*|(notes?|source|end of)\b.*|(\S+ ){4}.*|\W+", re.IGNORECASE | re.DOTALL
)
_FOOT = 40  # filled rows in which notes are looked for


def set_aside_repeated_headers(draft: Draft, shape: TableShape) -> Draft:
    """Where pages or exports were pasted under each other."""
    header = draft.header_row
    headed = [] if header is None else [each for each in draft.columns if each.codes[header] >= 0]
    if header is None or not headed:
        return draft
    # A respondent who ticked every option repeats their names, but has other cells too.
    is_repeat = shape.filled_counts == shape.filled_counts[header]
    is_repeat[: header + 1] = False
    # A header such as 2024 may recur as a number, so words decide where there are any.
    worded = [each for each in headed if not each.texts[each.codes[header]].as_py().isdecimal()]
    for cells in sorted(worded or headed, key=lambda cells: len(cells.texts)):  # quickest first
        is_header_text = np.asarray(pc.equal(cells.texts, cells.texts[cells.codes[header]]))
        is_repeat &= np.isin(cells.codes, np.flatnonzero(is_header_text), kind="sort")
        if not is_repeat.any():
            return draft
    return draft.without(np.flatnonzero(is_repeat), "as a repeated header")


def set_aside_notes(draft: Draft, shape: TableShape) -> Draft:
    """Whatever stands under the table, and remarks on a row of their own within it."""
    if len(draft.rows) < 2:
        return draft
    # Without the column of group headings, which the sheet does not have.
    foot = RowSample.at(draft.columns[: len(shape.holds)], draft.rows[-_FOOT:])
    notes = foot.rows[_end_of_table(foot, draft, shape) :]
    if shape.width > 2 and (shape.filled_counts == 1).any():
        notes = np.union1d(notes, _remarks_between_rows(draft, shape))
    return draft.without(notes, "as notes", were_rows=True)


def _remarks_between_rows(draft: Draft, shape: TableShape) -> Ints:
    """Rows of one cell: words in a column of numbers or dates, or a comment after a # sign."""
    lone = draft.rows[shape.filled_counts[draft.rows] == 1]
    is_remark = np.zeros(len(lone), bool)
    for column, holds_values in zip(draft.columns, shape.holds_values, strict=False):
        cells = column.take(lone)
        remarks = matches(cells.texts, r"(?s:.*\pL{2}.*)" if holds_values else "# .*")
        remarks &= ~matches(cells.texts, MISSING)
        if holds_values:  # a date may have a month's name
            texts = cells.texts.filter(remarks).to_pylist()
            remarks[remarks] = [kind_of_cell(text) == CellKind.TEXT for text in texts]
        is_remark |= cells.spread(remarks, False)
    return np.asarray(lone[is_remark])


def _end_of_table(foot: RowSample, draft: Draft, shape: TableShape) -> int:
    """The index among the last rows where notes, or another table, begin."""
    is_text, filled, end = foot.kinds == CellKind.TEXT, foot.filled_counts, len(foot.rows)
    has_text = is_text.any(axis=1)
    first_texts = np.where(has_text, foot.cells[np.arange(end), is_text.argmax(axis=1)], "")
    is_total = np.array([bool(_TOTAL.fullmatch(text)) for text in first_texts])
    after_break = np.append(False, (np.diff(foot.rows) > 1) | is_total[:-1])
    if filled[-1] > 1 and not after_break.any():
        return end

    has_values = ((foot.kinds >= CellKind.NUMBER) & shape.holds_values).any(axis=1)
    has_words_for_values = (is_text & shape.holds_values).any(axis=1)
    is_remark = np.array([bool(_REMARK.fullmatch(text)) for text in first_texts])
    is_caption = np.array([text.endswith(":") for text in first_texts]) & ~is_total & (filled <= 2)
    if shape.width > 1:
        is_prose = is_remark | has_words_for_values
    else:
        is_prose = is_remark & has_words_for_values
    is_short = has_text & (filled <= shape.width / 2) & ~(is_total & has_values)
    is_note = is_short | is_caption | (is_prose & ~has_values)
    is_header = (is_text.sum(axis=1) > 1) & has_words_for_values & ~has_values
    is_header &= [list(map(as_text, row)) != list(draft.labels) for row in foot.cells]

    # Right under the data, only one cell of prose is a note. After a break, any short row is.
    for index in range(end - 1, 0, -1):
        is_last_remark = index == end - 1 and filled[index] == 1 and is_prose[index]
        heads_smaller_table = is_header[index] and len(foot.rows) - index < len(draft.rows) / 2
        starts_notes = is_note[index:end].all() or heads_smaller_table
        if is_last_remark or (after_break[index] and starts_notes):
            end = index
    return end
