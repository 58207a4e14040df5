"""Slides in our own look and in a company's."""

import io
import re
import zipfile
from itertools import combinations

import openpyxl
import pytest
from PIL import Image
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.oxml import parse_xml
from pptx.util import Inches

from tests.support import validity
from tests.support.decks import texts
from workbook_templates.source import deck
from xlcluster.charts.data import Bars, Series
from xlcluster.errors import ClusterError
from xlcluster.reports.render import builtin
from xlcluster.slides.content import Cover, Figure, Section, Slide
from xlcluster.slides.writing import deck_bytes
from xlcluster.templating.content import Block, Field

OURS = builtin("report").with_name("deck.pptx")
NAMES = ["=1+1", "http://a.example", "<b> & \x01 日本語"]
SHARES = [Series("=Rows", [0.5, 0.3, 0.2]), Series("Value", [0.1, float("nan"), 0.9])]
TABLE = Block([Field("Name", NAMES), Field("Share", [0.5, 0.25, None], "0%", ["56B4E9"] * 3)])
SLIDES = [
    Slide("Bars " * 30, exhibit=Bars("Shares", NAMES, SHARES, ["56B4E9"] * 3), note="A note"),
    Slide(
        NAMES[2],
        [Figure("1,200", "Buyers"), Figure("30%", "Share")],
        "56B4E9",
        [Section("Said", ["Something"]), Section("Unsaid", [""])],
        TABLE,
    ),
]


@pytest.fixture
def write(tmp_path):
    def written(template=OURS, slides=SLIDES):
        path = tmp_path / "deck.pptx"
        path.write_bytes(deck_bytes(Cover("Title", "Subtitle"), slides, template))
        assert validity.problems(path) == []
        return Presentation(path)

    return written


def company(path):
    """4:3, with a slide of its own in a section, notes, and its layouts in another order."""
    own = Presentation()
    slide = own.slides.add_slide(own.slide_layouts[1])
    slide.shapes.title.text = slide.notes_slide.notes_text_frame.text = "Confidential"
    own.slide_layouts[5].placeholders.get(idx=11).text = "Acme Ltd"
    home = own.slide_layouts[0].placeholders[0]
    home.click_action.target_slide = slide
    layouts = own.slide_master.element.sldLayoutIdLst
    layouts[:] = layouts[::-1]
    own.element.append(
        parse_xml(
            '<extLst xmlns="http://schemas.openxmlformats.org/presentationml/2006/main">'
            '<ext uri="{521415D9-36F7-43E2-AB2F-B90AF26B5E84}">'
            '<sectionLst xmlns="http://schemas.microsoft.com/office/powerpoint/2010/main">'
            '<section name="Confidential" id="{521415D9-36F7-43E2-AB2F-B90AF26B5E85}">'
            '<sldIdLst><sldId id="256"/></sldIdLst></section></sectionLst></ext></extLst>'
        )
    )
    own.core_properties.subject = "Confidential"
    own.save(path)
    return path


def test_the_built_in_look_matches_its_source(tmp_path):
    deck.build(tmp_path / "rebuilt.pptx")
    with zipfile.ZipFile(tmp_path / "rebuilt.pptx") as rebuilt, zipfile.ZipFile(OURS) as kept:
        assert list(map(rebuilt.read, rebuilt.namelist())) == list(map(kept.read, kept.namelist()))


def test_a_chart_can_be_edited_and_its_text_stays_text(write):
    (chart,) = (shape.chart for shape in write().slides[1].shapes if shape.has_chart)
    assert list(chart.plots[0].categories) == [*NAMES[:2], "<b> &   日本語"]
    values = {series.name: series.values for series in chart.series}
    assert values == {"=Rows": (0.5, 0.3, 0.2), "Value": (0.1, None, 0.9)}
    sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))["Sheet1"]
    assert [cell.data_type for cell in (sheet["B1"], sheet["A2"])] == ["s", "s"]
    assert sheet["A3"].hyperlink is None
    assert [cell.value for cell in sheet["C"]] == ["Value", 0.1, None, 0.9]


def test_a_table_shows_figures_in_their_formats_and_no_heading_stands_alone(write):
    shown = texts(write().slides[2])
    assert {"=1+1", "50%", "25%", "1,200\nBuyers", "Said\nSomething"} <= set(shown)
    assert not any("Unsaid" in text for text in shown)


def test_a_long_table_runs_on_under_its_header(write):
    slides = list(write(slides=[Slide("Long", exhibit=Block([Field("N", range(40))]))]).slides)[1:]
    pages = [texts(slide) for slide in slides]
    assert [page[:2] for page in pages] == [["Long", "N"], *[["Long (continued)", "N"]] * 2]
    assert [text for page in pages for text in page[2:]] == list(map(str, range(40)))


