"""The Python half of every button but Find Segments."""

import pandas as pd
import pytest
import xlsxwriter

import xlcluster
from tests.live.test_find_segments import as_table, labels
from tests.support.calc_desk import rows_of
from xlcluster.formulas.declaration import formulas
from xlcluster.formulas.examples import SHOPS
from xlcluster.reading.frames import read_frame
from xlcluster.reports import demo
from xlcluster.segmenting.analyses import RFM
from xlcluster.segmenting.fitting import fit


def choose(desk, sheet, row, header, value):
    place = desk[desk.find(sheet, row)].row, desk[desk.find(sheet, header)].column
    desk.book.sheets[sheet].range(place).value = value


def test_each_explorer_writes_just_its_sheet(desk, buyers):
    desk.open({"Buyers": buyers})
    sheets = {"choose_k": "Choosing k", "dendrogram": "Dendrogram", "columns": "Setup"}
    for action, sheet in sheets.items():
        assert desk.click(action, "Buyers!A1", k=4) == ""
        assert desk.book.sheets.active.name == sheet
    assert desk.sheet_names == ["Buyers", "xlcluster", *sheets.values()]
    assert desk.grid("Buyers") == rows_of(buyers)
    assert [len(desk.ask("pictures", name)) for name in sheets.values()] == [2, 1, 0]


def test_the_next_run_obeys_choose_columns(desk, buyers, whole_report):
    desk.open({"Buyers": buyers})
    desk.click("columns", "Buyers!A1")
    choose(desk, "Setup", "Payment delay", "Use", "describe only")
    choose(desk, "Setup", "Custom order share", "Use", "ignore")
    choose(desk, "Setup", "Annual volume", "Log", "no")
    choose(desk, "Setup", "Order frequency", "Weight", 3)
    choices = {
        "use": {"Payment delay": "describe only", "Custom order share": "ignore"},
        "log": {"Annual volume": False},
        "weights": {"Order frequency": 3},
    }
    assert desk.click("find", k=4) == ""
    assert desk["Buyers!F2:G401"].value == labels(buyers, k=4, **choices)
    assert desk.job().choices.given == choices
    assert "Payment delay" in desk.text("Profile")
    assert "Custom order share" not in desk.text("Profile")
    assert "cannot follow the choices" in desk.click("formulas", k=4)
    choose(desk, "Setup", "Annual volume", "Log", "perhaps")
    assert "Log for 'Annual volume' must be yes or no" in desk.click("find")


@pytest.mark.parametrize("place", ["F9", "F:F"])
def test_profile_describes_the_users_own_labels(desk, buyers, place):
    buyers["Tier"] = ["Gold", "Silver", "Silver", "Bronze"] * 100
    desk.open({"Buyers": buyers})
    assert desk.click("profile", f"Buyers!{place}") == ""
    assert desk.sheet_names == ["Buyers", "xlcluster", "Label Profile"]
    row = desk[desk.find("Label Profile", "Payment delay")].row
    means = buyers.groupby("Tier")["Payment delay"].mean()
    assert desk[f"Label Profile!C{row}:E{row}"].value == pytest.approx(list(means))
    assert "Click one cell in the column" in desk.click("profile", "Buyers!A1:F401")


def test_step_by_step_shows_the_lesson(desk, buyers):
    desk.open({"Shops": [row[:3] for row in SHOPS], "Buyers": buyers})
    assert desk.click("steps", "Shops!A1") == ""
    assert "c1 = A and c2 = F" in desk.text("Step by Step")
    assert "After 2 rounds" in desk.text("Step by Step")

    def under(heading, rows, columns):
        return desk[desk.find("Step by Step", heading)].offset(1, 1).resize(rows, columns).value

    first, second, assigned = zip(*under("Round 1: assign", 6, 3), strict=True)
    assert first == pytest.approx([0, 1.12, 3.61, 7.21, 4.72, 5.32], abs=0.005)
    assert second == pytest.approx([5.32, 4.24, 1.80, 2.06, 1.00, 0], abs=0.005)
    assert assigned == ("c1", "c1", "c2", "c2", "c2", "c2")
    assert under("Round 1: move", 2, 2) == [[1.25, 1.5], [4, 5.25]]
    assert under("Round 2: assign", 6, 2)[2] == pytest.approx([3.05, 1.60], abs=0.005)
    assert "at most 50 rows" in desk.click("steps", "Buyers!A1")
    assert desk.click("steps", "Buyers!A1:C9", k=3) == ""


