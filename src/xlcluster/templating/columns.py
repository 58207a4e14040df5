"""Reads and sets the widths of a sheet's columns. The library searches them all for each one."""

from collections.abc import Mapping
from itertools import groupby

from xlcluster.templating import elements
from xlcluster.templating.editor import Element, RangeRef, Sheet


class Columns:
    """As they were when this was made. Widths are in digits, as in Excel."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._entries = {
            column: entry  # one entry may cover many columns
            for container in sheet.root.children_named("cols")
            for entry in container.elements()
            for column in range(int(entry.get("min") or 0), int(entry.get("max") or 0) + 1)
        }
        self._default = Element.create("col")

    def width(self, column: int) -> float:
        return float(self._entry(column).get("width") or 0) or self._sheet.standard_width

    def width_of(self, area: RangeRef) -> float:
        return sum(map(self.width, range(area.left, area.right + 1)))

    def has_custom_width(self, column: int) -> bool:
        return elements.is_on(self._entry(column), "customWidth")

    def style(self, column: int) -> int:
        return int(self._entry(column).get("style") or 0)

    def set_widths(self, widths: Mapping[int, float]) -> None:
        if not widths:
            return
        for column, width in widths.items():
            attributes = self._entry(column).attributes | {"width": str(width), "customWidth": "1"}
            self._entries[column] = Element.create("col", attributes)
        with self._sheet.editing_columns() as container:
            container.clear()
            for entry, columns in groupby(sorted(self._entries), key=self._entry):
                covered = list(columns)
                span = {"min": str(covered[0]), "max": str(covered[-1])}
                container.append(Element.create("col", entry.attributes | span))

    def _entry(self, column: int) -> Element:
        return self._entries.get(column, self._default)
