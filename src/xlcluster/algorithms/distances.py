"""The one distance loop that serves k-means, the silhouette, Ward and single linkage.

Rows are worked on in blocks, stored column by column: the inner loop then runs along the rows,
and the processor does eight at a time. Differences are taken before squaring, since the expanded
formula x² - 2xy + y² cancels on values near 1e9. Indices are cast to unsigned where that spares
the test for a negative one.
"""

from math import prod

import numpy as np
from numpy.typing import DTypeLike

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
CACHE_LINE = 64  # bytes
# The lines of a block's ranking: the nearest centre, the two least squared distances, and scratch.
LABEL, FIRST, SECOND, SPARE = range(4)

Four = tuple[float, float, float, float]


def new_blocks(
    count: int, columns: int, rows: int = BLOCK, precision: DTypeLike = np.float64
) -> Floats:
    """Zeroed blocks, with the columns padded to a multiple of four.

    They start on a cache line, and a line of spare rows keeps the columns out of each other's way.
    """
    value_bytes = np.dtype(precision).itemsize
    per_line = CACHE_LINE // value_bytes
    shape = count, (columns + 3) // 4 * 4, rows + per_line
    memory = np.zeros(prod(shape) + per_line, precision)
    skip = -memory.ctypes.data % CACHE_LINE // value_bytes
    return memory[skip : skip + prod(shape)].reshape(shape)


def new_ranking(precision: DTypeLike = np.float64) -> Floats:
    """Room for the answers of `two_nearest`."""
    ranking: Floats = new_blocks(1, SPARE + BATCH, precision=precision)[0]
    return ranking


def as_blocks(points: Floats, rows: int = BLOCK, precision: DTypeLike = np.float64) -> Floats:
    whole, columns = len(points) // rows, points.shape[1]
    blocks = new_blocks(-(-len(points) // rows), columns, rows, precision)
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
    for j in range(0, len(block), 4):
        _add_four_columns(block, count, centres, centre, j, out)


@step
def batch_distances(block: Floats, count: int, centres: Floats, first: int, out: Floats) -> int:
    """The same for up to BATCH centres from `first` on, which it counts. Each part of a wide block
    is then fetched from memory once for all of them."""
    batch = min(BATCH, len(centres) - first)
    for j in range(0, len(block), 4):
        for c in range(batch):
            _add_four_columns(block, count, centres, first + c, j, out[c])
    return batch


@inlined_step
def _add_four_columns(
    block: Floats, count: int, centres: Floats, centre: int, j: int, out: Floats
) -> None:
    columns, values = block[np.uint64(j) :], four_values(centres, centre, j, block)
    zero = block.dtype.type(0)
    for i in range(whole_vectors(count)):
        out[i] = plus_four_squares(out[i] if j else zero, columns, i, values)


@inlined_step
def four_values(centres: Floats, centre: int, j: int, block: Floats) -> Four:
    """A centre's values from column `j` on, in the block's precision, and 0 where it is padded."""
    values, rounded = centres[np.uint64(centre), np.uint64(j) :], block.dtype.type
    return (
        rounded(values[0] if len(values) > 0 else 0.0),
        rounded(values[1] if len(values) > 1 else 0.0),
        rounded(values[2] if len(values) > 2 else 0.0),
        rounded(values[3] if len(values) > 3 else 0.0),
    )


@inlined_step
def plus_four_squares(total: float, columns: Floats, i: int, values: Four) -> float:
    a, b = columns[0, i] - values[0], columns[1, i] - values[1]
    c, d = columns[2, i] - values[2], columns[3, i] - values[3]
    square: float = total + a * a + b * b + c * c + d * d
    return square


@step
def whole_vectors(count: int) -> int:
    """Sixteen rows cost less than fifteen, so loops run on into the block's unused rows."""
    return (count + 15) // 16 * 16


@summing_step
def squared_gap(points: Floats, row: int, centres: Floats, centre: int) -> float:
    total = 0.0
    for column in range(points.shape[1]):
        gap = points[np.uint64(row), column] - centres[np.uint64(centre), column]
        total += gap * gap
    return total


@summing_step
def sum_of_lesser(these: Floats, those: Floats, weights: Floats, count: int) -> float:
    """The weighted sum of the lesser of each pair, in the weights' precision."""
    total = weights.dtype.type(0)
    for i in range(count):
        total += weights[i] * min(these[i], those[i])
    return float(total)


@step
def copy_row(source: Floats, row: int, target: Floats, to: int) -> None:
    for column in range(source.shape[1]):
        target[to, column] = source[row, column]


@step
def two_nearest(block: Floats, count: int, centres: Floats, ranking: Floats) -> None:
    """Fill the lines LABEL, FIRST and SECOND of `ranking`. A tie goes to the lower number."""
    labels, first, second = ranking[LABEL], ranking[FIRST], ranking[SECOND]
    squares = ranking[SPARE:]
    for i in range(whole_vectors(count)):
        labels[i], first[i], second[i] = 0, np.inf, np.inf
    for start in range(0, len(centres), BATCH):
        for c in range(batch_distances(block, count, centres, start, squares)):
            centre = ranking.dtype.type(start + c)
            for i in range(whole_vectors(count)):
                new, best, label = squares[c, i], first[i], labels[i]
                labels[i] = centre if new < best else label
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
