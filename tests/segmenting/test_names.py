"""Names for planted segments. Each table is synthetic, and its groups are given, not found."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xlcluster.options import Options
from xlcluster.reading.frames import read_frame
from xlcluster.segmenting.explaining.headers import Label, plain_labels
from xlcluster.segmenting.explaining.phrases import quoted
from xlcluster.segmenting.fitting import describe_labels

ROWS = 40  # in each group


def names(columns, **options):
    """Each column gives each group its level, or the number that its values scatter around."""
    random, frame = np.random.RandomState(0), pd.DataFrame()
    for header, by_group in columns.items():
        values = pd.Series(by_group).repeat(ROWS).reset_index(drop=True)
        if isinstance(by_group[0], pd.Timestamp):
            values += pd.to_timedelta(random.randint(9, size=len(values)), "D")
        elif isinstance(by_group[0], float):
            values *= random.uniform(0.6, 1.4, len(values))
        elif isinstance(by_group[0], int):
            values += random.randint(2, size=len(values)) * (values > 0)
        frame[header] = values
    table = read_frame(frame.assign(Planted=frame.index // ROWS + 1))
    return describe_labels(table, "Planted", Options(columns=tuple(columns), **options)).names


OLD, NEW = pd.Timestamp("2020-03-01"), pd.Timestamp("2025-03-01")


@pytest.mark.parametrize(
    ("header", "values", "expected"),
    [
        ("Customer_Age", [25, 60], ["Younger", "Older"]),
        ("Date of birth", [OLD, NEW], ["Older", "Younger"]),
        ("tenure", [3, 50], ["Newer", "Long-standing"]),
        ("Months_on_book", [3, 50], ["Newer", "Long-standing"]),
        ("Signup date", [OLD, NEW], ["Long-standing", "Newer"]),
        ("Last order date", [OLD, NEW], ["No recent order", "Recent order"]),
        ("DaysSinceLastLogin", [3, 90], ["Recent login", "No recent login"]),
        ("Recency", [10, 200], ["Recently active", "Not recently active"]),
        ("NumOfCards", [1, 20], ["Few cards", "Many cards"]),
        ("No. of loans", [0, 2], ["No loans", "More loans"]),
        ("Payment delay", [5, 50], ["Short payment delay", "Long payment delay"]),
        ("Household size", [1, 6], ["Small household size", "Large household size"]),
        ("AVG_BAL", [90.0, 900.0], ["Low average balance", "High average balance"]),
        ("Overdraft", [0.0, 900.0], ["No overdraft", "High overdraft"]),
        ("Bonus level", [0, 3], ["Low bonus level", "High bonus level"]),
        ("Umsatz", [90.0, 900.0], ["Low umsatz", "High umsatz"]),
        ("tasty", ["No", "Yes"], ["Not tasty", "Tasty"]),
        ("Newsletter", ["No", "Yes"], ["No newsletter", "With newsletter"]),
        ("HasGarden", ["No", "Yes"], ["No garden", "With garden"]),
        ("IsClubMember", ["No", "Yes"], ["Not club members", "Club members"]),
        ("Smoker", ["No", "Yes"], ["Non-smokers", "Smokers"]),
        ("IsActiveUser", ["No", "Yes"], ["Inactive users", "Active users"]),
        ("Uses the app", ["No", "Yes"], ["Do not use the app", "Use the app"]),
        (
            "Do you cycle?",
            ["No", "Yes"],
            [f"{answer} to {quoted('do you cycle')}" for answer in ("No", "Yes")],
        ),
        (
            "On the whole, would you ever take a night train?",
            ["No", "Yes"],
            [f"{each} to {quoted('would you ever take a night train')}" for each in ("No", "Yes")],
        ),
        (
            "How do you get to work?",
            ["On foot", "By bus"],
            [
                f"{quoted(each)} to {quoted('how do you get to work')}"
                for each in ("On foot", "By bus")
            ],
        ),
        ("What is your gender?", ["Male", "Female"], ["Male", "Female"]),
        ("Policy", ["No", "Yes"], ["No policy", "With policy"]),
        ("Location", ["Rural", "Urban"], ["Rural", "Urban"]),
        ("Country", ["Peru", "Chile"], ["In Peru", "In Chile"]),
        ("Region", ["North", "South East"], ["In the North", "In the South East"]),
        ("Marital_Status", ["Single", "Married"], ["Single", "Married"]),
        (
            "Contract type",
            ["One year", "Pay monthly"],
            ["One year contract", "Pay monthly contract"],
        ),
        ("Marital", ["Never Married", "Widowed"], ["Never married", "Widowed"]),
        ("Occupation", ["IT Staff", "Student"], ["IT staff", "Students"]),
        ("Dt_Customer", [OLD, NEW], ["Long-standing", "Newer"]),
        ("Renewal date", [OLD, NEW], ["Earlier renewal date", "Later renewal date"]),
        ("Page views", [100.0, 900.0], ["Few page views", "Many page views"]),
        ("Books", [100.0, 900.0], ["Low books", "High books"]),
        ("Birth decade", ["1950s", "1990s"], ["Born in the 1950s", "Born in the 1990s"]),
        ("Plan", ["A", "B"], ["Plan A", "Plan B"]),
        ("Risk", ["Low", "High"], ["Low risk", "High risk"]),
    ],
)
def test_a_column_is_put_as_a_person_would(header, values, expected):
    assert names({header: values}) == expected


def test_those_who_spend_least_on_everything_are_low_spenders():
    spend = {goods: [40.0, 400.0, 60.0] for goods in ("AmtTea", "AmtRice", "Amt Oil & Ghee")}
    spend["AmtSoap"] = [40.0, 400.0, 900.0]
    low, high, soap = names(spend, value=tuple(spend))
    assert (low, high) == ("Low spenders", "High spenders")
    assert "high spend on soap" in soap.lower()


def test_goods_of_several_words_are_still_goods():
    spend = {"Tea & coffee": [900.0, 40.0], "Cooking oil": [40.0, 900.0]}
    assert all("spend on" in name for name in names(spend, value=tuple(spend)))
    months = {"Jan": [900.0, 40.0], "Feb": [40.0, 900.0]}
    assert not any("spend on" in name for name in names(months, value=tuple(months)))


def test_columns_that_share_a_noun_are_named_by_it():
    fees = {f"{kind} fees": [10.0, 90.0] for kind in ("Card", "Wire", "Late")}
    assert names(fees) == ["Low fees", "High fees"]
    assert names({f"BILL_AMT{month}": [10.0, 90.0] for month in (1, 2, 3)})[0] == "Low bill amount"


def test_numbered_columns_with_no_known_noun_keep_their_numbers():
    late = {f"PAY_{month}": [10.0, 90.0] for month in (1, 2, 3)}
    assert names(late) == ["Low pay 1 to 3", "High pay 1 to 3"]


def test_rare_ticks_name_a_segment_by_what_it_has():
    planted, rows = np.arange(3).repeat(ROWS), np.arange(3 * ROWS)
    ticks = {f"Offer {each}": 1 * ((planted == each) & (rows % 2 == 0)) for each in range(3)}
    table = read_frame(pd.DataFrame({**ticks, "Planted": planted + 1}))
    assert describe_labels(table, "Planted").names == [f"Often with offer {n}" for n in range(3)]


def test_unrelated_columns_that_all_move_together_are_named_at_once():
    columns = {header: [10.0, 90.0] for header in ("Flux", "Mass", "Torque", "Drag")}
    assert names(columns) == ["Low across the board", "High across the board"]


def test_a_second_column_tells_apart_those_that_share_the_first():
    assert names({"Fee": [20.0, 80.0, 20.0, 80.0], "Tenure": [3, 3, 50, 50]}) == [
        "Newer, low fee",
        "Newer, high fee",
        "Long-standing, low fee",
        "Long-standing, high fee",
    ]


def test_a_name_inside_a_name_keeps_its_capital_and_a_common_phrase_does_not():
    ages = {"Age": [20, 20, 60, 60]}
    assert names({**ages, "Brand": ["Acme", "Own label"] * 2})[:2] == [
        "Younger, Acme",
        "Younger, own label",
    ]
    levels = names({**ages, "Travel": ["Travel_Rarely", "Travel_Often"] * 2})
    assert levels[0] == "Younger, travel rarely"


def test_people_take_what_they_have_without_a_comma():
    columns = {"Student": ["Yes", "Yes", "No", "No"], "Garden": ["Yes", "No"] * 2}
    assert names(columns)[:2] == ["Students with garden", "Students, no garden"]


def test_only_a_segment_that_is_nearly_all_zeros_has_none():
    planted = np.arange(2).repeat(ROWS)
    for zeros, expected in ((38, "No overdraft"), (30, "Low overdraft")):
        amounts = np.r_[-1.5, np.zeros(zeros), np.full(ROWS - zeros - 1, 2.5), np.full(ROWS, 90.5)]
        table = read_frame(pd.DataFrame({"Overdraft": amounts, "Planted": planted + 1}))
        assert describe_labels(table, "Planted").names[0] == expected
    amounts = np.r_[np.full(20, -1.5), np.zeros(5), np.full(15, 2.5), np.full(ROWS, 90.5)]
    table = read_frame(pd.DataFrame({"Overdraft": amounts, "Planted": planted + 1}))
    assert describe_labels(table, "Planted").names[0] == "Low overdraft"


def test_the_furthest_of_two_with_one_name_is_very():
    low, _, high, highest = names({"Visits": [2, 4, 60, 90]}, log={"Visits": False})
    assert (high, highest) == ("Many visits", "Very many visits")
    assert low.startswith("Few visits (about ")


def test_years_in_a_role_go_with_years_at_the_company():
    spans = {"Years at company": [2, 20], "Years in role": [1, 9], "Desks": [1, 9]}
    assert names(spans) == ["Newer, few desks", "Long-standing, many desks"]


def test_one_column_far_out_is_not_put_down_to_its_family():
    fees = {
        "Card fees": [10.0, 10.0, 10.0, 10.0, 10.0, 90.0],
        "Wire fees": [9.0, 90.0] * 2 + [9.0, 55.0],
    }
    assert "card" in names(fees, log=dict.fromkeys(fees, False))[5]


def test_a_shared_claim_gains_what_lies_between_where_nothing_else_tells():
    columns = {"Age": [20, 20, 20, 70, 70, 70], "Fee": [10, 50, 90] * 2}
    assert names(columns)[:3] == ["Younger, low fee", "Younger, mid-range fee", "Younger, high fee"]


def test_two_denials_share_one_not():
    answers = {"cheap": ["No", "Yes", "No", "Yes"], "healthy": ["No", "No", "Yes", "Yes"]}
    assert names(answers) == [
        "Neither cheap nor healthy",
        "Cheap, not healthy",
        "Healthy, not cheap",
        "Cheap and healthy",
    ]


def test_respondents_say_their_adjectives_of_something_else():
    idle = {word: ["No", "Yes"] * 2 for word in ("roomy", "fast", "flimsy", "safe")}
    answers = {"cheap": ["No", "Yes", "No", "Yes"], "tasty": ["No", "No", "Yes", "Yes"]}
    described = dict.fromkeys([*idle, "Gender"], "describe only")
    assert names({**answers, **idle, "Gender": ["F", "M"] * 2}, use=described) == [
        f"Neither {quoted('cheap')} nor {quoted('tasty')}",
        f"{quoted('Cheap')}, not {quoted('tasty')}",
        f"{quoted('Tasty')}, not {quoted('cheap')}",
        f"{quoted('Cheap')} and {quoted('tasty')}",
    ]


def test_ratings_are_high_on_or_low_on():
    ratings = {
        "Low price": [4, 1, 1],
        "Quality": [1, 4, 1],
        "Design": [2, 2, 2],
        "Speed": [1, 1, 4],
        "Service": [3, 3, 3],
    }
    price, quality, speed = names(ratings)
    assert f"high on {quoted('low price')}" in price.lower()
    assert "high on quality" in quality.lower()
    assert "high on speed" in speed.lower()


def test_what_holds_for_only_most_of_a_segment_is_hedged():
    country = ["Peru"] * 26 + ["Chile"] * 54
    table = read_frame(pd.DataFrame({"Country": country, "Planted": [1] * 40 + [2] * 40}))
    assert describe_labels(table, "Planted").names == ["Mostly in Peru", "In Chile"]


@pytest.mark.parametrize("seed", range(20))
def test_any_groups_get_distinct_names_whose_highs_and_lows_are_true(seed):
    random = np.random.RandomState(seed)
    groups, headers = random.randint(2, 12), ["Flux", "Mass", "Drag"][: random.randint(1, 4)]
    planted = np.arange(groups).repeat(15)
    centres = random.normal(50, 10, (groups, len(headers))).round(-1)[planted]
    frame = pd.DataFrame(centres + random.normal(size=centres.shape), columns=headers)
    table = read_frame(frame.assign(Planted=planted + 1))
    chosen = describe_labels(table, "Planted").names
    assert len({name.casefold() for name in chosen}) == groups
    gaps = frame.groupby(planted).mean() - frame.mean()
    for group, name in enumerate(chosen):
        assert len(name) < 60
        for header in headers:
            assert f"high {header.lower()}" not in name.lower() or gaps.loc[group, header] > 0
            assert f"low {header.lower()}" not in name.lower() or gaps.loc[group, header] < 0


HEADER_PARTS = [
    "is",
    "Has",
    "No",
    "of",
    "#",
    "_",
    "(%)",
    "date",
    "Age",
    "last",
    "Q1.",
    "total",
    "é",
]
COLUMNS = [[1, 9], [0.0, 5.0], ["No", "Yes"], ["-", "None"], ["x_y", "no more"], [OLD, NEW]]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(HEADER_PARTS), min_size=1, max_size=3), st.sampled_from(COLUMNS))
def test_any_header_gives_two_tidy_names(parts, values):
    chosen = names({" ".join(parts): values, "Flux": [5.0, 5.5]})
    assert len(set(chosen)) == 2
    assert all(name == " ".join(name.split()) != "" for name in chosen)


@pytest.mark.parametrize(
    ("header", "label"),
    [
        ("AnnualIncome (k$)", Label("annual income", "k$")),
        ("body_mass_g", Label("body mass", "g")),
        ("Duration (in seconds)", Label("duration", "seconds")),
        ("NumOfProducts", Label("products", is_count=True)),
        ("Total_Trans_Ct", Label("transactions", is_count=True)),
        ("order_count", Label("orders", is_count=True)),
        ("Total charges", Label("total charges")),
        ("wait_in_minutes", Label("wait", "minutes")),
        ("Dt_Customer", Label("customer date")),
        ("Date joined", Label("date joined")),
        ("Share of the parcels damaged in the warehouse", Label("share of the parcels damaged…")),
        ("Rating A", Label("rating A")),
        ("Rating G", Label("rating G")),
        ("Provider_Num", Label("provider number")),
        ("Sum of Revenue", Label("revenue")),
        ("Amount due", Label("amount due")),
        ("UNITPRICE", Label("unit price")),
        ("NPS_SCORE", Label("NPS score")),
        ("YearsAtCompany", Label("years at company")),
        ("Q7. Value for money", Label("value for money")),
        ("(%)", Label("(%)", "%")),
    ],
)
def test_a_header_keeps_its_meaning(header, label):
    assert plain_labels([header])[header] == label


def test_long_headers_that_end_differently_keep_both_ends():
    question = "{}, is it fair to charge a fee for a suitcase that is {}?"
    headers = [question.format("Overall", "heavy"), question.format("In general", "wide")]
    texts = [label.text for label in plain_labels(headers).values()]
    assert texts == ["is it fair… that is heavy", "is it fair… that is wide"]


def test_long_headers_that_start_alike_keep_what_tells_them_apart():
    headers = [f"How satisfied are you with our {topic}?" for topic in ("prices", "delivery")]
    labels = plain_labels([*headers, "Sales (2023)", "Sales (2024)"])
    numbered = [f"Real valued input feature of the scan {number}" for number in (1, 2)]
    assert [label.text for label in plain_labels(numbered).values()] == ["scan 1", "scan 2"]
    trips = [f"Please rate how much you liked your tour of {to}." for to in ("Peru", "Chad")]
    assert [label.text for label in plain_labels(trips).values()] == ["Peru", "Chad"]
    expected = ["prices", "delivery", "Sales (2023)", "Sales (2024)"]
    assert [label.text for label in labels.values()] == expected
