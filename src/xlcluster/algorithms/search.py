"""The search for the centroids with the least inertia.

k-means stops in whichever optimum is nearest to its start, so many starts are tried: fresh ones
from k-means++, and Fritzke's breathing, which adds centroids to the best so far and merges as many
away again. Large tables are searched on a sample, and the best results compete on ever more rows.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.compiled import in_parallel, kernel, step
from xlcluster.algorithms.distances import as_blocks, assign_rows
from xlcluster.algorithms.lloyd import MAX_ROUNDS, Fit, converge, new_fit
from xlcluster.algorithms.moves import (
    add_centroids,
    copy_row,
    descend,
    least_weight,
    merge_cheapest,
    polish,
)
from xlcluster.algorithms.rows import weighted_sample
from xlcluster.arrays import Floats

SEARCHES = 2  # independent of the thread count, as the answer must be
SAMPLE_ROWS = 20_000
GROWTH = 5  # of the sample, from one heat of the competition to the next
CHEAP_VALUES, CHEAP_COLUMNS = 12_000, 15  # a table within these gets more trials
POLISHED_ROWS = 1000  # beyond this, single rows hardly move a centroid
TOLERANCE = 2e-4  # a smaller gain in inertia is no progress
AGREEMENT = 1.003  # a search may end once two fresh starts come this near to its best


class WeightedPoints(NamedTuple):
    points: Floats
    weights: Floats


class Effort(NamedTuple):
    patience: int  # the trials with no gain after which a search may end
    most: int  # trials in all
    slack: float  # a trial is abandoned if it cannot come within this multiple of the best


class Candidate(NamedTuple):
    inertia: float
    centroids: Floats


def best_centroids(table: WeightedPoints, k: int, random: np.random.Generator) -> Floats:
    """Centroids in the best optimum reached, which a few more rounds may still refine."""
    tables = _samples(table, k, random)
    candidates = _search(tables[0], k, random, sampled=len(tables) > 1)
    if len(tables) == 1 and len(table.points) > POLISHED_ROWS:  # trials stop short of the optimum
        candidates = _compete(_finalists(candidates, table, most=4), table)
    for smaller, larger in pairwise(tables):
        finalists = _finalists(candidates, smaller, most=max(2, 300_000 // len(larger.points)))
        if len(finalists) == 1 and larger is table:
            break
        candidates = _compete(finalists, larger)
    return candidates[0].centroids


def rough_centroids(table: WeightedPoints, k: int, seed: int, trials: int) -> Floats:
    """The best of a few trials."""
    candidates = _trials(
        table, as_blocks(table.points), k, seed % 2**32, Effort(trials, trials, 1.0)
    )
    return _best_first(candidates)[0].centroids


def _samples(table: WeightedPoints, k: int, random: np.random.Generator) -> list[WeightedPoints]:
    """Ever larger samples, then the table. Rows far from a rough clustering, or in a small cluster
    of it, are drawn more often and weigh less, so that five far rows in a million are not lost."""
    tables, (rows, columns) = [table], table.points.shape
    enough = min(max(2000 * columns**2, 200 * k), SAMPLE_ROWS)  # few columns need fewer rows
    if rows <= 1.5 * enough:
        return tables
    few = _drawn(table, table.weights, 2000, random)[0]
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
    table: WeightedPoints, k: int, random: np.random.Generator, sampled: bool
) -> list[Candidate]:
    """Every optimum that the searches reach, best first."""
    (rows, columns), blocks = table.points.shape, as_blocks(table.points)
    effort = _effort(rows, columns, k, sampled)
    searches = in_parallel(
        lambda seed: _trials(table, blocks, k, seed, effort),
        random.integers(2**32, size=SEARCHES).tolist(),
        work=10 * table.points.size * k * effort.patience,
    )
    return _best_first([candidate for search in searches for candidate in search])


def _effort(rows: int, columns: int, k: int, sampled: bool) -> Effort:
    """Trials are cheap on a small table, and dear on a wide one or for many clusters. The figures
    come from measuring how often each effort misses the best known optimum."""
    cheapness = np.clip((CHEAP_VALUES / (rows * max(columns, 4))) ** 0.7, 1, 8)
    patience = int((4.2 + min(k, 10) / 3) * cheapness)
    affordable = min(18 + 2 * k, 12 + 260 / k) * min(CHEAP_COLUMNS / columns, 1)
    sampling_noise = 0.3 / rows**0.5 if sampled else 0  # on a sample, the second best may be best
    return Effort(patience, int(max(1.25 * patience, affordable)), 1.001 + sampling_noise)


def _trials(
    table: WeightedPoints, blocks: Floats, k: int, seed: int, effort: Effort
) -> list[Candidate]:
    rows, columns = table.points.shape
    results, inertias = np.zeros((effort.most, 2 * k, columns)), np.full(effort.most, np.inf)
    fit, scratch = new_fit(*table, 2 * k), np.empty((2, rows))
    done = _run_trials(fit, blocks, k, seed, effort, results, inertias, scratch)
    return [Candidate(inertias[trial], results[trial, :k]) for trial in range(done)]


@kernel
def _run_trials(
    fit: Fit,
    blocks: Floats,
    k: int,
    seed: int,
    effort: Effort,
    results: Floats,
    inertias: Floats,
    scratch: Floats,
) -> int:
    """Fill `results` and `inertias` until trials bring no more gain. Returns their number."""
    np.random.seed(seed)  # each thread has its own generator
    best = last_gain = 0
    for trial in range(len(results)):
        breath = 0  # the centroids to add and merge away: most often a few, at most k
        if not _is_fresh(trial, k):
            breath = min(1 + int(np.random.random() ** 2 * k), len(fit.points) - k)
        centroids, with_breath = results[trial, :k], results[trial, : k + breath]
        # A fresh start gets one breath of its own, lest the best so far be a dead end.
        base = trial - 1 if trial > 2 and _is_fresh(trial - 1, k) else best
        for cluster in range(k):
            copy_row(results[base], cluster, centroids, cluster)
        add_centroids(fit, blocks, with_breath, k if breath else 0, scratch)
        if breath:
            descend(fit, blocks, with_breath, 20 * TOLERANCE, np.inf)
            merge_cheapest(fit, with_breath, k, scratch[0])
        inertia = descend(fit, blocks, centroids, TOLERANCE, inertias[best] * effort.slack)
        small = len(fit.points) <= POLISHED_ROWS
        if small or least_weight(fit, k) < len(fit.points) / (20 * k):  # or one cluster is small
            inertia = polish(fit, blocks, centroids, MAX_ROUNDS if small else 4)
        if inertia < inertias[best] * (1 - TOLERANCE):
            last_gain = trial
        if inertia < inertias[best]:
            best = trial
        inertias[trial] = inertia
        if trial - last_gain >= effort.patience and _fresh_starts_agree(inertias, best, k):
            return trial + 1
    return len(results)


@step
def _is_fresh(trial: int, k: int) -> bool:
    """Whether a trial starts afresh. With many clusters that rarely pays, so more are breaths."""
    return trial < 2 or trial % max(3, k // 3) == 0


@step
def _fresh_starts_agree(inertias: Floats, best: int, k: int) -> bool:
    agreeing = 0
    for trial in range(len(inertias)):
        agreeing += _is_fresh(trial, k) and inertias[trial] <= inertias[best] * AGREEMENT
    return agreeing >= 2


def _finalists(candidates: list[Candidate], sample: WeightedPoints, most: int) -> list[Floats]:
    """The different optima that are within the sample's noise of the best."""
    best = candidates[0].inertia
    same_position = 0.02 * best / sample.weights.sum()
    finalists = [candidates[0].centroids]
    for inertia, centroids in candidates[1:]:
        if len(finalists) == most or inertia > best * (1 + len(sample.points) ** -0.5):
            break
        if all(assign_rows(centroids, other)[1].max() > same_position for other in finalists):
            finalists.append(centroids)
    return finalists


def _compete(finalists: list[Floats], table: WeightedPoints) -> list[Candidate]:
    def run(centroids: Floats) -> Candidate:
        fit = new_fit(*table, len(centroids))
        return Candidate(converge(fit, centroids, few=len(table.points) // 1000), centroids)

    return _best_first(in_parallel(run, finalists, work=10 * table.points.size))


def _best_first(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: candidate.inertia)
