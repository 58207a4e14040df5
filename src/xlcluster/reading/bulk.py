"""Reads the rows of a long text file with Arrow, once its top has shown how."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from xlcluster.arrays import Ints
from xlcluster.reading.cells import RawColumn
from xlcluster.reading.dialect import Records, split
from xlcluster.reading.layout import TOP_ROWS, CellKind, kind_of_cell
from xlcluster.reading.numbers import are_bare_decimals

_POOLED_TEXT = pa.dictionary(pa.int32(), pa.string())
_NEARLY_ALL = 0.9
_WORDS_CHECKED = 20
_BLOCK_BYTES = 2**22  # which the longest line must fit


@dataclass(frozen=True)
class Top:
    """The start of a file, and what is known of the rest."""

    encoding: str
    delimiter: str
    records: Records
    width: int  # the usual number of fields
    lines: int  # that the records take up
    is_all: bool
    file_has_quotes: bool


def read_with_arrow(path: Path, top: Top, point_known: bool) -> list[RawColumn]:
    """The whole file. Arrow converts the columns that begin as bare decimals, and no others."""
    below_header = [record for record in top.records[TOP_ROWS:] if len(record) == top.width]
    samples = [[record[index] for record in below_header] for index in range(top.width)]
    types = [
        pa.float64() if are_bare_decimals(sample, point_known) else _text_type(sample)
        for sample in samples
    ]
    try:
        bulk, ragged = _read_below_top(path, top, types)
    except pa.ArrowInvalid:  # there is some text further down
        bulk, ragged = _read_below_top(path, top, list(map(_text_type, samples)))
    height = len(bulk[0])
    ragged_records = [next(split(io.StringIO(text), top.delimiter)) for text in ragged.values()]
    records = [*top.records, *ragged_records]
    order = _file_order(top, list(ragged), height) if ragged else None
    columns = []
    for index in range(max(top.width, *map(len, records))):
        fields = [record[index] if index < len(record) else "" for record in records]
        # Taken off the list, so that each is freed as soon as it is copied.
        below = bulk.pop(0) if bulk else pa.chunked_array([pa.nulls(height, _POOLED_TEXT)])
        column = _joined(pa.array(fields, pa.string()), below)
        columns.append(column if order is None else column.gathered(order))
    return columns


def _text_type(sample: list[str]) -> pa.DataType:
    """Pooling pays where texts repeat, or are slow to parse. Names and remarks are neither."""
    are_distinct = len(set(sample)) > _NEARLY_ALL * len(sample)
    are_words = all(kind_of_cell(text) == CellKind.TEXT for text in sample[:_WORDS_CHECKED])
    return pa.string() if are_distinct and are_words else _POOLED_TEXT


def _read_below_top(
    path: Path, top: Top, types: list[pa.DataType], threads: bool = True
) -> tuple[list[pa.ChunkedArray], dict[Any, str]]:
    """The columns, and by their numbers the ragged rows: those of another width, such as notes."""
    ragged: dict[Any, str] = {}

    def keep_for_later(row: Any) -> str:
        ragged[row.number] = row.text
        return "skip"

    names = [str(index) for index in range(len(types))]
    with pa.OSFile(str(path)) as stream:
        table = pyarrow.csv.read_csv(
            stream,
            pyarrow.csv.ReadOptions(
                use_threads=threads,
                block_size=_BLOCK_BYTES,
                skip_rows=top.lines,
                column_names=names,
                encoding="utf8" if top.encoding.startswith(("ascii", "utf-8")) else top.encoding,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=top.delimiter,
                newlines_in_values=top.file_has_quotes,  # which takes a slower way through
                ignore_empty_lines=False,
                invalid_row_handler=keep_for_later,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict(zip(names, types, strict=True)), null_values=[""]
            ),
        )
    if None in ragged:  # Arrow numbers rows only when it reads on one thread
        del table
        return _read_below_top(path, top, types, threads=False)
    return table.columns, ragged


def _joined(fields: pa.Array, below: pa.ChunkedArray) -> RawColumn:
    """One column of the fields that Python read, and then those that Arrow did."""
    if below.type != pa.float64():
        fields = fields.dictionary_encode() if below.type == _POOLED_TEXT else fields
        return RawColumn.of_texts(pa.concat_arrays([fields, *below.chunks]))
    typed = RawColumn.of_texts(fields)
    chunks = [chunk.to_numpy(zero_copy_only=False) for chunk in below.chunks]
    numbers = np.concatenate([np.full(len(fields), np.nan), *chunks])
    codes = np.full(len(numbers), -1, np.int32)
    codes[: len(fields)] = typed.codes
    return RawColumn(codes, typed.texts, numbers)


def _file_order(top: Top, ragged_numbers: list[int], height: int) -> Ints:
    """The indices that move the ragged rows from just under the top to where they stood."""
    first, count = len(top.records), len(ragged_numbers)
    ragged = first + np.arange(count)
    others = np.delete(np.arange(first + count + height), ragged)
    arrow_rows_above = np.array(ragged_numbers) - top.lines - 1 - np.arange(count)
    return np.insert(others, first + arrow_rows_above, ragged)
