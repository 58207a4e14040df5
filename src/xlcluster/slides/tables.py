"""Lays a table out for slides, and adds it as one of PowerPoint's own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any, NamedTuple

from pptx.util import Pt

from xlcluster.charts.data import INK
from xlcluster.charts.drawingml import solid_fill
from xlcluster.slides.colours import Inks
from xlcluster.slides.text import (
    DIGIT_WIDTH,
    Box,
    Paragraph,
    height_of,
    paragraph_xml,
    parse_children,
)
from xlcluster.templating.content import Block, Field
from xlcluster.templating.text_size import digits_wide
from xlcluster.templating.values import displayed
from xlcluster.wording import shortened

SIZES = (18, 16, 15, 14, 13, 12, 11)  # points; a table too long for the last runs on
SIDE_MARGIN, END_MARGIN = 7, 5  # of a cell, in points
MOST_PADDING = 12  # points, added to each row of a table with room to spare
WIDE_FONT = 1.2  # so that no word is broken in a font such as Verdana
WIDEST_COLUMN = 42  # in digits
ONE_LINE = 14  # characters; a longer text may wrap
LONGEST_TEXT = 240
NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's "No Style, No Grid"
HEADER_LINE, BODY_LINE = 1.5, 0.5  # points
BODY_LINE_COLOUR = "C3C9D1"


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
        heights = []
        for row in self.rows:
            cells = zip(row, rooms, strict=True)
            tallest = max(height_of(cell.text, self.points, room) for cell, room in cells)
            heights.append(tallest + 2 * END_MARGIN)
        return heights


def paginate(block: Block, box: Box) -> list[TablePage]:
    """One page in the largest type that fits, or else several in the smallest."""
    columns = list(map(_cells, block.fields))
    header, *body = zip(*columns, strict=True)
    for points in SIZES:
        needed, wanted = _needed_and_wanted(columns, points)
        whole = TablePage([header, *body], _widths(needed, wanted, box.width), points)
        header_height, *heights = whole.heights()
        fits_down = header_height + sum(heights) <= box.height
        if fits_down and (sum(needed) <= box.width or points == SIZES[-1]):
            return [whole]
    most_rows = max(int((box.height - header_height) / max(heights)), 1)
    page_count = ceil(len(body) / most_rows)
    rows_per_page = ceil(len(body) / page_count)  # evenly, so that no row stands alone
    starts = range(0, len(body), rows_per_page)
    return [replace(whole, rows=[header, *body[start : start + rows_per_page]]) for start in starts]


def add_table(slide: Any, page: TablePage, box: Box, inks: Inks) -> None:
    frame = slide.shapes.add_table(len(page.rows), len(page.widths), *box.emus)
    table = frame.table
    table.horz_banding = False
    frame.element.xpath(".//a:tableStyleId")[0].text = NO_STYLE
    for column, width in zip(table.columns, page.widths, strict=True):
        column.width = Pt(width)
    heights = page.heights()
    padding = min((box.height - sum(heights)) / len(heights), MOST_PADDING)
    for index, row in enumerate(frame.element.xpath(".//a:tr")):
        row.h = Pt(heights[index] + max(padding, 0))
        cells = (
            _cell_xml(cell, page.points, inks, is_header=index == 0) for cell in page.rows[index]
        )
        row[:] = parse_children("".join(cells))
    frame.height = sum(row.height for row in table.rows)


def _cells(field: Field) -> list[Cell]:
    """A column, from its header down."""
    texts = [displayed(field, row) for row in range(len(field.values))]
    is_number = not any(isinstance(value, str) for value in field.values)
    rows = zip([field.header, *texts], [field.header_fill, *field.fills_by_row()], strict=True)
    return [Cell(shortened(text, LONGEST_TEXT), fill, is_number) for text, fill in rows]


def _widths(needed: list[float], wanted: list[float], total: float) -> list[float]:
    """Each column gets what it needs, and the rest is shared by how much more each wants."""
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


def _cell_xml(cell: Cell, points: float, inks: Inks, is_header: bool) -> str:
    paragraph = Paragraph(cell.text, is_bold=is_header, is_centred=cell.is_number)
    text = paragraph_xml(paragraph, points, INK if cell.fill else inks.text)  # fills are light
    anchor, line_width, line_colour = (
        ("b", HEADER_LINE, inks.heading) if is_header else ("ctr", BODY_LINE, BODY_LINE_COLOUR)
    )
    side, end = Pt(SIDE_MARGIN), Pt(END_MARGIN)
    return (
        f"<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{text}</a:txBody>"
        f'<a:tcPr marL="{side:d}" marR="{side:d}" marT="{end:d}" marB="{end:d}" anchor="{anchor}">'
        f'<a:lnB w="{Pt(line_width):d}">{solid_fill(line_colour)}</a:lnB>'
        f"{solid_fill(cell.fill or inks.panel)}</a:tcPr></a:tc>"
    )
