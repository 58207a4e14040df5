"""The figures of one column of numbers in each segment."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Ints
from xlcluster.preparing.distribution import Distribution
from xlcluster.preparing.features import Feature
from xlcluster.reading.table import Table

SAMPLE_ROWS = 2000  # from which columns are correlated


@dataclass(frozen=True, eq=False)
class Statistics:
    """An array has a figure for each segment, and a single number is everyone's."""

    means: Floats
    medians: Floats
    totals: Floats
    deviations: Floats  # of an outcome alone, which needs them for its intervals
    zeros: Floats  # the share of values that are 0
    evidence: Floats  # how many independent rows the figures are worth
    mean: float
    median: float
    # In standard deviations of the prepared values: how far each segment's rows lie from
    # everyone's, and how far its mean lies from the overall mean. With logs, the two differ.
    scores: Floats
    mean_gaps: Floats
    strength: float  # the share of its variation that lies between the segments
    unit_vector: Floats  # of a sample of its values; the dot product of two is their correlation

    @property
    def shares(self) -> Floats:
        return self.totals / float(self.totals.sum())


@dataclass(frozen=True)
class Members:
    """The rows of each segment."""

    rows: list[Ints]  # of each segment
    everyone: Ints  # the rows of all the segments
    weights: Floats | None  # of every row of the table
    are_counts: bool  # each row stands for that many observed ones, unlike a survey's weights
    sample: Ints  # of `everyone`

    @classmethod
    def of(cls, labels: Ints, k: int, weights: Floats | None, table: Table, by: list[str]) -> Self:
        """The columns `by` order the rows, so that the sample is the same in any row order."""
        ends = np.cumsum(np.bincount(labels + 1, minlength=k + 1))
        # NumPy sorts short integers by counting, which is several times as quick.
        rows = np.split(np.argsort(labels.astype(np.int16), kind="stable"), ends[:-1])[1:]
        sample = everyone = np.flatnonzero(labels >= 0)
        are_counts = weights is None or bool((weights[sample] % 1 == 0).all())
        if len(sample) > SAMPLE_ROWS:
            keys = pd.util.hash_pandas_object(table.frame[by], index=False).to_numpy()[sample]
            sample = sample[np.argsort(keys)[:: len(sample) // SAMPLE_ROWS]]
        return cls(rows, everyone, weights, are_counts, sample)

    @property
    def sizes(self) -> Ints:
        return np.array([len(rows) for rows in self.rows])

    @property
    def masses(self) -> Floats:
        if self.weights is None:
            return self.sizes.astype(float)
        return np.array([np.sort(self.weights[rows]).sum() for rows in self.rows])

    def statistics(self, feature: Feature, values: Floats, is_outcome: bool) -> Statistics:
        groups = [self._distribution(feature, values, rows) for rows in self.rows]
        everyone = self._distribution(feature, values, self.everyone)
        masses, totals = np.array([(group.mass, group.sum()) for group in groups]).T
        mass, mean = masses.sum() or 1.0, everyone.mean()
        # Scores come from the logged and capped values, so that one absurd value marks no segment.
        prepared = [group.changed_to(feature.transform(group.values)) for group in groups]
        prepared_totals = np.array([group.sum() for group in prepared])
        centre = prepared_totals.sum() / mass
        squares = sum(group.sum((group.values - centre) ** 2) for group in prepared)
        spread = np.sqrt(squares / mass) or 1.0
        with np.errstate(invalid="ignore"):  # a segment may have no value
            means, centres = totals / masses, prepared_totals / masses
        scores = np.where(masses > 0, (centres - centre) / spread, 0).round(9)
        mean_gaps = feature.transform(means) - feature.transform(np.array([mean]))
        return Statistics(
            means=means,
            medians=np.array([group.median() for group in groups]),
            totals=totals,
            deviations=np.array([_deviation(group) for group in groups if is_outcome]),
            zeros=np.array([_share_of_zeros(group) for group in groups]),
            evidence=np.array([self._evidence(group) for group in groups]),
            mean=mean,
            median=everyone.median(),
            scores=scores,
            mean_gaps=np.where(masses > 0, mean_gaps / spread, 0),
            strength=float(masses @ scores**2 / mass),
            unit_vector=self._unit_vector(feature, values[self.sample]),
        )

    def _distribution(self, feature: Feature, values: Floats, rows: Ints) -> Distribution:
        own = values[rows]
        if self.weights is not None:
            return Distribution.of(own, self.weights[rows])
        if feature.level is None:
            return Distribution.of(own)
        # A level is only ever 0 or 1, and counting those is quicker than sorting them.
        counts = np.array([np.count_nonzero(own == 0), np.count_nonzero(own == 1)], float)
        return Distribution(np.array([0.0, 1.0])[counts > 0], counts[counts > 0])

    def _evidence(self, group: Distribution) -> float:
        """Under a survey's weights, Kish's effective sample size."""
        if self.are_counts or group.weights is None or not group.mass:
            return float(group.mass)
        return group.mass**2 / group.sum(group.weights)

    def _unit_vector(self, feature: Feature, values: Floats) -> Floats:
        is_known = ~np.isnan(values)
        weights = is_known * (1.0 if self.weights is None else self.weights[self.sample])
        prepared = np.where(is_known, feature.transform(values), 0)
        centred = (prepared - weights @ prepared / (weights.sum() or 1)) * np.sqrt(weights)
        return np.asarray(centred / (np.linalg.norm(centred) or 1))


def _share_of_zeros(group: Distribution) -> float:
    first, end = (group.values.searchsorted(0, side) for side in ("left", "right"))
    zeros = end - first if group.weights is None else group.weights[first:end].sum()
    return float(zeros / (group.mass or 1))


def _deviation(group: Distribution) -> float:
    with np.errstate(over="ignore"):
        return float(np.sqrt(group.mean((group.values - group.mean()) ** 2)))
