"""The moves that a search for the best k-means is made of.

They work on a few thousand rows that are already in `blocks`, where measuring every row in every
round is quicker than keeping bounds.
"""

import numpy as np

from xlcluster.algorithms.compiled import step, summing_step
from xlcluster.algorithms.distances import (
    BLOCK,
    FIRST,
    LABEL,
    SECOND,
    SPARE,
    rows_in,
    squared_distances,
    squared_gap,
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


@step
def add_centroids(
    fit: Fit, blocks: Floats, centroids: Floats, placed: int, scratch: Floats
) -> None:
    """Greedy k-means++: put each centroid after the first `placed` on the best of a few rows,
    drawn by their squared distance from the centroids so far."""
    square, nearest, block_totals = fit.ranking[SPARE], scratch[0], scratch[1, : len(blocks)]
    for row in range(len(nearest)):
        nearest[row] = np.inf
    for new in range(len(centroids)):
        if new == 0 and not placed:
            copy_row(fit.points, int(np.random.random() * len(nearest)), centroids, new)
        least = np.inf
        for _ in range(2 + int(np.log(len(centroids))) if new >= max(placed, 1) else 0):
            drawn, inertia = _draw(nearest, fit.weights, block_totals), 0.0
            for b in range(len(blocks)):
                first, count = b * BLOCK, rows_in(b, len(nearest))
                squared_distances(blocks[b], count, fit.points, drawn, square)
                inertia += _sum_of_lesser(nearest[first:], square, fit.weights[first:], count)
            if inertia < least:
                least = inertia
                copy_row(fit.points, drawn, centroids, new)
        for b in range(len(blocks)):
            part, count = nearest[b * BLOCK :], rows_in(b, len(nearest))
            squared_distances(blocks[b], count, centroids, new, square)
            for i in range(count):
                part[i] = min(part[i], square[i])
            block_totals[b] = _sum_of_lesser(part, part, fit.weights[b * BLOCK :], count)


@step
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
def merge_cheapest(fit: Fit, centroids: Floats, k: int, weights: Floats) -> None:
    """Leave `k` centroids at the front, by merging the pairs that add the least inertia."""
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
    ranking, inertia = fit.ranking, 0.0
    for _ in range(passes):
        moved, inertia, lightest = False, 0.0, least_weight(fit, len(centroids))
        for b in range(len(blocks)):
            first, count = b * BLOCK, rows_in(b, len(fit.points))
            two_nearest(blocks[b], count, centroids, ranking)
            inertia += _sum_of_lesser(ranking[FIRST], ranking[FIRST], fit.weights[first:], count)
            for i in range(count):
                home, weight = fit.labels[first + i], fit.weights[first + i]
                saved = ranking[FIRST, i] * _pull(weight_of(fit, home), -weight)
                if ranking[LABEL, i] != home or saved > ranking[SECOND, i] * _pull(
                    lightest, weight
                ):
                    moved |= _move_if_cheaper(fit, centroids, first + i)
        if not moved:
            break
    return inertia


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


@step
def _pull(cluster_weight: float, joining: float) -> float:
    """How much of a row's squared distance counts, once the centroid has followed its move."""
    return cluster_weight / (cluster_weight + joining)


@step
def _assign_all(fit: Fit, blocks: Floats, centroids: Floats) -> float:
    ranking, inertia = fit.ranking, 0.0
    for b in range(len(blocks)):
        first, count = b * BLOCK, rows_in(b, len(fit.points))
        two_nearest(blocks[b], count, centroids, ranking)
        inertia += _sum_of_lesser(ranking[FIRST], ranking[FIRST], fit.weights[first:], count)
        labels = fit.labels[first:]
        for i in range(count):
            if labels[i] != int(ranking[LABEL, i]):
                relabel(fit, first + i, int(ranking[LABEL, i]))
    return inertia


@summing_step
def _sum_of_lesser(these: Floats, those: Floats, weights: Floats, count: int) -> float:
    total = 0.0
    for i in range(count):
        total += weights[i] * min(these[i], those[i])
    return total


@step
def _draw(squares: Floats, weights: Floats, block_totals: Floats) -> int:
    """A random row, by weight times squared distance."""
    left = 0.0
    for total in block_totals:
        left += total
    left, b = left * np.random.random(), 0
    while b + 1 < len(block_totals) and left >= block_totals[b]:
        left, b = left - block_totals[b], b + 1
    row = b * BLOCK
    while row + 1 < len(squares) and left >= weights[row] * squares[row]:
        left, row = left - weights[row] * squares[row], row + 1
    return row


@step
def copy_row(source: Floats, row: int, target: Floats, to: int) -> None:
    for column in range(source.shape[1]):
        target[to, column] = source[row, column]
