"""One CSV file for each segment."""

import csv
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import xlcluster
from tests.support import office
from xlcluster.errors import ClusterError
from xlcluster.export.csv_text import csv_table
from xlcluster.export.lists_folder import ListsFolder, file_name

NOTES = ["=1+1", "+44 20 7946", "-2+3", "@SUM(1)", " =1", 'a "b", c\nd', "خریدار", "plain"]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def tables(*names):
    return {
        file_name(number, name): csv_table(
            {"ID": pd.Series(["a"]), "Cluster": pd.Series([number]), "Segment": pd.Series([name])}
        )
        for number, name in enumerate(names, 1)
    }


@pytest.fixture(scope="module")
def result():
    customers = {
        "Customer ID": [f"{number:05}" for number in range(8)],
        "=Note": NOTES,
        "Segment": ["old"] * 8,
        "Since": pd.date_range("2024-02-27", periods=8),
        "Spend": [-1.5, 2, 3, None, 101, 102, 103, 104],
        "Card": [441234567890 + number for number in range(8)],
    }
    return xlcluster.segment(pd.DataFrame(customers), k=2, columns=["Spend"])


def test_each_row_with_a_segment_is_in_its_own_list_as_it_came(result, tmp_path):
    paths = result.to_lists(tmp_path / "lists")
    assert sorted((tmp_path / "lists").iterdir()) == paths
    listed = {}
    for path, number, name in zip(paths, result.numbers, result.names, strict=True):
        header, *rows = rows_of(path)
        assert header == [
            "Customer ID",
            "'=Note",
            "Segment (2)",
            "Since",
            "Spend",
            "Card",
            "Cluster",
            "Segment",
        ]
        assert [int(row[0]) for row in rows] == list(
            result.labels.index[result.labels.eq(number).fillna(False)]
        )
        assert {tuple(row[-2:]) for row in rows} == {(str(number), name)}
        listed |= {row[0]: row[1:-2] for row in rows}
    assert listed["00000"] == ["'=1+1", "old", "2024-02-27", "-1.5", "441234567890"]
    assert [listed[key][0] for key in ("00005", "00006", "00007")] == NOTES[5:]


def test_a_spreadsheet_runs_none_of_it(tmp_path):
    table = csv_table({"=A2": pd.Series(NOTES), "Segment": pd.Series(["=2+2"] * len(NOTES))})
    (path,) = ListsFolder(tmp_path / "lists", force=False).save({"Segment 1.csv": table})
    sheet = openpyxl.load_workbook(office.convert(path, "xlsx", tmp_path)).active
    assert [cell.data_type for row in sheet for cell in row] == ["s"] * 2 * (len(NOTES) + 1)


def test_a_phone_number_stays_as_it_is_and_a_formula_behind_one_does_not():
    phones = ["+442079460000", "+44 (0)20 7946 0000", "+1-555-010-4567x89", "+49 30/123.45", "-"]
    phones += ["+33\u00a01\u201123", "+1 555 010 4567 Ext. 2", "+5%"]
    formulas = ["+44+cmd|' /C calc'!A0", "+1-SUM(1)", "+44\n=1+1", "+A1", "\t+44", "+1-x1(2)"]
    written = csv_table({"Phone": pd.Series(phones + formulas)})["Phone"].to_pylist()
    assert written == phones + [f"'{formula}" for formula in formulas]


def test_a_column_of_mixed_cells():
    cells = [12.0, 0.00001, True, None, "-3.5", "-x", pd.Timestamp("2024-03-01")]
    table = csv_table({"Mixed": pd.Series(cells, dtype=object)})
    assert table["Mixed"].to_pylist() == [
        "12",
        "0.00001",
        "TRUE",
        None,
        "-3.5",
        "'-x",
        "2024-03-01",
    ]


@settings(derandomize=True, max_examples=200)
@given(st.text() | st.sampled_from(["../../x", "C:\\x", "a/b", "NUL", "x.", "𠀀" * 300]))
def test_a_name_cannot_choose_the_path(name):
    own = file_name(200, name)
    assert own.startswith("Segment 200") and own.count(".") == 1 and own.endswith(".csv")
    assert not set(own) & set('/\\:*?"<>|\0\n') and len(f"old {own}".encode()) <= 255


