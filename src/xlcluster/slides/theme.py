"""Opens a presentation for its look alone: its slides go, and its masters and layouts stay."""

import zipfile
import zlib
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from typing import Any

from lxml.etree import XMLSyntaxError, tostring
from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import XmlPart
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.util import Pt

from xlcluster.errors import ClusterError
from xlcluster.slides.colours import inks_for
from xlcluster.slides.text import Box, Paragraph, fitting_points
from xlcluster.templating.editor import read_template
from xlcluster.wording import printable

TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
SHOWN_FOOTERS = (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
FOOTERS = (*SHOWN_FOOTERS, PP_PLACEHOLDER.DATE)
GAP = 12  # points
INSET = 7.2  # PowerPoint's usual, between a placeholder's side and its text
LOWEST_CONTENT = 0.91  # of the slide's height; footers and logos lie below
SIDE_MARGIN = 0.05  # of the slide's width, where the master's own body is too narrow to go by
NARROWEST_BODY = 0.75  # of the slide's width
LOWEST_TITLE = 0.35  # of its height
TITLE_POINTS, COVER_POINTS, SUBTITLE_POINTS = 28, 44, 24  # at most; our titles are sentences
_DAMAGE = (zipfile.BadZipFile, zlib.error, XMLSyntaxError, LookupError, ValueError)


class Theme:
    def __init__(self, template: Path) -> None:
        try:
            self.presentation: Any = Presentation(_as_presentation(read_template(template)))
            self._choose_layouts(template)
        except ClusterError:  # it is a ValueError, but has its own sentence
            raise
        except _DAMAGE as error:
            raise ClusterError(
                f"{template.name} is not a .pptx or .potx file that can be read; open it in "
                "PowerPoint and save it as a PowerPoint Presentation (.pptx) with no password."
            ) from error
        _remove_slides(self.presentation)

    def _choose_layouts(self, template: Path) -> None:
        masters = self.presentation.slide_masters
        layouts = [layout for master in masters for layout in master.slide_layouts]
        titled = [layout for layout in layouts if _title_of(layout)]
        if not titled:
            raise ClusterError(
                f"{template.name} has no slide layout with a title; "
                "add one in PowerPoint, under View, Slide Master."
            )
        self._layout = min(titled, key=self._unsuitability)
        self._cover = next((layout for layout in titled if _is_cover(layout)), self._layout)
        self._footers = [
            placeholder.element
            for placeholder in self._layout.placeholders
            if placeholder.placeholder_format.type in SHOWN_FOOTERS and placeholder.text
        ]
        self.room = self._room_beside_title(self._layout)
        self.cover_room = self._room_beside_title(self._cover)
        area = self.presentation.slide_width * self.presentation.slide_height
        self.inks, self.cover_inks = inks_for(self._layout, area), inks_for(self._cover, area)

    def add_cover(self, title: str) -> Any:
        return self._add(self._cover, title, COVER_POINTS)

    def add_slide(self, title: str) -> Any:
        """A slide with its title, footer and number, and nothing else."""
        slide = self._add(self._layout, title, TITLE_POINTS)
        remove_empty_placeholders(slide)
        shapes = slide.element.cSld.spTree
        for footer in map(deepcopy, self._footers):
            footer.xpath(".//p:cNvPr")[0].set("id", str(shapes.max_shape_id + 1))
            shapes.insert_element_before(footer, "p:extLst")
        return slide

    def _room_beside_title(self, layout: Any) -> Box:
        """The larger part of the slide, so a title at the foot leaves the room above it."""
        title, height = _box_of(_title_of(layout)), self.presentation.slide_height.pt
        top, bottom = title.top + title.height + GAP, LOWEST_CONTENT * height
        if title.top > bottom - top:
            top, bottom = (1 - LOWEST_CONTENT) * height, title.top - GAP
        body = layout.slide_master.placeholders.get(PP_PLACEHOLDER.BODY)
        left, _, width, _ = _box_of(body) if body is not None and body.width else title
        slide_width = self.presentation.slide_width.pt
        if width < NARROWEST_BODY * slide_width:
            left, width = SIDE_MARGIN * slide_width, (1 - 2 * SIDE_MARGIN) * slide_width
        return Box(left + INSET, top, width - 2 * INSET, bottom - top)

    def _unsuitability(self, layout: Any) -> tuple[bool, bool, int, bool, float]:
        """The best has a title across its top, and as little else as possible."""
        title, deck = _box_of(_title_of(layout)), self.presentation
        bottom = (title.top + title.height) / deck.slide_height.pt
        is_across_top = bottom <= LOWEST_TITLE and title.width >= deck.slide_width.pt / 2
        kinds = [placeholder.placeholder_format.type for placeholder in layout.placeholders]
        others = sum(kind not in TITLES + FOOTERS for kind in kinds)
        is_plain = layout.element.get("type") == "titleOnly"
        return not is_across_top, _is_cover(layout), others, not is_plain, bottom

    def _add(self, layout: Any, title: str, largest: float) -> Any:
        slide = self.presentation.slides.add_slide(layout)
        fill_placeholder(slide.shapes.title, title, layout, largest)
        return slide


def _box_of(shape: Any) -> Box:
    return Box(shape.left.pt, shape.top.pt, shape.width.pt, shape.height.pt)


def fill_placeholder(placeholder: Any, text: str, layout: Any, largest: float) -> None:
    """In the layout's own size, or smaller if the text would not fit."""
    placeholder.text = "\n".join(map(printable, text.splitlines()))
    own = layout.placeholders.get(placeholder.placeholder_format.idx)
    style = "p:titleStyle" if placeholder.placeholder_format.type in TITLES else "p:bodyStyle"
    sizes = own.element.xpath(".//a:lvl1pPr/a:defRPr/@sz")
    sizes += layout.slide_master.element.xpath(f".//{style}/a:lvl1pPr/a:defRPr/@sz")
    inherited = int(sizes[0]) // 100 if sizes else None
    box = _box_of(own)
    inside = box._replace(width=box.width - 2 * INSET, height=box.height - INSET)
    points = fitting_points([Paragraph(text)], inside, min(inherited or largest, largest))
    if points != inherited:
        for run in (run for line in placeholder.text_frame.paragraphs for run in line.runs):
            run.font.size = Pt(points)


def remove_empty_placeholders(slide: Any) -> None:
    for placeholder in list(slide.placeholders):
        if not (placeholder.has_text_frame and placeholder.text):
            placeholder.element.getparent().remove(placeholder.element)


def _title_of(layout: Any) -> Any:
    for placeholder in layout.placeholders:
        role = placeholder.placeholder_format
        if role.type in TITLES and role.idx == 0 and placeholder.width:
            return placeholder
    return None


def _is_cover(layout: Any) -> bool:
    is_centred = _title_of(layout).placeholder_format.type == PP_PLACEHOLDER.CENTER_TITLE
    return bool(is_centred or layout.element.get("type") == "title")


def _as_presentation(template: bytes) -> BytesIO:
    """A .potx differs from a .pptx only in its content type, which python-pptx refuses."""
    types = CONTENT_TYPE.PML_TEMPLATE_MAIN.encode(), CONTENT_TYPE.PML_PRESENTATION_MAIN.encode()
    stream = BytesIO()
    with zipfile.ZipFile(BytesIO(template)) as source, zipfile.ZipFile(stream, "w") as copy:
        for name in source.namelist():
            data = source.read(name)
            copy.writestr(name, data.replace(*types) if name == "[Content_Types].xml" else data)
    return stream


def _remove_slides(presentation: Any) -> None:
    """With all that lists or shows them: PowerPoint repairs a file that names a missing slide."""
    lists = "p:custShowLst | p:extLst/p:ext[*[local-name()='sectionLst']]"
    for element in presentation.element.xpath(lists):
        element.getparent().remove(element)
    package = presentation.part.package
    for part in list(package.iter_parts()):
        for link in list(part.rels.values()):
            if link.reltype == RELATIONSHIP_TYPE.SLIDE:
                _unlink(part, link.rId)
    for link in list(package.iter_rels()):
        # The author and title go too. Programs spell that link's type in two ways.
        if link.reltype == RELATIONSHIP_TYPE.THUMBNAIL or link.reltype.endswith("/core-properties"):
            package.drop_rel(link.rId)


def _unlink(part: Any, link_id: str) -> None:
    """Remove a link from the list of slides, the saved outline view, or a layout's button."""
    is_parsed = isinstance(part, XmlPart)
    # An XML part gives its root only through the objects of its own kind.
    root = part._element if is_parsed else parse_xml(part.blob)
    for element in list(root.iter("{*}*")):
        if element.get(qn("r:id")) == link_id:
            element.getparent().remove(element)
    if not is_parsed:
        part.blob = tostring(root)
    part.rels.pop(link_id)
