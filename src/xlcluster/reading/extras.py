"""Sets aside the rows under a header that are not data: repeated headers and notes."""

import re

import numpy as np
import pyarrow.compute as pc

from xlcluster.arrays import Mask
from xlcluster.reading.cells import as_text, matches
from xlcluster.reading.draft import Draft
from xlcluster.reading.layout import MISSING, Kind, RowSample, TableShape, kind_of_cell
from xlcluster.reading.totals import TOTAL

_REMARK = r"[*#(©].*|.*:.*|(notes?|source|end of)\b.*|(\S+ ){4}.*|\W+"
_FOOT = 40  # filled rows in which notes are looked for


def set_aside_repeated_headers(draft: Draft, shape: TableShape) -> Draft:
    """Where pages or exports were pasted under each other."""
    rows, header = draft.rows, draft.header_row
    headed = [] if header is None else [each for each in draft.columns if each.codes[header] >= 0]
    for cells in sorted(headed, key=lambda cells: len(cells.texts)):
        if len(rows):
            same = np.asarray(pc.equal(cells.texts, cells.texts[cells.codes[header]]))
            rows = rows[np.append(same, False)[cells.codes[rows]]]
    # A respondent who ticked every option repeats their names, but has other cells too.
    if header is not None:
        rows = rows[shape.filled_counts[rows] == shape.filled_counts[header]]
    return draft.without(rows, "as a repeated header") if headed else draft


def set_aside_notes(draft: Draft, shape: TableShape) -> Draft:
    """Whatever stands under the table, and remarks on a row of their own within it."""
    if len(draft.rows) < 2:
        return draft
    foot = RowSample.at(draft.columns[: len(shape.holds)], draft.rows[-_FOOT:])
    notes = [foot.rows[_end_of_table(foot, draft, shape) :]]
    lone = draft.rows[shape.filled_counts[draft.rows] == 1]
    if shape.width > 2 and len(lone):
        for column, valued in zip(draft.columns, shape.holds_values, strict=False):
            cells = column.take(lone)
            remark = matches(cells.texts, r"(?s:.*\pL{2}.*)" if valued else "# .*")
            remark &= ~matches(cells.texts, MISSING)
            if valued:  # a date may have a month's name
                remark[remark] = [
                    kind_of_cell(text) == Kind.TEXT
                    for text in cells.texts.filter(remark).to_pylist()
                ]
            notes.append(lone[cells.spread(remark, False)])
    return draft.without(np.unique(np.concatenate(notes)), "as notes", were_rows=True)


def _end_of_table(foot: RowSample, draft: Draft, shape: TableShape) -> int:
    """The index among the last rows where notes, or another table, begin."""
    is_text = foot.kinds == Kind.TEXT
    filled = foot.filled_counts
    has_values = ((foot.kinds >= Kind.NUMBER) & shape.holds_values).any(axis=1)
    out_of_place = (is_text & shape.holds_values).any(axis=1)
    total, remark = _starts_with(foot, TOTAL), _starts_with(foot, _REMARK)
    after_break = np.append(False, (np.diff(foot.rows) > 1) | total[:-1])

    # Right under the data, only one cell of prose is a note. After a break, any short row is.
    prose = (remark | out_of_place) if shape.width > 1 else (remark & out_of_place)
    short = is_text.any(axis=1) & (filled <= shape.width / 2) & ~(total & has_values)
    short |= (prose & ~has_values) | (_starts_with(foot, ".*:") & ~total & (filled <= 2))
    heading = (is_text.sum(axis=1) > 1) & out_of_place & ~has_values
    heading &= [list(map(as_text, row)) != list(draft.labels) for row in foot.cells]

    end = len(foot.rows)
    for index in range(end - 1, 0, -1):
        smaller_table = heading[index] and 2 * (len(foot.rows) - index) < len(draft.rows)
        if (index == end - 1 and filled[index] == 1 and prose[index]) or (
            after_break[index] and (short[index:end].all() or smaller_table)
        ):
            end = index
    return end


def _starts_with(sample: RowSample, pattern: str) -> Mask:
    """The rows whose first text matches."""
    is_text = sample.kinds == Kind.TEXT
    firsts = sample.cells[np.arange(len(sample.rows)), is_text.argmax(axis=1)]
    matched = [bool(re.fullmatch(pattern, as_text(cell), re.I | re.S)) for cell in firsts]
    return np.array(matched & is_text.any(axis=1))
