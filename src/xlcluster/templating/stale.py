"""Removes the stored results that filling made wrong. Excel works them out again on opening."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from xlcluster.templating import elements
from xlcluster.templating.editor import Book, Element, RangeRef, Sheet
from xlcluster.templating.references import areas

# A chain of formulas that runs up a sheet takes a pass for each. After so many, all results go.
MOST_PASSES = 10
_WORD = re.compile(r"[\w.\\]+")
_UNTRACEABLE = {"indirect", "offset"}  # these functions may read any cell


@dataclass(frozen=True)
class _Dependencies:
    """What a formula depends on."""

    areas: list[tuple[str, RangeRef]]
    words: set[str]  # among them, the names and the tables

    @classmethod
    def of(cls, formula: str, home: str = "") -> "_Dependencies":
        return cls(list(areas(formula, home)), set(_WORD.findall(formula.lower())))


class _Changes:
    """The names and cells whose values are new. Erring towards more costs only a recalculation."""

    def __init__(self) -> None:
        self.names = set(_UNTRACEABLE)
        self._rows: defaultdict[str, dict[int, int]] = defaultdict(dict)  # by sheet and column

    def add(self, sheet: str, area: RangeRef) -> None:
        changed = self._rows[sheet]
        for column in range(area.left, area.right + 1):
            changed[column] = changed.get(column, 0) | _row_bits(area)

    def reach(self, dependencies: _Dependencies) -> bool:
        if not self.names.isdisjoint(dependencies.words):
            return True
        # A reference across sheets, as in Jan:Dec!B2, is not traced.
        return any(":" in sheet or self._overlap(sheet, area) for sheet, area in dependencies.areas)

    def _overlap(self, sheet: str, area: RangeRef) -> bool:
        changed = self._rows[sheet]
        columns = (column for column in changed if area.left <= column <= area.right)
        return any(changed[column] & _row_bits(area) for column in columns)


def _row_bits(area: RangeRef) -> int:
    """A set of rows as the bits of a number, which is small and quick even for a whole column."""
    return (1 << area.bottom + 1) - (1 << area.top)


def forget_results(book: Book, filled: Iterable[tuple[str, RangeRef]]) -> None:
    """Clear what is stored for each formula, chart and pivot table that reads the filled areas."""
    changes = _Changes()
    for sheet, area in filled:
        changes.add(sheet, area)
    _spread(book, changes)
    for chart in book.charts():
        for formula in list(chart.descendants("f")):
            if changes.reach(_Dependencies.of(formula.text)):
                _forget_chart_data(elements.parent(formula))
    for cache in book.pivot_caches():
        for source in cache.descendants("worksheetSource"):
            address_or_name = source.get("ref") or source.get("name") or ""
            if changes.reach(_Dependencies.of(address_or_name, source.get("sheet") or "")):
                cache.set("refreshOnLoad", "1")


def _spread(book: Book, changes: _Changes) -> None:
    """Follow the changes through names and formulas until they reach nothing more."""
    names, unreached = _names(book), _formula_cells(book)
    for _ in range(MOST_PASSES):
        reached_names = {name for name, reads in names if changes.reach(reads)}
        is_spreading = not reached_names <= changes.names
        changes.names |= reached_names
        for (sheet, area), reads in list(unreached.items()):
            if changes.reach(reads):
                is_spreading = True
                del unreached[sheet, area]
                _forget_values(sheet, area, changes)
        if not is_spreading:
            return
    changes.names |= {name for name, _ in names}
    for sheet, area in unreached:
        _forget_values(sheet, area, changes)


def _names(book: Book) -> list[tuple[str, _Dependencies]]:
    """The defined names and the Excel tables, in lower case."""
    names = [
        ((name.get("name") or "").lower(), _Dependencies.of(name.text))
        for name in elements.defined_names(book)
    ]
    for sheet in book.sheets:
        for table in sheet.tables():
            names.append((table.name.lower(), _Dependencies.of(table.area.a1, sheet.name)))
    return names


def _formula_cells(book: Book) -> dict[tuple[Sheet, RangeRef], _Dependencies]:
    """The cell of each formula, or all the cells of an array formula."""
    cells = {}
    for sheet in book.sheets:
        for cell, formula in sheet.formulas:
            at = elements.position(cell)
            area = elements.area_of(formula) if formula.get("t") == "array" else RangeRef(at, at)
            cells[sheet, area] = _Dependencies.of(sheet.formula_of(cell, at) or "", sheet.name)
    return cells


def _forget_values(sheet: Sheet, area: RangeRef, changes: _Changes) -> None:
    changes.add(sheet.name, area)
    for at in filter(sheet.has_cell, area.cells()):
        cell = sheet.cell(at)
        cell.unset("t")
        for value in list(cell.children_named("v")):
            cell.remove(value)


def _forget_chart_data(source: Element) -> None:
    for stored in list(source.elements()):
        if elements.tag(stored).endswith(("Cache", "lvl")):
            source.remove(stored)
