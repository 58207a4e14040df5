"""Finds rows that sum up others by their numbers alone, whatever they are called.

Evidence is counted in matching digits: 6 can be a sum by chance, but 4,398,760.67 cannot.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log10
from typing import Any

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.reading.cells import RowIndices

_DIGITS_FOR_ONE_ROW = 4
_DIGITS_FOR_AN_END = 1.5  # what it is worth to stand first or last
_DIGITS_FOR_SUBTOTALS = 6
_FEWEST_PARTS = 3
_MOST_LEVELS = 3  # the rows themselves, and two levels of subtotals
_LEAST_SHARE = 0.2  # of its column, that a grand total has even beside all those levels
_LARGEST_GROUP = 1000  # rows, for subtotals with no label to know them by
_GROUPS_BACK = 200  # how many subtotals one of a higher level may cover
_COLUMNS_TRIED = 3
_GROUPS_TRIED = 20
_LEAST_GROUPED = 0.25  # the share of subtotals that must sum several rows
_SAMPLE = 200
_UNITS = 10.0 ** np.arange(6, -7, -1)
_FLOAT_ERROR = 1e-12
_NO_ROWS = np.zeros(0, np.int64)


def rounding_unit(values: Floats) -> float:
    """The largest power of ten that divides all the values, such as 0.01 for money."""
    sample = np.abs(values[:: len(values) // _SAMPLE + 1])
    steps = sample[(sample > 0) & (sample < np.inf)] / _UNITS[:, None]
    divides_all = ((steps > 0.5) & (np.abs(steps - steps.round()) < 1e-6)).all(axis=1)
    return float(_UNITS[divides_all.argmax() if divides_all.any() else -1])


@dataclass(frozen=True)
class Amounts:
    """A column of numbers that could be added up."""

    values: Floats  # NaN where blank
    header: str

    @cached_property
    def unit(self) -> float:
        return rounding_unit(self.values)

    @cached_property
    def digits_held(self) -> float:
        """Higher for a column in which a match is less likely to be chance."""
        top = np.abs(self.values[:_SAMPLE])
        return float(top[top > 0].sum() / self.unit)

    def only(self, rows: RowIndices) -> "Amounts":
        return Amounts(self.values[rows], self.header)

    def may_be(self, claimed: Any, actual: Any, parts: Any) -> Any:
        """Whether rounding each of so many parts can explain the difference."""
        return abs(claimed - actual) <= self.unit * parts**0.5 / 2 + _FLOAT_ERROR * abs(actual)

    def digits_matched(self, claimed: float, actual: float, parts: int) -> float:
        """How unlikely the match is, or 0 if there is none."""
        if not (claimed and self.may_be(claimed, actual, parts)):
            return 0.0
        return max(0.0, log10(abs(claimed) / (self.unit + 2 * abs(claimed - actual))))


def grand_total(columns: Sequence[Amounts]) -> RowIndices:
    """The row that is the sum of all others, or of all others at each level of subtotals."""
    evidence: dict[int, float] = {}
    for column in columns:
        values = column.values
        if not np.isfinite(whole := values.sum()):
            values = np.where(np.isfinite(values), values, 0)
            whole = values.sum()
        row = int(values.argmax() if whole >= 0 else values.argmin())
        if abs(values[row]) < _LEAST_SHARE * abs(whole):
            continue
        parts = int(np.count_nonzero(values)) - 1
        if parts < _FEWEST_PARTS:
            continue
        is_at_end, has_room = row in (0, len(values) - 1), parts >= _MOST_LEVELS * _FEWEST_PARTS
        # Each level of subtotals counts every row once more.
        levels = _MOST_LEVELS if is_at_end and has_room else 1
        sums = [(whole - values[row]) / level for level in range(1, levels + 1)]
        if row >= len(values) - 2 and has_room:  # beside a row of averages
            sums.append(values[:-2].sum())
        if digits := max(column.digits_matched(values[row], each, parts) for each in sums):
            evidence[row] = evidence.get(row, _DIGITS_FOR_AN_END if is_at_end else 0) + digits
    return np.array([row for row, digits in evidence.items() if digits >= _DIGITS_FOR_ONE_ROW], int)


def total_over_two_breakdowns(columns: Sequence[Amounts]) -> RowIndices:
    """A first row and the few under it, where those and then many more each add up to it.

    So official tables show a country, its regions, and then its towns.
    """
    column = max(columns, key=lambda each: each.digits_held)
    total, rest = column.values[0], column.values[1 : 10 * _LARGEST_GROUP]
    if not abs(total) > abs(np.nan_to_num(rest[0])):
        return _NO_ROWS
    rest = np.nan_to_num(rest)
    running, parts = rest.cumsum(), np.arange(1, len(rest) + 1)
    once, twice = (np.flatnonzero(column.may_be(n * total, running, parts)) for n in (1, 2))
    if not (len(once) and len(twice)) or not 1 <= once[0] < twice[0] / 3:
        return _NO_ROWS
    digits = column.digits_matched(2 * total, running[twice[0]], twice[0])
    return np.arange(once[0] + 2) if digits >= _DIGITS_FOR_SUBTOTALS else _NO_ROWS


def last_row_of_means(columns: Sequence[Amounts]) -> RowIndices:
    """The last row, if every number in it is its column's mean."""
    digits = 0.0
    for column in columns:
        claimed, rest = column.values[-1], column.values[:-1]
        if np.isnan(claimed):
            continue
        rest = rest[~np.isnan(rest)] if np.isnan(rest.sum()) else rest
        unit = min(rounding_unit(column.values[-1:]), 1)
        if len(rest) < _FEWEST_PARTS or not abs(claimed - rest.mean()) <= unit / 2:
            return _NO_ROWS
        # A mean that is not rounded at all still counts for only three more digits.
        digits += log10(max(1.0, rest.std() / max(unit, column.unit / 1000)))
    return np.array([len(columns[0].values) - 1]) if digits >= _DIGITS_FOR_ONE_ROW else _NO_ROWS


