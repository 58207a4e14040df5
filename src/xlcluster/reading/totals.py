"""Sets aside totals, subtotals and averages. A label is not enough: Max may be a customer."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlcluster.arrays import Mask
from xlcluster.reading import arithmetic
from xlcluster.reading.arithmetic import Amounts, RunningSums
from xlcluster.reading.cells import matches
from xlcluster.reading.draft import Draft
from xlcluster.reading.headers import is_id_header
from xlcluster.reading.layout import RowSample, TableShape
from xlcluster.reading.vocabulary import cell_words

_SUM = f"(?:{'|'.join(cell_words('totals'))})"
TOTAL = rf"{_SUM} ?:?"
_STATISTIC = f"(?:{'|'.join(cell_words('statistics'))}) ?:?"
_GROUP_TOTAL = rf".* {_SUM} ?:?"  # as Excel's Subtotal and PivotTables write
_TOTAL_OF = rf"{_SUM}[ :(].*"
_FEWEST_ROWS = 5  # among which numbers alone can prove a total
_HEADING = ".*:"
_ANY_LABEL = f"{_STATISTIC}|{_HEADING}|(?:.* )?{_SUM}(?:[ :(].*)?"
_STATISTICS = (
    np.sum,
    np.mean,
    np.median,
    np.min,
    np.max,
    len,
    lambda values: np.std(values, ddof=1),
)


_PROOFS = (
    arithmetic.total_over_two_breakdowns,
    arithmetic.grand_total,
    arithmetic.subtotals,
    arithmetic.last_row_of_means,
)


class _Labels(NamedTuple):
    """The rows that are labelled in each way."""

    total: Mask  # "Total"
    statistic: Mask  # "Average"
    group_total: Mask  # "North Total"
    total_of: Mask  # "Total for Acme", but also "Total Wine"
    heading: Mask  # "Northern shops:"
    among_values: Mask  # any such word in a column of numbers or dates


def set_aside_totals(draft: Draft, shape: TableShape) -> Draft:
    """First the rows whose label the numbers bear out, then those that the numbers alone prove."""
    amounts, name_counts = _amounts_and_name_counts(draft)
    is_total = _labelled_totals(draft, amounts, name_counts)
    for find in _PROOFS:
        while amounts and len(rows := np.flatnonzero(~is_total)) >= _FEWEST_ROWS:
            proved = find([each.only(rows) for each in amounts] if is_total.any() else amounts)
            is_total[rows[proved]] = True
            if not len(proved) or find is not arithmetic.grand_total:  # it may stand at both ends
                break
    return draft.without(draft.rows[is_total], "as totals", were_rows=True)


def set_aside_totals_at_foot(draft: Draft, shape: TableShape) -> Draft:
    """In a formula's range, only labelled totals under the last row of data."""
    last = RowSample.at(draft.columns, draft.rows[-1:]).cells.flat
    if not any(isinstance(cell, str) and re.fullmatch(_ANY_LABEL, cell, re.I) for cell in last):
        return draft
    is_total = _labelled_totals(draft, *_amounts_and_name_counts(draft))
    return draft.without(draft.rows[_at_foot(is_total)], "as totals")


def _amounts_and_name_counts(draft: Draft) -> tuple[list[Amounts], NDArray[np.int16]]:
    """The columns that can be summed, and how many names and IDs each row has."""
    amounts, name_counts = [], np.zeros(len(draft.rows), np.int16)
    for label, column in zip(draft.labels, draft.parsed, strict=True):
        if column.candidates is None or is_id_header(label):
            name_counts += column.cells.filled
        elif column.holds_numbers:
            amounts.append(Amounts.of(column.likeliest_numbers()))
    return amounts, name_counts


