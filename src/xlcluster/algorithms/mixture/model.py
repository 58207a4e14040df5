"""The mixture, and how likely each row is to belong to each of its segments.

Within a segment the numbers are Student-t, which an odd row cannot drag far. All segments share one
covariance, times a spread of their own, so that what moves together in every segment (big wallets
spend more on everything) is not mistaken for what sets them apart. Each category has its own
chances in each segment.
"""

from math import lgamma, log, pi
from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.compiled import spans
from xlcluster.algorithms.mixture.blanks import marginalise
from xlcluster.algorithms.mixture.blas import one_blas_thread
from xlcluster.algorithms.mixture.rows import MixedRows
from xlcluster.arrays import Floats, Ints

ROWS_AT_ONCE = 8192  # so that the arrays stay in the processor's cache


class Mixture(NamedTuple):
    shares: Floats  # [segment]
    means: Floats  # [segment, number]
    covariance: Floats  # [number, number]
    spreads: Floats  # [segment]: multiples of the covariance
    tails: float  # the degrees of freedom
    blur: Floats  # [number]: the variance of noise that every value is taken to have
    chances: Floats  # [segment, level], for each category in turn
    votes: Floats  # [level]: how much its category counts; twins share one vote

    def check(self) -> None:
        """Raises ValueError unless these figures can be a mixture's."""
        positive = np.concatenate([self.shares, self.spreads, self.chances.ravel(), [self.tails]])
        if not (positive > 0).all() or not np.allclose(self.covariance, self.covariance.T):
            raise ValueError("a figure is out of range")
        np.linalg.cholesky(self.covariance)

    def reordered(self, order: Ints) -> "Mixture":
        return self._replace(
            shares=self.shares[order],
            means=self.means[order],
            spreads=self.spreads[order],
            chances=self.chances[order],
        )


class Assignment(NamedTuple):
    memberships: Floats  # [segment, row]: probabilities
    log_likelihoods: Floats  # [row]
    squares: Floats  # [segment, row]: squared Mahalanobis distances, in the segment's own spread
    expected: Floats  # [blank, segment]: each blank's expected value
    remaining: Floats  # [number, number]: the covariance left around those, summed over the rows


def assign(mixture: Mixture, rows: MixedRows) -> Assignment:
    """Share each row among the segments, by how likely each is to have produced it."""
    squares, log_volumes, expected, remaining = _mahalanobis(mixture, rows)
    scores = _log_scores(mixture, rows, squares)
    best = scores.max(axis=0)
    scores -= best
    memberships = np.exp(scores, out=scores)
    totals = memberships.sum(axis=0)
    memberships /= totals
    log_likelihoods = best + np.log(totals) - log_volumes / 2 + _t_constants(mixture, rows)
    return Assignment(memberships, log_likelihoods, squares, expected, remaining)


@one_blas_thread()
def memberships_of(mixture: Mixture, rows: MixedRows) -> Floats:
    """[row, segment]: the probabilities, for a table of any length."""
    memberships = np.empty((len(rows), len(mixture.shares)))
    for part in spans(len(rows), ROWS_AT_ONCE):
        memberships[part] = assign(mixture, rows.take(part)).memberships.T
    return memberships


def surprises_of(mixture: Mixture, rows: MixedRows) -> Floats:
    """[segment, row]: minus the log of each probability, give or take a constant for each row."""
    return -_log_scores(mixture, rows, _mahalanobis(mixture, rows)[0])


def _log_scores(mixture: Mixture, rows: MixedRows, squares: Floats) -> Floats:
    """[segment, row]: the log of share times density, less the terms that all segments share."""
    scores = np.log(squares / mixture.tails + 1)
    scores *= -(mixture.tails + rows.known) / 2
    scores -= np.log(mixture.spreads)[:, None] / 2 * rows.known
    scores += np.log(mixture.shares)[:, None]
    if len(mixture.votes):
        scores += (np.log(mixture.chances) * mixture.votes) @ rows.indicators
    return scores


def _mahalanobis(mixture: Mixture, rows: MixedRows) -> tuple[Floats, Floats, Floats, Floats]:
    """Squared distances over each row's known numbers, the log determinant of their covariance,
    and what `marginalise` says of the blanks."""
    precision = np.asarray(np.linalg.inv(mixture.covariance), np.float64)
    row_pulls, mean_pulls = precision @ rows.filled, mixture.means @ precision
    from_blur = mixture.blur * precision.diagonal()  # what the noise adds, on average
    squares = (-2 * mean_pulls) @ rows.filled
    squares += np.einsum("ij,ij->j", row_pulls, rows.filled)
    squares += ((mean_pulls * mixture.means).sum(axis=1) + from_blur.sum())[:, None]
    log_volumes = np.full(len(rows), np.linalg.slogdet(mixture.covariance)[1])
    expected, remaining = np.empty((0, len(squares))), np.zeros_like(precision)
    if len((blanks := rows.blanks).rows):
        expected, remaining = marginalise(
            blanks, precision, row_pulls, mean_pulls, rows.weights, squares, log_volumes
        )
        squares[:, blanks.rows] -= np.add.reduceat(from_blur[blanks.columns], blanks.starts[:-1])
    squares /= mixture.spreads[:, None]
    return squares, log_volumes, expected, remaining


def _t_constants(mixture: Mixture, rows: MixedRows) -> Floats | float:
    def constant(known: int) -> float:
        half = mixture.tails / 2
        return lgamma(half + known / 2) - lgamma(half) - known / 2 * log(mixture.tails * pi)

    if not len(rows.blanks.rows):
        return constant(len(mixture.blur))
    constants = np.array([constant(known) for known in range(len(mixture.blur) + 1)])
    return constants[rows.known.astype(np.int64)]
