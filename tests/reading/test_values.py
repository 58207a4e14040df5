"""Numbers, dates and gaps, as people type them and as Excel hands them over."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from xlcluster.errors import ClusterError
from xlcluster.options import Options
from xlcluster.reading.grid import AS_GIVEN, read_grid

NA, SPILL, CALC = -2146826246, -2146826243, -2146826238


def column(*cells, name="x", **options):
    """The cells as a table's second column."""
    rows = [[number + 0.5, cell] for number, cell in enumerate(cells)]
    return read_grid([["n", name], *rows], **options)


def values(table):
    return [None if pd.isna(value) else value for value in table.frame.iloc[:, 1]]


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("1,234.50", 1234.5),
        ("1.234,50", 1234.5),
        ("12,34,567", 1234567),
        ("1 234,5", 1234.5),
        ("1\u202f234\xa0567", 1234567),
        ("1'234.5", 1234.5),
        ("Rs 1,200", 1200),
        ("Rs.1,200/-", 1200),
        ("$5", 5),
        ("12,5 T€", 12_500),
        ("40 TEUR", 40_000),
        ("40 tkr", 40_000),
        ("5 ZŁ", 5),
        ("-$5", -5),
        ("$-5", -5),
        ("($1,300.00)", -1300),
        ("12,5 €", 12.5),
        ("45%", 0.45),
        ("4,5 %", 0.045),
        ("%12", 0.12),
        ("-%4,5", -0.045),
        ("R 1,200", 1200),
        ("R1 200,50", 1200.5),
        ("(300)", -300),
        ("300-", -300),
        ("\u22127", -7),
        ("+7", 7),
        (".5", 0.5),
        ("$.5", 0.5),
        ("5.", 5),
        ("1.5E+03", 1500),
        ("1,5e-1", 0.15),
        ("0,123", 0.123),
        (" 12 kg ", 12),
        ("\uff11\uff12", 12),
        (" $ -   ", 0),
        (Decimal("2.50"), 2.5),
        (timedelta(hours=36), 1.5),
    ],
)
def test_number_as_typed(typed, value):
    table = column(typed, typed)
    assert values(table) == pytest.approx([value, value])
    assert not table.verbatim


@pytest.mark.parametrize(
    "text",
    ["1.2.3", "12A", "R100", "R 101", "R1.2", "P3D", "P1M", "1,23,4", "10-20", "5 5", "12:30", "$"],
)
def test_text_that_only_resembles_a_number(text):
    assert values(column(text, text)) == [text, text]


def test_one_plain_amount_shows_that_r_is_rand():
    table = column("R950", "R 12.50", "ZAR 7", "R -", "R2m")
    assert values(table) == [950, 12.5, 7, 0, 2e6]
    assert "mixes" in str(column("R 1,200.00", "Rs 5").ambiguous["x"])
    assert read_grid([["R1", "R2"], ["4", "5"], ["3", "5"]]).names == ["R1", "R2"]


def test_iso_durations():
    table = column("PT5M", "PT1H2M3.5S", "P1DT12H", "P0D")
    assert [day * 86_400 for day in values(table)] == pytest.approx([300, 3723.5, 129_600, 0])


@pytest.mark.parametrize(
    "gap",
    ["-", "n/a", "N/A", "NA", "null", "#N/A", "#DIV/0!", "#WERT!", "?", "inf", NA, SPILL, CALC],
)
@pytest.mark.parametrize("ten", [10.0, "10", "10.0"])
def test_gaps_stay_in_line_and_never_become_numbers(gap, ten):
    table = column(ten, gap, gap, gap, None, "", 12)
    assert values(table) == [10, None, None, None, None, None, 12]
    assert isinstance(table.cells("x")[1], str)
    assert not table.assumptions


def test_a_row_of_errors_is_a_row_but_a_blank_row_is_not():
    table = read_grid([[10], [NA], [None], [""], [12]], reader=AS_GIVEN)
    assert table.grid_rows.tolist() == [0, 1, 4]
    assert table.cells("Column A").tolist() == [10, "#N/A", 12]


def test_stray_text_among_numbers_is_blank_reported_and_kept():
    table = column(1, "ask Sue", 3)
    assert values(table) == [1, None, 3]
    assert table.cells("x").tolist() == [1, "ask Sue", 3]
    assert "'ask Sue'" in str(table.assumptions[0])


def test_half_an_emoji():
    assert values(column("Ann \ud83d")) == ["Ann ?"]


def test_a_few_numbers_among_names_are_text_except_in_formulas():
    assert values(column("Acme", 3, "Bolt")) == ["Acme", "3", "Bolt"]
    assert values(column("Acme", 3, "Bolt", reader=AS_GIVEN)) == [None, 3, None]


def test_text_is_trimmed_and_spelled_one_way():
    table = column(" Cafe\u0301 ", "Café", "New\xa0York", "NA", "None", "n/a", True)
    assert values(table) == ["Café", "Café", "New York", "NA", "None", None, "TRUE"]
    assert table.cells("x")[5] == "n/a"


@pytest.mark.parametrize(
    "ids",
    [["0001", "0020", "300"], ["1234567890123456789", "1234567890123456788"], ["+919876543210"]],
)
def test_codes_are_kept_as_typed(ids):
    table = column(*ids)
    assert table.cells("x").tolist() == ids
    assert table.coded == {"x"}


def test_one_padded_cell_does_not_make_codes_of_amounts():
    assert not column("12.50", "07", "3.25").coded
    assert not column(12.5, "07", 3.25).coded


