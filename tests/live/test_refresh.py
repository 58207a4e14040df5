"""Running again: our sheets are renewed, and one that holds any work of the user's is left."""

import json
from datetime import datetime

import pandas as pd
import pytest
from matplotlib.figure import Figure

from tests.live.test_find_segments import labels
from tests.support import calc_objects, needs
from tests.support.calc_desk import on_both, rows_of
from xlcluster.live.ledger import HEADING
from xlcluster.reports import demo

LEFT = "You have worked on Summary, so it was left as it was. The new figures are on Summary (2)."


def segment_cell(desk, number, column=1, sheet="Summary"):
    return desk[desk.find(sheet, "Cluster")].offset(number, column)


def report(desk):
    printing = ("print_area", "print_titles", "series_formulas", "hidden_rows")
    return {
        name: desk.sheet_state(name) | {each: desk.ask(each, name) for each in printing}
        for name in desk.sheet_names
        if name not in ("xlcluster", "Buyers")
    }


@on_both
def test_a_refresh_looks_like_a_first_run_and_keeps_references(whole_report, done, buyers):
    names, link = done.sheet_names, f"=Summary!{segment_cell(done, 1, 0).address}"
    done["Mine!A2"].value = link
    done.excel.settings["CopyObjectsWithCells"] = False
    done.sheet("Setup").list_arrows.append("Drop Down 1")
    assert done.click("find", k=6) == ""
    assert not done.excel.settings["CopyObjectsWithCells"]
    done.excel.settings["CopyObjectsWithCells"] = True
    assert done.sheet_names == names
    assert done["Buyers!F2:H401"].value == [[*pair, None] for pair in labels(buyers, k=6)]
    assert (done["Mine!A2"].formula, done["Mine!A2"].value) == (link, 1)
    done["Mine!A2"].clear_contents()
    refreshed = report(done)
    assert all(alt_text for alt_text, *_ in refreshed["Dendrogram"]["pictures"])
    done.open({"Buyers": buyers, "Mine": [["Mine"]]})
    done.click("find", "Buyers!A1", k=6)
    assert refreshed == report(done)


@on_both
def test_a_refresh_on_new_figures_makes_few_calls(whole_report, done):
    done["Buyers!B2"].value = [[1000.0 * row] for row in range(1, 40)]
    assert done.click("find", "Buyers!A1", k=3) == ""
    assert len(done.calls_from_python) <= {"mac": 230, "windows": 150}[done.system]


def test_an_excel_without_threaded_comments_renews_its_sheets(done, monkeypatch):
    monkeypatch.delattr(calc_objects.Worksheet, "CommentsThreaded")
    assert done.click("find", k=4) == ""


def test_typed_names_reach_the_labels_as_text_and_last_as_long_as_their_segments(done):
    done.click("find", k=4)
    rows = done.frame("Buyers")
    small, large = rows["Cluster"].value_counts().index[[-1, 0]].astype(int)
    for number, name in ((small, "=Key"), (large, "1-2")):
        segment_cell(done, number).number_format = "@"
        segment_cell(done, number).value = name
    assert done.click("find", k=4) == ""
    named = done.frame("Buyers")["Segment"]
    assert list(named == "=Key") == list(rows["Cluster"] == small)
    assert list(named == "1-2") == list(rows["Cluster"] == large)
    done.click("find", k=2)
    assert "=Key" not in set(done.frame("Buyers")["Segment"])


@on_both
def test_the_chart_stays_while_it_fits_and_always_reads_its_own_sheet(done):
    done.book.sheets["Summary"].name = "Board's page"
    segment_cell(done, 1, sheet="Board's page").value = "Regulars"
    for k, is_replaced in ((3, False), (4, True)):
        assert done.click("find", k=k) == ""
        assert (
            any(call in ("VBA: Shape.Delete", "delete shapes") for call in done.calls)
            == is_replaced
        )
        (chart,) = done.ask("series_formulas", "Board's page")
        last = segment_cell(done, k, sheet="Board's page").row
        assert all(f"'Board''s page'!$B${last - k + 1}:$B${last}" in series for series in chart)


def test_two_segments_given_one_name_are_merged(done):
    before = done.frame("Buyers")["Cluster"]
    segment_cell(done, 2).value = segment_cell(done, 3).value = "The rest"
    for _ in range(2):
        assert done.click("find", k=3) == ""
        after = done.frame("Buyers")
        assert list(after["Segment"] == "The rest") == list(before > 1)
        assert set(after["Cluster"]) == {1, 2}


def add_picture(desk):
    Figure((1, 1)).savefig(desk.folder / "logo.png")
    desk.ask("add_picture", "Summary", "Logo", str(desk.folder / "logo.png"))


def type_in(row, column, text):
    return lambda desk: setattr(segment_cell(desk, row, column), "value", text)


WORK = {
    "a note beside a segment": type_in(2, 12, "Give 20% discount"),
    "a number that the table also shows": type_in(2, 12, 2),
    "a description of their own": type_in(2, 2, "Our best"),
    "a retitled header": type_in(0, 1, "Name"),
    "a note": lambda desk: desk.ask("note", "Summary!A1", "Is this right?"),
    "a comment": lambda desk: desk.sheet("Summary").comments.append("Is this right?"),
    "a picture": add_picture,
    "an inserted row": lambda desk: desk.ask("insert_rows", "Summary!A2"),
    "protection": lambda desk: desk.calc.ask("protect", None, desk.sheet("Summary").where),
}


@pytest.mark.parametrize("work", WORK)
def test_a_sheet_with_any_work_on_it_is_never_touched_but_its_names_carry_over(done, work):
    segment_cell(done, 1).value = "Regulars"
    WORK[work](done)
    theirs = done.sheet_state("Summary")
    assert done.click("find", k=3) == LEFT
    assert done.sheet_state("Summary") == theirs
    assert done.book.sheets.active.name == "Summary (2)"
    assert segment_cell(done, 1, sheet="Summary (2)").value == "Regulars"
    assert "Regulars" in set(done.frame("Buyers")["Segment"])


