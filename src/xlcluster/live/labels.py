"""Writes each row's Cluster and Segment beside the data."""

from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from xlwings import Sheet

from xlcluster.errors import ClusterError
from xlcluster.live import format_1, native
from xlcluster.live.cells import (
    LAST_COLUMN,
    LAST_ROW,
    Box,
    formulas,
    is_empty,
    used,
    values,
)
from xlcluster.live.changes import Changes
from xlcluster.live.delivery import Delivery
from xlcluster.live.job import Job
from xlcluster.live.label_edits import is_edited, label_facts, on_table_rows
from xlcluster.live.ledger import Entry
from xlcluster.live.regions import has_numbers
from xlcluster.live.source import Source
from xlcluster.reading.cells import as_text
from xlcluster.reading.table import Table
from xlcluster.segmenting.result import Result
from xlcluster.wording import unused_name

WIDEST = 45  # characters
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
    if not is_there or values(source.sheet, source.box) != source.cells:
        raise ClusterError(f"{source.name} changed while it was being segmented", "try again")


def customers_role(result: Result) -> str:
    """The sheet that has the labels instead, where the data is order lines."""
    return "Assigned Data" if result.drift else "Data"


def write_labels(job: Job, result: Result, delivery: Delivery) -> None:
    source, table = job.source, result.rows.table
    labels = {"Cluster": result.row_numbers, "Segment": result.row_names}
    sheet, rows, changes = source.sheet, table.grid_rows + 1, delivery.changes
    header_row = _header_row(source, table)
    span = Box(header_row or int(rows[0]), 1, int(rows[-1]), 1)
    earlier = {
        role: entry
        for role in labels
        if (entry := delivery.ledger.entries.get((delivery.dataset, role)))
        and entry.sheet == source.name
        and entry.box & source.block
    }
    columns = {}  # each role's cells and header
    for role, entry in earlier.items():
        box = entry.box | span.columns(entry.box.left)
        if _is_untouched(job, role, entry, [text for (text,) in formulas(sheet, box)], box.top):
            columns[role] = box, entry.facts["header"]
    if missing := [role for role in labels if role not in columns]:
        taken = formulas(sheet, source.block.rows(span.top))[0]
        _make_room(source, len(missing), changes)
        for left, role in enumerate(missing, source.block.right + 1):
            box = span.columns(left)
            columns[role] = box, unused_name(role, taken)
            if header_row and not source.excel_table:
                _match_header(sheet, box.corner, changes)
            if role == "Cluster":
                changes.set(box.on(sheet), "horizontal_alignment", "center", "general")
            if role in earlier:
                _hand_over(earlier[role], role, box, delivery)
    for role, (box, header) in columns.items():
        cells = np.full(box.height, "", dtype=object)
        cells[rows - box.top] = np.where(pd.isna(labels[role]), "", labels[role].astype(object))
        if header_row:
            cells[header_row - box.top] = header
        texts = _write(sheet, box, cells.tolist(), NUMBER_FORMATS[role], changes)
        facts = label_facts(header, texts, box.top, table)
        delivery.record(role, Entry(source.name, span.columns(box.left), facts))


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
    sheet: Sheet, box: Box, column: list[Any], number_format: str, changes: Changes
) -> list[str]:
    """Write a column, read it back, and widen it. Returns the text of each cell."""

    def read() -> list[Any]:
        return ["" if cell is None else cell for (cell,) in values(sheet, box)]

    def put_back(old: list[Any]) -> None:
        if read() != old:
            cells.raw_value = [[cell] for cell in old]

    cells = box.on(sheet)
    changes.set(cells, "number_format", number_format, "General")
    changes.on_failure(put_back, read())
    cells.raw_value = [[cell] for cell in column]
    if read() != column:
        raise ClusterError(
            f"Excel did not put every label on its own row in column {box.letter}",
            "unmerge its cells and clear any filter, and try again",
        )
    texts = {cell: as_text(cell) for cell in set(column)}
    width = min(WIDEST, max(map(len, texts.values())) + 3)
    if width > (cells.column_width or WIDEST):  # a hidden column has no width, and stays hidden
        changes.set(cells, "column_width", width)
    return [texts[cell] for cell in column]


def _make_room(source: Source, count: int, changes: Changes) -> None:
    """Clear columns to the right of the data, and join them to whatever sorts the data's rows."""
    sheet, block = source.sheet, source.block
    if block.right + count >= LAST_COLUMN:
        raise ClusterError("There is no room to the right of the data", "move it to the left")
    new = block.columns(block.right + 1, count)
    # One column more stays empty, or a neighbour would become part of the data.
    if not is_empty(sheet, block.columns(new.left, count + 1)):
        _insert_columns(sheet, new, changes)
    if source.excel_table:
        old = Box.of(source.excel_table.range)
        changes.on_failure(new.on(sheet).clear_contents)  # Excel gives the new columns headers
        changes.on_failure(source.excel_table.resize, old.on(sheet))
        source.excel_table.resize(replace(old, right=new.right).on(sheet))
    elif (arrows := native.filter_arrows(sheet)) and (old := Box.parse(arrows)) & block:
        changes.on_failure(native.put_filter_arrows, sheet, arrows)
        native.put_filter_arrows(sheet, replace(old, right=max(old.right, new.right)).address)


def _insert_columns(sheet: Sheet, new: Box, changes: Changes) -> None:
    seam = formulas(sheet, used(sheet).columns(new.left - 1, 2))
    if any(all(pair) for row, pair in enumerate(seam, 1) if not new.top <= row <= new.bottom):
        raise ClusterError(
            "The labels need empty columns to the right of the data, and inserting them would "
            "split another table",
            "move the data to a sheet of its own",
        )
    whole = replace(new, top=1, bottom=LAST_ROW)

    def remove() -> None:
        # Not if the insertion never happened, nor if the user has typed there since.
        if used(sheet).right > right and is_empty(sheet, used(sheet).columns(new.left, new.width)):
            whole.on(sheet).delete("left")

    right = used(sheet).right
    changes.on_failure(remove)
    whole.on(sheet).insert("right")


def _match_header(sheet: Sheet, cell: Box, changes: Changes) -> None:
    model, header = cell.columns(cell.left - 1).on(sheet), cell.on(sheet)
    changes.set(header, "color", model.color)
    if isinstance(bold := model.font.bold, bool):  # text that is partly bold has no one answer
        changes.set(header.font, "bold", bold)
    if colour := native.font_colour(model):
        changes.set(header.font, "color", colour)
