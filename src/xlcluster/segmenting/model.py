"""The fitted model: all that is needed to put this month's rows, or the next's, into segments."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from xlcluster.arrays import Ints
from xlcluster.errors import ClusterError
from xlcluster.options import Options, name_key
from xlcluster.preparing.plan import check_rows
from xlcluster.preparing.recipe import Recipe
from xlcluster.preparing.value import with_named_value
from xlcluster.progress import announce
from xlcluster.reading.table import Reading, Table
from xlcluster.segmenting.analyses.base import Analysis
from xlcluster.segmenting.drift import Baseline, Drift
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.segmenting.methods.contract import Fitted, Method
from xlcluster.segmenting.result import Result
from xlcluster.segmenting.segments import Segment, merge_namesakes


@dataclass(frozen=True)
class Model:
    analysis: Analysis
    options: Options  # those that are saved
    reading: Reading  # how its table was read
    recipe: Recipe  # of the clustered columns alone
    method: Method
    fitted: Fitted
    clusters: tuple[Segment, ...]  # the number and name of each of the fit's clusters
    baseline: Baseline
    identifier: str | None = None
    members: pd.DataFrame | None = None  # each saved row's id and cluster number

    @cached_property
    def _merged(self) -> tuple[tuple[Segment, ...], Ints]:
        return merge_namesakes(self.clusters)

    @property
    def segments(self) -> tuple[Segment, ...]:
        """In order of number. Clusters that the user gave one name are one segment."""
        return self._merged[0]

    @property
    def segment_of_cluster(self) -> Ints:
        return self._merged[1]

    @property
    def saved_sizes(self) -> Ints:
        return np.bincount(self.segment_of_cluster, self.baseline.sizes).astype(np.int64)

    def apply(self, table: Table, options: Options = Options()) -> Result:
        """Put a table's rows, or an export's customers, into these segments."""
        announce("Assigning rows to the saved segments")
        subjects = self.analysis.subjects(table, options.over(self.options), self.reading)
        check_rows(subjects.table)
        self.analysis.check_new_rows(subjects, self.reading, self.members)
        recipe = self.recipe.for_new_rows(subjects.measures)
        valued = with_named_value(recipe, subjects.measures, self.options.value)
        prepared = valued.apply(subjects.measures)
        self._check_columns(subjects.measures)
        if not prepared.used.any():
            raise ClusterError(
                "No row has enough values to be assigned; fill in the saved columns."
            )
        identifier = subjects.table.names[0] if subjects.customers else None
        with suppress(ClusterError):
            identifier = self.identifier and subjects.table.find(self.identifier)
        rows = LabelledRows.of(
            subjects.table, subjects.customers, identifier, prepared, self.fitted
        )
        result = Result(replace(self, recipe=recipe), rows.regrouped(self.segment_of_cluster))
        result.drift = Drift(self.baseline, self._members_now, result.rows, result.row_numbers)
        return result

    def refit_options(self, options: Options, table: Table) -> Options:
        """The saved options, columns, logs and weights, wherever `options` leaves them open."""
        saved = self.options
        if not self.analysis.takes_order_lines:
            saved = saved.only_for(table.names)
        if options.columns or options.raw:
            saved = replace(saved, use={}, log={}, scale={}, weights={})
        else:
            features = {decision.name: decision.features[0] for decision in self.recipe.decisions}
            saved = replace(
                saved,
                log={name: each.log_unit is not None for name, each in features.items()},
                scale={name: False for name, each in features.items() if not each.is_scaled},
                weights={name: each.weight for name, each in features.items() if each.weight != 1},
            )
        names = (decision.name for decision in self.recipe.decisions)
        columns = tuple(name for name in names if name_key(name) != name_key(options.outcome or ""))
        return options.over(replace(saved, columns=columns, method=self.method.name))

    @property
    def _members_now(self) -> pd.DataFrame | None:
        """The saved members, under their segment's number if their cluster has been merged."""
        if self.members is None or len(self.segments) == len(self.clusters):
            return self.members
        pairs = zip(self.clusters, self.segment_of_cluster, strict=True)
        numbers = {cluster.number: self.segments[index].number for cluster, index in pairs}
        return self.members.assign(number=self.members["number"].map(numbers))

    def _check_columns(self, table: Table) -> None:
        for decision in self.recipe.decisions:
            if len(table) > 1 and table.frame[table.find(decision.name)].isna().all():
                raise ClusterError(
                    f"Column '{decision.name}' is empty, and the segments need it; fill it in."
                )
