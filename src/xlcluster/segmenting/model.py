"""The fitted model: all that is needed to put this month's rows, or the next's, into segments."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from xlcluster.arrays import Ints
from xlcluster.errors import ClusterError
from xlcluster.options import Options, name_key
from xlcluster.preparing.plan import check_rows, prepare
from xlcluster.preparing.recipe import Recipe
from xlcluster.preparing.value import with_named_value
from xlcluster.progress import announce
from xlcluster.reading.table import Reading, Table
from xlcluster.segmenting.analyses.base import Analysis
from xlcluster.segmenting.drift import Baseline, Drift
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.segmenting.members import ReadMembers, no_members
from xlcluster.segmenting.methods.contract import Fitted, Method
from xlcluster.segmenting.result import Result
from xlcluster.segmenting.segments import Segment, merge_by_name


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
    # What the segments were judged on, whether the user named these columns or they were evident.
    value: tuple[str, ...] = ()
    outcome: str | None = None
    read_members: ReadMembers = no_members  # each saved row's ID and cluster number

    @cached_property
    def _merged(self) -> tuple[tuple[Segment, ...], Ints]:
        return merge_by_name(self.clusters)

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
        self.analysis.check_new_rows(subjects, self.reading, self.read_members)
        recipe = self.recipe.for_new_rows(subjects.measures)
        described = with_named_value(recipe, subjects.measures, self.value)
        described = _with_outcome(described, subjects.measures, self.outcome)
        prepared = described.apply(subjects.measures)
        self._check_columns(subjects.measures)
        if not prepared.used.any():
            raise ClusterError(
                "No row has enough values to be assigned; fill in the saved columns."
            )
        identifier = subjects.customer_column or _column_named(subjects.table, self.identifier)
        rows = LabelledRows.of(
            subjects.table, subjects.customers, identifier, prepared, self.fitted
        )
        model = replace(self, recipe=recipe, read_members=no_members)
        result = Result(model, rows.regrouped(self.segment_of_cluster))
        members = self._members_by_segment()
        result.drift = Drift(self.baseline, members, result.rows, result.row_numbers)
        return result

    def refit_options(self, options: Options, table: Table) -> Options:
        """The saved options, columns, logs and weights, wherever `options` leaves them open."""
        saved = self.options
        if not self.analysis.takes_order_lines:
            saved = saved.only_for(table.names)
            # These only judge the segments, and may not be known yet for the new rows.
            if not all(_is_filled_in(table, name) for name in saved.value):
                saved = replace(saved, value=())
            if not _is_filled_in(table, saved.outcome):
                saved = replace(saved, outcome=None)
        is_no_longer_raw = saved.raw and options.raw is False
        if options.columns or options.raw or is_no_longer_raw:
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

    def _members_by_segment(self) -> pd.DataFrame | None:
        """The saved members, under their segment's number. One that no cluster has is blank."""
        if (members := self.read_members()) is None:
            return None
        pairs = zip(self.clusters, self.segment_of_cluster, strict=True)
        numbers = {cluster.number: self.segments[index].number for cluster, index in pairs}
        return members.assign(number=members["number"].map(numbers))

    def _check_columns(self, table: Table) -> None:
        for decision in self.recipe.decisions:
            if len(table) > 1 and table.frame[table.find(decision.name)].isna().all():
                raise ClusterError(
                    f"Column '{decision.name}' is empty, and the segments need it; fill it in."
                )


def _column_named(table: Table, wanted: str | None) -> str | None:
    """The table's own spelling of a saved name, if it has that column."""
    matches = (name for name in table.names if wanted and name_key(name) == name_key(wanted))
    return next(matches, None)


def _is_filled_in(table: Table, wanted: str | None) -> bool:
    name = _column_named(table, wanted)
    return name is not None and table.frame[name].nunique() > 1


def _with_outcome(recipe: Recipe, table: Table, outcome: str | None) -> Recipe:
    """New rows are judged on the outcome too, if they have it."""
    if outcome is None or not _is_filled_in(table, outcome):
        return recipe
    name = table.find(outcome)
    try:
        alone = replace(table, frame=table.frame[[name]])
        (own,) = prepare(alone, Options(columns=(name,))).recipe.decisions
    except ClusterError:  # it now holds something else, such as remarks
        return recipe
    decisions = {each.name: each for each in recipe.decisions}  # it may be the value as well
    decisions[name] = replace(decisions.get(name, own), use="describe only", outcome=True)
    return replace(recipe, decisions=tuple(decisions.values()), outcome=name)
