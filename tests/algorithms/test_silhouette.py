import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_samples

from benchmarks.measure import heavy_tails, skewed
from tests.algorithms.data import SHAPES, SHOPS, published, shuffling, with_five_far_rows
from xlcluster.algorithms import limits
from xlcluster.algorithms.kmeans import kmeans, kmeans_sweep
from xlcluster.algorithms.silhouette import silhouette, silhouette_sweep
from xlcluster.errors import RangeError

SHOP_LABELS = np.array([0, 0, 1, 1, 1, 1])


@pytest.mark.parametrize("points", [SHOPS, SHOPS + 1e9, SHOPS * 1e300, SHOPS / 1e300])
def test_the_six_shops_at_any_size(points):
    assert silhouette(points, SHOP_LABELS).mean == pytest.approx(0.6138149056, abs=1e-10)


@pytest.mark.parametrize(("name", "k", "mean"), [("iris", 3, 0.552819), ("ruspini", 4, 0.737657)])
def test_published_values(name, k, mean):
    points = published(name)
    assert silhouette(points, kmeans(points, k).labels).mean == pytest.approx(mean, abs=1e-6)


def test_a_lone_row_scores_zero():
    scores = silhouette(np.array([[0], [0.1], [1]]), np.array([0, 0, 1])).samples
    assert scores.round(4).tolist() == [0.9, 0.8889, 0]
    assert silhouette(SHOPS, np.arange(6)).mean == 0
    assert silhouette(np.ones((6, 2)), SHOP_LABELS).mean == 0


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("columns", [1, 3, 21])
def test_a_sweep_agrees_with_scikit_learn_in_any_row_order(shape, columns):
    points = shape(700, columns)
    arbitrary = np.random.default_rng(0).integers(90, size=700) * 2
    labellings = [arbitrary, *(fit.labels for fit in kmeans_sweep(points, [2, 3, 5]))]
    order = shuffling(points)
    shuffled = silhouette_sweep(points[order], [labels[order] for labels in labellings])
    for labels, scores, again in zip(
        labellings, silhouette_sweep(points, labellings), shuffled, strict=True
    ):
        expected = silhouette_samples(cdist(points, points), labels, metric="precomputed")
        assert scores.exact
        assert_allclose([scores.mean, *scores.samples], [expected.mean(), *expected], atol=1e-12)
        assert_array_equal([again.mean, *again.samples], [scores.mean, *scores.samples[order]])


@pytest.mark.parametrize("columns", [2, 5, 8, 9, 14])
@pytest.mark.parametrize("most_sums", [0, 10**9], ids=["each pair twice", "each pair once"])
def test_a_table_in_several_parts_agrees_with_scikit_learn(columns, most_sums, monkeypatch):
    monkeypatch.setattr("xlcluster.algorithms.silhouette.MOST_SUMS", most_sums)
    monkeypatch.setattr("xlcluster.algorithms.distance_sums.ROWS_FOR_FOUR_PARTS", 1000)
    points = skewed(1903, columns).repeat([2] * 50 + [1] * 1853, axis=0)
    arbitrary = np.random.default_rng(0).integers(9, size=len(points))
    labellings = [arbitrary, *(fit.labels for fit in kmeans_sweep(points, [2, 7]))]
    for labels, scores in zip(labellings, silhouette_sweep(points, labellings), strict=True):
        expected = silhouette_samples(cdist(points, points), labels, metric="precomputed")
        assert_allclose(scores.samples, expected, atol=1e-12)


@pytest.mark.parametrize(
    "points", [skewed(20_000, 8), heavy_tails(20_000, 3), with_five_far_rows(20_000)]
)
def test_an_estimate_is_close_for_the_mean_and_for_every_cluster(points, monkeypatch):
    labellings = [fit.labels for fit in kmeans_sweep(points, [2, 4, 9])]
    exact = silhouette_sweep(points, labellings)
    monkeypatch.setattr(limits, "EXACT_SILHOUETTE_ROWS", 10_000)
    for labels, truth, estimate in zip(
        labellings, exact, silhouette_sweep(points, labellings), strict=True
    ):
        assert not estimate.exact
        assert estimate.mean == pytest.approx(truth.mean, abs=0.005)
        errors = np.bincount(labels, estimate.samples - truth.samples) / np.bincount(labels)
        assert abs(errors).max() < 0.05


def test_one_cluster_has_no_silhouette():
    with pytest.raises(RangeError, match="at least 2"):
        silhouette(SHOPS, np.ones(6, int))
