"""Gives cells their drop-down lists."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from xlcluster.templating import cells, editor, elements
from xlcluster.templating.anchors import TableAnchor
from xlcluster.templating.content import Choices
from xlcluster.templating.editor import CellRef, RangeRef, Sheet
from xlcluster.templating.streaming import ColumnRun, RowRun

LONGEST_INLINE_LIST = 255  # Excel's limit, commas included
# Excel splits an inline list at commas, trims each option, and reads some as numbers or formulas.
_PLAIN_OPTION = re.compile(r"[A-Za-z]([A-Za-z0-9 -]*[A-Za-z0-9])?")


def add(sheet: Sheet, tables: Sequence[TableAnchor], last_row: int) -> list[RowRun]:
    """A list that cannot be inline goes in hidden rows below `last_row`, which are returned.

    They are on the same sheet, so that the sheet can be copied to another workbook by itself.
    """
    hidden = []
    for (options, strict), areas in _areas_by_list(sheet, tables).items():
        source = ",".join(options)
        if len(source) <= LONGEST_INLINE_LIST and all(map(_PLAIN_OPTION.fullmatch, options)):
            source = f'"{source}"'
        else:
            first_row, column = last_row + 2, areas[0].left  # a blank row ends the table above
            last_row = first_row + len(options) - 1
            letter = editor.column_letter(column)
            source = f"${letter}${first_row}:${letter}${last_row}"
            hidden.append(_hidden_rows(options, first_row, column))
        sheet.add_list_validation(areas, source, strict)
    return hidden


def _areas_by_list(
    sheet: Sheet, tables: Sequence[TableAnchor]
) -> dict[tuple[tuple[str, ...], bool], list[RangeRef]]:
    """The cells that share each list. A validation that the template has on a cell stands."""
    areas, validated = defaultdict(list), _validated_areas(sheet)
    for table in tables:
        for field, column in zip(table.block.fields, table.columns, strict=True):
            if field.choices is None:
                continue
            for choices, area in _runs(field.choices_by_row(), CellRef(table.body_row, column)):
                if choices.options and not any(map(area.intersects, validated)):
                    areas[tuple(choices.options), choices.strict].append(area)
    return areas


def _validated_areas(sheet: Sheet) -> list[RangeRef]:
    """A validation that reads another sheet has its address in an element, not an attribute."""
    rules = (
        each for each in elements.sheet_settings(sheet) if elements.tag(each) == "dataValidation"
    )
    addresses = (rule.get("sqref") or rule.require("sqref").text for rule in rules)
    return [RangeRef.parse(area) for address in addresses for area in address.split()]


def _runs(by_row: Sequence[Choices | None], top: CellRef) -> list[tuple[Choices, RangeRef]]:
    runs, row = [], top.row
    for choices, equal in groupby(by_row):
        first_row, row = row, row + len(list(equal))
        if choices:
            area = RangeRef(CellRef(first_row, top.column), CellRef(row - 1, top.column))
            runs.append((choices, area))
    return runs


def _hidden_rows(options: Sequence[str], first_row: int, column: int) -> RowRun:
    texts = ColumnRun(column, range(len(options)), 0, lambda rows: cells.text_bodies(options[rows]))
    return RowRun(first_row, [' hidden="1"'] * len(options), [texts])
