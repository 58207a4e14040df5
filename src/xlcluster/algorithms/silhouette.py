"""The silhouette: how much nearer each row is to its own cluster than to the next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlcluster.algorithms import limits
from xlcluster.algorithms.compiled import in_parallel, spans
from xlcluster.algorithms.distance_sums import CellRows, sums_among, sums_between
from xlcluster.algorithms.distances import BLOCK
from xlcluster.algorithms.geometry import numbered_from_zero
from xlcluster.algorithms.rows import distinct_rows, generator, weighted_sample
from xlcluster.arrays import Floats, Ints
from xlcluster.errors import RangeError

SAMPLE_ROWS = 2000  # an estimate measures each row against so many, and these for each cluster:
SAMPLE_ROWS_PER_CLUSTER = 40
CHECKED_ROWS = 1000  # and is corrected by so many exact values
MOST_SUMS = 6_000_000  # rows times clusters, held in memory at once
PARTS = 200  # at most, where the rows are scored a part at a time


class Silhouette(NamedTuple):
    mean: float
    samples: Floats
    exact: bool


class _Clusters(NamedTuple):
    """The clusters of all labellings, numbered on from one labelling to the next."""

    of_cell: Ints  # [cell, labelling]
    firsts: Ints  # each labelling's first cluster

    def weights(self, rows: CellRows) -> Floats:
        of_cells = np.bincount(rows.cells, rows.weights, len(self.of_cell))
        return np.bincount(self.of_cell.ravel(), of_cells.repeat(len(self.firsts))).astype(float)


def silhouette(points: Floats, labels: Ints, weights: Floats | None = None) -> Silhouette:
    """Each row's silhouette and their mean. A row alone in its cluster scores 0."""
    return silhouette_sweep(points, [labels], weights)[0]


def silhouette_sweep(
    points: Floats, labellings: Sequence[Ints], weights: Floats | None = None
) -> list[Silhouette]:
    """The silhouette of each labelling, in about the time of one."""
    if not len(labellings):
        return []
    cell_of_row, clusters = _cells(labellings)
    distinct = distinct_rows(points, cell_of_row, weights)
    cells = np.empty(len(distinct.points), np.int64)
    cells[distinct.of_row] = cell_of_row
    rows = CellRows(distinct.points, distinct.weights, cells)
    sizes = clusters.weights(rows)
    exact = len(cells) <= limits.EXACT_SILHOUETTE_ROWS
    if not exact:
        scores = _estimates(rows, clusters, sizes)
    elif len(cells) * len(sizes) <= MOST_SUMS:
        scores = _scores(rows, sums_among(rows, clusters.of_cell), sizes, clusters, sizes)
    else:
        scores = _scores_against(rows, rows, clusters, sizes)
    return [
        Silhouette(float(np.average(score, weights=rows.weights)), score[distinct.of_row], exact)
        for score in scores
    ]


def _cells(labellings: Sequence[Ints]) -> tuple[Ints, _Clusters]:
    cell_of_row = np.zeros(len(labellings[0]), np.int64)
    of_cell, firsts = np.zeros((1, 0), np.int64), [0]
    for labels in map(numbered_from_zero, labellings):
        if (k := int(labels.max()) + 1) < 2:
            raise RangeError("A silhouette compares clusters, so it needs at least 2, not 1.")
        pairs, cell_of_row = np.unique(cell_of_row * k + labels, return_inverse=True)
        of_cell = np.column_stack([of_cell[pairs // k], firsts[-1] + pairs % k])
        firsts.append(firsts[-1] + k)
    return cell_of_row, _Clusters(np.ascontiguousarray(of_cell), np.array(firsts[:-1]))


def _estimates(rows: CellRows, clusters: _Clusters, sizes: Floats) -> Floats:
    """Scores against a sample, which favours small clusters and far rows. They share its luck,
    so they are then corrected by the exact scores of some of them."""
    radii = np.sqrt(np.einsum("ij,ij->i", rows.points, rows.points))
    importance = (1 / sizes)[clusters.of_cell].sum(axis=1)[rows.cells] * rows.weights
    importance = importance / importance.sum() + radii * rows.weights / (radii * rows.weights).sum()
    size = SAMPLE_ROWS + SAMPLE_ROWS_PER_CLUSTER * len(sizes)
    drawn, stands_for = weighted_sample(importance, size, generator(0))
    sample = rows.take(drawn)._replace(weights=rows.weights[drawn] * stands_for)
    scores = _scores_against(rows, sample, clusters, sizes)
    checked, stands_for = weighted_sample(rows.weights, CHECKED_ROWS, generator(0))
    errors = _scores_against(rows.take(checked), rows, clusters, sizes) - scores[:, checked]
    weights = rows.weights[checked] * stands_for
    for score, error in zip(scores, errors, strict=True):
        leeway = (1 - abs(score)) * (score != 0)  # no score leaves -1..1, and a lone row keeps 0
        if total := (leeway[checked] * weights).sum():
            score += leeway * np.clip((error * weights).sum() / total, -1, 1)
    return scores


def _scores_against(rows: CellRows, others: CellRows, clusters: _Clusters, sizes: Floats) -> Floats:
    """The silhouettes of `rows`, from their distances to `others`."""
    measured = clusters.weights(others)

    def score(part: slice) -> Floats:
        sums = sums_between(rows.take(part), others, clusters.of_cell)
        return _scores(rows.take(part), sums, measured, clusters, sizes)

    parts = spans(len(rows.points), BLOCK * (1 + len(rows.points) // (BLOCK * PARTS)))
    return np.hstack(in_parallel(score, parts, work=len(rows.points) * others.points.size))


def _scores(
    rows: CellRows, sums: Floats, measured: Floats, clusters: _Clusters, sizes: Floats
) -> Floats:
    """[labelling, row]. `sums` are over rows that weigh `measured`, of clusters of `sizes`."""
    own, each_row = clusters.of_cell[rows.cells].T, np.arange(len(rows.cells))
    peers = sizes[own] - np.minimum(rows.weights, 1)  # a row's distance from itself does not count
    with np.errstate(invalid="ignore", divide="ignore"):
        means = np.divide(sums, measured[:, None], out=sums)
        within = means[own, each_row] * sizes[own] / peers
        means[own, each_row] = np.inf
        between = np.array([np.fmin.reduce(each) for each in np.split(means, clusters.firsts[1:])])
        scores = (between - within) / np.maximum(between, within)
    return np.where((peers == 0) | np.isnan(scores), 0.0, scores)
