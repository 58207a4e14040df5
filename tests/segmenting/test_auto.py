"""The default method: when it keeps the mixture, what it says, and what it makes of the verdict."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from xlcluster.udfs import SEGMENT_LABELS

import xlcluster
from tests.support import needs, sheets
from tests.support.placeholders import shown
from xlcluster.algorithms.geometry import clustering_of
from xlcluster.reports import demo

ROWS = 600
TRUTH = np.arange(ROWS) % 3
MEASURES = ["Wine", "Meat", "Fruit", "Fish", "Bread", "Tea"]
TASTES = np.array([[0, 0, 0, 0, 0, 0], [2, -2, 2, 0, -2, 0], [0, 2, -2, 2, 0, -2]])


def shoppers(seed=0, wallets=3.0):
    """Three tastes, under wallets that differ more; one telling category, and some idle columns."""
    random = np.random.default_rng(seed)
    amounts = (
        TASTES[TRUTH] + random.normal(size=(ROWS, 6)) + wallets * random.normal(size=(ROWS, 1))
    )
    habits = np.where(random.random(ROWS) < 0.5, TRUTH, random.integers(3, size=ROWS))
    return pd.DataFrame((200 + 9 * amounts).round(2), columns=MEASURES).assign(
        Height=random.normal(170, 9, ROWS).round(1),
        Shop=np.array(["Web", "Store", "Phone"])[habits],
        Gender=random.choice(["Female", "Male"], ROWS),
    )


def with_blanks(frame):
    return frame.mask(np.random.default_rng(1).random(frame.shape) < 0.08)


def agreement(result):
    return adjusted_rand_score(TRUTH, result.labels.fillna(0))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    result = xlcluster.segment(with_blanks(shoppers()))
    return result, result.to_excel(tmp_path_factory.mktemp("saved") / "report.xlsx")


def test_it_finds_the_groups_that_kmeans_misses_and_says_how(saved):
    result, _ = saved
    assert agreement(result) > 0.8
    assert agreement(xlcluster.segment(shoppers(), 3, method="kmeans")) < 0.3
    assert (result.k, result.verdict) == (3, "natural groups")
    assert result.to_dict()["method"] == "mixture"
    assert result.to_dict()["columns"] == [*MEASURES, "Shop"]
    assert "chosen over k-means" in shown(result, "method.reason")
    why = result.setup["Why"]
    assert "taken as unknown" in why["Wine"] and "median" not in why["Wine"]
    assert "tied to the other columns" in why["Shop"]
    assert "only describes" in why["Height"] and "only describes" in why["Gender"]


def test_each_row_is_as_sure_as_it_is_right(saved):
    result, _ = saved
    sure = shown(result, "data")["How sure"].astype(float)
    right = pd.Series(TRUTH).groupby(result.labels).transform(lambda own: own == own.mode()[0])
    assert sure.mean() == pytest.approx(right.mean(), abs=0.03)
    assert right[sure > 0.95].mean() > 0.95 > right[sure < 0.7].mean()


def test_the_row_order_and_the_units_change_nothing(saved):
    frame = with_blanks(shoppers()).sample(frac=1, random_state=0)
    frame[MEASURES] /= 1000
    assert xlcluster.segment(frame).labels.sort_index().equals(saved[0].labels)


def test_weights_are_repeated_rows_through_the_whole_choice():
    frame, times = with_blanks(shoppers()), np.random.default_rng(0).integers(1, 4, ROWS)
    weighted = xlcluster.segment(frame.assign(Times=times), row_weight="Times")
    repeated = xlcluster.segment(frame.loc[frame.index.repeat(times)])
    assert weighted.to_dict()["method"] == "mixture"
    assert weighted.labels.equals(repeated.labels.groupby(level=0).first())
    assert weighted.to_dict()["shares"] == pytest.approx(repeated.to_dict()["shares"])


def test_the_users_choices_of_columns_stand():
    chosen = xlcluster.segment(shoppers(), use=["Height", "Gender"], describe="Shop")
    assert chosen.to_dict()["columns"] == [*MEASURES, "Height", "Gender"]
    exact = xlcluster.segment(shoppers(), columns=["Height", *MEASURES])
    assert exact.to_dict()["columns"] == [*MEASURES, "Height"]


def test_an_outcome_takes_no_part_however_telling():
    churn = np.where(np.random.default_rng(2).random(ROWS) < 0.1 + 0.3 * TRUTH, "Yes", "No")
    assert "Churn" not in xlcluster.segment(shoppers().assign(Churn=churn)).to_dict()["columns"]


def test_the_formula_gives_the_same_labels(saved):
    frame = with_blanks(shoppers())
    cells = [
        list(frame.columns),
        *frame.astype(object).where(frame.notna(), None).to_numpy().tolist(),
    ]
    for arguments in [(), (3, "mixture"), ("auto", "auto")]:
        header, *labels = (row[0] for row in SEGMENT_LABELS(cells, *arguments))
        assert header == "Cluster"
        numbers = [label if isinstance(label, int) else 0 for label in labels]
        assert numbers == saved[0].labels.fillna(0).tolist()


def test_the_saved_mixture_assigns_refits_and_notices_drift(saved):
    result, path = saved
    assert xlcluster.assign(with_blanks(shoppers()), path).labels.equals(result.labels)
    later = shoppers(1).replace({"Shop": {"Phone": "Kiosk"}}).drop(columns=["Height", "Gender"])
    assert agreement(xlcluster.assign(later, path)) > 0.8
    assert xlcluster.assign(shoppers(1), path).fits
    assert not xlcluster.assign(shoppers(1).assign(Wine=lambda f: f["Wine"] + 60), path).fits
    refitted = xlcluster.segment(shoppers(1), model=path)
    assert (refitted.names, refitted.to_dict()["method"]) == (result.names, "mixture")


def test_a_refit_on_the_same_rows_changes_nothing_though_they_were_sampled():
    frame = pd.concat([shoppers(seed) for seed in range(6)], ignore_index=True)
    frame.insert(0, "Height", frame.pop("Height"))  # idle, yet it leads the order of the rows
    result = xlcluster.segment(frame)
    refitted = xlcluster.segment(frame, model=result)
    assert np.array_equal(refitted.rows.placement.certainty, result.rows.placement.certainty)


@pytest.mark.parametrize(("header", "value"), [("Covariance 1", -5), ("Prior", 0), ("Blur", None)])
def test_a_spoiled_mixture_gets_a_sentence(saved, tmp_path, header, value):
    book = openpyxl.load_workbook(saved[1])
    sheets.find(book["Model"], header).offset(1).value = value
    book.save(tmp_path / "edited.xlsx")
    with pytest.raises(xlcluster.ClusterError, match="have been edited"):
        xlcluster.assign(shoppers(), tmp_path / "edited.xlsx")


@pytest.mark.parametrize(
    "source", ["Mall_Customers.csv", "marketing_campaign.csv", "wholesale_customers.csv", None]
)
def test_business_sense_wins(source):
    table = needs.shared(f"data/{source}") if source else demo.buyers()
    result = xlcluster.segment(table)
    plain = xlcluster.segment(table, result.k, method="kmeans")
    points, labels = plain.rows.prepared.points, result.rows.labels
    total = clustering_of(points, labels * 0).inertia
    assert 3 <= result.k <= 6
    assert total - clustering_of(points, labels).inertia >= 0.95 * (total - plain.inertia)


@pytest.mark.parametrize("k", [None, 2])
def test_the_marketing_campaign_is_no_natural_groups(k):
    table = needs.shared("data/marketing_campaign.csv")
    assert xlcluster.segment(table, k).verdict != "natural groups"


@pytest.mark.parametrize("products", [4, 5, 6])
def test_a_small_table_keeps_every_group_that_buys_none_of_a_product(products):
    groups = np.arange(60) % 4
    spend = np.random.default_rng(1).lognormal(5.5, 0.3, (60, products)).round(2)
    spend[groups[:, None] == np.arange(products) % 4] = 0
    result = xlcluster.segment(pd.DataFrame(spend).add_prefix("Product "))
    assert adjusted_rand_score(groups, result.labels) == 1


def test_an_island_cut_in_two_is_no_natural_group():
    assert xlcluster.segment(demo.buyers(), 4, method="mixture").verdict == "natural groups"
    assert xlcluster.segment(demo.buyers(), 5, method="mixture").verdict != "natural groups"


CLOUDS = {
    "round": lambda random: random.normal(size=(400, 5)),
    "even": lambda random: random.random((400, 3)),
    "money": lambda random: np.exp(random.normal(size=(400, 5)) + random.normal(size=(400, 1))),
    "ratings": lambda random: random.integers(1, 6, (400, 4)),
    "copied rows": lambda random: random.normal(size=(60, 4)).repeat(9, axis=0),
}


@pytest.mark.parametrize("method", ["auto", "mixture"])
@pytest.mark.parametrize("cloud", CLOUDS)
def test_one_cloud_is_never_natural_groups(cloud, method):
    for seed in range(3):
        frame = pd.DataFrame(CLOUDS[cloud](np.random.default_rng(seed))).add_prefix("Measure ")
        assert xlcluster.segment(frame, method=method).verdict != "natural groups"


@pytest.mark.parametrize("columns", [2, 3, 8])
def test_random_ratings_are_never_sound_to_act_on(columns):
    ratings = np.random.default_rng(columns).integers(1, 6, (1000, columns))
    result = xlcluster.segment(pd.DataFrame(ratings).add_prefix("Rating "))
    assert result.trust.is_arbitrary
    assert "sound" not in shown(result, "verdict.reason")


def test_a_column_that_is_nearly_all_zeros_makes_no_segment_by_either_method():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(50, 9, (300, 3)), columns=MEASURES[:3])
    frame["Refunds"] = np.where(random.random(300) < 0.08, random.normal(900, 50, 300), 0)
    result = xlcluster.segment(frame)
    assert (result.to_dict()["method"], result.to_dict()["columns"]) == ("kmeans", MEASURES[:3])


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (101, {}, "at most 100 columns"),
        (3, {"k": 31}, "at most 30 segments"),
        (3, {"raw": True}, "scale and weight"),
    ],
)
def test_past_its_limits_the_mixture_refuses_and_auto_is_kmeans(columns, options, message):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, columns))).add_prefix("x")
    with pytest.raises(xlcluster.ClusterError, match=message):
        xlcluster.segment(frame, method="mixture", **options)
    assert message in xlcluster.segment(frame, **options).method_reason


@pytest.mark.parametrize("seed", range(25))
def test_any_small_mixed_table_gets_exactly_the_k_that_was_asked(seed):
    random = np.random.default_rng(seed)
    rows, numbers = int(random.choice([6, 12, 60])), int(random.integers(0, 4))
    frame = pd.DataFrame(random.integers(0, random.choice([3, 50]), (rows, numbers)) / 2)
    for name in "AB"[: int(random.integers(not numbers, 3))]:
        frame[name] = random.choice(["red", "green", "blue"], rows)
    frame = frame.mask(random.random(frame.shape) < 0.1).add_prefix("Measure ")
    k = int(random.integers(2, 4))
    result = xlcluster.segment(frame, k, method="mixture")
    assert len(result.sizes) == k and min(result.sizes) > 0
    assert result.stability.between(0, 1).all()
    assert len(result.search.trials) >= 1
