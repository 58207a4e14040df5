"""What the values prove about a table, whatever its headers are called. The data is synthetic."""

from datetime import datetime, time

import numpy as np
import pandas as pd
import pytest

from xlcluster.options import Options
from xlcluster.reading.frames import read_frame
from xlcluster.reading.grid import read_grid

HEADER = ["Kupac", "Iznos", "Komada"]


def customers(count=24, seed=0):
    random = np.random.default_rng(seed)
    amounts, units = random.lognormal(7, 1, count).round(2), random.integers(1, 40, count)
    return [[f"Shop {row:03}", amounts[row].item(), float(units[row])] for row in range(count)]


def summed(label, rows):
    return [label, round(sum(row[1] for row in rows), 2), sum(row[2] for row in rows)]


def rows_of(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_numpy().tolist()


def column(*cells, name="x", **options):
    table = read_grid(
        [["n", name], *([row + 0.37, cell] for row, cell in enumerate(cells))], **options
    )
    return [row[1] for row in rows_of(table)]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("label", ["Ukupno", None])
@pytest.mark.parametrize("index", [0, 11, 24])
def test_a_total_in_any_language_and_place(seed, label, index):
    rows = customers(seed=seed)
    table = read_grid([HEADER, *rows[:index], summed(label, rows), *rows[index:]])
    assert rows_of(table) == rows


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("above", [True, False])
@pytest.mark.parametrize("grand", ["first", "last", None])
def test_subtotals_with_no_telling_label(seed, above, grand):
    rows, cells = customers(seed=seed), []
    for number, group in enumerate([rows[:5], rows[5:6], rows[6:15], rows[15:]]):
        subtotal = summed(f"Zona {number}", group)
        cells += [subtotal, *group] if above else [*group, subtotal]
    total = [summed("Ukupno", rows)]
    grid = [HEADER, *total * (grand == "first"), *cells, *total * (grand == "last")]
    assert rows_of(read_grid(grid)) == rows


@pytest.mark.parametrize("seed", range(40))
def test_no_row_of_a_clean_table_is_a_total(seed):
    random = np.random.default_rng(seed)
    count, top = random.integers(5, 60), random.choice([3, 6, 50, 1000])
    numbers = random.integers(0, top, (count, random.integers(1, 6))) * random.choice([1, 100, 0.5])
    header = [f"m{letter}" for letter in "abcde"[: numbers.shape[1]]]
    assert len(read_grid([header, *numbers.astype(float).tolist()])) == count


@pytest.mark.parametrize("name", ["Max", "Min", "Count", "Media", "Total", "SUMA"])
def test_a_last_customer_named_like_a_statistic_stays(name):
    rows = [*customers(), [name, 731.25, 7.0]]
    assert rows_of(read_grid([HEADER, *rows])) == rows


@pytest.mark.parametrize(
    ("last", "context"),
    [
        (["Total", 30_000.5, 400.0], {}),  # typed before some rows were added
        (["Total", 1500.0, 23.0], {}),  # a weighted average
        (["Total", 731.25, None], {}),
        (["Total", 731.25, 7.0], {"filtered": True}),
        (["Grand Total", 731.25, 7.0], {}),
    ],
)
def test_a_last_total_need_not_add_up(last, context):
    assert rows_of(read_grid([HEADER, *customers(), last], **context)) == customers()


def test_a_true_maximum_and_an_unlabelled_mean_go():
    rows = customers()
    numbers = np.array([row[1:] for row in rows])
    for last in (["Max", *numbers.max(axis=0)], ["Prosjek", *numbers.mean(axis=0).round(2)]):
        assert rows_of(read_grid([HEADER, *rows, last])) == rows


ORDERS = [
    [f"C{customer}", datetime(2025, month, 1 + customer), 10.5 * month + customer]
    for customer in range(6)
    for month in range(1, 3 + customer % 3)
]


def once(rows, index=0):
    shown = [list(row) for row in rows]
    for row, above in zip(shown[1:], rows, strict=False):
        row[index] = None if row[index] == above[index] else row[index]
    return shown


def test_labels_written_once_are_filled_down():
    assert rows_of(read_grid([["Who", "When", "Paid"], *once(ORDERS)])) == ORDERS
    second = [[when, who, paid] for who, when, paid in ORDERS]
    assert rows_of(read_grid([["When", "Who", "Paid"], *once(second, 1)])) == second


def test_guests_and_optional_fields_stay_blank():
    guests = [[None if row % 3 == 1 else f"C{row % 4}", 5.5 + row**2] for row in range(24)]
    assert rows_of(read_grid([["Who", "Paid"], *guests])) == guests
    emails = [
        [name, None if row % 2 else f"{row:02}@example.org", paid]
        for row, (name, paid, _) in enumerate(customers())
    ]
    assert rows_of(read_grid([["Who", "Email", "Paid"], *emails])) == emails


@pytest.mark.parametrize("own_column", [True, False])
def test_headings_label_the_rows_beneath(own_column):
    grid = [[None] * own_column + ["When", "Kind", "Paid"]]
    for who in dict.fromkeys(row[0] for row in ORDERS):
        own = [row for row in ORDERS if row[0] == who]
        grid += [
            [f"Shop {who}"],
            *([None] * own_column + [row[1], "Invoice", row[2]] for row in own),
        ]
        grid += [[f"Total for Shop {who}", *[None] * (1 + own_column), sum(row[2] for row in own)]]
    frame = read_grid(grid).frame
    assert frame.iloc[:, 0 if own_column else -1].tolist() == [f"Shop {row[0]}" for row in ORDERS]
    assert frame["Paid"].tolist() == [row[2] for row in ORDERS]


@pytest.mark.parametrize(
    ("tiers", "names"),
    [
        (
            [["Who", "Spend", None, "Visits", None], [None, "Web", "Shop", "Web", "Shop"]],
            ["Who", "Spend Web", "Spend Shop", "Visits Web", "Visits Shop"],
        ),
        (
            [[None, 2023.0, None, 2024.0, None], ["Who", "H1", "H2", "H1", "H2"]],
            ["Who", "2023 H1", "2023 H2", "2024 H1", "2024 H2"],
        ),
        (
            [
                ["Who", "A1", "A2", "A3", "A4"],
                ["Name", "I like", "I buy", "I tell", "I stay"],
                ["{a}"] * 5,
            ],
            ["Who", "A1", "A2", "A3", "A4"],
        ),
        ([["Row Labels", 1.0, 2.0, 3.0, 4.0]], ["Row Labels", "1", "2", "3", "4"]),
    ],
)
def test_headers_of_several_rows(tiers, names):
    rows = [[*row, row[1] + 3, row[2] % 7 + 20] for row in customers()]
    table = read_grid([*tiers, *rows])
    assert (table.names, rows_of(table)) == (names, rows)


def pivot(blank=0.3, seed=0):
    random = np.random.default_rng(seed)
    sales = random.lognormal(5, 1, (60, 4)).round(2)
    sales[random.random(sales.shape) < blank] = np.nan
    frame = pd.DataFrame(sales, columns=["Caj", "Riza", "Sapun", "Ulje"]).dropna(how="all")
    return frame.rename(index="Shop {}".format).reset_index(names="Kupac")


def test_a_pivot_tables_blanks_are_zeros_unless_the_user_says_not():
    table = read_frame(pivot())
    assert table.frame.iloc[:, 1:].equals(pivot().iloc[:, 1:].fillna(0))
    assert table.assumptions[0].is_notable
    assert read_frame(pivot(), Options(blanks="unknown")).frame["Caj"].hasnans
    one = read_frame(pivot(), Options(blanks={"caj": "unknown"})).frame
    assert (one["Caj"].hasnans, one["Riza"].hasnans) == (True, False)


def test_a_total_column_proves_even_a_few_blanks_zero():
    frame = pivot(blank=0.03)
    assert read_frame(frame).frame.isna().any(axis=None)
    table = read_frame(frame.assign(Ukupno=frame.sum(axis=1, numeric_only=True)))
    assert table.sums == {"Ukupno": ("Caj", "Riza", "Sapun", "Ulje")}
    assert not table.frame.isna().any(axis=None)


def test_skipped_ratings_and_unlike_measures_stay_unknown():
    ratings = pivot().set_index("Kupac").map(lambda amount: amount // 1 % 5 + 1).reset_index()
    unlike = pivot().set_axis(["Kupac", "Revenue", "Orders", "Age", "Income"], axis=1)
    for frame in (ratings, unlike):
        assert read_frame(frame).frame.isna().equals(frame.isna())
    assert not read_frame(unlike, Options(blanks="zero")).frame.isna().any(axis=None)


@pytest.mark.parametrize("mark", [1.0, "x", "Yes", "Tea"])
def test_a_mark_or_a_blank_is_yes_or_no(mark):
    assert column(mark, None, mark, None, name="Tea") == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["949", "4.6K", "1.2M"], [949, 4600, 1.2e6]),
        (["$2.1 B", "$350 million"], [2.1e9, 3.5e8]),
        (["1,5 Mio. €", "20 Tsd. €"], [1.5e6, 2e4]),
        (["3万", "5000"], [3e4, 5000]),
        (["? 3,000.50", "? 733"], [3000.5, 733]),
        (["12", "30+", "30+", "3-5", "<1"], [12, 30, 30, 4, 1]),
        (["15%", "16", "20%"], [0.15, 0.16, 0.2]),
        (["15%", "0.16", "20%"], [0.15, 0.16, 0.2]),
        (["00:12:00", "00:36:00", "1:30:00"], [12 / 1440, 36 / 1440, 90 / 1440]),
        ([time(0, 12), time(0, 36)], [12 / 1440, 36 / 1440]),
        (["1h 30m", "45m", "2 days"], [90 / 1440, 45 / 1440, 2]),
        ([512.5, 80.25, datetime(1900, 3, 1), 44.5], [512.5, 80.25, 61, 44.5]),
        (["1 - Poor", "2", "3", "4", "Superb (5)"], [1, 2, 3, 4, 5]),
    ],
)
def test_numbers_as_people_abbreviate_them(cells, expected):
    assert column(*cells) == pytest.approx(expected)