def subtotals(columns: Sequence[Amounts]) -> RowIndices:
    """The rows that cut the whole table into groups, each under or over the rows that it sums."""
    for column in sorted(columns, key=lambda each: -each.digits_held)[:_COLUMNS_TRIED]:
        if len(rows := _subtotals_below(column.values, column)):
            return rows
        if len(rows := _subtotals_below(column.values[::-1], column)):
            return np.sort(len(column.values) - 1 - rows)
    return _NO_ROWS


def _subtotals_below(figures: Floats, column: Amounts) -> RowIndices:
    """Walks down a column's figures, from each subtotal to the next row that sums those between."""
    rows: list[int] = []
    starts = [0.0]  # the running sum of the other rows, at the start of each group
    evidence: list[float] = []  # of each group of several rows
    top = 0
    while top < len(figures):
        window = figures[top : top + _LARGEST_GROUP]
        filled = np.flatnonzero(np.isfinite(window) & (window != 0))
        if not len(filled):
            break
        values = window[filled]
        if rows and column.may_be(values[0], _sums_of_last_groups(starts), top).any():
            members = 0  # it is the subtotal of a higher level, straight after the last
        else:
            sums = values.cumsum()[:-1]
            is_sum = column.may_be(values[1:], sums, np.arange(1, len(values)))
            if not is_sum.any():
                return _NO_ROWS
            members = int(is_sum.argmax()) + 1
            starts.append(starts[-1] + sums[members - 1])
            if members > 1:
                evidence.append(column.digits_matched(values[members], sums[members - 1], members))
        rows.append(top + int(filled[members]))
        top = rows[-1] + 1
        if len(rows) > _GROUPS_TRIED and len(evidence) < _LEAST_GROUPED * len(rows):
            return _NO_ROWS  # mere repeats, as of an order's number on each of its lines
    has_groups = len(evidence) >= max(2, _LEAST_GROUPED * len(rows))
    return np.array(rows) if has_groups and sum(evidence) >= _DIGITS_FOR_SUBTOTALS else _NO_ROWS


def _sums_of_last_groups(starts: list[float]) -> Floats:
    return np.subtract(starts[-1], [0.0, *starts[-_GROUPS_BACK:-1]])


class RunningSums:
    """Tests rows that are labelled as totals against the rows between them."""

    def __init__(self, columns: Sequence[Amounts], totals: RowIndices) -> None:
        self.columns, self.totals = columns, totals
        self.above = []
        for column in columns:
            counted = np.nan_to_num(column.values)
            counted[totals] = 0
            self.above.append(np.append(0, counted.cumsum()))

    def agreement(self, row: int) -> float:
        """The share of a row's numbers that are the sum up to another total, or to an end."""
        index = self.totals.searchsorted(row)
        nearby = self.totals[max(0, index - _GROUPS_BACK) : index + _GROUPS_BACK]
        ends = np.concatenate([[0], nearby, [len(self.above[0]) - 1]]) if self.above else nearby
        agree = [
            np.isclose(_between(above, row, ends), claimed, rtol=1e-4)
            for column, above in zip(self.columns, self.above, strict=True)
            if abs(claimed := column.values[row]) > 0
        ]
        return float(np.mean(agree, axis=0).max()) if agree else 0.0


def _between(above: Floats, row: int, ends: RowIndices) -> Floats:
    """The sums from just beside a row to each of these rows, upwards or downwards."""
    return np.asarray(np.where(ends <= row, above[row] - above[ends], above[ends] - above[row + 1]))
