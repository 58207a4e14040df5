"""The table is found among titles, totals and notes, and no customer is taken for one of them."""

from datetime import datetime

import pytest

from xlcluster.errors import ClusterError
from xlcluster.reading.grid import AS_GIVEN, SHEET, read_grid
from xlcluster.reading.headers import distinct_names, is_id_header, is_own_output
from xlcluster.reading.vocabulary import words

HEADER = ["Buyer", "Country", "Orders", "Revenue"]
ROWS = [[f"Buyer {chr(65 + n)}", ["India", "Kenya"][n % 2], n + 2, 110.5 * n + 7] for n in range(8)]


def total(label, rows=ROWS, country=None):
    return [label, country, sum(row[2] for row in rows), sum(row[3] for row in rows)]


UNTIDY = {
    "title": [["Export buyers"], [], HEADER, *ROWS],
    "title right above": [["Export buyers"], ["Second quarter"], HEADER, *ROWS],
    "details above": [["From:", datetime(2024, 1, 1)], ["By:", "Asha"], HEADER, *ROWS],
    "figures above": [["Buyers", "all", 8, 3150], [], HEADER, *ROWS],
    "offset": [[], [], *([None, None, *row] for row in [HEADER, *ROWS])],
    "empty rows": [HEADER, [], *ROWS[:3], [None, " "], *ROWS[3:]],
    "empty column": [[*row[:2], "", *row[2:]] for row in [HEADER, *ROWS]],
    "group names": [["Who", None, "How much"], HEADER, *ROWS],
    "merged down": [["Buyer", "Country", "Sales"], [None, None, "Orders", "Revenue"], *ROWS],
    "units": [HEADER, [None, None, "count", "$"], *ROWS],
    "repeated header": [HEADER, *ROWS[:4], [], HEADER, *ROWS[4:]],
    "total": [HEADER, *ROWS, total("Total")],
    "total after a gap": [HEADER, *ROWS, [], total("GRAND TOTAL:")],
    "total at the top": [HEADER, total("Total"), *ROWS],
    "total of all": [HEADER, *ROWS, total("Total", country="All")],
    "total with a count": [HEADER, *ROWS, total("Total (8 buyers)")],
    "total in the second column": [HEADER, *ROWS, total(None, country="Total")],
    "total with no label": [HEADER, *ROWS, total(None)],
    "total and average": [HEADER, *ROWS, total("Total"), ["Average", None, 5.5, 393.75]],
    "subtotals": [
        HEADER, *ROWS[:3], total("North Total", ROWS[:3]), *ROWS[3:],
        total("Total south", ROWS[3:]), total("Grand Total"),
    ],
    "notes": [HEADER, *ROWS, [], ["Unaudited"], ["Prepared by", "Asha"], ["Printed:", 2024]],
    "note right under": [HEADER, *ROWS, ["Source: ledger"]],
    "note under a total": [HEADER, *ROWS, total("Total"), ["Unaudited"]],
    "remark between rows": [HEADER, *ROWS[:4], [None, None, "checked to here"], *ROWS[4:]],
    "another table": [HEADER, *ROWS, [], ["Region", "Head", "Staff", "Aim"], ["N", "Li", 1, 2]],
}  # fmt: skip


@pytest.mark.parametrize("name", UNTIDY)
def test_untidy_sheet_gives_the_clean_table(name):
    grid = UNTIDY[name]
    table = read_grid(grid)
    assert table.names == HEADER
    assert table.frame.to_numpy().tolist() == ROWS
    assert [[grid[r][c] for c in table.grid_columns] for r in table.grid_rows] == ROWS
    assert not table.verbatim


def test_notes_say_which_rows_were_set_aside():
    table = read_grid([["Buyers"], HEADER, *ROWS, total("Total"), [], ["Unaudited"]])
    assert table.header_row == 1
    assert set(map(str, table.assumptions)) == {
        "Set aside above the table: row 1.",
        "Set aside as totals: row 11.",
        "Set aside as notes: row 13.",
    }


@pytest.mark.parametrize("place", [0, 4, 8])
@pytest.mark.parametrize(
    "row",
    [
        ["Total", "France", 3, 90],
        ["Total Wine", None, 3, 90],
        ["Sum Total", "Kenya", 3, 90],
        ["New buyer", None, None, None],
        ["New buyer", "India", "pending", "pending"],
        ["n/a", "n/a", "n/a", "n/a"],
        [None, None, 3, 90],
    ],
)
def test_odd_customers_are_kept(row, place):
    table = read_grid([HEADER, *ROWS[:place], row, *ROWS[place:]])
    assert table.names == HEADER
    assert len(table) == 9


