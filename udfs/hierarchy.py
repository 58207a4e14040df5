"""Hierarchical clustering. All three share one tree, so a new k or height costs only the cut."""

from typing import Annotated

from xlcluster.algorithms import limits
from xlcluster.formulas import fits
from xlcluster.formulas.arguments import Data, K, LinkageName, Scale, number
from xlcluster.formulas.cells import Grid
from xlcluster.formulas.dataset import dataset
from xlcluster.formulas.declaration import Argument, formula
from xlcluster.formulas.tables import row_names

Height = Annotated[float, Argument("Merges up to this height are kept.", number)]


@formula('=HCLUST_LABELS(A1:C7, 3, "ward")')
def HCLUST_LABELS(data: Data, k: K, linkage: LinkageName = "ward", scale: Scale = False) -> Grid:
    """A cluster number for each row, from the tree of merges cut into exactly k groups."""
    prepared = dataset(data, scale)
    limits.check_k(k, fits.distinct_rows(prepared))
    return prepared.alignment.beside(["Cluster"], fits.tree(prepared, linkage).cut(k) + 1)


@formula("=HCLUST_CUT(A1:C7, 5)")
def HCLUST_CUT(
    data: Data, height: Height, linkage: LinkageName = "ward", scale: Scale = False
) -> Grid:
    """A cluster number for each row, from the tree of merges cut at a height."""
    prepared = dataset(data, scale)
    return prepared.alignment.beside(["Cluster"], fits.tree(prepared, linkage).cut_at(height) + 1)


@formula("=HCLUST_MERGES(A1:C7)")
def HCLUST_MERGES(data: Data, linkage: LinkageName = "ward", scale: Scale = False) -> Grid:
    """Each merge in turn: what it joins, its height and the rows in the new cluster.

    Heights are SciPy's. A row goes by its name if the range starts with names or IDs.
    """
    prepared = dataset(data, scale)
    merges = fits.tree(prepared, linkage).merges.tolist()
    steps = [f"Step {step}" for step in range(1, len(merges) + 1)]
    nodes = row_names(data, prepared.alignment) + steps
    rows = [
        [step, nodes[int(left)], nodes[int(right)], height, int(size)]
        for step, (left, right, height, size) in enumerate(merges, 1)
    ]
    return [["Step", "Joins", "With", "Height", "Rows"], *rows]
