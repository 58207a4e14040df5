"""The report's figures and claims, against ones worked out with pandas, scikit-learn and SciPy."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist
from scipy.stats import f_oneway
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import xlcluster
from tests.reports import samples
from tests.support.placeholders import shown
from xlcluster.reports import demo
from xlcluster.reports.segment_map import segment_map
from xlcluster.reports.style import median_format

FRAME = samples.shoppers()
MEASURES = FRAME[samples.MEASURES]
POINTS = samples.z_scores(MEASURES)


@pytest.fixture(scope="module")
def result():
    return xlcluster.segment(FRAME, method="kmeans")


@pytest.fixture(scope="module")
def labels(result):
    return result.labels.to_numpy(int)


@pytest.fixture(scope="module")
def distances(labels):
    """From each row to its own segment's centroid."""
    centroids = pd.DataFrame(POINTS).groupby(labels).mean()
    return pd.Series(cdist(POINTS, centroids)[np.arange(len(labels)), labels - 1])


def numbers_in(text):
    return [float(number.replace(",", "")) for number in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


def test_the_segments_are_scikit_learns(result, labels):
    reference = KMeans(3, n_init=10, random_state=0).fit(POINTS)
    assert adjusted_rand_score(reference.labels_, labels) == 1
    assert shown(result, "inertia") == approx(reference.inertia_)
    assert shown(result, "silhouette") == approx(silhouette_samples(POINTS, labels).mean())
    assert [shown(result, name) for name in ("k", "rows", "rows_used")] == [3, 90, 90]


def test_the_headline_names_the_segment_worth_most_for_its_size(result):
    rows = result.segments.value_counts(normalize=True)
    revenue = FRAME["Revenue"].groupby(result.segments).sum() / FRAME["Revenue"].sum()
    best, headline = (revenue - rows).idxmax(), shown(result, "headline")
    assert f"“{best}”" in headline
    assert numbers_in(headline) == [round(100 * rows[best]), round(100 * revenue[best])]


def test_without_money_the_headline_names_the_largest():
    result = xlcluster.segment(FRAME.drop(columns="Revenue"), 3, method="kmeans")
    rows, headline = result.segments.value_counts(normalize=True), shown(result, "headline")
    assert f"“{rows.idxmax()}”" in headline
    assert numbers_in(headline) == [round(100 * rows.max())]


def test_the_summary_has_each_segments_size_and_share_of_revenue(result, labels):
    table, revenue = shown(result, "segments"), FRAME["Revenue"].groupby(labels)
    assert table["Customers"].tolist() == revenue.size().tolist()
    assert table["Share of customers"].tolist() == approx((revenue.size() / 90).tolist())
    assert table["Share of revenue"].tolist() == approx(
        (revenue.sum() / FRAME["Revenue"].sum()).tolist()
    )


def test_a_mark_gives_the_segments_median_and_then_everyones(result, labels):
    medians, gaps = MEASURES.groupby(labels).median(), pd.DataFrame(POINTS).groupby(labels).mean()
    for cluster, marks in enumerate(shown(result, "segments")["What marks it"], 1):
        columns = []
        for line in (line for line in marks.splitlines() if "newsletter" not in line):
            (column,) = (name for name in MEASURES if name.lower() in line.lower())
            expected = [medians.loc[cluster, column], MEASURES[column].median()]
            assert numbers_in(line) == approx(expected, abs=0.5)
            columns.append(column)
        strongest = gaps.loc[cluster].abs().set_axis(samples.MEASURES).sort_values(ascending=False)
        assert columns == strongest.index[strongest >= 0.4].tolist()


def test_names_say_who_is_older_and_who_spends_more(result):
    means = MEASURES.groupby(result.segments).mean()
    assert "older" in means["Age"].idxmax().lower()
    assert "younger" in means["Age"].idxmin().lower()
    assert "high revenue" in means["Revenue"].idxmax().lower()


def test_the_profile_has_pandas_means_and_medians(result, labels):
    yes = (FRAME["Newsletter"] == "yes").rename("Newsletter: yes")
    west = (FRAME["Region"] == "West").rename("Region: West")
    everything = pd.concat([MEASURES, yes, west], axis=1)
    for name, frame, statistic in (("means", everything, "mean"), ("medians", MEASURES, "median")):
        table = shown(result, f"profile.{name}")
        table = table.set_index(table.columns[0]).loc[frame.columns]
        assert table.iloc[:, 0].tolist() == approx(frame.agg(statistic).tolist())
        by_segment = frame.groupby(labels).agg(statistic).to_numpy().T
        assert table.iloc[:, 1:4].to_numpy(float) == approx(by_segment)


def test_drivers_are_ranked_by_the_variation_between_segments(result, labels):
    def eta_squared(column):
        ratio = f_oneway(*(part for _, part in column.groupby(labels))).statistic * 2 / (90 - 3)
        return ratio / (1 + ratio)

    expected = MEASURES.apply(eta_squared).sort_values(ascending=False)
    drivers = shown(result, "drivers").head(3)
    assert drivers["Column"].tolist() == expected.index.tolist()
    assert drivers["Variation explained"].tolist() == approx(expected.tolist())
    for column, ends in zip(drivers["Column"], drivers["Where it differs"], strict=True):
        means = MEASURES[column].groupby(result.segments).mean()
        assert ends == f"Highest in “{means.idxmax()}”, lowest in “{means.idxmin()}”"


def test_the_most_typical_are_the_nearest_to_their_centroid(result, labels, distances):
    for cluster, members in enumerate(shown(result, "descriptions")["Most typical"], 1):
        nearest = distances[labels == cluster].nsmallest(3).index
        assert members.splitlines() == FRAME["Customer ID"][nearest].tolist()


def test_data_has_each_rows_distance_and_silhouette(result, labels, distances):
    data = shown(result, "data")
    assert data["Distance"].tolist() == approx(distances.tolist())
    assert data["Silhouette"].tolist() == approx(silhouette_samples(POINTS, labels).tolist())
    assert data["Segment"].tolist() == [result.names[label - 1] for label in labels]


def test_the_planted_oddity_heads_the_unusual_rows(result):
    planted, first = FRAME["Age"].idxmax(), shown(result, "unusual").iloc[0]
    peers = FRAME["Visits"][result.labels == result.labels[planted]]
    assert (first["Customer ID"], first["Unusual in"]) == (FRAME["Customer ID"][planted], "Visits")
    assert (first["Its value"], first["Segment's median"]) == (12, peers.median())


@pytest.mark.parametrize("groups", [3, 5])
def test_the_elbow_is_at_the_number_of_planted_groups(groups):
    points = 12 * np.eye(groups).repeat(20, axis=0)
    points += np.random.RandomState(0).normal(size=points.shape)
    result = xlcluster.segment(pd.DataFrame(points), method="kmeans", raw=True)
    figures = shown(result, "k.figures").set_index("k")
    assert figures.index[figures["Note"].str.contains("elbow", case=False)].tolist() == [groups]
    gone = 1 - KMeans(groups, n_init=5, random_state=0).fit(points).inertia_ / (
        len(points) * points.var(axis=0).sum()
    )
    elbow = shown(result, "k.readings").set_index("Method").loc["Elbow", "Reading"]
    assert numbers_in(elbow) == [groups, round(100 * gone)]


def test_the_merges_are_scipys(result):
    last, merges = linkage(POINTS, "ward")[::-1][:10], shown(result, "merges")
    assert merges["Height"].tolist() == approx(last[:, 2].tolist())
    assert merges["Rows together"].tolist() == last[:, 3].tolist()


def test_segments_of_noise_are_not_called_stable():
    noise = pd.DataFrame(np.random.RandomState(0).normal(size=(100, 12)))
    result = xlcluster.segment(noise, 5, method="kmeans")
    assert set(shown(result, "segments")["Holds up?"]) == {"Unreliable"}
    assert shown(result, "verdict") == "Too unstable to act on"


def test_each_segments_word_follows_its_overlap():
    result = xlcluster.segment(FRAME, 6, method="kmeans")
    words = pd.cut(
        result.stability, [0, 0.6, 0.75, 2], right=False, labels=["Unreliable", "Fair", "Stable"]
    ).tolist()
    assert len(set(words)) > 1
    assert shown(result, "segments")["Holds up?"].tolist() == words
    readings = shown(result, "stability")["Under resampling"]
    assert [reading.partition(":")[0] for reading in readings] == words


def test_rfm_figures_are_pandas_and_each_action_fits_its_customers():
    orders = samples.orders()
    result, by_customer = xlcluster.rfm(orders, 3, method="kmeans"), orders.groupby("Customer ID")
    expected = pd.DataFrame(
        {
            "Recency": (orders["Order date"].max() - by_customer["Order date"].max()).dt.days,
            "Frequency": by_customer.size(),
            "Monetary": by_customer["Amount"].sum(),
        }
    )
    assert result.data.loc[expected.index, expected.columns].to_numpy(float) == approx(
        expected.to_numpy(float)
    )
    actions = shown(result, "segments").set_index("Segment")["Suggested action"]
    best, newest, gone = result.segments[["C100", "C200", "C300"]]
    assert re.search("reward", actions[best], re.I)
    assert re.search("next (order|product)|welcome", actions[newest], re.I)
    assert re.search("reactivat|win.back|last message", actions[gone], re.I)


def test_rfm_counts_whole_orders_and_its_map_says_which_way_recency_runs():
    result = xlcluster.rfm(demo.orders())
    formats = {trait.feature.name: median_format(trait) for trait in result.rows.profile.traits}
    assert formats["Frequency"] == '[=1]0 "order";0 "orders"'
    assert "days since an order" in segment_map(result).up.title
