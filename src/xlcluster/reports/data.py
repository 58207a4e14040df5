"""Data: every input row with its segment."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from xlcluster.reading.table import Table
from xlcluster.reports import style
from xlcluster.reports.catalogue import Catalogue
from xlcluster.segmenting.result import Result
from xlcluster.segmenting.segments import SPEND
from xlcluster.templating.content import Block, Field, Value
from xlcluster.wording import unused_name

placeholder = Catalogue[Result]()

LABEL_HEADERS = ("cluster", "segment")


@placeholder("data")
def data(result: Result) -> Value:
    """Every input row with its own columns, then Cluster, Segment, Distance and more."""
    table, aligned = result.rows.table, result.rows.prepared.aligned
    names = np.array([*result.names, None], dtype=object)
    extras = {"Distance": (aligned(result.rows.distances, np.nan), "0.00")}
    if result.search:
        header = "Silhouette" if result.silhouettes.exact else "Silhouette (estimate)"
        extras[header] = (aligned(result.silhouettes.samples, np.nan), "0.00")
    if (certainty := result.rows.placement.certainty) is not None:
        extras["How sure"] = (aligned(certainty, np.nan), style.SHARE)
    extras["Second choice"] = (names[aligned(result.rows.second_choices, -1)], "")
    if result.search:
        unusual = np.full(len(result.rows.prepared.points), None, dtype=object)
        _, rows, features = result.rows.outliers
        unusual[rows] = np.array(result.rows.prepared.recipe.feature_names, dtype=object)[features]
        extras["Unusual"] = (aligned(unusual, None), "")
    taken = {name.casefold() for name in table.names}
    own = [
        Field(unused_name(name, taken), values, shown or None)
        for name, (values, shown) in extras.items()
    ]
    return Block([*(_input(table, name, taken) for name in table.names), *_labels(result), *own])


@placeholder("members")
def members(result: Result) -> Value:
    """Just the ID column, Cluster and Segment; from an order export, also Monetary."""
    table = result.rows.table
    ids = [_input(table, result.rows.identifier, ())] if result.rows.identifier else []
    spend = [_input(table, SPEND, ())] if result.rows.customers and SPEND in table.names else []
    return Block([*ids, *_labels(result), *spend])


def _labels(result: Result) -> list[Field]:
    fills = np.array([*style.colours(result.numbers), None], dtype=object)[result.rows.table_labels]
    return [
        Field("Cluster", result.row_numbers, fills=fills.tolist()),
        Field("Segment", result.row_names),
    ]


def input_header(name: str, taken: Collection[str]) -> str:
    """Cluster and Segment always mean ours, so an input column of that name gains a number."""
    return unused_name(name, {*taken, *LABEL_HEADERS}) if name.casefold() in LABEL_HEADERS else name


def _input(table: Table, name: str, taken: Collection[str]) -> Field:
    """An input column as it came."""
    column, header = table.cells(name), input_header(name, taken)
    if pd.api.types.is_float_dtype(column) or pd.api.types.is_datetime64_any_dtype(column):
        return Field(header, column.to_numpy(), table.formats.get(name))
    return Field(
        header,
        np.where(column.notna(), column.to_numpy(object), np.array(None)),
        table.formats.get(name),
    )
