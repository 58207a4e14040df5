"""Slides and Lists show the segments that the workbook shows."""

import pandas as pd
import pytest
from pptx import Presentation

from tests.live.test_refresh import segment_cell
from tests.support.calc_desk import on_both
from xlcluster.reports import demo


def listed_clusters(folder):
    rows = pd.concat(map(pd.read_csv, folder.glob("*.csv")))
    return list(rows.sort_values("Buyer number")["Cluster"])


@on_both
def test_they_follow_the_last_run_and_typed_names_not_the_boxes(done):
    segment_cell(done, 1).value = "Regulars"
    before = done.state()
    assert str(done.folder / "book1 lists") in done.click("lists", k=6)
    assert listed_clusters(done.folder / "book1 lists") == list(done.frame("Buyers")["Cluster"])
    assert (done.folder / "book1 lists" / "Segment 1 - Regulars.csv").exists()
    assert "book1 lists (2)" in done.click("lists")
    (done.folder / "book1 segments.pptx").write_text("Mine")
    assert "book1 segments (2).pptx" in done.click("slides")
    deck = Presentation(done.folder / "book1 segments (2).pptx")
    assert any("Regulars" in slide.shapes.title.text for slide in deck.slides)
    assert done.state() == before


@pytest.mark.parametrize("action", ["assign", "refit"])
def test_lists_of_the_next_month(desk, buyers, action):
    desk.open({"January": buyers, "February": demo.buyers(seed=3).tail(250)})
    desk.click("find", "January!A1", k=4, method="ward")
    assert "no segments yet" in desk.click("lists", "February!A1")
    desk.click(action, "February!A1")
    assert "4 lists" in desk.click("lists")
    assert listed_clusters(desk.folder / "book1 lists") == list(desk.frame("February")["Cluster"])
    assert "slides are saved" in desk.click("slides")


@pytest.mark.parametrize("action", ["find", "assign"])
def test_segments_that_are_out_of_date_are_not_handed_on(done, action):
    done.click(action, "Buyers!A1", k=3)
    done.ask("delete_rows", "Buyers!A5:A40")
    assert "have changed since" in done.click("slides")
    assert not list(done.folder.glob("*.pptx"))


@pytest.mark.parametrize("action", ["find", "assign"])
def test_they_follow_labels_changed_by_hand(done, action):
    done.click(action, "Buyers!A1", k=3)
    rows = done.frame("Buyers")
    first, second, third = rows.index[rows["Cluster"] == 1][:3]
    done[f"Buyers!F{first + 2}"].value = 2
    done[f"Buyers!G{second + 2}"].value = rows["Segment"][rows["Cluster"] == 3].iloc[0].upper()
    done[f"Buyers!F{third + 2}"].clear_contents()
    segment_cell(done, 2, sheet="Model").value = "Renamed since"
    rows.loc[[first, second], "Cluster"] = 2, 3
    expected = rows["Cluster"].drop(third)
    assert "3 labels that you changed" in done.click("lists")
    assert listed_clusters(done.folder / "book1 lists") == list(expected)
    done.click("slides")
    slides = Presentation(done.folder / "book1 segments.pptx").slides
    overview = next(shape.table for shape in slides[2].shapes if shape.has_table)
    for row, size in zip(
        list(overview.rows)[1:], expected.value_counts().sort_index(), strict=False
    ):
        assert str(size) in [cell.text for cell in row.cells]


def test_a_segment_emptied_by_hand(done):
    done["Buyers!F2"].value = [[min(number, 2)] for number in done.frame("Buyers")["Cluster"]]
    done.click("lists")
    assert listed_clusters(done.folder / "book1 lists") == list(done.frame("Buyers")["Cluster"])
    assert "slides are saved" in done.click("slides")


def test_lists_follow_a_customer_moved_on_the_data_sheet(desk):
    desk.open({"Lines": demo.orders(60, 400)})
    desk.click("rfm", "Lines!A1", k=3)
    cell = desk[desk.find("Data", "Cluster")].offset(1, 0)
    cell.value = cell.value % 3 + 1
    assert "1 label that you changed" in desk.click("lists")
    (path,) = (desk.folder / "book1 lists").glob(f"Segment {cell.value:.0f}*")
    assert str(desk["Data!A2"].value).removesuffix(".0") in path.read_text()


def test_a_label_that_cannot_be_followed_is_named(done):
    rows = done.frame("Buyers")
    own = rows["Cluster"][0]
    done["Buyers!G2"].value = "VIP"
    assert "1001 has 'VIP' under Segment" in done.click("lists")
    one, other = sorted({1, 2, 3} - {own})
    done["Buyers!F2"].value = [one, rows["Segment"][rows["Cluster"] == other].iloc[0]]
    assert "a Cluster and a Segment that differ" in done.click("lists")
    assert not list(done.folder.glob("*lists"))
