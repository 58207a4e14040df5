"""What a clustering method provides. tests/segmenting/test_methods.py holds each one to this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from xlcluster.algorithms.hierarchy import Tree
from xlcluster.algorithms.trust import separate_islands
from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.options import Options
from xlcluster.preparing.recipe import Prepared

NOISE = -1  # the label of a row that a method saw, and put in no cluster

ALL = slice(None)
# By default a segment needs 2% of the rows, kept between these; a tiny table may have pairs.
SMALLEST_SHARE, SMALLEST_AT_LEAST, SMALLEST_AT_MOST = 0.02, 5, 100

Columns = dict[str, list[Any]]


class Placement(NamedTuple):
    """Where some prepared rows go."""

    labels: Ints
    predicted: Ints  # by the rule for new rows, which a linkage's own labels need not follow
    second_choices: Ints  # the next best cluster of a row on a border, and -1 for the others
    certainty: Floats | None = None  # the probability of the label, where the method has one


@dataclass(frozen=True)
class SavedFit:
    """A fit's figures, which join the Model sheet's tables under these headers."""

    by_feature: Columns
    by_cluster: Columns = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)


class ScorecardCells(Protocol):
    """The addresses on the Model sheet that a scorecard's formula may use."""

    def typed_values(self, rows: slice = ALL) -> str:
        """The cells that are typed into, a row for each column."""

    def typed_point(self, rows: slice = ALL) -> str:
        """The typed customer's prepared values, a row for each feature."""

    def by_feature(self, header: str, rows: slice = ALL, until: str | None = None) -> str:
        """A column of `SavedFit.by_feature`, or those from one header `until` another."""

    def by_cluster(self, header: str, number: int) -> str:
        """A cell of `SavedFit.by_cluster`."""


@dataclass(frozen=True)
class Fitted(ABC):
    """Clusters numbered from 0, and the rule that puts new rows into them."""

    has_chances: ClassVar[bool] = False  # so a scorecard's distance is minus the log of a chance

    labels: Ints  # of the rows that it was fitted on; none once it has been saved and loaded
    centroids: Floats  # each cluster's mean, in prepared units

    @property
    def k(self) -> int:
        return len(self.centroids)

    @property
    @abstractmethod
    def rule(self) -> str:
        """What a new row does, as in "A new row joins the segment whose centre is nearest"."""

    @abstractmethod
    def place(self, prepared: Prepared, labels: Ints | None = None) -> Placement:
        """Place rows by the rule, unless their `labels` are already known."""

    def predict(self, prepared: Prepared) -> Ints:
        return self.place(prepared).labels

    @abstractmethod
    def save(self, numbers: Sequence[int]) -> SavedFit:
        """`numbers` are the clusters' numbers, for the headers."""

    @classmethod
    @abstractmethod
    def load(cls, saved: SavedFit, numbers: Sequence[int]) -> Self:
        """Raises KeyError, TypeError or ValueError if the figures were spoiled."""

    @abstractmethod
    def scorecard_formula(self, number: int, cells: ScorecardCells) -> str:
        """The typed customer's distance from a cluster, in Excel's own terms. The least wins."""

    @abstractmethod
    def scorecard_distances(self, point: Floats, blank: Mask) -> Floats:
        """What those formulas give for a prepared point, to be stored beside them."""


class Fitter(ABC):
    """A method at work on one prepared table, whose row weights it must honour."""

    own_k: int | None = None  # where the method, not the search, settles the number of clusters
    takes_any_k = True
    explanation = ""  # sentences on why this method was used, or what it does
    assumes_round_clusters = False  # so the verdict looks for shapes that a linkage would find

    def __init__(self, method: "Method", prepared: Prepared, options: Options) -> None:
        self.method, self.prepared, self.seed = method, prepared, options.seed or 0

    @abstractmethod
    def fit(self, ks: Sequence[int]) -> list[Fitted]:
        """A fit for each k. The same rows give the same fits, in any order."""

    @abstractmethod
    def recluster(self, rows: Ints, k: int) -> Ints:
        """The labels of a resample, for stability. Its rows were drawn by weight, and repeat."""

    def choose_k(self, saved_k: int | None = None) -> tuple[int, str] | None:
        """A k and the reason, if the method has a better guide than the silhouette."""
        return None

    def has_gaps(self, fitted: Fitted) -> bool:
        """Whether valleys lie between the clusters of one of its fits."""
        clustered = fitted.labels != NOISE
        rows = self.prepared.only(clustered)
        return separate_islands(rows.points, fitted.labels[clustered], rows.weights)

    @property
    def tree(self) -> Tree | None:
        """The method's own tree of merges, if it makes one."""
        return None


@dataclass(frozen=True)
class Method:
    name: str  # as it is typed and saved
    title: str  # as it reads in a sentence
    most_rows: int
    # May give the fitter of another method, or one on other columns.
    fitter: Callable[["Method", Prepared, Options], Fitter]
    fitted: type[Fitted]


def smallest_size(rows: int, options: Options) -> int:
    """The fewest rows that a segment may have, when their number is chosen."""
    floor = max(2, min(SMALLEST_AT_LEAST, rows // 10))
    usual = min(ceil(rows * SMALLEST_SHARE - 1e-9), SMALLEST_AT_MOST)
    return options.min_size or max(floor, usual)
