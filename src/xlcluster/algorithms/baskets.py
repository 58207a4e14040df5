"""Patterns in who buys what: whether any beat chance, which items go together, how many kinds.

Purchases are three arrays: each one's buyer and item, numbered from 0, and its weight.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from xlcluster.algorithms.geometry import numbered_from_zero
from xlcluster.algorithms.kmeans import kmeans, kmeans_sweep
from xlcluster.arrays import Floats, Ints, Mask

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_PATTERNS = 12
SAMPLE_PURCHASES = 60_000  # enough to judge by, in a few hundredths of a second
PURCHASES_PER_ITEM = 30  # in that sample, if there are so many items that it must be larger
SAMPLE_BUYERS = 2_000
MOST_SHUFFLES = 8
BEYOND_CHANCE = 1.04  # times the strongest pattern in shuffled purchases
POWER_STEPS = 6
GROUPS_WITH_NO_PATTERN = 6
# Buyers of one kind still differ, so a hundred purchases say little more than this many.
TELLING_PURCHASES = 30
LEAST_GAIN = 0.04  # of all that kinds explain, for one more kind to be worth having
EM_STEPS = 15


class Baskets(NamedTuple):
    buyers: Ints
    items: Ints
    weights: Floats

    def shares(self, buyer_count: int, item_count: int) -> Floats:
        """Each buyer's mix as a row that sums to 1; NaN for one with no purchases."""
        cells = self.buyers * item_count + self.items
        totals = np.bincount(cells, self.weights, buyer_count * item_count)
        totals = totals.reshape(buyer_count, item_count)
        with np.errstate(invalid="ignore"):
            return np.asarray(totals / totals.sum(axis=1, keepdims=True))

    def only(self, kept: Mask) -> "Baskets":
        return Baskets(self.buyers[kept], self.items[kept], self.weights[kept])

    def sample(self, purchases: int) -> "Baskets":
        """About this many, in whole baskets. Each buyer's weights are scaled to a mean of 1."""
        buyers = numbered_from_zero(self.buyers)
        step = -(-len(buyers) // purchases)
        buyers, items, weights = self._replace(buyers=buyers).only(buyers % step == 0)
        buyers //= step
        mean_weights = np.bincount(buyers, weights) / np.bincount(buyers)
        return Baskets(buyers, items, weights / mean_weights[buyers])


class Patterns(NamedTuple):
    real: int  # how many are stronger than chance
    strength: float  # of the strongest, as a multiple of chance's
    item_points: Floats  # items that the same buyers buy point the same way


def find_patterns(baskets: Baskets, item_count: int, is_cycle: bool = False) -> Patterns:
    """Parallel analysis: the singular values of the mixes, against those of shuffled purchases.

    In a cycle, such as the months, an item is much like its neighbours.
    """
    size = max(SAMPLE_PURCHASES, PURCHASES_PER_ITEM * item_count)
    sample, random = baskets.sample(size), np.random.RandomState(0)
    strengths, directions = _decompose(_root_shares(sample, item_count, is_cycle))
    by_chance = 1e-9
    # Chance varies less in a large sample, which so needs fewer shuffles.
    for _ in range(np.clip(SAMPLE_PURCHASES // len(sample.items), 1, MOST_SHUFFLES)):
        shuffled = sample._replace(buyers=random.permutation(sample.buyers))
        by_chance = max(by_chance, _decompose(_root_shares(shuffled, item_count, is_cycle))[0][0])
    count = int(np.sum(strengths > BEYOND_CHANCE * by_chance))
    kept = count or len(strengths)
    return Patterns(count, strengths[0] / by_chance, directions[:, :kept] * strengths[:kept])


def _decompose(matrix: "csr_array") -> tuple[Floats, Floats]:
    """The leading singular values and item directions of the mixes, by power iteration."""
    item_count = matrix.shape[1]
    transposed, width = matrix.T.tocsr(), min(1 + MOST_PATTERNS, item_count)
    directions = np.random.RandomState(0).standard_normal((item_count, width))
    for _ in range(POWER_STEPS):
        directions = np.linalg.qr(transposed @ (matrix @ directions))[0]
    scores = matrix @ directions
    squares, rotation = np.linalg.eigh(scores.T @ scores)
    # The strongest is what everyone buys, and tells nobody apart.
    return np.sqrt(np.maximum(squares[-2::-1], 0)), directions @ rotation[:, -2::-1]


def _root_shares(baskets: Baskets, item_count: int, is_cycle: bool) -> "csr_array":
    """Square roots even out the noise of large and small shares. Best-sellers are toned down."""
    from scipy.sparse import csr_array

    buyers, items, weights = baskets
    # A short history is mostly noise, so it weighs less.
    worth = _effective_purchases(np.bincount(buyers))
    shares = weights * (worth / np.bincount(buyers, weights))[buyers]
    matrix = csr_array((shares, (buyers, items)), shape=(buyers.max() + 1, item_count))
    if is_cycle:
        each = np.eye(item_count)
        matrix = matrix @ csr_array(2 * each + np.roll(each, 1, 0) + np.roll(each, -1, 0))
    popularity: Floats = matrix.sum(axis=0)
    matrix.data = np.sqrt(matrix.data) / popularity[matrix.indices] ** 0.25
    return matrix


def _effective_purchases(purchases: Floats | Ints) -> Floats:
    return np.asarray(purchases / (1 + purchases / TELLING_PURCHASES))


def group_items(baskets: Baskets, patterns: Patterns) -> Ints:
    """A group for each item, from 0; or -1 for one that is not in these baskets."""
    lengths = np.linalg.norm(patterns.item_points, axis=1)
    known = lengths > 1e-9 * lengths.max()
    points = (patterns.item_points[known] / lengths[known, None]).round(9)
    count = min(
        patterns.real + 1 if patterns.real else GROUPS_WITH_NO_PATTERN,
        len(np.unique(points, axis=0)),
    )
    groups = np.full(len(lengths), -1)
    groups[known] = kmeans(points, count).labels
    # An item too rare for the sample joins the group that its buyers buy most of.
    unseen = baskets.only(~known[baskets.items])
    seen = baskets._replace(items=groups[baskets.items]).only(known[baskets.items])
    mixes = np.nan_to_num(seen.shares(baskets.buyers.max() + 1, count))
    votes = np.zeros((len(groups), count))
    np.add.at(votes, unseen.items, mixes[unseen.buyers])
    groups[unseen.items] = votes.argmax(axis=1)[unseen.items]
    return groups


def count_kinds(baskets: Baskets, item_count: int, most: int) -> int | None:
    """How many kinds of buyer a mixture of multinomials finds; None for one, or over `most`.

    The silhouette would miss those who buy a bit of everything, as they lie between the others.
    """
    purchases_each = len(baskets.buyers) // int(np.count_nonzero(np.bincount(baskets.buyers)))
    sample = baskets.sample(SAMPLE_BUYERS * purchases_each)
    buyers, _, weights = sample
    shares = sample.shares(buyers.max() + 1, item_count)
    purchases = np.bincount(buyers, weights) ** 2 / np.bincount(buyers, weights**2)
    counts = shares * _effective_purchases(purchases)[:, None]
    ks = list(range(2, min(most + 1, len(np.unique(shares, axis=0))) + 1))
    if not ks:
        return None
    starts = [
        np.zeros(len(shares), int),
        *(fit.labels for fit in kmeans_sweep(np.sqrt(shares), ks)),
    ]
    fits = np.maximum.accumulate([_log_likelihood(counts, labels) for labels in starts])
    penalty = max(item_count * np.log(len(shares)) / 2, LEAST_GAIN * (fits[-1] - fits[0]))  # BIC's
    best = 1 + int(np.argmax(fits - penalty * np.arange(len(fits))))
    return best if 2 <= best <= most else None


def _log_likelihood(counts: Floats, labels: Ints) -> float:
    memberships = np.eye(labels.max() + 1)[labels]
    for _ in range(EM_STEPS):
        mixes = memberships.T @ counts + 0.5
        logs = counts @ np.log(mixes / mixes.sum(axis=1, keepdims=True)).T
        logs += np.log(memberships.mean(axis=0) + 1e-12)
        totals = np.logaddexp.reduce(logs, axis=1)
        memberships = np.exp(logs - totals[:, None])
    return float(totals.sum())