@pytest.mark.parametrize(
    "cells",
    [
        ["12B", "14B", "3B"],
        ["<18", "18-24", "65+"],
        ["09:15", "13:08", "17:45"],
        ["Store 1", "Store 2", "Store 3"],
        ["1 - North", "2 - South", "3 - West"],
    ],
)
def test_labels_with_digits_stay_text(cells):
    assert column(*cells) == cells


@pytest.mark.parametrize(
    "typed",
    [
        "2. März 2025",
        "02-Mrz-25",
        "2 mars 2025",
        "2 de marzo de 2025",
        "2 mar. 2025",
        "2025年3月2日",
        "2025년 3월 2일",
        "2 марта 2025",
        "zondag 2 maart 2025",
    ],
)
def test_dates_in_other_languages(typed):
    assert column(typed, typed) == [datetime(2025, 3, 2)] * 2


@pytest.mark.parametrize("code", ["%y/%m/%d", "%d/%m/%y", "%m/%d/%y", "%y.%m.%d"])
def test_two_digit_years_at_either_end(code):
    days = list(pd.date_range("2024-11-03", periods=60, freq="5D").to_pydatetime())
    assert column(*(f"{day:{code}}" for day in days)) == days


AGES = [float(age) for age in range(20, 60)]


@pytest.mark.parametrize("mark", [-999.0, -1.0, 999.0, 365243.0])
def test_marks_for_unknown(mark):
    assert column(*AGES, *[mark] * 5) == [*AGES, *[None] * 5]
    assert column(*AGES, *[mark] * 5, options=Options(literal="x"))[-1] == mark


