"""Ward's linkage by the nearest-neighbour chain, in memory that is linear in the rows.

From any cluster, step to its nearest neighbour, and on, until the chain meets itself: those two are
each other's nearest, and Ward would merge them sooner or later. Clusters that lie together share a
block, and blocks a district, so most can be ruled out by the box around them.
"""

from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.compiled import inlined_step, kernel, step
from xlcluster.algorithms.distances import as_blocks, new_blocks, squared_distances
from xlcluster.arrays import Floats, Ints

GONE = -1
DISTRICT = 32  # blocks
SHORT_CHAIN = 3  # links
LAST_ROUND_ROWS = 256  # so few are merged to the end, without closing the gaps
MERGES_AT_ONCE = 500  # Ctrl+C is noticed only between kernel calls


class _Boxes(NamedTuple):
    """The bounds of each block, or of each district."""

    low: Floats  # [column, box]
    high: Floats
    lightest: Floats  # the largest 1 / weight inside
    least_costs: Floats  # room for the least that a merge with anything inside could cost


class _Forest(NamedTuple):
    """The clusters not yet merged, each in a slot. Merging two costs d² / (1/w₁ + 1/w₂)."""

    centroids: Floats
    nodes: Ints  # each slot's number in the tree, or GONE
    inverses: Floats  # 1 / weight
    blocks: Floats
    length: int  # slots in a block
    block_boxes: _Boxes
    district_boxes: _Boxes
    costs: Floats  # room for the cost of a merge with each slot of a block


def ward_merges(points: Floats, weights: Floats) -> Floats:
    """SciPy's linkage matrix for rows that each stand for `weights` rows."""
    rows = len(points)
    merges, nodes, inverses = np.empty((rows - 1, 4)), np.arange(rows), 1 / weights
    while len(nodes) > 1:  # merge half of what is left, then close the gaps
        forest, done = _forest_of(points, nodes, inverses), rows - len(nodes)
        until = done + len(nodes) // 2 if len(nodes) > LAST_ROUND_ROWS else rows - 1
        chain, links = np.zeros((2, len(nodes)), np.int64), 0
        for first in range(done, until, MERGES_AT_ONCE):
            links = _follow_chain(
                forest, merges, first, min(first + MERGES_AT_ONCE, until), chain, links
            )
        left = forest.nodes != GONE
        points, nodes, inverses = forest.centroids[left], forest.nodes[left], forest.inverses[left]
    merges = by_height(merges)
    merges[:, 2], merges[:, 3] = np.sqrt(2 * merges[:, 2]), np.rint(merges[:, 3])
    return merges


def by_height(merges: Floats) -> Floats:
    """The same tree with its merges in ascending order, as SciPy has them."""
    rows, order = len(merges) + 1, np.argsort(merges[:, 2], kind="stable")
    return renamed(merges[order], np.append(np.arange(rows), rows + np.argsort(order)))


def renamed(merges: Floats, names: Ints) -> Floats:
    """Change each node i of a linkage matrix to `names[i]`, in place."""
    merges[:, :2] = np.sort(names[merges[:, :2].astype(np.int64)], axis=1)
    return merges


def _forest_of(points: Floats, nodes: Ints, inverses: Floats) -> _Forest:
    columns = points.shape[1]
    length = 32 if columns <= 4 else 64 if columns <= 16 else 128  # boxes help less as columns grow
    order = _tree_order(points, length)
    points, inverses = points.take(order, axis=0), inverses[order]
    blocks = _boxes_around(_Boxes(points.T, points.T, inverses, inverses), length)
    districts, costs = _boxes_around(blocks, DISTRICT), new_blocks(1, 1, length)[0, 0]
    return _Forest(
        points, nodes[order], inverses, as_blocks(points, length), length, blocks, districts, costs
    )


def _boxes_around(parts: _Boxes, count: int) -> _Boxes:
    """A box around each `count` parts in turn."""
    firsts = np.arange(0, len(parts.lightest), count)
    return _Boxes(
        np.ascontiguousarray(np.minimum.reduceat(parts.low, firsts, axis=1)),
        np.ascontiguousarray(np.maximum.reduceat(parts.high, firsts, axis=1)),
        np.maximum.reduceat(parts.lightest, firsts),
        np.empty(len(firsts)),
    )


