"""Profile: each segment in the data's own units."""

import numpy as np

from xlcluster.reading.vocabulary import words
from xlcluster.reports import style
from xlcluster.reports.by_segment import TableRow, by_segment
from xlcluster.reports.catalogue import Catalogue
from xlcluster.reports.segment_map import segment_map
from xlcluster.reports.sentences import table_name
from xlcluster.segmenting.explaining.chance import differences
from xlcluster.segmenting.explaining.profile import FeatureProfile
from xlcluster.segmenting.explaining.redundancy import SAME_ROWS, is_rare, without_repeats
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import NO_TABLE, Block, Field, Picture, Value

placeholder = Catalogue[Result]()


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
    profile = result.rows.profile
    rows = [
        TableRow("Rows", sum(result.sizes), profile.sizes, style.COUNT),
        TableRow("Share of rows", 1, profile.shares, style.PART),
        *_trait_rows(result).values(),
    ]
    return Block(by_segment(result, "Average", _everyone(result), rows))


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
    rows = {
        trait: row._replace(overall=100, values=100 * trait.means / trait.mean, number_format="0")
        for trait, row in _trait_rows(result).items()
        if _has_index(trait)
    }
    if not rows:
        return NO_TABLE
    fields = by_segment(result, "Index", _everyone(result), list(rows.values()))
    if not all(trait.clustered for trait in rows):
        fields.append(
            Field("Beyond chance", [_marked_segments(result, row) for row in rows.values()])
        )
    return Block(fields)


@placeholder("profile.index.note")
def index_note(result: Result) -> Value:
    """How to read `profile.index`."""
    return "The overall average is 100, so 200 is twice that and 50 is half."


@placeholder("profile.medians")
def medians(result: Result) -> Value:
    """A column for each segment: its medians, then its share of each money total."""
    profile = result.rows.profile
    rows = [
        TableRow(trait.feature.name, trait.median, trait.medians, style.median_format(trait))
        for trait in profile.traits
        if not trait.is_level and trait.kind != "rating"
    ]
    rows += [
        TableRow(_share_title(trait.feature.name), 1, trait.shares, style.PART)
        for trait in profile.money
    ]
    return Block(by_segment(result, "Median", _everyone(result), rows)) if rows else NO_TABLE


@placeholder("map.picture")
def map_picture(result: Result) -> Value:
    """The rows on a two-dimensional map, coloured by segment."""
    return Picture(segment_map(result))


def _trait_rows(result: Result) -> dict[FeatureProfile, TableRow]:
    """The outcome, then what was clustered on, then the rest. Repeated levels are listed once."""
    profile = result.rows.profile
    outcome = profile.outcome
    traits = sorted(profile.traits, key=lambda t: (t.feature.column != outcome, not t.clustered))
    duplicates = without_repeats((trait for trait in traits if trait.is_level), SAME_ROWS)
    rows = {}
    for trait in (trait for trait in traits if trait in duplicates or not trait.is_level):
        directions = differences(trait, profile)
        gaps = trait.mean_gaps if trait.clustered else trait.mean_gaps * (directions != 0)
        label = table_name(trait, duplicates.get(trait, []))
        row = TableRow(label, trait.mean, trait.means, style.trait_format(trait), gaps)
        rows[trait] = row if trait.clustered else row._replace(directions=directions)
    return rows


def _everyone(result: Result) -> str:
    return f"All {style.noun(result).many}"


def _share_title(column: str) -> str:
    return f"Share of {column}" if "total" in words(column) else f"Share of total {column}"


def _has_index(trait: FeatureProfile) -> bool:
    """A ratio means nothing for what can be negative, has no true zero, or is a handful of rows."""
    is_positive = trait.mean > 0 and not (trait.means < 0).any() and not is_rare(trait)
    return is_positive and (trait.is_level or trait.kind not in ("year", "place"))


def _marked_segments(result: Result, row: TableRow) -> str:
    if row.directions is None:
        return "Clustered on"
    numbers = np.array(result.numbers).astype(str)
    sides = {"▲": numbers[row.directions > 0], "▼": numbers[row.directions < 0]}
    told = [f"{side} {', '.join(which)}" for side, which in sides.items() if len(which)]
    return "  ".join(told) or "None"
