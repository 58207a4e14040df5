"""The search for the best mixture of k segments.

Like k-means, a mixture stops in the optimum nearest to its start. It is started from k-means on
several views of the rows, each of which suits another kind of table, and the best start goes on.
"""

from functools import cached_property

import numpy as np

from xlcluster.algorithms.kmeans import quick_kmeans
from xlcluster.algorithms.mixture.blas import one_blas_thread
from xlcluster.algorithms.mixture.em import Estimator, MixtureFit
from xlcluster.algorithms.mixture.model import Mixture
from xlcluster.algorithms.mixture.rows import MixedRows
from xlcluster.arrays import Floats, Ints

TRIAL_ROUNDS, HASTY_ROUNDS = 10, 4  # each start gets so many to show its promise
DOUBT = 0.5  # how much the entropy of the memberships counts against a start


class MixtureSearch:
    """Mixtures of one sample of distinct rows. Each k is fitted once, whatever else is asked.

    On a resample it tries less, and the whole sample's mixture is a `rival` to its own starts.
    """

    def __init__(
        self, rows: MixedRows, votes: Floats, seed: int, rival: Mixture | None = None
    ) -> None:
        self.rows, self.votes, self.seed, self.rival = rows, votes, seed, rival
        self.estimator = Estimator(rows, votes)
        self._fits: dict[int, MixtureFit] = {}

    @one_blas_thread()
    def fit(self, k: int) -> MixtureFit:
        if k not in self._fits:
            start = self._best_start(k)
            fit = self.estimator.converge(start.mixture)
            self._fits[k] = fit if fit.is_whole else start
        return self._fits[k]

    def gain(self, k: int) -> float:
        """How much better than one segment `k` of them fit, in half the BIC a row."""
        rows, votes = self.rows, self.estimator.level_votes
        chances = (votes * (1 - 1 / rows.levels[rows.category_of_level])).sum()
        numbers = rows.numbers.shape[1]
        parameters = 1 + chances + numbers + (numbers > 0)  # a share, and a spread if any
        penalty = (k - 1) * parameters * np.log(rows.evidence) / (2 * rows.evidence)
        return float(self.fit(k).log_likelihood - self.fit(1).log_likelihood - penalty)

    @cached_property
    def points(self) -> Floats:
        """The rows as k-means would have them: a blank at the mean, and twins sharing a weight."""
        return np.hstack([self._numbers, self._levels])

    def _best_start(self, k: int) -> MixtureFit:
        if k == 1:
            return self._trial(np.zeros(len(self.rows), np.int64), 1)
        trials = self._trials(k)
        return max([trial for trial in trials if trial.is_whole] or trials, key=self._merit)

    def _trials(self, k: int) -> list[MixtureFit]:
        trials = [self._trial(self._kmeans(view, k), k) for view in self._views(k)]
        last = self.estimator.converge(self.rival, HASTY_ROUNDS) if self.rival else self._pruned(k)
        return [*trials, last]

    def _views(self, k: int) -> list[Floats]:
        views = [self.points]
        if self._numbers.shape[1] > 1:  # undo what moves together, such as the size of the wallet
            views.append(np.hstack([self._whitened, self._levels]))
            if self._levels.size:
                views += [self._numbers, self._whitened]  # categories can trap a start
        if self.points.shape[1] > k:  # many columns hide the few directions that matter
            views.append(self._components[:, :k])
        return views

    def _pruned(self, k: int) -> MixtureFit:
        """Start with too many segments, and drop those that the others can best stand in for."""
        many = k + max(2, k // 2)
        fit = self._trial(self._kmeans(self.points, many), many)
        for count in range(many, k, -1):
            others = np.log(np.maximum(1 - fit.assignment.memberships, 1e-12))
            losses = np.log1p(-fit.mixture.shares) - self.estimator.mean(others)
            kept = fit.mixture.reordered(np.delete(np.arange(count), losses.argmin()))
            fit = self.estimator.converge(kept._replace(shares=kept.shares / kept.shares.sum()), 3)
        return fit

    def _trial(self, labels: Ints, k: int) -> MixtureFit:
        return self.estimator.converge(
            self.estimator.start(labels, k), HASTY_ROUNDS if self.rival else TRIAL_ROUNDS
        )

    def _kmeans(self, view: Floats, k: int) -> Ints:
        return quick_kmeans(view, self.rows.weights, min(k, len(view)), self.seed)

    def _merit(self, fit: MixtureFit) -> float:
        """The likelihood less the doubt over rows' segments, which marks down a core and a halo."""
        memberships = fit.assignment.memberships
        certainty = (memberships * np.log(np.maximum(memberships, 1e-300))).sum(axis=0)
        return fit.log_likelihood + DOUBT * float(self.estimator.mean(certainty))

    @cached_property
    def _numbers(self) -> Floats:
        return np.asarray(self.rows.filled.T * np.sqrt(self.estimator.number_votes), order="C")

    @cached_property
    def _levels(self) -> Floats:
        """Scaled so that a category varies as much as one number."""
        rows, shares = self.rows, self.estimator.level_shares
        variances = rows.category_totals(shares * (1 - shares)) / self.estimator.level_votes
        offsets = rows.indicators.T - shares * rows.category_totals(rows.indicators.T)
        return np.asarray(offsets / np.sqrt(variances + 1e-12))

    @cached_property
    def _whitened(self) -> Floats:
        return self._principal(self.rows.filled.T, self.estimator.blur)

    @cached_property
    def _components(self) -> Floats:
        return self._principal(self.points, np.full(self.points.shape[1], 1e-9))

    def _principal(self, points: Floats, blur: Floats) -> Floats:
        """The principal components, the widest first, each scaled to the same variance."""
        centred = points - self.estimator.mean(points.T)
        covariance = (centred.T * self.rows.weights) @ centred / self.estimator.total
        variances, directions = np.linalg.eigh(covariance + np.diag(blur))
        return np.asarray(centred @ (directions / np.sqrt(variances))[:, ::-1])
