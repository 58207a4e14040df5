"""Statements, forms and dashboards are refused, and lists like them are not. All are synthetic."""

from datetime import datetime

import pytest

from xlcluster.errors import ClusterError
from xlcluster.options import Options
from xlcluster.preparing.plan import prepare
from xlcluster.reading.grid import read_grid
from xlcluster.reading.sheet_choice import main_table


def figures(header, labels):
    rows = [[label, 900.5 - 7 * row**2, 40.25 + row**3] for row, label in enumerate(labels)]
    return [[header, "2023", "2024"], *rows]


ACCOUNTS = ["Revenue", "Cost of sales", "Gross profit", "Rent", "Travel", "Interest", "Net income"]
FIELDS = {"Firm": "Acme", "Town": "Leeds", "Founded": 1999.0, "Staff": 52.0, "Owner": "Asha"}
NO_TABLES = {
    "statement": figures("In thousands", ACCOUNTS),
    "German": figures(
        None, ["Umsatzerlöse", "Materialaufwand", "Abschreibungen", "Jahresergebnis"]
    ),
    "form": [["Application"], *map(list, FIELDS.items()), ["Signed", datetime(2025, 1, 2)]],
    "captions": [["Staff:", 52.0], ["Floors:", 3.0], ["Vans:", 7.0], ["Desks:", 40.0]],
    "dashboard": [
        [3.0, None, None, None, 7.5],
        [None, 12.0, None, None, None],
        [4.5, None, None, 80.0, None],
        [None, None, 2.0, None, 9.0],
        [None, 17.0, 5.0, None, None],
    ],
}


@pytest.mark.parametrize("name", NO_TABLES)
def test_a_sheet_that_is_no_table_is_refused(name):
    with pytest.raises(ClusterError, match="not a list of customers"):
        prepare(read_grid(NO_TABLES[name]))


def test_naming_the_columns_overrules():
    prepared = prepare(read_grid(NO_TABLES["statement"]), Options(columns=["2023"]))
    assert len(prepared.points) == len(ACCOUNTS)


@pytest.mark.parametrize(
    ("header", "labels"),
    [
        ("Agency", [f"{name} Marketing" for name in ("Ash", "Elm", "Oak", "Yew")]),
        ("Customer", ["Cash Stores", "Net World", "Oak Insurance", "Elm Research"]),
        ("Team", ["Sales", "Marketing", "Research", "Legal", "Support", "Design", "Works"]),
        ("Cost centre", ["Sales", "Marketing", "Payroll", "Shipping", "Revenue", "IT"]),
        ("Product", ["Home loan", "Credit card", "Savings", "Pension", "Fixed income"]),
        (None, ["Ash Marketing", "Elm Freight", "Oak Insurance", "Yew Shipping"]),
        ("Region", ["North:", "South:", "East:", "West:"]),
    ],
)
def test_rows_named_with_words_for_money_are_a_table(header, labels):
    assert len(prepare(read_grid(figures(header, labels))).points) == len(labels)


def test_a_statement_or_a_list_of_users_is_not_the_main_sheet():
    sheets = {
        "Accounts": NO_TABLES["statement"],
        "Users": [["Region", "Manager"], ["North", "Li"], ["South", "Asha"]],
        "Shops": figures("Shop", ["Ash", "Elm", "Oak", "Yew"]),
    }
    for prefer in (None, lambda table: "Shop" not in table.names):
        table = main_table(list(sheets), lambda name: read_grid(sheets[name]), prefer, 3)
        assert table.names[0] == "Shop"


def test_counts_with_a_few_words_among_them_are_a_table():
    counts = [1.0, 2.0, 3.0] * 9 + ["several", "a lot"]
    grid = [["Shop", "Vans"], *([f"Shop {row}x", count] for row, count in enumerate(counts))]
    assert len(prepare(read_grid(grid)).points) == 27
