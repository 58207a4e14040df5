"""Finds rows that sum up others by their numbers alone, whatever they are called.

Evidence is counted in matching digits: 6 can be a sum by chance, but 4,398,760.67 cannot.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log10
from typing import Any, Self

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.reading.cells import RowIndices

_DIGITS_FOR_ONE_ROW = 4
_DIGITS_FOR_AN_END = 1.5  # what it is worth to stand first or last
_DIGITS_FOR_SUBTOTALS = 6
_FEWEST_PARTS = 3
_LARGEST_GROUP = 1000  # rows, for subtotals with no label to know them by
_GROUPS_BACK = 200  # how many subtotals one of a higher level may cover
_COLUMNS_TRIED = 3
_GROUPS_TRIED = 20
_SAMPLE = 200
_UNITS = 10.0 ** np.arange(6, -7, -1)
_FLOAT_ERROR = 1e-12
_NO_ROWS = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Amounts:
    """A column of numbers, and the unit that it is rounded to."""

    values: Floats  # NaN where blank
    unit: float

    @classmethod
    def of(cls, values: Floats) -> Self:
        sample = values[:: len(values) // _SAMPLE + 1]
        sample = sample[np.isfinite(sample) & (sample != 0)]
        steps = np.abs(sample[:, None]) / _UNITS
        divides_all = ((steps >= 1 - 1e-6) & (np.abs(steps - steps.round()) < 1e-6)).all(axis=0)
        return cls(values, float(_UNITS[divides_all.argmax() if divides_all.any() else -1]))

    def only(self, rows: RowIndices) -> "Amounts":
        return Amounts(self.values[rows], self.unit)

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
        if not np.isfinite(values.sum()):
            values = np.where(np.isfinite(values), values, 0)
        parts = int(np.count_nonzero(values)) - 1
        if parts < _FEWEST_PARTS:
            continue
        row = int(np.abs(values).argmax())
        rest, is_at_end = values.sum() - values[row], row in (0, len(values) - 1)
        # Each level of subtotals counts every row once more.
        levels = (1, 2, 3) if is_at_end and parts >= 3 * _FEWEST_PARTS else (1,)
        sums = [rest / level for level in levels]
        if row >= len(values) - 2 and parts >= 3 * _FEWEST_PARTS:  # beside a row of averages
            sums.append(values[:-2].sum())
        if digits := max(column.digits_matched(values[row], each, parts) for each in sums):
            evidence[row] = evidence.get(row, _DIGITS_FOR_AN_END if is_at_end else 0) + digits
    return np.array([row for row, digits in evidence.items() if digits >= _DIGITS_FOR_ONE_ROW], int)


def total_over_two_breakdowns(columns: Sequence[Amounts]) -> RowIndices:
    """A first row and the few under it, where those and then many more each add up to it.

    So official tables show a country, its regions, and then its towns.
    """
    column = max(columns, key=_digits_held)
    total, rest = column.values[0], np.nan_to_num(column.values[1 : 10 * _LARGEST_GROUP])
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
        rest = rest[~np.isnan(rest)]
        unit = Amounts.of(column.values[-1:]).unit
        if len(rest) < _FEWEST_PARTS or not abs(claimed - rest.mean()) <= min(unit, 1) / 2:
            return _NO_ROWS
        digits += log10(max(1.0, rest.std() / max(min(unit, 1), column.unit / 1000)))
    return np.array([len(columns[0].values) - 1]) if digits >= _DIGITS_FOR_ONE_ROW else _NO_ROWS


def subtotals(columns: Sequence[Amounts]) -> RowIndices:
    """The rows that cut the whole table into groups, each under or over the rows that it sums."""
    for column in sorted(columns, key=_digits_held, reverse=True)[:_COLUMNS_TRIED]:
        if len(rows := _subtotals_below(column)):
            return rows
        if len(rows := _subtotals_below(Amounts(column.values[::-1], column.unit))):
            return np.sort(len(column.values) - 1 - rows)
    return _NO_ROWS


def _digits_held(column: Amounts) -> float:
    return float(np.nansum(np.abs(column.values[:_SAMPLE])) / column.unit)


def _subtotals_below(column: Amounts) -> RowIndices:
    """Walks down the table, from each subtotal to the next row that sums those between."""
    rows: list[int] = []
    starts = [0.0]  # the running sum of the other rows, at the start of each group
    evidence: list[float] = []  # of each group of several rows
    top = 0
    while top < len(column.values):
        window = np.nan_to_num(column.values[top : top + _LARGEST_GROUP])
        if not len(filled := np.flatnonzero(window)):
            break
        values = window[filled]
        # Straight after a subtotal may come that of a higher level, which covers several groups.
        covered = starts[-1] - np.array([0.0, *starts[-_GROUPS_BACK:-1]])
        if rows and column.may_be(values[0], covered, top).any():
            members = 0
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
        if len(rows) > _GROUPS_TRIED and len(evidence) < len(rows) / 4:
            return _NO_ROWS  # mere repeats, as of an order's number on each of its lines
    is_proved = len(evidence) >= max(2, len(rows) / 4) and sum(evidence) >= _DIGITS_FOR_SUBTOTALS
    return np.array(rows) if is_proved else _NO_ROWS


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
