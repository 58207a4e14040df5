"""Judging columns among their neighbours, and a row's value by evidence. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest

import xlcluster
from xlcluster.options import Options
from xlcluster.preparing.identifier import identifier_of
from xlcluster.preparing.plan import prepare
from xlcluster.preparing.roles import kinds_of
from xlcluster.preparing.value import value_columns
from xlcluster.reading.frames import read_frame

ROWS = 120


@pytest.fixture
def random():
    return np.random.default_rng(0)


def money(random):
    return random.lognormal(6, 1, ROWS).round(2)


def used(frame, **options):
    return [each.name for each in prepare(read_frame(frame), Options(**options)).recipe.clustered]


@pytest.mark.parametrize(
    ("name", "low", "high", "is_measure"),
    [
        ("Mobile", 7_000_000_000, 9_999_999_999, False),
        ("Mobile visits", 0, 90, True),
        ("Mobile revenue", 1_000_000, 9_000_000, True),
        ("Postal cost", 1_000, 9_000, True),
        ("Licence #", 10_000, 90_000, False),
        ("Location", 101, 109, False),
        ("Location", 1, 11, True),  # a hotel's rating
        ("N", 1, 90_000, True),
        ("Kundenklasse", 10, 15, False),
        ("Phone", 0, 40, True),  # orders by phone
        ("zq", 3_000_000_000, 3_999_999_999, False),
        ("zq", 411_001, 411_060, False),
        ("PLZ", 10_115, 99_998, False),
        ("Vendor No", 1_000, 900_000, False),
        ("Children num", 0, 5, True),
        ("idtienda", 1, 9, False),
        ("EMPID", 10_000, 10_400, False),
        ("hotelid", 1, 900, False),
        ("Liquid", 1, 900, True),
        ("Paid", 1, 900, True),
        ("Kundennummer", 1, 90_000, False),
        ("Familienstand", 1, 5, False),
        ("Area code", 201, 990, False),
        ("Lines of code", 201, 990, True),
        ("Revenue", 3_000_000_000, 3_999_999_999, True),
    ],
)
def test_whole_numbers_need_the_size_that_their_header_implies(name, low, high, is_measure, random):
    frame = pd.DataFrame({"Spend": money(random), name: random.integers(low, high, ROWS)})
    assert (name in used(frame)) == is_measure


def survey(random, answers):
    questions = ["Low price", "Brand", "Quality", "Speed", "Staff", "Range"]
    frame = pd.DataFrame({name: random.choice(answers, ROWS) for name in questions})
    weights = random.lognormal(0, 0.4, ROWS)
    return questions, frame.assign(
        Age=random.integers(18, 80, ROWS),
        wt=weights / weights.mean(),
        Duration=random.integers(90, 2000, ROWS),
        Started=pd.date_range("2025-01-01", periods=ROWS),
    )


@pytest.mark.parametrize("answers", [[1, 2, 3, 4, 5], ["Yes", "No"], ["Slabo", "Dobro", "Odlično"]])
def test_a_questionnaire_is_clustered_on_its_answers_alone(answers, random):
    questions, frame = survey(random, answers)
    assert used(frame) == questions
    kinds = kinds_of(read_frame(frame))
    assert (kinds["wt"], kinds["Duration"]) == ("weight", "timer")
    assert "Age" in used(frame, use={"Age": "use"})


def test_outside_a_survey_weights_durations_and_a_few_flags_keep_their_meaning(random):
    _, frame = survey(random, ["Yes", "No"])
    frame = frame.assign(Weight=money(random), Spend=money(random), Balance=money(random))
    assert used(frame) == ["Age", "Duration", "Started", "Weight", "Spend", "Balance"]


def test_a_rating_is_never_logged(random):
    frame = pd.DataFrame(
        {
            name: random.choice([1, 2, 3, 4, 5], ROWS, p=[0.7, 0.1, 0.1, 0.05, 0.05])
            for name in "abc"
        }
    )
    recipe = prepare(read_frame(frame)).recipe
    assert [(each.kind, each.log) for each in recipe.decisions] == [("rating", False)] * 3


@pytest.mark.parametrize(
    ("names", "value"),
    [
        (["Sales", "Cost of sales", "Sales target"], ["Sales"]),
        (["Credit limit", "Payments", "Balance"], []),
        (["Income", "Loan amount"], []),
        (["Gross sales", "Net sales"], ["Net sales"]),
        (["Online sales", "Sales", "Profit"], ["Sales"]),
        (["Sales 2023", "Sales 2024", "Average sale"], ["Sales 2023", "Sales 2024"]),
        (["Spend wine", "Spend meat", "Income"], ["Spend wine", "Spend meat"]),
        (["Monthly charges", "Total charges"], ["Total charges"]),
        (["Day charge", "Night charge", "Day calls"], ["Day charge", "Night charge"]),
        (["Trans Amt", "Trans Count"], ["Trans Amt"]),
        (["Jahresumsatz", "Kosten"], ["Jahresumsatz"]),
        (["Total", "Margin"], ["Total"]),
        (["Total floor", "Minutes spent", "Days since last sale"], []),
        (["Likes", "Shares", "Comments", "Followers"], []),
        (["Tea", "Rice", "Soap", "Oil"], ["Tea", "Rice", "Soap", "Oil"]),
    ],
)
def test_a_rows_value(names, value, random):
    table = read_frame(pd.DataFrame({name: money(random) for name in names}))
    assert value_columns(table, prepare(table).recipe.decisions) == value


def test_a_total_column_is_the_value_and_is_not_clustered_on(random):
    frame = pd.DataFrame({name: money(random) for name in ("Tea", "Rice", "Soap")})
    result = xlcluster.segment(frame.assign(Total=frame.sum(axis=1)), 2, method="kmeans").to_dict()
    assert (result["columns"], result["value"]) == (["Tea", "Rice", "Soap"], ["Total"])


def test_the_user_names_the_value(random):
    frame = pd.DataFrame({name: money(random) for name in ("Sales", "Fees", "Margin")})
    result = xlcluster.segment(frame, 2, method="kmeans", value=["fees", "Margin"], ignore="Fees")
    assert result.to_dict()["value"] == ["Fees", "Margin"]
    with pytest.raises(xlcluster.ClusterError, match="cannot be a row's value"):
        xlcluster.segment(frame.assign(Kind="a"), 2, value="Kind")


def test_free_text_and_an_ignored_column_are_never_the_id(random):
    frame = pd.DataFrame(
        {
            "Said": [
                f"They rang about order {row} and were not at all pleased" for row in range(ROWS)
            ],
            "Email": [f"{row}@example.org" for row in range(ROWS)],
            "Spend": money(random),
        }
    )
    table = read_frame(frame)
    for options, expected in ((Options(), "Email"), (Options(use={"email": "ignore"}), None)):
        assert identifier_of(table, prepare(table, options).recipe, options) == expected


def test_each_kind_of_assumption_is_said_once_and_only_matters_in_a_used_column(random):
    frame = pd.DataFrame({name: money(random) for name in ("Sales", "Fees", "Tips")}).astype(object)
    frame.iloc[:20, 1:] = "ask Sara"
    for ignored, is_notable in (([], True), (["Fees", "Tips"], False)):
        result = xlcluster.segment(frame, 2, method="kmeans", ignore=ignored)
        (said,) = (each for each in result.assumptions if "ask Sara" in each.decided)
        assert (said.columns, said.is_notable) == (("Fees", "Tips"), is_notable)


def test_dummies_of_one_category_are_no_questionnaire(random):
    dummies = pd.get_dummies(random.choice(list("abcdefgh"), ROWS), prefix="source", dtype=float)
    assert used(dummies.assign(Spend=money(random), Visits=money(random))) == ["Spend", "Visits"]


def test_an_option_that_all_ticked_does_not_cut_the_questions_in_two(random):
    ticks = pd.DataFrame(random.integers(0, 2, (ROWS, 7)), columns=list("ABCDEFG"))
    assert used(ticks.assign(C=1)) == list("ABDEFG")


@pytest.mark.parametrize("factor", [1, 0.93, 1850])
def test_a_surveys_weight_under_any_header(factor, random):
    questions, frame = survey(random, [1, 2, 3, 4, 5])
    quotas = random.choice(random.lognormal(0, 0.4, 12), ROWS)
    assert used(frame[questions].assign(Paino=factor * quotas / quotas.mean())) == questions


@pytest.mark.parametrize("name", ["N° adhérent", "Debiteur"])
def test_a_holders_number_is_an_identifier_but_a_shared_postcode_is_none(name, random):
    postcodes = random.choice(np.arange(10_115, 10_185), ROWS * 2)
    frame = pd.DataFrame({"Spend": random.lognormal(6, 1, ROWS * 2), "Zip": postcodes})
    numbered = frame.assign(**{name: random.choice(90_000, ROWS * 2, replace=False)})
    for each, expected in ((frame, None), (numbered, name)):
        table = read_frame(each)
        assert identifier_of(table, prepare(table).recipe, Options()) == expected


def test_rows_that_are_all_too_sparse_are_refused_for_that(random):
    is_asked = random.random((ROWS, 12)).argsort(axis=1) < 3
    frame = pd.DataFrame(random.integers(1, 6, (ROWS, 12))).add_prefix("Q").where(is_asked)
    with pytest.raises(xlcluster.ClusterError, match="too many blanks in 'Q0'"):
        used(frame)


def test_an_index_that_averages_1_is_a_measure_outside_a_survey(random):
    spend = money(random)
    assert used(pd.DataFrame({"Vs peers": spend / spend.mean(), "Spend": money(random)})) == [
        "Vs peers",
        "Spend",
    ]


def test_the_day_of_a_systems_last_sync_is_not_clustered_on(random):
    days = pd.date_range("2025-01-01", periods=ROWS)
    assert used(pd.DataFrame({"Joined": days, "LastModifiedDate": days})) == ["Joined"]
