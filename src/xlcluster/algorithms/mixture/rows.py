"""Rows of numbers and categories, in which a blank is unknown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

import numpy as np

from xlcluster.algorithms.mixture.blanks import Blanks, find_blanks
from xlcluster.algorithms.rows import generator, sort_rows, weighted_sample
from xlcluster.arrays import Floats, Ints, Mask

UNKNOWN = -1  # the code of a blank category
MOST_COPIES = 20  # of a row, on average
ROOM = 100  # possible rows for each that occurs


@dataclass(frozen=True)
class MixedRows:
    """Wherever columns are counted together, the numbers come first."""

    numbers: Floats  # [row, column], on about the scale of z-scores; NaN is a blank
    codes: Ints  # [row, category], from 0
    levels: Ints  # how many each category has
    weights: Floats
    evidence: float  # how many independent rows these are worth

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def columns(self) -> int:
        return len(self.numbers.T) + len(self.levels)

    @cached_property
    def filled(self) -> Floats:
        """The numbers as [column, row], with 0 for a blank."""
        return np.ascontiguousarray(np.where(np.isnan(self.numbers), 0, self.numbers).T)

    @cached_property
    def blanks(self) -> Blanks:
        return find_blanks(self.numbers)

    @cached_property
    def known(self) -> Floats:
        """How many numbers each row has."""
        return np.asarray(np.isfinite(self.numbers).sum(axis=1), float)

    @cached_property
    def category_of_level(self) -> Ints:
        return np.arange(len(self.levels)).repeat(self.levels)

    @cached_property
    def indicators(self) -> Floats:
        """[level, row]: 1 where the row has that level, for each category in turn."""
        category = self.category_of_level
        level = np.arange(len(category)) - (np.cumsum(self.levels) - self.levels)[category]
        return np.asarray(self.codes.T[category] == level[:, None], float, order="C")

    def category_totals(self, of_levels: Floats) -> Floats:
        """For each level on the last axis, the sum over all the levels of its category."""
        totals = np.add.reduceat(of_levels, np.cumsum(self.levels) - self.levels, axis=-1)
        return totals[..., self.category_of_level]

    def take(self, rows: Ints | slice) -> "MixedRows":
        weights = self.weights[rows]
        evidence = min(self.evidence, len(weights))
        return MixedRows(self.numbers[rows], self.codes[rows], self.levels, weights, evidence)

    def select(self, columns: Mask) -> "MixedRows":
        numbers, categories = np.split(columns, [self.numbers.shape[1]])
        return replace(
            self,
            numbers=self.numbers[:, numbers],
            codes=self.codes[:, categories],
            levels=self.levels[categories],
        )

    def order(self, groups: Ints | None = None) -> Ints:
        """An order that depends on the rows' values and weights alone."""
        return sort_rows(np.column_stack([self._values, self.weights]), groups)[0]

    @cached_property
    def _values(self) -> Floats:
        return np.hstack([np.where(np.isnan(self.numbers), np.inf, self.numbers), self.codes])

    def distinct(self) -> "MixedRows":
        """Equal rows as one, in order."""
        order = self.order()
        values = self._values.take(order, axis=0)
        starts = np.flatnonzero(np.append(True, (values[1:] != values[:-1]).any(axis=1)))
        weights = np.add.reduceat(self.weights[order], starts)
        evidence = self.evidence
        # Where the values have room to differ, equal rows are copies, and no further evidence.
        if _possible_rows(values[starts[:: 1 + len(starts) // 1000]]) > ROOM * len(starts):
            evidence = min(evidence, len(starts))
        return replace(self.take(order[starts]), weights=weights, evidence=evidence)

    def unweighted(self) -> "MixedRows":
        return replace(self, weights=np.ones(len(self)), evidence=len(self))

    def sample(self, size: int, seed: int) -> "MixedRows":
        """About `size` of these rows, which weigh as much as all of them."""
        if len(self) <= size:
            return replace(self, evidence=min(self.evidence, size))
        rows, stands_for = weighted_sample(self.weights, size, generator(seed))
        return replace(self.take(rows), weights=self.weights[rows] * stands_for)


def mixed_rows(
    numbers: Floats, codes: Ints, levels: Sequence[int], weights: Floats | None = None
) -> MixedRows:
    """A row of weight w counts as w equal rows. Only small whole weights are evidence of as many
    rows: a survey's, or a population's, say how much each answer matters and no more."""
    weights = np.ones(len(numbers)) if weights is None else weights
    ascending = np.sort(weights)  # so that the row order cannot change a sum
    evidence = total = float(ascending.sum())
    if (weights % 1).any() or total > MOST_COPIES * len(weights):
        evidence = 1 / float(((ascending / total) ** 2).sum())  # Kish's effective sample size
        weights = weights * (len(weights) / total)
    return MixedRows(numbers, codes, np.array(levels, np.int64), weights, evidence)


def _possible_rows(values: Floats) -> int:
    return prod(len(np.unique(column)) for column in values.T)
