import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from scipy.stats import multivariate_t
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from benchmarks.measure import z_scores
from tests.algorithms.data import noise, shuffling
from xlcluster.algorithms.mixture import em
from xlcluster.algorithms.mixture.columns import Role
from xlcluster.algorithms.mixture.model import Mixture, assign, memberships_of
from xlcluster.algorithms.mixture.rows import mixed_rows
from xlcluster.algorithms.mixture.search import MixtureSearch
from xlcluster.algorithms.mixture.study import Study

TRUTH = np.arange(600) % 3
CENTRES = np.array([[0, 0, 0, 0], [4, 0, 3, -1], [0, 4, -1, 3]])


def rows_of(numbers, *categories, weights=None):
    codes = np.array(categories, np.int64).reshape(-1, len(numbers)).T
    return mixed_rows(numbers, codes, [column.max() + 1 for column in categories], weights)


def groups():
    return z_scores(CENTRES[TRUTH] + noise(600, 4))


def with_blanks(numbers, share):
    return np.where(np.random.default_rng(5).random(numbers.shape) < share, np.nan, numbers)


def study_of(rows):
    return Study(rows, np.zeros(rows.columns, bool))


def labels_of(rows, k):
    study = study_of(rows)
    return memberships_of(study.mixture(k), rows.select(study.columns.used)).argmax(axis=1)


@pytest.fixture
def gaussian(monkeypatch):
    """The settings under which the model is scikit-learn's."""
    plain = {"TAILS": 1e8, "LEAST_BLUR": 0, "PRIOR_UNRELATED_ROWS": 0, "TOLERANCE": 1e-10}
    for name, value in plain.items():
        monkeypatch.setattr(em, name, value)


@pytest.mark.parametrize(("covariance", "columns", "prior"), [("tied", 4, 1e12), ("full", 1, 0)])
def test_it_reaches_the_same_fit_as_gaussian_mixture(
    gaussian, monkeypatch, covariance, columns, prior
):
    monkeypatch.setattr(em, "PRIOR_SPREAD_VALUES", prior)
    labels = np.random.default_rng(0).choice(2, 5000, p=[0.3, 0.7])
    spreads = 1 + labels[:, None] * (covariance == "full")
    numbers = 5 * labels[:, None] / columns + noise(5000, columns) * spreads
    theirs = GaussianMixture(2, covariance_type=covariance, tol=1e-10, max_iter=999, random_state=0)
    theirs.fit(numbers)
    fitter = em.Estimator(rows_of(numbers), np.ones(columns))
    fit = fitter.converge(fitter.start(theirs.predict(numbers), 2), 999)
    assert fit.log_likelihood == pytest.approx(theirs.score(numbers), abs=1e-5)
    assert_allclose(fit.mixture.means, theirs.means_, atol=0.005)
    assert_allclose(fit.assignment.memberships.T, theirs.predict_proba(numbers), atol=0.005)


def test_a_row_with_blanks_has_the_density_of_its_known_columns():
    random = np.random.default_rng(0)
    root, chances = random.normal(size=(4, 4)), random.dirichlet(np.ones(3), 3)
    shares, spreads = np.array([0.2, 0.3, 0.5]), np.array([0.5, 1, 2])
    covariance = root @ root.T + np.eye(4)
    mixture = Mixture(shares, CENTRES, covariance, spreads, 7, np.zeros(4), chances, np.ones(3))
    numbers, codes = with_blanks(3 * noise(60, 4), 0.4), random.integers(-1, 3, 60)
    logs = np.log(shares) + np.where(codes[:, None] < 0, 0, np.log(chances.T[codes]))
    for row, values in enumerate(numbers):
        for segment in range(3 if (known := np.isfinite(values)).any() else 0):
            shape = spreads[segment] * covariance[np.ix_(known, known)]
            density = multivariate_t(CENTRES[segment, known], shape, df=7)
            logs[row, segment] += density.logpdf(values[known])
    assignment = assign(mixture, rows_of(numbers, codes))
    assert_allclose(assignment.memberships.T, softmax(logs, axis=1))
    assert_allclose(assignment.log_likelihoods, np.log(np.exp(logs).sum(axis=1)), atol=1e-9)


