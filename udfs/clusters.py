"""Preparing data, and describing and using clusters from any source."""

from typing import Annotated, Any

import numpy as np

from xlcluster.algorithms import limits
from xlcluster.algorithms.geometry import clustering_of, nearest
from xlcluster.formulas.arguments import Data, LabelColumn, Scale
from xlcluster.formulas.cells import Grid, RangeArgument, as_cells
from xlcluster.formulas.checkup import findings
from xlcluster.formulas.dataset import alignment_of, dataset, prepared_like
from xlcluster.formulas.declaration import Argument, formula
from xlcluster.formulas.labels import NO_LABEL, labelled, labels_for
from xlcluster.formulas.tables import table_as_given, table_of
from xlcluster.preparing.as_given import measures
from xlcluster.segmenting.explaining.naming import name_segments
from xlcluster.segmenting.explaining.outliers import find_outliers
from xlcluster.segmenting.explaining.profile import profile_of

NewData = Annotated[
    RangeArgument, Argument("The rows to place, with the same columns as data.", as_cells)
]
UncheckedK = Annotated[Any, Argument("The number of clusters that you mean to ask for.", as_cells)]


@formula("=CLUSTER_PREPARE(A1:C7)")
def CLUSTER_PREPARE(data: Data) -> Grid:
    """The numbers that Find Segments clusters: IDs dropped, logs taken, everything scaled."""
    prepared = dataset(data, "auto")
    return prepared.alignment.beside(prepared.recipe.feature_names, prepared.points)


@formula("=CLUSTER_PROFILE(A1:C7, D1:D7)")
def CLUSTER_PROFILE(data: Data, labels: LabelColumn) -> Grid:
    """The count, share and column means of each cluster.

    Every labelled row counts, and a mean skips blanks, as in the report.
    """
    table = table_as_given(data)
    matched = labels_for(alignment_of(table, data), labels)
    kept = matched.codes >= 0
    means = table.frame.loc[kept, measures(table)].groupby(matched.codes[kept]).mean()
    counts = np.bincount(matched.codes[kept]).tolist()
    cells = means.astype(object).where(means.notna(), "").to_numpy().tolist()
    total = sum(counts)
    rows = zip(matched.values, counts, cells, strict=True)
    return [
        ["Cluster", "Count", "Share", *means.columns],
        *([label, count, count / total, *row] for label, count, row in rows),
    ]


@formula("=CLUSTER_NAMES(A1:C7, KMEANS_LABELS(A1:C7, 2))")
def CLUSTER_NAMES(data: Data, labels: LabelColumn) -> Grid:
    """A plain name for each row's cluster, from what sets that cluster apart."""
    table, decisions = table_of(data), dataset(data, "auto").recipe.decisions
    alignment = alignment_of(table, data)
    matched = labels_for(alignment, labels)
    k = len(matched.values)
    limits.check_k(k, len(matched.codes))
    names = np.array(name_segments(profile_of(table, decisions, matched.codes, k)), object)
    unlabelled = matched.codes < 0
    labelled_rows = alignment.without(unlabelled, NO_LABEL)
    return labelled_rows.beside(["Segment"], names[matched.codes[~unlabelled]])


@formula("=CLUSTER_ASSIGN({2,1;4,6}, A1:C7, D1:D7)")
def CLUSTER_ASSIGN(
    new_data: NewData, data: Data, labels: LabelColumn, scale: Scale = False
) -> Grid:
    """The existing cluster whose centroid is nearest to each new row.

    New rows are scaled as `data` was. Columns are matched by header, or else by position.
    """
    prepared, matched = labelled(data, labels, scale)
    new = prepared_like(new_data, data, scale, "new_data")
    closest = nearest(new.points, clustering_of(prepared.points, matched.codes).centroids).labels
    return new.alignment.beside(["Cluster"], np.array(matched.values, dtype=object)[closest])


@formula("=CLUSTER_OUTLIERS(A1:C7, KMEANS_LABELS(A1:C7, 2))")
def CLUSTER_OUTLIERS(data: Data, labels: LabelColumn, scale: Scale = False) -> Grid:
    """How unusually far each row lies from its centroid. Higher is more unusual."""
    prepared, matched = labelled(data, labels, scale)
    scores = find_outliers(prepared.points, matched.codes).scores
    return prepared.alignment.beside(["Unusual"], scores)


@formula("=CLUSTER_CHECK(A1:C7, 9)")
def CLUSTER_CHECK(data: Data, k: UncheckedK = None) -> Grid:
    """In words: which rows and columns are left out, what would fail, and what dominates.

    It describes the numbers as given, that is, with `scale` omitted.
    """
    return [[sentence] for sentence in findings(data, k)]
