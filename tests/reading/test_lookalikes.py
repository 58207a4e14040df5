"""Faults under other headers and languages, and clean data like them. The data is synthetic."""

import io

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

import xlcluster
from xlcluster.preparing.plan import prepare
from xlcluster.preparing.roles import kinds_of
from xlcluster.preparing.value import value_columns
from xlcluster.reading.files import read_file
from xlcluster.reading.frames import read_frame
from xlcluster.segmenting.explaining.nouns import ROW

ROWS = 120
OPTIONS = ["Price", "Quality (taste, smell)", "Brand", "Speed"]


def amounts(seed=0):
    return np.random.default_rng(seed).lognormal(6, 1, ROWS).round(2)


def drawn(choices, seed=0):
    return np.random.default_rng(seed).choice(np.array(choices, object), ROWS).tolist()


def customers(**columns):
    names = [f"Shop {row}x" for row in range(ROWS)]
    visits = np.random.default_rng(9).poisson(8, ROWS)
    return pd.DataFrame({"Name": names, "Turnover": amounts(), "Visits": visits, **columns})


def read(name, cells):
    return read_frame(customers(**{name: cells})).frame[name]


def value_of(**columns):
    table = read_frame(pd.DataFrame(columns))
    return value_columns(table, prepare(table).recipe.decisions)


def survey():
    frame = pd.DataFrame({f"Q{seed}": drawn(range(1, 6), seed) for seed in range(4)})
    ticks = np.random.default_rng(0).random((ROWS, len(OPTIONS))) < 0.45
    frame["What matters?"] = [", ".join(np.array(OPTIONS)[row]) or "Price" for row in ticks]
    return frame


@pytest.mark.parametrize(
    ("name", "choices", "kind"),
    [
        ("Sales region", range(1, 7), "code"),
        ("Payment method", range(1, 5), "code"),
        ("Sales year", range(2019, 2025), "year"),
        ("Tax No", range(10**7, 10**8, 9973), "ID"),
        ("Shipping zip", range(10_000, 99_999, 7), "ID"),
        ("Kundnr", range(1000, 90_000, 7), "ID"),
        ("st", range(1, 51), "code"),
        ("zq", [5411, 5812, 7011, 2834], "code"),
        ("zq", [1499, 1999, 2500, 4995], "number"),
        ("Myyntialue", range(1, 7), "code"),
        ("Tyytyväisyys", range(1, 6), "number"),
        ("Huoneet", [1, 2, 2, 2, 3, 3, 3, 4], "number"),
        ("Bedrooms", range(1, 5), "number"),
        ("Job", range(4), "code"),
        ("Job level", range(1, 6), "number"),
        ("Restart", range(4), "number"),
        ("Group bookings", range(12), "number"),
        ("Complaints this month", range(6), "number"),
        ("Carro", ["SI", "NO"], "flag"),
        ("Customers", range(100, 90_000), "number"),
        ("Huomautus", [f"Owes us money since week {n}" for n in range(9999)], "text"),
    ],
)
def test_codes_and_measures(name, choices, kind):
    assert kinds_of(read_frame(customers(**{name: drawn(choices)})))[name] == kind


@pytest.mark.parametrize("tiers", [[9, 19, 29, 99], [9.99, 19.99, 99.99], [0, 15, 299, 999]])
def test_a_price_list_has_no_marks_for_unknown(tiers):
    assert read("Hinta", drawn(tiers)).notna().all()


def test_bulk_orders_are_real():
    assert read("Licences", [1000] * 8 + drawn(range(1, 30))[8:]).notna().all()


