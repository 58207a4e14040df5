import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from benchmarks.measure import ratings, skewed
from tests.algorithms.data import SHAPES, SHOPS, noise, published, shuffling, with_five_far_rows
from xlcluster.algorithms.geometry import clustering_of, nearest
from xlcluster.algorithms.kmeans import kmeans, kmeans_steps, kmeans_sweep
from xlcluster.errors import ClusterError, RangeError

IRIS = "152.347952 78.851441 57.228473 46.446182 39.039987 34.298230 29.988944 27.786092 25.834055"
RUSPINI = """89337.8321 51063.4750 12881.0512 10126.7198 8575.4069 7126.1985 6149.6390 5181.6518
    4446.2821"""
BEST_KNOWN = [
    *(("iris", k, float(inertia)) for k, inertia in enumerate(IRIS.split(), 2)),
    *(("ruspini", k, float(inertia)) for k, inertia in enumerate(RUSPINI.split(), 2)),
    ("mall", 5, 44448.4554),
    ("scaled arrests", 4, 57.55426),
]
FROM_TRUE_CENTRES = [
    ("s1", 15, 8.917650e12),
    ("s3", 15, 1.688960e13),
    ("a3", 50, 2.893742e10),
    ("unbalance", 8, 2.144921e11),
]


@pytest.fixture(autouse=True, scope="module")
def _one_thread_for_scikit_learn():
    with threadpool_limits(1):  # on a busy machine its threads mostly wait for each other
        yield


def test_the_six_shops():
    labels, centroids, inertia = kmeans(SHOPS, 2)
    assert labels.tolist() == [0, 0, 1, 1, 1, 1]
    assert centroids.tolist() == [[1.25, 1.5], [4, 5.25]]
    assert inertia == 7.875
    inertias = [fit.inertia for fit in kmeans_sweep(SHOPS, range(1, 7))]
    assert_allclose(inertias, [36.708333, 7.875, 2.458333, 1.125, 0.5, 0], atol=1e-6)


def test_the_lessons_rounds():
    first, second = kmeans_steps(SHOPS, SHOPS[[0, 5]])
    expected = [[0, 1.12, 3.61, 7.21, 4.72, 5.32], [5.32, 4.24, 1.80, 2.06, 1.00, 0]]
    assert first.distances.T.round(2).tolist() == expected
    assert first.centroids.tolist() == [[1.25, 1.5], [4, 5.25]]
    assert second.distances[2].round(2).tolist() == [3.05, 1.60]
    from_a_and_c = kmeans_steps(SHOPS, SHOPS[[0, 2]])
    assert [step.labels.tolist() for step in from_a_and_c] == [[0, 0, 1, 1, 1, 1]] * 2


@pytest.mark.parametrize(("name", "k", "inertia"), BEST_KNOWN)
def test_every_seed_reaches_the_best_known_inertia(name, k, inertia):
    points = published(name)
    assert_allclose([kmeans(points, k, seed=seed).inertia for seed in range(30)], inertia, 1e-4)


@pytest.mark.parametrize(("name", "k", "inertia"), FROM_TRUE_CENTRES)
def test_every_seed_finds_many_planted_clusters(name, k, inertia):
    points = published(name)
    assert max(kmeans(points, k, seed=seed).inertia for seed in range(5)) < inertia * 1.001


def test_published_sizes():
    assert sorted(np.bincount(kmeans(published("mall"), 5).labels)) == [22, 23, 35, 39, 81]
    assert sorted(np.bincount(kmeans(published("scaled arrests"), 4).labels)) == [8, 13, 13, 16]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("rows", "columns", "k"),
    [(400, 4, 4), (900, 60, 6), (3000, 1, 3), (3000, 8, 10), (40_000, 5, 5)],
)
def test_a_fit_is_settled_ordered_repeatable_and_as_good_as_scikit_learns(shape, rows, columns, k):
    points = shape(rows, columns)
    fit, order = kmeans(points, k), shuffling(points)
    assert fit.inertia <= KMeans(k, n_init=10, random_state=0).fit(points).inertia_ * 1.001
    assert_array_equal(nearest(points, fit.centroids).labels, fit.labels)
    assert_array_equal(clustering_of(points, fit.labels).centroids, fit.centroids)
    assert fit.centroids.tolist() == sorted(fit.centroids.tolist())
    shuffled = kmeans(points[order], k)
    assert_array_equal(shuffled.labels, fit.labels[order])
    assert (shuffled.centroids.tolist(), shuffled.inertia) == (fit.centroids.tolist(), fit.inertia)


