"""Rows that lie unusually far from their segment: the lesson's anomaly detection."""

from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.geometry import centroids_of, distances_from, nearest
from xlcluster.arrays import Floats, Ints

TINY_ROWS, TINY_SHARE = 10, 0.02
FENCE = 2  # interquartile ranges above the upper quartile
LEAST_SCORE = 2.0
PRIOR_ROWS = 10  # a small segment's usual distance leans on everyone's by this many rows


class Outliers(NamedTuple):
    scores: Floats  # each row's distance, as a multiple of the usual one in its segment
    rows: Ints  # the unusual ones, the most unusual first
    features: Ints  # where each of those departs most from its segment


def find_outliers(points: Floats, labels: Ints) -> Outliers:
    centroids, sizes = centroids_of(points, labels), np.bincount(labels)
    # A handful of odd rows that won a segment of their own are still odd.
    is_tiny = (sizes <= TINY_ROWS) & (sizes < TINY_SHARE * len(points))
    if is_tiny.any() and not is_tiny.all():
        labels, regular, strays = labels.copy(), np.flatnonzero(~is_tiny), is_tiny[labels]
        labels[strays] = regular[nearest(points[strays], centroids[regular]).labels]
    distances = distances_from(points, centroids, labels)
    scores = distances / _usual_distances(distances, labels)[labels]
    lower, upper = np.quantile(scores, [0.25, 0.75])
    rows = np.flatnonzero(scores > max(upper + FENCE * (upper - lower), LEAST_SCORE))
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    return Outliers(scores, rows, np.abs(points[rows] - centroids[labels[rows]]).argmax(axis=1))


def _usual_distances(distances: Floats, labels: Ints) -> Floats:
    overall = float(np.median(distances)) or float(np.sort(distances).mean()) or 1.0
    sizes = np.bincount(labels)
    usual = np.full(len(sizes), overall)
    for label in np.flatnonzero(sizes):
        own = np.median(distances[labels == label])
        usual[label] = np.average([own, overall], weights=[sizes[label], PRIOR_ROWS])
    # In a segment of near copies, the least difference would otherwise head the list.
    return np.asarray(np.maximum(usual, overall / 2))
