"""The slow work, done once for all the formulas on the same numbers."""

from collections.abc import Sequence

from xlcluster.algorithms import hierarchy, kmeans, limits, silhouette
from xlcluster.algorithms.geometry import Clustering, count_distinct
from xlcluster.formulas.arguments import Scaling
from xlcluster.formulas.cache import CACHE, LOCK, cached
from xlcluster.formulas.cells import RangeArgument
from xlcluster.formulas.dataset import Dataset
from xlcluster.formulas.labels import labelled


def best_kmeans(data: Dataset, k: int, seed: int = 0) -> Clustering:
    return _sweep(data, [k], seed)[0]


def _sweep(data: Dataset, ks: Sequence[int], seed: int = 0) -> list[Clustering]:
    """k-means for each k. The fits are cached one by one, and the missing ones made together."""
    with LOCK:
        fits = {k: fit for k in ks if (fit := CACHE.get((data.key, seed, k)))}
    if missing := [k for k in ks if k not in fits]:
        fits.update(zip(missing, kmeans.kmeans_sweep(data.points, missing, seed=seed), strict=True))
        with LOCK:
            CACHE.update({(data.key, seed, k): fits[k] for k in missing})
    return [fits[k] for k in ks]


@cached
def tree(data: Dataset, linkage: str) -> hierarchy.Tree:
    return hierarchy.build_tree(data.points, linkage)


@cached
def distinct_rows(data: Dataset) -> int:
    return count_distinct(data.points)


def k_range(data: Dataset, low: int, high: int) -> range:
    """The k from low to high that the rows can fill."""
    limits.check_k(low, distinct_rows(data))
    high = min(high, distinct_rows(data))
    limits.check_k(high, distinct_rows(data))
    return range(low, high + 1)


@cached
def mean_silhouettes(data: Dataset, ks: range) -> list[float]:
    labellings = [fit.labels for fit in _sweep(data, ks)]
    return [each.mean for each in silhouette.silhouette_sweep(data.points, labellings)]


@cached
def silhouettes(
    data: RangeArgument, labels: RangeArgument, scale: Scaling
) -> silhouette.Silhouette:
    with_labels, matched = labelled(data, labels, scale)
    return silhouette.silhouette(with_labels.points, matched.codes)
