"""Reads and edits the XML elements of a workbook."""

from functools import lru_cache

from xlcluster.templating import editor
from xlcluster.templating.editor import Book, CellRef, Element, RangeRef, Sheet

_parse_address = lru_cache(maxsize=4096)(CellRef.parse)


def tag(element: Element) -> str:
    """The element's name, without a namespace prefix."""
    return editor.local_name(element.name)


def ancestors(element: Element) -> list[Element]:
    """The parent first."""
    return [] if element.parent is None else [element.parent, *ancestors(element.parent)]


def parent(element: Element) -> Element:
    return ancestors(element)[0]


def update_text(element: Element, text: str) -> None:
    """Set the text only if it differs, so that a part with nothing new keeps its bytes."""
    if element.text != text:
        element.set_text(text)


def is_on(element: Element, flag: str) -> bool:
    return element.get(flag) in ("1", "true")


def position(cell: Element) -> CellRef:
    if not (address := cell.get("r")):
        raise editor.DamagedWorkbook("A cell has no address.")
    return _parse_address(address)


def area_of(element: Element) -> RangeRef:
    return RangeRef.parse(element.get("ref") or "")


def style_of(element: Element | None) -> int:
    return 0 if element is None else int(element.get("s") or 0)


def is_occupied(cell: Element | None) -> bool:
    return cell is not None and any(tag(child) in ("v", "f", "is") for child in cell.elements())


def row_cells(sheet: Sheet, row: int) -> dict[int, Element]:
    """A row's cells by their column."""
    return {position(cell).column: cell for cell in sheet.row(row).children_named("c")}


def shared_formulas(sheet: Sheet) -> list[tuple[Element, str]]:
    """Excel stores a formula that was filled down in its first cell only. Gives each its text."""
    return [
        (formula, sheet.formula_of(cell, position(cell)) or "")
        for cell, formula in sheet.formulas
        if formula.get("t") == "shared"
    ]


def unshare(formulas: list[tuple[Element, str]]) -> None:
    for formula, text in formulas:
        formula.set_text(editor.escape_text(text))
        for attribute in ("t", "si", "ref"):
            formula.unset(attribute)


def sheet_settings(sheet: Sheet) -> list[Element]:
    """Every element of a sheet but its rows and cells."""
    tops = [top for top in sheet.root.elements() if tag(top) != "sheetData"]
    return [element for top in tops for element in (top, *top.descendants())]


def table_settings(sheet: Sheet) -> list[Element]:
    """Every element of a sheet's Excel tables."""
    roots = [table.root for table in sheet.tables()]
    return [element for root in roots for element in (root, *root.descendants())]


def defined_names(book: Book) -> list[Element]:
    return list(book.root.descendants("definedName"))
