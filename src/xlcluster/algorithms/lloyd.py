"""The lesson's loop: assign each row to its nearest centroid, move the centroids, repeat."""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from xlcluster.algorithms.compiled import inlined_step, kernel, step
from xlcluster.algorithms.distances import (
    BLOCK,
    FIRST,
    LABEL,
    SECOND,
    fill_block,
    new_blocks,
    new_ranking,
    squared_gap,
    two_nearest,
)
from xlcluster.algorithms.rows import WeightedPoints
from xlcluster.arrays import Floats, Ints

MAX_ROUNDS = 10_000  # reached only if rounding makes a row swing between two centroids
OVERSHOOT = 0.8  # moving past the mean by less than the way to it still lowers the inertia
UNASSIGNED = -1  # a row's label before its first assignment


class Fit(NamedTuple):
    """A clustering in progress. Its totals change only when a row moves."""

    points: Floats
    weights: Floats
    labels: Ints
    totals: Floats  # for each cluster: the weighted sum of each column, the weight, the count
    shifts: Floats  # how far each centroid was from its mean, when it last moved
    ranking: Floats


class Bounds(NamedTuple):
    """Hamerly's shortcut: a row need not be measured again until the centroids have moved far
    enough to use up the lead of its nearest one over the second."""

    drift: Floats  # for each cluster: its centroid's move plus the largest other, over all rounds
    safe_until: Floats  # for each row: the drift at which its lead may be gone
    due: Ints  # the rows that are to be measured next
    block: Floats  # and their values


def new_fit(table: WeightedPoints, k: int, precision: DTypeLike = np.float64) -> Fit:
    points, weights = table
    labels, totals = np.full(len(points), UNASSIGNED), np.zeros((k, points.shape[1] + 2))
    return Fit(points, weights, labels, totals, np.zeros(k), new_ranking(precision))


def converge(fit: Fit, centroids: Floats, few: int = 0, overshoot: float = OVERSHOOT) -> float:
    """Run k-means on `centroids`, in place, until at most `few` rows move. Returns the inertia."""
    (rows, columns), due = fit.points.shape, np.empty(BLOCK, np.int64)
    bounds = Bounds(np.zeros(len(centroids)), np.zeros(rows), due, new_blocks(1, columns)[0])
    return repeat(fit, centroids, bounds, few, overshoot)


@kernel
def repeat(fit: Fit, centroids: Floats, bounds: Bounds, few: int, overshoot: float) -> float:
    """Assign and move, until the rows stay where they are."""
    beyond = 0.0
    for round_ in range(MAX_ROUNDS):
        moved = assign(fit, centroids, bounds)
        is_quiet = moved <= few and round_ > 0
        is_settled = is_quiet and beyond == 0  # the centroids were the true means, and none gained
        # While rows still move, going past the mean saves a third of the rounds.
        beyond = 0.0 if is_quiet or round_ == 0 else overshoot
        move(fit, centroids, beyond)
        if is_settled:
            break
        _add_drift(bounds.drift, fit.shifts, 1 + beyond)
    return _inertia(fit, centroids)


@step
def assign(fit: Fit, centroids: Floats, bounds: Bounds) -> int:
    """Give each row to its nearest centroid, and count those that moved."""
    moved = row = 0
    while row < len(fit.labels):
        count, row = _next_due(fit.labels, bounds, row)  # most rows cannot have changed
        fill_block(bounds.block, fit.points, bounds.due, count)
        two_nearest(bounds.block, count, centroids, fit.ranking)
        moved += _adopt_nearest(fit, bounds, count)
    return moved


@step
def move(fit: Fit, centroids: Floats, beyond: float) -> None:
    """Move each centroid to the mean of its rows, and `beyond` times that way further."""
    for cluster in range(len(centroids)):
        move_one(fit, centroids, cluster, beyond)


@inlined_step
def _next_due(labels: Ints, bounds: Bounds, row: int) -> tuple[int, int]:
    """Collect a block of the rows whose lead may be gone. Returns their count, and the next row."""
    (drift, safe_until, due, _), count = bounds, 0
    while row < len(labels) and count < BLOCK:
        # Every row is written, and only a due one is counted, which spares a branch.
        due[np.uint64(count)], cluster = row, np.uint64(max(labels[np.uint64(row)], 0))
        count += safe_until[np.uint64(row)] <= drift[cluster]
        row += 1
    return count, row


@inlined_step
def _adopt_nearest(fit: Fit, bounds: Bounds, count: int) -> int:
    """Relabel the due rows, note how long each is safe, and count those that moved."""
    ranking, (drift, safe_until, due, _), moved = fit.ranking, bounds, 0
    leads = ranking[SECOND]
    for i in range(count):
        leads[i] = np.sqrt(leads[i]) - np.sqrt(ranking[FIRST, i])
    for i in range(count):
        row, nearest = np.uint64(due[i]), int(ranking[LABEL, i])
        safe_until[row] = drift[np.uint64(nearest)] + leads[i]
        if fit.labels[row] != nearest:
            relabel(fit, due[i], nearest)
            moved += 1
    return moved


@step
def _inertia(fit: Fit, centroids: Floats) -> float:
    inertia = 0.0
    for row in range(len(fit.points)):
        inertia += fit.weights[row] * squared_gap(fit.points, row, centroids, fit.labels[row])
    return inertia


@step
def move_one(fit: Fit, centroids: Floats, cluster: int, beyond: float) -> None:
    square, weight = 0.0, weight_of(fit, cluster)
    for column in range(centroids.shape[1] if weight else 0):
        mean = fit.totals[cluster, column] / weight
        shift = mean - centroids[cluster, column]
        centroids[cluster, column] = mean + beyond * shift
        square += shift * shift
    fit.shifts[cluster] = np.sqrt(square)


@inlined_step
def relabel(fit: Fit, row: int, cluster: int) -> None:
    if fit.labels[row] != UNASSIGNED:
        _count_in(fit, row, -1.0)
    fit.labels[row] = cluster
    _count_in(fit, row, 1.0)


@inlined_step
def weight_of(fit: Fit, cluster: int) -> float:
    return float(fit.totals[cluster, -2]) if fit.totals[cluster, -1] else 0.0


@inlined_step
def _count_in(fit: Fit, row: int, sign: float) -> None:
    at = np.uint64(row)
    totals, weight = fit.totals[np.uint64(fit.labels[at])], sign * fit.weights[at]
    for column in range(fit.points.shape[1]):
        totals[column] += weight * fit.points[at, column]
    totals[-2] += weight
    totals[-1] += sign


@step
def _add_drift(drift: Floats, shifts: Floats, stretch: float) -> None:
    largest = next_largest = 0.0
    for shift in shifts:
        largest, next_largest = max(largest, shift), max(next_largest, min(largest, shift))
    for cluster in range(len(drift)):
        other = next_largest if shifts[cluster] == largest else largest
        drift[cluster] += (shifts[cluster] + other) * stretch