def test_a_sweep_is_its_single_fits():
    points = noise(2000, 3)
    for k, fit in enumerate(kmeans_sweep(points, range(1, 8), seed=-3), 1):
        assert_array_equal(fit.labels, kmeans(points, k, seed=-3).labels)


@pytest.mark.parametrize("seed", range(5))
def test_a_given_start_ends_where_its_steps_and_scikit_learn_end(seed):
    points = skewed(1500, 5, seed)
    labels = kmeans(points, 6, start=points[:6]).labels
    assert_array_equal(labels, kmeans_steps(points, points[:6])[-1].labels)
    assert_array_equal(labels, KMeans(6, init=points[:6], tol=0).fit(points).labels_)


def test_a_start_that_attracts_no_row():
    start = np.array([[1.0, 1], [4, 5], [99, 99]])
    assert kmeans_steps(SHOPS, start)[-1].centroids[2].tolist() == [99, 99]
    assert kmeans(SHOPS, 3, start=start).labels.tolist() == [0, 0, 1, 2, 1, 1]


def test_no_seed_splits_two_columns_of_points_the_wrong_way():
    points = np.array([[1.0, 2], [1, 4], [1, 0], [4, 2], [4, 4], [4, 0]])
    fits = [kmeans(points, 2, seed=seed) for seed in range(50)]
    assert {(*fit.labels, fit.inertia) for fit in fits} == {(0, 0, 0, 1, 1, 1, 16)}


@pytest.mark.parametrize("rows", [50_000, 300_000])
def test_five_far_rows_survive_sampling(rows):
    points = with_five_far_rows(rows)
    for seed, k in enumerate([2, 2, 3, 6]):
        assert np.bincount(kmeans(points, k, seed=seed).labels)[-1] == 5


@pytest.mark.parametrize(
    "change", [lambda x: x + 1e9, lambda x: x * 2.0**900, lambda x: x / 2.0**900]
)
def test_the_origin_and_the_unit_do_not_matter(change):
    points = ratings(500, 4)
    assert_array_equal(kmeans(change(points), 5).labels, kmeans(points, 5).labels)


def test_an_absurd_value_leaves_the_other_clusters_alone():
    points = skewed(500, 3)
    fit = kmeans(np.vstack([points, [1e30, 0, -1e25]]), 4)
    assert fit.inertia == pytest.approx(kmeans(points, 3).inertia)


@pytest.mark.parametrize("seed", range(40))
def test_every_k_up_to_the_distinct_rows_gives_k_clusters(seed):
    random = np.random.default_rng(seed)
    points = random.integers(4, size=(random.integers(1, 25), random.integers(1, 4))) / 10
    fits = kmeans_sweep(points, range(1, len(np.unique(points, axis=0)) + 1))
    assert [len(set(fit.labels)) for fit in fits] == list(range(1, len(fits) + 1))
    assert fits[-1].inertia == 0


@pytest.mark.parametrize(
    ("points", "k", "message"),
    [
        (np.array([[1.0, 1], [1, 1], [5, 5], [5, 5]]), 3, "only 2 distinct rows"),
        (np.array([[0.0], [-0.0]]), 2, "only 1 distinct row,"),
        (np.array([[1.0], [1e-200], [2e-200]]), 3, "differ too little"),
        (SHOPS, 0, "from 1 to 200, not 0"),
        (noise(300, 1), 201, "from 1 to 200, not 201"),
        (np.zeros((3, 501)), 2, "at most 500 columns"),
        (np.zeros((1_048_577, 1)), 2, "at most 1,048,576 rows"),
    ],
)
def test_impossible_requests_are_refused(points, k, message):
    with pytest.raises(RangeError, match=message):
        kmeans(points, k)


def test_a_start_of_the_wrong_shape_is_refused():
    with pytest.raises(ClusterError, match=r"must be 2 by 2.* not 2 by 3"):
        kmeans_steps(SHOPS, np.zeros((2, 3)))


@pytest.mark.parametrize("rows", [200, 1500])
@pytest.mark.parametrize("apart", [1e3, 1e6, 1e9, 1e12])
def test_fine_clusters_are_found_within_groups_that_lie_far_apart(rows, apart):
    random = np.random.default_rng(0)
    truth = random.integers(12, size=rows)
    points = np.column_stack([truth % 3, truth // 3 % 2]) + random.normal(0, 0.05, (rows, 2))
    points += apart * (truth // 6)[:, None]
    assert kmeans(points, 12).inertia == pytest.approx(clustering_of(points, truth).inertia)
