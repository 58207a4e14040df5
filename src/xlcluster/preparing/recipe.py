"""A fitted preparation, which turns any table with the same columns into a matrix."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from xlcluster.arrays import Floats, Mask
from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, RangeError
from xlcluster.options import Use, name_key
from xlcluster.preparing.features import Feature, latest_day
from xlcluster.preparing.levels import levels_of
from xlcluster.preparing.roles import Kind
from xlcluster.preparing.row_weights import row_weights
from xlcluster.reading.table import Table

LARGEST = 1e150
ENOUGH_VALUES = 6  # as where each respondent is asked only part of a long questionnaire


@dataclass(frozen=True)
class Decision:
    """What is done with one column, and why."""

    name: str
    kind: Kind
    use: Use
    reason: str
    features: tuple[Feature, ...] = ()  # none for a column that is ignored
    outcome: bool = False  # it is the outcome or gives it away, so no method may cluster on it
    is_value: bool = False  # the user named it as what a row is worth
    blanks_note: str = ""  # what its blanks become, which depends on the method

    @property
    def why(self) -> str:
        return f"{self.reason} {self.blanks_note}".rstrip()

    @property
    def is_category(self) -> bool:
        return bool(self.features) and self.features[0].level is not None

    @property
    def log(self) -> bool:
        return self.use == "use" and self.features[0].log_unit is not None

    @property
    def weight(self) -> float:
        return self.features[0].weight if self.features else 1.0

    def values(self, table: Table) -> Iterator[Floats]:
        """Each feature's values in their own units, for every row of the table."""
        name = table.find(self.name)
        column, first = table.columns[name], self.features[0]
        if not table.filled[name].any():
            return (np.full(len(table), np.nan) for _ in self.features)
        if first.level is not None:
            levels, features = levels_of(column), self.features
            if name in table.numbers:  # a model may have saved "3 stars" as a level
                features = tuple(replace(f, level=str(f.level).split(" ")[0]) for f in features)
            return (feature.values(levels) for feature in features)
        if column.dtype.kind != ("M" if first.since else "f"):
            example = table.cells(table.settled(name)).dropna().iloc[0]
            raise ClusterError(
                f"Column '{name}' should hold {'dates' if first.since else 'numbers'}, but holds "
                f"'{example}'; correct that column."
            )
        return iter([first.values(column)])


def usable_rows(table: Table, clustered: list[Decision]) -> Mask:
    """The rows with a value in half of the clustered columns, or in enough to place them."""
    value_counts = np.zeros(len(table), np.int16)
    for decision in clustered:
        value_counts += table.filled[table.find(decision.name)]
    return value_counts >= ceil(min(len(clustered) / 2, ENOUGH_VALUES))


def own_levels(ratings: Floats) -> Floats:
    """Each row's mean over the ratings [column, row] that it has."""
    return np.asarray(np.nansum(ratings, axis=0) / np.maximum(np.isfinite(ratings).sum(axis=0), 1))


@dataclass(frozen=True)
class Recipe:
    decisions: tuple[Decision, ...]
    row_weight: str | None = None  # the column that says how many times each row counts
    assumptions: tuple[Assumption, ...] = ()  # about the columns
    outcome: str | None = None  # the column that the segments are judged on
    numbers_first: bool = False  # among the clustered columns, as a mixture needs them

    @property
    def clustered(self) -> list[Decision]:
        used = [decision for decision in self.decisions if decision.use == "use"]
        return sorted(used, key=lambda each: each.is_category) if self.numbers_first else used

    @property
    def features(self) -> list[Feature]:
        return [feature for decision in self.clustered for feature in decision.features]

    @property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def values(self, table: Table) -> Iterator[tuple[Feature, Floats]]:
        for decision in self.clustered:
            yield from zip(decision.features, decision.values(table), strict=True)

    def apply(self, table: Table) -> "Prepared":
        """The matrix of the rows that have enough values."""
        used = usable_rows(table, self.clustered)
        points = np.empty((np.count_nonzero(used), len(self.features)))
        rows = slice(None) if used.all() else used
        ratings = [next(d.values(table)) for d in self.clustered if d.features[0].is_centred]
        levels = own_levels(np.array(ratings)) if ratings else 0.0
        for index, (feature, values) in enumerate(self.values(table)):
            if feature.usual_rating is not None:
                values = values - levels + feature.usual_rating
            points[:, index] = feature.transform(values[rows])
        weights = row_weights(table, self.row_weight)
        return Prepared(points, used, self, table, None if weights is None else weights[used])

    def for_new_rows(self, table: Table) -> Self:
        """With days counted to this table's latest, if that is later than the saved day.

        Otherwise every customer would seem to have ordered later, as the calendar moves on.
        """
        decisions = list(self.decisions)
        for index, decision in enumerate(decisions):
            feature, column = decision.features[0], table.frame[table.find(decision.name)]
            if feature.since and column.dtype.kind == "M" and column.notna().any():
                later = replace(feature, since=max(feature.since, latest_day(column)))
                decisions[index] = replace(decision, features=(later,))
        is_weighted = self.row_weight and name_key(self.row_weight) in map(name_key, table.names)
        row_weight = self.row_weight if is_weighted else None
        return replace(self, decisions=tuple(decisions), row_weight=row_weight)

    def restore(self, points: Floats) -> Floats:
        """Prepared points, such as centroids, in the data's own units."""
        pairs = zip(self.features, points.T, strict=True)
        return np.column_stack([feature.restore(column) for feature, column in pairs])


@dataclass(frozen=True)
class Prepared:
    points: Floats  # one row for each table row that is used
    used: Mask
    recipe: Recipe
    table: Table
    weights: Floats | None = None  # of the used rows

    def __post_init__(self) -> None:
        if max(self.points.max(initial=0), -self.points.min(initial=0)) > LARGEST:
            raise RangeError(
                f"Numbers above {LARGEST:g} are too large to square; scale them first."
            )

    def only(self, kept: Mask) -> Self:
        """With just these of the used rows."""
        if kept.all():
            return self
        weights = None if self.weights is None else self.weights[kept]
        used = self.aligned(kept, False)
        return replace(self, points=self.points[kept], used=used, weights=weights)

    def under(self, recipe: Recipe) -> "Prepared":
        """These rows by another recipe for the same table, as far as it can use them."""
        prepared = recipe.apply(self.table)
        return prepared.only(self.used[prepared.used])

    def aligned(self, values: NDArray[Any], missing: object) -> NDArray[Any]:
        """Values of the used rows, laid out along all the table's rows."""
        aligned = np.full(len(self.used), missing, dtype=values.dtype)
        aligned[self.used] = values
        return aligned
