"""Each segment's rows, with their own columns, as the table of a CSV file."""

import re

import pandas as pd
import pyarrow as pa

from xlcluster.export.csv_text import csv_table
from xlcluster.export.lists_folder import LABEL_HEADERS, file_name
from xlcluster.reading.table import Table
from xlcluster.reports.data import input_header
from xlcluster.segmenting.result import Result
from xlcluster.templating.editor import format_value

# Number formats without which a cell loses its meaning: a time, or a code with leading zeros.
_TIME_OR_CODE = re.compile(r".*[h\]]:mm.*|0[0\\ -]+")


def segment_lists(result: Result) -> dict[str, pa.Table]:
    """By file name."""
    table = result.rows.table
    taken = {name.casefold() for name in table.names}
    columns = {input_header(name, taken): _cells(table, name) for name in table.names}
    labels = pd.Series(result.row_numbers), pd.Series(result.row_names, dtype="str")
    rows = csv_table(columns | dict(zip(LABEL_HEADERS, labels, strict=True)))
    return {
        file_name(segment.number, segment.name): rows.filter(result.rows.table_labels == index)
        for index, segment in enumerate(result.model.segments)
    }


def _cells(table: Table, name: str) -> "pd.Series":
    cells, number_format = table.cells(name), table.formats.get(name, "")
    if pd.api.types.is_float_dtype(cells) and _TIME_OR_CODE.fullmatch(number_format):
        distinct = cells.dropna().unique().tolist()
        shown = {value: format_value(value, number_format) for value in distinct}
        return cells.map(shown).astype("str")
    return cells