@pytest.mark.parametrize("is_ours", [True, False])
def test_everything_is_on_its_slide_and_nothing_overlaps(write, tmp_path, is_ours):
    written = write(OURS if is_ours else company(tmp_path / "company.pptx"))
    for slide in written.slides:
        boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in slide.shapes]
        assert all(
            box[2] <= written.slide_width and box[3] <= written.slide_height for box in boxes
        )
        for one, other in combinations(boxes, 2):
            assert min(one[2], other[2]) <= max(one[0], other[0]) or min(one[3], other[3]) <= max(
                one[1], other[1]
            )
        assert all(placeholder.text for placeholder in slide.placeholders)


def test_a_companys_look_is_kept_and_its_slides_are_not(write, tmp_path):
    written = write(company(tmp_path / "company.pptx"))
    assert written.slide_width == Inches(10)
    assert [s.slide_layout.name for s in written.slides] == ["Title Slide", *["Title Only"] * 2]
    assert "Acme Ltd" in [shape.text for shape in written.slides[1].placeholders]
    with zipfile.ZipFile(tmp_path / "deck.pptx") as archive:
        assert not any(b"Confidential" in archive.read(name) for name in archive.namelist())


def painted(fill, colour):
    fill.solid()
    fill.fore_color.rgb = RGBColor.from_string(colour)


def behind_everything(own, shape):
    """python-pptx draws only on slides, so the shape is moved to the master."""
    own.slide_master.element.cSld.spTree.insert(2, shape.element)


def dark_master(own):
    painted(own.slide_master.background.fill, "101828")


def dark_layout(own):
    fill = own.slide_layouts[5].background.fill
    fill.solid()
    fill.fore_color.theme_color, fill.fore_color.brightness = MSO_THEME_COLOR.BACKGROUND_1, -0.85


def dark_shape(own, height=1.0):
    shapes = own.slides.add_slide(own.slide_layouts[6]).shapes
    shape = shapes.add_shape(1, 0, 0, own.slide_width, int(height * own.slide_height))
    painted(shape.fill, "101828")
    behind_everything(own, shape)


def dark_band(own):
    dark_shape(own, height=0.2)


def dark_picture(own):
    png = io.BytesIO()
    Image.new("RGB", (8, 6), "#101828").save(png, "PNG")
    shapes = own.slides.add_slide(own.slide_layouts[6]).shapes
    shape = shapes.add_picture(png, 0, 0, own.slide_width)
    blip = shape.element.blipFill[0]
    link = shapes.part.rels[blip.rEmbed]
    blip.rEmbed = own.slide_master.part.relate_to(link.target_part, link.reltype)
    behind_everything(own, shape)


def swapped_colours(own):
    mapping = own.slide_master.element.xpath("p:clrMap")[0]
    mapping.attrib.update({"bg1": "dk1", "tx1": "lt1", "bg2": "dk2", "tx2": "lt2"})


@pytest.mark.parametrize(
    ("restyle", "expected", "panel"),
    [
        (dark_master, {"bg1"}, "101828"),
        (dark_layout, {"bg1"}, "262626"),
        (dark_shape, {"bg1"}, "101828"),
        (dark_picture, {"bg1"}, "101828"),
        (dark_band, {"tx1", "tx2"}, "bg1"),
        (swapped_colours, {"tx1", "tx2"}, "bg1"),
    ],
)
def test_all_text_can_be_read_on_the_background(write, tmp_path, restyle, expected, panel):
    own = Presentation()
    restyle(own)
    own.save(tmp_path / "company.pptx")
    _, finding, segment = write(tmp_path / "company.pptx").slides
    (chart,) = (shape.chart for shape in finding.shapes if shape.has_chart)
    assert set(segment.element.xpath(".//a:tcPr/a:solidFill/*/@val")) == {panel, "56B4E9"}
    fonts = "(.//a:rPr | .//a:defRPr)[not(ancestor::a:tc//@val = '56B4E9')]/a:solidFill/*/@val"
    assert {
        name for each in (finding, chart, segment) for name in each.element.xpath(fonts)
    } == expected


def test_a_potx_gives_a_presentation(write, tmp_path):
    with zipfile.ZipFile(OURS) as source, zipfile.ZipFile(tmp_path / "ours.potx", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"presentation.main", b"template.main"))
    assert len(write(tmp_path / "ours.potx").slides) == 3


def test_a_template_that_will_not_do_is_refused(write, tmp_path):
    (tmp_path / "text.pptx").write_text("not a zip file")
    untitled = Presentation()
    for layout in [layout for layout in untitled.slide_layouts if layout.name != "Blank"]:
        untitled.slide_layouts.remove(layout)
    untitled.save(tmp_path / "untitled.pptx")
    causes = {
        tmp_path / "missing.pptx": "cannot be opened",
        tmp_path / "text.pptx": "is not a .pptx or .potx file",
        builtin("report"): "is not a .pptx or .potx file",
        tmp_path / "untitled.pptx": "has no slide layout with a title",
    }
    for template, cause in causes.items():
        with pytest.raises(ClusterError, match=re.escape(cause)):
            write(template)
