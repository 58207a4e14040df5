"""Find Segments: which cells it takes, and where the labels go."""

from datetime import datetime
from types import SimpleNamespace

import pandas as pd
import pytest

from tests.support.calc_desk import many_buyers, on_both, on_mac, rows_of
from xlcluster.live.number_formats import portable
from xlcluster.options import Options
from xlcluster.reading.files import read_file
from xlcluster.reading.frames import read_frame
from xlcluster.reports import demo
from xlcluster.segmenting.fitting import fit

REPORT = [
    "Summary",
    "Profile",
    "Explained",
    "Unusual",
    "Choosing k",
    "Dendrogram",
    "Setup",
    "Model",
    "Members",
]


def labels(frame, **options):
    result = fit(read_frame(frame, Options(**options)), Options(**options))
    return [list(pair) for pair in zip(result.row_numbers, result.row_names, strict=True)]


@on_both
def test_one_click_labels_the_rows_and_brings_the_report(desk, buyers, whole_report):
    desk.open({"Buyers": buyers})
    assert desk.click("find", "Buyers!C9") == ""
    assert desk["Buyers!A1:E401"].value == rows_of(buyers)
    assert desk["Buyers!F1:G401"].value == [["Cluster", "Segment"], *labels(buyers)]
    assert [sheet.name for sheet in desk.book.sheets if sheet.visible] == ["Buyers", *REPORT]
    assert desk.book.sheets.active.name == "Summary"
    assert len(desk.app.books) == 1
    assert all(desk.ask("shape_names", name) for name in ("Summary", "Dendrogram"))
    progress = [value for name, value in desk.excel.history if name == "StatusBar"]
    assert {"Reading Buyers...", "Writing the report..."} < set(progress)


def test_the_boxes_are_obeyed(desk, buyers):
    desk.open({"Buyers": buyers})
    desk.click("find", "Buyers!A1", k=5, method="ward")
    assert desk["Buyers!F2:G401"].value == labels(buyers, k=5, method="ward")
    desk.click("find", k="Auto", smallest=60)
    assert desk["Buyers!F2:G401"].value == labels(buyers, min_size=60)
    assert desk.frame("Buyers")["Cluster"].value_counts().min() >= 60


@pytest.mark.slow
def test_calls_do_not_grow_with_the_rows(desk):
    counts = {}
    for rows in (400, 50_000):
        frame = many_buyers(rows)
        desk.open({"Buyers": frame})
        for k in (3, 4):
            desk.select("Buyers!A1")
            assert desk.click("find", k=k) == ""
            counts[rows, k] = len([call for call in desk.calls if "StatusBar" not in call])
        assert desk[f"Buyers!F2:G{rows + 1}"].value == labels(frame, k=4)
    assert counts[50_000, 3] == counts[400, 3]
    assert counts[50_000, 4] == counts[400, 4]


@pytest.mark.parametrize("selection", ["B:C", "B2:C401"])
def test_a_selection_is_clustered_alone_and_labelled_beyond_the_whole_table(
    desk, buyers, selection
):
    desk.open({"Buyers": buyers})
    desk.click("find", f"Buyers!{selection}", k=3)
    assert desk["Buyers!A1:E401"].value == rows_of(buyers)
    assert desk["Buyers!F2:G401"].value == labels(buyers.iloc[:, 1:3], k=3)
    buyers.loc[400] = [1401, 5000, 3, 9, 0.1]
    desk["Buyers!A402"].value = buyers.loc[400].tolist()
    desk.click("find", "Summary!A1", k=4)
    assert desk["Buyers!F2:G402"].value == labels(buyers.iloc[:, 1:3], k=4)


def test_selecting_the_whole_sheet_finds_the_table_under_a_title(desk, buyers):
    desk.open({"Buyers": buyers}, as_table(buyers))
    desk.ask("insert_rows", "Buyers!A1:A2")
    desk["Buyers!A1"].value = "Our buyers"
    assert desk.click("find", "Buyers!A:XFD") == ""
    assert desk["Buyers!F3:G403"].value == [["Cluster", "Segment"], *labels(buyers)]
    assert desk.ask("tables", "Buyers") == {"Table1": (3, 1, 401, 7)}


