"""Trials of k-means on a few thousand rows.

k-means stops in whichever optimum is nearest to its start, so many starts are tried: fresh ones
from k-means++, and Fritzke's breathing, which adds centroids to the best so far and merges as many
away again.
"""

from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.compiled import kernel, step
from xlcluster.algorithms.distances import copy_row
from xlcluster.algorithms.lloyd import MAX_ROUNDS, Fit, new_fit
from xlcluster.algorithms.moves import descend, least_weight, merge_cheapest, polish
from xlcluster.algorithms.rows import WeightedPoints
from xlcluster.algorithms.seeding import Seeding, add_centroids, new_seeding
from xlcluster.arrays import Floats

TOLERANCE = 2e-4  # a smaller gain in inertia is no progress
BREATH_TOLERANCE = 20 * TOLERANCE  # the added centroids need only find their rough places
AGREEMENT = 1.003  # the trials may end once two fresh starts come this near to the best
UNANIMITY = 1.0005  # and in half the time, if all of them come this near
POLISHED_ROWS = 1000  # beyond this, single rows hardly move a centroid
SMALL_CLUSTER = 0.05  # of the mean size; in such a cluster they still do
SHORT_POLISH = 4  # passes


class Effort(NamedTuple):
    patience: int  # the trials with no gain after which they may end
    most: int  # trials in all
    slack: float  # a trial is abandoned if it cannot come within this multiple of the best


class Candidate(NamedTuple):
    inertia: float
    centroids: Floats


class _Results(NamedTuple):
    centroids: Floats  # [trial, cluster, column], with room for a breath
    inertias: Floats


def run_trials(
    table: WeightedPoints, blocks: Floats, k: int, effort: Effort, seed: int
) -> list[Candidate]:
    """The optimum that each trial reaches. `blocks` hold the table's rows."""
    room = np.zeros((effort.most, 2 * k, table.points.shape[1]))
    results = _Results(room, np.full(effort.most, np.inf))
    fit = new_fit(table, 2 * k, blocks.dtype)
    done = _run_trials(fit, blocks, new_seeding(fit, blocks), k, effort, seed, results)
    return [Candidate(results.inertias[trial], room[trial, :k]) for trial in range(done)]


@kernel
def _run_trials(
    fit: Fit, blocks: Floats, seeding: Seeding, k: int, effort: Effort, seed: int, results: _Results
) -> int:
    """Fill `results` until trials bring no more gain. Returns their number."""
    np.random.seed(seed)  # each thread has its own generator
    inertias, best, last_gain = results.inertias, 0, 0
    for trial in range(effort.most):
        breath = 0  # the centroids to add and merge away: most often a few, at most k
        if not _is_fresh(trial, k):
            breath = min(1 + int(np.random.random() ** 2 * k), len(fit.points) - k)
        centroids = results.centroids[trial, :k]
        with_breath = results.centroids[trial, : k + breath]
        # A fresh start gets one breath of its own, in case the best so far is a dead end.
        base = trial - 1 if trial > 2 and _is_fresh(trial - 1, k) else best
        for cluster in range(k):
            copy_row(results.centroids[base], cluster, centroids, cluster)
        add_centroids(fit, blocks, with_breath, k if breath else 0, seeding)
        if breath:
            descend(fit, blocks, with_breath, BREATH_TOLERANCE, np.inf)
            merge_cheapest(fit, with_breath, k)
        inertia = descend(fit, blocks, centroids, TOLERANCE, inertias[best] * effort.slack)
        is_small = len(fit.points) <= POLISHED_ROWS
        if is_small or least_weight(fit, k) < SMALL_CLUSTER * len(fit.points) / k:
            inertia = polish(fit, blocks, centroids, MAX_ROUNDS if is_small else SHORT_POLISH)
        if inertia < inertias[best] * (1 - TOLERANCE):
            last_gain = trial
        if inertia < inertias[best]:
            best = trial
        inertias[trial] = inertia
        if _may_end(inertias[: trial + 1], best, k, trial - last_gain, effort.patience):
            return trial + 1
    return effort.most


@step
def _is_fresh(trial: int, k: int) -> bool:
    """Whether a trial starts afresh. With many clusters that rarely pays, so more are breaths."""
    return trial < 2 or trial % max(3, k // 3) == 0


@step
def _may_end(inertias: Floats, best: int, k: int, since_gain: int, patience: int) -> bool:
    agreeing, is_unanimous = 0, True
    for trial in range(len(inertias)):
        if _is_fresh(trial, k):
            agreeing += inertias[trial] <= inertias[best] * AGREEMENT
            is_unanimous &= inertias[trial] <= inertias[best] * UNANIMITY
    return agreeing >= 2 and since_gain >= (patience / 2 if is_unanimous else patience)