def test_a_price_of_999_and_an_age_of_99_are_real():
    assert column(*AGES, 999.0, 999.0, 999.0, name="Price")[-1] == 999
    assert column(*AGES, 99.0, 99.0, 99.0)[-1] == 99
    assert column(*[1.0, 2.0, 3.0] * 9, -1.0, -1.0)[-1] == -1


@pytest.mark.parametrize("never", ["9999-12-31", "1900-01-01", "1970-01-01"])
def test_marks_for_no_date(never):
    assert column("2025-01-02", never, "2025-03-04")[1] is None


FIVE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
GERMAN = [
    "stimme gar nicht zu",
    "stimme eher nicht zu",
    "teils/teils",
    "stimme eher zu",
    "stimme voll zu",
]


@pytest.mark.parametrize(
    "answers", [FIVE, GERMAN, ["Poor", "Fair", "Good", "Very good", "Excellent"]]
)
def test_worded_scales(answers):
    assert column(*answers, "Don't know", None) == [1, 2, 3, 4, 5, None, None]


def test_a_step_that_nobody_chose_keeps_its_place():
    assert column(*FIVE[1:]) == [2, 3, 4, 5]


def test_99_in_a_rating_whose_header_names_money():
    assert column(*[1.0, 2.0, 3.0, 4.0, 5.0] * 4, 99.0, 98.0, name="Low price")[-2:] == [None] * 2


