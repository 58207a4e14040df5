"""Which new clusters are saved ones again, and so keep their names and numbers."""

from itertools import count

import numpy as np

from xlcluster.algorithms.geometry import clustering_of, nearest
from xlcluster.algorithms.overlap import cross_table, jaccard
from xlcluster.errors import ClusterError
from xlcluster.options import name_key
from xlcluster.preparing.recipe import Decision, Recipe
from xlcluster.reading.table import Table
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.segmenting.model import Model
from xlcluster.segmenting.segments import Segment
from xlcluster.wording import numbered_if_taken

SAME_SEGMENT = 0.5  # the Jaccard overlap above which a segment persists
SAME_CENTROID = 1e-9


def inherit(
    clusters: list[Segment], rows: LabelledRows, table: Table, previous: Model, keep_numbers: bool
) -> list[Segment]:
    """The new clusters, with the names, and perhaps the numbers, of the saved ones that persist."""
    saved = match_saved_segments(rows, table, previous)
    if not keep_numbers:
        saved = {index: segment for index, segment in saved.items() if segment.typed}
    taken = {name_key(segment.name) for segment in saved.values()}
    # A number that belonged to a segment now gone is not given to a different one.
    fresh_numbers = count(1 + max(cluster.number for cluster in previous.clusters))
    inherited = []
    for index, cluster in enumerate(clusters):
        segment = saved.get(index)
        if segment is None:
            name = _distinct_name(cluster.name, taken)
            segment = Segment(next(fresh_numbers), name)
            taken.add(name_key(name))
        inherited.append(segment if keep_numbers else segment._replace(number=cluster.number))
    return inherited


def _distinct_name(name: str, taken: set[str]) -> str:
    """A new cluster that shared a saved one's name would be merged with it."""
    if name_key(name) not in taken:
        return name
    return numbered_if_taken(f"{name} (new)", lambda each: name_key(each) in taken)


def match_saved_segments(rows: LabelledRows, table: Table, previous: Model) -> dict[int, Segment]:
    """Put the rows into the saved clusters, and pair the clusters that hold the same rows.

    `table` has those rows in the saved model's terms.
    """
    readable = tuple(each for each in previous.recipe.decisions if _is_readable(table, each))
    if not readable:
        return {}
    prepared = Recipe(readable).for_new_rows(table).apply(table)
    prepared = prepared.only(rows.table_labels[prepared.used] >= 0)
    if not len(prepared.points):
        return {}
    kept = [each in readable for each in previous.recipe.decisions for _ in each.features]
    centroids = previous.fitted.centroids[:, kept]
    if all(kept):
        before = previous.fitted.predict(prepared)
    else:
        before = nearest(prepared.points, centroids).labels
    indices, now = np.unique(rows.table_labels[prepared.used], return_inverse=True)
    shared = cross_table(now, before, len(indices), len(centroids))
    # The nearest centroid does not reproduce a linkage's rings, but unchanged ones are still found.
    centroids_now = clustering_of(prepared.points, now).centroids
    shifts = np.abs(centroids_now[:, None] - centroids).max(axis=2)
    same_size = shared.sum(axis=1)[:, None] == previous.baseline.sizes
    unchanged = (shifts < SAME_CENTROID) & same_size
    same = unchanged if unchanged.sum() == len(indices) else jaccard(shared) > SAME_SEGMENT
    saved = [
        previous.segments[index]._replace(number=cluster.number)
        for cluster, index in zip(previous.clusters, previous.segment_of_cluster, strict=True)
    ]
    return {int(indices[new]): saved[old] for new, old in np.argwhere(same)}


def _is_readable(table: Table, decision: Decision) -> bool:
    try:
        decision.values(table)
    except ClusterError:
        return False
    return True
