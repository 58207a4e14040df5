"""The columns that a mixture is given: screened first, then checked against trial fits."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.mixture.blas import one_blas_thread
from xlcluster.algorithms.mixture.rows import MixedRows
from xlcluster.algorithms.mixture.screening import differing, mostly_one_value, screen
from xlcluster.algorithms.mixture.search import MixtureSearch
from xlcluster.arrays import Floats, Ints, Mask

TRIAL_KS = (4, 2, 6)
# The share of a category's entropy that the segments explain: with it they copy it, and without it
# they would have little to do with it.
COPIED, UNSUPPORTED = 0.9, 0.6
MOST_TAKEOVERS = 3


class Role(Enum):
    TELLING = auto()
    UNRELATED = auto()  # to the columns that take part
    MOSTLY_ONE_VALUE = auto()
    TAKES_OVER = auto()  # the segments would be its levels, and the other columns do not agree


class ColumnChoice(NamedTuple):
    roles: list[Role]
    twins: Mask  # [column, column]
    search: MixtureSearch  # of the telling columns

    @property
    def used(self) -> Mask:
        return np.array([role is Role.TELLING for role in self.roles])


@one_blas_thread()
def choose_columns(rows: MixedRows, required: Mask, seed: int) -> ColumnChoice:
    """`rows` are distinct, and a sample. The choice does not depend on the k that is then asked."""
    telling, twins = screen(rows)
    sparse = mostly_one_value(rows) & ~required
    used, taking_over = (telling | required) & ~sparse, np.zeros(rows.columns, bool)
    if used.sum() < 2:  # then take all the numbers or, if there are none, all the categories
        used |= ~sparse & (np.arange(rows.columns) < (rows.numbers.shape[1] or rows.columns))

    def search_of(columns: Mask) -> MixtureSearch:
        votes = 1 / twins[np.ix_(columns, columns)].sum(axis=1)  # twins share one vote
        return MixtureSearch(rows.select(columns), votes, seed)

    search = search_of(used)
    if not (used | sparse).all():
        missed = differing(rows, search.fit(TRIAL_KS[0]).labels) & ~(used | sparse)
        if missed.any():
            used |= missed
            search = search_of(used)
    for _ in range(MOST_TAKEOVERS if used[: rows.numbers.shape[1]].any() else 0):
        for k, column in _copied(rows, search, used & ~required):
            family = twins[column] & used & ~required
            without = search_of(used & ~family)
            if explained_entropy(rows, without.fit(k).labels)[column] < UNSUPPORTED:
                search, used, taking_over = without, used & ~family, taking_over | family
                break
        else:
            break
    roles = np.full(rows.columns, Role.UNRELATED)
    roles[used], roles[sparse] = Role.TELLING, Role.MOSTLY_ONE_VALUE
    roles[taking_over] = Role.TAKES_OVER
    return ColumnChoice(roles.tolist(), twins, search)


def explained_entropy(rows: MixedRows, labels: Ints) -> Floats:
    """For each column, the share of its entropy that the labels explain; 0 for a number."""
    counts = ((np.unique(labels)[:, None] == labels) * rows.weights) @ rows.indicators.T + 1e-12

    def entropies(counts: Floats) -> Floats:
        surprises = -(counts * np.log(counts / rows.category_totals(counts))).sum(axis=0)
        return np.bincount(rows.category_of_level, surprises).astype(float)

    explained = 1 - (entropies(counts) + 1e-6) / (entropies(counts.sum(axis=0)[None]) + 1e-6)
    return np.append(np.zeros(rows.numbers.shape[1]), explained)


def _copied(rows: MixedRows, search: MixtureSearch, candidates: Mask) -> list[tuple[int, int]]:
    """Each trial k whose segments copy one of these categories, with that column."""
    copied = []
    for k in TRIAL_KS if candidates[rows.numbers.shape[1] :].any() else ():
        explained = explained_entropy(rows, search.fit(k).labels) * candidates
        if explained.max() > COPIED:
            copied.append((k, int(explained.argmax())))
    return copied
