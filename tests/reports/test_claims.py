"""Sentences and cells that only some tables bring out."""

import numpy as np
import pandas as pd
import pytest

import xlcluster
from tests.reports import samples
from tests.support.placeholders import shown

SHOPPERS = samples.shoppers()
OLD = SHOPPERS["Age"] > 52


def segment(frame, k=3, **options):
    return xlcluster.segment(frame, k, method="kmeans", **options)


def marks_of(result, rows):
    """What marks the segment that most of these rows are in."""
    return shown(result, "segments")["What marks it"][result.labels[rows].mode()[0] - 1]


@pytest.mark.parametrize(
    ("header", "values", "mark"),
    [
        ("Income (k$)", (80.0, 20.0), "Income: $80k (overall $20k)"),
        ("Parcel_kg", (80.0, 20.0), "Parcel: 80 kg (overall 20)"),
        ("Margin (%)", (80.0, 20.0), "Margin: 80% (overall 20%)"),
        ("Wait (days)", (1.0, 20.0), "Wait: 1 day (overall 20)"),
        ("Call length", ("0:30:00", "0:05:00"), "Call length: 30 minutes (overall 5)"),
        ("Last order", ("2025-01-01", "2025-03-02"), "Last order: 1 Jan 2025 (overall 2 Mar 2025)"),
        ("Broadband", ("None", "Fibre"), "100% with no broadband (overall 32%)"),
    ],
)
def test_a_figure_has_its_unit(header, values, mark):
    frame = SHOPPERS[["Revenue", "Visits"]].assign(**{header: np.where(OLD, *values)})
    assert mark in marks_of(segment(frame, use=header), OLD).splitlines()


def test_ratings_show_means():
    random = np.random.RandomState(0)
    topics = ["Quality", "Design", "Speed", "Service", "Range"]
    frame = pd.DataFrame({topic: random.randint(1, 4, 90) + 2 * OLD for topic in topics})
    result = segment(frame, 2)
    for line in marks_of(result, OLD).splitlines():
        column = frame[line.partition(":")[0]]
        assert line.endswith(f": mean {column[OLD].mean():.1f} (overall {column.mean():.1f})")
    assert (shown(result, "profile.medians"), shown(result, "segments.note")) == (None, "")


@pytest.mark.parametrize(
    ("columns", "noun"),
    [
        ({"EmployeeNumber": SHOPPERS["Customer ID"]}, "employees"),
        ({"Branch code": SHOPPERS["Customer ID"]}, "branches"),
        ({"Gender": SHOPPERS["Newsletter"].map({"yes": "F", "no": "M"})}, "people"),
        ({}, "rows"),
    ],
)
def test_rows_have_their_noun(columns, noun):
    result = segment(SHOPPERS[samples.MEASURES].assign(**columns))
    assert shown(result, "title") == f"3 segments among 90 {noun}"


def test_an_unusual_level_is_shown_as_its_word():
    frame = SHOPPERS.assign(Plan=np.where(OLD, "Basic", "Plus"))
    odd = frame.index[OLD][0]
    frame.loc[odd, "Plan"] = "Plus"
    unusual = shown(segment(frame, use="Plan"), "unusual").set_index("Customer ID")
    cells = unusual.loc[frame["Customer ID"][odd], "Unusual in":"Usual in its segment"]
    assert cells.tolist() == ["Plan", "Plus", "Basic"]


@pytest.mark.parametrize(
    ("header", "values", "rules"),
    [
        ("NumOfLoans", (3, 0), {"Number of loans over 0", "Number of loans is 0"}),
        (
            "AnnualIncome (k$)",
            (65.0, 20.5),
            {"Annual income over $40k", "Annual income up to $40k"},
        ),
        ("Call", ("0:35:00", "0:05:00"), {"Call over 20 minutes", "Call up to 20 minutes"}),
        (
            "last_order",
            ("2025-01-01", "2025-03-02"),
            {"Last order before 2 Mar 2025", "Last order on or after 2 Mar 2025"},
        ),
    ],
)
def test_a_rule_is_in_plain_words_and_units(header, values, rules):
    frame = pd.DataFrame({header: np.where(OLD, *values), "Flux": 5.5 + SHOPPERS.index % 3 / 10})
    assert set(segment(frame, 2, use=header, weights={header: 9}).rules["Rule"]) == rules


