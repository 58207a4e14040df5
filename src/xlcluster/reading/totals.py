"""Sets aside totals, subtotals and averages. A label is not enough: Max may be a customer."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from xlcluster.arrays import Mask
from xlcluster.reading import arithmetic
from xlcluster.reading.arithmetic import Amounts, RunningSums, rounding_unit
from xlcluster.reading.draft import Draft
from xlcluster.reading.headers import is_id_header
from xlcluster.reading.layout import TableShape
from xlcluster.reading.table import known
from xlcluster.reading.total_labels import ANY_LABEL, labelled_rows
from xlcluster.reading.vocabulary import mentions

_FEWEST_ROWS = 5  # among which numbers alone can prove a total
_NEAR_THE_MEAN = 0.25  # deviations, within which a weighted average usually lies
_STATISTICS = (np.sum, np.mean, np.median, np.min, np.max, len, partial(np.std, ddof=1))
_PROOFS = (
    arithmetic.total_over_two_breakdowns,
    arithmetic.grand_total,
    arithmetic.subtotals,
    arithmetic.last_row_of_means,
)


def set_aside_totals(draft: Draft, shape: TableShape) -> Draft:
    """First the rows whose label the numbers bear out, then those that the numbers alone prove."""
    amounts = _amounts(draft)
    is_total = _labelled_totals(draft, amounts)
    rows = np.flatnonzero(~is_total)
    if len(rows) < len(is_total):
        amounts = [column.only(rows) for column in amounts]
    for prove in _PROOFS:
        while amounts and len(rows) >= _FEWEST_ROWS and len(proved := prove(amounts)):
            is_total[rows[proved]] = True
            kept = np.flatnonzero(~is_total[rows])
            rows, amounts = rows[kept], [column.only(kept) for column in amounts]
            if prove is not arithmetic.grand_total:  # only that may stand at both ends
                break
    return draft.without(draft.rows[is_total], "as totals", were_rows=True)


def set_aside_totals_at_foot(draft: Draft, shape: TableShape) -> Draft:
    """In a formula's range, only labelled totals under the last row of data."""
    codes = [(cells, cells.codes[row]) for row in draft.rows[-1:] for cells in draft.columns]
    last_texts = [cells.texts[code].as_py() for cells, code in codes if code >= 0]
    if not any(re.fullmatch(ANY_LABEL, text, re.IGNORECASE) for text in last_texts):
        return draft
    is_total = _labelled_totals(draft, _amounts(draft))
    return draft.without(draft.rows[_at_foot(is_total)], "as totals")


def _amounts(draft: Draft) -> list[Amounts]:
    return [
        Amounts(column.likeliest_numbers(), header)
        for header, column in zip(draft.labels, draft.parsed, strict=True)
        if column.holds_numbers and not is_id_header(header)
    ]


def _name_counts(draft: Draft) -> NDArray[np.int16]:
    """How many texts and IDs each row has."""
    counts = np.zeros(len(draft.rows), np.int16)
    for header, column in zip(draft.labels, draft.parsed, strict=True):
        if column.candidates is None or is_id_header(header):
            counts += column.cells.filled
    return counts


def _labelled_totals(draft: Draft, amounts: Sequence[Amounts]) -> Mask:
    # A total names nobody: but for its label, its names and IDs are blank.
    has_one_name = _name_counts(draft) <= 1
    labels = labelled_rows(draft.parsed, has_one_name)
    if labels is None:
        return np.zeros(len(draft.rows), bool)
    lacks_names = has_one_name & (has_one_name.mean() < 0.5)
    is_at_foot = _at_foot(labels.total | labels.statistic | labels.group_total | labels.total_of)

    is_total = labels.total & has_one_name & is_at_foot
    if not draft.context.filtered:  # under a filter, a total sums only the rows that show
        for row in np.flatnonzero(is_total & labels.name_like).tolist():
            is_total[row] = not _has_ordinary_figures(amounts, row, ~is_at_foot)
    is_total |= labels.among_values | ((labels.total | labels.group_total) & lacks_names)
    is_total[0] |= labels.total[0] and has_one_name[0] and _first_row_is_largest(amounts)
    is_total |= _summing_headings(labels.heading & has_one_name, amounts)

    probable = is_total | labels.total | (labels.group_total & has_one_name)
    possible = probable | ((labels.total_of | labels.statistic) & has_one_name)
    # "Total Wine" is among the possible, and spoils the sums; so they are tried without it too.
    for supposed in (possible, probable):
        sums = RunningSums(amounts, np.flatnonzero(supposed | is_total))
        for row in np.flatnonzero(possible & ~is_total).tolist():
            is_total[row] = sums.agreement(row) >= 0.5

    for row in np.flatnonzero(labels.statistic & has_one_name & ~is_total).tolist():
        follows_total = (is_total & is_at_foot)[:row].any()
        stands_apart = is_at_foot[row] and (follows_total or lacks_names[row])
        is_total[row] = stands_apart or _is_statistic(amounts, row, ~possible)
    return is_total


def _at_foot(rows: Mask) -> Mask:
    """Those of the rows that have no other row beneath them."""
    return np.logical_and.accumulate(rows[::-1])[::-1] & (not rows.all())


def _has_ordinary_figures(amounts: Sequence[Amounts], row: int, is_data: Mask) -> bool:
    """Whether a row is filled in like the others, and is neither above them nor their average."""
    are_averages = []
    for column in amounts:
        figure, others = column.values[row], known(column.values[is_data])
        if len(others) and not np.isnan(figure):
            if abs(figure) > np.abs(others).max():
                return False
            is_near_mean = abs(figure - others.mean()) <= _NEAR_THE_MEAN * others.std()
            are_averages.append(is_near_mean or mentions(column.header, "ratios"))
    is_filled = 2 * len(are_averages) > len(amounts)
    return is_filled and not all(are_averages) and not _is_statistic(amounts, row, is_data)


def _first_row_is_largest(amounts: Sequence[Amounts]) -> bool:
    """As a total is, even where rounding or left-out rows keep it from adding up."""
    return any(each.values[0] > 2 * np.nanmax(each.values[1:], initial=0) for each in amounts)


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
        claimed, data = column.values[row], known(column.values[is_data])
        if len(data) > 1 and not np.isnan(claimed):
            rounding = min(rounding_unit(column.values[row : row + 1]), 1) / 2
            matched.append([abs(claimed - each(data)) <= rounding for each in _STATISTICS])
    return bool(matched) and bool(np.mean(matched, axis=0).max() > 0.5)
