"""Segments' numbers and names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlcluster.arrays import Ints
from xlcluster.errors import ClusterError
from xlcluster.options import name_key

SPEND = "Monetary"  # the column of what each customer of an order export has spent


class Segment(NamedTuple):
    number: int
    name: str
    typed: bool = False  # the user gave it this name


def merge_by_name(clusters: Sequence[Segment]) -> tuple[tuple[Segment, ...], Ints]:
    """The segments in order of number, and each cluster's index among them.

    Clusters that bear one name are one segment, under the lowest of their numbers.
    """
    keys = [name_key(cluster.name) for cluster in clusters]
    segments: dict[str, Segment] = {}
    for cluster, key in sorted(zip(clusters, keys, strict=True)):
        # A merged name counts as typed on all its clusters, so that all carry it to the next run.
        segments[key] = segments[key]._replace(typed=True) if key in segments else cluster
    if len(segments) < 2:
        raise ClusterError(
            f"Every segment is named '{clusters[0].name}', which would merge them all; "
            "give at least one another name on the Summary."
        )
    return tuple(segments.values()), np.array([list(segments).index(key) for key in keys])
