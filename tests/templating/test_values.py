from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from python_calamine import CalamineWorkbook

from tests.templating.samples import column, segments
from xlcluster.templating import streaming
from xlcluster.templating.content import Block, Field, Formula

AWKWARD = ["=1+1", "@x", "+1", "{{ k }}", "<b>&amp;$", "a\x01b\x00", "خریدار", " pad ", "a\nb"]
AWKWARD += ["_x0041_", "007", "1,2", "null", "\0" + "0\0", "😀", "a\rb"]


def calamine(bench):
    return CalamineWorkbook.from_path(bench.output).get_sheet_by_index(0).to_python()


@pytest.mark.parametrize("value", [3, 0.1 + 0.2, -1e-9, True, "text", datetime(2024, 2, 29, 6)])
def test_a_lone_placeholder_gives_a_typed_value(bench, value):
    bench.write(B2=(" {{value}} ", {"bold": True}))
    cell = bench.fill({"value": value})["B2"]
    assert (cell.value, type(cell.value), cell.font.b) == (value, type(value), True)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (50_000, "50,000"),
        (0.6138149, "0.614"),
        (np.float64(1234.56), "1,235"),
        (date(2024, 3, 1), "1 March 2024"),
        (True, "yes"),
        (float("nan"), ""),
        ("{{ other }} \\1", "{{ other }} \\1"),
    ],
)
def test_a_sentence_gives_readable_text(bench, value, text):
    bench.write(A1="It is {{ a.b }}, {{ other }}.")
    assert bench.fill({"a.b": value, "other": "so"})["A1"].value == f"It is {text}, so."


def test_rich_text_keeps_its_fonts_even_where_a_placeholder_straddles_them(bench):
    bold = bench.book.add_format({"bold": True})
    bench.sheet.write_rich_string("A1", "We found ", bold, "{{ k", " }} groups of {{ n }}")
    plain, strong, rest = bench.fill({"k": 4, "n": 400})["A1"].value
    assert (str(plain), strong.text, strong.font.b) == ("We found ", "4", True)
    assert (rest.text, rest.font.b) == (" groups of 400", False)


def test_awkward_text_stays_the_same_text(bench):
    bench.write(A1="{{ table }}", D1="{{ one }}", E1="Say {{ one }}")
    bench.fill({"table": Block([Field("=A1", AWKWARD)]), "one": "=1+1<\x02", "k": 1})
    rows = calamine(bench)
    assert [row[0] for row in rows] == ["=A1", *AWKWARD]
    assert rows[0][3:] == ["=1+1<\x02", "Say =1+1<\x02"]
    assert "<f>" not in bench.part("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("letter", ["a", "😀"])
def test_text_too_long_for_a_cell_is_cut_visibly(bench, letter):
    bench.write(A1="{{ text }}", A2="In {{ text }}", A3="{{ table }}")
    text = letter * 40_000
    sheet = bench.fill({"text": text, "table": Block([Field("", [text])], header=False)})
    assert all(value.endswith(f"{letter}…") for value in column(sheet, "A"))


@pytest.mark.parametrize("kind", [float, np.float32, object])
def test_what_is_not_a_finite_number_leaves_the_cell_empty(bench, kind):
    bench.write(A1="{{ table }}")
    values = np.array([np.nan, 1.5, np.inf, -np.inf, 10.0], dtype=kind)
    sheet = bench.fill({"table": Block([Field("x", values)])})
    assert column(sheet, "A") == ["x", None, 1.5, None, None, 10]


def test_numbers_come_back_exactly_across_chunks(bench, monkeypatch):
    monkeypatch.setattr(streaming, "ROWS_AT_ONCE", 70)
    random = np.random.default_rng(0)
    numbers = random.normal(size=(300, 3)) * 10.0 ** random.integers(-300, 300, size=(300, 3))
    numbers[::2] = random.integers(-1000, 1000, size=(150, 3)) / 10
    bench.write(A1="{{ table }}")
    bench.fill({"table": Block([Field("", own) for own in numbers.T], header=False)})
    assert calamine(bench) == numbers.tolist()


def test_an_id_too_long_for_excels_numbers_keeps_its_digits(bench):
    bench.write(A1="{{ table }}")
    sheet = bench.fill({"table": Block([Field("ID", np.array([7, 1234567890123456789]))])})
    assert column(sheet, "A") == ["ID", 7, "1234567890123456789"]


@pytest.mark.parametrize("from_1904", [False, True])
def test_dates_are_dates_in_either_system_and_text_before_it(bench, from_1904):
    bench.book.date_1904 = from_1904
    bench.write(A1="{{ table }}", A2=("", {"num_format": "#,##0"}))
    recent = np.array(["2024-02-29T06:00", "NaT", "2001-01-01"], dtype="datetime64[ns]")
    old = np.array(["1893-05-17", "NaT", "2001-01-01"], dtype="datetime64[D]")
    sheet = bench.fill({"table": Block([Field("a", recent), Field("b", old)])})
    assert (sheet.parent.epoch == CALENDAR_MAC_1904) == from_1904
    assert column(sheet, "A")[1:] == [datetime(2024, 2, 29, 6), None, datetime(2001, 1, 1)]
    assert column(sheet, "B")[1:] == ["1893-05-17", None, datetime(2001, 1, 1)]


def test_a_mixed_column_keeps_each_cells_type(bench):
    bench.write(A1="{{ table }}")
    noon = datetime(2024, 1, 1, 12)
    values = [1, True, "1", np.int32(2), Decimal("2.5"), pd.NaT, noon.replace(tzinfo=UTC)]
    sheet = bench.fill({"table": Block([Field("", values, "0.0")], header=False)})
    assert repr(column(sheet, "A")) == repr([1, True, "1", 2, 2.5, None, noon])


def test_our_formulas_find_a_table_where_it_ends_up_and_store_their_value(bench):
    bench.write(A1="{{ first }}", A4="{{ second }}", D1="{{ total }}")
    bench.book.add_worksheet().write("A1", "{{ total }}")
    total = Formula(lambda at: f'SUM({at("second", 0, 1)}:{at("second", 1, 1)})&"<"', "30<")
    sheet = bench.fill({"first": segments(3), "second": segments(2), "total": total})
    assert sheet["D1"].value == '=SUM($B$7:$B$8)&"<"'
    assert calamine(bench)[0][3] == "30<"
    assert sheet.parent.worksheets[1]["A1"].value == "30<"  # the table is not on that sheet
