"""A table's rows with a label each, and what follows from that alone, worked out when asked for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from xlcluster.algorithms.geometry import distances_from
from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.orders.customers import Customers
from xlcluster.preparing.recipe import Prepared
from xlcluster.reading.cells import as_text
from xlcluster.reading.table import Table
from xlcluster.segmenting.explaining.outcome import Outcome, outcome_of
from xlcluster.segmenting.explaining.outliers import Outliers, find_outliers
from xlcluster.segmenting.explaining.profile import Profile, profile_of
from xlcluster.segmenting.methods.contract import NOISE, Fitted, Placement


@dataclass(frozen=True)
class LabelledRows:
    table: Table  # as the Data sheet shows it
    customers: Customers | None  # where the table was made from order lines
    identifier: str | None  # the column that tells the rows apart
    prepared: Prepared  # the rows that have a segment
    noise: Mask  # the table's rows that the method saw, and put in no cluster
    fitted: Fitted
    placement: Placement  # of the prepared rows, in the fit's own clusters
    segment_of_cluster: Ints  # each cluster's index among the segments; merged ones share one

    @classmethod
    def of(
        cls,
        table: Table,
        customers: Customers | None,
        identifier: str | None,
        prepared: Prepared,
        fitted: Fitted,
        labels: Ints | None = None,
    ) -> Self:
        """Place the prepared rows by the fit's rule, unless their `labels` are already known."""
        noise = np.zeros(len(table), bool)
        if labels is not None:
            noise = prepared.aligned(labels == NOISE, False)
            prepared, labels = prepared.only(labels != NOISE), labels[labels != NOISE]
        placement, unmerged = fitted.place(prepared, labels), np.arange(fitted.k)
        return cls(table, customers, identifier, prepared, noise, fitted, placement, unmerged)

    def regrouped(self, segment_of_cluster: Ints) -> Self:
        """With the clusters in the segments' order, and merged as they are."""
        if np.array_equal(segment_of_cluster, self.segment_of_cluster):
            return self  # with all that it has worked out
        return replace(self, segment_of_cluster=segment_of_cluster)

    @property
    def k(self) -> int:
        return int(self.segment_of_cluster.max()) + 1

    @cached_property
    def labels(self) -> Ints:
        """Each prepared row's index among the segments."""
        return self.segment_of_cluster[self.placement.labels]

    @cached_property
    def table_labels(self) -> Ints:
        """The same along all the table's rows, with -1 for a row that has no segment."""
        return self.prepared.aligned(self.labels, -1)

    @property
    def second_choices(self) -> Ints:
        """The next best segment of each prepared row on a border, and -1 for the others."""
        seconds = np.append(self.segment_of_cluster, -1)[self.placement.second_choices]
        return np.where(seconds == self.labels, -1, seconds)

    @cached_property
    def distances(self) -> Floats:
        """From each prepared row to its own cluster's centroid."""
        return distances_from(self.prepared.points, self.fitted.centroids, self.placement.labels)

    @cached_property
    def profile(self) -> Profile:
        prepared = self.prepared
        weights = None if prepared.weights is None else prepared.aligned(prepared.weights, 0)
        decisions, outcome = prepared.recipe.decisions, prepared.recipe.outcome
        return profile_of(prepared.table, decisions, self.table_labels, self.k, weights, outcome)

    @cached_property
    def outcome(self) -> Outcome | None:
        return outcome_of(self.profile)

    @cached_property
    def outliers(self) -> Outliers:
        return find_outliers(self.prepared.points, self.placement.labels)

    def by_segment(self, values: Floats) -> Floats:
        """A figure or a point for each cluster, averaged by size where clusters were merged."""
        sizes = np.maximum(np.bincount(self.placement.labels, minlength=self.fitted.k), 1)
        parts = (self.segment_of_cluster == np.arange(self.k)[:, None]) * sizes
        return np.asarray(parts / parts.sum(axis=1, keepdims=True) @ values)

    @property
    def centroids(self) -> Floats:
        return self.by_segment(self.fitted.centroids)

    def typical_rows(self, segment: int, count: int) -> Ints:
        """The table rows nearest to a segment's centroid."""
        members = np.flatnonzero(self.labels == segment)
        if len(members) > count:  # sorting them all would be slow
            distances = self.distances[members]
            members = members[distances <= np.partition(distances, count)[count]]
        closest = members[np.argsort(self.distances[members], kind="stable")[:count]]
        return np.flatnonzero(self.prepared.used)[closest]

    def titles(self, rows: Ints) -> list[str]:
        """How to find these rows of the table: by their ID, or else by their row number."""
        by_number = [f"Row {row + 1}" for row in self.table.grid_rows[rows]]
        if self.identifier is None:
            return by_number
        ids = self.table.cells(self.identifier).iloc[rows]
        choices = zip(ids.tolist(), ids.notna(), by_number, strict=True)
        return [as_text(value) if known else number for value, known, number in choices]
