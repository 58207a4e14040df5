"""The silhouette: how much nearer each row is to its own cluster than to the next.

Rows that share a cluster under every labelling form a cell. Distances are added up cell by cell,
so one pass over them serves a whole sweep of k.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlcluster.algorithms import limits
from xlcluster.algorithms.compiled import in_parallel, kernel, spans, step
from xlcluster.algorithms.distances import (
    BATCH,
    BLOCK,
    as_blocks,
    batch_distances,
    new_blocks,
    rows_in,
)
from xlcluster.algorithms.geometry import numbered_from_zero
from xlcluster.algorithms.rows import distinct_rows, generator, weighted_sample
from xlcluster.arrays import Floats, Ints
from xlcluster.errors import RangeError

SAMPLE_ROWS = 2000  # an estimate measures each row against so many, and these for each cluster:
SAMPLE_ROWS_PER_CLUSTER = 40
CHECKED_ROWS = 1000  # and is corrected by so many exact values


class Silhouette(NamedTuple):
    mean: float
    samples: Floats
    exact: bool


class _Rows(NamedTuple):
    points: Floats
    weights: Floats
    cells: Ints
    selves: Floats  # how much of its weight is the row itself, and not a repeat of it

    def drawn(self, importance: Floats, size: int) -> tuple[Ints, "_Rows"]:
        rows, stands_for = weighted_sample(importance, size, generator(0))
        weights = self.weights[rows] * stands_for
        return rows, _Rows(self.points[rows], weights, self.cells[rows], self.selves[rows])


class _Clusters(NamedTuple):
    """The clusters of all labellings, numbered on from one labelling to the next."""

    of_cell: Ints  # [labelling, cell]
    firsts: Ints  # each labelling's first cluster, and then the number of clusters

    def weights(self, rows: _Rows) -> Floats:
        of_cells = np.bincount(rows.cells, rows.weights, self.of_cell.shape[1])
        return np.bincount(self.of_cell.ravel(), np.tile(of_cells, len(self.of_cell))).astype(float)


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
    rows = _Rows(distinct.points, distinct.weights, cells, np.minimum(distinct.weights, 1))
    sizes = clusters.weights(rows)
    exact = len(cells) <= limits.EXACT_SILHOUETTE_ROWS
    scores = _scores(rows, rows, clusters, sizes) if exact else _estimates(rows, clusters, sizes)
    return [
        Silhouette(float(np.average(score, weights=rows.weights)), score[distinct.of_row], exact)
        for score in scores
    ]


def _cells(labellings: Sequence[Ints]) -> tuple[Ints, _Clusters]:
    cell_of_row = np.zeros(len(labellings[0]), np.int64)
    of_cell, firsts = np.zeros((0, 1), np.int64), [0]
    for labels in map(numbered_from_zero, labellings):
        if (k := int(labels.max()) + 1) < 2:
            raise RangeError("A silhouette compares clusters, so it needs at least 2, not 1.")
        pairs, cell_of_row = np.unique(cell_of_row * k + labels, return_inverse=True)
        of_cell = np.vstack([of_cell[:, pairs // k], firsts[-1] + pairs % k])
        firsts.append(firsts[-1] + k)
    return cell_of_row, _Clusters(np.ascontiguousarray(of_cell), np.array(firsts))


def _estimates(rows: _Rows, clusters: _Clusters, sizes: Floats) -> Floats:
    """Scores against a sample, which favours small clusters and far rows. They share its luck,
    so they are then corrected by the exact scores of some of them."""
    radii = np.sqrt(np.einsum("ij,ij->i", rows.points, rows.points))
    importance = (1 / sizes)[clusters.of_cell].sum(axis=0)[rows.cells] * rows.weights
    importance = importance / importance.sum() + radii * rows.weights / (radii * rows.weights).sum()
    _, sample = rows.drawn(importance, SAMPLE_ROWS + SAMPLE_ROWS_PER_CLUSTER * len(sizes))
    scores = _scores(rows, sample, clusters, sizes)
    positions, checked = rows.drawn(rows.weights, CHECKED_ROWS)
    errors = _scores(checked, rows, clusters, sizes) - scores[:, positions]
    for score, error in zip(scores, errors, strict=True):
        leeway = (1 - abs(score)) * (score != 0)  # no score leaves -1..1, and a lone row keeps 0
        if total := (leeway[positions] * checked.weights).sum():
            score += leeway * np.clip((error * checked.weights).sum() / total, -1, 1)
    return scores


def _scores(rows: _Rows, others: _Rows, clusters: _Clusters, sizes: Floats) -> Floats:
    """The silhouettes [labelling, row] of `rows`, from their distances to `others`."""
    weights = clusters.weights(others)

    def score(part: slice) -> Floats:
        cells, room = rows.cells[part], new_blocks(1, len(sizes) + BATCH + 1)[0]
        blocks = as_blocks(rows.points[part])
        scores = np.empty((len(clusters.of_cell), len(cells)))
        selves = rows.selves[part]
        _score_blocks(blocks, cells, selves, others, clusters, weights, sizes, room, scores)
        return scores

    parts = spans(len(rows.points), BLOCK * (1 + len(rows.points) // 50_000))
    return np.hstack(in_parallel(score, parts, work=len(rows.points) * others.points.size))


@kernel
def _score_blocks(
    blocks: Floats,
    cells: Ints,
    selves: Floats,
    others: _Rows,
    clusters: _Clusters,
    weights: Floats,
    sizes: Floats,
    room: Floats,
    scores: Floats,
) -> None:
    for b in range(len(blocks)):
        count = rows_in(b, len(cells))
        _add_distances(blocks[b], count, others, clusters.of_cell, room)
        for labelling in range(len(scores)):
            for i in range(count):
                row, between = b * BLOCK + i, np.inf
                own = clusters.of_cell[labelling, cells[row]]
                for other in range(clusters.firsts[labelling], clusters.firsts[labelling + 1]):
                    if other != own and room[other, i] / weights[other] < between:
                        between = room[other, i] / weights[other]
                # A row's distance from itself, 0, does not count.
                peers = sizes[own] - selves[row]
                within = room[own, i] / weights[own] * sizes[own] / peers
                score = (between - within) / max(between, within)
                scores[labelling, row] = 0.0 if peers == 0 or np.isnan(score) else score


@step
def _add_distances(
    block: Floats, count: int, others: _Rows, cluster_of_cell: Ints, sums: Floats
) -> None:
    """Make sums[cluster, i] the total distance from the block's row i to that cluster's rows."""
    points, weights, cells, _ = others
    squares, cell_sum = sums[-BATCH:], sums[-BATCH - 1]
    for cluster in range(len(sums)):
        for i in range(count):
            sums[cluster, i] = 0
    for other in range(len(points)):
        if other % BATCH == 0:
            batch_distances(block, count, points, other, squares)
        weight, square = weights[other], squares[other % BATCH]
        for i in range(count):
            cell_sum[i] += weight * np.sqrt(square[i])
        if other + 1 == len(points) or cells[other + 1] != cells[other]:
            for labelling in range(len(cluster_of_cell)):
                cluster_sum = sums[cluster_of_cell[labelling, cells[other]]]
                for i in range(count):
                    cluster_sum[i] += cell_sum[i]
            for i in range(count):
                cell_sum[i] = 0
