"""One sheet of the lesson: ten equal columns, B to K, that print on the width of a page."""

import textwrap
from functools import cache

from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from workbook_templates.source.look import (
    GREY,
    HEADER,
    HEADING,
    NAVY,
    PANEL,
    RULE,
    TITLE,
    add_sheet,
)
from xlcluster.reports.style import HIGHLIGHT, PALETTE

FADED = "#C3C9D1"
COLOURS = [f"#{colour}" for colour in PALETTE]
COLUMN_PIXELS, ROW_POINTS, LINE_POINTS = 96, 18, 15
LETTERS_PER_COLUMN = 15
WRAPPED_MARGIN = 6  # points

_CELL = {"bottom": 1, "bottom_color": RULE, "align": "center"}
_WRAPPED = {"text_wrap": True, "align": "left"}
_STYLES = {
    "title": TITLE,
    "note": {"font_color": GREY, **_WRAPPED},
    "headline": {"bold": True, "font_color": NAVY, "bg_color": PANEL, "indent": 1, **_WRAPPED},
    "heading": HEADING,
    "prose": _WRAPPED,
    "link": {"font_color": "#0563C1", "underline": 1},
    "header": HEADER | {"align": "center", "text_wrap": False},
    "cell": _CELL,
    "text": _CELL | _WRAPPED | {"indent": 1},
    "input": {"bg_color": f"#{HIGHLIGHT}", "border": 1, "border_color": RULE, "align": "center"},
    "left": _WRAPPED | {"indent": 1},
    "unwrapped": {"align": "left"},
    "grey": {"font_color": GREY},
    "top": {"valign": "top"},
    "bold": {"bold": True},
    "code": {"font_name": "Consolas", "font_size": 10, "font_color": NAVY},
}


def down(column, rows):
    """The address of those rows of a column."""
    return f"${column}${rows[0]}:${column}${rows[-1]}"


class LessonPage:
    """`results` is an earlier draft of the workbook, calculated, or None while that is written."""

    def __init__(self, book, name, results):
        self.book, self.name = book, name
        self.sheet = add_sheet(book, name)
        self.breaks = []  # the last row of each page but the final one
        self.row_points = ROW_POINTS
        self._results = results
        self._heights = {}
        self.style = cache(self._style)

    def _style(self, words):
        """Each word is one of the styles above, or else a number format."""
        properties = {"valign": "vcenter"}
        for word in words.split():
            properties |= _STYLES.get(word, {"num_format": word})
        return self.book.add_format(properties)

    def put(self, address, value, style="cell"):
        """Write a value, a =formula or an {=array formula} in a cell or a range to be merged."""
        first, _, last = address.partition(":")
        row, column = xl_cell_to_rowcol(first)
        span = xl_cell_to_rowcol(last or first)[1] - column + 1
        if span > 1:
            self.sheet.merge_range(address, "", self.style(style))
        if str(value).startswith(("=", "{=")):
            formula, value = value, self._result(first)
            self.sheet.write_formula(first, formula, self.style(style), value)
        elif isinstance(value, str) and value:
            self.sheet.write_string(first, value, self.style(style))
        else:
            self.sheet.write(first, value, self.style(style))
        lines = len(textwrap.wrap(str(value), span * LETTERS_PER_COLUMN)) if span > 1 else 1
        self.heighten(row + 1, LINE_POINTS * lines + WRAPPED_MARGIN if lines > 1 else 0)

    def _result(self, address):
        return self._results[self.name][address].value if self._results else 0

    def row(self, corner, values, style="cell"):
        row, column = xl_cell_to_rowcol(corner)
        for offset, value in enumerate(values):
            self.put(f"{xl_col_to_name(column + offset)}{row + 1}", value, style)

    def column(self, corner, values, style="cell"):
        row, column = xl_cell_to_rowcol(corner)
        for offset, value in enumerate(values):
            self.put(f"{xl_col_to_name(column)}{row + 1 + offset}", value, style)

    def text_table(self, top, spans, rows):
        """A header and rows of text. `spans` gives each column's first and last letter."""
        for row, texts in enumerate(rows, top):
            for (first, last), text in zip(spans, texts, strict=True):
                body_style = "text bold" if first == "B" else "text"
                address = f"{first}{row}:{last}{row}"
                self.put(address, text, "header left" if row == top else body_style)

    def title(self, text, subtitle):
        self.put("B1", text, "title")
        self.heighten(1, 36)
        self.put("B2:K2", subtitle, "note")

    def headline(self, row, text):
        self.put(f"B{row}:K{row}", text, "headline")
        self.heighten(row, 42)

    def heading(self, row, text, column="B"):
        self.put(f"{column}{row}", text, "heading")
        self.heighten(row, 24)

    def prose(self, row, text, style="prose"):
        self.put(f"B{row}:K{row}", text, style)

    def aside(self, area, text):
        self.sheet.merge_range(area, text, self.style("note left top"))

    def numbered(self, top, texts):
        for number, text in enumerate(texts):
            self.prose(top + number, f"{number + 1}.  {text}")

    def link(self, address, text, sheet):
        self.sheet.write_url(address, f"internal:'{sheet}'!A1", self.style("link"), text)

    def choice(self, address, value, options):
        self.put(address, value, "input")
        self.sheet.data_validation(address, {"validate": "list", "source": options})

    def numbers_only(self, area):
        rule = {"validate": "decimal", "criteria": "between", "minimum": -1e12, "maximum": 1e12}
        self.sheet.data_validation(area, rule | {"error_message": "Type a number."})

    def colour_when(self, area, formula, **look):
        rule = {"type": "formula", "criteria": formula, "format": self.book.add_format(look)}
        self.sheet.conditional_format(area, rule)

    def colour_clusters(self, column, rows):
        first, last = f"{column}{rows[0]}", f"{column}{rows[-1]}"
        for cluster in (1, 2):
            self.colour_when(
                f"{first}:{last}", f"={first}={cluster}", bg_color=COLOURS[cluster - 1]
            )

    def ref(self, area):
        return f"='{self.name}'!{area}"

    def define_name(self, name, area):
        self.book.define_name(name, self.ref(area))

    def include_rows(self, corner, count):
        """Extend the printed page over something that `put` did not write."""
        rows_above, _ = xl_cell_to_rowcol(corner)
        self.heighten(rows_above + count, 0)

    def heighten(self, row, points):
        self._heights[row] = max(self._heights.get(row, 0), points)

    def finish(self):
        sheet, last = self.sheet, max(self._heights)
        for row in range(1, last + 1):
            sheet.set_row(row - 1, max(self._heights.get(row, 0), self.row_points))
        sheet.set_column_pixels("A:A", 16)
        sheet.set_column_pixels("B:K", COLUMN_PIXELS)
        sheet.print_area(f"A1:K{last}")
        sheet.set_h_pagebreaks(self.breaks)
        sheet.fit_to_pages(1, 0 if self.breaks else 1)