@pytest.mark.parametrize(
    ("name", "known", "marks"),
    [
        ("Q1", range(1, 6), [77, 88, 99] * 2),
        ("Q1", range(1, 6), [9] * 6),
        ("Q1", range(1, 6), [-1] * 6),
        ("Age", range(60, 100), [999] * 6),
        ("Spend", range(20, 300), [9999] * 6),
        ("Last seen", range(2024_03_01, 2024_03_29), [9999_12_31, 0] * 3),
        ("Last seen", ["3/14/2024", "5/20/2024"], ["1/1/0001"] * 6),
        ("Last seen", ["2024-03-14", "2024-05-20"], ["2099-01-01", "1901-01-01"] * 3),
    ],
)
def test_marks_for_unknown(name, known, marks):
    column = read(name, marks + drawn(known)[6:])
    assert column.isna().tolist() == [True] * 6 + [False] * (ROWS - 6)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$1.5MM", "$0.2MM", "$3MM"], [1.5e6, 2e5, 3e6]),
        (["12 sq ft", "40 sq ft", "7 sq ft"], [12, 40, 7]),
        (["$12/mo", "$40/mo", "$7/mo"], [12, 40, 7]),
        (["PHP 1,200.50", "PHP 40.00", "PHP 7.00"], [1200.5, 40, 7]),
        (["120,- €", "40,- €", "7,- €"], [120, 40, 7]),
        (["10+ years", "3 years", "< 1 year"], [10, 3, 1]),
        (["approx. 900", "40*", "7"], [900, 40, 7]),
        (["1 North", "2 South", "3 East"], ["1 North", "2 South", "3 East"]),
        (["<18 years", "18-64 years", "65+ years"], ["<18 years", "18-64 years", "65+ years"]),
        (["Strongly disagree", "2", "3", "4", "5", "6", "Strongly agree"], [1, 2, 3, 4, 5, 6, 7]),
        (["Not at all", "2", "3", "4", "Very much"], [1, 2, 3, 4, 5]),
        (["20241209T093000"], [pd.Timestamp("2024-12-09 09:30")]),
        (["21 de dez. de 2024"], [pd.Timestamp("2024-12-21")]),
    ],
)
def test_typed_values(cells, expected):
    assert read_frame(pd.DataFrame({"x": cells})).frame["x"].tolist() == expected


def test_a_numbered_refusal_is_no_step_of_the_scale():
    column = read("Q1", ["1 = Poor", "2 = Fair", "3 = Good", "99 = Refused"] * (ROWS // 4))
    assert column.fillna(0).tolist()[:4] == [1, 2, 3, 0]


def test_a_lopsided_rating_is_known_by_its_neighbours():
    frame = survey().assign(Q2=drawn([4, 5]))
    assert kinds_of(read_frame(frame))["Q2"] == "rating"


@pytest.mark.parametrize("layout", ["data sum mean", "data mean sum", "sum data sum"])
def test_a_frames_totals_get_no_segment(layout):
    data = customers()
    parts = {
        "data": data,
        "sum": pd.DataFrame([["Yhteensä", *data.iloc[:, 1:].sum()]], columns=data.columns),
        "mean": pd.DataFrame([["Keskiarvo", *data.iloc[:, 1:].mean()]], columns=data.columns),
    }
    frame = pd.concat([parts[part] for part in layout.split()])  # its index repeats
    result = xlcluster.segment(frame, 2, method="kmeans")
    assert result.labels.index.equals(frame.index)
    assert result.segments.notna().tolist() == frame["Name"].str.startswith("Shop").tolist()
    assert result.data["Name"].tolist() == data["Name"].tolist()


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("Export of May,,\nName,Turnover,Visits", ["Name", "Turnover", "Visits"]),
        ("Id,Q1,Q2\nId,Your spend,Your visits\n{id},{q1},{q2}", ["Id", "Q1", "Q2"]),
    ],
)
def test_a_frame_whose_header_pandas_missed(top, names):
    rows = customers().to_csv(index=False, header=False)
    frame = pd.read_csv(io.StringIO(f"{top}\n{rows}"))
    table = read_frame(frame)
    assert table.names == names
    assert table.grid_rows.tolist() == list(range(len(frame) - ROWS, len(frame)))


def test_a_total_of_small_rounded_parts_is_not_added_to_them():
    parts = {f"{name} sales": amounts(seed) / 3000 for seed, name in enumerate(["NA", "EU", "JP"])}
    rounded = {name: values.round(2) for name, values in parts.items()}
    assert value_of(**rounded, **{"World sales": sum(parts.values()).round(2)}) == ["World sales"]


