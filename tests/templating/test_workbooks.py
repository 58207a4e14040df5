"""Whole files: which can be templates, and what survives of them."""

import io
import re
import zipfile

import openpyxl
import pytest
from pyofficeeditor.excel import Workbook
from pyopenvba import ExcelFile

from tests.support import needs, office, validity
from tests.templating.samples import PICTURE, column, segments
from xlcluster.errors import ClusterError
from xlcluster.templating.fill import fill

CONTENT = {"k": lambda: 3, "profile": segments, "map": lambda: PICTURE}
SAVED_BY_EXCEL = [
    "budget_chart_table_cf",
    "charts_chartex",
    "comment_button",
    "date1904",
    "dynamic_array",
    "hidden_sheets",
    "pivot_timeline",
    "sparklines",
    "table_slicer",
    "threaded_comment",
    "validation_table_comments",
]


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def filled_copy(template):
    filled = fill(template, CONTENT)
    output = template.with_name(f"out{filled.suffix}")
    with output.open("wb") as stream:
        filled.write(stream)
    assert set(validity.problems(output)) <= set(validity.problems(template))
    return output


def contents(sheet):
    cells = [sheet.get_formula(at) or sheet.get_value(at) for at, _ in sheet.cell_elements()]
    return [value for value in cells if value is not None]


@pytest.mark.parametrize("name", SAVED_BY_EXCEL)
def test_everything_below_a_table_moves_as_if_rows_were_inserted(tmp_path, name):
    book = Workbook.open(needs.shared(f"workbooks/{name}.xlsx"))
    sheet = book.sheets[0]
    sheet.insert_rows(1, 4)
    sheet["A1"], sheet["A2"], sheet["A4"] = "{{ k }} groups", "{{ profile }}", "{{ map }}"
    template = book.save(tmp_path / "template.xlsx")
    sheet.insert_rows(4, 2)
    expected = Workbook.open(book.save(tmp_path / "expected.xlsx")).sheets[0]

    output = filled_copy(template)
    result = Workbook.open(output).sheets[0]
    assert contents(result)[:5] == ["3 groups", "Segment", "Size", "S1", 10]
    assert contents(result)[9:] == contents(expected)[3:]
    before, after, moved = parts(template), parts(output), parts(tmp_path / "expected.xlsx")
    assert before.keys() <= after.keys()
    for part in before.keys() - {"[Content_Types].xml"}:
        if part == sheet.part_name or re.search(r"[dD]rawing\d+\.[xv]ml$", part):
            tags = (set(re.findall(rb"<[\w:]+", own[part])) for own in (before, after))
            assert next(tags) <= next(tags), part
        elif not re.search(r"(sheet|drawing)\d+\.xml\.rels", part):
            assert after[part] == moved[part], part


@pytest.mark.parametrize("name", SAVED_BY_EXCEL)
def test_parts_that_need_no_change_keep_their_bytes(tmp_path, name):
    book = Workbook.open(needs.shared(f"workbooks/{name}.xlsx"))
    sheet = book.add_sheet("Segments")
    sheet["A1"] = "{{ profile }}"
    template = book.save(tmp_path / "template.xlsx")
    before, after = parts(template), parts(filled_copy(template))
    assert list(before) == list(after)
    assert [part for part in before if before[part] != after[part]] == [sheet.part_name]


def test_a_pivot_table_on_the_table_reads_all_of_it_when_opened(tmp_path):
    book = Workbook.open(needs.shared("workbooks/pivot_timeline.xlsx"))
    sheet = book.sheets[0]
    sheet.delete_rows(3, 143)
    sheet["A1"], sheet["B1"], sheet["A2"], sheet["B2"] = "{{ profile }}", None, None, None
    output = filled_copy(book.save(tmp_path / "template.xlsx"))
    cache = parts(output)["xl/pivotCache/pivotCacheDefinition1.xml"]
    assert b'ref="A1:B4"' in cache and b'refreshOnLoad="1"' in cache


def test_macros_survive(tmp_path):
    template = tmp_path / "template.xlsm"
    with ExcelFile.create_new(template) as macros:
        macros.save()
    book = Workbook.open(template)
    book.sheets[0]["A1"] = "{{ profile }}"
    output = filled_copy(book.save())
    assert output.suffix == ".xlsm"
    assert parts(output)["xl/vbaProject.bin"] == parts(template)["xl/vbaProject.bin"]


def test_an_excel_template_file_gives_a_workbook(bench):
    bench.write(A1="{{ k }}")
    bench.rewrite(lambda _, xml: xml.replace(b"sheet.main+xml", b"template.main+xml"))
    assert not bench.fill({"k": 1}).parent.template


