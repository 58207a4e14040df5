"""All that is asked of a mixture on one table: its columns, its k, and whether it found groups."""

from functools import cached_property

import numpy as np

from xlcluster.algorithms.mixture.blas import one_blas_thread
from xlcluster.algorithms.mixture.columns import choose_columns, explained_entropy
from xlcluster.algorithms.mixture.em import Estimator
from xlcluster.algorithms.mixture.model import Mixture, memberships_of
from xlcluster.algorithms.mixture.rows import MixedRows
from xlcluster.algorithms.mixture.screening import FEW_ROWS, numbers_lead
from xlcluster.algorithms.mixture.search import MixtureSearch
from xlcluster.algorithms.mixture.valleys import Valleys, valleys
from xlcluster.algorithms.silhouette import silhouette_sweep
from xlcluster.algorithms.trust import separate_islands
from xlcluster.arrays import Floats, Ints, Mask

SEARCH_ROWS = 3000
REFINING_ROWS, REFINING_ROUNDS = 20_000, 5
LAST_K_TRIED = 10
FALLEN = 0.8  # of the best gain: if the last k gains less, the model has found all that there is
DEEP, DIP, SHALLOW = 0.62, 0.7, 0.9  # the heights of valleys
SIGNIFICANT, FAIRLY_SURE, SUGGESTIVE = 2.5, 2.0, 1.0  # standard errors
FEWEST_CATEGORIES = 3
REPEATED = 0.5  # of a category's entropy; about nine rows in ten


class Study:
    """`required` marks the columns that must take part."""

    def __init__(self, rows: MixedRows, required: Mask, seed: int = 0) -> None:
        self._distinct, self._seed = rows.distinct(), seed
        self._screened = self._distinct.sample(SEARCH_ROWS, seed)
        self.columns = choose_columns(self._screened, required, seed)
        self._search = self.columns.search
        if not (used := self.columns.used).all():
            # Start afresh, so that a refit on just these columns gives the same segments.
            self._distinct = rows.select(used).distinct()
            sample = self._distinct.sample(SEARCH_ROWS, seed)
            self._search = choose_columns(sample, used[used], seed).search
        self.distinct_rows = len(self._distinct)

    @one_blas_thread()
    def mixture(self, k: int) -> Mixture:
        """The best that the sample gives, refined on more rows if there are more."""
        mixture = self._search.fit(k).mixture
        if len(self._search.rows) < len(self._distinct):
            mixture = self._refiner.converge(mixture, REFINING_ROUNDS).mixture
        return mixture

    def recluster(self, rows: MixedRows, k: int) -> Ints:
        """The labels that a fresh search gives to other rows of the used columns."""
        search = MixtureSearch(
            rows.distinct(), self._search.votes, self._seed, self._search.fit(k).mixture
        )
        return np.asarray(memberships_of(search.fit(k).mixture, rows).argmax(axis=1))

    def mixture_of(self, rows: MixedRows, labels: Ints, k: int) -> Mixture:
        """The mixture that describes these clusters of the used columns, as they are."""
        order = rows.order(labels)
        return Estimator(rows.take(order), self._search.votes).start(labels[order], k)

    def merits(self, ks: list[int]) -> tuple[Floats, Floats]:
        """The gain in fit over one segment, which favours many, times the root of the silhouette,
        which favours few; and the silhouettes, which are the merits too if nothing is gained."""
        search = self._search
        labellings = [search.fit(k).labels for k in ks]
        scores = silhouette_sweep(search.points, labellings, search.rows.weights)
        silhouettes = np.array([max(score.mean, 1e-4) for score in scores])
        gains = np.array([search.gain(k) for k in ks])
        return gains * np.sqrt(silhouettes) if (gains > 0).any() else silhouettes, silhouettes

    def shares(self, k: int) -> Floats:
        """Of the rows, for each segment."""
        weights = self._search.rows.weights
        return np.asarray(np.bincount(self._search.fit(k).labels, weights, k) / weights.sum())

    def are_islands(self, k: int) -> bool:
        """Whether gaps part all `k` segments by plain distance. A category's steps are no gaps."""
        search = self._search
        if len(search.rows.levels):
            return False
        return separate_islands(search.points, search.fit(k).labels, search.rows.weights)

    def has_natural_groups(self, k: int) -> bool:
        """Whether the valleys are deep beyond doubt, and not just the steps of a category."""
        between = self._valleys(k, strict=True)
        is_sure = between.standard_errors > SIGNIFICANT and self._search.gain(k) > 0
        if not (is_sure and max(between.height, between.highest) < DIP):
            return False
        is_nearly_all = self._search.gain(k) >= FALLEN * max(self._gains)
        return self._gains_fall_off or (between.height < DEEP and is_nearly_all)

    def has_groups(self, k: int) -> bool:
        """Whether `k` segments fit better than one, and have valleys between them: deep ones, or
        shallow ones where more segments would add nothing."""
        between = self._valleys(k, strict=False)
        if self._search.gain(k) <= 0 or between.standard_errors <= SUGGESTIVE:
            return False
        is_deep = between.height < DEEP and between.highest < SHALLOW
        return is_deep or (between.height < SHALLOW and self._gains_fall_off)

    def bears_out(self, k: int) -> bool:
        """Whether a `k` that is known beforehand shows valleys, whatever its gain."""
        between = self._valleys(k, strict=False)
        is_clear = between.standard_errors > FAIRLY_SURE and between.height < SHALLOW
        has_enough_rows = self._search.rows.evidence >= FEW_ROWS  # or any cut could look clear
        return self.has_groups(k) or (is_clear and has_enough_rows and self._gains_fall_off)

    def rests_on_categories(self, k: int) -> bool:
        """Whether most of the telling columns are categories, and `k` segments fit them."""
        numbers, categories = self._search.rows.numbers.shape[1], len(self._search.rows.levels)
        return categories >= FEWEST_CATEGORIES and categories > numbers and self._search.gain(k) > 0

    def repeated_category(self, k: int) -> int | None:
        """Beside enough numbers, a lone category that tells nearly all that the segments do."""
        used = self._screened.select(self.columns.used)
        labels = memberships_of(self._search.fit(k).mixture, used).argmax(axis=1)
        explained = explained_entropy(self._screened, labels)
        is_lone = self._search.votes[self._search.rows.numbers.shape[1] :].sum() < 2
        repeats = numbers_lead(self._screened) and is_lone and explained.max() > REPEATED
        return int(explained.argmax()) if repeats else None

    def _valleys(self, k: int, strict: bool) -> Valleys:
        return valleys(self._search.fit(k), self._search.rows, strict)

    @cached_property
    def _gains(self) -> list[float]:
        return [self._search.gain(k) for k in range(2, LAST_K_TRIED + 1)]

    @property
    def _gains_fall_off(self) -> bool:
        """Slices of a cloud go on fitting better as they get thinner. Groups do not."""
        return self._gains[-1] < FALLEN * max(self._gains)

    @cached_property
    def _refiner(self) -> Estimator:
        rows = self._distinct.sample(REFINING_ROWS, self._seed)
        return Estimator(rows, self._search.votes)