def _tree_order(points: Floats, length: int) -> Ints:
    """The rows in the order of a k-d tree: halved along the widest column, down to single blocks.

    All parts of a level are halved at once. Padding makes them equal, and sorts to the very end.
    """
    rows, levels = len(points), ((len(points) - 1) // length).bit_length()
    order = np.minimum(np.arange(length << levels), rows)
    padded = np.vstack([points, np.full(points.shape[1], np.inf)])
    for level in range(levels):
        size = len(order) >> level
        parts = order.reshape(-1, size)[: -(-rows // size)]
        sample = points[np.minimum(parts[:, :: size // 8].T, rows - 1)]
        widest = np.ptp(sample, axis=0).argmax(axis=1)
        values = padded.take(parts * points.shape[1] + widest[:, None])
        parts[:] = np.take_along_axis(parts, np.argpartition(values, size // 2), axis=1)
    return order[order < rows]


@kernel
def _follow_chain(
    forest: _Forest, merges: Floats, done: int, until: int, room: Ints, links: int
) -> int:
    """Make the merges from `done` to `until`. Returns how many links the chain has left."""
    chain, on_chain, start = room[0], room[1], room[0, 0]
    while done < until:
        if not links:
            start = (start + 1) % len(chain)
            while forest.nodes[start] == GONE:
                start = (start + 1) % len(chain)
            chain[0], on_chain[start], links = start, True, 1
        tip = chain[links - 1]
        neighbour, cost = _nearest_neighbour(forest, tip)
        if on_chain[neighbour]:  # the link before, or an earlier one if costs tie
            # A short chain is dropped, and the next starts one slot on. Clusters then grow evenly,
            # and stay near their blocks, whose boxes would otherwise widen until all overlapped.
            while on_chain[neighbour] or 0 < links < SHORT_CHAIN:
                links -= 1
                on_chain[chain[links]] = False
            _merge(forest, tip, neighbour, cost, merges, done)
            done += 1
        else:
            chain[links], on_chain[neighbour] = neighbour, True
            links += 1
    return links


@inlined_step
def _nearest_neighbour(forest: _Forest, slot: int) -> tuple[int, float]:
    blocks, districts, home = forest.block_boxes, forest.district_boxes, slot // forest.length
    best, least = _scan(forest, home, slot, slot, np.inf)
    _bound_costs(forest, districts, 0, len(districts.lightest), slot)
    for turn in range(len(districts.lightest)):
        # The home district goes first, as a near neighbour there rules out most of the others.
        district = home // DISTRICT if turn == 0 else turn - (turn <= home // DISTRICT)
        if districts.least_costs[district] >= least:
            continue
        first = district * DISTRICT
        count = min(DISTRICT, len(blocks.lightest) - first)
        _bound_costs(forest, blocks, first, count, slot)
        for i in range(count):
            if blocks.least_costs[i] < least and first + i != home:
                best, least = _scan(forest, first + i, slot, best, least)
    return best, least


@inlined_step
def _bound_costs(forest: _Forest, boxes: _Boxes, first: int, count: int, slot: int) -> None:
    """Fill the front of `least_costs`, for `count` boxes from the `first` on."""
    costs, lightest = boxes.least_costs, boxes.lightest[np.uint64(first) :]
    for column in range(len(boxes.low)):
        value = forest.centroids[np.uint64(slot), column]
        low, high = boxes.low[column, np.uint64(first) :], boxes.high[column, np.uint64(first) :]
        for i in range(count):
            gap = max(low[i] - value, value - high[i], 0.0)
            costs[i] = (costs[i] if column else 0.0) + gap * gap
    inverse = forest.inverses[np.uint64(slot)]
    for i in range(count):
        costs[i] /= inverse + lightest[i]


@inlined_step
def _scan(forest: _Forest, block: int, slot: int, best: int, least: float) -> tuple[int, float]:
    """The cheaper partner for `slot`: `best` so far, or one in this block."""
    first, costs, inverse = block * forest.length, forest.costs, forest.inverses[np.uint64(slot)]
    count = min(forest.length, len(forest.nodes) - first)
    inverses = forest.inverses[np.uint64(first) :]
    squared_distances(forest.blocks[np.uint64(block)], count, forest.centroids, slot, costs)
    cheaper = 0
    for i in range(count):
        costs[i] /= inverse + inverses[i]
        cheaper += costs[i] < least
    for i in range(count if cheaper else 0):
        is_cheaper = (costs[i] < least) & (first + i != slot)
        best, least = first + i if is_cheaper else best, costs[i] if is_cheaper else least
    return best, least


@step
def _merge(forest: _Forest, keep: int, drop: int, cost: float, merges: Floats, done: int) -> None:
    centroids, nodes, inverses = forest.centroids, forest.nodes, forest.inverses
    rows = len(merges) + 1
    if inverses[drop] < inverses[keep]:  # the heavier one moves less, so its box grows less
        keep, drop = drop, keep
    for node in (nodes[keep], nodes[drop]):  # rounding must not put a merge below its parts
        cost = max(cost, merges[node - rows, 2] if node >= rows else 0.0)
    weight = 1 / inverses[keep] + 1 / inverses[drop]
    merges[done, 0], merges[done, 1] = nodes[keep], nodes[drop]
    merges[done, 2], merges[done, 3] = cost, weight
    block, share = keep // forest.length, 1 / inverses[drop] / weight
    for column in range(centroids.shape[1]):
        value = centroids[keep, column]
        value += share * (centroids[drop, column] - value)
        centroids[keep, column] = forest.blocks[block, column, keep % forest.length] = value
        _widen(forest.block_boxes, block, column, value)
        _widen(forest.district_boxes, block // DISTRICT, column, value)
    forest.blocks[drop // forest.length, 0, drop % forest.length] = np.inf  # never nearest again
    nodes[keep], nodes[drop], inverses[keep] = rows + done, GONE, 1 / weight


@inlined_step
def _widen(boxes: _Boxes, box: int, column: int, value: float) -> None:
    boxes.low[column, box] = min(boxes.low[column, box], value)
    boxes.high[column, box] = max(boxes.high[column, box], value)
