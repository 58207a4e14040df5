"""The one distance loop that serves k-means, the silhouette, Ward and single linkage.

Rows are worked on in blocks, stored column by column: the inner loop then runs along the rows,
and the processor does eight at a time. Differences are taken before squaring, since the expanded
formula x² - 2xy + y² cancels on values near 1e9. Indices are cast to unsigned where that spares
the test for a negative one.
"""

import numpy as np

from xlcluster.algorithms.compiled import (
    in_parallel,
    inlined_step,
    kernel,
    spans,
    step,
    summing_step,
)
from xlcluster.arrays import Floats, Ints

BLOCK = 256
BATCH = 8
# The lines of a block's ranking: the nearest centre, the two least squared distances, and scratch.
LABEL, FIRST, SECOND, SPARE = range(4)


def new_blocks(count: int, columns: int, rows: int = BLOCK) -> Floats:
    """Zeroed blocks, with the columns padded to a multiple of four.

    They start on a cache line, and eight spare rows keep the columns out of each other's lines.
    """
    shape = count, (columns + 3) // 4 * 4, rows + 8
    size = shape[0] * shape[1] * shape[2]
    memory = np.zeros(size + 8)
    skip = -memory.ctypes.data % 64 // 8
    return memory[skip : skip + size].reshape(shape)


def new_ranking() -> Floats:
    """Room for the answers of `two_nearest`."""
    ranking: Floats = new_blocks(1, SPARE + BATCH)[0]
    return ranking


def as_blocks(points: Floats, rows: int = BLOCK) -> Floats:
    whole, columns = len(points) // rows, points.shape[1]
    blocks = new_blocks(-(-len(points) // rows), columns, rows)
    blocks[:whole, :columns, :rows] = points[: whole * rows].reshape(whole, rows, columns).mT
    blocks[whole:, :columns, : len(points) % rows] = points[whole * rows :].T
    return blocks


@step
def rows_in(block_number: int, rows: int) -> int:
    return min(BLOCK, rows - block_number * BLOCK)


@step
def fill_block(block: Floats, points: Floats, rows: Ints, count: int) -> None:
    for i in range(count):
        row = np.uint64(rows[i])
        for column in range(points.shape[1]):
            block[column, i] = points[row, column]


@step
def squared_distances(block: Floats, count: int, centres: Floats, centre: int, out: Floats) -> None:
    """From the block's first `count` rows to `centres[centre]`."""
    for j in range(0, centres.shape[1], 4):
        _add_four_columns(block, count, centres, centre, j, out)


@step
def batch_distances(block: Floats, count: int, centres: Floats, first: int, out: Floats) -> int:
    """The same for up to BATCH centres from `first` on, which it counts. Each part of a wide block
    is then fetched from memory once for all of them."""
    batch = min(BATCH, len(centres) - first)
    for j in range(0, centres.shape[1], 4):
        for c in range(batch):
            _add_four_columns(block, count, centres, first + c, j, out[c])
    return batch


@inlined_step
def _add_four_columns(
    block: Floats, count: int, centres: Floats, centre: int, j: int, out: Floats
) -> None:
    values, four = centres[np.uint64(centre), np.uint64(j) :], block[np.uint64(j) :]
    c0, c1 = values[0], values[1] if len(values) > 1 else 0.0
    c2, c3 = values[2] if len(values) > 2 else 0.0, values[3] if len(values) > 3 else 0.0
    for i in range(whole_vectors(count)):
        d0, d1, d2, d3 = four[0, i] - c0, four[1, i] - c1, four[2, i] - c2, four[3, i] - c3
        out[i] = (out[i] if j else 0.0) + d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3


@step
def whole_vectors(count: int) -> int:
    """Eight rows cost less than seven, so loops run on into the block's unused rows."""
    return (count + 7) // 8 * 8


@summing_step
def squared_gap(points: Floats, row: int, centres: Floats, centre: int) -> float:
    total = 0.0
    for column in range(points.shape[1]):
        gap = points[np.uint64(row), column] - centres[np.uint64(centre), column]
        total += gap * gap
    return total


@step
def two_nearest(block: Floats, count: int, centres: Floats, ranking: Floats) -> None:
    """Fill the lines LABEL, FIRST and SECOND of `ranking`. A tie goes to the lower number."""
    labels, first, second, squares = (
        ranking[LABEL],
        ranking[FIRST],
        ranking[SECOND],
        ranking[SPARE:],
    )
    for i in range(whole_vectors(count)):
        labels[i], first[i], second[i] = 0, np.inf, np.inf
    for start in range(0, len(centres), BATCH):
        for c in range(batch_distances(block, count, centres, start, squares)):
            for i in range(whole_vectors(count)):
                new, best, label = squares[c, i], first[i], labels[i]
                labels[i] = start + c if new < best else label
                first[i] = min(best, new)
                second[i] = min(second[i], max(best, new))


def assign_rows(points: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each row's nearest centre, and its squared distance from it."""
    labels, squares = np.empty(len(points), np.int64), np.empty(len(points))

    def assign_span(rows: slice) -> None:
        block, ranking = new_blocks(1, points.shape[1])[0], new_ranking()
        _assign_span(
            points[rows], centres, block, ranking, np.arange(BLOCK), labels[rows], squares[rows]
        )

    in_parallel(assign_span, spans(len(points), 64 * BLOCK), work=points.size * len(centres))
    return labels, squares


@kernel
def _assign_span(
    points: Floats,
    centres: Floats,
    block: Floats,
    ranking: Floats,
    rows: Ints,
    labels: Ints,
    squares: Floats,
) -> None:
    for first in range(0, len(points), BLOCK):
        count = min(BLOCK, len(points) - first)
        fill_block(block, points[first:], rows, count)
        two_nearest(block, count, centres, ranking)
        for i in range(count):
            row = np.uint64(first + i)
            labels[row], squares[row] = ranking[LABEL, i], ranking[FIRST, i]
