"""Finds the data that a click means, and reads it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from xlwings import App, Sheet
from xlwings.main import Table as ExcelTable

from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError
from xlcluster.live import native
from xlcluster.live.cells import Box, CellArray, formulas
from xlcluster.live.ledger import CELLS, Entry, Ledger
from xlcluster.live.number_formats import portable
from xlcluster.live.own_output import SAMPLE_ROWS, own_columns
from xlcluster.live.regions import NO_DATA, Snapshot, region_around
from xlcluster.options import Options
from xlcluster.progress import announce
from xlcluster.reading.grid import read_grid
from xlcluster.reading.headers import column_letters, is_own_output
from xlcluster.reading.table import Reading, Table

FORMATTED_ROWS = 60  # enough to reach past a title into the data


@dataclass(frozen=True)
class Source:
    active: Sheet  # where the user clicked, which may be a sheet of the report
    sheet: Sheet
    name: str  # the sheet's
    picked: Box  # what the user had selected
    box: Box  # the cells that were read
    block: Box  # the whole table or region, which a selection may be only a part of
    excel_table: ExcelTable | None
    cells: CellArray  # of `box`
    ledger: Ledger
    datasets: list[int]  # those on record for these cells, with the likeliest last
    facts: dict[str, Any]  # for the ledger, to find the same data from a sheet of the report

    def read(self, options: Options, saved: Reading, keep_column: int | None = None) -> Table:
        """The table without our own output, read from A1 so that it goes by the sheet's numbers."""
        above, margin = self.box.top - 1, self.box.left - 1
        cells = np.full((self.box.bottom, self.box.right), None)
        cells[above:, margin:] = self.cells
        own = sorted(column for column in self._own_columns if column != keep_column)
        cells[:, [column - 1 for column in own]] = None
        formats = [[None] * margin + self._formats] * (above + FORMATTED_ROWS)
        hidden_columns, hides_rows = self._hidden
        table = read_grid(
            cells.tolist(),
            formats=formats,
            options=options,
            saved=saved,
            hidden_columns=[column - 1 for column in hidden_columns if column not in own],
            filtered=hides_rows,
        )
        assumptions = (*table.assumptions, *self._set_aside(own))
        return replace(table, source=self.name, assumptions=assumptions)

    @cached_property
    def _hidden(self) -> tuple[list[int], bool]:
        """The hidden columns, and whether any row is hidden."""
        if native.visible_address(self.box.on(self.sheet)) == self.box.address:
            return [], False
        columns = self.box.each_column()
        shown = [column for column in columns if column.on(self.sheet).column_width != 0]
        visible = native.visible_address(shown[0].on(self.sheet)) if shown else None
        hides_rows = visible != shown[0].address if visible else native.is_filtered(self.sheet)
        return [column.left for column in columns if column not in shown], hides_rows

    @cached_property
    def _own_columns(self) -> set[int]:
        top = self.box.rows(self.box.top, min(self.box.height, SAMPLE_ROWS))
        return own_columns(self.ledger, self.name, self.box, self.cells, formulas(self.sheet, top))

    @cached_property
    def _formats(self) -> list[str | None]:
        """Each column's number format, from a well-filled row that is no title and no total."""
        middle = len(self.cells) // 2
        sample = self.cells[middle : middle + FORMATTED_ROWS].tolist()
        blanks = [row.count(None) for row in sample[:-1] or sample]
        row = self.box.rows(self.box.top + middle + blanks.index(min(blanks)))
        return list(map(portable, self.ledger.tabs.number_formats(self.name, row)))

    def _set_aside(self, own: list[int]) -> list[Assumption]:
        """A column that is headed Cluster or Segment goes without saying."""
        letters = [
            column_letters(column - 1)
            for column, cells in enumerate(self.cells[:SAMPLE_ROWS].T, self.box.left)
            if column in own and not any(is_own_output(str(cell)) for cell in cells)
        ]
        why = "it comes from earlier segments"
        return [Assumption(f"Column {letter} is set aside", why) for letter in letters]


