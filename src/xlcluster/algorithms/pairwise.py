"""Complete and average linkage, by the nearest-neighbour chain over every pairwise distance."""

from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.compiled import inlined_step, kernel, step
from xlcluster.algorithms.ward import MERGES_AT_ONCE, by_height
from xlcluster.arrays import Floats, Ints


class _Clusters(NamedTuple):
    """The clusters not yet merged. Each keeps the slot of one of its rows."""

    distances: Floats  # the upper triangle, row by row
    row_starts: Ints  # slots a < b are at row_starts[a] + b
    weights: Floats
    nodes: Ints  # each slot's number in the tree
    slots: Ints  # those in use, ascending, packed at the front
    chain: Ints


def pairwise_merges(points: Floats, weights: Floats, average: bool) -> Floats:
    """A linkage matrix, less its counts, for rows that each stand for `weights` rows."""
    from scipy.spatial.distance import pdist

    rows = len(points)
    slots, merges, links = np.arange(rows), np.zeros((rows - 1, 4)), 0
    row_starts = slots * (2 * rows - slots - 3) // 2 - 1
    clusters = _Clusters(
        pdist(points), row_starts, weights.copy(), slots.copy(), slots, np.zeros(rows, np.int64)
    )
    for first in range(0, rows - 1, MERGES_AT_ONCE):
        last = min(first + MERGES_AT_ONCE, rows - 1)
        links = _follow_chain(clusters, average, merges, first, last, links)
    return by_height(merges)


@kernel
def _follow_chain(
    clusters: _Clusters, average: bool, merges: Floats, done: int, until: int, links: int
) -> int:
    """Make the merges from `done` to `until`. Returns how many links the chain has left."""
    chain, rows = clusters.chain, len(merges) + 1
    while done < until:
        if not links:
            chain[0], links = clusters.slots[0], 1
        tip, before = chain[links - 1], chain[max(links - 2, 0)]
        neighbour, height = _nearest_neighbour(clusters, rows - done, tip, before)
        if neighbour != before:
            chain[links] = neighbour
            links += 1
            continue
        merges[done, 0], merges[done, 1] = clusters.nodes[tip], clusters.nodes[before]
        merges[done, 2] = height
        _merge(clusters, rows - done, max(tip, before), min(tip, before), average)
        clusters.nodes[max(tip, before)] = rows + done
        done, links = done + 1, links - 2
    return links


@step
def _nearest_neighbour(
    clusters: _Clusters, count: int, slot: int, preferred: int
) -> tuple[int, float]:
    """A tie goes to `preferred`, the link before, or the chain could run in a circle."""
    best, least = preferred, np.inf
    if preferred != slot:
        least = clusters.distances[_index(clusters, slot, preferred)]
    for other in clusters.slots[:count]:
        if other != slot and clusters.distances[_index(clusters, slot, other)] < least:
            best, least = other, clusters.distances[_index(clusters, slot, other)]
    return best, least


@step
def _merge(clusters: _Clusters, count: int, keep: int, drop: int, average: bool) -> None:
    distances, weights, packed = clusters.distances, clusters.weights, 0
    weights[keep] += weights[drop]
    share = weights[drop] / weights[keep]
    for other in clusters.slots[:count]:
        if other == drop:
            continue
        clusters.slots[packed] = other
        packed += 1
        if other != keep:
            index = _index(clusters, keep, other)
            kept, dropped = distances[index], distances[_index(clusters, drop, other)]
            mean = max(kept + share * (dropped - kept), min(kept, dropped))  # despite rounding
            distances[index] = mean if average else max(kept, dropped)


@inlined_step
def _index(clusters: _Clusters, a: int, b: int) -> np.uint64:
    return np.uint64(clusters.row_starts[np.uint64(min(a, b))] + max(a, b))
