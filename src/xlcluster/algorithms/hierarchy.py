"""Agglomerative clustering: the tree of merges, its cuts, and a top small enough to draw."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xlcluster.algorithms import limits
from xlcluster.algorithms.distances import assign_rows
from xlcluster.algorithms.geometry import centroids_of, numbered_from_zero, renumbered
from xlcluster.algorithms.overlap import cross_table
from xlcluster.algorithms.pairwise import pairwise_merges
from xlcluster.algorithms.rows import as_floats, distinct_rows, generator, weighted_sample
from xlcluster.algorithms.single import single_merges
from xlcluster.algorithms.ward import renamed, ward_merges
from xlcluster.arrays import Floats, Ints
from xlcluster.errors import ClusterError, RangeError

MICRO_CLUSTERS = 1000
# For up to so many columns, the most rows whose exact tree is not worth noticing in a report.
QUICK_WARD_ROWS = {4: 60_000, 8: 15_000, 50: 5000, limits.MAX_COLUMNS: 2000}


@dataclass(frozen=True)
class Tree:
    points: Floats
    merges: Floats  # SciPy's linkage matrix: two nodes, their height and their rows
    weights: Floats | None = None

    def cut(self, k: int) -> Ints:
        """Exactly `k` groups, even where heights tie, numbered by ascending centroid."""
        rows = len(self.points)
        if not 1 <= k <= rows:
            raise RangeError(f"The number of clusters must be from 1 to {rows:,}, not {k}.")
        return renumbered(self.points, roots(self.merges, k), self.weights).labels

    def cut_at(self, height: float) -> Ints:
        """The groups made by the merges up to `height`."""
        if not height >= 0:
            raise RangeError(f"The height of a cut must be 0 or more, not {height:g}.")
        return self.cut(1 + int((self.merges[:, 2] > height).sum()))


class Overview(NamedTuple):
    merges: Floats  # a linkage matrix over the leaves, whose last column counts rows
    counts: Ints  # [leaf, cluster]: rows
    leaf_of_row: Ints
    exact: bool


def build_tree(points: Floats, linkage: str, weights: Floats | None = None) -> Tree:
    """The whole tree by ward, single, complete or average linkage.

    Weights move Ward's and average linkage's merges. The nearest and the farthest pair are the same
    however often a row is repeated, so under the others they only number the clusters.
    """
    if linkage not in limits.LINKAGES:
        known = ", ".join(limits.LINKAGES)
        raise ClusterError(f"There is no linkage '{linkage}'; choose one of {known}.")
    limits.check_size(linkage, *points.shape)
    rows, points = len(points), as_floats(points)
    distinct = distinct_rows(points, weights=weights)
    order = np.argsort(distinct.of_row, kind="stable")
    counts = np.bincount(distinct.of_row)
    if linkage == "ward":
        merges = ward_merges(distinct.points, distinct.weights)
    elif linkage == "single":
        merges = single_merges(distinct.points, distinct.weights)
    else:
        merges = pairwise_merges(distinct.points, distinct.weights, average=linkage == "average")
    if weights is not None or linkage not in ("ward", "single"):
        merges[:, 3] = _rows_under(merges, counts)
    merges = _with_copies(merges, counts)
    merges[:, 2] /= distinct.scale
    return Tree(points, renamed(merges, np.append(order, np.arange(rows, 2 * rows - 1))), weights)


def overview(
    points: Floats, labels: Ints, tree: Tree | None = None, branches: int = 30
) -> Overview:
    """The top of `tree`, or else of Ward's tree, with the clusters that each leaf holds."""
    if tree:
        merges, unit_of_row, exact = tree.merges, np.arange(len(points)), True
    else:
        merges, unit_of_row, exact = _quick_ward(points, labels)
    units = len(merges) + 1
    leaves = min(branches, 1 + int((merges[:, 2] > 0).sum()))  # equal rows share a leaf
    tops = roots(merges, leaves)
    # Leaves are numbered by their centroids, since a tree's own numbers follow the row order.
    leaf_of_row = renumbered(points, tops[unit_of_row]).labels
    names = np.arange(2 * units - 1) - 2 * (units - leaves)
    names[tops[unit_of_row]] = leaf_of_row
    counts = cross_table(leaf_of_row, labels, leaves, int(labels.max()) + 1)
    return Overview(renamed(merges[units - leaves :].copy(), names), counts, leaf_of_row, exact)


def _with_copies(merges: Floats, counts: Ints) -> Floats:
    """The tree of the sorted rows. Equal rows are joined first, one by one, at height 0."""
    rows, ends = int(counts.sum()), np.cumsum(counts)
    rank = np.arange(rows) - (ends - counts).repeat(counts)  # among its equals
    copies = np.flatnonzero(rank)
    nodes = np.arange(rows)  # of each row together with the equal rows before it
    nodes[copies] = rows + np.arange(len(copies))
    joins = np.column_stack([nodes[copies - 1], copies, np.zeros(len(copies)), rank[copies] + 1])
    names = np.append(nodes[ends - 1], np.arange(rows + len(copies), 2 * rows - 1))
    return np.vstack([joins, renamed(merges, names)])


def _rows_under(merges: Floats, counts: Ints) -> list[int]:
    """How many rows each merge holds, given how many each leaf does."""
    rows: list[int] = counts.tolist()
    for left, right in merges[:, :2].astype(np.int64).tolist():
        rows.append(rows[left] + rows[right])
    return rows[len(counts) :]


def _quick_ward(points: Floats, labels: Ints) -> tuple[Floats, Ints, bool]:
    """Ward's tree over the distinct rows or, where that is slow, over micro-clusters of them."""
    limits.check_size("kmeans", *points.shape)
    units, weights, unit_of_row, scale, _ = distinct_rows(points)
    quick = max(rows for columns, rows in QUICK_WARD_ROWS.items() if points.shape[1] <= columns)
    exact = len(units) <= quick
    if not exact:
        squares = np.einsum("ij,ij->i", units, units)  # far rows get centres of their own
        centres, _ = weighted_sample(squares + squares.mean(), MICRO_CLUSTERS, generator(0))
        centre_of_row = assign_rows(units, units[centres])[0][unit_of_row]
        micro = numbered_from_zero(centre_of_row * (labels.max() + 1) + labels)
        units = centroids_of(units.take(unit_of_row, axis=0), micro)
        weights, unit_of_row = np.bincount(micro).astype(float), micro
    merges = ward_merges(units, weights)
    merges[:, 2] /= scale
    return merges, unit_of_row, exact


def roots(merges: Floats, k: int) -> Ints:
    """Each row's topmost node once all but the last k - 1 merges are made."""
    rows = len(merges) + 1
    parent = np.arange(2 * rows - k)
    parent[merges[: rows - k, :2].astype(np.int64)] = np.arange(rows, 2 * rows - k)[:, None]
    while not np.array_equal(grandparent := parent[parent], parent):  # halves every path
        parent = grandparent
    return parent[:rows]
