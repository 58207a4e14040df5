"""The mixture: one model for numbers, categories and blanks, on the columns that tell."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from xlcluster.algorithms import limits
from xlcluster.algorithms.geometry import ascending_order, clustering_of
from xlcluster.algorithms.kmeans import kmeans
from xlcluster.algorithms.mixture.model import memberships_of
from xlcluster.algorithms.mixture.rows import MixedRows
from xlcluster.algorithms.mixture.study import Study
from xlcluster.arrays import Floats, Ints
from xlcluster.errors import ClusterError, RangeError, Setting
from xlcluster.options import Options
from xlcluster.preparing.recipe import Prepared
from xlcluster.progress import announce
from xlcluster.segmenting.methods import mixture_columns
from xlcluster.segmenting.methods.contract import Fitted, Fitter, Method, smallest_size
from xlcluster.segmenting.methods.likeliest import LikeliestSegment

CHOSEN_AMONG = (2, 8)
AS_GOOD, AS_GOOD_AS_SAVED = 0.97, 0.9  # shares of the best merit


def why_no_mixture(prepared: Prepared, options: Options) -> ClusterError | None:
    """What stands in the way of a mixture, if anything."""
    use_kmeans = Setting("method", ("kmeans",))
    weighs = any(feature.weight != 1 for feature in prepared.recipe.features)
    if options.raw or weighs or not all(options.scale.values()):
        cause = "The mixture works out each column's scale and weight for itself"
        return ClusterError(cause, "leave those automatic", use_kmeans)
    if (columns := len(prepared.recipe.clustered)) > limits.MAX_MIXTURE_COLUMNS:
        return RangeError(
            f"The mixture takes at most {limits.MAX_MIXTURE_COLUMNS} columns, not {columns:,}",
            Setting("columns", purpose="to choose some"),
            use_kmeans,
        )
    if (k := options.k or max(options.k_range or (0,))) > limits.MAX_MIXTURE_K:
        cause = f"The mixture finds at most {limits.MAX_MIXTURE_K} segments, not {k}"
        return RangeError(cause, "ask for fewer", use_kmeans)
    return None


class MixtureFitter(Fitter):
    """Chooses its columns at once. What needs all the rows waits until it is asked for."""

    assumes_round_clusters = True
    explanation = (
        "It gives each row a chance of being in each segment, and takes blanks as unknown."
    )

    def __init__(self, method: Method, prepared: Prepared, options: Options) -> None:
        if error := why_no_mixture(prepared, options):
            raise error
        announce("Finding the columns that tell")
        self.method, self.seed = method, options.seed or 0
        self._options, self._given = options, prepared
        self.offered = mixture_columns.offered_columns(prepared, options)
        required = mixture_columns.required_columns(self.offered, options)
        self.study = Study(mixture_columns.rows_of(prepared, self.offered), required, self.seed)
        self._fits: dict[int, Fitted] = {}

    @cached_property
    def prepared(self) -> Prepared:  # type: ignore[override]
        recipe = mixture_columns.mixture_recipe(self._given, self.offered, self.study.columns)
        return self._given.under(recipe)

    def fit(self, ks: Sequence[int]) -> list[Fitted]:
        self._fits |= {k: self._fit(k) for k in ks if k not in self._fits}
        return [self._fits[k] for k in ks]

    def recluster(self, rows: Ints, k: int) -> Ints:
        return self.study.recluster(self._rows.take(rows).unweighted(), k)

    def choose_k(self, saved_k: int | None = None) -> tuple[int, str] | None:
        ks, merits, silhouettes = self._candidates
        if not ks:
            return None
        best = merits.max()
        if saved_k and saved_k in ks and merits[ks.index(saved_k)] >= AS_GOOD_AS_SAVED * best:
            return saved_k, "The saved segments had this k, and no other is clearly better."
        k, clearest = ks[np.argmax(merits >= AS_GOOD * best)], ks[silhouettes.argmax()]
        if clearest > k and self.study.are_islands(clearest):
            return clearest, "It has the best silhouette, and clear gaps part all its segments."
        low, high = self._options.k_range or CHOSEN_AMONG
        reason = (
            f"From {low} to {high} segments, it best combines a close fit with little overlap. "
            "The three readings go by plain distance, so they need not agree with a mixture."
        )
        return k, reason

    def has_gaps(self, fitted: Fitted) -> bool:
        has_categories = len(self._rows.levels) > 0  # whose steps would pass for gaps
        is_plain = not has_categories and super().has_gaps(fitted)
        return is_plain or self.study.has_natural_groups(fitted.k)

    def has_best_silhouette(self, k: int) -> bool:
        ks, _, silhouettes = self._candidates
        return k == ks[silhouettes.argmax()]

    @property
    def has_blanks(self) -> bool:
        return bool(np.isnan(self._rows.numbers).any())

    @cached_property
    def _candidates(self) -> tuple[list[int], Floats, Floats]:
        """Each k in range whose segments are all large enough, with its merit and silhouette."""
        rows, (low, high) = len(self._given.points), self._options.k_range or CHOSEN_AMONG
        least = smallest_size(rows, self._options) - 1e-6
        ks = range(low, min(high, self.study.distinct_rows) + 1)
        workable = [k for k in ks if self.study.shares(k).min() * rows >= least]
        return workable, *self.study.merits(workable)

    @cached_property
    def _rows(self) -> MixedRows:
        return mixture_columns.rows_of(self.prepared)

    def _fit(self, k: int) -> Fitted:
        points, weights = self.prepared.points, self.prepared.weights
        mixture = self.study.mixture(k)
        labels = memberships_of(mixture, self._rows).argmax(axis=1)
        if not np.bincount(labels, minlength=k).all():  # the rows hold fewer segments than this
            labels = kmeans(points, k, seed=self.seed, weights=weights).labels
            mixture = self.study.mixture_of(self._rows, labels, k)
        centroids = clustering_of(points, labels, weights).centroids
        order = ascending_order(centroids)
        return LikeliestSegment(
            np.argsort(order)[labels], centroids[order], mixture.reordered(order)
        )