def test_blanks_bias_neither_the_means_nor_the_covariance(gaussian):
    whole = noise(20_000, 3) + noise(20_000, 1, 1)
    numbers = whole.copy()
    numbers[whole[:, 0] > 0.5, 1] = numbers[whole[:, 0] > 1, 2] = np.nan  # the large ones
    mixture = MixtureSearch(rows_of(numbers), np.ones(3), 0).fit(1).mixture
    assert_allclose(mixture.means[0], whole.mean(axis=0), atol=0.04)
    assert_allclose(mixture.covariance, np.cov(whole.T), atol=0.06)


def test_groups_are_found_although_big_wallets_spend_more_on_everything():
    numbers = z_scores(CENTRES[TRUTH] * [1, 1, -1, -1] + noise(600, 4) + 5 * noise(600, 1, 1))
    assert adjusted_rand_score(TRUTH, labels_of(rows_of(numbers), 3)) > 0.85


def test_groups_are_found_from_categories_alone():
    random = np.random.default_rng(0)
    answers = np.where(random.random((8, 600)) < 0.6, TRUTH, random.integers(3, size=(8, 600)))
    assert adjusted_rand_score(TRUTH, labels_of(rows_of(np.empty((600, 0)), *answers), 3)) > 0.9


@pytest.mark.parametrize("copies", [1, 7])
def test_the_same_rows_give_the_same_mixture_in_any_order(copies):
    numbers = with_blanks(groups().repeat(copies, axis=0) + noise(600 * copies, 4) / 9, 0.1)
    codes, order = (numbers[:, 0] > 0) * 1, shuffling(numbers)
    first = study_of(rows_of(numbers, codes)).mixture(3)
    second = study_of(rows_of(numbers[order], codes[order])).mixture(3)
    for figures, expected in zip(first, second, strict=True):
        assert_array_equal(figures, expected)


def test_whole_weights_give_the_fit_of_repeated_rows():
    numbers, times = with_blanks(groups(), 0.1), np.random.default_rng(0).integers(1, 5, 600)
    weighed = study_of(rows_of(numbers, weights=times * 1.0)).mixture(3)
    repeated = study_of(rows_of(numbers.repeat(times, axis=0))).mixture(3)
    assert_array_equal(weighed.means, repeated.means)


def test_idle_columns_take_no_part_and_twins_share_one_vote():
    random, numbers = np.random.default_rng(1), groups()
    twin, idle = numbers[:, :1] + noise(600, 1, 2) / 9, noise(600, 2, 3)
    city = random.integers(9, size=600)
    habit = np.where(random.random(600) < 0.5, TRUTH, random.integers(3, size=600))
    columns = study_of(rows_of(np.hstack([numbers, twin, idle]), city, city // 3, habit)).columns
    assert columns.used.tolist() == [True] * 5 + [False] * 4 + [True]
    assert columns.search.votes.tolist() == [0.5, 1, 1, 1, 0.5, 1]


def test_a_category_that_moves_two_columns_does_not_become_the_segments():
    gender = np.random.default_rng(1).integers(2, size=600)
    rows = rows_of(np.hstack([groups(), z_scores(2 * gender[:, None] + noise(600, 2, 4))]), gender)
    assert study_of(rows).columns.roles[-1] is Role.TAKES_OVER
    assert adjusted_rand_score(TRUTH, labels_of(rows, 3)) > 0.9


def test_a_column_that_is_nearly_all_zeros_takes_no_part_unless_it_is_required():
    rare = z_scores(np.where(noise(600, 1, 4) > 1.4, 1 + noise(600, 1, 5) / 9, 0))
    rows = rows_of(np.hstack([groups(), rare]))
    assert study_of(rows).columns.roles[-1] is Role.MOSTLY_ONE_VALUE
    assert Study(rows, np.ones(5, bool)).columns.used.all()


def test_real_groups_have_the_best_merit_and_valleys():
    study = study_of(rows_of(groups()))
    assert study.merits([2, 3, 4, 5])[0].argmax() == 1
    assert study.has_groups(3)
    assert study.has_natural_groups(3)
