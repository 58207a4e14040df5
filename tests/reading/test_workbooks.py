import subprocess
from datetime import datetime

import pytest
import xlsxwriter
from msoffcrypto.format.ooxml import OOXMLFile

from tests.support import needs
from xlcluster.errors import ClusterError, RangeError
from xlcluster.options import Options
from xlcluster.reading.extent import spans_more_than
from xlcluster.reading.files import read_file, read_sheets

HEADER = ["ID", "Revenue", "Share", "Since"]
ROWS = [[f"00{n}", 100.5 * n, n / 10, datetime(2024, 1, n)] for n in range(1, 9)]
TABLE = [HEADER, *ROWS]


def workbook(path, sheets, hidden=(), **options):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd mmm yyyy", **options}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            sheet.hide() if name in hidden else sheet.activate()
    return path


def rows_of(table):
    return [list(row) for row in zip(*map(table.cells, table.names), strict=True)]


@pytest.mark.parametrize("date_1904", [False, True])
def test_cells_and_dates(tmp_path, date_1904):
    path = workbook(tmp_path / "b.xlsx", {"Buyers": [["Title"], [], *TABLE]}, date_1904=date_1904)
    table = read_file(path)
    assert rows_of(table) == ROWS
    assert table.source == "b.xlsx, sheet Buyers"


@pytest.mark.parametrize("suffix", ["xls", "ods", "xlsm"])
def test_other_formats(tmp_path, suffix):
    path = workbook(tmp_path / "b.xlsx", {"Cover": [["Hello"]], "Buyers": [[], *TABLE]})
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [needs.program("soffice"), profile, "--headless", "--convert-to", suffix, path.name]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert rows_of(read_file(path.with_suffix(f".{suffix}"))) == ROWS


