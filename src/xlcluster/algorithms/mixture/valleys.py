"""Whether a mixture's segments are groups, with valleys between them, or slices of one cloud.

A mixture fits a skewed cloud better than one segment does, so fit alone proves nothing. Here the
rows of two segments are laid along the line that best tells them apart, and counted.
"""

from itertools import combinations
from math import sqrt
from typing import NamedTuple

import numpy as np

from xlcluster.algorithms.mixture.blas import one_blas_thread
from xlcluster.algorithms.mixture.em import MixtureFit
from xlcluster.algorithms.mixture.rows import MixedRows
from xlcluster.algorithms.rows import generator
from xlcluster.algorithms.trust import jittered
from xlcluster.arrays import Floats, Ints

# On the line from one segment's median (0) to another's (1), rows count within REACH of these.
PEAKS, VALLEYS, REACH = (0, 1), (0.35, 0.5, 0.65), 1 / 6


class Valleys(NamedTuple):
    """Rows counted between each segment and the one that it is least clearly apart from."""

    peaks: Ints  # at the lower of each pair's two
    floors: Ints

    @property
    def height(self) -> float:
        """Of the valleys' floors together: 0 is empty, and 1 as crowded as the peaks."""
        return float(self.floors.sum() / self.peaks.sum()) if self.peaks.any() else 1.0

    @property
    def highest(self) -> float:
        """The height of the shallowest valley, less what chance may have added."""
        return float(((self.floors - np.sqrt(self.floors)) / np.maximum(self.peaks, 1)).max())

    @property
    def standard_errors(self) -> float:
        peaks, floors = int(self.peaks.sum()), int(self.floors.sum())
        return (peaks - floors) / sqrt(max(peaks + floors, 1))


@one_blas_thread()
def valleys(fit: MixtureFit, rows: MixedRows, strict: bool) -> Valleys:
    """If `strict`, the step between two levels of a category is no valley by itself."""
    drawn = _unweighted(rows)
    labels, scores = fit.labels[drawn], _linear_scores(fit, rows, drawn, strict)
    members = [scores[:, labels == segment] for segment in range(len(scores))]
    counts = np.zeros((2, len(scores), len(scores)), np.int64)
    for a, b in combinations(range(len(scores)), 2):
        first, second = (member[b] - member[a] for member in (members[a], members[b]))
        counts[:, a, b] = counts[:, b, a] = _count(first, second)
    heights = (counts[1] + 0.5) / (counts[0] + 0.5)
    np.fill_diagonal(heights, 0)
    pairs = {(min(a, b), max(a, b)) for a, b in enumerate(heights.argmax(axis=1).tolist())}
    return Valleys(*np.transpose([counts[:, a, b] for a, b in pairs]))


def _count(first: Floats, second: Floats) -> tuple[int, int]:
    """The rows at the lower peak, and at the valley's lowest point."""
    if not (len(first) and len(second)):
        return 0, 0
    start, end = np.median(first), np.median(second)
    along = (np.append(first, second) - start) / (end - start or 1)
    near = (abs(along - np.array([*PEAKS, *VALLEYS])[:, None]) < REACH).sum(axis=1)
    return near[: len(PEAKS)].min(), near[len(PEAKS) :].min()


def _unweighted(rows: MixedRows) -> Ints:
    """As many positions as the rows are worth, each repeated in proportion to its weight."""
    count, ends = round(rows.evidence), np.cumsum(rows.weights)
    return np.asarray(ends.searchsorted((np.arange(count) + 0.5) * ends[-1] / count))


def _linear_scores(fit: MixtureFit, rows: MixedRows, drawn: Ints, strict: bool) -> Floats:
    """[segment, drawn row]. Steps between values are smoothed over, or each would be a valley."""
    mixture, blanks, numbers = fit.mixture, rows.blanks, rows.numbers.copy()
    row_of_blank = blanks.rows.repeat(np.diff(blanks.starts))
    guesses = fit.assignment.expected * fit.assignment.memberships[:, row_of_blank].T
    numbers[row_of_blank, blanks.columns] = guesses.sum(axis=1)
    scores = mixture.means @ np.linalg.solve(mixture.covariance, jittered(numbers[drawn]).T)
    logs = np.log(mixture.chances) * mixture.votes
    logs -= rows.category_totals(logs * (mixture.shares @ mixture.chances))
    indicators = rows.indicators[:, drawn]
    if strict:  # each answer counts from not at all to twice
        strengths = generator(0).uniform(0, 2, (len(rows.levels), len(drawn)))
        indicators *= strengths[rows.category_of_level]
    return np.asarray(scores + logs @ indicators)
