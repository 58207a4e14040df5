"""Keeps an Excel table in step with its header cells; Excel repairs a file where they disagree."""

import re

from xlcluster.templating import cells, editor, elements
from xlcluster.templating.editor import Book, CellRef, Element, ExcelTable, RangeRef, Sheet

LONGEST_NAME = 250  # Excel allows 255, and a repeated name gains a number


def widen(table: ExcelTable, area: RangeRef) -> None:
    """Add columns on the right, so that the table covers `area`."""
    root = table.root
    columns = root.require("tableColumns")
    last_id = max(int(column.get("id") or 0) for column in columns.elements())
    for number in range(last_id + 1, last_id + 1 + area.width - table.area.width):
        tag = next(columns.elements()).name
        columns.append(Element.create(tag, {"id": str(number), "name": f"Column{number}"}))
    columns.set("count", str(area.width))
    for element in (root, *root.children_named("autoFilter")):
        bottom = elements.area_of(element).bottom
        element.set("ref", RangeRef(area.start, CellRef(bottom, area.right)).a1)


def rename_columns(sheet: Sheet) -> None:
    """Name the columns after their header cells, which must be distinct texts."""
    for table in sheet.tables():
        header = RangeRef(table.area.start, CellRef(table.area.top, table.area.right))
        texts = list(map(sheet.text_at, header.cells()))
        if not table.has_header or texts == list(table.column_names):
            continue
        names = editor.unique_column_names([text[:LONGEST_NAME] for text in texts])
        columns = table.root.descendants("tableColumn")
        renamed = {}
        for at, column, name in zip(header.cells(), columns, names, strict=True):
            renamed[_in_brackets(editor.unescape(column.get("name") or ""))] = _in_brackets(name)
            column.set("name", editor.escape_attribute(name))
            cells.put(sheet.cell(at), cells.text_body(name))
        _rename_in_formulas(sheet.book, table, renamed)


def _in_brackets(name: str) -> str:
    """A column's name as a formula spells it, with an apostrophe before each special sign."""
    return "[" + re.sub(r"([\[\]#'])", r"'\1", editor.escape_text(name)) + "]"


def _rename_in_formulas(book: Book, table: ExcelTable, renamed: dict[str, str]) -> None:
    column = re.compile("|".join(map(re.escape, renamed)))
    reference = re.compile(rf"\b{re.escape(table.name)}{editor.BRACKETED}")
    formulas = elements.defined_names(book)
    for sheet in book.sheets:
        formulas += [formula for _, formula in sheet.formulas]
        formulas += elements.table_settings(sheet)

    def with_new_names(match: re.Match[str]) -> str:
        return column.sub(lambda old: renamed[old[0]], match[0])

    for formula in formulas:
        elements.update_text(formula, reference.sub(with_new_names, formula.text))
