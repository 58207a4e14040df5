"""Colours and number formats that every table and picture shares."""

from collections.abc import Sequence

import numpy as np

from xlcluster.algorithms.silhouette import Silhouette
from xlcluster.arrays import Floats
from xlcluster.charts.data import Group
from xlcluster.segmenting.explaining.nouns import CUSTOMER, Noun, noun_in
from xlcluster.segmenting.explaining.profile import FeatureProfile
from xlcluster.segmenting.explaining.units import singular
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import Field
from xlcluster.wording import decimals_for

# From the colour-blind-safe sets of Okabe and Ito and of Paul Tol: those that dark text reads on.
PALETTE = (
    "56B4E9", "E69F00", "44BB99", "CC79A7", "DDCC77", "EE7755",
    "9999DD", "AAAAAA", "99DDFF", "BBCC33", "FFAABB", "EEDD88",
)  # fmt: skip
HIGHLIGHT = "FFF4CC"
_SHADES = ("B7D3EC", "E0ECF7", None, "FDEBD9", "F8CBA0")  # from far below the mean to far above
_SHADE_EDGES = (-0.8, -0.25, 0.25, 0.8)  # in standard deviations

MOST_DECIMALS, LARGEST_PLAIN = 8, 1e13  # beyond these, a number is shown with an exponent
COUNT, SHARE = "#,##0", "0%"
PART = "0.0%"  # of a whole, where whole percents could add up to 102


def colours(numbers: Sequence[int]) -> list[str]:
    """By cluster number, so that a segment that keeps its number keeps its colour."""
    return [PALETTE[(number - 1) % len(PALETTE)] for number in numbers]


def shades(scores: Floats) -> list[str | None]:
    return [_SHADES[step] for step in np.digitize(scores, _SHADE_EDGES)]


def segment_fields(result: Result) -> list[Field]:
    """The two columns that open every table with a row for each segment."""
    return [
        Field("Cluster", result.numbers, fills=colours(result.numbers)),
        Field("Segment", result.names),
    ]


def segment_titles(result: Result) -> list[str]:
    return [f"{segment.number}. {segment.name}" for segment in result.model.segments]


def legend(result: Result) -> list[Group]:
    keys = zip(result.numbers, segment_titles(result), colours(result.numbers), strict=True)
    return [Group(str(number), title, colour) for number, title, colour in keys]


def silhouette_header(silhouette: Silhouette) -> str:
    return "Silhouette" if silhouette.exact else "Silhouette (estimate)"


def format_for(size: float, digits: int = 3) -> str:
    """A number format that shows a few significant digits of numbers of this size."""
    decimals = decimals_for(size, digits)
    if decimals > MOST_DECIMALS or abs(size) >= LARGEST_PLAIN:
        return "0.00E+00"
    return f"#,##0.{'0' * decimals}".rstrip(".")


def trait_format(trait: FeatureProfile) -> str:
    """The source's own format, unless it is so plain that it would hide the decimals of a mean."""
    if trait.kind in ("rating", "year") and not trait.is_level:
        return "0.0"
    number, quote, unit = trait.number_format.partition(' "')  # as in 0 "days"
    if number not in ("", "General", "@", "0", COUNT) or ";" in unit:
        return trait.number_format
    return format_for(float(np.nan_to_num(np.abs(trait.means)).max())) + quote + unit


def median_format(trait: FeatureProfile) -> str:
    """As for a mean, but a count's median is 3 orders, not 3.00."""
    number, _, unit = trait.number_format.removesuffix('"').partition(' "')
    medians = np.nan_to_num([trait.median, *trait.medians])
    if number not in ("0", COUNT) or (medians % 1).any():
        return trait_format(trait)
    if unit.isalpha() and singular(unit) != unit:
        return f'[=1]0 "{singular(unit)}";{trait.number_format}'
    return trait.number_format


def noun(result: Result) -> Noun:
    """What a row is: "Buyer number" makes rows buyers."""
    named = noun_in(result.rows.identifier or "")
    return named or (CUSTOMER if result.rows.customers else result.rows.profile.noun)
