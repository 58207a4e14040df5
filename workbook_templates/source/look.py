"""The look that all built-in templates share, and a way to lay a sheet out from top to bottom."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from xlcluster.charts import data

NAVY, INK, GREY = "#1F3A5F", f"#{data.INK}", f"#{data.GREY}"
RULE, PANEL, INPUT = "#D9DEE5", "#EEF2F6", "#FFFBEA"
A4 = 9

Style = dict[str, Any]

TITLE: Style = {"font_size": 18, "bold": True, "font_color": NAVY, "valign": "vcenter"}
HEADING: Style = {"font_size": 12, "bold": True, "font_color": NAVY, "valign": "bottom"}
SENTENCE: Style = {"font_color": INK, "text_wrap": True, "valign": "top"}
NOTE = SENTENCE | {"font_color": GREY, "font_size": 10}
INSTRUCTION = NOTE | {"italic": True}
LEAD = SENTENCE | {"font_size": 13, "bold": True, "valign": "vcenter"}
BOX = SENTENCE | {"bg_color": PANEL, "align": "left", "indent": 1, "valign": "vcenter"}
BOX_TITLE = BOX | {"bold": True, "font_size": 12, "font_color": NAVY}
HEADER: Style = {
    "bold": True,
    "font_color": INK,
    "bg_color": PANEL,
    "bottom": 2,
    "bottom_color": NAVY,
    "text_wrap": True,
    "valign": "vcenter",
}
DIVIDED: Style = {"right": 5, "right_color": "#FFFFFF"}  # so that full headers do not run together
_BODY: Style = {"font_color": INK, "bottom": 1, "bottom_color": RULE, "valign": "vcenter"}
TEXT = _BODY | {"align": "left", "indent": 1, "text_wrap": True}
NAME = TEXT | {"bold": True}
NUMBER = _BODY | {"align": "right"}
CENTRED = _BODY | {"align": "center"}
BADGE = CENTRED | {"bold": True}
ENTRY = CENTRED | {"bg_color": INPUT, "border": 1, "border_color": RULE}


@contextmanager
def workbook(path: Path) -> Iterator[Workbook]:
    with Workbook(path) as book:
        book.set_properties({"created": datetime(2027, 1, 1)})  # so that a rebuild is identical
        yield book


def add_sheet(book: Workbook, name: str) -> Worksheet:
    """With no gridlines, and ready to print under a footer with its name."""
    sheet = book.add_worksheet(name)
    sheet.hide_gridlines(2)
    sheet.set_paper(A4)
    sheet.set_margins(0.5, 0.5, 0.5, 0.6)
    sheet.set_footer("&L&8&A&R&8&P / &N")
    return sheet


class Page:
    """A sheet that prints one page wide. Each call adds below what is already there."""

    def __init__(
        self,
        book: Workbook,
        name: str,
        widths: Sequence[float],
        landscape: bool = True,
        span: int = 0,
    ) -> None:
        """Sentences and pictures run across the first `span` columns, by default all."""
        self.book, self.sheet, self.row = book, add_sheet(book, name), 0
        self.last_column = (span or len(widths)) - 1
        self._title, self._first_printed = "", 0
        for column, width in enumerate(widths):
            self.sheet.set_column(column, column, width)
        self.sheet.fit_to_pages(1, 0)
        if landscape:
            self.sheet.set_landscape()

    def title(self, text: str) -> None:
        self._title = text
        self.repeat_in_print(self.row)
        self.text(text, TITLE, 32)

    def heading(self, text: str, over: str = "") -> None:
        """With `over`, it is shown only if that placeholder holds something."""
        self.text(only_with(over) + text, HEADING, 30)

    def instruction(self, text: str) -> None:
        """For the screen only, under the title. Print starts below, headed by the title."""
        self.text(text, INSTRUCTION)
        self._first_printed = self.row
        self.sheet.set_header(f"&L&14&B{self._title}", {"margin": 0.35})
        self.sheet.set_margins(0.5, 0.5, 0.75, 0.6)
        self.repeat_in_print(self.row)
        self.gap()

    def end_print(self) -> None:
        """Whatever is added after this is for the screen only."""
        self.sheet.print_area(self._first_printed, 0, self.row - 1, self.last_column)

    def repeat_in_print(self, row: int, first_column: bool = False) -> None:
        self.sheet.repeat_rows(row)
        if first_column:
            self.sheet.repeat_columns(0)

    def text(self, text: str, style: Style = SENTENCE, height: float | None = None) -> None:
        self.sheet.set_row(self.row, height)
        self.sheet.merge_range(
            self.row, 0, self.row, self.last_column, text, self.book.add_format(style)
        )
        self.row += 1

    def gap(self, height: float = 8) -> None:
        self.sheet.set_row(self.row, height)
        self.row += 1

    def table(
        self, name: str, styles: Sequence[Style], header: bool = True, optional: bool = False
    ) -> int:
        """A table's placeholder, with each column's body style. Gives the body's row."""
        placeholder = only_with(name if optional else "") + f"{{{{ {name} }}}}"
        rows = [styles]
        if header:
            aligned = map(_alignment, styles)
            rows.insert(0, [HEADER | DIVIDED | alignment for alignment in aligned])
        for offset, row in enumerate(rows):
            for column, style in enumerate(row):
                text = placeholder if offset == column == 0 else None
                self.sheet.write(self.row + offset, column, text, self.book.add_format(style))
        self.row += len(rows)
        return self.row - 1

    def pictures(self, height: float, **spans: tuple[int, int]) -> None:
        """Pictures side by side, each over its first and last column, in a row of this height."""
        self._drawings(height, {f"{name}.picture": span for name, span in spans.items()})

    def chart(self, height: float, name: str) -> None:
        self._drawings(height, {f"{name}.chart": (0, self.last_column)})

    def _drawings(self, height: float, spans: dict[str, tuple[int, int]]) -> None:
        self.sheet.set_row(self.row, height)
        area = self.book.add_format(NOTE | {"align": "center", "valign": "vcenter"})
        for name, (first, last) in spans.items():
            self.sheet.merge_range(self.row, first, self.row, last, f"{{{{ {name} }}}}", area)
        self.row += 1


def _alignment(style: Style) -> Style:
    return {key: style[key] for key in ("align", "indent") if key in style}


def only_with(name: str) -> str:
    return f"{{{{ if {name} }}}}" if name else ""
