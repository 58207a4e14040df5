"""The outcome and the marks for chance, against SciPy's intervals and tests."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import xlcluster
from tests.reports import samples
from tests.support import command, sheets
from tests.support.placeholders import placeholders, shown

SHOPPERS = samples.shoppers()
YOUNG, OLD = SHOPPERS["Age"] < 38, SHOPPERS["Age"] > 52
# Six in ten of the old leave, and one in ten of the others.
LEFT = SHOPPERS.groupby(OLD).cumcount() % 10 < np.where(OLD, 6, 1)
CHURN = SHOPPERS.assign(Churn=np.where(LEFT, "Yes", "No"))


def segment(frame, **options):
    return xlcluster.segment(frame, 3, method="kmeans", **options)


def test_an_evident_outcome_leads_the_summary():
    result = segment(CHURN)
    name, in_it = result.segments[OLD].mode()[0], result.segments == result.segments[OLD].mode()[0]
    assert result.to_dict()["outcome"] == "Churn"
    assert shown(result, "headline") == (
        f"“{name}” is {in_it.mean():.0%} of customers and {in_it[LEFT].mean():.0%} of those who "
        f"churned. Its churn rate is {LEFT[in_it].mean():.0%}, against {LEFT.mean():.0%} overall."
    )
    assert shown(result, "profile.means").iloc[2, 0] == "Churn: yes"
    assert "judged on 'Churn'" in str(result.assumptions[-1])


def test_rates_intervals_and_shares_are_scipys():
    result = segment(CHURN)
    cases = LEFT.groupby(result.labels).agg(["sum", "size"])
    wilson = np.array(
        [stats.binomtest(*row).proportion_ci(method="wilson") for row in cases.values]
    )
    assert result.outcome[["Low", "High"]].to_numpy() == approx(wilson)
    table = shown(result, "segments")
    assert table["Churn rate"].tolist() == approx((cases["sum"] / cases["size"]).tolist())
    assert table["Share of those who churned"].tolist() == approx(list(cases["sum"] / LEFT.sum()))
    ends = table["95% interval"].str.extract(r"(.*)% to (.*)%").astype(float)
    assert ends.to_numpy() == approx(100 * wilson, abs=0.5)
    assert result.to_dict()["outcome_by_segment"][0] == approx(result.outcome.iloc[0].to_dict())


def test_a_number_gets_its_mean_and_students_interval_and_is_not_clustered_on():
    result = segment(SHOPPERS, outcome="age")
    assert result.to_dict()["columns"] == ["Revenue", "Visits"]
    ages = SHOPPERS["Age"].groupby(result.labels)
    expected = [stats.ttest_1samp(own, 0).confidence_interval() for _, own in ages]
    assert result.outcome[["Low", "High"]].to_numpy() == approx(np.array(expected))
    assert result.outcome["Share"].isna().all()
    oldest = result.names[ages.mean().idxmax() - 1]
    assert shown(result, "headline") == (
        f"“{oldest}” has the highest average age: {ages.mean().max():.3g}, against 43.2 overall."
    )


@pytest.mark.parametrize(
    ("case", "others", "words"),
    [
        ("Churned", ["Stayed", "Joined"], "those who churned. Its “Fate: Churned” rate"),
        ("Gold", ["Tin", "Lead"], "the “Fate: Gold” cases"),
        ("Bad", ["Good"], "the “Fate: Bad” cases"),
    ],
)
def test_a_category_is_judged_by_its_telling_level(case, others, words):
    frame = SHOPPERS.assign(Fate=np.where(LEFT, case, np.resize(others, 90)))
    result = segment(frame, outcome="Fate")
    assert result.outcome["Rate"].tolist() == approx(LEFT.groupby(result.labels).mean().tolist())
    assert words in shown(result, "headline")


def test_an_intent_is_said_of_those_who_have_it():
    frame = CHURN.rename(columns={"Churn": "Would switch"})
    assert "of those who would switch." in shown(segment(frame, outcome="Would switch"), "headline")


def test_an_outcome_that_does_not_differ_names_no_leader():
    even = SHOPPERS.groupby([YOUNG, OLD]).cumcount() % 5 == 0
    headline = shown(segment(SHOPPERS.assign(Exited=1 * even)), "headline")
    assert headline.startswith(f"The “Exited” rate is {even.mean():.0%}, and no segment differs")


@pytest.mark.parametrize("method", ["kmeans", None])
def test_neither_the_outcome_nor_its_echo_is_clustered_on(method):
    frame = CHURN.assign(**{"Churn score": 50.5 * LEFT + SHOPPERS["Visits"]})
    for table in (frame, frame[["Region", "Newsletter", "Churn"]]):
        columns = xlcluster.segment(table, 3, method=method).to_dict()["columns"]
        assert not {"Churn", "Churn score"} & set(columns)


@pytest.mark.parametrize("options", [{"use": "Churn"}, {"ignore": "Churn"}])
def test_a_choice_about_the_column_overrules_an_evident_outcome(options):
    result = segment(CHURN, **options)
    assert (result.to_dict()["outcome"], result.outcome) == (None, None)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"outcome": "Churn", "use": "Churn"}, "both the outcome and clustered on"),
        ({"outcome": "Customer ID"}, "cannot be the outcome"),
        ({"outcome": "Chum"}, "no column 'Chum'"),
    ],
)
def test_an_impossible_outcome_is_refused(options, cause):
    with pytest.raises(xlcluster.ClusterError, match=cause):
        segment(CHURN, **options)


def test_the_outcome_is_a_flag_a_setup_cell_and_a_saved_setting(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SHOPPERS.to_csv("in.csv", index=False)
    printed = command.xlcluster("report in.csv -k 3 --outcome Newsletter -o out.xlsx").out
    assert "newsletter rate" in " ".join(printed.split())
    assert "Its newsletter rate is 75%" in sheets.text("out.xlsx", "Summary")
    for earlier in ({"setup": "out.xlsx"}, {"model": "out.xlsx"}):
        assert xlcluster.segment(SHOPPERS, **earlier).to_dict()["outcome"] == "Newsletter"
    refitted = xlcluster.segment(SHOPPERS, model="out.xlsx", outcome="Visits")
    assert "Visits" not in refitted.to_dict()["columns"]


def test_assigned_rows_show_their_own_outcome():
    later = CHURN.assign(Churn=np.where(YOUNG, "Yes", "No"))
    result = xlcluster.assign(later, segment(CHURN))
    rates = YOUNG.groupby(result.labels).mean()
    assert shown(result, "segments")["Churn rate"].tolist() == approx(rates.tolist())
    assert "Churn rate" not in shown(xlcluster.assign(SHOPPERS, segment(CHURN)), "segments")


def test_setup_prints_what_was_assumed_and_keeps_the_remedy_for_the_screen():
    result = segment(CHURN)
    (note,) = (note for note in shown(result, "setup.notes")["Note"] if "Churn" in note)
    (remedy,) = shown(result, "setup.remedies")["Note"]
    assert "set Outcome" in remedy and "set Outcome" not in note


def test_weights_give_the_figures_and_words_of_repeated_rows():
    frame = CHURN.drop(columns="Customer ID")
    counts = np.random.RandomState(0).randint(1, 4, len(frame))
    weighted = segment(frame.assign(Times=counts), row_weight="Times")
    repeated = segment(frame.loc[frame.index.repeat(counts)])
    assert weighted.names == repeated.names
    assert weighted.outcome.to_numpy() == approx(repeated.outcome.to_numpy())
    assert shown(weighted, "segments")["Weighted"].tolist() == repeated.sizes
    assert shown(weighted, "headline") == shown(repeated, "headline")
    for name in ("profile.index", "profile.medians", "drivers", "rules"):
        tables = (shown(result, name) for result in (weighted, repeated))
        in_order = (table.set_index(table.columns[0]).sort_index() for table in tables)
        pd.testing.assert_frame_equal(*in_order)


def test_survey_weights_earn_no_confidence_by_being_large():
    plain = segment(CHURN).outcome
    weighted = segment(CHURN.assign(Times=1500.5), row_weight="Times").outcome
    assert weighted.to_numpy() == approx(plain.to_numpy())
    some_whole = segment(CHURN.assign(Times=1500 + CHURN.index % 2 / 2), row_weight="Times")
    assert some_whole.outcome.to_numpy() == approx(plain.to_numpy(), abs=0.001)


def test_the_index_is_each_mean_over_everyones_and_real_differences_are_marked():
    result = segment(CHURN)
    table = shown(result, "profile.index").set_index("Index")
    expected = 100 * SHOPPERS["Age"].groupby(result.labels).mean() / SHOPPERS["Age"].mean()
    assert table.loc["Age"].iloc[1:4].tolist() == approx(expected.tolist())
    young, old = (result.labels[rows].mode()[0] for rows in (YOUNG, OLD))
    marks = table["Beyond chance"]
    assert marks["Newsletter: yes"] == f"▲ {young}  ▼ {old}"
    assert (marks["Region: West"], marks["Age"]) == ("None", "Clustered on")
    labels, _, *by_segment = placeholders(result)["profile.means"]().fields
    formats = [field.number_format[labels.values.index("Newsletter: yes")] for field in by_segment]
    assert (formats[young - 1], formats[old - 1]) == ('0%" ▲"', '0%" ▼"')


def test_columns_of_noise_are_seldom_marked_and_a_real_one_always():
    false_alarms = 0
    for seed in range(30):
        random = np.random.RandomState(seed)
        noise = {f"Noise {letter}": random.lognormal(size=90) for letter in "abcde"}
        noise |= {f"Kind {letter}": random.choice(list("pqrstuv"), 90) for letter in "abc"}
        described = noise | {"Real": random.normal(10 + 2 * OLD)}
        frame = SHOPPERS[samples.MEASURES].assign(**described)
        table = shown(segment(frame, describe=list(described)), "profile.index").set_index("Index")
        marks = table["Beyond chance"].drop(samples.MEASURES)
        assert marks.pop("Real").startswith("▲")
        false_alarms += (marks != "None").any()
    assert false_alarms <= 3


def test_a_fact_that_several_columns_repeat_is_listed_once():
    extras = ("Backup", "Security", "Support")
    columns = {
        name: np.where(OLD, "No internet", SHOPPERS["Region"].sample(90, random_state=seed))
        for seed, name in enumerate(extras)
    }
    result = segment(SHOPPERS.assign(Internet=np.where(OLD, "None", "Fibre"), **columns))
    lines = shown(result, "profile.means").iloc[:, 0]
    assert not lines.str.contains("No internet").any()
    assert lines.str.contains("(and 3 columns like it)", regex=False).sum() == 1
    assert shown(result, "descriptions")["In its own units"].str.count("no internet").sum() == 1
    assert len(shown(result, "drivers").query("Column.str.contains('nternet')")) == 1
