"""The rows in an order that depends on their values alone, and samples drawn in that order.

Every method starts here, which is why shuffling the rows changes no result.
"""

import math
from typing import NamedTuple

import numpy as np

from xlcluster.arrays import Floats, Ints


class WeightedPoints(NamedTuple):
    points: Floats
    weights: Floats


class Distinct(NamedTuple):
    """The distinct rows, sorted, then multiplied by `scale` and moved near the origin."""

    points: Floats
    weights: Floats  # how many rows each stands for
    of_row: Ints  # the point that stands for each original row
    scale: float
    origin: Floats

    @property
    def table(self) -> WeightedPoints:
        return WeightedPoints(self.points, self.weights)


def distinct_rows(
    points: Floats, groups: Ints | None = None, weights: Floats | None = None
) -> Distinct:
    """With `groups`, equal rows of different groups stay apart."""
    order, starts = sort_rows(points, groups)
    of_row = np.empty(len(points), np.int64)
    if len(starts) == len(points):
        totals, of_row[order] = np.ones(len(points)), starts
    else:
        counts = np.diff(starts, append=len(points))
        totals, of_row[order] = counts.astype(float), np.arange(len(starts)).repeat(counts)
        order = order[starts]
    if weights is not None:
        ascending = np.argsort(weights)  # so that the row order cannot change a sum
        totals = np.bincount(of_row[ascending], weights[ascending]).astype(float)
    distinct = as_floats(points.take(order, axis=0))
    if (scale := safe_scale(distinct)) != 1:
        distinct *= scale
    spread = np.sort(distinct[:: 1 + len(distinct) // 16], axis=0)
    origin = spread[len(spread) // 2]  # values from the data, so that subtracting them is exact
    distinct -= origin
    return Distinct(distinct, totals, of_row, scale, origin)


def sort_rows(points: Floats, groups: Ints | None = None) -> tuple[Ints, Ints]:
    """The rows' order by group, then column by column; and where each run of equals starts.

    Only rows that still tie are sorted again, which is many times quicker than `np.lexsort`.
    """
    first, *others = points.T if groups is None else [groups, *points.T]
    order = np.argsort(first)
    values = first[order]
    starts = np.ones(len(order) + 1, np.bool_)
    starts[1:-1] = values[1:] != values[:-1]
    for column in others:
        tied = np.flatnonzero(~(starts[:-1] & starts[1:]))
        if not len(tied):
            break
        rows, new_run = order[tied], starts[tied]
        values = column[rows]
        if ((values[1:] == values[:-1]) | new_run[1:]).all():
            continue
        by_value = np.argsort(values)
        # One integer holds a row's run and, below it, the rank of its value.
        keys = np.sort(np.cumsum(new_run)[by_value] << 32 | np.arange(len(tied)))
        by_run = by_value[keys & 0xFFFFFFFF]
        order[tied], values = rows[by_run], values[by_run]
        starts[tied[1:]] = new_run[1:] | (values[1:] != values[:-1])
    return order, np.flatnonzero(starts[:-1])


def as_floats(values: Floats) -> Floats:
    """The one kind of array that the kernels are compiled for."""
    return np.require(values, np.float64, ["C", "W", "E"])


def safe_scale(*arrays: Floats) -> float:
    """A power of two, most often 1, by which squared distances neither overflow nor vanish."""
    largest = max(max(array.max(initial=0), -array.min(initial=0)) for array in arrays)
    exponent = math.frexp(largest)[1]
    return 1.0 if -100 < exponent < 400 else 2.0 ** min(400 - exponent, 1000)


def weighted_sample(
    importance: Floats, size: int, random: np.random.Generator
) -> tuple[Ints, Floats]:
    """About `size` positions, drawn by importance, and how many positions each stands for.

    Those important enough are sure to be drawn; the other draws are spread evenly along the order.
    """
    expected = importance * (size / importance.sum())
    sure = np.flatnonzero(expected >= 1)
    expected[sure] = 0
    bounds = np.cumsum(expected)
    draws = np.arange(size) + random.random(size)
    drawn, times = np.unique(
        bounds.searchsorted(draws[draws < bounds[-1]], "right"), return_counts=True
    )
    return np.append(drawn, sure), np.append(times / expected[drawn], np.ones(len(sure)))


def generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(int(seed) % 2**64)  # NumPy refuses a negative seed
