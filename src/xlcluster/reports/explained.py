"""Explained: what each segment is, and what sets them apart."""

import numpy as np

from xlcluster.reports import style
from xlcluster.reports.catalogue import Catalogue
from xlcluster.reports.finding import outcome_compared
from xlcluster.reports.sentences import compared, marks, table_name
from xlcluster.segmenting.explaining.chance import differences
from xlcluster.segmenting.explaining.profile import FeatureProfile
from xlcluster.segmenting.explaining.redundancy import without_repeats
from xlcluster.segmenting.explaining.rules import find_rules
from xlcluster.segmenting.explaining.verdict import stability_word
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import Block, Field, Value
from xlcluster.wording import capitalised, percent

placeholder = Catalogue[Result]()

TYPICAL_MEMBERS = 3
MOST_FIGURES, MOST_OTHER_FIGURES = 4, 3
MOST_DRIVERS = 15
NEGLIGIBLE = 0.01  # of a column's variation
_READINGS = {
    "Stable": "Stable: it comes back much the same in other samples.",
    "Fair": "Fair: its core comes back, but its edges move.",
    "Unreliable": "Unreliable: other samples divide these rows differently.",
}


@placeholder("descriptions")
def descriptions(result: Result) -> Value:
    """A sentence for each segment in its own units, and its most typical members."""
    segments = range(result.k)
    members = [
        result.rows.titles(result.rows.typical_rows(segment, TYPICAL_MEMBERS))
        for segment in segments
    ]
    return Block(
        [
            *style.segment_fields(result),
            Field("In its own units", [_sentence(result, segment) for segment in segments]),
            Field("Most typical", ["\n".join(titles) for titles in members]),
        ]
    )


@placeholder("rules")
def rules(result: Result) -> Value:
    """A short rule for each segment, how often it is right, and what share it finds."""
    rules = find_rules(result.rows)
    return Block(
        [
            *style.segment_fields(result),
            Field("Rule", [rule.text for rule in rules]),
            Field("Right", [rule.right for rule in rules], style.SHARE),
            Field("Finds", [rule.finds for rule in rules], style.SHARE),
        ]
    )


@placeholder("drivers")
def drivers(result: Result) -> Value:
    """The columns that set the segments apart, ranked by the share of their variation explained."""
    strongest: dict[str, FeatureProfile] = {}
    profile = result.rows.profile
    for trait in sorted(profile.traits, key=lambda trait: -round(trait.strength, 9)):
        if trait.clustered or differences(trait, profile).any():
            strongest.setdefault(trait.feature.column, trait)
    duplicates = without_repeats(strongest.values())
    traits = list(duplicates)[:MOST_DRIVERS]
    return Block(
        [
            Field("Rank", list(range(1, len(traits) + 1))),
            Field("Column", [table_name(trait, duplicates[trait]) for trait in traits]),
            Field("Where it differs", [_highest_and_lowest(result, trait) for trait in traits]),
            Field("Variation explained", [trait.strength for trait in traits], style.SHARE),
            Field("Clustered on", ["yes" if trait.clustered else "no" for trait in traits]),
        ]
    )


@placeholder("stability")
def stability(result: Result) -> Value:
    """Each segment's mean Jaccard overlap under resampling, and what that means."""
    overlaps = result.trust.stability
    readings = [_READINGS[stability_word(overlap)] for overlap in overlaps]
    fields = [Field("Under resampling", readings), Field("Overlap", overlaps, "0.00")]
    return Block([*style.segment_fields(result), *fields])


def _sentence(result: Result, segment: int) -> str:
    profile = result.rows.profile
    rows = style.noun(result).counted(result.sizes[segment])
    size, notable = f"{rows} ({percent(profile.shares[segment])})", marks(profile, segment)

    def figures(traits: list[FeatureProfile]) -> str:
        return "; ".join(compared(trait, profile, segment) for trait in traits)

    if clustered := [trait for trait in notable if trait.clustered]:
        text = f"{size}. {capitalised(figures(clustered[:MOST_FIGURES]))}."
    else:
        text = f"{size}, close to the average in all that was clustered on."
    others = [trait for trait in notable if not trait.clustered]
    if others:
        text += f" Also {figures(others[:MOST_OTHER_FIGURES])}."
    if outcome := result.rows.outcome:
        text += f" {capitalised(outcome_compared(outcome, segment))}."
    return text


def _highest_and_lowest(result: Result, trait: FeatureProfile) -> str:
    if trait.strength < NEGLIGIBLE:
        return "Much the same in every segment"
    ends = {"highest": trait.scores.max(), "lowest": trait.scores.min()}
    holders = {end: np.flatnonzero(trait.scores == score) for end, score in ends.items()}
    parts = [
        f"{end} in “{result.names[segments[0]]}”"
        for end, segments in holders.items()
        if len(segments) == 1
    ]
    return capitalised(", ".join(parts)) or "High in some segments, and low in the others"
