"""How two labellings of the same rows overlap."""

import numpy as np

from xlcluster.arrays import Floats, Ints


def cross_table(first: Ints, second: Ints, rows: int, columns: int) -> Ints:
    """How many rows have each pair of labels."""
    return np.bincount(first * columns + second, minlength=rows * columns).reshape(rows, columns)


def jaccard(shared: Ints) -> Floats:
    """For each pair in a cross-table, the rows in both as a share of the rows in either."""
    return np.asarray(shared / (shared.sum(axis=1)[:, None] + shared.sum(axis=0) - shared))
