"""What reaches the printed page: no heading over nothing, and nothing too small to read."""

import pytest

from tests.templating.samples import column, segments
from xlcluster.errors import ClusterError
from xlcluster.templating.content import Block, Field


def hidden_rows(sheet):
    return [number for number, row in sheet.row_dimensions.items() if row.hidden]


@pytest.fixture
def section(bench):
    bench.write(A1="{{ if t }}Sizes", B1="of {{ k }}", A2="{{if t}} {{ t }}", A4="End")
    return bench


@pytest.mark.parametrize("nothing", [segments(0), Block([])])
def test_a_section_with_nothing_in_it_is_emptied_and_hidden(section, nothing):
    sheet = section.fill({"t": nothing, "k": 3})
    assert [cell.value for row in sheet for cell in row if cell.value] == ["End"]
    assert hidden_rows(sheet) == [1, 2, 3]


def test_a_section_with_something_in_it_loses_only_its_marks(section):
    sheet = section.fill({"t": segments(2), "k": 3})
    assert column(sheet, "A") == ["Sizes", "Segment", "S1", "S2", "End"]
    assert hidden_rows(sheet) == []


@pytest.mark.parametrize(("value", "hidden"), [(None, [1]), ("", [1]), (0, []), ("x", [])])
def test_a_value_counts_as_nothing_only_if_it_is_blank(bench, value, hidden):
    bench.write(A1="{{ if note }}Note: {{ note }}")
    assert hidden_rows(bench.fill({"note": value})) == hidden


def test_a_hidden_row_takes_no_shared_formula_with_it(bench):
    bench.write(A1="{{ if note }}", H1="=I1", H2="=0", H3="=0")
    first, later = b'<f t="shared" ref="H1:H3" si="0">I1', b'<f t="shared" si="0"/>'
    bench.rewrite(lambda _, xml: xml.replace(b"<f>I1", first).replace(b"<f>0</f>", later))
    assert column(bench.fill({"note": None}), "H") == [None, "=I2", "=I3"]


def test_a_hidden_excel_table_keeps_the_header_that_excel_demands(bench):
    bench.sheet.add_table("A1:B2", {"columns": [{"header": "{{ if t }}{{ t }}"}, {}]})
    sheet = bench.fill({"t": segments(0)})
    assert [cell.value for cell in sheet[1]] == sheet.tables["Table1"].column_names
    assert hidden_rows(sheet) == [1, 2]


def test_a_print_area_of_whole_columns_widens(bench):
    bench.write(A1="{{ t }}")
    bench.sheet.print_area("A1:A1048576")
    bench.fill({"t": segments()})
    assert "Sheet1!$A:$B<" in bench.part("xl/workbook.xml")


def test_a_misspelt_condition_is_refused(bench):
    bench.write(A1="{{ if nots }}Notes")
    with pytest.raises(ClusterError, match=r"A1 asks for {{ nots }}.*nearest is {{ notes }}"):
        bench.fill({"notes": ""})


def printed(bench, rows, columns, titles=True, across=1):
    bench.write(A1="{{ t }}")
    bench.sheet.set_paper(9)
    bench.sheet.fit_to_pages(across, 1)
    if titles:
        bench.sheet.repeat_rows(0)
    sheet = bench.fill({"t": Block([Field("x", [1] * rows)] * columns)})
    setup = sheet.page_setup
    return (
        setup.orientation,
        sheet.sheet_properties.pageSetUpPr.fitToPage,
        setup.scale,
        setup.fitToHeight,
    )


@pytest.mark.parametrize(
    ("rows", "columns", "setup"),
    [
        (10, 8, ("portrait", True, None, None)),
        (200, 8, ("portrait", True, None, 0)),
        (10, 18, ("landscape", True, None, None)),
        (10, 40, ("landscape", False, 70, None)),
    ],
)
def test_a_sheet_with_print_titles_takes_more_pages_rather_than_shrink(bench, rows, columns, setup):
    assert printed(bench, rows, columns) == setup


@pytest.mark.parametrize("pages_across", [0, 3])
def test_a_sheet_that_may_take_more_pages_across_keeps_its_setup(bench, pages_across):
    assert printed(bench, 10, 40, across=pages_across) == ("portrait", True, None, None)


def test_without_print_titles_the_page_setup_stands(bench):
    assert printed(bench, 200, 40, titles=False) == ("portrait", True, None, None)


@pytest.mark.parametrize(("titles", "banner"), [(True, "A1:E1"), (False, "A1:B1")])
def test_a_banner_widens_with_the_print_area_unless_a_cell_is_in_its_way(bench, titles, banner):
    for area in ("A1:B1", "A2:B2"):
        bench.sheet.merge_range(area, "Banner", None)
    bench.write(D2="Mine", A3="{{ t }}")
    bench.sheet.print_area("A1:B4")
    bench.sheet.fit_to_pages(1, 0)
    if titles:
        bench.sheet.repeat_rows(2)
    sheet = bench.fill({"t": Block([Field("x", [1])] * 5)})
    assert sorted(map(str, sheet.merged_cells.ranges)) == [banner, "A2:B2"]


@pytest.mark.parametrize(
    ("rows", "setup"), [(8, ("landscape", None)), (18, ("portrait", None)), (30, ("landscape", 0))]
)
def test_rows_of_wrapped_text_count_at_their_full_height(bench, rows, setup):
    bench.write(A1="{{ t }}", A2=("", {"text_wrap": True}))
    bench.sheet.set_landscape()
    bench.sheet.fit_to_pages(1, 1)
    bench.sheet.repeat_rows(0)
    page = bench.fill({"t": Block([Field("x", ["a\nb\nc"] * rows)])}).page_setup
    assert (page.orientation, page.fitToHeight) == setup
