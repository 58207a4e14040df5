"""The one result, which Python returns and the report, the console and the ribbon show."""

import json
from dataclasses import dataclass, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from xlcluster.algorithms.geometry import inertia_of
from xlcluster.algorithms.hierarchy import Overview, overview
from xlcluster.algorithms.silhouette import Silhouette, silhouette
from xlcluster.arrays import Floats
from xlcluster.assumptions import Assumption, in_proportion
from xlcluster.errors import ClusterError, Wording, as_keyword
from xlcluster.preparing.centring import offer_to_centre
from xlcluster.progress import announce
from xlcluster.segmenting.choosing import Search
from xlcluster.segmenting.drift import Drift
from xlcluster.segmenting.explaining.rules import find_rules
from xlcluster.segmenting.explaining.verdict import Verdict, judge
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.segmenting.members import members_in

if TYPE_CHECKING:
    from xlcluster.segmenting.model import Model

File = str | PathLike[str]

BRANCHES = 30  # of the dendrogram


@dataclass(eq=False)
class Result:
    """Rows in named segments.

    Most callers want `segments`, `profile`, `verdict`, `assumptions` and `to_excel`. Whatever is
    costly is worked out when it is first asked for.
    """

    model: "Model"
    rows: LabelledRows
    search: Search | None = None  # where the segments were just found
    drift: Drift | None = None  # where they were saved earlier
    frame_index: pd.Index | None = None  # of the caller's frame
    inputs: tuple[Path, ...] = ()  # the files that were read, and so are never written over

    def __repr__(self) -> str:
        return self.profile[["Segment", "Rows"]].to_string()

    @property
    def k(self) -> int:
        return len(self.model.segments)

    @property
    def numbers(self) -> list[int]:
        """The cluster numbers, in rising order. A refit can leave gaps among them."""
        return [segment.number for segment in self.model.segments]

    @property
    def names(self) -> list[str]:
        """In cluster order."""
        return [segment.name for segment in self.model.segments]

    @property
    def sizes(self) -> list[int]:
        """The rows in each segment, whatever their weights."""
        return [int(size) for size in self.rows.profile.sizes]

    @property
    def labels(self) -> "pd.Series[int]":
        """Each row's cluster number, from 1; missing for a row that has no segment."""
        return self._on_all_rows(pd.Series(self.row_numbers, name="Cluster").astype("Int64"))

    @property
    def segments(self) -> "pd.Series[str]":
        """Each row's segment name."""
        return self._on_all_rows(pd.Series(self.row_names, name="Segment", dtype="str"))

    @property
    def data(self) -> pd.DataFrame:
        """The table as it was read: from order lines, a row for each customer."""
        return self.rows.table.frame.set_axis(self._index)

    @property
    def profile(self) -> pd.DataFrame:
        """A row for each segment: name, count, share, means, medians and shares of money."""
        profile = self.rows.profile.frame()
        profile.insert(0, "Segment", self.names, allow_duplicates=True)
        return profile.set_axis(self._clusters)

    @property
    def outcome(self) -> pd.DataFrame | None:
        """Each segment's Rate or Mean of the outcome, its 95% interval, and its share of cases."""
        outcome = self.rows.outcome
        return outcome.frame().set_axis(self._clusters) if outcome else None

    @property
    def assumptions(self) -> list[Assumption]:
        """What was decided about the input, and on what evidence. Each prints as a sentence."""
        table, recipe = self.rows.table, self.rows.prepared.recipe
        value = [trait.feature.column for trait in self.rows.profile.value]
        names = (*(each.name for each in recipe.clustered), *value)
        used = set(map(self.rows.prepared.table.find, names))  # a mix derives columns of its own
        unused = set(table.names) - used - {recipe.outcome, recipe.row_weight}
        every = (*table.assumptions, *recipe.assumptions, *self.offer_to_centre)
        return in_proportion(every, unused)

    @property
    def method_reason(self) -> str:
        """Which method found the segments, and why that one."""
        explanation = self.search.fitter.explanation if self.search else ""
        return f"The segments were found by {self.model.method.title}. {explanation}".rstrip()

    @property
    def setup(self) -> pd.DataFrame:
        """What was done with each column, and why."""
        decisions = self.rows.prepared.recipe.decisions
        rows = [(d.name, d.kind, d.use, d.log, d.weight, d.why) for d in decisions]
        headers = ["Column", "Holds", "Use", "Log", "Weight", "Why"]
        return pd.DataFrame(rows, columns=headers).set_index("Column")

    @property
    def inertia(self) -> float:
        squares, weights = self.rows.distances**2, self.rows.prepared.weights
        return inertia_of(squares if weights is None else weights * squares)

    @property
    def silhouette(self) -> float | None:
        """The mean silhouette; None if all the assigned rows joined one segment."""
        return self.silhouettes.mean if np.ptp(self.rows.labels) else None

    @property
    def verdict(self) -> str:
        """Natural groups, a useful division of a continuum, or too unstable to act on."""
        return self.trust.kind

    @property
    def stability(self) -> "pd.Series[float]":
        """Each segment's mean Jaccard overlap under resampling."""
        return pd.Series(self.trust.stability, self._clusters, name="Stability")

    @property
    def rules(self) -> pd.DataFrame:
        """Each segment's rule, how often it is right, and how much of the segment it finds."""
        return pd.DataFrame(find_rules(self.rows), self._clusters, ["Rule", "Right", "Finds"])

    @property
    def unusual(self) -> pd.DataFrame:
        """The unusual rows, the most unusual first, each with the column that makes it so."""
        scores, rows, features = self.rows.outliers
        names = self.rows.prepared.recipe.feature_names
        columns = {"Score": scores[rows], "Column": [names[feature] for feature in features]}
        return pd.DataFrame(columns, self._index[self.rows.prepared.used][rows])

    @property
    def fits(self) -> bool:
        """Whether the saved segments still fit these rows."""
        return not (self.drift and self.drift.misfits)

    @property
    def moves(self) -> pd.DataFrame | None:
        """After `assign`, each ID's cluster `before` and `now`: missing for the new and lost."""
        members = self.drift.members if self.drift else None
        if members is None:
            return None
        return members[["id", "before", "now"]].convert_dtypes().set_index("id").astype("Int64")

    def to_dict(self, wording: Wording = as_keyword) -> dict[str, Any]:
        """The figures that `--json` prints."""
        profile, outcome = self.rows.profile, self.rows.outcome
        figures = {
            "rows": len(self.rows.table),
            "rows_used": sum(self.sizes),
            "columns": [decision.name for decision in self.model.recipe.decisions],
            "value": [trait.feature.column for trait in profile.value],
            "outcome": outcome and outcome.column,
            "k": self.k,
            "clusters": self.numbers,
            "sizes": self.sizes,
            "shares": profile.shares.tolist(),
            "names": self.names,
            "method": self.model.method.name,
            "inertia": self.inertia,
            "silhouette": self.silhouette,
            "assumptions": [assumption.worded(wording) for assumption in self.assumptions],
        }
        if outcome:
            figures["outcome_by_segment"] = json.loads(outcome.frame().to_json(orient="records"))
        if self.search:
            figures |= {
                "silhouette_is_estimate": not self.silhouettes.exact,
                "verdict": self.verdict,
                "stability": self.trust.stability.tolist(),
                "better_method": self.trust.better and self.trust.better[0],
            }
        if self.drift:
            figures |= {"fits": self.fits, "misfits": self.drift.misfits}
            figures |= {kind: len(members) for kind, members in self.drift.changes.items()}
        return figures

    def to_excel(self, path: File, template: File | None = None, force: bool = False) -> Path:
        """Write the report, or fill your own `template`. A file is replaced only with `force`."""
        from xlcluster import export

        return export.to_excel(self, Path(path), Path(template) if template else None, force)

    def to_powerpoint(self, path: File, template: File | None = None, force: bool = False) -> Path:
        """Write the slides, in the look of your own .pptx `template` if you give one."""
        from xlcluster import export

        return export.to_powerpoint(self, Path(path), Path(template) if template else None, force)

    def to_lists(self, folder: File, force: bool = False) -> list[Path]:
        """Write a CSV file for each segment. Earlier lists there are replaced only with `force`."""
        from xlcluster import export

        return export.to_lists(self, Path(folder), force)

    # What follows serves the report and the ribbon.

    @property
    def row_numbers(self) -> Floats:
        return np.array([*self.numbers, np.nan])[self.rows.table_labels]

    @property
    def row_names(self) -> NDArray[Any]:
        return np.array([*self.names, None], dtype=object)[self.rows.table_labels]

    @property
    def model_with_members(self) -> "Model":
        """As a report saves it: with each ID's segment, to see who moves later."""
        rows = self.rows
        if rows.identifier is None:
            return self.model
        has_spend = rows.customers is not None
        members = partial(members_in, rows.table, rows.identifier, self.row_numbers, has_spend)
        return replace(self.model, read_members=members)

    @property
    def offer_to_centre(self) -> list[Assumption]:
        """A sentence, if fresh segments differ mainly in how high people rate."""
        if self.search is None:
            return []
        return offer_to_centre(self.rows.prepared, self.rows.centroids, self.rows.profile.shares)

    @property
    def finished_search(self) -> Search:
        if self.search is None:
            raise ClusterError("These segments were not found in these rows; refit to judge them.")
        return self.search

    @cached_property
    def silhouettes(self) -> Silhouette:
        prepared, labels = self.rows.prepared, self.rows.labels
        known = self.search.known_silhouette(labels) if self.search else None
        # A row of weight 0 counts for next to nothing, but still gets a score of its own.
        weights = None if prepared.weights is None else np.maximum(prepared.weights, 1e-9)
        return known or silhouette(prepared.points, labels, weights)

    @cached_property
    def trust(self) -> Verdict:
        verdict = judge(self.finished_search.fitter, self.rows.fitted)
        if self.model.analysis.doubt(self.rows):
            verdict = verdict._replace(kind="too unstable to act on", better=None)
        return verdict._replace(stability=self.rows.by_segment(verdict.stability))

    @property
    def has_own_tree(self) -> bool:
        """Whether the method merged exactly these rows."""
        fitter = self.finished_search.fitter
        return fitter.tree is not None and len(fitter.prepared.points) == len(self.rows.labels)

    @cached_property
    def overview(self) -> Overview:
        """The top of the tree of merges: the method's own, or else Ward's."""
        announce("Building the dendrogram")
        tree = self.finished_search.fitter.tree if self.has_own_tree else None
        branches = max(BRANCHES, self.k + 1)
        return overview(self.rows.prepared.points, self.rows.labels, tree, branches)

    @property
    def _index(self) -> pd.Index:
        table = self.rows.table
        if self.rows.customers:
            customers: pd.Index = pd.Index(table.cells(table.names[0]))
            return customers
        if self.frame_index is None:
            return table.frame.index
        is_whole = len(table) == len(self.frame_index)
        return self.frame_index if is_whole else self.frame_index[table.grid_rows]

    def _on_all_rows(self, values: "pd.Series") -> "pd.Series":
        """Along the caller's whole frame, with a gap at each row that was set aside."""
        if self.frame_index is None or self.rows.customers:
            return values.set_axis(self._index)
        by_position = values.set_axis(self.rows.table.grid_rows)
        return by_position.reindex(range(len(self.frame_index))).set_axis(self.frame_index)

    @property
    def _clusters(self) -> "pd.Index[int]":
        return pd.Index(self.numbers, name="Cluster")
