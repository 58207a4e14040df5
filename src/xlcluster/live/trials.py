"""What Self-test tries. Each trial raises if Excel did not end up as it should."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from itertools import zip_longest
from math import isclose
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from python_calamine import CalamineWorkbook
from xlwings import App, Book

from xlcluster.errors import ClusterError
from xlcluster.formulas import examples
from xlcluster.formulas.cells import Grid
from xlcluster.formulas.declaration import formulas as worksheet_functions
from xlcluster.live import native
from xlcluster.live.cells import Box, formulas, used, values
from xlcluster.live.delivery import LAST_STEP
from xlcluster.live.job import Job
from xlcluster.live.request import Request
from xlcluster.live.spilling import enter
from xlcluster.live.tabs import Tabs
from xlcluster.progress import listening
from xlcluster.reports.render import builtin, render

Click = Callable[[str, Request], str]
Trial = tuple[str, Callable[[], None]]

COLUMNS_PER_ANSWER = 10


class Mismatch(Exception):
    """Excel raised nothing, but the result is wrong."""


class _Sabotage(Exception):
    """Stops a run on purpose."""


class Trials:
    """In order, since each starts from what the one before it left."""

    def __init__(self, app: App, book: Book, click: Click) -> None:
        self.app, self.book, self.click = app, book, click
        self.shops = book.sheets.add("Shops", before=book.sheets["Buyers"])
        self.shops.range("A1").value = examples.SHEET

    def all(self) -> Iterator[Trial]:
        yield "Find Segments", partial(self.finds, 3)
        yield "Find Segments again, on the same sheets", self.renews
        yield "A sheet with a note is left alone", self.keeps_a_note
        yield "Assign", partial(self.keeps_labels, "assign")
        yield "Refit", partial(self.keeps_labels, "refit")
        yield "Slides", partial(self.saves, "slides", "*.pptx")
        yield "Lists", partial(self.saves, "lists", "*/*.csv")
        yield "Insert Formulas", self.formulas_agree
        yield "A failure is taken back", self.rolls_back
        yield "An Excel table, with columns inserted", self.grows_a_table
        yield "Filter arrows", self.widens_arrows
        yield "A filter is refused", self.refuses_a_filter
        yield "Choose Columns", partial(self.writes, "Setup", "columns", "Buyers")
        yield "Choose k", partial(self.writes, "Choosing k", "choose_k", "Buyers")
        yield "Dendrogram", partial(self.writes, "Dendrogram", "dendrogram", "Buyers")
        yield "Profile", partial(self.writes, "Label Profile", "profile", "Shops", "D2")
        yield "Step by Step", partial(self.writes, "Step by Step", "steps", "Shops")
        yield "RFM Setup", partial(self.writes, "Setup", "rfm_setup", "Order Lines")
        yield "RFM", partial(self.writes, "Summary", "rfm", "Order Lines")
        yield "Mix", partial(self.writes, "Summary", "mix", "Order Lines")
        template = str(builtin("report"))
        yield "Company Template", partial(self.opens, "template", "report", file=template)
        for label in ("Example", "Lesson", "Help"):
            yield label, partial(self.opens, label.lower(), label)
        for index, function in enumerate(worksheet_functions().values()):
            yield function.name, partial(self.answers_as_python, function.example, index)

    def finds(self, k: int) -> None:
        """Every cell, picture and label is as it was rendered."""
        request = self.select("Buyers", k=str(k))
        result = Job(request).segment()
        filled, stream = render(result, without=["Data"]), BytesIO()
        filled.write(stream)
        self.click("find", request)
        stream.seek(0)
        rendered = CalamineWorkbook.from_filelike(stream)
        for name, drawings in filled.drawing_counts.items():
            cells = rendered.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
            _compare(name, self.grid(name), cells)
            shapes = Tabs(self.app, self.book).shapes(name)
            _expect(len(shapes) >= drawings, f"{name} lacks a picture or a chart.")
        labels = zip(result.row_numbers.tolist(), result.row_names, strict=True)
        _compare("The labels", self.last_columns(2), [list(pair) for pair in labels])

    def renews(self) -> None:
        names, link = native.sheet_names(self.book), self.book.sheets["Order Lines"].range("J1")
        link.raw_value = "=Summary!A1"
        self.finds(4)
        _expect(native.sheet_names(self.book) == names, "The sheets are not the same ones.")
        _expect(link.formula == "=Summary!A1", "A formula lost its reference to the Summary.")
        link.clear_contents()
        for series in native.chart_series(self.book.sheets["Summary"]):
            _expect("Summary!" in native.series_formula(series), "The chart lost its cells.")

    def keeps_a_note(self) -> None:
        self.book.sheets["Summary"].range("Z1").raw_value = "A note"
        before = self.grid("Summary")
        message = self.click("find", self.select("Buyers", k="4"))
        _compare("Summary", self.grid("Summary"), before)
        _expect("Summary (2)" in message, "No message named the new sheet.")

    def keeps_labels(self, action: str) -> None:
        before = self.last_columns(2)
        self.click(action, self.select("Buyers"))
        _compare("The labels", self.last_columns(2), before)

    def saves(self, action: str, pattern: str) -> None:
        with TemporaryDirectory() as folder:
            self.click(action, self.select("Buyers", folder=folder))
            _expect(any(Path(folder).glob(pattern)), "No file was saved.")

    def formulas_agree(self) -> None:
        self.click("formulas", self.select("Buyers", k="4"))
        self.app.calculate()
        rows = self.last_columns(5)
        _compare("The formulas", [row[3:4] for row in rows], [row[:1] for row in rows])

    def rolls_back(self) -> None:
        def state() -> tuple[object, ...]:
            sheet = self.book.sheets["Table"]
            entered = [[text for text in row if text] for row in formulas(sheet, used(sheet))]
            table = Box.of(sheet.tables(1).range)
            return native.sheet_names(self.book), entered, table, sheet.range("E2").raw_value

        def sabotage(step: str) -> None:
            if step == LAST_STEP:
                raise _Sabotage

        before = state()
        with suppress(_Sabotage), listening(sabotage):
            self.click("find", self.select("Table", k="3"))
        _expect(state() == before, "The workbook is not as it was.")

    def grows_a_table(self) -> None:
        self.click("find", self.select("Table", k="3"))
        sheet = self.book.sheets["Table"]
        _expect(Box.of(sheet.tables(1).range).right == 5, "The table does not cover the labels.")
        _expect(sheet.range("G2").raw_value == "Neighbour", "No columns were inserted.")

    def widens_arrows(self) -> None:
        self.click("find", self.select("Arrows", k="3"))
        arrows = native.filter_arrows(self.book.sheets["Arrows"]) or "A1"
        _expect(Box.parse(arrows).right == 5, "The arrows do not cover the labels.")

    def refuses_a_filter(self) -> None:
        with suppress(ClusterError):
            self.click("find", self.select("Filtered", k="3"))
        _expect(used(self.book.sheets["Filtered"]).right == 3, "Labels went through the filter.")

    def writes(self, name: str, action: str, *where: str) -> None:
        self.click(action, self.select(*where))
        sheet = self.book.sheets.active
        _expect(sheet.name.startswith(name) and used(sheet).height > 3, f"{name} is not shown.")

    def opens(self, action: str, stem: str, **settings: str) -> None:
        before = {book.name for book in self.app.books}
        self.click(action, self.select("Buyers", **settings))
        opened = {book.name for book in self.app.books} - before
        (name,) = (name for name in opened if name.startswith(stem))
        self.app.books[name].close()

    def answers_as_python(self, example: str, index: int) -> None:
        column = COLUMNS_PER_ANSWER * (index + 1) + 1  # to the right of the shops
        answer = examples.evaluate(example)
        rows = answer if isinstance(answer, list) else [[answer]]
        box = Box(1, column, len(rows), column + len(rows[0]) - 1)
        enter(self.shops, box, example)
        self.app.calculate()
        _compare("The answer", values(self.shops, box), rows)

    def select(self, name: str, cell: str = "A1", **settings: str) -> Request:
        """Click a cell. Gives the request that a button would then make."""
        sheet = self.book.sheets[name]
        native.go_to(self.book, sheet)
        sheet.range(cell).select()
        return Request(self.app, self.book.name, settings)

    def grid(self, name: str) -> Grid:
        return values(sheet := self.book.sheets[name], used(sheet))

    def last_columns(self, count: int) -> Grid:
        return [row[-count:] for row in self.grid("Buyers")[1:]]


def _expect(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Mismatch(otherwise)


def _compare(what: str, shown: Grid, expected: list[list[Any]]) -> None:
    for row, pair in enumerate(zip_longest(shown, expected, fillvalue=()), 1):
        for column, (cell, right) in enumerate(zip_longest(*pair), 1):
            if isinstance(cell, float) and isinstance(right, int | float):
                agrees = isclose(cell, right, rel_tol=1e-9, abs_tol=1e-9)
            else:
                agrees = (cell or "") == (right or "")
            _expect(agrees, f"{what} has {cell!r} for {right!r} in row {row}, column {column}.")
