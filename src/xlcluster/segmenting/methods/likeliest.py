"""The fit of a mixture: a new row joins the segment that is likeliest to have produced it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from xlcluster.algorithms.mixture.model import Mixture, memberships_of, surprises_of
from xlcluster.algorithms.mixture.rows import UNKNOWN, mixed_rows
from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.preparing.recipe import Prepared
from xlcluster.segmenting.methods.centroids import NearestCentroid
from xlcluster.segmenting.methods.contract import Fitted, Placement, SavedFit, ScorecardCells
from xlcluster.segmenting.methods.mixture_columns import rows_of

BORDER = 0.25  # a row is on a border when another segment is at least this likely
BLANK_VARIANCE = "1E+12"  # in the scorecard, a blank is a value that could be anything


@dataclass(frozen=True)
class LikeliestSegment(Fitted):
    has_chances = True

    mixture: Mixture  # over the recipe's features, which have the numbers first

    @property
    def rule(self) -> str:
        return "joins the segment that is likeliest, given the values that it has"

    def place(self, prepared: Prepared, labels: Ints | None = None) -> Placement:
        memberships = memberships_of(self.mixture, rows_of(prepared))
        likeliest, rows = memberships.argmax(axis=1), np.arange(len(memberships))
        labels = likeliest if labels is None else labels
        certainty = memberships[rows, labels]
        memberships[rows, labels] = 0
        rivals = memberships.argmax(axis=1)
        on_border = memberships[rows, rivals] >= BORDER
        return Placement(labels, likeliest, np.where(on_border, rivals, -1), certainty)

    def save(self, numbers: Sequence[int]) -> SavedFit:
        mixture, features = self.mixture, self.centroids.shape[1]

        def padded(of_numbers: Floats) -> list[Any]:
            return [*of_numbers.tolist(), *[None] * (features - len(of_numbers))]

        figures = np.hstack([mixture.means, mixture.chances]).tolist()
        by_feature = {
            **NearestCentroid(self.labels, self.centroids).save(numbers).by_feature,
            **{_typical(number): own for number, own in zip(numbers, figures, strict=True)},
            "Vote": [*[None] * len(mixture.blur), *mixture.votes.tolist()],
            "Blur": padded(mixture.blur),
            "Blur adds": padded(mixture.blur * np.linalg.inv(mixture.covariance).diagonal()),
            **{_covariance(i): padded(column) for i, column in enumerate(mixture.covariance)},
        }
        by_cluster = {"Prior": mixture.shares.tolist(), "Scatter": mixture.spreads.tolist()}
        return SavedFit(by_feature, by_cluster, {"Degrees of freedom": mixture.tails})

    @classmethod
    def load(cls, saved: SavedFit, numbers: Sequence[int]) -> Self:
        columns = saved.by_feature
        count = sum(level in (None, "") for level in columns["Level"])  # of the numbers

        def floats(cells: Sequence[Any]) -> Floats:
            return np.array([float(cell) for cell in cells])

        figures = np.array([floats(columns[_typical(number)]) for number in numbers])
        covariance = np.array([floats(columns[_covariance(i)][:count]) for i in range(count)])
        mixture = Mixture(
            shares=floats(saved.by_cluster["Prior"]),
            means=figures[:, :count],
            covariance=covariance.reshape(count, count),
            spreads=floats(saved.by_cluster["Scatter"]),
            tails=float(saved.settings["Degrees of freedom"]),
            blur=floats(columns["Blur"][:count]),
            chances=figures[:, count:],
            votes=floats(columns["Vote"][count:]),
        )
        mixture.check()
        return cls(np.empty(0, np.int64), NearestCentroid.load(saved, numbers).centroids, mixture)

    def scorecard_formula(self, number: int, cells: ScorecardCells) -> str:
        """`surprises_of` in Excel's terms. SUMPRODUCT makes arrays work in every version."""
        count, terms = len(self.mixture.blur), [f"-LN({cells.by_cluster('Prior', number)})"]
        if count:
            terms.append(_numbers_formula(number, cells, count, self.mixture.tails))
        if len(self.mixture.votes):  # a level's prepared value is above 0 only where it was typed
            levels = slice(count, None)
            chances, votes = (cells.by_feature(each, levels) for each in (_typical(number), "Vote"))
            terms.append(f"-SUMPRODUCT(({cells.typed_point(levels)}>1E-9)*{votes}*LN({chances}))")
        return "".join(terms)

    def scorecard_distances(self, point: Floats, blank: Mask) -> Floats:
        values = np.where(blank, np.nan, point)[None]
        numbers, levels = np.split(values, [len(self.mixture.blur)], axis=1)
        each_level_alone = np.where(levels > 0, 0, UNKNOWN)
        row = mixed_rows(numbers, each_level_alone, [1] * levels.size)
        return surprises_of(self.mixture, row)[:, 0]


def _numbers_formula(number: int, cells: ScorecardCells, count: int, tails: float) -> str:
    rows = slice(0, count)
    typed, scatter = cells.typed_values(rows), cells.by_cluster("Scatter", number)
    known = f'SUMPRODUCT(--({typed}<>""))'
    first = cells.by_feature(_covariance(0), slice(0, 1))
    covariance = cells.by_feature(_covariance(0), rows, until=_covariance(count - 1))
    diagonal = f"(ROW({covariance})-ROW({first})=COLUMN({covariance})-COLUMN({first}))"
    precision = f'MINVERSE({covariance}+{diagonal}*({typed}="")*{BLANK_VARIANCE})'
    offsets = f"({cells.typed_point(rows)}-{cells.by_feature(_typical(number), rows)})"
    blur = f'SUMPRODUCT(({typed}<>"")*{cells.by_feature("Blur adds", rows)})'
    square = f"(SUMPRODUCT({offsets}*MMULT({precision},{offsets}))+{blur})/{scatter}"
    return f"+({known}*LN({scatter})+({tails}+{known})*LN(1+{square}/{tails}))/2"


def _typical(number: int) -> str:
    """The header over a segment's mean of each number, and its chance of each level."""
    return f"Typical {number}"


def _covariance(index: int) -> str:
    return f"Covariance {index + 1}"