def test_a_rule_has_no_double_negative():
    answers = np.where(OLD, np.resize(["Yes", "Maybe"], 90), "No")
    frame = pd.DataFrame({"Retired": answers, "Flux": np.where(OLD, 6.5, 5.5) + SHOPPERS.index % 3})
    rules = segment(frame, 2, use="Retired").rules["Rule"]
    assert set(rules) == {"Retired is No", "Retired is other than No"}


@pytest.mark.parametrize(
    ("headers", "name"),
    [
        (["Tea", "Rice"], "spend"),
        (["Web sales", "Shop sales"], "sales"),
        (["Tea", "Late fees"], "total value"),
    ],
)
def test_several_value_columns_get_one_true_name(headers, name):
    parts = dict(zip(headers, (SHOPPERS["Revenue"], 10.5 * SHOPPERS["Visits"]), strict=True))
    result = segment(SHOPPERS[["Age"]].assign(**parts), value=headers)
    worth = sum(parts.values()).groupby(result.labels).sum()
    shares = shown(result, "segments")[f"Share of {name}"]
    assert shares.tolist() == pytest.approx((worth / worth.sum()).tolist())
    assert f"{name.capitalize()} is the sum of " in shown(result, "segments.note")


def test_a_row_takes_its_noun_from_an_id_and_not_from_a_measure():
    frame = SHOPPERS[samples.MEASURES].rename(columns={"Visits": "Store visits"})
    assert shown(segment(frame), "title").endswith(" rows")


def test_the_results_profile_has_medians_of_numbers_alone():
    result = segment(SHOPPERS)
    medians = result.profile.filter(like="Median ")
    assert list(medians) == [f"Median {name}" for name in samples.MEASURES]
    assert (
        medians["Median Age"].tolist() == SHOPPERS["Age"].groupby(result.labels).median().tolist()
    )


def test_rows_left_out_are_named_up_to_a_dozen():
    for count, ending in ((2, "C001 and C002."), (15, "C012 and 3 more.")):
        frame = SHOPPERS.astype(dict.fromkeys(samples.MEASURES, float))
        frame.loc[: count - 1, samples.MEASURES] = np.nan
        (note,) = (n for n in shown(segment(frame), "setup.notes")["Note"] if "left out" in n)
        assert note.startswith(f"Rows: {count} customers left out") and note.endswith(ending)


def test_years_describe_by_decade_and_are_numbers_when_clustered_on():
    frame = SHOPPERS[["Revenue", "Visits"]].assign(**{"Year of birth": 2025 - SHOPPERS["Age"]})
    result = segment(frame, describe="Year of birth")
    in_the_90s = frame["Year of birth"].between(1990, 1999).groupby(result.labels).mean()
    assert result.profile["Year of birth: 1990s"].tolist() == pytest.approx(in_the_90s.tolist())
    clustered = segment(frame, use="Year of birth")
    assert "Older" in clustered.segments[OLD].mode()[0]
    assert "Median Year of birth" in clustered.profile


def test_setup_tells_of_near_duplicates_once_for_each_fact():
    copies = {name: SHOPPERS["Revenue"] * rate for name, rate in (("Euros", 0.9), ("Yen", 151.1))}
    notes = shown(segment(SHOPPERS.assign(**copies)), "setup.notes")["Note"]
    (note,) = notes[notes.str.startswith("Near-duplicates")]
    assert "'Revenue', 'Euros' and 'Yen' say almost the same" in note
