"""Data: every input row with its segment."""

from collections.abc import Collection

import numpy as np

from xlcluster.arrays import Floats, Ints
from xlcluster.reading.table import Table
from xlcluster.reports import style
from xlcluster.reports.catalogue import Catalogue
from xlcluster.segmenting.result import Result
from xlcluster.segmenting.segments import SPEND
from xlcluster.templating.content import Block, Field, Value
from xlcluster.wording import unused_name

placeholder = Catalogue[Result]()

LABEL_HEADERS = ("cluster", "segment")
DECIMALS = 9  # of our own figures: the digits beyond only swell the file


@placeholder("data")
def data(result: Result) -> Value:
    """Every input row with its own columns, then Cluster, Segment, Distance and more."""
    table, aligned = result.rows.table, result.rows.prepared.aligned
    taken = {name.casefold() for name in table.names}

    def figures(header: str, values: Floats, number_format: str = "0.00") -> Field:
        rounded = aligned(values.round(DECIMALS), np.nan)
        return Field(unused_name(header, taken), rounded, number_format)

    def texts(header: str, choices: list[str], indices: Ints) -> Field:
        """An index of -1 leaves the cell empty."""
        values = np.array([*choices, None], dtype=object)[aligned(indices, -1)]
        return Field(unused_name(header, taken), values)

    fields = [*(_input(table, name, taken) for name in table.names), *_labels(result)]
    fields.append(figures("Distance", result.rows.distances))
    if result.search:
        header = style.silhouette_header(result.silhouettes)
        fields.append(figures(header, result.silhouettes.samples))
    if (certainty := result.rows.placement.certainty) is not None:
        fields.append(figures("How sure", certainty, style.SHARE))
    fields.append(texts("Second choice", result.names, result.rows.second_choices))
    if result.search:
        outliers, unusual_in = result.rows.outliers, np.full(len(result.rows.labels), -1)
        unusual_in[outliers.rows] = outliers.features
        fields.append(texts("Unusual", result.rows.prepared.recipe.feature_names, unusual_in))
    return Block(fields)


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
    if column.dtype.kind in "fM":  # numbers and dates
        return Field(header, column.to_numpy(), table.formats.get(name))
    cells = column.to_numpy(object, na_value=None)  # type: ignore[call-overload]
    return Field(header, cells, table.formats.get(name))
