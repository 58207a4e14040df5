"""Tables whose bodies start in one row share the rows that are inserted."""

from html import escape

import pyarrow as pa

from xlcluster.templating import elements, growth
from xlcluster.templating.anchors import TableAnchor
from xlcluster.templating.editor import CellRef, Element
from xlcluster.templating.references import Growth, filled_down, reads_own_row
from xlcluster.templating.sizes import MEASURED_ROWS, Sizes
from xlcluster.templating.streaming import ColumnRun, RowRun


class SideBySideTables:
    def __init__(self, anchors: list[TableAnchor]) -> None:
        self.anchors = sorted(anchors, key=lambda anchor: anchor.columns[0])
        self._sheet = anchors[0].placeholder.sheet
        self._row_counts = {
            column: anchor.row_count for anchor in anchors for column in anchor.columns
        }
        for column, cell in self._cells_beside():
            formula = self._sheet.formula_of(cell, CellRef(self.row, column))
            if formula and reads_own_row(formula, self._sheet.name, self.row):
                to_the_left = [anchor for anchor in self.anchors if anchor.columns[0] < column]
                nearest = to_the_left[-1] if to_the_left else self.anchors[0]
                self._row_counts[column] = nearest.row_count

    @property
    def row(self) -> int:
        return self.anchors[0].body_row

    def _cells_beside(self) -> list[tuple[int, Element]]:
        cells = elements.row_cells(self._sheet, self.row).items()
        taken = {column for anchor in self.anchors for column in anchor.columns}
        return [(column, cell) for column, cell in cells if column not in taken]

    def grow(self) -> None:
        longest = max(self.anchors, key=lambda anchor: anchor.row_count)
        if longest.row_count > 1:
            growth.insert_rows(self._sheet, self.row + 1, longest.row_count - 1, str(longest))
            growth.stretch(self._sheet, Growth(self._sheet.name, self.row, self._row_counts))

    def row_run(self, column_runs: list[ColumnRun], sizes: Sizes) -> RowRun:
        """The tables' columns, among what the template has beside them."""
        count = max(self._row_counts.values())
        for column, cell in self._cells_beside():
            filled = self._row_counts.get(column, 1)
            column_runs = column_runs + _carried_down(cell, column, filled, count)
        column_runs.sort(key=lambda column_run: column_run.column)
        return RowRun(self.row, self._row_attributes(count, sizes), column_runs)

    def _row_attributes(self, count: int, sizes: Sizes) -> list[str]:
        """Each new row is like the template's, but as high as its cells need."""
        template = self._sheet.row(self.row)
        attributes = _attributes(template, without=("r", "spans"))
        measured = []
        for number in range(self.row, self.row + min(count, MEASURED_ROWS)):
            row = Element.create("row", attributes)
            sizes.heighten(row, number)
            measured.append(_as_xml(row.attributes))
        if not elements.is_on(template, "customHeight"):
            attributes.pop("ht", None)  # the rest are left for Excel to fit
        return measured + [_as_xml(attributes)] * (count - len(measured))


def _attributes(element: Element, without: tuple[str, ...]) -> dict[str, str]:
    return {name: value for name, value in element.attributes.items() if name not in without}


def _as_xml(attributes: dict[str, str]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())


def _carried_down(cell: Element, column: int, filled: int, formatted: int) -> list[ColumnRun]:
    """A cell beside a table stays. Its formula fills so many rows, and its format so many."""
    style, formula = elements.style_of(cell), cell.child("f")
    attributes = _as_xml(_attributes(cell, without=("r", "s")))
    body = f"{attributes}>{''.join(child.to_xml() for child in cell.elements())}</c>"
    column_runs = [ColumnRun(column, range(1), style, lambda _: body)]
    if formula is not None and filled > 1:
        text_at, address_at = filled_down(formula.text), filled_down(cell.get("r") or "")
        is_array = formula.get("t") == "array"

        def body_at(offset: int) -> str:
            tag = f'<f t="array" ref="{address_at(offset)}">' if is_array else "<f>"
            return f"{attributes}>{tag}{escape(text_at(offset), quote=False)}</f></c>"

        def bodies(rows: slice) -> pa.StringArray:
            return pa.array(map(body_at, range(rows.start, rows.stop)), pa.string())

        column_runs.append(ColumnRun(column, range(1, filled), style, bodies))
    if style:
        column_runs.append(ColumnRun.blank(column, range(filled, formatted), style))
    return column_runs