def test_a_file_that_prefixes_its_tags(bench):
    def prefix(name, xml):
        if not re.fullmatch(r"xl/(workbook|styles|sharedStrings|worksheets/sheet1)\.xml", name):
            return xml
        return re.sub(rb"(</?)(?=\w)", rb"\1x:", xml).replace(b"xmlns=", b"xmlns:x=")

    bench.write(A1="{{ t }}", C2="=B2", A4="{{ map }}")
    bench.rewrite(prefix)
    sheet = bench.fill({"t": segments(2), "map": PICTURE})
    assert (column(sheet, "B")[:3], sheet["C3"].value) == (["Size", 10, 20], "=B3")


def test_a_template_saved_by_libreoffice_fills_alike(bench):
    bench.write(A1=("{{ t }}", {"bold": True}), A3="{{ k }} groups", B3="=SUM(B2)")
    bench.sheet.merge_range("A5:D15", "{{ map }}", None)
    values = {"t": segments(), "k": 3, "map": PICTURE}
    expected = list(bench.fill(values).values)
    bench.template = office.convert(bench.template, "xlsx", bench.folder / "office")
    sheet = bench.fill(values)
    assert list(sheet.values) == expected
    assert sheet["B1"].font.b


def test_only_what_the_kept_sheets_ask_for_is_computed_and_only_once(bench):
    bench.write(A1="{{ a }}")
    bench.book.add_worksheet("Two").write_row("A1", ["{{ b }}", "and {{ b }}"])
    bench.book.close()
    for options in ({"sheets": ["Two"]}, {"without": ["Sheet1"]}):
        asked, stream = [], io.BytesIO()
        content = {name: lambda name=name, asked=asked: asked.append(name) for name in "abc"}
        fill(bench.template, content, **options).write(stream)
        assert (asked, openpyxl.load_workbook(stream).sheetnames) == (["b"], ["Two"])


def test_the_same_content_gives_the_same_bytes(bench):
    bench.write(A1="{{ t }}", A4="{{ map }}")
    bench.fill({"t": segments(), "map": PICTURE})
    first = bench.output.read_bytes()
    bench.fill({"t": segments(), "map": PICTURE})
    assert bench.output.read_bytes() == first


def test_an_unknown_placeholder_is_refused_before_anything_is_computed(bench):
    bench.write(A1="{{ k }}", C7="See {{ Profil }}")
    bench.book.close()
    with pytest.raises(ClusterError, match=r"Sheet1!C7 .* Profil .* nearest is \{\{ profile \}\}"):
        fill(bench.template, dict.fromkeys(CONTENT, pytest.fail))


@pytest.mark.parametrize(
    ("text", "reason"), [("k", "no placeholder"), ("See {{ t }}", "A1 is a table or a picture")]
)
def test_a_template_that_cannot_be_filled_is_refused(bench, text, reason):
    bench.write(A1=text)
    with pytest.raises(ClusterError, match=reason):
        bench.fill({"t": segments()})


@pytest.mark.parametrize("data", [b"", b"a,b\n1,2\n", b"\xd0\xcf\x11\xe0" * 200, b"PK\x03\x04cut"])
def test_what_is_no_workbook_is_refused(tmp_path, data):
    (tmp_path / "bad.xlsx").write_bytes(data)
    with pytest.raises(ClusterError, match=r"bad.xlsx is not an .* save it as"):
        fill(tmp_path / "bad.xlsx", CONTENT)


@pytest.mark.parametrize("part", ["sheet1.xml", "sharedStrings.xml", "styles.xml", "chart1.xml"])
def test_a_damaged_workbook_is_refused(bench, part):
    bench.write(A1="{{ t }}")
    chart = bench.book.add_chart({"type": "pie"})
    chart.add_series({"values": "=Sheet1!$B$2"})
    bench.sheet.insert_chart("A5", chart)
    bench.rewrite(lambda name, xml: xml[:-9] if name.endswith(part) else xml)
    with pytest.raises(ClusterError, match="save it as"):
        bench.fill({"t": segments()})


def test_a_cell_with_no_address_is_refused(bench):
    bench.write(A1="{{ t }}", A4="Total", B4="=SUM(B2)")
    bench.rewrite(lambda _, xml: xml.replace(b' r="B4"', b""))
    with pytest.raises(ClusterError, match="save it as"):
        bench.fill({"t": segments()})


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(ClusterError, match=r"nowhere.xlsx cannot be opened"):
        fill(tmp_path / "nowhere.xlsx", CONTENT)


def test_strict_open_xml_is_refused_by_name():
    with pytest.raises(ClusterError, match=r"Strict Open XML.* save it as an Excel Workbook"):
        fill(needs.shared("workbooks/strict_ooxml.xlsx"), CONTENT)
