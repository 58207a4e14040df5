"""Each row's total distance from each cluster, which is nearly all of a silhouette's work.

Rows that share a cluster under every labelling form a cell. Distances are added up cell by cell,
so one pass over them serves a whole sweep of k.
"""

from math import ceil
from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.compiled import (
    in_parallel,
    inlined_step,
    kernel,
    spans,
    step,
    summing_step,
)
from xlcluster.algorithms.distances import (
    BATCH,
    BLOCK,
    as_blocks,
    batch_distances,
    four_values,
    new_blocks,
    plus_four_squares,
    rows_in,
    whole_vectors,
)
from xlcluster.arrays import Floats, Ints

ONE_PART_ROWS, ROWS_FOR_FOUR_PARTS = 1000, 6000
LAST_COLUMNS = 8


class CellRows(NamedTuple):
    """Rows in the order of their cells."""

    points: Floats
    weights: Floats
    cells: Ints

    def take(self, rows: Ints | slice) -> "CellRows":
        return CellRows(self.points[rows], self.weights[rows], self.cells[rows])


class _Side(NamedTuple):
    """One of the two sets of rows that are measured against each other."""

    rows: CellRows
    sums: Floats  # [cluster, row], added to in place; empty if they are not wanted


class _Room(NamedTuple):
    distances: Floats  # [a batch of other rows, the block's rows]
    cell_sums: Floats  # for the block's rows, from the other rows' cell so far
    runs: Ints  # where each of the block's cells starts, and then where the last one ends
    run_sums: Floats  # [run, other row]


def sums_between(rows: CellRows, others: CellRows, clusters_of_cell: Ints) -> Floats:
    """[cluster, row]: the weighted distances from `rows` to those of `others` in each cluster."""
    side = _new_side(rows, clusters_of_cell)
    _measure(side, as_blocks(rows.points), _Side(others, np.empty((0, 0))), clusters_of_cell)
    return side.sums


def sums_among(rows: CellRows, clusters_of_cell: Ints) -> Floats:
    """The same from `rows` to themselves, in half the time, as each pair is measured only once.

    Parts of the table meet as teams do in a league. In one turn no part is in two meetings, so
    the threads never add to the same sums, and their number cannot change the order of the terms.
    """
    total = len(rows.points)
    # In an odd number of parts, each turn has just one that meets itself.
    count = 1 if total <= ONE_PART_ROWS else 4 * ceil(total / ROWS_FOR_FOUR_PARTS) - 1
    parts = spans(total, ceil(total / count))
    sides = [_new_side(rows.take(part), clusters_of_cell) for part in parts]
    blocks = [as_blocks(side.rows.points) for side in sides]

    def meet(pair: tuple[int, int]) -> None:
        a, b = pair
        others = sides[b] if a != b else _Side(sides[a].rows, np.empty((0, 0)))
        _measure(sides[a], blocks[a], others, clusters_of_cell)

    for turn in range(len(parts)):
        pairs = [(a, b) for a in range(len(parts)) if a <= (b := (turn - a) % len(parts))]
        in_parallel(meet, pairs, work=total * rows.points.size / len(parts))
    return np.hstack([side.sums for side in sides])


def _new_side(rows: CellRows, clusters_of_cell: Ints) -> _Side:
    return _Side(rows, np.zeros((clusters_of_cell.max() + 1, len(rows.points))))


def _measure(side: _Side, blocks: Floats, others: _Side, clusters_of_cell: Ints) -> None:
    lines = new_blocks(1, BATCH + 1)[0]
    run_sums = np.empty((BLOCK, others.sums.shape[1] + 3))  # `_sum_runs` writes four at a time
    room = _Room(lines[:BATCH], lines[BATCH], np.empty(BLOCK + 1, np.int64), run_sums)
    _measure_blocks(side, blocks, others, clusters_of_cell, room)


@kernel
def _measure_blocks(
    side: _Side, blocks: Floats, others: _Side, clusters_of_cell: Ints, room: _Room
) -> None:
    """The loops are in a step, since here each slice would have its references counted."""
    for b in range(len(blocks)):
        _measure_block(side, blocks[b], b, others, clusters_of_cell, room)


@step
def _measure_block(
    side: _Side, block: Floats, b: int, others: _Side, clusters_of_cell: Ints, room: _Room
) -> None:
    first, count = b * BLOCK, rows_in(b, len(side.rows.points))
    own_weights, own_cells = side.rows.weights[first:], side.rows.cells[first:]
    runs = _find_runs(own_cells, count, room.runs) if len(others.sums) else 0
    points, _, cells = others.rows
    for start in range(0, len(points), BATCH):
        batch = batch_distances(block[:-LAST_COLUMNS], count, points, start, room.distances)
        for other in range(start, start + batch):
            distances = room.distances[other - start]
            _finish_distances(block, count, others.rows, other, distances, room.cell_sums)
            if other + 1 == len(points) or cells[other + 1] != cells[other]:
                _pass_on(room.cell_sums, count, clusters_of_cell[cells[other]], side.sums, first)
        for line in range(0, batch, 4):
            _sum_runs(room, line, runs, own_weights, start + line)
    for run in range(runs):
        clusters = clusters_of_cell[own_cells[room.runs[run]]]
        _pass_on(room.run_sums[run], len(points), clusters, others.sums, 0)


@step
def _find_runs(cells: Ints, count: int, starts: Ints) -> int:
    runs = 0
    for i in range(count):
        if i == 0 or cells[i] != cells[i - 1]:
            starts[runs] = i
            runs += 1
    starts[runs] = count
    return runs


@inlined_step
def _finish_distances(
    block: Floats, count: int, others: CellRows, other: int, distances: Floats, sums: Floats
) -> None:
    """Add the last eight columns to the squares, take the roots, and add those to `sums`.

    A root is so slow that the processor does those columns while it waits for the one before.
    """
    j, weight = max(len(block) - LAST_COLUMNS, 0), others.weights[other]
    left, left_values = block[np.uint64(j) :], four_values(others.points, other, j, block)
    right, right_values = block[np.uint64(j + 4) :], four_values(others.points, other, j + 4, block)
    for i in range(whole_vectors(count)):
        square = plus_four_squares(distances[i] if j else 0.0, left, i, left_values)
        if len(right):
            square += plus_four_squares(0.0, right, i, right_values)
        distances[i] = distance = np.sqrt(square)
        sums[i] += weight * distance


@summing_step
def _sum_runs(room: _Room, line: int, runs: int, weights: Floats, other: int) -> None:
    """The same distances the other way: from four other rows to each cell of the block."""
    four = room.distances[line:]
    for run in range(runs):
        a = b = c = d = 0.0
        for i in range(np.uint64(room.runs[run]), np.uint64(room.runs[run + 1])):
            a += weights[i] * four[0, i]
            b += weights[i] * four[1, i]
            c += weights[i] * four[2, i]
            d += weights[i] * four[3, i]
        sums = room.run_sums[run, np.uint64(other) :]
        sums[0], sums[1], sums[2], sums[3] = a, b, c, d


@step
def _pass_on(cell_sums: Floats, count: int, clusters: Ints, sums: Floats, first: int) -> None:
    """Add one cell's sums to those of each cluster that it is in, and clear them."""
    for cluster in clusters:
        cluster_sums = sums[cluster, first:]
        for i in range(count):
            cluster_sums[i] += cell_sums[i]
    for i in range(len(cell_sums)):
        cell_sums[i] = 0
