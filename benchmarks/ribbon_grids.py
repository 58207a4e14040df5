"""Workbooks as bare grids of values, in place of Calc, which takes minutes over a large sheet.

Each method is an operation of tests/support/calc_worker.py. The grids hold no formats or pictures.
"""

from datetime import date, datetime

import numpy as np
from python_calamine import CalamineWorkbook

from tests.support.calc_objects import ExcelError
from xlcluster.live.cells import quoted
from xlcluster.reading.cells import as_text

FIXED_ANSWERS = {
    "alignment": "general",
    "cell_property": -1,
    "column_width": 50,
    "epoch": datetime(1899, 12, 30),
    "filters": [],
    "is_protected": False,
    "number_format": "General",
    "page": 1,
    "print_area": "",
    "print_titles": "",
    "series_formulas": [],
    "set_autofilter": None,
    "shape_names": [],
    "table_at": None,
    "tables": {},
}


def as_com(cell):
    if type(cell) is date:
        return datetime(cell.year, cell.month, cell.day)
    return float(cell) if type(cell) is int else None if cell == "" else cell


def grid_of(rows):
    return np.frompyfunc(as_com, 1, 1)(np.array(rows or [[""]], dtype=object))


class Grids:
    def __init__(self):
        self.grids = {}  # by workbook and sheet

    def __call__(self, operation, arguments):
        if operation in FIXED_ANSWERS:
            return FIXED_ANSWERS[operation]
        if not hasattr(self, operation):
            raise ExcelError(f"Bare grids have no {operation}")
        return getattr(self, operation)(*arguments)

    def open(self, book, path):
        file = CalamineWorkbook.from_path(path)
        for name in file.sheet_names:
            sheet = file.get_sheet_by_name(name, load_merged_cells=False)
            self.grids[book, name] = grid_of(sheet.to_python(skip_empty_area=False))
        return file.sheet_names, file.sheet_names[0]

    def close(self, book):
        self.grids = {where: grid for where, grid in self.grids.items() if where[0] != book}

    def add_sheet(self, book, name, position):
        self.grids[book, name] = grid_of([])

    def import_sheet(self, source, book, name, position):
        self.grids[book, name] = self.grids[source]

    def copy_cells(self, source, target, with_shapes):
        self.grids[target] = self.grids[source]

    def delete_sheet(self, where):
        self._repoint(where, "#REF")
        del self.grids[where]

    def sheet_property(self, where, name, *value):
        if name == "Name":
            self._repoint(where, quoted(*value))
            self.grids[where[0], *value] = self.grids.pop(where)
        return True

    def _repoint(self, where, spelling):
        """The ledger's references follow a sheet."""
        for row in self.grids.get((where[0], "xlcluster"), ()):
            row[0] = row[0] and row[0].replace(f"{quoted(where[1])}!", f"{spelling}!")

    def used(self, where):
        return 1, 1, *self.grids[where].shape

    def region(self, area):
        header = self.grids[area[:2]][0].tolist()
        return 1, 1, len(self.grids[area[:2]]), [*header, None].index(None)

    def visible(self, area):
        return [area[2:]]

    def values(self, area):
        cells = np.full(area[4:], None)
        part = self.grids[area[:2]][self._slices(area)]
        cells[: part.shape[0], : part.shape[1]] = part
        return cells.tolist()

    def formulas(self, area):
        return [list(map(as_text, row)) for row in self.values(area)]

    def write(self, area, rows):
        old, slices = self.grids[area[:2]], self._slices(area)
        grid = np.full(np.maximum(old.shape, [each.stop for each in slices]), None)
        grid[: old.shape[0], : old.shape[1]] = old
        grid[slices] = grid_of(rows)
        self.grids[area[:2]] = grid

    def clear(self, area):
        self.grids[area[:2]][self._slices(area)] = None

    def _slices(self, area):
        row, column, rows, columns = area[2:]
        return slice(row - 1, row - 1 + rows), slice(column - 1, column - 1 + columns)
