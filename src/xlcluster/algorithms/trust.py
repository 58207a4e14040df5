"""Whether clusters deserve trust: are they islands, do they recur, is k-means the right tool?"""

from collections.abc import Callable, Iterator
from itertools import combinations, starmap

import numpy as np

from xlcluster.algorithms import limits
from xlcluster.algorithms.compiled import in_parallel
from xlcluster.algorithms.geometry import canonical_sample, clustering_of, count_distinct
from xlcluster.algorithms.hierarchy import build_tree
from xlcluster.algorithms.kmeans import kmeans
from xlcluster.algorithms.overlap import cross_table, jaccard
from xlcluster.algorithms.rows import generator, safe_scale, sort_rows
from xlcluster.arrays import Floats, Ints

# On the line from one centroid (0) to another (1), rows are counted within REACH of these points.
PEAKS, VALLEYS, REACH = (0, 1), (0.4, 0.5, 0.6), 1 / 6
SIGNIFICANT, LEAST_SIGNIFICANT = 2.5, 1.5  # standard errors

RESAMPLES = 20
RESAMPLE_ROWS = 2000
RESAMPLE_ROWS_PER_CLUSTER = 10

FEWEST_SHAPE_ROWS, SHAPE_ROWS, CONFIRMING_ROWS = 60, 1000, 20_000
MOST_SHAPES = 10  # stray rows included
SMALLEST_SHAPE = 0.1  # of the rows
NEARLY_ALL = 0.95
CLEAR_GAP = 1.5  # times the longer links within the shapes
OVERLAP = 0.1  # of each shape's rows


Recluster = Callable[[Ints, int], Ints]  # the labels of the rows at these positions, in k clusters


def separate_islands(points: Floats, labels: Ints, weights: Floats | None = None) -> bool:
    """Whether a valley in density lies between every two clusters.

    Weights shape the density, but a heavy row is still only one piece of evidence.
    """
    return bool(labels.any()) and next(_touching(points, labels, weights), None) is None


def stability(
    points: Floats,
    labels: Ints,
    recluster: Recluster,
    seed: int = 0,
    weights: Floats | None = None,
) -> Floats:
    """Each cluster's mean Jaccard overlap with its best match in clustered resamples.

    Rows are drawn in proportion to their weights, so `recluster` must not weigh them again. It may
    be called from several threads. A label of -1 is noise, which matches nothing.
    """
    limits.check_k(k := int(labels.max()) + 1, len(points))

    def overlaps(drawn: Ints) -> Floats:
        """NaN for a cluster of which no row was drawn."""
        old = labels[drawn]
        parts = min(len(np.unique(old[old >= 0])), count_distinct(points[drawn]))
        new = recluster(drawn, max(parts, 1))
        shared = cross_table(old + 1, new + 1, k + 1, int(new.max()) + 2)  # noise comes first
        with np.errstate(invalid="ignore"):
            best = np.nan_to_num(jaccard(shared))[1:, 1:].max(axis=1, initial=0)
        return np.where(shared[1:].any(axis=1), best, np.nan)

    resamples = _resamples(points, labels, weights, generator(seed))
    scores = np.array(in_parallel(overlaps, resamples, work=10_000 * len(resamples[0])))
    return np.asarray(np.nansum(scores, axis=0) / np.maximum(np.isfinite(scores).sum(axis=0), 1))


def kmeans_recluster(points: Floats) -> Recluster:
    return lambda rows, k: kmeans(points[rows], k).labels


def _resamples(
    points: Floats, labels: Ints, weights: Floats | None, random: np.random.Generator
) -> list[Ints]:
    """Rows drawn with replacement. From a large table, a few of every cluster are sure to be."""
    order, rows = _by_cluster(points, labels, weights), min(len(points), RESAMPLE_ROWS)
    sizes = np.unique(labels, return_counts=True)[1]
    ends = np.cumsum(sizes)
    ordered_weights = np.ones(len(order)) if weights is None else weights[order]
    weight_before = np.append(0, np.cumsum(ordered_weights))
    starts, masses = weight_before[ends - sizes], weight_before[ends] - weight_before[ends - sizes]
    at_least = np.minimum(sizes, RESAMPLE_ROWS_PER_CLUSTER) if rows < len(points) else 0
    resamples = []
    for counts in random.multinomial(rows, masses / masses.sum(), RESAMPLES):
        clusters = np.arange(len(sizes)).repeat(np.maximum(counts, at_least))
        if weights is None:
            drawn = (ends - sizes)[clusters] + random.integers(sizes[clusters])
        else:
            marks = starts[clusters] + masses[clusters] * random.random(len(clusters))
            drawn = np.minimum(weight_before.searchsorted(marks, "right"), ends[clusters]) - 1
        resamples.append(order[drawn])
    return resamples


