"""A short, distinct name for each segment, from what sets it apart."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from xlcluster.arrays import Mask
from xlcluster.segmenting.explaining.claims import LEANING, NEARLY_ALL, Claim, Claims, wording_of
from xlcluster.segmenting.explaining.joining import joined
from xlcluster.segmenting.explaining.phrases import Phrase
from xlcluster.segmenting.explaining.profile import FeatureProfile, Profile
from xlcluster.segmenting.explaining.redundancy import NEAR_DUPLICATES, correlation
from xlcluster.segmenting.explaining.units import typical
from xlcluster.wording import percent

UNREMARKABLE = "Middle of the road"
# In letters. A second claim passes the first limit only to tell two segments apart.
SHORT_NAME, LONGEST_NAME = 42, 90
CANDIDATES = 12
WORTH_ADDING = 0.5  # of the first claim's strength
CHEAP_REPETITION = 0.3  # how much it matters that a claim of a word or two repeats the first
# In standard deviations.
CLEARLY_FURTHER = 0.5
WIDEST_MARGIN = 1.5  # a wider one tells two segments apart no better
_COMPARATIVES = {
    "high": "higher",
    "low": "lower",
    "many": "more",
    "few": "fewer",
    "long": "longer",
    "short": "shorter",
    "large": "larger",
    "small": "smaller",
}


def name_segments(profile: Profile) -> list[str]:
    chosen = _chosen_claims(profile)
    order = sorted(profile.clustered, key=lambda trait: not trait.is_level)
    names = []
    for segment, own in enumerate(chosen):
        # The same columns come in the same order in every name, so that names are easily compared.
        in_order = sorted(own, key=lambda claim: order.index(claim.traits[0]))
        phrases = [
            _very(claim.phrase) if claim is own[0] and _outdoes(segment, chosen) else claim.phrase
            for claim in in_order
        ]
        names.append(joined(*phrases) if phrases else UNREMARKABLE)
    return _made_distinct(names, profile)


def named_traits(profile: Profile, segment: int) -> list[FeatureProfile]:
    """For each claim in a segment's name, the trait that bears it out best."""
    return [
        max(claim.traits, key=lambda trait: abs(trait.scores[segment]))
        for claim in _chosen_claims(profile)[segment]
    ]


@lru_cache(maxsize=1)  # a report asks again for each segment, on several sheets
def _chosen_claims(profile: Profile) -> list[list[Claim]]:
    claims = Claims(profile)
    return [_choose(claims, segment) for segment in range(len(profile.sizes))]


def _made_distinct(names: list[str], profile: Profile) -> list[str]:
    """Add to names that collide the trait in which their segments differ most."""
    names = list(names)
    for group in _collisions(names):
        trait = max(profile.clustered, key=lambda trait: float(np.ptp(trait.scores[group])))
        for segment in group:
            names[segment] += _distinction(trait, profile, segment, group, names[segment])
    for group in _collisions(names):
        for count, segment in enumerate(group, 1):
            names[segment] += f" {count}"
    return names


def _choose(claims: Claims, segment: int) -> list[Claim]:
    """The strongest claim, and a second if other segments share the first or it adds much."""
    if not (candidates := claims.about(segment)[:CANDIDATES]):
        return []
    first, *others = candidates
    rivals = first.fits >= max(LEANING, first.fits[segment] / 2)
    rivals[segment] = False
    if rivals.any():
        others += claims.middling(segment)
    elif first.is_whole:
        return [first]
    worths = [_worth(claim, first, segment, rivals) for claim in others]
    if max(worths, default=0) < LEANING:
        return [first]
    return [first, others[int(np.argmax(worths))]]


def _worth(claim: Claim, first: Claim, segment: int, rivals: Mask) -> float:
    """What a second claim adds: news of its own, and a way to tell the segment from its rivals."""
    overlap = correlation(first.traits, claim.traits)
    repeats_a_level = overlap >= NEAR_DUPLICATES and claim.traits[0].is_level
    if repeats_a_level or set(claim.traits) & set(first.traits) or claim.is_whole:
        return 0
    # One that costs a word or two is welcome even if the first half implies it.
    one, other = first.phrase, claim.phrase
    is_alike = (one.hedge, one.modifier) == (other.hedge, other.modifier)
    is_cheap = is_alike or one.is_who or other.is_who
    news = claim.strength * (1 - overlap**2 * (CHEAP_REPETITION if is_cheap else 1))
    if (length := len(joined(one, other))) > LONGEST_NAME:
        return 0
    is_short = length <= SHORT_NAME
    if not rivals.any():
        return news if is_short and news >= WORTH_ADDING * first.strength else 0
    margins = (claim.fits[segment] - claim.fits[rivals]).clip(0, WIDEST_MARGIN)
    worth = news / 2 + float(margins.mean() + margins.min())
    is_welcome = is_short and claim.strength > 0  # a middling claim has no strength
    return worth if is_welcome else worth / 2


def _outdoes(segment: int, chosen: list[list[Claim]]) -> bool:
    """Whether all of a segment's name is in others' names, and it clearly goes furthest."""
    first, said = chosen[segment][0], {claim.phrase for claim in chosen[segment]}
    alike = [
        other
        for other, claims in enumerate(chosen)
        if other != segment and said <= {claim.phrase for claim in claims}
    ]
    return bool(alike) and first.fits[segment] >= first.fits[alike].max() + CLEARLY_FURTHER


def _very(phrase: Phrase) -> Phrase:
    is_gradable = phrase.modifier.partition(" ")[0] in _COMPARATIVES
    return phrase._replace(modifier=f"very {phrase.modifier}") if is_gradable else phrase


def _distinction(
    trait: FeatureProfile, profile: Profile, segment: int, group: list[int], name: str
) -> str:
    """What to add to a segment's name, to tell it from the others of its group by this trait."""
    scale = wording_of(trait, profile)
    if trait.is_level:
        share = trait.means[segment]
        if max(share, 1 - share) < NEARLY_ALL:
            return f", {percent(share)} {scale.high}"
        phrase = scale.high if share >= NEARLY_ALL else scale.low
        return "" if str(phrase).lower() in name.lower() else f", {phrase}"
    about = f"about {typical(trait, trait.typical_values[segment], digits=2)}"
    label = trait.label.text.lower()
    if name.lower().endswith(label):
        return f" ({about})"
    phrase = scale.high if trait.scores[segment] == trait.scores[group].max() else scale.low
    is_told = label in name.lower() or any(str(end) in name.lower() for end in scale)
    grade, _, rest = phrase.modifier.partition(" ")
    if is_told or len(group) > 2 or not (grade in _COMPARATIVES or phrase.modifier.endswith("er")):
        return f" ({trait.label.text} {about})"
    comparative = f"{_COMPARATIVES.get(grade, grade)} {rest}".strip()
    return f", {phrase._replace(modifier=comparative)}"


def _collisions(names: list[str]) -> list[list[int]]:
    groups = defaultdict(list)
    for segment, name in enumerate(names):
        groups[name.casefold()].append(segment)
    return [group for group in groups.values() if len(group) > 1]