@pytest.mark.filterwarnings("error")
def test_infinity_is_blank_before_totals_are_looked_for():
    assert values(column(1.5, np.inf, 2.5, np.inf, 7.25, 4.0, 9.0))[:3] == [1.5, None, 2.5]


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        (["$5", "$1,200.50"], '"$"#,##0.00'),
        (["Rs 1,200", "INR 300"], '"INR "#,##0'),
        (["45%", "5%"], "0%"),
        (["1,234,567", "12"], "#,##0"),
        (["3,5 €"], '#,##0.00" €"'),
        (["31/01/2024"], "yyyy-mm-dd"),
        (["1.5", "2000"], None),
    ],
)
def test_typing_implies_a_format(cells, code):
    assert column(*cells).formats.get("x") == code


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234", "2.5"], [1.234, 2.5]),
        (["1.234", "2,5"], [1234, 2.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1,234", "950"], [1234, 950]),
        (["1,234", 950.0], [1234, 950]),
        (["1,234", 1.5], [1.234, 1.5]),
    ],
)
def test_the_column_settles_its_decimal_mark(cells, expected):
    assert values(column(*cells)) == expected


def test_other_columns_settle_what_a_column_cannot():
    table = read_grid([list("abcd"), ["1.234", "2,5", "01/02/2024", "02/13/2024"]])
    assert table.frame.iloc[0, [0, 2]].tolist() == [1234, datetime(2024, 1, 2)]


@pytest.mark.parametrize(
    ("cell", "flag", "stated", "value"),
    [
        ("1.234", "decimal=", Options(decimal=","), 1234),
        ("1,234", "decimal=", Options(decimal=","), 1.234),
        ("01/02/2024", "dates=", Options(dates="dmy"), datetime(2024, 2, 1)),
        ("01/02/2024", "dates=", Options(dates="mdy"), datetime(2024, 1, 2)),
    ],
)
def test_real_ambiguity_names_the_column_and_the_flag(cell, flag, stated, value):
    table = column(cell, name="Paid")
    assert values(table) == [cell]
    assert all(part in str(table.ambiguous["Paid"]) for part in ("'Paid'", cell, flag))
    assert values(column(cell, options=stated)) == [value]


def test_dates_in_both_orders_leave_the_rest_in_doubt():
    assert "01/02/2024" in str(column("13/01/2024", "01/13/2024", "01/02/2024").ambiguous["x"])


def test_mixed_currencies_are_not_added_up():
    assert "mixes $ and €" in str(column("$5", "€6").ambiguous["x"])


def test_an_unknown_convention_is_refused():
    with pytest.raises(ClusterError, match="'mdy' or 'ymd'"):
        Options(dates="ydm")


@pytest.mark.parametrize(
    "typed",
    [
        "2024-01-31",
        "2024/1/31",
        "31/01/2024",
        "1/31/24",
        "31.01.2024",
        "31-Jan-24",
        "31st January 2024",
        "Jan 31, 2024",
        "Wednesday, January 31, 2024",
        "20240131",
        20240131,
        date(2024, 1, 31),
        datetime(2024, 1, 31, tzinfo=UTC),
    ],
)
def test_date_as_typed(typed):
    assert values(column(typed, None, "n/a")) == [datetime(2024, 1, 31), None, None]


@pytest.mark.parametrize(
    "typed",
    ["2024-01-31T15:04:00", "1/31/2024 3:04 PM", "31.01.2024, 15:04", "2024-01-31 15:04:00 -0500"],
)
def test_time_of_day(typed):
    assert values(column(typed)) == [datetime(2024, 1, 31, 15, 4)]


def test_impossible_dates_are_blank():
    assert values(column("2023-02-29", "2024-02-29", "2024-02-29"))[0] is None


def test_numbers_are_dates_only_on_evidence():
    day = [datetime(2024, 1, 31)]
    formats = [[None, None], ["General", "[$-409]d-mmm-yy;@"]]
    assert values(column(45322.0, formats=formats)) == day
    assert values(column(43860.0, formats=formats, date1904=True)) == day
    assert values(column(45322.0, name="Order date")) == day
    assert values(column(1706659200, name="created_at")) == day
    assert values(column(45322.0, name="Sales to date")) == [45322]
    assert values(column(20240131, name="Order ID")) == [20240131]
    assert values(column(20240131, 20240199)) == [20240131, 20240199]
    for code in ('0 "days"', "[Red]#,##0", "h:mm", "Standard", r"0\d"):
        assert values(column(45322.0, formats=[[], [None, code]])) == [45322]


@pytest.mark.parametrize("length", [31, 366])
def test_dates_that_excel_half_converted_are_put_right(length):
    days = list(pd.date_range("2024-03-01", periods=length).to_pydatetime())
    cells = [f"{d:%d/%m/%Y}" if d.day > 12 else datetime(d.year, d.day, d.month) for d in days]
    assert values(column(*cells)) == days


def test_true_dates_beside_typed_ones_are_left_alone():
    days = list(pd.date_range("2024-03-01", periods=31).to_pydatetime())
    assert values(column(*[f"{d:%d/%m/%Y}" if d.day > 12 else d for d in days])) == days


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("marks", [",.", ".,", " ,", "'."])
def test_any_numbers_survive_being_typed(seed, marks):
    rng = np.random.default_rng(seed)
    numbers = (rng.lognormal(6, 3, 1500) * rng.choice([-1, 1], 1500)).round(2)
    spell = str.maketrans(",.", marks)
    typed = [f"(€{-n:,.2f})" if n < 0 else f"€{n:,.2f}" for n in numbers]
    assert values(column(*(text.translate(spell) for text in typed))) == numbers.tolist()


@pytest.mark.parametrize("typed", ["40 or above", "40 and up", "ab 40", "40 of meer"])
def test_an_open_end_in_other_words(typed):
    assert values(column(3.0, 12.0, typed)) == [3, 12, 40]
