import io
import re

import numpy as np
import pytest
from PIL import Image
from pyofficeeditor.excel import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from tests.templating.samples import PICTURE, column, segments
from xlcluster.charts.pictures import DOTS_PER_INCH
from xlcluster.errors import ClusterError, RangeError
from xlcluster.templating.content import Block, Field

BOLD, ITALIC, WRAP = {"bold": True}, {"italic": True}, {"text_wrap": True}


def numbers(columns, **options):
    return Block([Field(f"c{index}", [0.5, 0.25], **options) for index in range(columns)])


def test_a_table_takes_the_templates_formats_and_the_last_repeats(bench):
    bench.write(A1=("{{ t }}", BOLD), B1=("", ITALIC), A2=("", ITALIC))
    bench.write(B2=("", {"num_format": "0%"}))
    sheet = bench.fill({"t": numbers(3, number_format="0.000")})
    assert [(cell.font.b, cell.font.i) for cell in sheet[1]] == [(1, 0), (0, 1), (0, 1)]
    assert [cell.number_format for cell in sheet[3]] == ["0.000", "0%", "0%"]
    assert sheet["A3"].font.i


def test_fills_and_formats_by_row_overlay_the_templates(bench):
    bench.write(A1=("{{ t }}", BOLD), A2=("", {"italic": True, "bg_color": "#EEEEEE"}))
    field = Field("x", [1, 2], ["0%", None], fills=[None, "ff8800"], header_fill="0000FF")
    cells = bench.fill({"t": Block([field])})["A"]
    assert [cell.fill.fgColor.rgb for cell in cells] == ["FF0000FF", "FFEEEEEE", "FFFF8800"]
    assert [cell.number_format for cell in cells] == ["General", "0%", "General"]
    assert [cell.font.i for cell in cells] == [False, True, True]


def test_formats_for_columns_that_never_come_are_removed(bench):
    bench.write(A1=("{{ t }}", BOLD), B1=("", BOLD), C1=("", BOLD), C2=("", ITALIC))
    assert bench.fill({"t": segments()}).max_column == 2


@pytest.mark.parametrize("rows", [0, 1, 2, 1_200])
@pytest.mark.parametrize("header", [True, False])
def test_what_lies_below_moves_down(bench, rows, header):
    bench.write(A1="{{ t }}", A4="{{ k }}", A5="end")
    sheet = bench.fill({"t": segments(rows, header=header), "k": 7})
    body = [f"S{number + 1}" for number in range(rows)] or [None]
    assert column(sheet, "A") == ["Segment"] * header + body + [None] * (2 - header) + [7, "end"]


def test_text_right_under_the_placeholder_moves_down_too(bench):
    bench.write(A1="{{ t }}", A2="{{ u }}", A3="end", B3="too")
    sheet = bench.fill({"t": segments(2), "u": segments(1)})
    assert column(sheet, "B") == ["Size", 10, 20, "Size", 10, "too"]


def test_tables_side_by_side_share_their_rows(bench):
    bench.write(A1="{{ short }}", D1="{{ long }}", G2=("note", BOLD))
    bench.write(B3="=SUM(B2:B2)", E3="=SUM(E2:E2)")
    sheet = bench.fill({"short": segments(2), "long": segments(4)})
    assert column(sheet, "B") == ["Size", 10, 20, None, None, "=SUM(B2:B3)"]
    assert column(sheet, "E") == ["Size", 10, 20, 30, 40, "=SUM(E2:E5)"]
    assert column(sheet, "G") == [None, "note", None, None, None, None]


@pytest.mark.parametrize("address", ["B3", "B4"])
@pytest.mark.parametrize("obstacle", ["note", 0, "=1", "{{ t }}"])
def test_a_table_never_covers_a_cell(bench, address, obstacle):
    bench.write(A3="{{ t }}", **{address: obstacle})
    with pytest.raises(ClusterError, match=f"Sheet1!A3 has 2 columns .* the cell {address}"):
        bench.fill({"t": segments()})


def test_a_table_never_hides_under_merged_cells(bench):
    bench.sheet.merge_range("A1:C1", "{{ t }}", None)
    with pytest.raises(ClusterError, match="merged cells A1:C1; unmerge"):
        bench.fill({"t": segments()})


def test_a_table_never_splits_an_array_formula(bench):
    bench.write(A1="{{ t }}")
    bench.sheet.write_array_formula("E1:E3", "{=ROW(1:3)}")
    with pytest.raises(ClusterError, match="split the array formula at E1:E3"):
        bench.fill({"t": segments()})


def test_a_table_may_reach_the_last_row_but_not_pass_it(bench):
    bench.write(A1048570="{{ t }}")
    assert bench.fill({"t": segments(6)})["B1048576"].value == 60
    with pytest.raises(RangeError, match="Excel's last row"):
        bench.fill({"t": segments(7)})


def test_a_table_may_not_pass_the_last_column(bench):
    bench.write(XFD1="{{ t }}")
    with pytest.raises(RangeError, match="last column"):
        bench.fill({"t": segments()})


def widths(sheet):
    return {letter: entry.width for letter, entry in sheet.column_dimensions.items()}


