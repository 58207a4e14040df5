"""Puts text on slides at a size that fits. PowerPoint shrinks text only once it is edited."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from xlcluster.charts.drawingml import solid_fill, xml_text
from xlcluster.slides.colours import Inks
from xlcluster.templating.text_size import count_lines

DIGIT_WIDTH = 0.54  # of the font's size; wider than Calibri, since a company's font may be
LINE_HEIGHT = 1.2
SMALLEST_POINTS = 10
TOLERANCE = 0.5  # points
_FROM_TOP_LEFT = '<a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="t"/>'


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
    is_bold: bool = False
    is_centred: bool = False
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
    fitting = (points for points in sizes if height(points) <= box.height + TOLERANCE)
    return next(fitting, SMALLEST_POINTS)


def add_text(
    slide: Any, paragraphs: Sequence[Paragraph], box: Box, largest: float, inks: Inks
) -> None:
    points = fitting_points(paragraphs, box, largest)
    xml = "".join(
        paragraph_xml(paragraph, points, inks.heading if paragraph.is_bold else inks.text)
        for paragraph in paragraphs
    )
    shape = slide.shapes.add_textbox(*box.emus)
    shape.element.txBody[:] = parse_children(f"{_FROM_TOP_LEFT}<a:lstStyle/>{xml}")


def paragraph_xml(paragraph: Paragraph, points: float, colour: str) -> str:
    """Through python-pptx's objects, formatting text took most of a deck's time."""
    size = 100 * round(paragraph.scale * points)
    font = f'<a:rPr sz="{size}" b="{paragraph.is_bold:d}">{solid_fill(colour)}</a:rPr>'
    runs = f"<a:br>{font}</a:br>".join(
        f"<a:r>{font}<a:t>{xml_text(line)}</a:t></a:r>" for line in paragraph.text.splitlines()
    )
    space = f'<a:spcBef><a:spcPts val="{round(100 * paragraph.space_before * points)}"/></a:spcBef>'
    layout = f'<a:pPr algn="{"ctr" if paragraph.is_centred else "l"}">{space}</a:pPr>'
    return f'<a:p>{layout}{runs}<a:endParaRPr sz="{size}"/></a:p>'


def parse_children(xml: str) -> list[Any]:
    """Elements that stand side by side in DrawingML."""
    return list(parse_xml(f"<parent {nsdecls('a')}>{xml}</parent>"))
