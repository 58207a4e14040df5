"""Any scikit-learn clusterer, given from Python as the method."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any
from zlib import crc32

import numpy as np

from xlcluster.algorithms import limits
from xlcluster.algorithms.geometry import renumbered
from xlcluster.algorithms.rows import generator, sort_rows
from xlcluster.arrays import Floats, Ints
from xlcluster.errors import ClusterError, RangeError, Setting
from xlcluster.options import Options
from xlcluster.preparing.plan import MOST_ROWS
from xlcluster.preparing.recipe import Prepared
from xlcluster.segmenting.methods.centroids import NearestCentroid
from xlcluster.segmenting.methods.contract import NOISE, Fitted, Fitter, Method
from xlcluster.wording import counted

PREFIX = "scikit-learn: "  # of the saved name


def clusterer_method(clusterer: Any) -> Method:
    """From a clusterer, or from the name under which one was saved."""
    is_saved = isinstance(clusterer, str)
    title = clusterer.removeprefix(PREFIX) if is_saved else type(clusterer).__name__
    fitter = _ask_for_clusterer if is_saved else partial(ClustererFitter, clusterer)
    return Method(PREFIX + title, f"scikit-learn's {title}", MOST_ROWS, fitter, NearestCentroid)


def _ask_for_clusterer(method: Method, prepared: Prepared, options: Options) -> Fitter:
    raise ClusterError(
        f"These segments came from {method.title}, which a report cannot hold",
        Setting("method", purpose="to say how to refit them"),
        "assign to them as they are",
    )


class ClustererFitter(Fitter):
    """Fits copies of the clusterer, so the caller's own is never changed."""

    def __init__(self, clusterer: Any, method: Method, prepared: Prepared, options: Options):
        super().__init__(method, prepared, options)
        self._clusterer, self._parameters = clusterer, clusterer.get_params()
        has_own_graph = hasattr(self._parameters.get("connectivity"), "shape")
        if has_own_graph or self._parameters.get("metric") == "precomputed":
            raise ClusterError(
                f"{method.title} is given prepared rows, in an order of their own, so a matrix "
                "over your rows would not fit them; give it a function instead."
            )
        names = (name for name in ("n_clusters", "n_components") if self._parameters.get(name))
        self._k_parameter = next(names, None)
        has_starts = any(np.ndim(value) == 2 for value in self._parameters.values())
        self.takes_any_k = self._k_parameter is not None and not has_starts
        if not self.takes_any_k:
            self.own_k = self._own_fit.k
        elif not options.k_range:
            self.own_k = int(self._parameters[self._k_parameter])

    def fit(self, ks: Sequence[int]) -> list[Fitted]:
        if self.takes_any_k:
            return [self._fit(k) for k in ks]
        if list(ks) != [self._own_fit.k]:
            raise ClusterError(
                f"{self.method.title} settles the number of segments itself, and found "
                f"{self._own_fit.k}; leave k out, or change its parameters."
            )
        return [self._own_fit]

    def recluster(self, rows: Ints, k: int) -> Ints:
        points = self.prepared.points
        if self.takes_any_k:
            return self._labels(points[rows], None, k)
        # A method that goes by density would find none in a sample, so fill it up to full size.
        random = generator(crc32(points[rows].tobytes()))
        filling = random.choice(sort_rows(points)[0], max(len(points) - len(rows), 0))
        return self._labels(points[np.append(rows, filling)], None, None)[: len(rows)]

    @cached_property
    def _own_fit(self) -> Fitted:
        return self._fit(None)

    def _fit(self, k: int | None) -> Fitted:
        points, weights = self.prepared.points, self.prepared.weights
        order, _ = sort_rows(points if weights is None else np.column_stack([points, weights]))
        labels = np.empty(len(points), np.int64)
        labels[order] = self._labels(points[order], None if weights is None else weights[order], k)
        clustered = labels != NOISE
        if not 2 <= (count := len(np.unique(labels[clustered]))) <= limits.MAX_K:
            raise RangeError(
                f"{self.method.title} found {counted(count, 'cluster')}, and a report takes 2 to "
                f"{limits.MAX_K}; change its parameters, which apply to the prepared columns."
            )
        rows = self.prepared.only(clustered)
        labels[clustered] = renumbered(rows.points, labels[clustered], rows.weights).labels
        return NearestCentroid.of(self.prepared, labels)

    def _labels(self, points: Floats, weights: Floats | None, k: int | None) -> Ints:
        from sklearn.base import clone
        from sklearn.utils.validation import has_fit_parameter

        clusterer = clone(self._clusterer)
        if k and self._k_parameter:
            clusterer.set_params(**{self._k_parameter: k})
        if self._parameters.get("random_state", 0) is None:
            clusterer.set_params(random_state=self.seed)
        if weights is None:
            labels = clusterer.fit_predict(points)
        elif has_fit_parameter(clusterer, "sample_weight"):
            labels = clusterer.fit_predict(points, sample_weight=weights)
        elif (weights % 1 == 0).all() and weights.sum() <= MOST_ROWS:
            copies = weights.astype(np.int64)
            labels = clusterer.fit_predict(points.repeat(copies, axis=0))[np.cumsum(copies) - 1]
        else:
            raise ClusterError(f"{self.method.title} cannot weigh rows; choose another method.")
        return np.maximum(np.asarray(labels, np.int64), NOISE)  # HDBSCAN has -2 and -3 as well