def test_a_sparse_customer_after_an_empty_row_is_kept():
    assert len(read_grid([HEADER, *ROWS, [], ["The Very Long Name Company", None, 3, 90]])) == 9


def test_a_rating_called_average_is_no_total():
    assert len(read_grid([["Rating", "x"], ["Average", 1], ["Good", 5], ["Average", 3]])) == 3


def test_a_customer_called_total_with_an_id_is_kept():
    assert len(read_grid([["ID", "Name", "x"], [1, "A", 1], [2, "B", 5], [3, "Total", 3]])) == 3


def test_a_total_in_a_column_of_numbers():
    table = read_grid([["ID", "x"], [1, 5], [2, 6], ["Total", 11]], reader=AS_GIVEN)
    assert table.frame.to_numpy().tolist() == [[1, 5], [2, 6]]


def test_formulas_keep_notes_and_subtotals_as_rows():
    table = read_grid(UNTIDY["subtotals"], reader=AS_GIVEN)
    assert table.grid_rows.tolist() == list(range(1, 10))
    assert len(read_grid(UNTIDY["note right under"], reader=AS_GIVEN)) == 9


@pytest.mark.parametrize("reader", [SHEET, AS_GIVEN])
@pytest.mark.parametrize(
    "first", [["A", "India", 1, 2], ["A", "India", "n/a", "-"], ["A", "India", "oops", 2]]
)
def test_no_header(first, reader):
    table = read_grid([first, *ROWS], reader=reader)
    assert table.header_row is None
    assert len(table) == 9
    assert table.names == ["Column A", "Column B", "Column C", "Column D"]
    assert table.unnamed == set(table.names)


def test_a_title_over_no_header():
    assert read_grid([["Export buyers"], *ROWS]).frame.to_numpy().tolist() == ROWS


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (["Buyer", "Country", 2023.0, 2024.0], ["2023", "2024"]),
        (["Buyer", "Country", "Orders", "2024"], ["Orders", "2024"]),
        ([None, None, datetime(2024, 1, 1), datetime(2024, 2, 1)], ["2024-01-01", "2024-02-01"]),
        (["Buyer", "Country", "Sales", "sales"], ["Sales", "sales (2)"]),
        (["Buyer", "Country", None, " Net\nsales "], ["Column C", "Net sales"]),
    ],
)
def test_header_names(header, names):
    table = read_grid([header, *ROWS])
    assert table.names[2:] == names
    assert len(table) == 8


def test_years_over_years_are_data():
    assert len(read_grid([[2001, 2002], [1999, 2005], [2010, 2011]])) == 3


def test_one_column_under_a_title():
    table = read_grid([["Sales by buyer"], ["Revenue"], [5], [7], [9]])
    assert table.frame.to_dict("list") == {"Revenue": [5, 7, 9]}


def test_text_alone():
    rows = [["Red", "S"], ["Blue", "M"], ["Red", "L"]]
    assert read_grid([["Survey"], ["Colour", "Size"], *rows]).names == ["Colour", "Size"]
    assert len(read_grid(rows)) == 3
    assert len(read_grid([["Gold"], ["Tin"], ["Tin"]], reader=AS_GIVEN)) == 3
    assert len(read_grid([["Segment"], ["Tin"], ["Tin"]], reader=AS_GIVEN)) == 2


@pytest.mark.parametrize("grid", [[], [[]], [[None, ""], [" ", None]], [HEADER]])
def test_no_data(grid):
    with pytest.raises(ClusterError, match=r"empty|no rows"):
        read_grid(grid)


def test_header_words():
    assert words("CustomerID") == words("customer_id") == ["customer", "id"]
    assert words("Annual Income (k$)") == ["annual", "income", "k"]
    assert all(map(is_id_header, ["ID", "custid", "Invoice No.", "Sr. No", "#", "Order #"]))
    assert not any(map(is_id_header, ["Paid", "No of orders", "NumWebPurchases", "# orders"]))
    assert all(
        map(is_own_output, ["Cluster", "segment (2)", "Second choice", "Silhouette (estimate)"])
    )
    assert not is_own_output("Distance to shop")


def test_a_numbered_name_never_takes_a_real_one():
    labels = ["Sales", "sales", "Sales (2)", "", "Column D"]
    assert distinct_names(labels) == ["Sales", "sales (3)", "Sales (2)", "Column D (2)", "Column D"]
