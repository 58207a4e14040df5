"""What a model remembers, merging by name, and the files that earlier releases saved."""

import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xlcluster
from tests.support import sheets
from tests.support.needs import shared
from tests.support.placeholders import shown
from xlcluster.reading.frames import read_frame
from xlcluster.reports import demo
from xlcluster.segmenting.saved import format_1
from xlcluster.segmenting.saved.tables import MARKER, READING


def retyped(path, sheet, changes):
    book = openpyxl.load_workbook(path)
    for old, new in changes.items():
        sheets.find(book[sheet], old).value = new
    book.save(edited := path.with_stem(f"{path.stem} edited"))
    return edited


@pytest.fixture
def report(tmp_path):
    result = xlcluster.segment(demo.buyers(), 4, method="kmeans")
    return result, result.to_excel(tmp_path / "january.xlsx")


@pytest.mark.parametrize("name", ["report.xlsx", "ward.xlsx", "rfm.xlsx", "ribbon.xlsx"])
def test_a_released_file_gives_the_same_labels_and_names(name, tmp_path):
    expected = json.loads(shared("released/0.1.0/assigned.json").read_text())[name]
    rows, model = (shared(f"released/0.1.0/{file}") for file in (expected["input"], name))
    result = xlcluster.assign(rows, model)
    assert result.names == expected["names"]
    assert "".join(map(str, result.labels)) == expected["labels"]
    assert result.fits
    assert xlcluster.assign(rows, result.to_excel(tmp_path / "next.xlsx")).names == result.names
    assert xlcluster.segment(rows, model=model).names == expected["names"]


def test_a_format_1_model_reads_blanks_and_marks_as_it_did():
    frame = demo.buyers().astype(float)
    frame.loc[:19, "Payment delay"] = -999
    frame.loc[20:59, "Order frequency"] = np.nan
    frame["Total"] = frame["Annual volume"] + frame["Order frequency"].fillna(0)
    assert not xlcluster.segment(frame).data["Payment delay"].eq(-999).any()
    old = xlcluster.assign(frame, Path(__file__).with_name("model_format_1.xlsx"))
    assert old.data.equals(frame)


def test_a_released_template_and_setup_sheet_still_serve(tmp_path):
    rows = shared("released/0.1.0/customers.csv")
    result = xlcluster.segment(rows, setup=shared("released/0.1.0/report.xlsx"))
    path = result.to_excel(tmp_path / "filled.xlsx", shared("released/0.1.0/template.xlsx"))
    cells = [cell for sheet in openpyxl.load_workbook(path) for row in sheet.values for cell in row]
    assert result.names[0] in cells and not any("{{" in str(cell) for cell in cells)


def test_the_decimal_mark_is_remembered(tmp_path):
    frame = demo.buyers()
    frame["Annual volume"] = (1 + frame["Annual volume"] / 10_000).map("{:.3f}".format)
    frame.to_csv(file := tmp_path / "buyers.csv", index=False)
    result = xlcluster.segment(file, decimal=",")
    assigned = xlcluster.assign(file, result.to_excel(tmp_path / "report.xlsx"))
    assert assigned.data.equals(result.data) and assigned.data["Annual volume"].min() > 1000
    assert assigned.to_dict()["moved"] == 0


def test_every_saved_option_comes_back(tmp_path):
    frame = demo.buyers().assign(Times=2, **{"2025": np.arange(400) % 7})
    given = {"k_range": (3, 5), "seed": 7, "dates": "dmy", "row_weight": "Times", "min_size": 9}
    result = xlcluster.segment(frame, ignore="2025", weights={"Payment delay": 1.5}, **given)
    path = result.to_excel(tmp_path / "report.xlsx")
    assert xlcluster.assign(frame, path).model.options == result.model.options
    assert result.model.options.given.items() >= given.items()
    assert xlcluster.segment(frame, setup=path, min_size=9).model.options == result.model.options


def test_a_ward_model_can_be_refitted_with_k_means():
    ward = xlcluster.segment(demo.buyers(), method="ward")
    assert xlcluster.segment(demo.buyers(), model=ward).to_dict()["method"] == "ward"
    refitted = xlcluster.segment(demo.buyers(), model=ward, method="kmeans")
    assert (refitted.to_dict()["method"], refitted.names) == ("kmeans", ward.names)


def test_nobody_moves_when_only_the_calendar_does():
    frame = demo.buyers()
    ages = pd.to_timedelta(np.random.default_rng(0).integers(0, 90, 400), "D")
    frame["Last order"] = pd.Timestamp("2025-06-30") - ages
    result = xlcluster.segment(frame, 5, method="kmeans")
    later = frame.assign(**{"Last order": frame["Last order"] + pd.Timedelta(days=61)})
    assigned = xlcluster.assign(later, result)
    assert assigned.fits and assigned.labels.equals(result.labels)
    long_gone = frame[ages.days > 45]  # an older batch still counts to the saved day
    assert xlcluster.assign(long_gone, result).labels.equals(result.labels[long_gone.index])


def test_a_retitled_summary_keeps_its_typed_names(report):
    result, path = report
    changes = {result.names[1]: "VIP", "Segment": "Gruppe", "Cluster": "Nr."}
    assert xlcluster.assign(demo.buyers(), retyped(path, "Summary", changes)).names[1] == "VIP"


