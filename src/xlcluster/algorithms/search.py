"""The search for the centroids with the least inertia.

A large table is searched on a sample, and the best results then compete on ever more rows.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, pairwise

import numpy as np

from xlcluster.algorithms.compiled import in_parallel
from xlcluster.algorithms.distances import as_blocks, assign_rows
from xlcluster.algorithms.lloyd import converge, new_fit
from xlcluster.algorithms.moves import descend
from xlcluster.algorithms.rows import WeightedPoints, weighted_sample
from xlcluster.algorithms.trials import POLISHED_ROWS, Candidate, Effort, run_trials
from xlcluster.arrays import Floats

SEARCHES = 2  # independent of the thread count, as the answer must be
ROUGH_ROWS, SAMPLE_ROWS = 2000, 20_000
ROWS_FOR_ONE_COLUMN, ROWS_FOR_EACH_CLUSTER = 1000, 500  # that a sample needs
GROWTH = 5  # of the sample, from one heat of the competition to the next
HEAT_ROWS = 300_000  # a heat takes as many finalists as come to so many rows in all
REFINED, REFINED_TOLERANCE = 4, 2e-6  # finalists, where the search was on the whole table
SAME_POSITION = 0.02  # of a row's mean squared distance from its centroid
CHEAP_VALUES, CHEAP_COLUMNS = 12_000, 15  # a table within these gets more trials
PATIENCE, MOST_TRIALS = 9, 24  # for each search, on a table that is neither cheap nor dear
SINGLE_PRECISION_RANGE = 1e-10, 1e15  # of the largest value
RESOLVED = 1e-7  # of the rows' sum of squares: in single precision, a smaller inertia is blurred


def best_centroids(table: WeightedPoints, k: int, random: np.random.Generator) -> Floats:
    """Centroids in the best optimum reached, which a few more rounds may still refine."""
    tables = _samples(table, k, random)
    effort = _effort(tables[0], k, sampled=len(tables) > 1)
    seeds = random.integers(2**32, size=SEARCHES).tolist()
    candidates, blocks = _search(tables[0], k, effort, seeds)
    if len(tables) == 1 and len(table.points) > POLISHED_ROWS:  # trials stop short of the optimum
        finalists = _finalists(candidates, table, REFINED)
        candidates = _compete(partial(_refined, table, blocks), finalists, table)
    for smaller, larger in pairwise(tables):
        finalists = _finalists(candidates, smaller, max(2, HEAT_ROWS // len(larger.points)))
        if len(finalists) == 1 and larger is table:
            break
        candidates = _compete(partial(_nearly_converged, larger), finalists, larger)
    return candidates[0].centroids


def rough_centroids(table: WeightedPoints, k: int, seed: int, trials: int) -> Floats:
    """The best of a few trials."""
    candidates, _ = _search(table, k, Effort(trials, trials, 1.0), [seed % 2**32])
    return candidates[0].centroids


def _samples(table: WeightedPoints, k: int, random: np.random.Generator) -> list[WeightedPoints]:
    """Ever larger samples, then the table. Rows far from a rough clustering, or in a small cluster
    of it, are drawn more often and weigh less, so that five far rows in a million are not lost."""
    tables, (rows, columns) = [table], table.points.shape
    needed = max(ROWS_FOR_ONE_COLUMN * columns**1.5, ROWS_FOR_EACH_CLUSTER * k, ROUGH_ROWS)
    enough = min(needed, SAMPLE_ROWS)
    if rows <= 1.5 * enough:
        return tables
    few = _drawn(table, table.weights, ROUGH_ROWS, random)[0]
    rough = rough_centroids(few, k, int(random.integers(2**32)), trials=1)
    labels, squares = assign_rows(table.points, rough)
    squares *= table.weights
    importance = table.weights / (k * np.bincount(labels, table.weights))[labels]
    importance += squares / (squares.sum() or 1)
    heats = max(1, round(np.log(rows / enough) / np.log(GROWTH)))
    for size in np.geomspace(rows, enough, heats + 1)[1:]:
        sample, importance = _drawn(tables[0], importance, int(size), random)
        tables.insert(0, sample)
    return tables


def _drawn(
    table: WeightedPoints, importance: Floats, size: int, random: np.random.Generator
) -> tuple[WeightedPoints, Floats]:
    rows, stands_for = weighted_sample(importance, size, random)
    sample = WeightedPoints(table.points.take(rows, axis=0), table.weights[rows] * stands_for)
    return sample, importance[rows] * stands_for


def _search(
    table: WeightedPoints, k: int, effort: Effort, seeds: list[int]
) -> tuple[list[Candidate], Floats]:
    """Every optimum that the trials reach, best first, and the blocks that they were run on.

    Single precision is twice as fast, and picks the same optimum unless the clusters are tiny
    beside the distances between them.
    """
    (low, high), squares = SINGLE_PRECISION_RANGE, np.einsum("ij,ij->i", table.points, table.points)
    fits_single = low < np.sqrt(squares.max()) < high
    work = 10 * table.points.size * k * effort.patience
    for precision in (np.float32, np.float64) if fits_single else (np.float64,):
        blocks = as_blocks(table.points, precision=precision)
        searches = in_parallel(partial(run_trials, table, blocks, k, effort), seeds, work)
        candidates = _best_first(chain(*searches))
        if k >= len(squares) or candidates[0].inertia > RESOLVED * (squares * table.weights).sum():
            break
    return candidates, blocks


def _effort(table: WeightedPoints, k: int, sampled: bool) -> Effort:
    """Trials are cheap on a small table, and dear on a wide one or for many clusters. The figures
    come from measuring how often each effort misses the best known optimum."""
    rows, columns = table.points.shape
    cheapness = np.clip((CHEAP_VALUES / (rows * max(columns, 4))) ** 0.7, 1, 8)
    patience = int(max((4.2 + min(k, 10) / 3) * cheapness, PATIENCE))
    affordable = min(MOST_TRIALS, 6 + 350 / k) * min(CHEAP_COLUMNS / columns, 1)
    sampling_noise = 0.3 / rows**0.5 if sampled else 0  # on a sample, the second best may be best
    return Effort(patience, int(max(1.25 * patience, affordable)), 1.001 + sampling_noise)


def _finalists(candidates: list[Candidate], sample: WeightedPoints, most: int) -> list[Floats]:
    """The different optima that are within the sample's noise of the best."""
    best = candidates[0].inertia
    same_position = SAME_POSITION * best / sample.weights.sum()
    finalists = [candidates[0].centroids]
    for inertia, centroids in candidates[1:]:
        if len(finalists) == most or inertia > best * (1 + len(sample.points) ** -0.5):
            break
        if all(assign_rows(centroids, other)[1].max() > same_position for other in finalists):
            finalists.append(centroids)
    return finalists


def _compete(
    run: Callable[[Floats], Candidate], finalists: list[Floats], table: WeightedPoints
) -> list[Candidate]:
    return _best_first(in_parallel(run, finalists, work=10 * table.points.size))


def _refined(table: WeightedPoints, blocks: Floats, centroids: Floats) -> Candidate:
    fit = new_fit(table, len(centroids), blocks.dtype)
    return Candidate(descend(fit, blocks, centroids, REFINED_TOLERANCE, np.inf), centroids)


def _nearly_converged(table: WeightedPoints, centroids: Floats) -> Candidate:
    fit = new_fit(table, len(centroids))
    return Candidate(converge(fit, centroids, few=len(table.points) // 1000), centroids)


def _best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: candidate.inertia)