def test_a_renamed_sheet_is_still_ours_and_a_deleted_one_comes_back(done):
    done.book.sheets["Summary"].name = "Board's page"
    done.book.sheets["Buyers"].name = "2025"
    done.book.sheets["Setup"].delete()
    done.book.sheets["Mine"].name = "Summary"
    names = done.sheet_names
    assert done.click("find", "Board's page!A1", k=5) == ""
    assert done.sheet_names == [*names, "Setup"]
    assert "5 segments" in done.text("Board's page")
    assert done.grid("Summary") == [["Mine"]]
    assert done.frame("2025")["Cluster"].nunique() == 5


def test_the_record_survives_saving_and_follows_inserted_and_added_rows(done, buyers):
    more = demo.buyers(seed=1).head(50).assign(**{"Buyer number": range(2001, 2051)})
    done["Buyers!A402"].value = rows_of(more)[1:]
    done.ask("insert_rows", "Buyers!A1:A2")
    done.ask("insert_columns", "Buyers!A1")
    names = done.sheet_names
    done.open_file(done.save("saved.xlsx"))
    assert done.click("find", "Summary!A1", k=4) == ""
    assert done.sheet_names == names
    assert done["Buyers!G4:H453"].value == labels(pd.concat([buyers, more]), k=4)


def test_a_list_is_renewed_with_its_arrows_but_not_with_notes_beside_its_rows(desk):
    orders = demo.orders(customers=60, lines=400)
    desk.open({"Lines": orders.head(100)})
    desk.click("rfm", "Lines!A1")
    desk["Lines!A1"].value = rows_of(orders)
    assert desk.click("rfm", k=5) == ""
    renewed = desk.ask("tables", "Data")
    desk["Data!Z5"].value = "Called"
    theirs = desk.grid("Data")
    assert "The new figures are on Data (2)" in desk.click("rfm", k=4)
    assert desk.grid("Data") == theirs
    assert desk.frame("Data (2)")["Cluster"].nunique() == 4
    assert renewed == desk.ask("tables", "Data (2)")


def test_a_spoiled_model_sheet_does_not_block_a_new_run(done, buyers):
    done[done.find("Model", "Format version")].offset(0, 1).value = "one"
    done.click("find", k=4)
    assert done["Buyers!F2:G401"].value == labels(buyers, k=4)
    assert done.click("assign", "Buyers!A1") == ""


def test_a_spoiled_record_costs_nothing_of_the_users(done):
    summary = done.grid("Summary")
    done["xlcluster!B3"].value = "oops"
    assert done.click("find", "Buyers!A1", k=4) == ""
    assert done.grid("Summary") == summary
    assert "4 segments" in done.text("Summary (2)")


def test_a_record_from_a_later_release_is_left_alone(done):
    assert done["xlcluster!B1"].value == "Format 2"
    done["xlcluster!B1"].value = "Format 3"
    assert "newer xlcluster" in done.click("find", k=4)


def test_no_id_is_on_a_hidden_sheet(desk, buyers):
    buyers["Buyer number"] = [f"ACME-{number}" for number in range(400)]
    desk.open({"Buyers": buyers})
    desk.click("find", k=3)
    hidden = [name for name in desk.sheet_names if not desk.sheet(name).Visible]
    assert hidden == ["xlcluster"]
    assert "ACME" not in desk.text("xlcluster")


def test_format_1_is_brought_up_to_date(desk):
    """Its record has no version, its Members sheet is hidden, and RFM has a Setup of its own."""

    def row(reference, role, **facts):
        return [f"=ROWS({reference})", f"|{json.dumps([1, role, facts])}|"]

    orders = demo.orders(60, 400)
    record = [
        [HEADING],
        row("Lines!$A$1:$E$401", "cells", selected=False, to_the_end=True, orders=True),
        row("'RFM Setup'!$A$1:$CV$1000", "RFM Setup", marks=[], end=[2, 3], pictures=[]),
        row("Members!$A$1:$CV$1000", "Members", digest=0, end=[1, 1], pictures=[]),
    ]
    setup = [["Setting", "Your choice", "What to type"], ["As of", datetime(2026, 2, 1), "A day"]]
    desk.open({"Lines": orders, "xlcluster": record, "RFM Setup": setup, "Members": []})
    desk.sheet("Members").Visible = False
    assert desk.click("find", "Lines!A1") == "The choices on RFM Setup are now kept on Setup."
    assert desk[desk.find("Setup", "As of")].offset(0, 1).value == "2026-02-01"
    assert desk.sheet("Members").Visible
    assert desk.click("rfm") == ""


@on_both
def test_the_released_workbook_refreshes_and_keeps_its_typed_name(desk, whole_report):
    desk.open_file(needs.shared("released/0.1.0/ribbon.xlsx"))
    names, before = desk.sheet_names, desk.frame("Customers")
    assert desk.click("find", "Summary!A1") == ""
    assert desk.sheet_names == names
    after = desk.frame("Customers")
    assert list(after) == list(before)
    assert list(after["Segment"] == "Regulars") == list(before["Segment"] == "Regulars")
    assert desk.sheet("Members").Visible
    assert desk.click("assign", "Customers!A1") == ""


def test_a_label_changed_in_the_released_workbook_is_kept(desk):
    desk.open_file(needs.shared("released/0.1.0/ribbon.xlsx"))
    desk["Customers!F2"].value = 2
    assert "typed in column F" in desk.click("find", "Summary!A1")
    assert desk["Customers!F2"].value == 2
