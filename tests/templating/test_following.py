"""The template's own formulas, names, rules and charts follow a table. Its body is A2:B2."""

import re

import openpyxl
import pytest

from tests.support import office
from tests.templating.samples import column, segments
from xlcluster.errors import ClusterError
from xlcluster.templating.content import Block, Field

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def bench(bench):
    bench.write(A1="{{ t }}")
    return bench


def grow(bench):
    return bench.fill({"t": segments(3)})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("SUM(Sheet1!B2:B2)", "SUM(Sheet1!B2:B4)"),
        ("SUM(Sheet1!B2)", "SUM(Sheet1!B2:B4)"),
        ("SUBTOTAL(9,Sheet1!$B$2)", "SUBTOTAL(9,Sheet1!$B$2:$B$4)"),
        ('VLOOKUP("B2:B2",Sheet1!$A$1:$B$2,2,0)', 'VLOOKUP("B2:B2",Sheet1!$A$1:$B$4,2,0)'),
        ("SUM(Sheet1!B2:B3)", "SUM(Sheet1!B2:B5)"),
        ("Sheet1!B2+Sheet1!B3", "Sheet1!B2+Sheet1!B5"),
        ("MAX(Sheet1!B2,0)", "MAX(Sheet1!B2,0)"),
        ("SUM(Sheet1!B:B)", "SUM(Sheet1!B:B)"),
        ("SUM(Sheet1!H1:H2)", "SUM(Sheet1!H1:H2)"),
        ("SUM(B2:B2)", "SUM(B2:B2)"),
        ("[1]Sheet1!B5+Sheet1!B5", "[1]Sheet1!B5+Sheet1!B7"),
    ],
)
def test_a_formula_on_another_sheet(bench, before, after):
    bench.book.add_worksheet().write("D9", f"={before}")
    assert grow(bench).parent.worksheets[1]["D9"].value == f"={after}"


def test_a_column_named_like_a_cell_is_no_cell(bench):
    bench.write(H1="=SUM(T[Total FY2020],T[[#All],[No. '# Q3]])+A9")
    assert grow(bench)["H1"].value == "=SUM(T[Total FY2020],T[[#All],[No. '# Q3]])+A11"


def test_formulas_about_the_row_fill_down_and_calculate(bench):
    bench.write(C2="=B2/$B$3", D2="=SUM(B$2:B2)", E2="=B2/SUM(B$2:B$2)", F2="=SUM(B2:C2)")
    bench.write(G2="=$B$3", B3="=SUM(B2)", C3="=SUM(C2)")
    grow(bench)
    calculated = office.convert(bench.output, "xlsx", bench.folder / "office")
    sheet = openpyxl.load_workbook(calculated, data_only=True).active
    shares = [1 / 6, 2 / 6, 3 / 6]
    assert column(sheet, "C")[1:] == pytest.approx([*shares, 1])
    assert column(sheet, "D")[1:4] == [10, 30, 60]
    assert column(sheet, "E")[1:4] == pytest.approx(shares)
    assert column(sheet, "F")[1:4] == pytest.approx([61 * share for share in shares])
    assert column(sheet, "G")[1:4] == [60, None, None]


def test_cells_that_share_a_formula_across_the_new_rows_each_follow(bench):
    bench.write(H1="=$A$9+I1", H2="=0", H3="=0")
    shared = {b"<f>$A$9+I1": b'<f t="shared" ref="H1:H3" si="0">$A$9+I1'}
    shared |= {b"<f>0</f>": b'<f t="shared" si="0"/>'}
    bench.rewrite(lambda _, xml: re.sub(rb"<f>\$A\$9\+I1|<f>0</f>", lambda m: shared[m[0]], xml))
    assert column(grow(bench), "H") == [f"=$A$11+I{row}" for row in range(1, 6)]


def test_only_stored_results_that_are_now_wrong_are_dropped(bench):
    other = bench.book.add_worksheet("Other")
    bench.book.define_name("Sizes", "=Sheet1!$B$2")
    formulas = ["A2*2", "SUM(Sizes)", 'INDIRECT("Sheet1!B2")', "Sheet1!H1+1", "A4+1"]
    for row, formula in enumerate(formulas):
        other.write_formula(row, 0, formula, None, 99)
    other.write_array_formula("A6:A7", "{=Sheet1!B1:B2}", None, 99)
    grow(bench)
    stored = openpyxl.load_workbook(bench.output, data_only=True)["Other"]
    assert column(stored, "A") == [None, None, None, 99, 99, None, None]
    assert 'fullCalcOnLoad="1"' in bench.part("xl/workbook.xml")


def test_a_long_chain_of_formulas_up_a_sheet_loses_every_result(bench):
    other = bench.book.add_worksheet("Other")
    for row, formula in enumerate([*(f"A{below}+1" for below in range(2, 301)), "Sheet1!B2"]):
        other.write_formula(row, 0, formula, None, 99)
    grow(bench)
    stored = openpyxl.load_workbook(bench.output, data_only=True)["Other"]
    assert column(stored, "A") == [None] * 300


def test_names_print_area_and_filter(bench):
    bench.book.define_name("Sizes", "=Sheet1!$B$2")
    bench.book.define_name("Rate", "=Sheet1!$H$2")
    bench.sheet.print_area("A1:A2")
    bench.sheet.repeat_rows(0)
    bench.sheet.autofilter("A1:A2")
    sheet = grow(bench)
    names = {name: entry.value for name, entry in sheet.parent.defined_names.items()}
    assert names == {"Sizes": "Sheet1!$B$2:$B$4", "Rate": "Sheet1!$H$2"}
    assert (sheet.print_area, sheet.print_title_rows) == ("'Sheet1'!$A$1:$B$4", "$1:$1")
    assert sheet.auto_filter.ref == "A1:B4"


