"""Families of columns that a name can speak of at once: "low spenders", "high charges"."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from xlcluster.reading.vocabulary import is_plural
from xlcluster.segmenting.explaining import english
from xlcluster.segmenting.explaining.headers import Label
from xlcluster.segmenting.explaining.phrases import TENURE, Scale, between, scale_of, spent_on
from xlcluster.segmenting.explaining.profile import FeatureProfile, Profile

FEWEST_FOR_EVERYTHING = 4
GRADES = ("high", "high on", "high spend on", "many", "more", "long", "large")


class Theme(NamedTuple):
    traits: list[FeatureProfile]
    scale: Scale
    agreement: float = 0.6  # the share of its columns that must move together
    is_whole: bool = False  # it leaves nothing worth adding, unless other segments share it


def themes_of(profile: Profile, scales: dict[FeatureProfile, Scale]) -> Iterator[Theme]:
    """`scales` has the phrases for each trait on its own."""
    measures = [trait for trait in profile.clustered if not trait.is_level]
    spending = [trait for trait in measures if spent_on(trait, profile)]
    if len(spending) > 1:
        yield Theme(spending, between("low spenders", "high spenders"), is_whole=True)
    others = [trait for trait in measures if trait not in spending]
    for text, family in _families(others):
        label = Label(text, is_count=all(trait.label.is_count for trait in family))
        yield Theme(family, scale_of(family[0], profile, label))
    if TENURE in scales.values():
        # Beside years at the company, years in a role tell much the same.
        spans = [trait for trait in measures if _is_like_tenure(trait, scales[trait])]
        if len(spans) > 1:
            yield Theme(spans, TENURE)
    ratings = [trait for trait in measures if trait.kind == "rating"]
    if len(ratings) >= FEWEST_FOR_EVERYTHING:
        throughout = between("low ratings throughout", "high ratings throughout")
        yield Theme(ratings, throughout, agreement=0.75, is_whole=True)
    # Age, tenure and recency are neither high nor low.
    graded = [trait for trait in measures if scales[trait].high.modifier in GRADES]
    if len(graded) >= FEWEST_FOR_EVERYTHING and len(graded) > max(len(spending), len(ratings)):
        everything = between("low across the board", "high across the board")
        yield Theme(graded, everything, agreement=0.85, is_whole=True)


def _is_like_tenure(trait: FeatureProfile, scale: Scale) -> bool:
    is_span = trait.label.head in ("years", "months") and scale.high.modifier in ("many", "more")
    return is_span or (scale == TENURE and trait.kind != "year")


def _families(traits: list[FeatureProfile]) -> list[tuple[str, list[FeatureProfile]]]:
    """Columns under the noun that they end in, or under the whole label of one of them.

    "Web purchases" and "store purchases" are purchases, and so is "purchases frequency" where
    there is a column of plain "purchases". Numbered columns with no known noun keep their numbers.
    """
    whole = {trait.label.text.lower() for trait in traits}
    families, numbered = defaultdict(list), defaultdict(list)
    for trait in traits:
        stem = [word for word in trait.label.words if word.islower()]
        if trait.label.is_question:
            continue
        if not stem or trait.feature.since or english.PREPOSITIONS.intersection(stem):
            continue
        endings = {" ".join(stem[start:]) for start in range(len(stem))}
        beginnings = {" ".join(stem[:end]) for end in range(1, len(stem))}
        # In another language, or in an abbreviation, the last word may be no noun.
        ends_in_noun = is_plural(stem[-1]) or stem[-1] in english.NOUNS
        for text in sorted((endings if ends_in_noun else endings & whole) | (beginnings & whole)):
            if not english.MEASURING.issuperset(text.split()):
                families[text].append(trait)
        if not ends_in_noun and trait.label.words[-1].isdecimal():
            numbered[" ".join(stem)].append(trait)
    for family in (family for family in numbered.values() if len(family) > 2):
        families[f"{family[0].label.text} to {family[-1].label.words[-1]}"] = family
    return [(text, family) for text, family in families.items() if len(family) > 1]