def test_number_formats_and_errors(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B3", ["Code", "Revenue", "Share", "Plain"])
        for row in range(3, 7):
            for column, code in enumerate(["00000", "[$₹-4009] #,##0", 10, "General"], start=1):
                sheet.write(row, column, row, book.add_format({"num_format": code}))
        sheet.write_formula("E5", "=1/0", None, "#DIV/0!")
    table = read_file(tmp_path / "b.xlsx")
    assert table.formats == {"Code": "00000", "Revenue": "[$₹-4009] #,##0", "Share": "0.00%"}
    assert table.coded == {"Code"}
    assert table.frame["Plain"].isna().tolist() == [False, True, False, False]
    assert table.cells("Plain")[1] == "#DIV/0!"


@pytest.mark.parametrize(
    ("sheets", "chosen"),
    [
        ({"Cover": [["Read me"], ["Sales by buyer"]], "Empty": [], "Buyers": TABLE}, "Buyers"),
        ({"Rates": [["Currency", "Rate"], ["EUR", 1.1]], "Buyers": TABLE}, "Buyers"),
        ({"This year": TABLE[:-1], "Last year": TABLE}, "This year"),
        ({"Hidden": TABLE + ROWS * 3, "Buyers": TABLE}, "Buyers"),
        ({"Model": TABLE + ROWS * 3, "Data": TABLE}, "Data"),
        ({"Data": TABLE[:4], "Buyers": TABLE + ROWS * 9}, "Buyers"),
        ({"Model": TABLE + ROWS * 9, "Data": [["x", "Cluster", "Segment"], [5, 1, "A"]]}, "Data"),
    ],
)
def test_the_sheet_with_the_data_is_chosen(tmp_path, sheets, chosen):
    table = read_file(workbook(tmp_path / "b.xlsx", sheets, hidden=["Hidden"]))
    assert table.source.endswith(chosen)
    assert f"'{chosen}'" in str(table.assumptions[0])


def test_a_sheet_by_name_or_by_preference(tmp_path):
    path = workbook(tmp_path / "b.xlsx", {"Buyers": TABLE, "Few": TABLE[:3]})
    assert len(read_file(path, Options(sheet="few"))) == 2
    assert len(read_file(path, prefer=lambda table: len(table) < 5)) == 2
    assert len(read_file(path, prefer=lambda table: False)) == 8
    with pytest.raises(ClusterError, match="no sheet 'Many'; choose one of Buyers, Few"):
        read_file(path, Options(sheet="Many"))


@pytest.mark.parametrize("date_1904", [False, True])
def test_counts_in_cells_with_a_date_format(tmp_path, date_1904):
    counts = [*range(20, 40), 1, 7, 59, 61, 400]
    with xlsxwriter.Workbook(tmp_path / "b.xlsx", {"date_1904": date_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Orders", *counts])
        sheet.write_column("A22", counts[20:], book.add_format({"num_format": "d-mmm-yy"}))
    assert read_file(tmp_path / "b.xlsx").frame["Orders"].tolist() == counts


def test_raw_sheets_start_at_a1(tmp_path):
    path = workbook(tmp_path / "b.xlsx", {"Model": [[], [None, "k", 4]], "Data": TABLE, "E": []})
    assert read_sheets(path, skip=["Data"]) == {"Model": [[None] * 3, [None, "k", 4]], "E": []}


def test_a_workbook_is_known_by_its_content(tmp_path):
    assert len(read_file(workbook(tmp_path / "b.csv", {"Buyers": TABLE}))) == 8


def test_a_workbook_with_no_data(tmp_path):
    with pytest.raises(ClusterError, match="no visible sheet with rows"):
        read_file(workbook(tmp_path / "b.xlsx", {"Empty": [], "Header": [HEADER]}))


@pytest.mark.parametrize("corner", ["XFD1048576", "F1048576", "OK200001"])
def test_a_stray_cell_in_the_far_corner(tmp_path, corner):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", 1, 2])
        sheet.write(corner, "oops")
    with pytest.raises(RangeError, match="stray cell"):
        read_file(tmp_path / "b.xlsx")


@pytest.mark.parametrize(("far_cell", "refused"), [("oops", True), (None, False)])
def test_a_far_cell_counts_before_loading_unless_it_is_only_formatted(tmp_path, far_cell, refused):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet("Sheet")
        sheet.write_column("A1", ["x", 1, 2])
        sheet.write("OK200001", far_cell, book.add_format({"bold": True}))
    assert spans_more_than(tmp_path / "b.xlsx", "Sheet", 401 * 200_001 - 1) == refused
    assert not spans_more_than(tmp_path / "b.xlsx", "Sheet", 401 * 200_001)
    assert refused or len(read_file(tmp_path / "b.xlsx")) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: content[:900] + bytes(2000) + content[2900:],
        lambda content: b"not a workbook",
        lambda content: b"\xd0\xcf\x11\xe0" + bytes(600),
    ],
)
@pytest.mark.parametrize("read", [read_file, read_sheets])
def test_a_damaged_workbook(tmp_path, damage, read):
    path = workbook(tmp_path / "b.xlsx", {"Buyers": TABLE})
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ClusterError, match="damaged"):
        read(path)


def test_a_workbook_with_a_password(tmp_path):
    plain = workbook(tmp_path / "plain.xlsx", {"Buyers": TABLE})
    with plain.open("rb") as source, (tmp_path / "b.xlsx").open("wb") as target:
        OOXMLFile(source).encrypt("secret", target)
    with pytest.raises(ClusterError, match="password"):
        read_file(tmp_path / "b.xlsx")


def test_hidden_columns_a_filter_and_merged_labels(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Buyer", "Revenue", "Margin"])
        for row in range(1, 7):
            sheet.write_row(row, 1, [row * 10.5, 0.31 * row])
        for cells, name in (("A2:A3", "Ann"), ("A4:A5", "Bo"), ("A6:A7", "Ann")):
            sheet.merge_range(cells, name)
        sheet.set_column("C:C", None, None, {"hidden": True})
        sheet.autofilter("A1:C7")
        sheet.filter_column("B", "x > 20")
    table = read_file(tmp_path / "b.xlsx")
    assert table.names == ["Buyer", "Revenue"]
    assert table.frame["Buyer"].tolist() == ["Ann", "Ann", "Bo", "Bo", "Ann", "Ann"]
    assert any("filtered" in each.decided for each in table.assumptions)


def test_a_small_side_sheet_is_not_preferred_unless_it_lists_customers(tmp_path):
    for side, chosen in (("Targets", "Lines"), ("Customers", "Customers")):
        path = workbook(tmp_path / "b.xlsx", {"Lines": TABLE + ROWS * 9, side: TABLE[:4]})
        assert read_file(path, prefer=lambda table: len(table) < 9).source.endswith(chosen)
