"""Whether the segments deserve trust, in one of three verdicts."""

from typing import Literal, NamedTuple

import numpy as np

from xlcluster.algorithms.limits import MAX_MIXTURE_COLUMNS
from xlcluster.algorithms.mixture.screening import is_structureless
from xlcluster.algorithms.mixture.study import SEARCH_ROWS
from xlcluster.algorithms.trust import better_linkage, stability
from xlcluster.arrays import Floats
from xlcluster.preparing.recipe import Prepared
from xlcluster.progress import announce
from xlcluster.segmenting.methods.contract import NOISE, Fitted, Fitter
from xlcluster.segmenting.methods.mixture_columns import rows_of

FEW_ROWS = 30  # with fewer, neither gaps nor ties between columns would show
UNRELIABLE, STABLE = 0.6, 0.75  # the usual bounds on the mean Jaccard overlap

Kind = Literal["natural groups", "a useful division of a continuum", "too unstable to act on"]


class Verdict(NamedTuple):
    kind: Kind
    stability: Floats  # for each segment
    better: tuple[str, int] | None  # a linkage and k that fit the data's shape where k-means fails
    is_arbitrary: bool  # the rows are like random numbers, so other cuts would do as well


def judge(fitter: Fitter, fitted: Fitted) -> Verdict:
    announce("Testing whether the segments hold up")
    prepared = fitter.prepared
    overlaps = stability(
        prepared.points, fitted.labels, fitter.recluster, fitter.seed, prepared.weights
    )
    in_cluster = fitted.labels != NOISE
    rows, labels = prepared.only(in_cluster), fitted.labels[in_cluster]
    better = better_linkage(rows.points, labels) if fitter.assumes_round_clusters else None
    all_reliable = not better and overlaps.min() >= UNRELIABLE
    kind: Kind = "a useful division of a continuum"
    if np.average(overlaps[labels] < UNRELIABLE, weights=rows.weights) >= 0.5:
        kind = "too unstable to act on"
    elif all_reliable and fitter.has_gaps(fitted):
        kind = "natural groups"
    return Verdict(kind, overlaps, better, kind != "natural groups" and _is_like_noise(rows))


def _is_like_noise(prepared: Prepared) -> bool:
    """One column cut into bands is never arbitrary."""
    if not 2 <= len(prepared.recipe.clustered) <= MAX_MIXTURE_COLUMNS:
        return False
    sample = rows_of(prepared).distinct().sample(SEARCH_ROWS, 0)
    return sample.evidence >= FEW_ROWS and is_structureless(sample)


def stability_word(overlap: float) -> str:
    return "Stable" if overlap >= STABLE else "Fair" if overlap >= UNRELIABLE else "Unreliable"
