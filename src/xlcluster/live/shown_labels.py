"""A result under the labels that the workbook shows, which the user may have changed by hand."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from xlcluster.errors import ClusterError
from xlcluster.live.cells import value_array
from xlcluster.live.job import Job
from xlcluster.live.label_edits import on_table_rows
from xlcluster.live.labels import ROLES, customers_role
from xlcluster.options import name_key
from xlcluster.reading.cells import as_text
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.segmenting.result import Result

NO_SEGMENT, UNKNOWN = -1, -2  # in place of a cluster's index: for a blank, and for any other text


def as_shown(job: Job, result: Result, written_names: Mapping[str, int]) -> Result:
    """`written_names` has each name as it was written beside the data, with its number."""
    rows, clusters = result.rows, result.model.clusters
    by_number = {str(cluster.number): index for index, cluster in enumerate(clusters)}
    by_name = {name_key(cluster.name): index for index, cluster in enumerate(clusters)}
    by_name |= {name_key(name): by_number[str(number)] for name, number in written_names.items()}
    # Those two marks index from the end, and so stand for themselves.
    segment_of = np.append(rows.segment_of_cluster, [UNKNOWN, NO_SEGMENT])
    computed = rows.prepared.aligned(rows.placement.labels, NO_SEGMENT)
    labels = computed.copy()
    columns = _on_data_sheet(job, result) if rows.customers else _beside_the_data(job, result)
    for role, texts in columns.items():
        known = {"": NO_SEGMENT} | (by_number if role == "Cluster" else by_name)
        meaning = {text: known.get(name_key(text), UNKNOWN) for text in set(texts)}
        shown = np.array([meaning[text] for text in texts])
        for row in np.flatnonzero(segment_of[shown] != segment_of[computed]).tolist():
            if shown[row] == UNKNOWN:
                why = f"has '{texts[row]}' under {role}, which is none of the segments"
                raise _refusal(result, row, why, "correct it; rename a segment on the Summary")
            if computed[row] == NO_SEGMENT:
                raise _refusal(result, row, "has too little data for a segment", "clear its label")
            if labels[row] != computed[row] and segment_of[labels[row]] != segment_of[shown[row]]:
                raise _refusal(result, row, "has a Cluster and a Segment that differ", "change one")
            labels[row] = shown[row]
    if np.array_equal(labels, computed):
        return result
    labelled = LabelledRows.of(
        rows.table,
        rows.customers,
        rows.identifier,
        rows.prepared.only(labels[rows.prepared.used] != NO_SEGMENT),
        rows.fitted,
        labels[labels != NO_SEGMENT],
    )
    shown_result = replace(result, rows=labelled.regrouped(rows.segment_of_cluster))
    if drift := result.drift:
        numbers = shown_result.row_numbers
        shown_result.drift = replace(drift, rows=shown_result.rows, row_numbers=numbers)
    return shown_result


def _beside_the_data(job: Job, result: Result) -> dict[str, list[str]]:
    """Each label column that is still there, along the table's rows."""
    source, table, columns = job.source, result.rows.table, {}
    for role in ROLES:
        entry = job.ledger.entries.get((job.dataset, role))
        if entry and entry.sheet == source.name:
            box = source.box.columns(entry.box.left)
            texts = list(map(as_text, value_array(source.sheet, box)[:, 0]))
            if any(texts):
                columns[role] = on_table_rows(texts, box.top, table).tolist()
    return columns


def _on_data_sheet(job: Job, result: Result) -> dict[str, list[str]]:
    """The same for customers, from their sheet, which the user may have sorted."""
    header, *rows = job.grid(customers_role(result), job.dataset) or [[]]
    table = result.rows.table
    if not {table.names[0], *ROLES} <= set(header):
        return {}
    id_column = header.index(table.names[0])
    by_id = {as_text(row[id_column]): row for row in rows}
    in_order = [by_id.get(as_text(each)) for each in table.cells(table.names[0]).tolist()]
    return {
        role: [as_text(row[header.index(role)]) if row else "" for row in in_order]
        for role in ROLES
    }


def _refusal(result: Result, row: int, why: str, remedy: str) -> ClusterError:
    (title,) = result.rows.titles(np.array([row]))
    return ClusterError(f"{title} {why}", remedy)
