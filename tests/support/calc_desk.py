"""A user at the ribbon: makes workbooks, clicks buttons, and looks at what happened."""

import os
import sys
from contextlib import ExitStack
from itertools import count
from unittest.mock import patch

import pandas as pd
import pytest
import xlsxwriter

from tests.support import calc_mac, calc_windows
from xlcluster.live import native
from xlcluster.live.cells import formulas, used, values
from xlcluster.live.job import Job
from xlcluster.live.ledger import Ledger
from xlcluster.live.macros import run
from xlcluster.live.request import Request
from xlcluster.live.tabs import Tabs
from xlcluster.reports import demo

ENGINES = {"windows": calc_windows, "mac": calc_mac}
MAC_CONTAINER = "Library/Containers/com.microsoft.Excel/Data"

on_both = pytest.mark.parametrize("desk", ENGINES, indirect=True)
on_mac = pytest.mark.parametrize("desk", ["mac"], indirect=True)


def many_buyers(rows):
    frame = pd.concat(map(demo.buyers, range(rows // 400)), ignore_index=True)
    return frame.assign(**{"Buyer number": frame.index + 1001})


def rows_of(frame):
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    plain = [
        [c.to_pydatetime() if isinstance(c, pd.Timestamp) else c for c in row] for row in cells
    ]
    return [list(frame.columns), *plain]


class Desk:
    """Buttons go through the engine of `system`. The test's own looks and edits are not counted."""

    def __init__(self, calc, folder, system="windows"):
        self.calc, self.folder, self.system, self.numbers = calc, folder, system, count(1)
        self.calls = []  # of the last click
        self.before_call = None  # hears the name of each call of the next click, and may raise

    @property
    def excel(self):
        return self.calc.excel

    @property
    def app(self):
        return calc_windows.connect(self.excel)

    @property
    def book(self):
        return self.app.books.active

    @property
    def calls_from_python(self):
        return [name for name in self.calls if not name.startswith(calc_windows.IN_VBA)]

    @property
    def ledger(self):
        return Ledger(Tabs(self.app, self.book))

    @property
    def sheet_names(self):
        return [sheet.name for sheet in self.excel.active.sheets]

    def sheet(self, name):
        """Excel's own object, for what a user can do and xlwings cannot."""
        return self.excel.active.Worksheets.Item(name)

    def open(self, sheets, decorate=None, suffix=".xlsx", **options):
        """`sheets` is {name: rows or frame}. `decorate` gets XlsxWriter's first sheet."""
        path = self.folder / f"book{next(self.numbers)}{suffix}"
        options = {"default_date_format": "yyyy-mm-dd", "strings_to_formulas": True, **options}
        with xlsxwriter.Workbook(path, options) as book:
            self.writer = book
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for at, row in enumerate(rows_of(rows) if isinstance(rows, pd.DataFrame) else rows):
                    sheet.write_row(at, 0, row)
            if decorate:
                decorate(book.worksheets()[0])
        return self.open_file(path)

    def open_file(self, path):
        self.excel.Workbooks.Open(str(path))
        return self.book

    def save(self, name):
        self.calc.ask("save", self.book.name, str(self.folder / name))
        return self.folder / name

    def select(self, place):
        """A place is "Sheet!A1"."""
        cells = self[place].api.target
        cells.sheet.Select()
        cells.Select()

    def click(self, action, place=None, **settings):
        if place:
            self.select(place)
        name = self.excel.active.name if self.excel.active else ""
        return self.run(action, name, "\n".join(f"{k}={v}" for k, v in settings.items()))

    def job(self):
        """What a button would take the selection to mean."""
        return Job(Request(self.app, self.book.name, {}))

    def run(self, action, book_name, settings):
        hook, self.calls = None, []

        def on_call(name):
            self.calls.append(name)
            if hook:
                hook(name)

        with ExitStack() as system:
            if self.system == "mac":
                (self.folder / MAC_CONTAINER).mkdir(parents=True, exist_ok=True)
                system.enter_context(patch.object(native, "ON_MAC", True))
                system.enter_context(patch.dict(os.environ, HOME=str(self.folder)))
                sys.modules["appscript"] = calc_mac.appscript
                system.callback(sys.modules.pop, "appscript")
            app = ENGINES[self.system].connect(self.excel, on_call)
            hook, self.before_call, self.calls = self.before_call, None, []
            return run(action, book_name, settings, app=app)

    def __getitem__(self, place):
        sheet, _, address = place.rpartition("!")
        return self.book.sheets[sheet].range(address)

    def ask(self, operation, place, *arguments):
        """Do in Calc what xlwings has no call for, to a "Sheet" or a "Sheet!A1"."""
        target = self[place] if "!" in place else self.book.sheets[place]
        return self.calc.ask(operation, target.api.target.where, *arguments)

    def grid(self, name):
        sheet = self.book.sheets[name]
        return values(sheet, used(sheet))

    def frame(self, name):
        header, *rows = self.grid(name)
        return pd.DataFrame(rows, columns=header)

    def find(self, name, value):
        """The place of the first cell with this value."""
        for r, row in enumerate(self.grid(name), 1):
            if value in row:
                return f"{name}!{self.book.sheets[name].range((r, row.index(value) + 1)).address}"
        raise LookupError(f"{value!r} is not on {name}")

    def text(self, name):
        return " ".join(str(cell) for row in self.grid(name) for cell in row if cell is not None)

    def state(self):
        """Everything that a failed click must leave as it was."""
        sheets = {name: self.sheet_state(name) for name in self.sheet_names}
        books = sorted(book.name for book in self.excel.books)
        active = self.excel.active.name, self.excel.active.active.name
        return list(sheets), sheets, books, active, dict(self.excel.settings)

    def sheet_state(self, name):
        others = {each: self.ask(each, name) for each in ("looks", "pictures", "tables", "notes")}
        return {"entered": self.entered(name), "visible": self.sheet(name).Visible, **others}

    def entered(self, name):
        sheet = self.book.sheets[name]
        rows = enumerate(formulas(sheet, used(sheet)))
        return {(r, c): text for r, row in rows for c, text in enumerate(row) if text}
