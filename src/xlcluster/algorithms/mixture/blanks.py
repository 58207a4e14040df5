"""Blanks among the numbers. Each is integrated out, given its row's other values and a segment.

Distances and sums are first taken with 0 in every blank, by whole matrices. The kernels here then
correct them, at a cost that grows with the blanks alone.
"""

from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.compiled import kernel, step, summing_step
from xlcluster.arrays import Floats, Ints, Mask


class Blanks(NamedTuple):
    rows: Ints  # those with a blank
    starts: Ints  # where each one's blanks start in `columns`, and then where the last one's end
    columns: Ints
    is_new: Mask  # for each row: its blanks are not those of the row before


def find_blanks(numbers: Floats) -> Blanks:
    blank = np.isnan(numbers)
    rows = np.flatnonzero(blank.any(axis=1))
    if len(rows):  # those with the same blanks come together, to share one inversion
        rows = rows[np.lexsort(np.packbits(blank[rows], axis=1).T)]
    blank = blank[rows]
    starts = np.append(0, np.cumsum(blank.sum(axis=1)))
    is_new = np.append(True, (blank[1:] != blank[:-1]).any(axis=1))
    return Blanks(rows, starts, np.ascontiguousarray(np.nonzero(blank)[1]), is_new)


@kernel
def marginalise(
    blanks: Blanks,
    precision: Floats,
    row_pulls: Floats,
    mean_pulls: Floats,
    weights: Floats,
    squares: Floats,
    log_volumes: Floats,
) -> tuple[Floats, Floats]:
    """Leave in `squares` [segment, row] and `log_volumes` [row] what the known columns give.

    A pull is the precision matrix times a row or a mean. Returns each blank's expected value
    [blank, segment], and the weighted sum of the covariances that remain around those values.
    """
    columns, k = len(precision), len(mean_pulls)
    expected, remaining = np.zeros((len(blanks.columns), k)), np.zeros((columns, columns))
    inverse, pulls, log_determinant = np.empty((columns, columns)), np.empty(columns), 0.0
    for i, row in enumerate(blanks.rows):
        first = blanks.starts[i]
        own = blanks.columns[first : blanks.starts[i + 1]]
        if blanks.is_new[i]:
            log_determinant = _invert_part(precision, own, inverse)
        log_volumes[row] += log_determinant
        for a in range(len(own)):
            for b in range(len(own)):
                remaining[np.uint64(own[a]), np.uint64(own[b])] += weights[row] * inverse[a, b]
        for segment in range(k):
            for a in range(len(own)):
                pulls[a] = mean_pulls[segment, own[a]] - row_pulls[own[a], row]
            for a in range(len(own)):
                expected[first + a, segment] = value = _dot(inverse[a], pulls, len(own))
                squares[segment, row] -= value * pulls[a]
    return expected, remaining


@kernel
def add_expected(
    blanks: Blanks, filled: Floats, expected: Floats, pulls: Floats, sums: Floats, products: Floats
) -> None:
    """Add the blanks' part to `sums` [segment, column] and `products` [column, column], in which
    each row counts `pulls` [segment, row] times."""
    k, columns = sums.shape
    values, weighted, crossed = np.empty(columns), np.empty(k), np.zeros((columns, columns))
    for i, row in enumerate(blanks.rows):
        first, last = blanks.starts[i], blanks.starts[i + 1]
        for column in range(columns):
            values[column] = filled[column, row]
        for a in range(first, last):
            column, total = blanks.columns[a], 0.0
            for segment in range(k):
                weighted[segment] = pulls[segment, row] * expected[a, segment]
                sums[segment, column] += weighted[segment]
                total += weighted[segment]
            for b in range(first, last):  # with the row's blanks
                products[column, blanks.columns[b]] += _dot(weighted, expected[b], k)
            for other in range(columns):  # and with its known values
                crossed[column, other] += total * values[other]
    for a in range(columns):
        for b in range(columns):
            products[a, b] += crossed[a, b] + crossed[b, a]


@summing_step
def _dot(these: Floats, those: Floats, count: int) -> float:
    total = 0.0
    for i in range(count):
        total += these[i] * those[i]
    return total


@step
def _invert_part(matrix: Floats, part: Ints, inverse: Floats) -> float:
    """Invert these rows and columns of a positive definite matrix, by Gauss-Jordan, into the corner
    of `inverse`. Returns the log of their determinant. LAPACK's call would outlast the work."""
    size, log_determinant = len(part), 0.0
    for a in range(size):
        for b in range(size):
            inverse[a, b] = matrix[part[a], part[b]]
    for a in range(size):
        pivot, inverse[a, a] = inverse[a, a], 1.0
        log_determinant += np.log(pivot)
        for column in range(size):
            inverse[a, column] /= pivot
        for b in range(size):
            if b != a:
                factor, inverse[b, a] = inverse[b, a], 0.0
                target, source = inverse[b], inverse[a]
                for column in range(size):
                    target[column] -= factor * source[column]
    return log_determinant