def find_source(ledger: Ledger, whole: bool = False) -> Source:
    """The selection, or the table or region around it. On a sheet of ours, that sheet's data.

    With `whole`, a selection of several rows still means the whole table.
    """
    sheet = active = ledger.sheets.active
    name = active.name
    if earlier := _data_behind(name, ledger):
        sheet, name = ledger.sheets[earlier.sheet], earlier.sheet
        picked = earlier.box if earlier.facts["selected"] else earlier.box.rows(earlier.box.top)
    else:
        picked = _selection(ledger.tabs.app)
    announce(f"Reading {name}")
    datasets = {
        dataset: entry
        for (dataset, role), entry in ledger.entries.items()
        if role == CELLS and entry.sheet == name
    }
    is_selection, snapshot = picked.height > 1 and not whole, None
    if picked.height > 1:
        snapshot = Snapshot.around(sheet, picked)
        picked = snapshot.trimmed(picked)
    known_tops = [entry.box.top for entry in datasets.values()]
    block, excel_table, snapshot = _surroundings(
        sheet, _cell_within(picked), snapshot if is_selection else None, known_tops
    )
    if is_selection:
        if earlier and earlier.facts["to_the_end"]:  # with the rows added since
            picked = replace(picked, bottom=max(picked.bottom, block.bottom))
        if picked.top == block.top + 1:  # numbers selected without their header
            picked = replace(picked, top=block.top)
    box = picked if is_selection else block
    facts = {"selected": is_selection, "to_the_end": box.bottom >= block.bottom}
    if excel_table and excel_table.show_totals:
        box = replace(box, bottom=min(box.bottom, block.bottom - 1))
    if box.height < 2:
        raise ClusterError(*NO_DATA)
    if box & snapshot.box != box:
        snapshot = Snapshot(sheet, box)
    known = [dataset for dataset, entry in datasets.items() if entry.box & (block | box)]
    return Source(
        active=active,
        sheet=sheet,
        name=name,
        picked=picked,
        box=box,
        block=block | box,
        excel_table=excel_table if box.right <= block.right else None,
        cells=snapshot.array(box),
        ledger=ledger,
        datasets=sorted(known, key=lambda dataset: datasets[dataset] is earlier),
        facts=facts,
    )


def _surroundings(
    sheet: Sheet, cell: Box, snapshot: Snapshot | None, known_tops: list[int]
) -> tuple[Box, ExcelTable | None, Snapshot]:
    """The Excel table or the region that a cell lies in, and the values, unless already read."""
    anchor = cell.on(sheet)
    if excel_table := anchor.table:
        block = Box.of(excel_table.range)
        return block, excel_table, snapshot or Snapshot(sheet, block)
    region = Box.of(anchor.current_region)
    snapshot = snapshot or Snapshot.around(sheet, region)
    return region_around(snapshot, region, known_tops), None, snapshot


def _data_behind(sheet_name: str, ledger: Ledger) -> Entry | None:
    """The data that a sheet of ours was made from."""
    for (dataset, _), entry in ledger.entries.items():
        if entry.is_sheet and entry.sheet == sheet_name:
            if data := ledger.entries.get((dataset, CELLS)):
                return data
            raise ClusterError(
                f"The data behind {sheet_name} has been deleted", "click a cell in other data"
            )
    return None


def _selection(app: App) -> Box:
    address = native.selected_address(app)
    if address is None:
        raise ClusterError(
            "A chart or picture is selected", "click a cell inside your data instead"
        )
    if {",", ";"} & set(address):
        raise ClusterError(
            "Several areas are selected",
            "click one cell inside your data, and leave columns out with Choose Columns",
        )
    return Box.parse(address)


def _cell_within(picked: Box) -> Box:
    """The corner of a selection may be a title, so its middle stands for it."""
    if picked.height == 1:
        return picked.corner
    row, column = (picked.top + picked.bottom) // 2, (picked.left + picked.right) // 2
    return Box(row, column, row, column)