def test_conditional_formats_and_validations(bench):
    rule = {"type": "formula", "criteria": "=$B2=MAX($B$2:$B$2)", "format": bench.book.add_format()}
    bench.sheet.conditional_format("A2:B2", rule)
    bench.sheet.conditional_format("B2", {"type": "data_bar", "data_bar_2010": True})
    bench.sheet.data_validation("A2", {"validate": "length", "criteria": "<", "value": 9})
    other = bench.book.add_worksheet()
    other.data_validation("A1", {"validate": "list", "source": "=Sheet1!$A$2"})
    other.data_validation("A2", {"validate": "list", "source": "=Sheet1!$A$8:$A$9"})
    sheet = grow(bench)
    rules = {str(block.sqref): block.rules[0].formula for block in sheet.conditional_formatting}
    assert rules == {"A2:B4": ["$B2=MAX($B$2:$B$4)"], "B2:B4": []}
    assert "<xm:sqref>B2:B4<" in bench.part(SHEET) and "<x14:id>" in bench.part(SHEET)
    assert str(sheet.data_validations.dataValidation[0].sqref) == "A2:A4"
    lists = sheet.parent.worksheets[1].data_validations.dataValidation
    assert [entry.formula1 for entry in lists] == ["Sheet1!$A$2:$A$4", "Sheet1!$A$10:$A$11"]


def test_a_sparkline_in_the_row_repeats_and_one_over_the_column_stretches(bench):
    bench.sheet.add_sparkline("D2", {"range": "Sheet1!A2:B2"})
    bench.sheet.add_sparkline("B3", {"range": "Sheet1!B2"})
    grow(bench)
    sparklines = re.findall(r"<xm:f>Sheet1!(.*?)</xm:f><xm:sqref>(.*?)<", bench.part(SHEET))
    assert sorted(sparklines) == [
        ("A2:B2", "D2"),
        ("A3:B3", "D3"),
        ("A4:B4", "D4"),
        ("B2:B4", "B5"),
    ]


def chart_of(bench, at, **series):
    chart = bench.book.add_chart({"type": "column"})
    chart.add_series({role: f"=Sheet1!{cells}" for role, cells in series.items()})
    bench.sheet.insert_chart(at, chart)
    sheet = grow(bench)
    xml = bench.part("xl/charts/chart1.xml")
    assert "Cache" not in xml
    return re.findall(r"<c:f>Sheet1!(.*?)<", xml.replace("$", "")), sheet._charts[0].anchor


def test_a_chart_of_a_column_shows_every_row_and_moves_down(bench):
    references, anchor = chart_of(bench, "A5", name="$B$1", categories="$A$2", values="$B$2")
    assert (references, anchor._from.row) == (["B1", "A2:A4", "B2:B4"], 6)


def test_a_chart_of_the_row_gains_a_series_for_each_and_keeps_its_size(bench):
    references, anchor = chart_of(bench, "E1", name="$A$2", categories="$B$1", values="$B$2")
    assert references == ["A2", "B1", "B2", "A3", "B1", "B3", "A4", "B1", "B4"]
    assert (anchor._from.row, anchor.to.row) == (0, 14)


def test_an_excel_table_takes_the_new_columns_and_rows(bench):
    columns = [{"header": "{{ t }}"}, {"header": "Column2", "total_function": "sum"}]
    bench.sheet.add_table("A1:B3", {"name": "Sales", "columns": columns, "total_row": True})
    bench.write(H9="=SUM(Sales[Column2])+SUM(Other[Column2])")
    fields = [*segments(3).fields, Field("size", [1, 2, 3]), Field("", [1, 2, 3])]
    fields[1] = Field("Size [#]", fields[1].values)
    sheet = bench.fill({"t": Block([*fields, Field("Size", [1, 2, 3])])})
    table = sheet.tables["Sales"]
    assert (table.ref, table.autoFilter.ref) == ("A1:E5", "A1:E4")
    assert table.column_names == [cell.value for cell in sheet[1][:5]]
    assert sheet["H11"].value == "=SUM(Sales[Size '['#']])+SUM(Other[Column2])"


def test_an_excel_tables_own_column_fills_down_and_is_never_covered(bench):
    double = {"header": "Double", "formula": "=T[[#This Row],[Column2]]*2"}
    bench.sheet.add_table("A1:C2", {"name": "T", "columns": [{"header": "{{ t }}"}, {}, double]})
    assert column(grow(bench), "C") == ["Double", *["=T[[#This Row],[Size]]*2"] * 3]
    with pytest.raises(ClusterError, match="would cover the cell C1"):
        bench.fill({"t": Block([Field(name, [1]) for name in "abc"])})


def test_names_and_charts_that_read_another_workbook_stay(bench):
    bench.book.define_name("Theirs", "=[1]Sheet1!$B$5+Sheet1!$B$5")
    chart = bench.book.add_chart({"type": "column"})
    chart.add_series({"values": "=[1]Sheet1!$B$5:$B$6"})
    bench.sheet.insert_chart("H1", chart)
    names = grow(bench).parent.defined_names
    assert names["Theirs"].value == "[1]Sheet1!$B$5+Sheet1!$B$7"
    assert "Sheet1!$B$5:$B$6" in bench.part("xl/charts/chart1.xml").replace("'", "")
