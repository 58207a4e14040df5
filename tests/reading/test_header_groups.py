"""A row of groups over names that all differ. The data is synthetic."""

import numpy as np
import pytest

from xlcluster.options import Options
from xlcluster.preparing.plan import prepare
from xlcluster.preparing.value import value_columns
from xlcluster.reading.grid import read_grid

NAMES = ["Who", "Tea", "Rice", "Web", "App"]
GROUPS = [None, "Spend", None, "Visits", None]
JOINED = ["Who", "Spend Tea", "Spend Rice", "Visits Web", "Visits App"]
AMOUNTS = np.random.default_rng(0).lognormal(6, 1, (60, 4)).round().tolist()
ROWS = [[f"Shop {row}x", *amounts] for row, amounts in enumerate(AMOUNTS)]


@pytest.mark.parametrize(
    "tiers",
    [
        [GROUPS, NAMES],
        [["Who", *GROUPS[1:]], [None, *NAMES[1:]]],
        [[None, "Spend", "Spend", "Visits", "Visits"], NAMES],
        [["Sales report"], GROUPS, NAMES],
    ],
)
def test_only_the_columns_under_money_are_the_value(tiers):
    table = read_grid([*tiers, *ROWS])
    assert table.names == JOINED
    assert value_columns(table, prepare(table).recipe.decisions) == JOINED[1:3]


@pytest.mark.parametrize(
    "above",
    [
        [None, "Sales report"],
        ["Acme Ltd", None, "Sales report", None, "Page 1"],
        [None, "Region:", None, "North", None],
        [None, 812.5, None, 99.5, None],
    ],
)
def test_a_title_is_no_group(above):
    assert read_grid([above, NAMES, *ROWS]).names == NAMES


def test_a_model_or_an_option_may_still_use_a_columns_own_name():
    grid = [GROUPS, NAMES, *ROWS]
    format_1 = {(name, "hidden"): "read" for name in NAMES[1:]}
    assert read_grid(grid, saved=format_1).names == NAMES
    assert read_grid(grid, options=Options(columns=["tea"])).names == NAMES
    repeated = [GROUPS, ["Who", "Web", "App", "Web", "App"], *ROWS]
    assert read_grid(repeated, saved={("Web (2)", "hidden"): "read"}).names[3] == "Web (2)"


def test_a_survey_tools_filler_is_no_name():
    tiers = [["Who", "Age?", "Cost?", "Uses?", None], [None, "Response", "Response", "Web", "App"]]
    assert read_grid([*tiers, *ROWS]).names == ["Who", "Age?", "Cost?", "Uses? Web", "Uses? App"]


@pytest.mark.parametrize("marks", ["xxxxx", ["Tea", "Rice", "Soap", "Oil", "Salt"]])
def test_a_first_row_of_ticks_is_no_part_of_the_header(marks):
    rows = [
        [f"Shop {row}x", *(None if index == row % 5 else mark for index, mark in enumerate(marks))]
        for row in range(30)
    ]
    assert len(read_grid([["Who", "Tea", "Rice", "Soap", "Oil", "Salt"], *rows])) == 30
