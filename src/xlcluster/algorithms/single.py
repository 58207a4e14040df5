"""Single linkage by Prim's spanning tree, in memory that is linear in the rows.

Start from one row, and keep adding the outside row nearest to any inside. In that order, every
cluster of the tree is an unbroken run, and the steps between runs are the merges' heights.
"""

import numpy as np

from xlcluster.algorithms.compiled import kernel
from xlcluster.algorithms.distances import BLOCK, as_blocks, new_blocks, rows_in, squared_distances
from xlcluster.arrays import Floats, Ints

STEPS_AT_ONCE = 500  # Ctrl+C is noticed only between kernel calls


def single_merges(points: Floats, weights: Floats) -> Floats:
    """SciPy's linkage matrix for rows that each stand for `weights` rows."""
    rows = len(points)
    # The rows still outside stay packed at the front, so the order is read from the back.
    order, reach = np.arange(rows), np.full(rows, np.inf)
    blocks, squares = as_blocks(points), new_blocks(1, 1)[0, 0]
    for outside in range(rows - 1, 0, -STEPS_AT_ONCE):
        _grow(points, blocks, order, reach, squares, outside, max(outside - STEPS_AT_ONCE, 0))
    return _join_runs(order, np.sqrt(reach[:-1]), weights[order])


@kernel
def _grow(
    points: Floats,
    blocks: Floats,
    order: Ints,
    reach: Floats,
    squares: Floats,
    first: int,
    last: int,
) -> None:
    """`reach` is each outside row's squared distance from the nearest inside."""
    for outside in range(first, last, -1):
        nearest, least = 0, np.inf
        for b in range((outside + BLOCK - 1) // BLOCK):
            count, own = rows_in(b, outside), reach[b * BLOCK :]
            squared_distances(blocks[b], count, points, order[outside], squares)
            nearer = 0
            for i in range(count):
                own[i] = min(own[i], squares[i])
                nearer += own[i] < least
            for i in range(count if nearer else 0):
                if own[i] < least:
                    nearest, least = b * BLOCK + i, own[i]
        end = outside - 1
        order[nearest], order[end] = order[end], order[nearest]
        reach[nearest], reach[end] = reach[end], reach[nearest]
        for column in range(points.shape[1]):
            blocks[nearest // BLOCK, column, nearest % BLOCK] = points[order[nearest], column]


def _join_runs(order: Ints, steps: Floats, weights: Floats) -> Floats:
    """Join neighbouring runs of `order`, across the smallest step first."""
    rows, before = len(order), [0.0, *np.cumsum(weights).tolist()]
    nodes, other_end = order.tolist(), list(range(rows))  # both are kept at a run's two ends
    merges = np.empty((rows - 1, 4))
    for done, position in enumerate(np.argsort(steps, kind="stable").tolist()):
        start, end = other_end[position], other_end[position + 1]
        merges[done] = nodes[start], nodes[end], steps[position], before[end + 1] - before[start]
        nodes[start] = nodes[end] = rows + done
        other_end[start], other_end[end] = end, start
    return merges
