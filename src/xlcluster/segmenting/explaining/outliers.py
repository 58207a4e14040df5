"""Rows that lie unusually far from their segment: the lesson's anomaly detection."""

from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.geometry import clustering_of, nearest
from xlcluster.arrays import Floats, Ints

SLIVER_ROWS, SLIVER_SHARE = 10, 0.02
PRIOR_ROWS = 10  # a small segment's usual distance leans on everyone's by this many rows


class Outliers(NamedTuple):
    scores: Floats  # each row's distance, as a multiple of the usual one in its segment
    rows: Ints  # the unusual ones, the most unusual first
    features: Ints  # where each of those departs most from its segment


def unusualness(points: Floats, labels: Ints) -> Floats:
    return find_outliers(points, labels).scores


def find_outliers(points: Floats, labels: Ints) -> Outliers:
    centroids = clustering_of(points, labels).centroids
    sizes = np.bincount(labels)
    # A handful of odd rows that won a segment of their own are still odd.
    sliver = (sizes <= SLIVER_ROWS) & (sizes < SLIVER_SHARE * len(points))
    if sliver.any() and not sliver.all():
        labels, regular, stray = labels.copy(), np.flatnonzero(~sliver), sliver[labels]
        labels[stray] = regular[nearest(points[stray], centroids[regular]).labels]
    offsets = points - centroids[labels]
    distances = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    overall = float(np.median(distances)) or float(np.sort(distances).mean()) or 1.0
    usual = np.full(len(sizes), overall)
    for label in np.unique(labels):
        own = distances[labels == label]
        usual[label] = np.average([np.median(own), overall], weights=[len(own), PRIOR_ROWS])
    # In a segment of near copies, the least difference would otherwise head the list.
    scores = distances / np.maximum(usual, overall / 2)[labels]
    lower, upper = np.quantile(scores, [0.25, 0.75])
    rows = np.flatnonzero(scores > max(upper + 2 * (upper - lower), 2.0))
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    return Outliers(scores, rows, np.abs(offsets[rows]).argmax(axis=1))