def better_linkage(points: Floats, labels: Ints) -> tuple[str, int] | None:
    """The linkage and k that separate shapes, such as rings, which no centroids can."""

    def shapes_among(rows: int) -> int | None:
        return _count_shapes(jittered(points[canonical_sample(points, rows)]))

    k = shapes_among(SHAPE_ROWS)
    if k and len(points) > SHAPE_ROWS:  # more rows may bridge the gap, or add strays
        k = shapes_among(CONFIRMING_ROWS)
    return ("single", k) if k and not separate_islands(points, labels) else None


def _count_shapes(points: Floats) -> int | None:
    """The least k at which single linkage leaves large groups, clearly apart yet entwined."""
    if len(points) < FEWEST_SHAPE_ROWS:
        return None
    tree = build_tree(points, "single")
    heights = tree.merges[::-1, 2]
    for k in range(2, MOST_SHAPES + 1):
        if heights[k - 2] <= CLEAR_GAP * np.quantile(heights, NEARLY_ALL):
            break
        groups = tree.cut(k)
        large = np.flatnonzero(np.bincount(groups) >= SMALLEST_SHAPE * len(points))
        shapes = [points[groups == group] for group in large]
        hold_nearly_all = sum(map(len, shapes)) > NEARLY_ALL * len(points)
        if hold_nearly_all and any(starmap(_entwined, combinations(shapes, 2))):
            return k
    return None


def _entwined(first: Floats, second: Floats) -> bool:
    """Whether two shapes reach well past each other on the line between their centroids."""
    line = second.mean(axis=0) - first.mean(axis=0)
    return bool(np.quantile(first @ line, 1 - OVERLAP) >= np.quantile(second @ line, OVERLAP))


def _touching(points: Floats, labels: Ints, weights: Floats | None) -> Iterator[tuple[int, int]]:
    """The pairs of clusters with no clear valley between their centroids."""
    order, ends = _by_cluster(points, labels, weights), np.cumsum(np.bincount(labels))[:-1]
    points, labels = jittered(points.take(order, axis=0)), labels[order]
    weights = None if weights is None else weights[order]
    centroids = clustering_of(points, labels, weights).centroids
    offsets = np.split(points - centroids[labels], ends)
    masses = np.split(np.ones(len(points)) if weights is None else weights, ends)
    # k islands take k - 1 valleys at least, and chance rarely makes several.
    needed = max(SIGNIFICANT / np.sqrt(max(len(centroids) - 1, 1)), LEAST_SIGNIFICANT)
    for a, b in combinations(range(len(centroids)), 2):
        line = centroids[b] - centroids[a]
        from_a, from_b = _along(offsets[a], masses[a], line), _along(offsets[b], masses[b], -line)
        along, mass = np.append(from_a, 1 - from_b), np.append(masses[a], masses[b])
        peak, peak_variance = min(_mass_near(position, along, mass) for position in PEAKS)
        valley, valley_variance = min(_mass_near(position, along, mass) for position in VALLEYS)
        standard_error = np.sqrt(peak_variance + valley_variance)
        if not (valley < peak / 2 and peak - valley > needed * standard_error):
            yield a, b


def _mass_near(position: float, along: Floats, weights: Floats) -> tuple[float, float]:
    """The weight of the rows within REACH, and its variance from one sample to the next."""
    near = weights.compress(abs(along - position) < REACH)
    return float(near.sum()), float((near * near).sum())


def _by_cluster(points: Floats, labels: Ints, weights: Floats | None) -> Ints:
    """The rows in an order that depends only on their clusters, values and weights."""
    return sort_rows(points if weights is None else np.column_stack([points, weights]), labels)[0]


def _along(offsets: Floats, weights: Floats, line: Floats) -> Floats:
    """Where a cluster's rows fall on the line from its centroid (0) to another (1).

    Each row is left out of the centroid: with many columns, its own pull would open a valley.
    """
    pull = weights / np.maximum(weights.sum() - weights, weights.min())
    ahead, squares = np.einsum("ij,j", offsets, line), np.einsum("ij,ij->i", offsets, offsets)
    length = (line * line).sum() + pull * (2 * ahead + pull * squares)
    with np.errstate(invalid="ignore", divide="ignore"):  # equal centroids have no line
        return np.asarray((1 + pull) * (ahead + pull * squares) / length)


def jittered(points: Floats) -> Floats:
    """Spread each discrete column's values by half a step, or every rating would be an island."""
    points, random = points * safe_scale(points), generator(0)
    for column in points.T:
        values = np.unique(column)
        if 1 < len(values) <= len(column) / 2:
            # Steps are uneven after a log. One far wider than its neighbour is a real gap.
            steps = np.pad(np.diff(values), 1, "edge")
            below = np.minimum(steps[:-1], 2 * steps[1:])
            above = np.minimum(steps[1:], 2 * steps[:-1])
            at = np.unique(column, return_inverse=True)[1]  # quicker than a search for each row
            column += (random.random(len(column)) * (below + above)[at] - below[at]) / 2
    return points
