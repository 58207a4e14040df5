"""The fit of every method whose new rows join the nearest centroid."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from xlcluster.algorithms.geometry import clustering_of, distances_from, nearest
from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.preparing.recipe import Prepared
from xlcluster.segmenting.methods.contract import (
    NOISE,
    Fitted,
    Placement,
    SavedFit,
    ScorecardCells,
)

BORDER = 0.85  # a row is on a border when its own centroid is this share as far as the next


@dataclass(frozen=True)
class NearestCentroid(Fitted):
    @classmethod
    def of(cls, prepared: Prepared, labels: Ints) -> Self:
        clustered = prepared.only(labels != NOISE)
        means = clustering_of(clustered.points, labels[labels != NOISE], clustered.weights)
        return cls(labels, means.centroids)

    @property
    def rule(self) -> str:
        return "joins the segment whose centre is nearest"

    def place(self, prepared: Prepared, labels: Ints | None = None) -> Placement:
        first, first_distances, second, second_distances = nearest(prepared.points, self.centroids)
        if labels is None or np.array_equal(labels, first):
            on_border = first_distances > BORDER * second_distances
            return Placement(first, first, np.where(on_border, second, -1))
        is_nearest = labels == first
        rival_distances = np.where(is_nearest, second_distances, first_distances)
        own_distances = distances_from(prepared.points, self.centroids, labels)
        on_border = own_distances > BORDER * rival_distances
        rivals = np.where(is_nearest, second, first)
        return Placement(labels, first, np.where(on_border, rivals, -1))

    def save(self, numbers: Sequence[int]) -> SavedFit:
        return SavedFit(dict(zip(map(_header, numbers), self.centroids.tolist(), strict=True)))

    @classmethod
    def load(cls, saved: SavedFit, numbers: Sequence[int]) -> Self:
        centroids = [list(map(float, saved.by_feature[_header(number)])) for number in numbers]
        if len(centroids) != sum(header.startswith("Centroid ") for header in saved.by_feature):
            raise ValueError("a segment's row is missing")
        return cls(np.empty(0, np.int64), np.array(centroids))

    def scorecard_formula(self, number: int, cells: ScorecardCells) -> str:
        return f"SQRT(SUMXMY2({cells.typed_point()},{cells.by_feature(_header(number))}))"

    def scorecard_distances(self, point: Floats, blank: Mask) -> Floats:
        return np.asarray(np.linalg.norm(self.centroids - point, axis=1))


def _header(number: int) -> str:
    return f"Centroid {number}"
