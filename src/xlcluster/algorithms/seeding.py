"""Greedy k-means++: each new centroid goes on the best of a few rows, drawn by their squared
distance from the centroids so far."""

from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.compiled import step
from xlcluster.algorithms.distances import (
    BATCH,
    BLOCK,
    FIRST,
    SPARE,
    batch_distances,
    copy_row,
    rows_in,
    sum_of_lesser,
    two_nearest,
)
from xlcluster.algorithms.lloyd import Fit
from xlcluster.arrays import Floats


class Seeding(NamedTuple):
    """Room to work in. What has a value for each row has the blocks' precision."""

    weights: Floats
    nearest: Floats  # each row's squared distance from the centroids so far
    block_totals: Floats  # of weight times that
    drawn: Floats  # the rows that compete for the next centroid
    inertias: Floats  # what each of them would leave


def new_seeding(fit: Fit, blocks: Floats) -> Seeding:
    weights = (fit.weights / fit.weights.max()).astype(blocks.dtype)
    drawn = np.empty((BATCH, fit.points.shape[1]))
    return Seeding(weights, np.empty_like(weights), np.empty(len(blocks)), drawn, np.empty(BATCH))


@step
def add_centroids(
    fit: Fit, blocks: Floats, centroids: Floats, placed: int, seeding: Seeding
) -> None:
    """Choose the centroids after the first `placed`."""
    if not placed:
        copy_row(fit.points, int(np.random.random() * len(fit.points)), centroids, 0)
        placed = 1
    for row in range(len(fit.points)):
        seeding.nearest[row] = np.inf
    _note_distances(fit, blocks, centroids[:placed], seeding)
    drawn = seeding.drawn[: 2 + int(np.log(len(centroids)))]
    for new in range(placed, len(centroids)):
        for rival in range(len(drawn)):
            copy_row(fit.points, _draw(seeding), drawn, rival)
        copy_row(drawn, _best_of(fit, blocks, drawn, seeding), centroids, new)
        _note_distances(fit, blocks, centroids[new : new + 1], seeding)


@step
def _note_distances(fit: Fit, blocks: Floats, added: Floats, seeding: Seeding) -> None:
    squares = fit.ranking[FIRST]
    for b in range(len(blocks)):
        first, count = b * BLOCK, rows_in(b, len(fit.points))
        two_nearest(blocks[b], count, added, fit.ranking)
        nearest = seeding.nearest[first:]
        for i in range(count):
            nearest[i] = min(nearest[i], squares[i])
        seeding.block_totals[b] = sum_of_lesser(nearest, nearest, seeding.weights[first:], count)


@step
def _best_of(fit: Fit, blocks: Floats, drawn: Floats, seeding: Seeding) -> int:
    """Which of the drawn rows would leave the least inertia, as one more centroid."""
    squares, inertias = fit.ranking[SPARE:], seeding.inertias
    for rival in range(len(drawn)):
        inertias[rival] = 0
    for b in range(len(blocks)):
        first, count = b * BLOCK, rows_in(b, len(fit.points))
        nearest, weights = seeding.nearest[first:], seeding.weights[first:]
        for rival in range(batch_distances(blocks[b], count, drawn, 0, squares)):
            inertias[rival] += sum_of_lesser(nearest, squares[rival], weights, count)
    best = 0
    for rival in range(len(drawn)):
        if inertias[rival] < inertias[best]:
            best = rival
    return best


@step
def _draw(seeding: Seeding) -> int:
    """A random row, by weight times squared distance: first its block, then the row within."""
    weights, nearest, block_totals, _, _ = seeding
    left = 0.0
    for total in block_totals:
        left += total
    left, b = left * np.random.random(), 0
    while b + 1 < len(block_totals) and left >= block_totals[b]:
        left, b = left - block_totals[b], b + 1
    row = b * BLOCK
    while row + 1 < len(nearest) and left >= weights[row] * nearest[row]:
        left, row = left - weights[row] * nearest[row], row + 1
    return row