@pytest.mark.parametrize(
    ("first", "later", "expected"),
    [
        (["1.234,5", "2,5"], ["1.234"], [1234]),
        (["1.234,5", "2,5"], ["1.234", "2.5"], [1.234, 2.5]),  # its own cells prove otherwise
        (["01/13/2025"], ["01/02/2025"], [datetime(2025, 1, 2)]),
        (
            ["01/13/2025"],
            ["01/02/2025", "13/02/2025"],
            [datetime(2025, 2, 1), datetime(2025, 2, 13)],
        ),
        (FIVE, ["Agree"], [4]),
        (["15%", "20%"], ["16"], [0.16]),
        (["15%", "20%"], [0.16], [0.16]),
        ([*AGES, 999.0, 999.0, 999.0], [999.0, 30.0], [None, 30]),
        ([*AGES, 999.0, 999.0, 999.0], [999.0, 30.0, 2000.0], [999, 30, 2000]),
        ([1.0, None, 1.0], [None, None], [0, 0]),
        (["x", None, "x"], [None, None], [0, 0]),
        (["Yes", "No", None], ["Yes", None, "Yes"], ["Yes", None, "Yes"]),
    ],
)
def test_next_month_is_read_as_this_month_was(first, later, expected):
    saved = read_grid([["n", "x"], *([row + 0.37, cell] for row, cell in enumerate(first))]).reading
    assert column(*later, saved=saved) == expected


def test_one_new_row_of_a_pivot_table_has_zeros_too():
    later = pivot().loc[pivot()["Caj"].isna()].head(1)
    assert read_frame(later, saved=read_frame(pivot()).reading).frame["Caj"].tolist() == [0]


def test_a_hidden_column_is_read_only_when_named():
    grid = [HEADER, *customers()]
    table = read_grid(grid, hidden_columns={1}, filtered=True)
    assert (table.names, table.grid_columns) == (["Kupac", "Komada"], (0, 2))
    assert any(each.is_notable and "filtered" in each.decided for each in table.assumptions)
    named = read_grid(grid, hidden_columns={1}, options=Options(value="iznos"))
    assert named.names == read_grid(grid, hidden_columns={1}, saved=named.reading).names == HEADER


def test_a_country_over_its_regions_over_its_towns():
    towns = customers(count=40)
    regions = [summed(f"Zona {start}", towns[start::3]) for start in range(3)]
    overseas = ["Island", 70.25, 3.0]
    table = read_grid([HEADER, summed("Hrvatska", towns), *regions, *towns, overseas])
    assert rows_of(table) == [*towns, overseas]


def test_even_a_few_blanks_under_months_are_zeros():
    months = pivot(blank=0.03).set_axis(["Kupac", "Enero", "Febrero", "Marzo", "Abril"], axis=1)
    assert not read_frame(months).frame.isna().any(axis=None)


@pytest.mark.parametrize("seed", range(5))
def test_few_blanks_are_zeros_only_in_money_or_among_small_buyers(seed):
    measured = pivot(blank=0.13, seed=seed)
    assert read_frame(measured).frame.isna().equals(measured.isna())
    money = measured.rename(columns=lambda name: name if name == "Kupac" else f"{name} (€)")
    assert not read_frame(money).frame.isna().any(axis=None)
    random = np.random.default_rng(seed)
    sales = random.lognormal(5, 1, (300, 1)) * random.lognormal(0, 0.5, (300, 5))
    sales[:, 1:][sales[:, 1:] < 55] = np.nan
    frame = pd.DataFrame(sales.round(2), columns=list("ABCDE")).rename(index="Shop {}".format)
    assert not read_frame(frame.reset_index()).frame.isna().any(axis=None)


def test_a_scale_with_two_sides_keeps_its_middle():
    middle = "Neither important nor unimportant (neutral)"
    low, high = (
        ["Very unimportant", "Somewhat unimportant"],
        ["Somewhat important", "Very important"],
    )
    assert column(*low, middle, *high, "Unfamiliar (N/A)") == [1, 2, 3, 4, 5, None]


@pytest.mark.parametrize(
    ("name", "word", "value"),
    [
        ("x", "No kids", 0),
        ("How many cars?", "None", 0),
        ("x", "None", None),
        ("x", "No data", None),
    ],
)
def test_a_word_for_none_among_counts(name, word, value):
    assert column(1.0, 2.0, word, 3.0, 1.0, name=name) == [1, 2, value, 3, 1]


def test_rows_of_the_highest_and_lowest_are_set_aside():
    rows = customers()
    amounts = np.array([row[1:] for row in rows])
    foot = [["Highest", *amounts.max(axis=0)], ["Lowest", *amounts.min(axis=0)]]
    assert rows_of(read_grid([HEADER, *rows, *foot])) == rows