def test_one_name_merges_two_segments_from_then_on(report, tmp_path):
    result, path = report
    edited = retyped(path, "Summary", {result.names[0]: "Small", result.names[2]: " small"})
    expected = result.labels.replace(3, 1)
    assigned = xlcluster.assign(demo.buyers(), edited)
    assert assigned.labels.equals(expected) and assigned.to_dict()["moved"] == 0
    assert (assigned.numbers, assigned.names[0]) == ([1, 2, 4], "Small")
    refitted = xlcluster.segment(demo.buyers(), model=edited)
    assert refitted.labels.equals(expected) and len(refitted.stability) == 3
    assert shown(refitted, "model.segments")["Counts as"].tolist() == [1, 2, 1, 4]

    merged = refitted.to_excel(tmp_path / "february.xlsx")
    renamed = xlcluster.assign(demo.buyers(), retyped(merged, "Summary", {"Small": "Minor"}))
    assert renamed.labels.equals(expected) and renamed.names[0] == "Minor"
    parted = xlcluster.assign(demo.buyers(), retyped(merged, "Model", {"Small": "Apart"}))
    assert parted.labels.equals(result.labels)


def test_one_name_for_all_is_refused(report):
    result, path = report
    with pytest.raises(xlcluster.ClusterError, match="merge them all"):
        xlcluster.assign(demo.buyers(), retyped(path, "Summary", dict.fromkeys(result.names, "A")))


def test_an_assignment_never_replaces_its_model(report):
    path = report[1]
    with pytest.raises(xlcluster.ClusterError, match="is an input"):
        xlcluster.assign(demo.buyers(), path).to_excel(path, force=True)


def test_force_keeps_the_files_permissions(report):
    result, path = report
    path.chmod(0o600)
    with pytest.raises(xlcluster.ClusterError, match="force=True"):
        result.to_excel(path)
    assert result.to_excel(path, force=True).stat().st_mode & 0o777 == 0o600


def test_a_format_1_models_worded_levels_are_still_read_as_words():
    settings = [{MARKER: "k was given", "Value": "no"}]
    clusters = [{"Cluster": 1, "Rows": 9}]
    features = [{"Input column": "View", "Level": "Agree", "Centroid 1": 0.5}]
    format_1.migrate(settings, clusters, features)
    saved = {
        (row["For"], row[MARKER].removeprefix(READING)): row["Value"]
        for row in settings
        if "For" in row
    }
    answers = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]
    assert (
        read_frame(pd.DataFrame({"View": answers}), saved=saved).frame["View"].tolist() == answers
    )


def test_a_new_segment_is_never_merged_with_a_saved_one_by_its_name(tmp_path):
    random = np.random.default_rng(0)
    centres = np.repeat([[0, 0], [30, 0], [0, 30]], 100, axis=0)
    frame = pd.DataFrame(centres + random.normal(size=(300, 2)), columns=["Width", "Height"])
    frame = pd.concat([frame, frame[:40] + 30], ignore_index=True)
    name = xlcluster.segment(frame, 4, raw=True).segments.iloc[-1]
    before = xlcluster.segment(frame[:300], 3, raw=True)
    changes = {before.segments[0]: f"{name} (new)"}
    changes |= {before.segments[100]: name, before.segments[200]: "Tall"}
    edited = retyped(before.to_excel(tmp_path / "january.xlsx"), "Summary", changes)
    after = xlcluster.segment(frame, 4, model=edited)
    assert (after.k, after.segments.iloc[-1]) == (4, f"{name} (new) (2)")


def test_errors_in_a_reports_other_cells_do_not_spoil_its_model(report):
    result, path = report
    book = openpyxl.load_workbook(path)
    book.create_sheet("Mine").append(["#REF!"])
    for row in range(8):
        book["Mine"].append([1, "#N/A"] if row % 2 else ["#DIV/0!", 2])
    book["Data"]["C1"] = book["Data"]["C2"] = "#N/A"
    book.save(path)
    assigned = xlcluster.assign(demo.buyers(), path)
    assert (assigned.names, assigned.to_dict()["moved"]) == (result.names, 0)


@pytest.mark.parametrize("typed", [99, 2.5, "VIP"])
def test_a_member_with_no_such_cluster_had_no_segment(report, typed):
    book = openpyxl.load_workbook(path := report[1])
    book["Data"].cell(2, sheets.find(book["Data"], "Cluster").column).value = typed
    book.save(path)
    assigned = xlcluster.assign(demo.buyers(), path)
    assert assigned.to_dict().items() >= {"moved": 0, "new": 1}.items()
    assert assigned.moves["before"].isna().sum() == 1


def test_a_raw_model_can_be_refitted_with_the_usual_preparation():
    raw = xlcluster.segment(demo.buyers(), raw=True)
    usual = xlcluster.segment(demo.buyers(), method="kmeans")
    refitted = xlcluster.segment(demo.buyers(), model=raw, raw=False)
    assert refitted.model.recipe.features == usual.model.recipe.features


def test_a_refit_does_without_a_value_that_the_new_rows_lack():
    frame = demo.buyers().assign(Margin=np.arange(400) % 13 + 0.5)
    result = xlcluster.segment(frame, value="Margin", describe="Margin")
    assert xlcluster.segment(frame, model=result).to_dict()["value"] == ["Margin"]
    assert xlcluster.segment(demo.buyers(), model=result).labels.equals(result.labels)


def test_a_users_own_list_is_not_taken_for_the_members(report):
    book = openpyxl.load_workbook(path := report[1])
    calls = book.create_sheet("To call", 0)
    calls.append(["Buyer number", "Cluster"])
    calls.append([1001, 2])
    book.save(path)
    assert xlcluster.assign(demo.buyers(), path).to_dict().items() >= {"moved": 0, "new": 0}.items()


@pytest.mark.parametrize(("rows_left", "new"), [(0, None), (1, 400), (11, 390)])
def test_members_may_have_been_deleted(report, rows_left, new):
    book = openpyxl.load_workbook(path := report[1])
    book["Data"].delete_rows(rows_left + 1, 401)
    book.save(path)
    assert xlcluster.assign(demo.buyers(), path).to_dict().get("new") == new
