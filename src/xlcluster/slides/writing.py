"""Writes a deck. Importing this module loads python-pptx, so import it late."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import Any

from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_CONNECTOR, PP_PLACEHOLDER
from pptx.oxml.ns import qn
from pptx.util import Pt

from xlcluster.charts.data import GREY, Bars
from xlcluster.slides import tables
from xlcluster.slides.bars import add_bars
from xlcluster.slides.colours import Inks
from xlcluster.slides.content import Cover, Section, Slide
from xlcluster.slides.text import Box, Paragraph, add_text, height_of
from xlcluster.slides.theme import (
    GAP,
    SUBTITLE_POINTS,
    Theme,
    fill_placeholder,
    remove_empty_placeholders,
)
from xlcluster.templating.content import Block
from xlcluster.wording import printable, shortened

BODY_POINTS, NOTE_POINTS, LABEL_POINTS = 18, 12, 14
FIGURES_HEIGHT = 0.21  # of the room under the title
MOST_NOTE_HEIGHT = 0.25
TEXT_WIDTH = 0.42  # where an exhibit stands beside it
FEWEST_FIGURE_COLUMNS = 3
RULE_WIDTH, UNDER_RULE = 4, 6  # points, of the line over a figure
LONGEST_PROPERTY = 255


def deck_bytes(cover: Cover, slides: Sequence[Slide], template: Path) -> bytes:
    """A .pptx file in the look of `template`."""
    theme = Theme(template)
    _add_cover(theme, cover)
    for slide in slides:
        _add_slide(theme, slide)
    properties = theme.presentation.core_properties
    properties.title = shortened(printable(cover.title), LONGEST_PROPERTY)
    properties.last_modified_by = ""
    properties.created = properties.modified = datetime.now(UTC)
    stream = BytesIO()
    theme.presentation.save(stream)
    return stream.getvalue()


def _add_cover(theme: Theme, cover: Cover) -> None:
    slide = theme.add_cover(cover.title)
    kinds = (PP_PLACEHOLDER.SUBTITLE, PP_PLACEHOLDER.BODY)
    holders = [each for each in slide.placeholders if each.placeholder_format.type in kinds]
    if holders and holders[0].width:
        fill_placeholder(holders[0], cover.subtitle, slide.slide_layout, SUBTITLE_POINTS)
    else:
        add_text(
            slide, [Paragraph(cover.subtitle)], theme.cover_room, BODY_POINTS, theme.cover_inks
        )
    remove_empty_placeholders(slide)


def _add_slide(theme: Theme, content: Slide) -> None:
    slide = theme.add_slide(content.title)
    room = theme.room
    if content.figures:
        band, room = _split_down(room, FIGURES_HEIGHT * room.height)
        _add_figures(slide, content, band, theme.inks)
    if content.note:
        needed = height_of(content.note, NOTE_POINTS, room.width)
        height = min(needed, MOST_NOTE_HEIGHT * room.height)
        room, foot = _split_down(room, room.height - height - GAP)
    if paragraphs := _paragraphs(content.sections):
        text_box = room
        if content.exhibit:
            text_box, room = _split_across(room, TEXT_WIDTH * room.width)
        add_text(slide, paragraphs, text_box, BODY_POINTS, theme.inks)
    if isinstance(content.exhibit, Bars):
        add_bars(slide, content.exhibit, room, theme.inks)
    elif isinstance(content.exhibit, Block):
        for index, page in enumerate(tables.paginate(content.exhibit, room)):
            target = theme.add_slide(f"{content.title} (continued)") if index else slide
            tables.add_table(target, page, room, theme.inks)
    if content.note:  # last, so that a table that overruns in a wide font cannot hide it
        add_text(slide, [Paragraph(content.note)], foot, NOTE_POINTS, theme.inks)


def _add_figures(slide: Any, content: Slide, band: Box, inks: Inks) -> None:
    step = (band.width + 2 * GAP) / max(len(content.figures), FEWEST_FIGURE_COLUMNS)
    for index, figure in enumerate(content.figures):
        left, width = band.left + index * step, step - 2 * GAP
        ends = Pt(left), Pt(band.top), Pt(left + width), Pt(band.top)
        rule = slide.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, *ends)
        rule.line.width, rule.line.color.rgb = (
            Pt(RULE_WIDTH),
            RGBColor.from_string(content.colour or GREY),
        )
        rule.element.remove(rule.element.find(qn("p:style")))  # a theme may give lines a shadow
        lines = [Paragraph(figure.value, scale=2, is_bold=True), Paragraph(figure.label)]
        under_rule = Box(left, band.top + UNDER_RULE, width, band.height - UNDER_RULE)
        add_text(slide, lines, under_rule, LABEL_POINTS, inks)


def _paragraphs(sections: Sequence[Section]) -> list[Paragraph]:
    """A section with nothing to say loses its heading too."""
    paragraphs: list[Paragraph] = []
    for heading, texts in sections:
        if any(texts):
            paragraphs.append(Paragraph(heading, is_bold=True, space_before=1 if paragraphs else 0))
            paragraphs += [Paragraph(text, space_before=0.3) for text in texts if text]
    return paragraphs


def _split_down(box: Box, height: float) -> tuple[Box, Box]:
    rest = box._replace(top=box.top + height + GAP, height=box.height - height - GAP)
    return box._replace(height=height), rest


def _split_across(box: Box, width: float) -> tuple[Box, Box]:
    rest = box._replace(left=box.left + width + 2 * GAP, width=box.width - width - 2 * GAP)
    return box._replace(width=width), rest