def test_selecting_some_rows_clears_the_labels_of_the_others(desk, buyers):
    desk.open({"Buyers": buyers})
    desk.click("find", "Buyers!A1")
    desk.click("find", "Buyers!B102:E201", k=3)
    shown = desk["Buyers!F1:F401"].value
    assert shown[101:201] == [number for number, _ in labels(buyers.iloc[100:200, 1:], k=3)]
    assert shown[0] == "Cluster"
    assert set(shown[1:101] + shown[201:]) == {None}


def test_an_untidy_sheet_gives_the_segments_of_the_clean_one(desk, buyers):
    header, *rows = rows_of(buyers)
    rows = [[row[0], f"Rs {row[1]:,.0f}", None, *row[2:]] for row in rows]
    total = ["Total", float(buyers["Annual volume"].sum())]
    table = [[*header[:2], None, *header[2:]], *rows[:150], [], *rows[150:], total]
    sheet = [["Buyers in 2025"], [], *table, [], ["Source: the ledger"]]
    desk.open({"Buyers": [[None, *row] for row in sheet]})
    before = desk["Buyers!A1:G408"].value
    assert desk.click("find", "Buyers!F300") == ""
    expected = labels(buyers)
    gap = [None, None]
    assert desk["Buyers!H3:I405"].value == [
        ["Cluster", "Segment"],
        *expected[:150],
        gap,
        *expected[150:],
        gap,
    ]
    assert desk.click("find", "Buyers!B5") == ""
    assert desk["Buyers!A1:G408"].value == before
    assert desk["Buyers!H3:K3"].value == ["Cluster", "Segment", None, None]


