"""A column's known values, each counting as many times as its row's weight."""

from math import ceil
from typing import NamedTuple, Self

import numpy as np

from xlcluster.arrays import Floats

_TOO_FEW_TO_TRIM = 4


class Distribution(NamedTuple):
    # Sorted, so that sums come out the same, to the last bit, in any row order.
    values: Floats
    weights: Floats | None = None

    @classmethod
    def of(cls, values: Floats, weights: Floats | None = None) -> Self:
        if weights is None:
            ordered = np.sort(values)  # blanks come last
            return cls(ordered[: ordered.searchsorted(np.nan)])
        counted = ~np.isnan(values) & (weights > 0)
        values, weights = values[counted], weights[counted]
        order = np.lexsort((weights, values))
        return cls(values[order], weights[order])

    def changed_to(self, values: Floats) -> "Distribution":
        """The same rows after a change that keeps their order, such as a log or a cap."""
        return Distribution(values, self.weights)

    @property
    def mass(self) -> float:
        """How many rows it stands for."""
        return len(self.values) if self.weights is None else float(self.weights.sum())

    def sum(self, values: Floats | None = None) -> float:
        """Of its own values, or of others that were worked out from them."""
        values = self.values if values is None else values
        return float((values if self.weights is None else values * self.weights).sum())

    def mean(self, values: Floats | None = None) -> float:
        return self.sum(values) / self.mass if len(self.values) else np.nan

    def moments(self) -> tuple[float, float]:
        """The mean and the population standard deviation."""
        size = float(np.abs(self.values).max()) or 1.0  # squares of 1e200 would not fit a float
        mean = self.mean(scaled := self.values / size)
        return mean * size, float(np.sqrt(self.mean((scaled - mean) ** 2))) * size

    def median(self) -> float:
        if not len(self.values):
            return np.nan
        if self.weights is None:
            lower, upper = (len(self.values) - 1) // 2, len(self.values) // 2
        else:
            reached = np.cumsum(self.weights) / self.mass
            lower, upper = reached.searchsorted([0.5 - 1e-12, 0.5 + 1e-12]).tolist()
        return float(self.values[lower] / 2 + self.values[upper] / 2)

    def trimmed_ends(self, share: float) -> tuple[float, float]:
        """The lowest and highest values inside this share of each end, rounded inwards."""
        if self.weights is None:
            trimmed = _rows_trimmed(len(self.values), share)
            return float(self.values[trimmed]), float(self.values[-1 - trimmed])
        # Weights that average under 1 are shares, not counts of rows.
        reached = np.cumsum(self.weights) / min(float(self.weights.mean()), 1)
        trimmed = _rows_trimmed(reached[-1], share)
        low, high = reached.searchsorted([trimmed + 1e-9, reached[-1] - trimmed - 1e-9])
        return float(self.values[low]), float(self.values[high])


def _rows_trimmed(rows: float, share: float) -> int:
    return ceil(share * (rows - 1)) if rows > _TOO_FEW_TO_TRIM else 0
