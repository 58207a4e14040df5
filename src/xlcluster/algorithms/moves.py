"""The moves that a search for the best k-means is made of.

They work on a few thousand rows that are already in `blocks`, where measuring every row in every
round is quicker than keeping bounds.
"""

import numpy as np

from xlcluster.algorithms.compiled import inlined_step, kernel, step
from xlcluster.algorithms.distances import (
    BLOCK,
    FIRST,
    LABEL,
    SECOND,
    SPARE,
    copy_row,
    rows_in,
    squared_distances,
    squared_gap,
    sum_of_lesser,
    two_nearest,
)
from xlcluster.algorithms.lloyd import (
    MAX_ROUNDS,
    OVERSHOOT,
    UNASSIGNED,
    Fit,
    move,
    move_one,
    relabel,
    weight_of,
)
from xlcluster.arrays import Floats

ROUNDS_TO_CATCH_UP = 20  # a run that would not beat the best in so many rounds is abandoned


@kernel
def descend(fit: Fit, blocks: Floats, centroids: Floats, tolerance: float, to_beat: float) -> float:
    """Assign, move and repeat while a round gains `tolerance` of the inertia, which it returns."""
    for row in range(len(fit.labels)):
        fit.labels[row] = UNASSIGNED
    for cluster in range(len(centroids)):
        for column in range(fit.totals.shape[1]):
            fit.totals[cluster, column] = 0
    inertia = np.inf
    for round_ in range(MAX_ROUNDS):
        before, inertia = inertia, _assign_all(fit, blocks, centroids)
        move(fit, centroids, OVERSHOOT if round_ else 0.0)
        for cluster in range(len(centroids)):  # what moving to the mean takes off
            inertia -= weight_of(fit, cluster) * fit.shifts[cluster] * fit.shifts[cluster]
        gain = before - inertia
        if gain <= tolerance * abs(inertia) or inertia - ROUNDS_TO_CATCH_UP * gain > to_beat:
            break
    move(fit, centroids, 0.0)
    return max(inertia, 0.0)


@step
def merge_cheapest(fit: Fit, centroids: Floats, k: int) -> None:
    """Leave `k` centroids at the front, by merging the pairs that add the least inertia."""
    weights = fit.shifts  # which are not needed again before the next move
    for cluster in range(len(centroids)):
        weights[cluster] = weight_of(fit, cluster)
    for last in range(len(centroids) - 1, k - 1, -1):
        keep, drop, least = 0, 1, np.inf
        for b in range(last + 1):
            for a in range(b):
                cost = squared_gap(centroids, a, centroids, b) / (1 / weights[a] + 1 / weights[b])
                if cost < least:
                    keep, drop, least = a, b, cost
        weights[keep] += weights[drop]
        share = weights[drop] / weights[keep] if weights[drop] else 0.0
        for column in range(centroids.shape[1]):
            centroids[keep, column] += share * (centroids[drop, column] - centroids[keep, column])
        copy_row(centroids, last, centroids, drop)
        weights[drop] = weights[last]


@step
def polish(fit: Fit, blocks: Floats, centroids: Floats, passes: int) -> float:
    """Hartigan's moves: a row changes cluster whenever that lowers the inertia, counting how both
    centroids follow it. Returns the inertia."""
    own, cheapest, inertia = fit.ranking[FIRST], fit.ranking[SECOND], 0.0
    for _ in range(passes):
        moved, inertia = False, 0.0
        for b in range(len(blocks)):
            first, count = b * BLOCK, rows_in(b, len(fit.points))
            labels, weights = fit.labels[first:], fit.weights[first:]
            _price_moves(fit, blocks[b], first, count, centroids)
            inertia += sum_of_lesser(own, own, weights, count)
            for i in range(count):
                if cheapest[i] < own[i] * _pull(weight_of(fit, labels[i]), -weights[i]):
                    moved |= _move_if_cheaper(fit, centroids, first + i)
        if not moved:
            break
    return inertia


@step
def _price_moves(fit: Fit, block: Floats, first: int, count: int, centroids: Floats) -> None:
    """For a block's rows, fill the ranking's FIRST with the squared distance from the row's own
    centroid, and SECOND with the least that joining another cluster would cost."""
    own, cheapest, squares = fit.ranking[FIRST], fit.ranking[SECOND], fit.ranking[SPARE]
    labels, weights = fit.labels[first:], fit.weights[first:]
    for i in range(count):
        cheapest[i] = np.inf
    for cluster in range(len(centroids)):
        squared_distances(block, count, centroids, cluster, squares)
        cluster_weight = weight_of(fit, cluster)
        for i in range(count):
            is_own, square, so_far = labels[i] == cluster, squares[i], own[i]
            cost = np.inf if is_own else square * _pull(cluster_weight, weights[i])
            own[i], cheapest[i] = square if is_own else so_far, min(cheapest[i], cost)


@step
def least_weight(fit: Fit, k: int) -> float:
    least = np.inf
    for cluster in range(k):
        least = min(least, weight_of(fit, cluster))
    return least


@step
def _move_if_cheaper(fit: Fit, centroids: Floats, row: int) -> bool:
    home, weight = fit.labels[row], fit.weights[row]
    if fit.totals[home, -1] == 1:
        return False
    saved = squared_gap(fit.points, row, centroids, home) * _pull(weight_of(fit, home), -weight)
    best, least = home, saved * (1 - 1e-9)  # a tie must not swing to and fro
    for other in range(len(centroids)):
        cost = squared_gap(fit.points, row, centroids, other) * _pull(weight_of(fit, other), weight)
        if other != home and cost < least:
            best, least = other, cost
    if best != home:
        relabel(fit, row, best)
        move_one(fit, centroids, home, 0.0)
        move_one(fit, centroids, best, 0.0)
    return bool(best != home)


@inlined_step
def _pull(cluster_weight: float, joining: float) -> float:
    """How much of a row's squared distance counts, once the centroid has followed its move."""
    return cluster_weight / (cluster_weight + joining)


@step
def _assign_all(fit: Fit, blocks: Floats, centroids: Floats) -> float:
    ranking, inertia = fit.ranking, 0.0
    for b in range(len(blocks)):
        first, count = b * BLOCK, rows_in(b, len(fit.points))
        two_nearest(blocks[b], count, centroids, ranking)
        inertia += sum_of_lesser(ranking[FIRST], ranking[FIRST], fit.weights[first:], count)
        labels = fit.labels[first:]
        for i in range(count):
            if labels[i] != int(ranking[LABEL, i]):
                relabel(fit, first + i, int(ranking[LABEL, i]))
    return inertia
