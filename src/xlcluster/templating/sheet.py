"""Fills one sheet: first it grows, and once every sheet has grown it is written."""

from collections.abc import Callable
from functools import cached_property

from xlcluster import second_process
from xlcluster.charts import draw_png
from xlcluster.charts.drawingml import Look, chart_xml
from xlcluster.templating import (
    chart_links,
    drawings,
    dropdowns,
    editor,
    elements,
    excel_tables,
    printing,
    streaming,
)
from xlcluster.templating.anchors import TableAnchor
from xlcluster.templating.cell_writer import CellWriter
from xlcluster.templating.conditions import hide_empty_sections
from xlcluster.templating.content import Block, ExcelChart, Picture, TableNotOnSheet, Value
from xlcluster.templating.editor import CellRef, RangeRef, Sheet
from xlcluster.templating.placeholders import PlaceholderCell, fill_sentence
from xlcluster.templating.side_by_side import SideBySideTables
from xlcluster.templating.styles import Styles


class SheetFiller:
    def __init__(
        self, sheet: Sheet, placeholders: list[PlaceholderCell], values: dict[str, Value]
    ) -> None:
        self.sheet = sheet
        self._placeholders = hide_empty_sections(sheet, placeholders, values)
        self._values = values
        self._tables: dict[PlaceholderCell, TableAnchor] = {}
        self._drawing_sizes: dict[PlaceholderCell, drawings.Inches] = {}
        self._pngs: dict[PlaceholderCell, Callable[[], bytes]] = {}
        self._side_by_side: list[SideBySideTables] = []
        for placeholder in self._placeholders:
            value = self._lone_value(placeholder)
            if isinstance(value, Block) and value.fields:
                self._tables[placeholder] = TableAnchor(placeholder, value)
        printing.widen_banners(sheet, self._tables.values())
        for placeholder in self._placeholders:
            value = self._lone_value(placeholder)
            if isinstance(value, Picture | ExcelChart):
                size = self._drawing_sizes[placeholder] = drawings.measure(placeholder)
                if isinstance(value, Picture):
                    self._pngs[placeholder] = second_process.submit(draw_png, value.chart, *size)

    def grow(self) -> None:
        """From the bottom up, so that a refusal names cells as the template has them."""
        tables = list(self._tables.values())
        for table in reversed(tables):
            table.reserve_body_row(tables)
        for table in tables:
            table.claim_columns(tables)
        for row in sorted({table.body_row for table in tables}, reverse=True):
            side_by_side = SideBySideTables([table for table in tables if table.body_row == row])
            side_by_side.grow()
            self._side_by_side.append(side_by_side)

    @cached_property
    def areas(self) -> list[RangeRef]:
        """The cells that each placeholder has come to cover. Read this only after `grow`."""
        return [self._tables.get(cell, cell).area for cell in self._placeholders]

    @property
    def drawing_count(self) -> int:
        return len(self._drawing_sizes)

    def write(self, styles: Styles) -> list[streaming.RowRun]:
        """Write all but the bodies of tables, and give those."""
        writer = CellWriter(self.sheet, styles, self._locate)
        for placeholder in self._placeholders:
            self._write_cell(placeholder, writer)
        row_runs = self._write_tables(writer)
        drawings.keep_proportions(self.sheet, writer.sizes.new_widths, writer.sizes.heightened_rows)
        for placeholder, size in self._drawing_sizes.items():
            self._add_drawing(placeholder, size)
        printing.keep_readable(self.sheet, self.areas, writer.sizes.needed_heights)
        last_row = max(self.sheet.rows().keys() | {area.bottom for area in self.areas})
        row_runs += dropdowns.add(self.sheet, list(self._tables.values()), last_row)
        self._record_dimension(row_runs)
        streaming.mark(self.sheet, row_runs)
        return row_runs

    def _lone_value(self, placeholder: PlaceholderCell) -> Value:
        return None if placeholder.is_sentence else self._values[placeholder.names[0]]

    def _write_cell(self, placeholder: PlaceholderCell, writer: CellWriter) -> None:
        value, table = self._lone_value(placeholder), self._tables.get(placeholder)
        if placeholder.is_sentence:
            writer.write_sentence(placeholder, *fill_sentence(placeholder, self._values))
        elif table and table.block.header:
            writer.write_header(table)
        elif isinstance(value, Block | Picture | ExcelChart):
            writer.write_value(placeholder, None)
        else:
            writer.write_value(placeholder, value)

    def _write_tables(self, writer: CellWriter) -> list[streaming.RowRun]:
        """Every column is measured before any row's height is set."""
        column_runs = {
            tables: [run for anchor in tables.anchors for run in writer.column_runs(anchor)]
            for tables in self._side_by_side
        }
        excel_tables.rename_columns(self.sheet)
        writer.sizes.apply()
        row_runs = [tables.row_run(runs, writer.sizes) for tables, runs in column_runs.items()]
        for number, row_element in self.sheet.rows().items():
            writer.sizes.heighten(row_element, number)
        return row_runs

    def _add_drawing(self, placeholder: PlaceholderCell, size: drawings.Inches) -> None:
        value, name = self._lone_value(placeholder), drawings.name_for(placeholder)
        if isinstance(value, Picture):
            anchor = self.sheet.add_picture(name, self._pngs[placeholder]())
            drawings.position(anchor, placeholder, size, value.chart.description)
        elif isinstance(value, ExcelChart):
            table = self._table_named(value.table)
            cells = chart_links.find_cells(value.bars, table) if table else None
            references = cells.references(self.sheet.name) if cells else None
            anchor = self.sheet.add_chart(name, chart_xml(value.bars, references, Look()))
            drawings.position(anchor, placeholder, size, value.bars.description)

    def _table_named(self, name: str) -> TableAnchor | None:
        return next((table for table in self._tables.values() if table.name == name), None)

    def _locate(self, table: str, row: int, column: int) -> str:
        anchor = self._table_named(table)
        if anchor is None:
            raise TableNotOnSheet(table)
        letter = editor.column_letter(anchor.columns[column])
        offset = row % anchor.row_count  # so that -1 is the last
        return f"${letter}${anchor.body_row + offset}"

    def _record_dimension(self, row_runs: list[streaming.RowRun]) -> None:
        for dimension in self.sheet.root.children_named("dimension"):
            before = elements.area_of(dimension)
            corners = [before.start, before.end, *(area.end for area in self.areas)]
            corners += [CellRef(run.last_row, before.left) for run in row_runs]
            dimension.set("ref", RangeRef.bounding(corners).a1)
