"""Profile: each segment in the data's own units."""

from typing import NamedTuple

import numpy as np

from xlcluster.arrays import Floats, Ints
from xlcluster.reading.vocabulary import words
from xlcluster.reports import style
from xlcluster.reports.catalogue import Catalogue
from xlcluster.reports.segment_map import segment_map
from xlcluster.reports.sentences import table_name
from xlcluster.segmenting.explaining.chance import differences
from xlcluster.segmenting.explaining.profile import FeatureProfile
from xlcluster.segmenting.explaining.redundancy import SAME_ROWS, is_rare, without_repeats
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import Block, Field, Picture, Value

placeholder = Catalogue[Result]()

_ARROWS = {1: '" ▲"', -1: '" ▼"', 0: ""}  # as they end a number format


class Line(NamedTuple):
    """A row of a table that has a column for each segment."""

    label: str
    overall: float
    values: Floats
    number_format: str
    gaps: Floats | None = None  # from everyone, in standard deviations: they set the shading
    directions: Ints | None = None  # of the differences that are beyond chance


@placeholder("profile")
def profile(result: Result) -> Value:
    """A row for each segment: Cluster, Segment, Rows, Share of rows, then each column's mean."""
    shares = result.rows.profile.shares
    means = [
        Field(
            trait.feature.name,
            trait.means,
            style.trait_format(trait),
            style.shades(trait.mean_gaps),
        )
        for trait in result.rows.profile.traits
    ]
    sizes = Field("Rows", result.sizes, style.COUNT)
    share = Field("Share of rows", shares, style.PART)
    return Block([*style.segment_fields(result), sizes, share, *means])


@placeholder("profile.means")
def means(result: Result) -> Value:
    """A column for each segment: its size, its means, and its share in each category."""
    profile, rows = result.rows.profile, style.noun(result).many
    sizes = profile.sizes.astype(float)
    lines = [
        Line("Rows", sizes.sum(), sizes, style.COUNT),
        Line("Share of rows", 1, profile.shares, style.PART),
        *_trait_lines(result).values(),
    ]
    return Block(_across(result, "Average", f"All {rows}", lines))


@placeholder("profile.note")
def note(result: Result) -> Value:
    """How to read `profile.means`."""
    shading = "Orange is above the overall average, and blue below; the darker, the further."
    if all(trait.clustered for trait in result.rows.profile.traits):
        return shading
    return f"{shading} In what was not clustered on, ▲ and ▼ mark the differences beyond chance."


@placeholder("profile.index")
def index(result: Result) -> Value:
    """Each average against everyone's, which is 100, and which differences are beyond chance."""
    lines = {
        trait: line._replace(overall=100, values=100 * trait.means / trait.mean, number_format="0")
        for trait, line in _trait_lines(result).items()
        if _has_index(trait)
    }
    if not lines:
        return None
    fields = _across(result, "Index", f"All {style.noun(result).many}", list(lines.values()))
    if not all(trait.clustered for trait in lines):
        fields.append(Field("Beyond chance", [_in_words(result, line) for line in lines.values()]))
    return Block(fields)


@placeholder("profile.index.note")
def index_note(result: Result) -> Value:
    """How to read `profile.index`."""
    return "The overall average is 100, so 200 is twice that and 50 is half."


@placeholder("profile.medians")
def medians(result: Result) -> Value:
    """A column for each segment: its medians, then its share of each money total."""
    profile = result.rows.profile
    lines = [
        Line(trait.feature.name, trait.median, trait.medians, style.trait_format(trait))
        for trait in profile.traits
        if not trait.is_level and trait.kind != "rating"
    ]
    lines += [
        Line(_share_title(trait.feature.name), 1, trait.shares, style.PART)
        for trait in profile.money
    ]
    overall = f"All {style.noun(result).many}"
    return Block(_across(result, "Median", overall, lines)) if lines else None


@placeholder("map.picture")
def map_picture(result: Result) -> Value:
    """The rows on a two-dimensional map, coloured by segment."""
    return Picture(segment_map(result))


def _trait_lines(result: Result) -> dict[FeatureProfile, Line]:
    """The outcome, then what was clustered on, then the rest. Repeated levels are listed once."""
    profile = result.rows.profile
    outcome = profile.outcome
    traits = sorted(profile.traits, key=lambda t: (t.feature.column != outcome, not t.clustered))
    duplicates = without_repeats((trait for trait in traits if trait.is_level), SAME_ROWS)
    lines = {}
    for trait in (trait for trait in traits if trait in duplicates or not trait.is_level):
        directions = differences(trait, profile)
        gaps = trait.mean_gaps if trait.clustered else trait.mean_gaps * (directions != 0)
        label = table_name(trait, duplicates.get(trait, []))
        number_format, tested = style.trait_format(trait), None if trait.clustered else directions
        lines[trait] = Line(label, trait.mean, trait.means, number_format, gaps, tested)
    return lines


def _share_title(column: str) -> str:
    return f"Share of {column}" if "total" in words(column) else f"Share of total {column}"


def _has_index(trait: FeatureProfile) -> bool:
    """A ratio means nothing for what can be negative, has no true zero, or is a handful of rows."""
    is_positive = trait.mean > 0 and not (trait.means < 0).any() and not is_rare(trait)
    return is_positive and (trait.is_level or trait.kind not in ("year", "place"))


def _in_words(result: Result, line: Line) -> str:
    if line.directions is None:
        return "Clustered on"
    numbers = np.array(result.numbers).astype(str)
    sides = {"▲": numbers[line.directions > 0], "▼": numbers[line.directions < 0]}
    told = [f"{side} {', '.join(which)}" for side, which in sides.items() if len(which)]
    return "  ".join(told) or "None"


def _across(result: Result, corner: str, overall: str, lines: list[Line]) -> list[Field]:
    unshaded = np.zeros(result.k)
    fills = [style.shades(unshaded if line.gaps is None else line.gaps) for line in lines]
    headers = zip(style.segment_titles(result), style.colours(result.numbers), strict=True)
    segments = [
        Field(
            title,
            np.array([line.values[segment] for line in lines]),
            [_marked_format(line, segment) for line in lines],
            [row[segment] for row in fills],
            colour,
        )
        for segment, (title, colour) in enumerate(headers)
    ]
    return [
        Field(corner, [line.label for line in lines]),
        Field(overall, [line.overall for line in lines], [line.number_format for line in lines]),
        *segments,
    ]


def _marked_format(line: Line, segment: int) -> str:
    """The mark is in the number format, so that the cell stays a number."""
    if line.directions is None or not (arrow := _ARROWS[int(line.directions[segment])]):
        return line.number_format
    return ";".join(section + arrow for section in line.number_format.split(";"))
