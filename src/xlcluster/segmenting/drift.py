"""New rows against the saved ones: whether the segments still fit, and who moved."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Self

import numpy as np
import pandas as pd

from xlcluster.algorithms.geometry import distances_from
from xlcluster.arrays import Floats, Ints
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.segmenting.members import match_members, members_in
from xlcluster.wording import format_number

# A change counts when it is both large enough to matter and too large to be chance.
SHIFT_IN_DEVIATIONS = 0.3
GROWTH_IN_SQUARES = 1.3
STANDARD_ERRORS = 4.0
OPTIMISM = 3  # the degrees of freedom that searching for a centroid uses up, found by simulation
LEAST_DEVIATION = 1e-12  # of a feature that was constant


@dataclass(frozen=True)
class Baseline:
    """How a model's own rows lay, each counted once, to tell when new ones lie otherwise."""

    sizes: Ints  # of each cluster
    means: Floats  # of each prepared feature
    deviations: Floats
    mean_square: float  # of the distances to the centroid that the rule for new rows picks
    mean_square_deviation: float
    agreement: float  # the share of the rows whose label that rule reproduces

    @classmethod
    def of(cls, rows: LabelledRows) -> Self:
        points, labels = rows.prepared.points, rows.placement.labels
        predicted = rows.placement.predicted
        # Sorted, so that rounding does not depend on the order of the rows.
        squares = np.sort(distances_from(points, rows.fitted.centroids, predicted)) ** 2
        return cls(
            sizes=np.bincount(labels, minlength=rows.fitted.k),
            means=points.mean(axis=0),
            deviations=points.std(axis=0),
            mean_square=float(squares.mean()),
            mean_square_deviation=float(squares.std()),
            agreement=float(np.mean(predicted == labels)),
        )


@dataclass(frozen=True)
class Drift:
    baseline: Baseline
    members_before: pd.DataFrame | None
    rows: LabelledRows
    row_numbers: Floats  # each new row's cluster number

    @cached_property
    def misfits(self) -> list[str]:
        """How the new rows differ from the saved ones; empty while the segments still fit."""
        new_rows, saved_rows = len(self.rows.prepared.points), int(self.baseline.sizes.sum())
        # The most that chance would move a mean, in standard deviations.
        chance = STANDARD_ERRORS * sqrt(1 / new_rows + 1 / saved_rows)
        return [*self._shifted_columns(chance), *self._grown_distances(chance)]

    def _shifted_columns(self, chance: float) -> list[str]:
        prepared, before = self.rows.prepared, self.baseline
        deviations = np.maximum(before.deviations, LEAST_DEVIATION)
        shifts = (prepared.points.mean(axis=0) - before.means) / deviations
        names = prepared.recipe.feature_names
        return [
            f"{names[index]} is {'higher' if shifts[index] > 0 else 'lower'}"
            for index in np.argsort(-np.abs(shifts))
            if abs(shifts[index]) > max(SHIFT_IN_DEVIATIONS, chance)
        ]

    def _grown_distances(self, chance: float) -> list[str]:
        before, saved_rows = self.baseline, int(self.baseline.sizes.sum())
        # Rows lie closer to centroids that were fitted on them than fresh rows would.
        optimism = OPTIMISM * len(before.sizes)
        expected = before.mean_square * (saved_rows + optimism) / max(saved_rows - optimism, 1)
        alarm = max(GROWTH_IN_SQUARES * expected, expected + chance * before.mean_square_deviation)
        if (now := float(np.mean(self.rows.distances**2))) <= alarm:
            return []
        how_far = "further"
        if expected:
            how_far = f"{format_number(sqrt(now / expected), digits=2)} times as far"
        return [f"rows lie {how_far} from their segment's centre"]

    @cached_property
    def members(self) -> pd.DataFrame | None:
        """Each ID's cluster number and spend, before and now; None if rows cannot be followed."""
        before, identifier = self.members_before, self.rows.identifier
        if before is None or identifier is None:
            return None
        has_spend = self.rows.customers is not None
        now = members_in(self.rows.table, identifier, self.row_numbers, has_spend)
        return match_members(before, now)

    @cached_property
    def changes(self) -> dict[str, pd.DataFrame]:
        """The members who moved, are new, and were lost."""
        if (members := self.members) is None:
            return {}
        new, lost = members["before"].isna(), members["now"].isna()
        moved = ~new & ~lost & (members["before"] != members["now"])
        return {"moved": members[moved], "new": members[new], "lost": members[lost]}
