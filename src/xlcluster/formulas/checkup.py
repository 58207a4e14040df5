"""In words, what the formulas make of a range."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from xlcluster.algorithms import limits
from xlcluster.errors import ClusterError, no_setting
from xlcluster.formulas.arguments import whole_from
from xlcluster.formulas.cells import RangeArgument
from xlcluster.formulas.dataset import Dataset, dataset
from xlcluster.formulas.fits import distinct_rows
from xlcluster.formulas.tables import table_as_given
from xlcluster.preparing.as_given import why_left_out
from xlcluster.reading.serials import is_date_format
from xlcluster.wording import counted, listed, percent, shortened

DOMINANT_SHARE = 0.75
_MOST_LISTED = 10


def findings(cells: RangeArgument, k: Any) -> Iterator[str]:
    """Sentences. What would make a formula fail is one of them, and is not raised."""
    try:
        data = dataset(cells, False)
        rows, columns = data.points.shape
        yield f"Clustering on {counted(rows, 'row')} and {counted(columns, 'column')}."
        yield from _columns(cells, data)
        yield from _rows(cells, data)
        yield from _distances(data)
        limits.check_size("kmeans", rows, columns)
        if k is not None:
            count = whole_from(1)(k, "k")
            limits.check_k(count, distinct_rows(data))
            yield f"There are enough distinct rows for {counted(count, 'cluster')}."
        if outgrown := [name for name, most in limits.MAX_ROWS.items() if rows > most]:
            yield f"These are too many rows for {listed(outgrown)} linkage."
    except ClusterError as refusal:
        yield refusal.worded(no_setting)


def _columns(cells: RangeArgument, data: Dataset) -> Iterator[str]:
    table = table_as_given(cells)
    for name in table.names:
        if reason := why_left_out(table, name):
            yield f"'{shortened(name, 60)}' takes no part, as it {reason}."
        elif is_date_format(table.formats.get(name, "")):
            yield f"'{shortened(name, 60)}' holds dates, which count as numbers of days."


def _rows(cells: RangeArgument, data: Dataset) -> Iterator[str]:
    if data.alignment.left_out:
        rows = np.sort(np.concatenate(list(data.alignment.left_out.values()))) + 1
        some = ", ".join(map(str, rows[:_MOST_LISTED]))
        if len(rows) > _MOST_LISTED:
            some += ", ..."
        yield (
            f"Left out for a blank, an error or text among the numbers: "
            f"{counted(len(rows), 'row')} ({some}, counting from the top of the range)."
        )
    yield from map(str, table_as_given(cells).assumptions)


def _distances(data: Dataset) -> Iterator[str]:
    variances = data.points.var(axis=0)
    if len(variances) > 1 and variances.max() > DOMINANT_SHARE * variances.sum():
        name = shortened(data.recipe.feature_names[variances.argmax()], 60)
        yield (
            f"'{name}' makes up {percent(variances.max() / variances.sum())} of the squared "
            'distances, so it decides the clusters; give scale as TRUE or "auto".'
        )
