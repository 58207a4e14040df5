"""The lesson's three readings of k (elbow, silhouette, business), and the choice among them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlcluster.algorithms import limits
from xlcluster.algorithms.geometry import clustering_of, count_distinct
from xlcluster.algorithms.silhouette import Silhouette, silhouette_sweep
from xlcluster.arrays import Floats, Ints
from xlcluster.errors import ClusterError
from xlcluster.options import Options
from xlcluster.progress import announce
from xlcluster.segmenting.methods.contract import NOISE, Fitted, Fitter, smallest_size
from xlcluster.wording import counted

# A few key accounts hold at least this share of the value, and this times their share of the rows.
KEY_SHARE, KEY_LIFT = 0.1, 3
LAST_K_SHOWN = 10
SILHOUETTE_TIE = 0.02  # a saved k gives way only to one that is better by more than this


class Trial(NamedTuple):
    fitted: Fitted
    silhouette: Silhouette  # of the rows that are not noise

    @property
    def k(self) -> int:
        return self.fitted.k

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.fitted.labels[self.fitted.labels != NOISE])


class Choice(NamedTuple):
    fitted: Fitted
    reason: str


@dataclass(frozen=True)
class Search:
    """One method's fits for each k. Nothing is fitted until it is asked for."""

    fitter: Fitter
    options: Options
    business_range: tuple[int, int]
    saved_k: int | None = None  # of the segments that are being refitted
    likely_k: int | None = None  # that the analysis reads from its own evidence
    worth: Floats | None = None  # of each row

    @cached_property
    def choice(self) -> Choice:
        limits.check_k(self._given_k or 2, self._distinct_rows)
        if k := self._given_k:
            announce(f"Finding {k} segments")
            reason = f"{self._who_gave_k} this number."
        elif methods_own := self.fitter.choose_k(self.saved_k):
            k, reason = methods_own
        else:
            return self._choose()
        return Choice(self.fitter.fit([k])[0], reason)

    @property
    def min_size(self) -> int:
        return smallest_size(len(self.fitter.prepared.points), self.options)

    @cached_property
    def trials(self) -> list[Trial]:
        """k = 2..10, the business range, and the neighbours of a k that was given."""
        low, high = self.business_range
        limits.check_k(high, distinct_rows=limits.MAX_K)  # a range may reach past a small table
        wanted = {*range(2, LAST_K_SHOWN + 1), *range(low, high + 1)}
        if given := self._given_k:
            wanted = wanted | {given - 1, given, given + 1} if self.fitter.takes_any_k else {given}
        ks = sorted(k for k in wanted if 2 <= k <= min(self._distinct_rows, limits.MAX_K))
        announce(f"Trying 2 to {ks[-1]} segments")
        fits = self.fitter.fit(ks)
        announce("Scoring each with the silhouette")
        clustered = np.all([fit.labels != NOISE for fit in fits], axis=0)
        rows = self.fitter.prepared.only(clustered)
        scores = silhouette_sweep(
            rows.points, [fit.labels[clustered] for fit in fits], rows.weights
        )
        return list(map(Trial, fits, scores))

    def known_silhouette(self, labels: Ints) -> Silhouette | None:
        """That of these labels, if choosing k has already worked it out."""
        for trial in [] if self._given_k else self.trials:
            if np.array_equal(trial.fitted.labels, labels):
                return trial.silhouette
        return None

    @cached_property
    def inertias(self) -> dict[int, float]:
        def inertia(labels: Ints) -> float:
            rows = self.fitter.prepared.only(labels != NOISE)
            return clustering_of(rows.points, labels[labels != NOISE], rows.weights).inertia

        one_cluster = np.where(self.choice.fitted.labels == NOISE, NOISE, 0)
        by_k = {1: one_cluster} | {trial.k: trial.fitted.labels for trial in self.trials}
        return {k: inertia(labels) for k, labels in by_k.items()}

    @property
    def elbow(self) -> int:
        """The k at which the inertia lies furthest below the line from its first to its last."""
        ks = [k for k in self.inertias if k <= max(LAST_K_SHOWN, self.trials[0].k)]
        curve = np.array([self.inertias[k] for k in ks])
        sag = np.linspace(curve[0], curve[-1], len(ks)) - curve
        return ks[1 + int(sag[1:].argmax())]

    @property
    def _given_k(self) -> int | None:
        is_open = not (self.options.k_range or self.options.min_size)
        return self.options.k or self.fitter.own_k or (self.likely_k if is_open else None)

    @property
    def _who_gave_k(self) -> str:
        if self.options.k:
            return "You asked for"
        return "The method settled on" if self.fitter.own_k else "The purchases point to"

    @cached_property
    def _distinct_rows(self) -> int:
        return count_distinct(self.fitter.prepared.points)

    def _choose(self) -> Choice:
        """The best silhouette in the business range, unless the data clearly asks for another k."""
        low, high = self.business_range
        ranked = sorted(self.trials, key=lambda trial: -trial.silhouette.mean)
        in_range = [trial for trial in ranked if low <= trial.k <= high]
        workable = [trial for trial in ranked if self._is_workable(trial)]
        best = next((trial for trial in workable if low <= trial.k <= high), None)
        if best is None:
            return self._fallback(in_range, [trial for trial in workable if trial.k < low])
        sized = "" if best is in_range[0] else f" of at least {counted(self.min_size, 'row')} each"
        reason = f"It has the best silhouette from {low} to {high} segments{sized}."
        if self.options.k_range:  # a range that was given is never left
            workable = [trial for trial in workable if low <= trial.k <= high]
        better = (trial for trial in workable if trial.silhouette.mean > best.silhouette.mean)
        if separated := next((each for each in better if self.fitter.has_gaps(each.fitted)), None):
            best = separated
            reason = "Its silhouette beats the business range, and gaps separate its segments."
        saved = next((trial for trial in workable if trial.k == self.saved_k), None)
        if saved and saved.silhouette.mean >= best.silhouette.mean - SILHOUETTE_TIE:
            best, reason = saved, "The saved segments had this k, and no other is clearly better."
        return Choice(best.fitted, reason)

    def _is_workable(self, trial: Trial) -> bool:
        """Whether every segment is large enough, or else is a few key accounts."""
        large = trial.sizes >= self.min_size
        if self.worth is not None and not self.options.min_size:
            totals = np.bincount(trial.fitted.labels, self.worth)
            least = np.maximum(KEY_SHARE, KEY_LIFT * trial.sizes / trial.sizes.sum())
            large |= totals >= least * totals.sum()
        return bool(large.all())

    def _fallback(self, in_range: list[Trial], fewer: list[Trial]) -> Choice:
        """When every k in the business range leaves a segment too small."""
        rows = counted(self.min_size, "row")
        if fewer and not self.options.k_range:
            return Choice(fewer[0].fitted, f"More segments would leave one with fewer than {rows}.")
        if self.options.min_size:
            raise ClusterError(
                f"Every number of segments that was tried leaves one with fewer than {rows}; "
                "lower the smallest size, or give the number of segments."
            )
        if self.options.k_range and not in_range:
            limits.check_k(self.business_range[0], self._distinct_rows)
        reason = f"Every k leaves a segment under {rows}; this one has the best silhouette."
        return Choice((in_range or self.trials)[0].fitted, reason)
