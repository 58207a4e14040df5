"""A segment's figures in words, each beside everyone's."""

import re

from xlcluster.segmenting.explaining.answers import answer_scale
from xlcluster.segmenting.explaining.chance import differences
from xlcluster.segmenting.explaining.claims import stands_out
from xlcluster.segmenting.explaining.naming import named_traits
from xlcluster.segmenting.explaining.phrases import measure_name
from xlcluster.segmenting.explaining.profile import FeatureProfile, Profile
from xlcluster.segmenting.explaining.redundancy import without_repeats
from xlcluster.segmenting.explaining.units import typical


def marks(profile: Profile, segment: int) -> list[FeatureProfile]:
    """The traits in which a segment stands out, with each fact told once.

    First those in its name, then others that were clustered on, then any that differ beyond chance.
    """
    notable = [
        trait
        for trait in profile.traits
        if trait.feature.column != profile.outcome  # which is always told, and apart
        and stands_out(trait, segment)
        and (trait.clustered or differences(trait, profile)[segment])
    ]
    in_name = named_traits(profile, segment)
    notable.sort(key=lambda t: (t not in in_name, not t.clustered, -abs(t.scores[segment])))
    return list(without_repeats(notable))


def named(trait: FeatureProfile, profile: Profile) -> str:
    """What a trait's figures count, such as "spend on wine" or "in Peru"."""
    if not trait.is_level:
        return measure_name(trait, profile)
    phrase = answer_scale(trait, profile, in_full=True).high
    if phrase.is_answer:
        return f"say {phrase}"
    return f"with {phrase}" if phrase.modifier == "no" else str(phrase)


def compared(trait: FeatureProfile, profile: Profile, segment: int) -> str:
    """Such as "revenue $900 (overall $400)" or "80% in Peru (overall 35%)"."""
    own, overall = trait.typical_values[segment], trait.typical_value
    measure = named(trait, profile)
    if trait.is_level:
        return f"{typical(trait, own)} {measure} (overall {typical(trait, overall)})"
    # Whole numbers often share a median, though their means differ.
    median_hides_it = (own - overall) * trait.scores[segment] <= 0
    statistic = "mean " if median_hides_it or trait.kind == "rating" else ""
    if statistic:
        own, overall = trait.means[segment], trait.mean
    without_its_unit = re.sub(r" [a-z]+$", "", typical(trait, overall))
    return f"{measure}: {statistic}{typical(trait, own)} (overall {without_its_unit})"


def table_name(trait: FeatureProfile, duplicates: list[FeatureProfile]) -> str:
    """A trait's name in a table, with the columns that tell the same fact."""
    name = trait.feature.name
    if len(duplicates) > 1:
        return f"{name} (and {len(duplicates)} columns like it)"
    return f"{name} (and {duplicates[0].feature.column})" if duplicates else name