@pytest.mark.parametrize(("method", "spills"), [("auto", True), ("kmeans", True), ("ward", False)])
def test_formulas_give_the_labels_of_find_segments(desk, method, spills, buyers):
    desk.open({"Buyers": buyers}, as_table(buyers))
    desk.excel.spills = spills
    for k in (3, 4):
        assert desk.click("formulas", "Buyers!A1", k=k, method=method) == ""
    shown = desk["Buyers!F2:I401"].value
    assert shown == [
        [None, *pair, None]
        for pair in labels(buyers, k=4, method=None if method == "auto" else method)
    ]


def test_formulas_are_refused_where_they_would_fail_or_differ(done):
    assert "from 2" in done.click("formulas", "Buyers!A1", k=1)
    for number in (1, 3):
        done[done.find("Summary", "Cluster")].offset(number, 1).value = "The rest"
    assert "merged segments" in done.click("formulas", "Buyers!A1", k=3)
    assert len(done.grid("Buyers")[0]) == 7


def test_formulas_and_labels_make_room_for_each_other(desk, buyers):
    desk.open({"Buyers": buyers})
    desk.click("formulas", "Buyers!A1")
    desk.click("find", "Buyers!A1")
    assert desk.click("formulas", "Buyers!A1") == ""
    assert desk["Buyers!F2:K401"].value == [[*pair, None, *pair, None] for pair in labels(buyers)]


def test_example_help_and_lesson_open_unsaved_workbooks(desk, buyers):
    assert "Click Find Segments" in desk.click("example")
    assert desk.grid("Buyers") == rows_of(buyers)
    assert desk.click("find") == ""
    assert desk.frame("Buyers")["Cluster"].nunique() == 4
    assert desk.click("help") == ""
    assert all(name in desk.text("Help") for name in ["Find Segments", "Explain", *formulas()])
    assert desk.click("lesson") == ""
    assert [book.name for book in desk.app.books] == ["Example1", "Help1", "Lesson1"]


def test_a_company_template_opens_filled_as_a_new_workbook(desk, buyers, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "Board.xlsx") as book:
        book.add_worksheet("Cover").write("B2", "We have {{ k }} kinds of buyer")
    desk.open({"Buyers": buyers})
    assert desk.click("template", k=5, file=tmp_path / "Board.xlsx") == ""
    assert (desk.book.name, desk["Cover!B2"].value) == ("Board filled1", "We have 5 kinds of buyer")
    assert ("AutomationSecurity", 2) in desk.excel.history
    desk.book.close()
    assert desk.sheet_names == ["Buyers"]
    assert "no placeholder" in desk.click("template", file=desk.excel.active.path)


def test_rfm_brings_the_customers_and_leaves_the_lines_alone(desk):
    orders = demo.orders(60, 400)
    desk.open({"Lines": orders})
    assert desk.click("rfm", "Lines!A1") == ""
    assert desk.grid("Lines") == rows_of(orders)
    expected = fit(read_frame(orders), analysis=RFM)
    assert list(desk.frame("Data")["Segment"].dropna()) == [n for n in expected.row_names if n]


@pytest.fixture
def next_month(buyers):
    """The same buyers in another order of rows and columns, five of whom now pay very late."""
    frame = buyers.copy()
    late = frame.index[frame["Order frequency"] > 35][:5]
    frame.loc[late, ["Order frequency", "Payment delay"]] = 12, 50
    return frame.iloc[::-1, ::-1], set(frame.loc[late, "Buyer number"])