def test_earlier_lists_go_only_with_force_and_other_files_never(tmp_path):
    ListsFolder(tmp_path, force=False).save(tables("A", "B", "=C"))
    (tmp_path / "Segment 2 - B (sent).csv").write_bytes(
        (tmp_path / "Segment 2 - B.csv").read_bytes()
    )
    (tmp_path / "Segment 9 - plan.csv").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(ClusterError, match=r"already holds lists.*force=True"):
        ListsFolder(tmp_path, force=False)
    assert contents(tmp_path) == before
    ListsFolder(tmp_path, force=True).save(tables("A", "New"))
    kept = {"Segment 2 - B (sent).csv", "Segment 9 - plan.csv"}
    assert set(contents(tmp_path)) == kept | {"Segment 1 - A.csv", "Segment 2 - New.csv"}


def test_a_users_file_of_the_same_name_is_not_replaced_unasked(tmp_path):
    (tmp_path / "Segment 2 - B.csv").write_text("mine")
    with pytest.raises(ClusterError, match="already exists"):
        ListsFolder(tmp_path, force=False).save(tables("A", "B"))
    assert contents(tmp_path) == {"Segment 2 - B.csv": b"mine"}


def test_a_list_that_is_the_input_is_never_replaced(tmp_path):
    source, _ = ListsFolder(tmp_path, force=False).save(tables("A", "B"))
    with pytest.raises(ClusterError, match="is an input"):
        ListsFolder(tmp_path, force=True, inputs=(source,))


@pytest.mark.parametrize("has_earlier", [False, True])
def test_a_failure_part_way_leaves_all_as_it_was(tmp_path, monkeypatch, has_earlier):
    folder = tmp_path / "lists"
    if has_earlier:
        ListsFolder(folder, force=False).save(tables("A", "Old"))
    before, move = contents(folder) if has_earlier else None, Path.replace

    def failing(source, target):
        if target.name == "Segment 2 - B.csv":
            raise PermissionError(13, "Permission denied")
        return move(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(ClusterError, match=r"could not be written.*Permission denied"):
        ListsFolder(folder, force=True).save(tables("A", "B"))
    assert (contents(folder) if folder.exists() else None) == before


def test_a_name_keeps_its_words():
    assert (
        file_name(3, "Can't lose: long-standing, 日本")
        == "Segment 3 - Can't lose long-standing 日本.csv"
    )


def test_times_and_padded_codes_are_written_as_their_cells_show(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Postcode", "Time on calls", "Spend"])
        sheet.write_column(1, 0, range(501, 507), book.add_format({"num_format": "00000"}))
        hours = [(26.5 + row) / 24 for row in range(6)]
        sheet.write_column(1, 1, hours, book.add_format({"num_format": "[h]:mm:ss"}))
        sheet.write_column(1, 2, [1, 2, 3, 101, 102, 103])
    result = xlcluster.segment(tmp_path / "in.xlsx", k=2, columns=["Spend"])
    firsts = [rows_of(path)[1][:3] for path in result.to_lists(tmp_path / "lists")]
    assert sorted(firsts) == [["00501", "26:30:00", "1"], ["00504", "29:30:00", "101"]]


@pytest.mark.parametrize(
    ("unit", "listed", "number_format"), [("h", "9:00:00", "[h]:mm:ss"), ("D", "9", '0.0 "days"')]
)
def test_a_frames_timedelta_is_a_time_or_a_number_of_days(tmp_path, unit, listed, number_format):
    waits = pd.to_timedelta([9, 10, 11, 30, 31, 32], unit)
    result = xlcluster.segment(pd.DataFrame({"Wait": waits, "Spend": [1, 2, 3, 71, 72, 73]}), k=2)
    assert listed in [rows_of(path)[1][0] for path in result.to_lists(tmp_path / "lists")]
    assert result.rows.table.formats["Wait"] == number_format
