"""Centroids, and the rows nearest to them."""

from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.compiled import in_parallel, kernel, spans
from xlcluster.algorithms.distances import assign_rows, squared_gap
from xlcluster.algorithms.rows import as_floats, generator, safe_scale, sort_rows
from xlcluster.arrays import Floats, Ints

DIGIT = 2.0**31  # exact sums are kept as two whole digits in this base


class Clustering(NamedTuple):
    labels: Ints
    centroids: Floats
    inertia: float


class Nearest(NamedTuple):
    labels: Ints
    distances: Floats
    second_labels: Ints
    second_distances: Floats  # infinite if there is only one centroid


def clustering_of(points: Floats, labels: Ints, weights: Floats | None = None) -> Clustering:
    """The centroids and inertia of clusters that are numbered from 0."""
    points, labels = as_floats(points), np.require(labels, np.int64, ["C", "W", "E"])
    centroids, squares = centroids_of(points, labels, weights=weights), np.empty(len(points))
    _squares_from_centroids(points, labels, centroids, squares)
    return Clustering(labels, centroids, inertia_of(squares, weights))


def renumbered(points: Floats, labels: Ints, weights: Floats | None = None) -> Clustering:
    """The same clusters, numbered from 0 by ascending centroid."""
    labels, centroids, inertia = clustering_of(points, numbered_from_zero(labels), weights)
    order = ascending_order(centroids)
    return Clustering(np.argsort(order)[labels], centroids[order], inertia)


def ascending_order(centroids: Floats) -> Ints:
    """By the first column, then by the next. Clusters are numbered in this order."""
    return np.lexsort(centroids.T[::-1])


def nearest(points: Floats, centroids: Floats) -> Nearest:
    """Each row's two nearest centroids. A tie goes to the lower number."""
    scale = safe_scale(points, centroids)
    points, centroids = as_floats(points * scale), as_floats(centroids * scale)
    labels, squares = assign_rows(points, centroids)
    seconds, second_squares = np.zeros_like(labels), np.full_like(squares, np.inf)
    for cluster in range(len(centroids) if len(centroids) > 1 else 0):
        rows, others = np.flatnonzero(labels == cluster), np.delete(centroids, cluster, axis=0)
        second, second_squares[rows] = assign_rows(points.take(rows, axis=0), others)
        seconds[rows] = second + (second >= cluster)
    return Nearest(labels, np.sqrt(squares) / scale, seconds, np.sqrt(second_squares) / scale)


def distances_from(points: Floats, centroids: Floats, labels: Ints) -> Floats:
    """From each row to the centroid that its label names."""
    offsets = points - centroids[labels]
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", offsets, offsets)))


def count_distinct(points: Floats) -> int:
    return len(sort_rows(points)[1])


def canonical_sample(points: Floats, size: int, seed: int = 0) -> Ints:
    """The positions of at most `size` random rows, whose values do not depend on the row order."""
    order, _ = sort_rows(points)
    drawn = generator(seed).choice(len(order), min(size, len(order)), replace=False)
    return order[np.sort(drawn)]


def numbered_from_zero(labels: Ints) -> Ints:
    """Close the gaps between whole numbers from 0, keeping their order."""
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]


def inertia_of(squares: Floats, weights: Floats | None = None) -> float:
    with np.errstate(over="ignore"):
        squares = squares if weights is None else squares * weights
        return float(np.sort(squares).sum())  # sorted, so that the row order cannot change it


def centroids_of(points: Floats, labels: Ints, k: int = 0, weights: Floats | None = None) -> Floats:
    """Each cluster's mean, or NaN for an empty one."""
    means = _exact_means(points, labels, k)
    if weights is None:
        return means
    # Weighing the offsets from the plain mean keeps a constant column exact.
    shares = weights[:, None] / weights.max()
    weighed = _exact_means(np.hstack([(points - means[labels]) * shares, shares]), labels, k)
    return means + weighed[:, :-1] / weighed[:, -1:]


def _exact_means(points: Floats, labels: Ints, k: int) -> Floats:
    """Values are added as whole numbers, so the sums are exact in any order of the rows."""
    sizes = np.bincount(labels, minlength=k)[:, None]
    shape, parts = (len(sizes), points.shape[1]), spans(len(points), 1 + len(points) // 2)

    def largest_in(rows: slice) -> Floats:
        _find_largest(points[rows], labels[rows], largest := np.zeros(shape))
        return largest

    def digits_in(rows: slice) -> Ints:
        _add_digits(points[rows], labels[rows], scales, digits := np.zeros((2, *shape), np.int64))
        return digits

    largest = np.max(in_parallel(largest_in, parts, work=3 * points.size), axis=0)
    scales = np.ldexp(DIGIT, -np.maximum(np.frexp(largest)[1], -990))
    high, low = np.sum(in_parallel(digits_in, parts, work=5 * points.size), axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        whole, rest = np.divmod(high, sizes)
        return np.asarray((whole + (rest + low / DIGIT) / sizes) / scales)


@kernel
def _find_largest(points: Floats, labels: Ints, largest: Floats) -> None:
    for row in range(len(points)):
        cluster = np.uint64(labels[row])
        for column in range(points.shape[1]):
            largest[cluster, column] = max(largest[cluster, column], abs(points[row, column]))


@kernel
def _add_digits(points: Floats, labels: Ints, scales: Floats, digits: Ints) -> None:
    for row in range(len(points)):
        cluster = np.uint64(labels[row])
        for column in range(points.shape[1]):
            value = points[row, column] * scales[cluster, column]
            high = np.rint(value)
            digits[0, cluster, column] += int(high)
            digits[1, cluster, column] += int(np.rint((value - high) * DIGIT))


@kernel
def _squares_from_centroids(points: Floats, labels: Ints, centroids: Floats, out: Floats) -> None:
    for row in range(len(points)):
        out[row] = squared_gap(points, row, centroids, labels[row])
