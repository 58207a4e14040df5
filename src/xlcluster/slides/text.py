"""Puts text on slides at a size that fits. PowerPoint shrinks text only once it is edited."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.text import MSO_ANCHOR
from pptx.util import Pt

from xlcluster.templating.text_size import count_lines
from xlcluster.wording import printable

DIGIT_WIDTH = 0.54  # of the font's size; wider than Calibri, since a company's font may be
LINE_HEIGHT = 1.2
SMALLEST_POINTS = 10


class Box(NamedTuple):
    """In points, from the slide's top left."""

    left: float
    top: float
    width: float
    height: float

    @property
    def emus(self) -> list[Pt]:
        return [Pt(side) for side in self]


class Paragraph(NamedTuple):
    text: str
    scale: float = 1  # of the box's font size
    is_heading: bool = False
    space_before: float = 0  # in lines


def height_of(text: str, points: float, width: float) -> float:
    return count_lines(text, width / (DIGIT_WIDTH * points)) * LINE_HEIGHT * points


def fitting_points(paragraphs: Sequence[Paragraph], box: Box, largest: float) -> float:
    def height(points: float) -> float:
        return sum(
            height_of(each.text, each.scale * points, box.width) + each.space_before * points
            for each in paragraphs
        )

    sizes = range(int(largest), SMALLEST_POINTS, -1)
    return next(
        (points for points in sizes if round(height(points) - box.height) <= 0), SMALLEST_POINTS
    )


def lines_of(text: str) -> str:
    """Without the characters that a slide cannot hold."""
    return "\n".join(map(printable, text.splitlines()))


def add_text(slide: Any, paragraphs: Sequence[Paragraph], box: Box, largest: float) -> None:
    frame = slide.shapes.add_textbox(*box.emus).text_frame
    frame.word_wrap, frame.vertical_anchor = True, MSO_ANCHOR.TOP
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    points = fitting_points(paragraphs, box, largest)
    for index, paragraph in enumerate(paragraphs):
        added = frame.add_paragraph() if index else frame.paragraphs[0]
        added.text = lines_of(paragraph.text)
        added.space_before = Pt(paragraph.space_before * points)
        for run in added.runs:
            run.font.size = Pt(round(paragraph.scale * points))
            if paragraph.is_heading:
                run.font.bold, run.font.color.theme_color = True, MSO_THEME_COLOR.TEXT_2
