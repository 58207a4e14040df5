import numpy as np
import pandas as pd
import pytest

from xlcluster.preparing.roles import kinds_of
from xlcluster.reading.frames import read_frame

ROWS = 400


def kind(name, values):
    other = np.random.default_rng(1).normal(size=len(values))
    return kinds_of(read_frame(pd.DataFrame({"other": other, name: values})))[name]


def distinct(values):
    return pd.unique(np.round(values))[:ROWS]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize(
    "issue",
    [
        lambda random: np.arange(ROWS) + 5001,
        lambda random: random.permutation(ROWS),
        lambda random: 10 * random.permutation(ROWS) + 100,
        lambda random: random.choice(5 * ROWS, ROWS, replace=False),
        lambda random: 10**7 + random.choice(9 * 10**7, ROWS, replace=False),
    ],
    ids=["counter", "shuffled", "by tens", "with gaps", "account numbers"],
)
def test_an_id_is_found_by_its_values(issue, seed):
    assert kind("zq", issue(np.random.default_rng(seed))) == "ID"


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize(
    "measure",
    [
        lambda random: distinct(random.lognormal(11, 1, 500)),
        lambda random: np.sort(distinct(random.normal(500_000, 80_000, 500))),
        lambda random: distinct(random.uniform(20_000, 90_000, 500)),
        lambda random: random.uniform(0, 1, ROWS),
    ],
    ids=["skewed", "sorted", "even", "decimals"],
)
def test_a_measure_whose_values_all_differ_is_no_id(measure, seed):
    assert kind("zq", measure(np.random.default_rng(seed))) == "number"


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("CustomerID", np.arange(ROWS) ** 2, "ID"),
        ("Customer", np.arange(ROWS) ** 2, "ID"),
        ("Revenue", np.arange(ROWS), "number"),
        ("Number of orders", np.arange(ROWS) % 9, "number"),
        ("Amount", [f"{row * 7:06}" for row in range(ROWS)], "number"),
        ("zq", [f"{row * row:06}" for row in range(ROWS)], "ID"),
        ("Region", np.arange(ROWS) % 3 + 1, "code"),
        ("Store ID", np.arange(ROWS) % 8 + 100, "code"),
        ("Zip", np.arange(ROWS) % 300 * 37 + 10_000, "ID"),
        ("Year_Birth", np.arange(ROWS) % 60 + 1893, "year"),
        ("Spend per year", np.arange(ROWS) % 60 + 1950, "number"),
        ("Response", np.arange(ROWS) % 2, "flag"),
        ("Member", ["Yes", "no"] * 200, "flag"),
        ("Member", [True, False] * 200, "flag"),
        ("Q1", np.arange(ROWS) % 5 + 1, "number"),
        ("Gender", ["Male", "Female"] * 200, "category"),
        ("Name", [f"Shop {row}" for row in range(ROWS)], "ID"),
        ("Joined", pd.date_range("2024-01-01", periods=ROWS), "date"),
        ("Opened", pd.date_range("2024-01-01", periods=ROWS, freq="min"), "constant"),
        ("Fee", [3] * ROWS, "constant"),
        ("Cluster", np.arange(ROWS) % 4 + 1, "output"),
        ("Distance", np.arange(ROWS) % 40 / 3, "number"),
        ("Segment", ["Retail", "Trade"] * 200, "category"),
    ],
)
def test_kinds(name, values, expected):
    assert kind(name, values) == expected


def test_a_header_for_codes_gives_way_to_a_smooth_histogram():
    random = np.random.default_rng(0)
    assert kind("Education", random.normal(13, 3, ROWS).round()) == "number"
    assert kind("Campaign", random.geometric(0.25, 5 * ROWS)) == "number"
    assert kind("Campaign", random.integers(1, 30, ROWS)) == "code"