@on_both
def test_dates_currency_and_errors_are_read_as_in_a_file(desk, buyers):
    buyers["Last order"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(buyers.index % 90, "D")
    desk.open({"Buyers": buyers})
    desk["Buyers!B2:B401"].number_format = "[$$-409]#,##0.00"
    desk["Buyers!D7"].value = "=NA()"
    buyers.loc[5, "Payment delay"] = None
    desk.click("find", "Buyers!A1", k=4)
    assert desk["Buyers!G2:G401"].value == [number for number, _ in labels(buyers, k=4)]
    assert desk["Buyers!D7"].formula == "=NA()"


def as_table(frame, **options):
    columns = [{"header": name} for name in frame]
    last = len(frame) + bool(options.get("total_row"))
    if options.get("total_row"):
        columns[1]["total_function"] = columns[2]["total_function"] = "average"
    return lambda sheet: sheet.add_table(0, 0, last, 4, {"columns": columns, **options})


@pytest.mark.parametrize(
    ("desk", "total_row"), [("windows", True), ("mac", False)], indirect=["desk"]
)
def test_a_table_grows_by_its_new_columns(desk, buyers, total_row):
    desk.open({"Buyers": buyers}, as_table(buyers, total_row=total_row))
    for k in (3, 4):
        assert desk.click("find", "Buyers!B5", k=k) == ""
        assert desk.ask("tables", "Buyers") == {"Table1": (1, 1, 401 + total_row, 7)}
        assert desk["Buyers!F2:G402"].value == [*labels(buyers, k=k), [None, None]]


@on_both
def test_filter_arrows_reach_over_the_labels_so_that_sorting_takes_them_along(desk, buyers):
    desk.open({"Buyers": buyers}, lambda sheet: sheet.autofilter(0, 0, len(buyers), 4))
    desk.click("find", "Buyers!A1")
    assert desk.ask("tables", "Buyers") == {None: (1, 1, len(buyers) + 1, 7)}


@on_both
def test_hidden_columns_merged_cells_and_filters_are_read_as_in_a_file(desk, buyers):
    buyers.insert(0, "Region", [f"R{row // 100}" if row % 100 == 0 else None for row in range(400)])

    def untidy(sheet):
        for top in range(1, 401, 100):
            sheet.merge_range(top, 0, top + 99, 0, f"R{top // 100}")
        sheet.set_column("D:D", None, None, {"hidden": True})
        sheet.autofilter(0, 0, 400, 5)
        sheet.filter_column(1, "x != 1003")
        sheet.set_row(3, options={"hidden": True})

    desk.open({"Buyers": buyers}, untidy)
    desk.select("Buyers!B2")
    in_file = read_file(desk.excel.active.path)
    assert desk.click("columns") == ""
    assert "Order frequency" not in in_file.names
    assert [row[0] for row in desk.grid("Setup")[4:9]] == in_file.names
    assert len(in_file.assumptions) >= 2
    assert all(each.decided in desk.text("Setup") for each in in_file.assumptions)
    assert desk.job().table.frame.equals(in_file.frame)


def test_hidden_rows_get_their_own_labels(desk, buyers):
    desk.open({"Buyers": buyers})
    desk.ask("hide_rows", "Buyers!A5:A90")
    desk.click("find", "Buyers!A1")
    assert desk["Buyers!F2:G401"].value == labels(buyers)


@on_both
def test_a_neighbour_is_moved_over_and_its_references_follow(desk, buyers):
    desk.open({"Buyers": buyers, "Other": [["=Buyers!G3"]]})
    desk["Buyers!G2"].value = [["Target"], ["=SUM(B2:B401)"]]
    desk.click("find", "Buyers!A1")
    assert desk["Buyers!F2:G401"].value == labels(buyers)
    assert desk["Buyers!I2:I3"].formula == (("Target",), ("=SUM(B2:B401)",))
    assert desk["Other!A1"].formula == "=Buyers!I3"


def test_the_users_own_summary_sheet_and_segment_column_stay_theirs(desk, buyers):
    buyers["Segment"] = ["Retail", "Trade"] * 200
    desk.open({"Buyers": buyers, "Summary": [["My summary"]], "xlcluster": [["Mine too"]]})
    for k in (3, 4):
        assert desk.click("find", "Buyers!A1", k=k) == ""
        assert desk["Buyers!A1:F401"].value == rows_of(buyers)
        assert desk["Buyers!G1:I1"].value == ["Cluster", "Segment (2)", None]
        assert (desk.grid("Summary"), desk.grid("xlcluster")) == ([["My summary"]], [["Mine too"]])
        assert desk.book.sheets.active.name == "Summary (2)"


@pytest.mark.parametrize("layout", ["two sheets", "side by side", "stacked"])
def test_two_data_sets_keep_their_own_labels_and_sheets(desk, buyers, layout):
    other = demo.buyers(seed=1)
    north, south = rows_of(buyers), rows_of(other)
    sheets, corner, second_labels = {
        "two sheets": ({"N": north, "S": south}, "S!A1", "S!F2:G401"),
        "side by side": (
            {"N": [[*a, None, *b] for a, b in zip(north, south, strict=True)]},
            "N!I1",
            "N!N2:O401",
        ),
        "stacked": ({"N": [*north, [], *south]}, "N!A403", "N!F404:G803"),
    }[layout]
    if layout == "stacked":  # under the same headers, it would be more of the same table
        sheets["N"][402] = ["Account", "Tonnes", "Orders", "Days late", "Bespoke"]
        other.columns = sheets["N"][402]
    desk.open(sheets)
    desk.click("find", "N!A1", k=3)
    summary = desk.grid("Summary")
    desk.click("find", corner, k=5)
    names = desk.sheet_names
    assert desk.click("find", "Summary (2)!A1", k=4) == ""
    assert desk["N!F2:G401"].value == labels(buyers, k=3)
    assert desk[second_labels].value == labels(other, k=4)
    assert (desk.grid("Summary"), desk.sheet_names) == (summary, names)


@on_both
def test_a_workbook_that_counts_from_1904_shows_the_true_dates(desk):
    orders = demo.orders(customers=60, lines=400)
    desk.open({"Orders": orders}, date_1904=True)
    for _ in range(2):
        assert desk.click("rfm", "Orders!A1") == ""
        assert desk.frame("Data")["Last order"].max() > datetime(2025, 12, 1)
        assert desk.frame("Data")["Last order"].max() <= orders["Order date"].max()


def test_a_text_file_comes_with_advice_to_save_it_as_a_workbook(desk, buyers):
    desk.open({"Buyers": buyers}, suffix=".txt")
    assert "Save this as an Excel workbook" in desk.click("find")


@pytest.mark.parametrize("between", [[["South"]], [["South"], []], [["South"], "header"]])
@pytest.mark.parametrize("cell", ["A1", "B10", "C110"])
def test_the_table_is_the_one_that_the_file_reader_finds(desk, buyers, between, cell):
    header, *rows = rows_of(buyers.head(120))
    middle = [header if row == "header" else row for row in between]
    sheet = [["Our buyers"], [], header, *rows[:59], [], *middle, *rows[59:], [], ["Source: us"]]
    desk.open({"Buyers": sheet})
    desk.select(f"Buyers!{cell}")
    table, in_file = desk.job().table, read_file(desk.excel.active.path)
    assert len(table) == 120
    assert table.frame.equals(in_file.frame)
    assert list(table.grid_rows) == list(in_file.grid_rows)


@on_both
def test_the_header_is_matched_even_to_one_in_two_colours(desk, buyers):
    def two_colours(sheet):
        red = desk.writer.add_format({"font_color": "red", "bold": True})
        yellow = desk.writer.add_format({"bg_color": "yellow"})
        sheet.write_rich_string("E1", red, "Custom", " order share", yellow)

    desk.open({"Buyers": buyers}, two_colours)
    assert desk.click("find", "Buyers!A1", k=3) == ""
    assert desk["Buyers!G1"].color == (255, 255, 0)


def test_formats_in_another_language_reach_the_report_in_english(desk, buyers):
    desk.open({"Buyers": buyers})
    desk["Buyers!B2:B401"].number_format = "#,##0.00"
    desk.excel.local_formats = {"General": "Standard", "#,##0.00": "#.##0,00"}
    assert desk.job().table.formats == {"Annual volume": "#,##0.00"}


@pytest.mark.parametrize(
    ("local", "english"),
    [
        *((code, code) for code in ("#,##0.00", "0%", "d-mmm-yy", "[h]:mm", '0.0" kg"', "0.0E+00")),
        *((code, None) for code in ("General", "Standard", "G/標準", "Estándar", "TT.MM.JJJJ")),
        ("#.##0,00 [$€-407]", "#,##0.00 [$€-407]"),
        ("# ##0,0;[Rouge]-# ##0,0", "#,##0.0;-#,##0.0"),
        ("0,00%", "0.00%"),
        ("#,##0,", "#,##0,"),
    ],
)
def test_local_number_formats(local, english):
    assert portable(local) == english


@on_both
def test_grouped_tabs_and_chart_sheets_upset_nothing(desk, buyers):
    desk.open({"One": [[1]], "Buyers": buyers, "Two": [[2]]})
    desk.select("Buyers!A1")
    desk.excel.active.grouped = 3
    desk.excel.active.chart_sheets.append(SimpleNamespace(Name="Summary"))
    assert desk.click("find", k=3) == ""
    assert desk.sheet_names[:5] == ["One", "Buyers", "xlcluster", "Two", "Summary (2)"]


@on_mac
def test_a_mac_is_asked_for_a_large_range_in_parts(desk, buyers, monkeypatch):
    monkeypatch.setattr("tests.support.calc_mac.MOST_VALUES", 1500)
    monkeypatch.setattr("xlcluster.live.cells.CELLS_PER_READ", 1400)
    desk.open({"Buyers": buyers})
    assert [desk.click("find", "Buyers!A1", k=k) for k in (3, 4)] == ["", ""]
    assert desk["Buyers!F2:G401"].value == labels(buyers, k=4)
