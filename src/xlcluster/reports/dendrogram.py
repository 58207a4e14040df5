"""Dendrogram: the top of the tree of merges, and how its branches relate to the segments."""

import numpy as np

from xlcluster.algorithms.geometry import numbered_from_zero
from xlcluster.algorithms.hierarchy import roots
from xlcluster.arrays import Floats, Ints
from xlcluster.charts.data import Dendrogram
from xlcluster.reports import style
from xlcluster.reports.catalogue import Catalogue
from xlcluster.segmenting.methods import METHODS
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import Block, Field, Picture, Value
from xlcluster.wording import percent

placeholder = Catalogue[Result]()

LAST_MERGES = 10


@placeholder("dendrogram.note")
def note(result: Result) -> Value:
    """Which tree is drawn, and how well its cut agrees with the segments."""
    overview = result.overview
    groups = _groups(result)
    shared = np.zeros((groups.max() + 1, result.k))
    np.add.at(shared, groups, overview.counts)
    agreement = shared.max(axis=1).sum() / shared.sum()
    linkage = (result.model.method if result.has_own_tree else METHODS["ward"]).title
    drawn = "" if overview.exact else ", drawn from micro-clusters of similar rows"
    return (
        f"Rows merge into ever larger groups by {linkage}{drawn}; the higher a join, the more its "
        f"sides differ. The dashed line cuts the tree into {len(shared)} branches, where "
        f"{percent(agreement)} of rows belong to their branch's main segment."
    )


@placeholder("dendrogram.picture")
def dendrogram_picture(result: Result) -> Value:
    """The tree with its cut line, over a bar for each leaf that shows its segments."""
    overview = result.overview
    heights = np.concatenate([[0], overview.merges[:, 2]])
    cut_height = heights[max(len(heights) - result.k, 0) :][:2].mean()  # between two merges
    sizes = overview.counts.sum(axis=1)
    if sizes.max() == 1:
        rows = np.flatnonzero(result.rows.prepared.used)[np.argsort(overview.leaf_of_row)]
        labels, caption = result.rows.titles(rows), ""
    else:
        labels = [f"{size:,}" for size in sizes]
        caption = "Rows in each branch, coloured by segment"
    chart = Dendrogram(
        "The dendrogram with its cut line, over each branch's segments",
        merges=_over_leaves(overview.merges),
        cut_height=cut_height,
        leaf_counts=overview.counts.astype(float),
        leaf_labels=labels,
        groups=style.legend(result),
        caption=caption,
    )
    return Picture(chart)


@placeholder("merges")
def merges(result: Result) -> Value:
    """The last merges: their heights, and the rows on each side."""
    overview = result.overview
    sizes = np.concatenate([overview.counts.sum(axis=1), overview.merges[:, 3]])
    last = overview.merges[::-1][:LAST_MERGES]
    sides = np.sort(sizes[last[:, :2].astype(int)], axis=1)
    before = np.arange(2, len(last) + 2)
    fills = [style.HIGHLIGHT if count == result.k else None for count in before]
    return Block(
        [
            Field("Groups before the merge", before, fills=fills),
            Field("Height", last[:, 2], style.format_for(last[0, 2], digits=4), fills),
            Field("Rows in the larger", sides[:, 1], style.COUNT, fills),
            Field("Rows in the smaller", sides[:, 0], style.COUNT, fills),
            Field("Rows together", sides.sum(axis=1), style.COUNT, fills),
        ]
    )


def _over_leaves(merges: Floats) -> Floats:
    """SciPy wants the last column to count leaves, where ours counts rows."""
    leaves = [1.0] * (len(merges) + 1)
    for first, second in merges[:, :2].astype(int):
        leaves.append(leaves[first] + leaves[second])
    return np.column_stack([merges[:, :3], leaves[len(merges) + 1 :]])


def _groups(result: Result) -> Ints:
    """The branch under the cut line that each leaf hangs from."""
    merges = result.overview.merges
    return numbered_from_zero(roots(merges, min(result.k, len(merges) + 1)))