def test_columns_widen_to_fit_unless_the_template_chose_their_width(bench):
    bench.write(A1=("{{ t }}", WRAP))
    bench.sheet.set_column("C:D", 5)
    long = np.r_[np.ones(1_500), -1e9, 1]
    fields = [Field("Uncharacteristically long header", long * 0), Field("", ["w" * 500] * 1_502)]
    fields += [Field("", ["long text"] * 1_502), Field("", long, "#,##0.00")]
    fields += [Field("", long.tolist(), "#,##0.00")]
    width = widths(bench.fill({"t": Block(fields)}))
    assert 18 <= width["A"] <= 24
    assert (width["B"], int(width["C"])) == (50, 5)
    assert width["D"] == width["E"] >= len("-1,000,000,000.00") - 1


def test_a_column_that_widens_leaves_its_neighbours_as_they_were(bench):
    bench.write(C1="{{ t }}")
    bench.sheet.set_column("A:E", 5, bench.book.add_format(ITALIC))
    columns = bench.fill({"t": Block([Field("", [1e9], "0")])}).column_dimensions.values()
    shown = [(each.min, each.max, int(each.width), each.font.i) for each in columns]
    assert shown == [(1, 2, 5, True), (3, 3, 12, True), (4, 5, 5, True)]


def test_rows_are_high_enough_for_wrapped_text_and_stay_automatic(bench):
    bench.write(A1="{{ t }}", A2=("", WRAP), A4=("{{ text }}", WRAP))
    bench.sheet.set_column("A:A", 20)
    bench.sheet.set_row(3, 18)
    sheet = bench.fill({"t": Block([Field("", ["short", "word " * 9])]), "text": "word " * 11})
    assert [sheet.row_dimensions[row].ht for row in (2, 3, 5)] == [None, pytest.approx(47, 0.1), 18]
    assert bench.part("xl/worksheets/sheet1.xml").count("customHeight") == 1


def test_every_row_is_high_enough_for_a_large_font(bench):
    bench.write(A1="{{ t }}", A2=("", {"font_size": 20}))
    sheet = bench.fill({"t": segments(3)})
    assert all(sheet.row_dimensions[row].ht >= 26 for row in (2, 3, 4))


@pytest.mark.parametrize("seed", range(5))
def test_any_arrangement_of_tables_keeps_each_total_with_its_table(bench, seed):
    lengths = np.random.default_rng(seed).integers(0, 9, size=(4, 3))
    tables = {}
    for (down, across), length in np.ndenumerate(lengths):
        row, left = 3 * down, 3 * across
        tables[f"t{down}{across}"] = segments(length)
        bench.sheet.write(row, left, f"{{{{ t{down}{across} }}}}")
        bench.sheet.write(row + 2, left + 1, f"=SUM({xl_rowcol_to_cell(row + 1, left + 1)})")
    bench.fill(tables)
    book = Workbook.open(bench.output)
    book.calculate()
    totals = [book[0].get_value(at) for at, _ in book[0].cell_elements() if book[0].get_formula(at)]
    assert totals == (5 * lengths * (lengths + 1)).ravel().tolist()


def test_a_logo_keeps_its_size_over_a_column_that_widens(bench):
    bench.write(A20="{{ t }}")
    logo = io.BytesIO()
    Image.new("RGB", (192, 96)).save(logo, "PNG")
    bench.sheet.insert_image("A1", "logo.png", {"image_data": logo})
    sheet = bench.fill({"t": Block([Field("A header that needs a wide column", [1])])})
    size = sheet._images[0].anchor.ext
    assert (size.cx, size.cy) == (2 * 914_400, 914_400)


def test_a_list_in_merged_cells_is_merged_and_fitted_on_every_row(bench):
    bench.sheet.merge_range("A1:E1", "{{ notes }}", bench.book.add_format(WRAP))
    sheet = bench.fill({"notes": Block([Field("", ["short", "word " * 30])], header=False)})
    assert sorted(map(str, sheet.merged_cells.ranges)) == ["A1:E1", "A2:E2"]
    assert (sheet.row_dimensions[1].ht, widths(sheet)) == (None, {})
    assert 44 <= sheet.row_dimensions[2].ht <= 65


def test_a_picture_has_the_size_of_its_area_and_moves_with_its_row(bench):
    bench.write(A1="{{ above }}", A4="{{ beside }}", A30="{{ map }}")
    bench.sheet.set_column_pixels("D:G", 96)
    bench.sheet.merge_range("D4:G13", "{{ map }}", None)
    sheet = bench.fill({"above": segments(3), "beside": segments(9), "map": PICTURE})
    drawing = bench.part("xl/drawings/drawing1.xml")
    corners = re.findall(r"<xdr:col>(\d+).*?<xdr:row>(\d+)", drawing)
    sizes = np.array(re.findall(r'<xdr:ext cx="(\d+)" cy="(\d+)"', drawing), float) / 914_400
    assert (corners, sheet["D6"].value) == ([("3", "5"), ("0", "39")], None)
    assert sizes == pytest.approx(np.array([[4, 150 / 72], [6, 3.75]]), rel=0.02)
    assert "A map of &lt;these&gt; &amp; &quot;those&quot;   خریدار" in drawing
    assert bench.filled.drawing_counts == {"Sheet1": 2}
    png = sheet._images[0]._data()
    assert Image.open(io.BytesIO(png)).size == pytest.approx(sizes[0] * DOTS_PER_INCH, abs=1)
