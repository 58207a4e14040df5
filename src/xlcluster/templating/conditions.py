"""Empties and hides the rows marked {{ if name }} where that placeholder holds nothing."""

from xlcluster.templating import cells, elements
from xlcluster.templating.content import Block, Value, is_empty
from xlcluster.templating.editor import Sheet
from xlcluster.templating.placeholders import PlaceholderCell


def hide_empty_sections(
    sheet: Sheet, placeholders: list[PlaceholderCell], values: dict[str, Value]
) -> list[PlaceholderCell]:
    """Gives the placeholders that are left. No row is deleted, so no reference breaks."""
    hidden: set[int] = set()
    for placeholder in placeholders:
        if any(is_empty(values[name]) for name in placeholder.conditions):
            hidden.update(range(placeholder.at.row, _last_row(placeholder, values) + 1))
    if hidden:
        elements.unshare(elements.shared_formulas(sheet))  # their only copy may be in such a row
    for row in hidden:
        sheet.row(row).set("hidden", "1")
        for cell in elements.row_cells(sheet, row).values():
            cells.put(cell, cells.EMPTY)
    return [placeholder for placeholder in placeholders if placeholder.at.row not in hidden]


def _last_row(placeholder: PlaceholderCell, values: dict[str, Value]) -> int:
    """A table's body row goes with its header, unless the template has something else there."""
    value = None if placeholder.is_sentence else values[placeholder.names[0]]
    below = placeholder.area.bottom + 1
    if isinstance(value, Block) and value.header:
        body = elements.row_cells(placeholder.sheet, below)
        if not elements.is_occupied(body.get(placeholder.at.column)):
            return below
    return placeholder.area.bottom
