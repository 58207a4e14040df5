"""Writes each row's Cluster and Segment beside the data."""

from itertools import count
from typing import NamedTuple

import numpy as np
import pandas as pd
from xlwings import Sheet

from xlcluster.errors import ClusterError
from xlcluster.live import format_1, native
from xlcluster.live.cells import (
    Box,
    CellArray,
    formulas,
    value_array,
    values,
)
from xlcluster.live.changes import Changes
from xlcluster.live.delivery import Delivery
from xlcluster.live.job import Job
from xlcluster.live.label_edits import is_edited, label_facts, on_table_rows
from xlcluster.live.ledger import Entry
from xlcluster.live.new_columns import make_room, match_header
from xlcluster.live.regions import has_numbers
from xlcluster.live.source import Source
from xlcluster.reading.cells import as_text
from xlcluster.reading.table import Table
from xlcluster.segmenting.result import Result
from xlcluster.wording import unused_name

WIDEST, PADDING = 45, 3  # of a column, in characters
ROLES = ("Cluster", "Segment")
# Segment is text, so that a name such as 1-2 does not become a date.
NUMBER_FORMATS = {"Cluster": "0", "Segment": "@"}


def check_writable(source: Source) -> None:
    if native.is_protected(source.sheet):
        raise ClusterError(
            f"The sheet {source.name} is protected",
            "choose Review > Unprotect Sheet, and try again",
        )
    # Excel spreads a block over the visible rows alone, so labels would land on the wrong ones.
    if native.is_filtered(source.sheet) or native.has_filtered_table(source.sheet):
        raise ClusterError(
            f"A filter is hiding rows on {source.name}", "choose Data > Clear, and try again"
        )


def check_unchanged(source: Source, delivery: Delivery) -> None:
    """On a Mac the user can go on editing while we work."""
    if not native.ON_MAC:
        return
    is_there = source.name in native.sheet_names(delivery.ledger.book)
    if not is_there or not np.array_equal(value_array(source.sheet, source.box), source.cells):
        raise ClusterError(f"{source.name} changed while it was being segmented", "try again")


def customers_role(result: Result) -> str:
    """The sheet that has the labels instead, where the data is order lines."""
    return "Assigned Data" if result.drift else "Data"


class LabelColumn(NamedTuple):
    box: Box
    header: str
    old_texts: list[str]  # what each cell holds before it is written


def write_labels(job: Job, result: Result, delivery: Delivery) -> None:
    source, table = job.source, result.rows.table
    rows, header_row = table.grid_rows + 1, _header_row(source, table)
    span = Box(header_row or int(rows[0]), 1, int(rows[-1]), 1)
    columns = _find_columns(job, span, delivery, has_header=header_row is not None)
    numbers, names = [*map(float, result.numbers), ""], [*result.names, ""]
    for role, labels in zip(ROLES, (numbers, names), strict=True):
        box, header, _ = columns[role]
        cells = np.full(box.height, "", dtype=object)
        cells[rows - box.top] = np.array(labels, dtype=object)[result.rows.table_labels]
        if header_row:
            cells[header_row - box.top] = header
        texts = _write(source.sheet, columns[role], cells, NUMBER_FORMATS[role], delivery.changes)
        facts = label_facts(header, texts, box.top, table)
        delivery.record(role, Entry(source.name, span.columns(box.left), facts))


def _find_columns(
    job: Job, span: Box, delivery: Delivery, *, has_header: bool
) -> dict[str, LabelColumn]:
    """For each role its earlier column, if the user has left that alone, or else a new one."""
    source, sheet, changes = job.source, job.source.sheet, delivery.changes
    columns, edited = {}, {}
    for role in ROLES:
        entry = job.ledger.entries.get((job.dataset, role))
        if entry and entry.sheet == source.name and entry.box & source.block:
            box = entry.box | span.columns(entry.box.left)
            texts = [text for (text,) in formulas(sheet, box)]
            if _is_untouched(job, role, entry, texts, box.top):
                columns[role] = LabelColumn(box, entry.facts["header"], texts)
            else:
                edited[role] = entry
    if missing := [role for role in ROLES if role not in columns]:
        headers = formulas(sheet, source.block.rows(span.top))[0]
        make_room(source, len(missing), changes)
        for left, role in enumerate(missing, source.block.right + 1):
            box = span.columns(left)
            columns[role] = LabelColumn(box, unused_name(role, headers), [""] * box.height)
            if has_header and not source.excel_table:
                match_header(sheet, box.corner, changes)
            if role == "Cluster":
                changes.set(box.on(sheet), "horizontal_alignment", "center", "general")
            if role in edited:
                _hand_over(edited[role], role, box, delivery)
    return columns


def _is_untouched(job: Job, role: str, entry: Entry, texts: list[str], top: int) -> bool:
    if not set(texts) <= {"", *entry.facts["texts"]}:
        return False
    if "counts" not in entry.facts:
        return format_1.are_our_labels(job, role, on_table_rows(texts, top, job.table).tolist())
    return not is_edited(entry.facts, texts, top, job.table)


def _hand_over(entry: Entry, role: str, new: Box, delivery: Delivery) -> None:
    """The column is the user's now, but stays on record so that it is never clustered on."""
    names = (f"earlier {role} {number}" for number in count(1))
    name = next(name for name in names if (delivery.dataset, name) not in delivery.ledger.entries)
    delivery.record(name, entry)
    have = "have" if "counts" in entry.facts else "may have"  # format 1 leaves it open
    delivery.notes.append(
        f"You {have} typed in column {entry.box.letter}, so it was left as it was; "
        f"the new {role} is in column {new.letter}."
    )


def _header_row(source: Source, table: Table) -> int | None:
    if source.excel_table and source.excel_table.show_headers:
        return Box.of(source.excel_table.range).top
    if table.header_row is not None:
        return table.header_row + 1
    above = source.block.rows(source.block.top)  # where only some rows are selected
    is_header = above.top < source.box.top and not has_numbers(values(source.sheet, above)[0])
    return above.top if is_header else None


def _write(
    sheet: Sheet, column: LabelColumn, labels: CellArray, number_format: str, changes: Changes
) -> list[str]:
    """Write a column, read it back, and widen it. Returns the text of each cell."""
    box, cells = column.box, column.box.on(sheet)

    def put_back() -> None:
        if [text for (text,) in formulas(sheet, box)] != column.old_texts:
            cells.raw_value = [[text] for text in column.old_texts]

    changes.set(cells, "number_format", number_format, "General")
    changes.on_failure(put_back)
    cells.raw_value = labels[:, None].tolist()
    written = value_array(sheet, box)[:, 0]
    if not np.array_equal(np.where(pd.notna(written), written, ""), labels):
        raise ClusterError(
            f"Excel did not put every label on its own row in column {box.letter}",
            "unmerge its cells and clear any filter, and try again",
        )
    texts = {label: as_text(label) for label in set(labels)}
    width = min(WIDEST, max(map(len, texts.values())) + PADDING)
    if width > (cells.column_width or WIDEST):  # a hidden column has no width, and stays hidden
        changes.set(cells, "column_width", width)
    return list(map(texts.__getitem__, labels))