@pytest.mark.parametrize("from_file", [False, True])
def test_assign_uses_the_saved_segments_and_shows_who_moved(desk, buyers, next_month, from_file):
    february, late = next_month
    desk.open({"January": buyers, "February": february})
    assert "no saved segments" in desk.click("assign", "February!A1")
    desk.click("find", "January!A1", k=4)
    desk[desk.find("Summary", "Cluster")].offset(1, 1).value = "Ours"
    before = desk.frame("January").set_index("Buyer number")["Cluster"]
    settings = {}
    if from_file:
        settings = {"file": desk.save("saved.xlsx")}
        desk.open({"February": february})
    for _ in range(2):
        assert desk.click("assign", "February!A1", **settings) == ""
    after = desk.frame("February").set_index("Buyer number").sort_index()
    assert set(after.index[after["Cluster"] != before]) == late
    assert set(after.loc[after["Cluster"] == 1, "Segment"]) == {"Ours"}
    assert late <= {row[0] for row in desk.grid("Moves")}
    assert sum("Model" in name for name in desk.sheet_names) == 1


def test_assign_finds_the_segments_in_a_report_from_the_command_line(desk, buyers, next_month):
    xlcluster.segment(buyers).to_excel(desk.folder / "report.xlsx")
    book = desk.open_file(desk.folder / "report.xlsx")
    book.sheets.add("February", before=book.sheets[0]).range("A1").value = rows_of(next_month[0])
    assert desk.click("assign", "February!A1") == ""
    assert next_month[1] <= {row[0] for row in desk.grid("Moves")}


def test_assign_names_a_missing_column(desk, buyers):
    desk.open({"January": buyers, "February": buyers.drop(columns="Payment delay")})
    desk.click("find", "January!A1", k=4)
    assert "Payment delay" in desk.click("assign", "February!A1")


def test_refit_keeps_numbers_and_names(desk, buyers):
    february = demo.buyers(seed=3)
    desk.open({"January": buyers, "February": february.iloc[:, ::-1]})
    desk.click("find", "January!A1", k=4)
    desk[desk.find("Summary", "Cluster")].offset(2, 1).value = "Ours"
    desk.click("assign", "February!A1")
    assigned = desk.frame("February")
    assert desk.click("refit", "February!A1") == ""
    refitted = desk.frame("February")
    assert (refitted["Cluster"] == assigned["Cluster"]).mean() > 0.97
    assert set(refitted["Segment"]) == set(assigned["Segment"]) > {"Ours"}


def test_an_rfm_model_takes_a_new_export(desk):
    orders = demo.orders(80, 600)
    early = orders[orders["Order date"] < pd.Timestamp("2025-10-01")]
    desk.open({"Early": early, "All": orders})
    desk.click("rfm", "Early!A1")
    assert desk.click("assign", "All!A1") == ""
    assert len(desk.frame("Assigned Data")) == 80
    assert set(desk.frame("Assigned Data")["Segment"].dropna()) <= set(
        desk.frame("Data")["Segment"]
    )
    assert desk.click("refit", "All!A1") == ""
    assert len(desk.frame("Data (2)")) == 80


def test_mix_has_sheets_of_its_own_beside_those_of_rfm(desk):
    orders = demo.orders(customers=120, lines=1500)
    desk.open({"Lines": orders})
    assert desk.click("rfm", "Lines!A1") == ""
    rfm_summary = desk.grid("Summary")
    for action, by in (("mix_month", "month"), ("mix", "month"), ("mix_product", None)):
        assert desk.click(action, "Lines!A1") == ""
        assert desk.book.sheets.active.name == "Summary (2)"
        expected = xlcluster.mix(orders, by=by).segments
        assert list(desk.frame("Data (2)")["Segment"].dropna()) == list(expected.dropna())
    assert "A mix has no Dendrogram" in desk.click("dendrogram")
    assert "lists" in desk.click("lists")
    assert desk.grid("Summary") == rfm_summary
    names = desk.sheet_names
    assert desk.click("find", "Summary!A1", k=3) == ""
    assert (desk.sheet_names, desk.frame("Data")["Cluster"].nunique()) == (names, 3)
