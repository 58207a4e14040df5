"""Reads a pandas frame, whatever its dtypes."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from xlcluster.errors import ClusterError
from xlcluster.options import Options
from xlcluster.reading import durations
from xlcluster.reading.cell_types import EXACT_INTEGERS
from xlcluster.reading.cells import RawColumn, as_text
from xlcluster.reading.draft import Context, Draft, Formats
from xlcluster.reading.grid import SHEET
from xlcluster.reading.layout import CellKind, TableShape, kind_of_cell
from xlcluster.reading.row_labels import fill_row_labels
from xlcluster.reading.table import NO_READING, Reading, Table
from xlcluster.reading.totals import set_aside_totals

_UNNAMED = r"^Unnamed: \d+$"
_FEWEST_ROWS = 5  # that can show a header to be unlike the rest
_FORMATTED_ROWS = 20  # at the top, enough to reach below any totals
_LONG_DURATION = pd.Timedelta(days=2)


def read_frame(
    frame: pd.DataFrame, options: Options = Options(), saved: Reading = NO_READING
) -> Table:
    """Read a frame as its sheet would be. The table's `grid_rows` are positions in the frame."""
    if not isinstance(frame, pd.DataFrame):
        kind = type(frame).__name__
        raise ClusterError(f"The data is a {kind}, not a DataFrame; wrap it in pandas.DataFrame().")
    if frame.empty:
        raise ClusterError("The frame is empty; pass one that has rows and columns.")
    columns = [_cells(column) for _, column in frame.items()]
    labels = [_label(name) for name in frame.columns]
    # Python spells numbers as a comma-separated file does.
    context = Context(options, saved, _formats(frame), delimiter=",")
    draft = Draft(context, columns, range(len(labels)), labels, np.arange(len(frame)))
    if _has_header_among_rows(draft):
        return _read_as_sheet(draft)
    shape = TableShape.of(columns)
    return SHEET.finish(fill_row_labels(set_aside_totals(draft, shape), shape))


def _formats(frame: pd.DataFrame) -> Formats:
    """A timedelta is held as a number of days, which needs a format to say so, as on a sheet."""
    is_timedelta = [dtype.kind == "m" for dtype in frame.dtypes]
    if not any(is_timedelta):
        return ()
    row = [
        _timedelta_format(frame.iloc[:, index]) if is_timedelta[index] else None
        for index in range(frame.shape[1])
    ]
    return [row] * _FORMATTED_ROWS


def _timedelta_format(column: "pd.Series") -> str:
    is_negative = (column < pd.Timedelta(0)).any()  # which Excel cannot show as a time
    is_long = (column >= _LONG_DURATION).mean() > 0.5
    return '0.0 "days"' if is_negative or is_long else durations.FORMAT


def _has_header_among_rows(draft: Draft) -> bool:
    """As where pandas took a title, or the first of several header rows, for the header."""
    numeric = [each.cells for each in draft.parsed if each.holds_numbers]
    words = sum(map(_starts_with_word, numeric))
    words_head_numbers = words >= max(2, len(numeric) / 2)
    has_blank_headers = any(re.fullmatch(_UNNAMED, label) for label in draft.labels[1:])
    return len(draft.rows) >= _FEWEST_ROWS and (has_blank_headers or words_head_numbers)


def _starts_with_word(cells: RawColumn) -> bool:
    code = cells.codes[cells.filled.argmax()]
    return bool(code >= 0) and kind_of_cell(cells.texts[code].as_py()) == CellKind.TEXT


def _read_as_sheet(draft: Draft) -> Table:
    # Without what pandas adds to blank and repeated headers.
    labels = [re.sub(_UNNAMED, "", label) for label in draft.labels]
    stems = [re.sub(r"\.\d+$", "", label) for label in labels]
    top = [stem if stem in labels else label for stem, label in zip(stems, labels, strict=True)]
    columns = [
        RawColumn.of_values(np.append(np.array([label or None], object), cells.objects()))
        for label, cells in zip(top, draft.columns, strict=True)
    ]
    table = SHEET.read(columns, draft.context)
    if table.header_row is None:
        return SHEET.finish(draft)
    return replace(table, grid_rows=table.grid_rows - 1, header_row=None)


def _label(name: object) -> str:
    return " ".join(map(as_text, name if isinstance(name, tuple) else [name])).strip()


def _cells(column: "pd.Series") -> RawColumn:
    kind = column.dtype.kind
    if isinstance(column.dtype, pd.StringDtype):
        texts = pa.chunked_array(pa.array(column)).combine_chunks()
        return RawColumn.of_texts(texts.dictionary_encode())
    if isinstance(column.dtype, pd.PeriodDtype):
        return _cells(column.dt.start_time)
    if kind == "M":
        return RawColumn.of_values(pd.DatetimeIndex(column).tz_localize(None).to_numpy())
    if kind in "fiu":
        numbers = column.to_numpy(float, na_value=np.nan)
        if kind == "f" or not (np.abs(numbers) >= EXACT_INTEGERS).any():
            return RawColumn.of_values(numbers)
    return RawColumn.of_values(column.astype(object).to_numpy())
