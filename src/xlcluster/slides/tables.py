"""Lays a table out for slides, and adds it as one of PowerPoint's own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any, NamedTuple

from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from xlcluster.charts.data import INK
from xlcluster.slides.text import DIGIT_WIDTH, Box, height_of, lines_of
from xlcluster.templating.content import Block, Field
from xlcluster.templating.text_size import digits_wide
from xlcluster.templating.values import displayed
from xlcluster.wording import shortened

SIZES = (
    18,
    16,
    15,
    14,
    13,
    12,
    11,
)  # points; a table too long for the last runs on
SIDE_MARGIN, END_MARGIN = 7, 5  # of a cell, in points
MOST_PADDING = 12  # points, added to each row of a table with room to spare
WIDE_FONT = 1.2  # so that no word is broken in a font such as Verdana
WIDEST_COLUMN = 42  # in digits
ONE_LINE = 14  # characters; a longer text may wrap
LONGEST_TEXT = 240
NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's "No Style, No Grid"
HEADER_LINE = '<a:lnB {} w="19050"><a:solidFill><a:schemeClr val="tx2"/></a:solidFill></a:lnB>'
BODY_LINE = '<a:lnB {} w="6350"><a:solidFill><a:srgbClr val="C3C9D1"/></a:solidFill></a:lnB>'


class Cell(NamedTuple):
    text: str
    fill: str | None
    is_number: bool


@dataclass(frozen=True)
class TablePage:
    """The part of a table that is on one slide. Its first row is the header."""

    rows: Sequence[Sequence[Cell]]
    widths: Sequence[float]
    points: float

    def heights(self) -> list[float]:
        rooms = [width - 2 * SIDE_MARGIN for width in self.widths]
        return [
            2 * END_MARGIN + max(map(height_of, texts, [self.points] * len(texts), rooms))
            for texts in ([cell.text for cell in row] for row in self.rows)
        ]


def paginate(block: Block, box: Box) -> list[TablePage]:
    """One page in the largest type that fits, or else several in the smallest."""
    columns = list(map(_cells, block.fields))
    header, *body = zip(*columns, strict=True)
    for points in SIZES:
        whole = TablePage([header, *body], _widths(columns, points, box.width), points)
        header_height, *heights = whole.heights()
        fits_across = sum(_needed_and_wanted(columns, points)[0]) <= box.width
        if header_height + sum(heights) <= box.height and (fits_across or points == SIZES[-1]):
            return [whole]
    rows_per_page = max(int((box.height - header_height) / max(heights)), 1)
    rows_per_page = ceil(len(body) / ceil(len(body) / rows_per_page))  # so no row stands alone
    starts = range(0, len(body), rows_per_page)
    return [replace(whole, rows=[header, *body[start : start + rows_per_page]]) for start in starts]


def add_table(slide: Any, page: TablePage, box: Box) -> None:
    table = slide.shapes.add_table(len(page.rows), len(page.widths), *box.emus).table
    table.horz_banding = False
    slide.element.xpath(".//a:tableStyleId")[-1].text = NO_STYLE
    for column, width in zip(table.columns, page.widths, strict=True):
        column.width = Pt(width)
    heights = page.heights()
    padding = min((box.height - sum(heights)) / len(heights), MOST_PADDING)
    for index, (row, height) in enumerate(zip(table.rows, heights, strict=True)):
        row.height = Pt(height + max(padding, 0))
        for target, cell in zip(row.cells, page.rows[index], strict=True):
            _write(target, cell, page.points, is_header=index == 0)
    # A cell's line comes before its fill, and python-pptx has no call for lines.
    for index, row in enumerate(slide.element.xpath(".//a:tbl")[-1].tr_lst):
        for cell in row.tc_lst:
            line = BODY_LINE if index else HEADER_LINE
            cell.get_or_add_tcPr().insert(0, parse_xml(line.format(nsdecls("a"))))


def _cells(field: Field) -> list[Cell]:
    """A column, from its header down."""
    texts = [displayed(field, row) for row in range(len(field.values))]
    is_number = not any(isinstance(value, str) for value in field.values)
    fills = [None] * len(texts) if field.fills is None else field.fills
    return [
        Cell(shortened(lines_of(text), LONGEST_TEXT), fill, is_number)
        for text, fill in zip([field.header, *texts], [field.header_fill, *fills], strict=True)
    ]


def _widths(columns: list[list[Cell]], points: float, total: float) -> list[float]:
    """Each column gets what it needs, and the rest is shared by how much more each wants."""
    needed, wanted = _needed_and_wanted(columns, points)
    if sum(needed) < total < sum(wanted):
        share = (total - sum(needed)) / (sum(wanted) - sum(needed))
        return [least + share * (most - least) for least, most in zip(needed, wanted, strict=True)]
    widths = wanted if sum(wanted) <= total else needed
    return [width * total / sum(widths) for width in widths]


def _needed_and_wanted(columns: list[list[Cell]], points: float) -> tuple[list[float], list[float]]:
    """The width of what cannot wrap in each column, and its width with no line wrapped."""

    def widest(pieces: list[str], allowance: float = 1) -> float:
        digits = min(allowance * max(map(digits_wide, pieces), default=1), WIDEST_COLUMN)
        return digits * DIGIT_WIDTH * points + 2 * SIDE_MARGIN + 1

    needed, wanted = [], []
    for header, *body in columns:
        words = [word for cell in (header, *body) for word in cell.text.split()]
        short_texts = [cell.text for cell in body if len(cell.text) <= ONE_LINE]
        needed.append(max(widest(words, WIDE_FONT), widest(short_texts)))
        lines = [line for cell in body for line in cell.text.splitlines()]
        wanted.append(max(needed[-1], widest([*lines, shortened(header.text, ONE_LINE)])))
    return needed, wanted


def _write(target: Any, cell: Cell, points: float, is_header: bool) -> None:
    target.text = cell.text or " "  # an empty cell would keep 18 points, and heighten its row
    target.vertical_anchor = MSO_ANCHOR.BOTTOM if is_header else MSO_ANCHOR.MIDDLE
    target.margin_left = target.margin_right = Pt(SIDE_MARGIN)
    target.margin_top = target.margin_bottom = Pt(END_MARGIN)
    if cell.fill:
        target.fill.solid()
        target.fill.fore_color.rgb = RGBColor.from_string(cell.fill)
    for paragraph in target.text_frame.paragraphs:
        paragraph.alignment = PP_ALIGN.CENTER if cell.is_number else PP_ALIGN.LEFT
        for run in paragraph.runs:
            run.font.size, run.font.bold = Pt(points), is_header
            if cell.fill:  # the theme's text may be white
                run.font.color.rgb = RGBColor.from_string(INK)
            else:
                run.font.color.theme_color = MSO_THEME_COLOR.TEXT_1