def _labelled_totals(
    draft: Draft, amounts: Sequence[Amounts], name_counts: NDArray[np.int16]
) -> Mask:
    labels = _labels(draft)
    if not np.any(labels):
        return labels.total
    # A total names nobody: its other names and IDs are blank.
    alone = name_counts <= 1
    sparse = alone & (np.mean(name_counts > 1) > 0.5)
    foot = _at_foot(labels.total | labels.statistic | labels.group_total | labels.total_of)
    sure = labels.among_values | (labels.total & alone & foot)
    sure |= (labels.total | labels.group_total) & sparse
    sure[0] |= labels.total[0] and alone[0] and _is_largest(amounts, 0)
    sure |= _summing_headings(labels.heading & alone, amounts)

    probable = sure | labels.total | (labels.group_total & alone)
    doubtful = probable | ((labels.total_of | labels.statistic) & alone)
    # "Total Wine" is among the doubtful, and spoils the sums; so they are tried without it too.
    for totals in (doubtful, probable):
        sums = RunningSums(amounts, np.flatnonzero(totals | sure))
        for row in np.flatnonzero(doubtful & ~sure).tolist():
            sure[row] = sums.agreement(row) >= 0.5

    for row in np.flatnonzero(labels.statistic & alone & ~sure).tolist():
        follows_total = foot[row] and (sure & foot)[:row].any()
        sure[row] = (
            follows_total or sparse[row] & foot[row] or _is_statistic(amounts, row, ~doubtful)
        )
    return sure


def _labels(draft: Draft) -> _Labels:
    labels = _Labels(*np.zeros((len(_Labels._fields), len(draft.rows)), bool))
    for column in draft.parsed:
        cells, is_text = column.cells, column.candidates is None
        if column.candidates:
            unread = np.flatnonzero(np.isnan(column.candidates.likeliest))
            labelled = unread[matches(cells.texts.take(unread), _ANY_LABEL)]
        else:
            labelled = np.flatnonzero(matches(cells.texts, _ANY_LABEL))
        if not len(labelled):
            continue
        patterns = (TOTAL, _STATISTIC, _GROUP_TOTAL, _TOTAL_OF, _HEADING)
        for rows, pattern in zip(labels, patterns, strict=False):
            is_match = np.zeros(len(cells.texts), bool)
            is_match[labelled] = matches(cells.texts.take(labelled), pattern)
            matched = cells.spread(is_match, False)
            if pattern == _STATISTIC and matched.sum() > len(_STATISTICS):
                continue  # an "Average" that keeps recurring is a rating
            rows |= matched
            if not is_text and pattern not in (_STATISTIC, _HEADING):
                labels.among_values[matched] = True
    return labels


def _at_foot(rows: Mask) -> Mask:
    """Those of the rows that have no other row beneath them."""
    return np.logical_and.accumulate(rows[::-1])[::-1] & (not rows.all())


def _is_largest(amounts: Sequence[Amounts], row: int) -> bool:
    """As a total is, even where rounding or left-out rows keep it from adding up."""
    given = [each.values for each in amounts if each.values[row] > 0]
    return any(values[row] > 2 * np.nanmax(np.delete(values, row), initial=0) for values in given)


def _summing_headings(headings: Mask, amounts: Sequence[Amounts]) -> Mask:
    """Rows such as "Managers:", if each has a first amount no smaller than the next row's."""
    rows = np.flatnonzero(headings[:-1])
    if len(rows) < 2 or not amounts or headings.mean() > 0.5:
        return np.zeros_like(headings)
    values = amounts[0].values
    return headings & bool((values[rows] >= values[rows + 1]).all())


def _is_statistic(amounts: Sequence[Amounts], row: int, is_data: Mask) -> bool:
    """Whether most of a row's numbers are one statistic of their columns, such as the maximum."""
    matched = []
    for column in amounts:
        claimed, data = column.values[row], column.values[is_data & ~np.isnan(column.values)]
        if len(data) > 1 and not np.isnan(claimed):
            rounding = min(Amounts.of(column.values[row : row + 1]).unit, 1) / 2
            matched.append([abs(claimed - each(data)) <= rounding for each in _STATISTICS])
    return bool(matched) and bool(np.mean(matched, axis=0).max() > 0.5)