def test_the_outcome_under_other_labels_is_held_out_too():
    left = drawn([0, 1])
    frame = customers(**{"Target Churn": np.where(left, "Churn", "No Churn"), "zq": left})
    decisions = prepare(read_frame(frame)).recipe.decisions
    assert [each.name for each in decisions if each.outcome] == ["Target Churn", "zq"]


@pytest.mark.parametrize("name", ["Gender", "zq"])
@pytest.mark.parametrize("position", [0, 2, 4])
def test_a_code_of_1_and_2_is_no_answer(name, position):
    frame = survey()
    frame.insert(position, name, drawn([1, 2], seed=7))
    assert name not in [each.name for each in prepare(read_frame(frame)).recipe.clustered]


def test_shops_with_their_towns_figures_are_not_people():
    frame = pd.DataFrame({"Age": amounts(), "Median income": amounts(1), "Sales": amounts(2)})
    assert xlcluster.segment(frame, 2, method="kmeans").rows.profile.noun == ROW


@pytest.mark.parametrize("seed", range(8))
def test_blank_counts_are_zero_and_skipped_ratings_are_not(seed):
    random = np.random.default_rng(seed)
    blank = random.random((ROWS, 4)) < 0.45
    blank[blank.all(axis=1), 0] = False
    counts, ratings = random.geometric(0.4, blank.shape), random.integers(1, 6, blank.shape)
    for values, are_zero in ((counts.clip(1, 9), True), (ratings, False)):
        frame = pd.DataFrame(np.where(blank, np.nan, values), columns=["Tee", "Reis", "Öl", "Salz"])
        table = read_frame(pd.concat([customers()["Name"], frame], axis=1))
        assert table.frame["Tee"].notna().all() == are_zero


def test_nested_periods_are_not_added():
    quarter = amounts()
    assert value_of(**{"Sales 3m": quarter, "Sales 12m": quarter + amounts(1)}) == ["Sales 12m"]


def test_a_pivots_total_in_any_language_is_the_value():
    parts = {
        name: np.where(np.arange(ROWS) % 3 == seed, np.nan, amounts(seed))
        for seed, name in enumerate(["Olut", "Viini", "Mehu"])
    }
    assert value_of(**parts, Yhteensä=np.nansum(list(parts.values()), axis=0)) == ["Yhteensä"]


@pytest.mark.parametrize("describe", [(), "Margin"])
def test_a_named_value_reaches_next_months_profile(describe):
    frame = customers(Margin=amounts(1))
    model = xlcluster.segment(frame, 2, method="kmeans", value="Margin", describe=describe)
    assert xlcluster.assign(frame, model).to_dict()["value"] == ["Margin"]


def test_a_select_all_question_becomes_ticks():
    frame = survey()
    result = xlcluster.segment(frame, 3, method="kmeans")
    for option in OPTIONS:
        name = f"What matters? [{option}]"
        assert name in result.to_dict()["columns"]
        assert result.data[name].tolist() == [option in cell for cell in frame["What matters?"]]
    assert "What matters?" not in result.to_dict()["columns"]
    assert not any("?" in name for name in result.names)
    assert xlcluster.assign(frame[3:4], result).labels[3] == result.labels[3]


def test_answers_with_commas_stay_whole():
    frame = pd.DataFrame({"Member?": drawn(["Yes, often", "Yes, rarely", "No, never", "No"])})
    assert read_frame(frame).names == ["Member?"]


def test_a_long_lookup_is_not_the_main_sheet(tmp_path):
    book = Workbook()
    for row in [["Zip", "Town"], *([10_000 + n, f"Town {n}x"] for n in range(900))]:
        book.active.append(row)
    sheet, frame = book.create_sheet("List"), customers()
    for row in [list(frame), *frame.to_numpy().tolist()]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    assert read_file(tmp_path / "book.xlsx").names == list(frame)
