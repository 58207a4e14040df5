"""k-means: the best clustering for a k, for a range of k, or round by round."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from xlcluster.algorithms import limits
from xlcluster.algorithms.compiled import in_parallel
from xlcluster.algorithms.distances import assign_rows
from xlcluster.algorithms.geometry import (
    Clustering,
    ascending_order,
    centroids_of,
    clustering_of,
    inertia_of,
)
from xlcluster.algorithms.lloyd import MAX_ROUNDS, OVERSHOOT, converge, new_fit
from xlcluster.algorithms.rows import (
    Distinct,
    WeightedPoints,
    as_floats,
    distinct_rows,
    generator,
    safe_scale,
)
from xlcluster.algorithms.search import best_centroids, rough_centroids
from xlcluster.arrays import Floats, Ints
from xlcluster.errors import ClusterError, RangeError

QUICK_TRIALS = 3


class Round(NamedTuple):
    distances: Floats  # from each row to each centroid, before the move
    labels: Ints
    centroids: Floats  # after the move


def kmeans(
    points: Floats,
    k: int,
    *,
    seed: int = 0,
    start: Floats | None = None,
    weights: Floats | None = None,
) -> Clustering:
    """The `k` clusters with the least inertia found, numbered by ascending centroid.

    With `start`, k-means runs once from those centroids, and keeps their order.
    With `weights`, each row counts that many times.
    """
    if start is None:
        return kmeans_sweep(points, [k], seed=seed, weights=weights)[0]
    _check_start(points, start, k)
    points, distinct = _prepared(points, weights, [k])
    labels = _converged(distinct, as_floats(start * distinct.scale - distinct.origin), 0.0)
    return _settled(points, weights, labels, k, distinct.scale, renumber=False)


def kmeans_sweep(
    points: Floats, ks: Iterable[int], *, seed: int = 0, weights: Floats | None = None
) -> list[Clustering]:
    """What `kmeans` gives for each of `ks`."""
    ks = [int(k) for k in ks]
    points, distinct = _prepared(points, weights, ks)

    def best(k: int) -> Clustering:
        if k == 1:
            return clustering_of(points, np.zeros(len(points), np.int64), weights)
        centroids = best_centroids(distinct.table, k, generator(seed))
        labels = _converged(distinct, centroids, OVERSHOOT)
        return _settled(points, weights, labels, k, distinct.scale, renumber=True)

    return in_parallel(best, ks[::-1], work=1000 * points.size)[::-1]  # the longest first


def quick_kmeans(points: Floats, weights: Floats, k: int, seed: int) -> Ints:
    """Labels good enough to start from. They follow the row order, and may skip a number."""
    points = as_floats(points)
    centroids = rough_centroids(WeightedPoints(points, weights), k, seed, QUICK_TRIALS)
    return assign_rows(points, centroids)[0]


def kmeans_steps(points: Floats, start: Floats) -> list[Round]:
    """Every round from `start`, up to the one in which no row moves.

    A centroid that has no rows stays where it is.
    """
    _check_start(points, start, len(start))
    limits.check_size("kmeans", *points.shape)
    points, centroids, scale = as_floats(points), start, safe_scale(points, start)
    rounds: list[Round] = []
    for _ in range(MAX_ROUNDS):
        limits.check_steps((len(rounds) + 1) * len(points) * len(start))
        squares = np.column_stack([(((points - c) * scale) ** 2).sum(axis=1) for c in centroids])
        labels = squares.argmin(axis=1)
        means = centroids_of(points, labels, len(start))
        centroids = np.where(np.isnan(means), centroids, means)
        rounds.append(Round(np.sqrt(squares) / scale, labels, centroids))
        if len(rounds) > 1 and np.array_equal(labels, rounds[-2].labels):
            break
    return rounds


def _check_start(points: Floats, start: Floats, k: int) -> None:
    if start.shape != (k, points.shape[1]):
        raise ClusterError(
            f"The starting centroids must be {k} by {points.shape[1]}, a row for each cluster with "
            f"the data's columns, not {' by '.join(map(str, start.shape))}."
        )


def _prepared(points: Floats, weights: Floats | None, ks: list[int]) -> tuple[Floats, Distinct]:
    limits.check_size("kmeans", *points.shape)
    points = as_floats(points)
    distinct = distinct_rows(points, weights=weights)
    for k in ks:
        limits.check_k(k, len(distinct.points))
    return points, distinct


def _converged(distinct: Distinct, centroids: Floats, overshoot: float) -> Ints:
    """The label of each row once none moves. An empty cluster starts again on the farthest row."""
    for _ in range(len(centroids) + 1):
        fit = new_fit(distinct.table, len(centroids))
        converge(fit, centroids, overshoot=overshoot)
        if (counts := fit.totals[:, -1]).all():
            break
        farthest = assign_rows(distinct.points, centroids)[1].argmax()
        centroids[counts.argmin()] = distinct.points[farthest]
    return fit.labels[distinct.of_row]


def _settled(
    points: Floats, weights: Floats | None, labels: Ints, k: int, scale: float, renumber: bool
) -> Clustering:
    """Repeat in the data's own units, usually once, so that `nearest` gives the same labels."""
    scaled = points if scale == 1 else points * scale
    for _ in range(MAX_ROUNDS):
        centroids = centroids_of(points, labels, k, weights)
        if np.isnan(centroids).any():
            raise RangeError(
                f"The rows differ too little, for their size, to make {k} clusters; ask for fewer."
            )
        if renumber:
            order = ascending_order(centroids)
            labels, centroids = np.argsort(order)[labels], centroids[order]
        before = labels
        labels, squares = assign_rows(scaled, centroids * scale)
        if np.array_equal(labels, before):
            break
    return Clustering(labels, centroids, inertia_of(squares, weights) / scale / scale)
