"""Where a table goes, and whether there is room for it."""

import re
from dataclasses import dataclass, replace
from itertools import count

from xlcluster.errors import ClusterError, RangeError
from xlcluster.templating import editor, elements, excel_tables, growth, references
from xlcluster.templating.content import Block
from xlcluster.templating.editor import CellRef, ExcelTable, RangeRef
from xlcluster.templating.placeholders import PlaceholderCell, in_braces

_NUMBERED_NAME = re.compile(r"[^\W\d]+ ?\d+")  # as Column2, in any language


@dataclass(frozen=True)
class TableAnchor:
    """A table at its placeholder."""

    placeholder: PlaceholderCell
    block: Block

    def __str__(self) -> str:
        return f"The table {in_braces(self.name)} at {self.placeholder.label}"

    @property
    def name(self) -> str:
        return self.placeholder.names[0]

    @property
    def row_count(self) -> int:
        """Of the body. A table with no rows keeps the template's empty one."""
        return max(len(self.block.fields[0].values), 1)

    @property
    def body_row(self) -> int:
        top = self.placeholder.at.row
        return top + 1 if self.block.header else top

    @property
    def columns(self) -> range:
        left = self.placeholder.at.column
        return range(left, left + len(self.block.fields))

    @property
    def area(self) -> RangeRef:
        last_row = self.body_row + self.row_count - 1
        return RangeRef(self.placeholder.at, CellRef(last_row, self.columns[-1]))

    @property
    def excel_table(self) -> ExcelTable | None:
        """The Excel table whose header row holds the placeholder."""
        if not self.block.header:
            return None
        at = self.placeholder.at
        for table in self.placeholder.sheet.tables():
            if table.has_header and at in table.area and at.row == table.area.top:
                return table
        return None

    def reserve_body_row(self, anchors: list["TableAnchor"]) -> None:
        """If the template left no empty cell under the header, move that row down."""
        sheet, below = self.placeholder.sheet, CellRef(self.body_row, self.placeholder.at.column)
        is_alone = [anchor.body_row for anchor in anchors].count(below.row) == 1
        if self.block.header and is_alone and elements.is_occupied(sheet.cell(below)):
            growth.insert_rows(sheet, below.row, 1, str(self))

    def claim_columns(self, anchors: list["TableAnchor"]) -> None:
        """Prepare the header row and the first body row, across the table's width."""
        self._refuse_obstacles(anchors)
        self._clear_spare_columns()
        self._widen_ranges()

    def _refuse_obstacles(self, others: list["TableAnchor"]) -> None:
        """A table may cover only empty cells."""
        sheet, at = self.placeholder.sheet, self.placeholder.at
        if self.columns[-1] > editor.MAX_COLUMN:
            raise RangeError(
                f"{self} has {len(self.columns):,} columns, which would pass Excel's last column; "
                "move it to the left, or use fewer columns."
            )
        reserved = RangeRef(at, CellRef(self.body_row, self.columns[-1]))
        for row in range(at.row, self.body_row + 1):
            for column, cell in elements.row_cells(sheet, row).items():
                is_covered = column in self.columns and cell is not self.placeholder.cell
                if is_covered and elements.is_occupied(cell) and not self._may_rename(row, column):
                    address = CellRef(row, column).a1
                    self._refuse(f"the cell {address}, which is not empty", "move that")
        for merge in sheet.merges():
            hides_nothing = merge.left == reserved.right and merge.height == 1
            if merge.intersects(reserved) and not hides_nothing:
                self._refuse(f"the merged cells {merge}", "unmerge or move those")
        for other in others:
            if other is not self and CellRef(other.body_row, other.columns[0]) in reserved:
                self._refuse(f"the table at {other.placeholder.label}", "move that")

    def _may_rename(self, row: int, column: int) -> bool:
        """An Excel table's header is never empty: Excel numbers its columns, as Column2."""
        table, cell = self.excel_table, CellRef(row, column)
        if table is None or row != table.area.top or cell not in table.area:
            return False
        name = table.column_names[column - table.area.left]
        header = self.block.fields[column - self.columns[0]].header
        return name == header or bool(_NUMBERED_NAME.fullmatch(name))

    def _refuse(self, obstacle: str, fix: str) -> None:
        raise ClusterError(
            f"{self} has {len(self.columns):,} columns and would cover {obstacle}; "
            f"{fix} further right, or below the table's row."
        )

    def _clear_spare_columns(self) -> None:
        """Remove the formats that the template holds ready for more columns than there are."""
        sheet, row = self.placeholder.sheet, self.placeholder.at.row
        header, body = elements.row_cells(sheet, row), elements.row_cells(sheet, self.body_row)
        for column in count(self.columns.stop):
            pair = [cells[column] for cells in (header, body) if column in cells]
            # A painted background has the same format in both rows.
            if elements.style_of(header.get(column)) in (0, elements.style_of(body.get(column))):
                return
            if any(map(elements.is_occupied, pair)) or sheet.merge_at(CellRef(row, column)):
                return
            for cell in pair:
                elements.parent(cell).remove(cell)

    def _widen_ranges(self) -> None:
        """Make the Excel table, filter and print area that hold the placeholder wide enough."""
        sheet = self.placeholder.sheet
        if table := self.excel_table:
            excel_tables.widen(table, self._widened(table.area))
        for element in sheet.root.children_named("autoFilter"):
            element.set("ref", self._widened(elements.area_of(element)).a1)
        for name in elements.defined_names(sheet.book):
            if name.get("name") not in ("_xlnm.Print_Area", "_xlnm._FilterDatabase"):
                continue
            for home, area in references.areas(name.text, ""):
                if home == sheet.name:
                    old, new = _address(area), _address(self._widened(area))
                    elements.update_text(name, name.text.replace(old, new))

    def _widened(self, area: RangeRef) -> RangeRef:
        if self.placeholder.at not in area or area.right >= self.columns[-1]:
            return area
        return RangeRef(area.start, replace(area.end, column=self.columns[-1]))


def _address(area: RangeRef) -> str:
    """As a defined name spells it."""
    if area.height < editor.MAX_ROW:
        return area.a1
    return f"${editor.column_letter(area.left)}:${editor.column_letter(area.right)}"
