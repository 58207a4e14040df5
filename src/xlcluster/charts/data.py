"""What each kind of chart shows. Colours are "RRGGBB", and a description is the alt text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlcluster.arrays import Floats

INK, GREY, ACCENT = "1F2937", "6B7280", "B45309"


class Series(NamedTuple):
    name: str
    values: Sequence[float]  # for each category; NaN has no bar


@dataclass(frozen=True)
class Bars:
    """One or more figures for each category, all on one scale that starts at 0."""

    description: str
    categories: Sequence[str]
    series: Sequence[Series]
    colours: Sequence[str]  # for each category
    number_format: str = "0%"


@dataclass(frozen=True)
class Curve:
    """A line through evenly spaced whole numbers, with one of them ringed and a range shaded."""

    description: str
    title: str
    x_title: str
    points: Mapping[int, float]
    ringed: int
    ringed_label: str
    shaded: tuple[int, int]  # the first and the last
    shaded_label: str


class Group(NamedTuple):
    """An entry of a legend."""

    badge: str  # a character or two, to mark it inside the picture
    title: str
    colour: str


@dataclass(frozen=True)
class Axis:
    title: str = ""
    ticks: Mapping[float, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ScatterMap:
    """Dots in their groups' colours, with a badge on each group's centre."""

    description: str
    points: Floats  # two columns
    group_of_point: NDArray[np.intp]
    centres: Floats  # a row for each group
    groups: Sequence[Group]
    across: Axis
    up: Axis


@dataclass(frozen=True)
class Dendrogram:
    """A tree with a cut line, over a bar for each leaf that shows which groups it holds."""

    description: str
    merges: Floats  # SciPy's linkage matrix
    cut_height: float
    leaf_counts: Floats  # a row for each leaf, and a column for each group
    leaf_labels: Sequence[str]
    groups: Sequence[Group]
    caption: str = ""


@dataclass(frozen=True)
class HeatMap:
    """A grid of figures, shaded from light to dark, or from blue to orange by `shading`."""

    description: str
    values: Floats  # NaN leaves a square blank
    row_labels: Sequence[str]
    column_labels: Sequence[str]
    number_format: str = "0%"
    shading: Floats | None = None  # shaped like `values`: below 0 is blue, and above is orange


Chart = Bars | Curve | ScatterMap | Dendrogram | HeatMap
