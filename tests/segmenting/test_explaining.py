import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_circles, make_moons

import xlcluster
from tests.support.needs import shared
from xlcluster.reports import demo

STRUCTURELESS = {
    "noise": lambda random, rows: random.uniform(size=(rows, 3)),
    "ratings": lambda random, rows: random.integers(1, 6, (rows, 4)),
    "skewed": lambda random, rows: random.lognormal(size=(rows, 3)),
    "stretched": lambda random, rows: random.normal(size=(rows, 2)) @ [[1, 1], [0, 0.15]],
}


@pytest.mark.parametrize("shape", STRUCTURELESS)
def test_data_with_no_groups_is_not_called_natural(shape):
    frames = (
        pd.DataFrame(STRUCTURELESS[shape](np.random.default_rng(seed), rows))
        for seed, rows in enumerate([40, 100, 300, 1000] * 3)
    )
    assert "natural groups" not in {xlcluster.segment(frame).verdict for frame in frames}


@pytest.mark.parametrize("seed", range(4))
def test_the_demo_is_natural_groups(seed):
    result = xlcluster.segment(demo.buyers(seed))
    assert (result.k, result.verdict) == (4, "natural groups")


def test_ruspini_is_natural_groups():
    result = xlcluster.segment(shared("data/ruspini.tab"))
    assert (result.k, result.verdict) == (4, "natural groups")


def test_wide_noise_is_too_unstable():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 12)))
    assert xlcluster.segment(frame).verdict == "too unstable to act on"


@pytest.mark.parametrize(
    "points",
    [
        make_moons(500, noise=0.05, random_state=0)[0],
        make_circles(500, noise=0.04, factor=0.4, random_state=0)[0],
    ],
    ids=["moons", "rings"],
)
def test_a_linkage_is_suggested_where_k_means_is_the_wrong_tool(points):
    assert xlcluster.segment(pd.DataFrame(points)).to_dict()["better_method"] == "single"
    followed = xlcluster.segment(pd.DataFrame(points), 2, method="single")
    assert followed.profile["Rows"].tolist() == [250, 250]


@pytest.mark.parametrize("seed", range(5))
def test_five_planted_anomalies_head_the_list(seed):
    frame = demo.buyers(seed).set_index("Buyer number").astype(float)
    planted = {
        1003: ("Payment delay", 400),
        1050: ("Order frequency", 300),
        1111: ("Annual volume", 9e9),
        1200: ("Payment delay", 150),
        1333: ("Custom order share", 4.0),
    }
    for buyer, (column, value) in planted.items():
        frame.loc[buyer, column] = value
    head = xlcluster.segment(frame).unusual["Column"].head(5)
    assert head.to_dict() == {buyer: column for buyer, (column, _) in planted.items()}


@pytest.mark.parametrize("offset", [0, 1e9])
def test_a_rule_is_right_as_often_as_it_says(offset):
    frame = demo.buyers().iloc[:, 1:]
    frame["Payment delay"] += offset
    result = xlcluster.segment(frame, 5)
    for cluster, rule in result.rules.iterrows():
        meets = pd.Series(True, frame.index)
        for condition in rule["Rule"].replace(",", "").split(" and "):
            column, over, up_to = re.fullmatch(
                r"(.*?)(?: over (\S+))?(?: up to (\S+))?", condition
            ).groups()
            meets &= frame[column].between(float(over or "-inf"), float(up_to or "inf"), "right")
        inside = result.labels == cluster
        assert (rule["Right"], rule["Finds"]) == pytest.approx(
            (inside[meets].mean(), meets[inside].mean())
        )
        assert rule["Right"] > 0.75


@pytest.mark.parametrize("k", [2, 12, 40])
def test_names_are_distinct_even_on_one_column(k):
    names = xlcluster.segment(demo.buyers()[["Annual volume"]], k).names
    assert len(set(names)) == k
    assert max(map(len, names)) < 60


def test_a_row_between_two_segments_shows_its_second_choice():
    rows = xlcluster.segment(
        pd.DataFrame({"x": [0, 0.1, 0.2] * 9 + [10, 10.1, 10.2] * 9 + [5]}), 2
    ).rows
    assert rows.second_choices.tolist() == [-1] * 54 + [1]


def test_rfm_names_fit_the_customers():
    result = xlcluster.rfm(shared("data/online_retail_sample.csv"))
    assert (len(result.labels), result.labels.count()) == (270, 268)
    profile = result.profile.set_index("Segment")
    assert 4 <= result.k <= 6
    assert profile["Monetary"].idxmax() == profile["Frequency"].idxmax() == "Champions"
    assert profile["Recency"].idxmax() in ("Lost", "Hibernating")
    assert profile["Share of Monetary"].sum() == pytest.approx(1)


def test_rfm_leaves_no_sliver():
    assert xlcluster.rfm(demo.orders(5000, 60_000), 5).profile["Rows"].min() > 200


def test_a_handful_of_customers_get_fewer_segments_than_the_business_range():
    assert xlcluster.rfm(demo.orders(6, 60)).k <= 3
