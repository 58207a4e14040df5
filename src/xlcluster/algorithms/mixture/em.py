"""Fitting a mixture is the lesson's loop made soft: assign, move, repeat.

Assigning shares each row among the segments. Moving sets each segment's mean, spread and chances
to those of its share of the rows. Statisticians call the two steps expectation and maximisation.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.mixture.blanks import add_expected
from xlcluster.algorithms.mixture.model import Assignment, Mixture, assign
from xlcluster.algorithms.mixture.rows import MixedRows
from xlcluster.arrays import Floats, Ints

TAILS = 12.0  # degrees of freedom; with lighter tails, a halo of odd rows becomes a segment
LEAST_BLUR = 0.02
LUMP_SHARE, LUMP_BLUR = 0.1, 0.5  # a value that more rows hold adds so much of its share as blur
PRIOR_LEVEL_ROWS = 0.5  # for each level, so that no chance is 0
PRIOR_SPREAD_VALUES = 10  # of the common spread, so that a small segment cannot shrink to a point
MAX_ROUNDS = 60
TOLERANCE = 5e-4  # a smaller gain in log-likelihood a row is no progress
PRIOR_UNRELATED_ROWS = 0.3  # for each column: with few rows, much of a correlation is chance


class MixtureFit(NamedTuple):
    mixture: Mixture
    assignment: Assignment
    log_likelihood: float  # a row, on average

    @property
    def labels(self) -> Ints:
        return np.asarray(self.assignment.memberships.argmax(axis=0))

    @property
    def is_whole(self) -> bool:
        """Whether every segment is the likeliest for some row."""
        return bool(np.bincount(self.labels, minlength=len(self.mixture.shares)).all())


class Estimator:
    """Fits mixtures to one set of rows. `votes` says how much each column counts."""

    def __init__(self, rows: MixedRows, votes: Floats) -> None:
        self.rows, self.total = rows, float(rows.weights.sum())
        self.number_votes, category_votes = np.split(votes, [rows.numbers.shape[1]])
        self.level_votes = category_votes[rows.category_of_level]

    @cached_property
    def blur(self) -> Floats:
        """Without it, a segment would form on any value that many rows share, such as 0."""
        lumps = np.array([commonest_share(c, self.rows.weights) for c in self.rows.numbers.T])
        return np.asarray(LEAST_BLUR + LUMP_BLUR * lumps * (lumps > LUMP_SHARE))

    @cached_property
    def level_shares(self) -> Floats:
        counts = self.rows.indicators @ self.rows.weights + 1e-9  # a sample may lack a level
        return counts / self.rows.category_totals(counts)

    @cached_property
    def _prior_counts(self) -> Floats:
        levels = self.rows.levels[self.rows.category_of_level]
        return np.asarray(PRIOR_LEVEL_ROWS * levels * np.maximum(self.level_shares, 1e-4))

    def start(self, labels: Ints, k: int) -> Mixture:
        """The mixture whose segments are these clusters, with each blank at its cluster's mean."""
        rows, memberships = self.rows, (np.arange(k)[:, None] == labels) * 1.0
        masses = memberships * rows.weights
        means = masses @ rows.filled.T / (masses @ np.isfinite(rows.numbers) + 1e-9)
        expected = np.ascontiguousarray(means.T[rows.blanks.columns])
        squares = np.broadcast_to(rows.known, memberships.shape)  # every row is typical, so far
        remaining = np.zeros((len(rows.filled), len(rows.filled)))
        return self.move(
            Assignment(memberships, rows.known, squares, expected, remaining), np.ones(k)
        )

    def converge(self, mixture: Mixture, rounds: int = MAX_ROUNDS) -> MixtureFit:
        """Assign, move and repeat, until a round gains next to nothing."""
        fit = self.score(mixture)
        for _ in range(rounds):
            before, fit = fit, self.score(self.move(fit.assignment, fit.mixture.spreads))
            if abs(fit.log_likelihood - before.log_likelihood) < TOLERANCE:
                break
        return fit

    def score(self, mixture: Mixture) -> MixtureFit:
        assignment = assign(mixture, self.rows)
        return MixtureFit(mixture, assignment, float(self.mean(assignment.log_likelihoods)))

    def mean(self, of_rows: Floats) -> Floats:
        """The weighted mean along the last axis."""
        return of_rows @ self.rows.weights / self.total

    def move(self, assignment: Assignment, spreads: Floats) -> Mixture:
        rows = self.rows
        masses = assignment.memberships * rows.weights
        shares = (masses.sum(axis=1) + 1) / (self.total + len(masses))
        chances = masses @ rows.indicators.T + self._prior_counts
        chances /= rows.category_totals(chances)
        # Heavy tails: the farther a row is from a segment, the less it pulls.
        pulls = masses / (TAILS + assignment.squares)
        pulls *= TAILS + rows.known
        squares = np.einsum("ij,ij->i", pulls, assignment.squares) * spreads
        spreads = _spreads(squares, masses @ rows.known)
        pulls /= spreads[:, None]
        means, covariance = self._moments(assignment, pulls, (shares / spreads).sum())
        return Mixture(
            shares, means, covariance, spreads, TAILS, self.blur, chances, self.level_votes
        )

    def _moments(
        self, assignment: Assignment, pulls: Floats, blurs: float
    ) -> tuple[Floats, Floats]:
        rows, totals = self.rows, pulls.sum(axis=1)[:, None] + 1e-9  # a segment may have emptied
        sums, products = pulls @ rows.filled.T, (rows.filled * pulls.sum(axis=0)) @ rows.filled.T
        if len(rows.blanks.rows):
            add_expected(rows.blanks, rows.filled, assignment.expected, pulls, sums, products)
        means, columns = sums / totals, len(products)
        covariance = (products - sums.T @ means + assignment.remaining) / self.total
        variances = covariance.diagonal() + self.blur * blurs
        covariance *= self.total / (self.total + PRIOR_UNRELATED_ROWS * columns)
        np.fill_diagonal(covariance, variances)
        return means, covariance


def commonest_share(column: Floats, weights: Floats) -> float:
    known = np.isfinite(column)
    totals = np.bincount(np.unique(column[known], return_inverse=True)[1], weights[known])
    return float(totals.max() / totals.sum()) if known.any() else 1.0


def _spreads(squares: Floats, values: Floats) -> Floats:
    """Each segment's mean square, relative to that of all. The covariance holds the scale."""
    if not values.any():
        return np.ones(len(values))
    common = squares.sum() / values.sum()
    return np.asarray((squares / common + PRIOR_SPREAD_VALUES) / (values + PRIOR_SPREAD_VALUES))
