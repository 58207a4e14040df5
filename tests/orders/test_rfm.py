"""RFM's names are true of the customers, and next month's export is compared fairly."""

import numpy as np
import pandas as pd
import pytest

import xlcluster
from tests.support import needs
from tests.support.placeholders import shown
from xlcluster.errors import ClusterError
from xlcluster.reports import demo
from xlcluster.reports.render import content_of

END = pd.Timestamp("2025-12-31")


def orders(*groups):
    """Thirty synthetic customers for each group of (days since, orders, days between, amount)."""
    random = np.random.default_rng(0)
    rows = [
        (f"{index}-{customer}", END - pd.Timedelta(days=since + late + gap * n), amount * scale)
        for index, (since, count, gap, amount) in enumerate(groups)
        for customer, late, scale in zip(
            range(30), random.integers(0, 3, 30), random.uniform(0.9, 1.1, 30), strict=True
        )
        for n in range(count)
    ]
    return pd.DataFrame(rows, columns=["Customer", "Date", "Amount"])


def names(*groups):
    segments = xlcluster.rfm(orders(*groups), len(groups)).segments
    return [segments[f"{index}-0"].split(",")[0] for index in range(len(groups))]


def test_each_kind_of_customer_gets_its_name():
    assert names(
        (0, 24, 14, 200), (150, 12, 14, 300), (10, 1, 0, 20), (300, 1, 0, 20), (60, 3, 120, 30)
    ) == ["Champions", "Can't lose them", "New customers", "Lost", "Occasional buyers"]


def test_twelve_days_are_not_long_for_anyone():
    weekly = names((0, 60, 5, 90), (4, 50, 5, 50), (10, 40, 5, 20))
    assert not {"Lost", "Hibernating", "At risk", "New customers"} & set(weekly)


def test_one_absence_is_late_for_a_weekly_buyer_and_not_for_a_yearly_one():
    weekly, yearly, _ = names((100, 30, 7, 50), (100, 3, 365, 50), (0, 12, 30, 50))
    assert weekly in ("At risk", "Can't lose them")
    assert yearly == "Occasional buyers"


def buyers_in(name, days):
    lines = [
        (f"{name}-{customer}", pd.Timestamp(day), 300.0) for customer in range(30) for day in days
    ]
    return pd.DataFrame(lines, columns=["Customer", "Date", "Amount"])


@pytest.mark.parametrize(
    ("years", "history", "name"),
    [
        ([2024, 2025], 24, "Between seasons"),
        ([2025], 12, "Seasonal or lapsed"),
        ([2023, 2024], 36, "At risk"),  # they have missed a season
        ([2025], 9, "Can't lose them"),  # the export is too short to show one
    ],
)
def test_a_season_is_told_from_leaving(years, history, name):
    spring = [
        f"{year}-{month}-{day}" for year in years for month in (4, 5, 6) for day in (3, 13, 23)
    ]
    steady = orders((0, history, 30, 20), (5, history, 30, 10))
    result = xlcluster.rfm(pd.concat([steady, buyers_in("spring", spring)]), 3)
    assert result.segments["spring-0"] == name
    action = shown(result, "segments").set_index("Segment")["Suggested action"][name]
    assert ("only in April to June" in action) == (name == "Seasonal or lapsed")


def test_the_demos_autumn_buyers_are_not_said_to_be_leaving():
    assert "Seasonal or lapsed" in xlcluster.rfm(demo.orders()).names


def test_one_order_makes_nobody_loyal():
    once = names((0, 1, 0, 500), (5, 1, 0, 20), (300, 1, 0, 500), (200, 1, 0, 20))
    assert once == ["New customers"] * 2 + ["One-time buyers"] * 2


def test_categories_of_the_customer_describe_the_segments():
    lines = orders((0, 12, 30, 200), (200, 2, 30, 20))
    region = np.where(lines["Customer"] < "1", "North", "South")
    result = xlcluster.rfm(lines.assign(Region=region, Town="Town " + lines["Customer"]), 2)
    assert result.to_dict()["columns"] == ["Recency", "Frequency", "Monetary"]
    assert sorted(result.profile["Region: North"]) == [0, 1]
    assert result.data["Town"]["0-0"] == "Town 0-0"


def test_one_month_in_place_of_a_year_is_refused(tmp_path):
    lines = demo.orders()
    saved = xlcluster.rfm(lines).to_excel(tmp_path / "rfm.xlsx")
    december = lines[lines["Order date"] >= "2025-12-01"]
    with pytest.raises(ClusterError, match=r"only \d\d, .* every order from 2025-01-0"):
        xlcluster.assign(december, saved)
    strangers = december.assign(**{"Customer ID": december["Customer ID"] + 10_000})
    assert xlcluster.assign(strangers, saved).labels.notna().any()


def test_a_released_model_refuses_one_month_too():
    lines = pd.read_csv(needs.shared("released/0.1.0/orders.csv"))
    days = pd.to_datetime(lines.filter(regex="(?i)date").iloc[:, 0])
    last_month = lines[days > days.max() - pd.Timedelta(days=30)]
    with pytest.raises(ClusterError, match="give a full history"):
        xlcluster.assign(last_month, needs.shared("released/0.1.0/rfm.xlsx"))


def test_the_money_that_moved(tmp_path):
    before = orders((0, 12, 30, 200), (300, 1, 0, 20)).assign(
        Customer=lambda f: "c" + f["Customer"]
    )
    saved = xlcluster.rfm(before, 2).to_excel(tmp_path / "rfm.xlsx")
    spent = before.groupby("Customer")["Amount"].sum()
    returning = before[before["Customer"] == "c0-1"].assign(Customer="c1-0")
    now = pd.concat([before[before["Customer"] != "c0-0"], returning])
    result = xlcluster.assign(now.assign(Customer=now["Customer"].str.upper()), saved)
    assert [result.to_dict()[kind] for kind in ("moved", "new", "lost")] == [1, 0, 1]
    content = content_of(result)
    money = {field.header: field.values for field in content["moves.money"]().fields}
    assert "Lost" not in money
    assert sum(money.pop("Absent")) == pytest.approx(spent["c0-0"])
    assert np.sum(list(money.values())[1:]) == pytest.approx(now["Amount"].sum())
    assert f"moved have spent {spent['c0-1'] + spent['c1-0']:,.0f}" in content["moves.note"]()
