"""Everything true and notable that a name could say about a segment."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.segmenting.explaining import english
from xlcluster.segmenting.explaining.answers import answer_scale, is_negative
from xlcluster.segmenting.explaining.phrases import Phrase, Scale, scale_of
from xlcluster.segmenting.explaining.profile import FeatureProfile, Profile
from xlcluster.segmenting.explaining.themes import Theme, themes_of

# In standard deviations from the overall mean.
NOTABLE, LEANING = 0.4, 0.25
# Shares of a segment: what may be said of it plainly, with "mostly", and with "often".
NEARLY_ALL, MOST, MANY = 0.8, 0.55, 0.25
WORTH_LACKING = 1 / 3  # of everyone; to lack what nearly all lack says nothing
NONE_AT_ALL = 0.95  # the share of zeros at which "low balance" becomes "no balance"
THEME_BONUS = 0.12  # for each further column that a claim covers, up to MOST_COUNTED
MOST_COUNTED = 5
_PLAIN = ("high", "high on")


@dataclass(frozen=True, eq=False)
class Claim:
    phrase: Phrase
    traits: list[FeatureProfile]
    fits: Floats  # how far each segment lies in the claim's direction
    strength: float
    is_whole: bool = False  # as for its theme


class Claims:
    def __init__(self, profile: Profile) -> None:
        self.scales = {trait: wording_of(trait, profile) for trait in profile.clustered}
        self.themes = list(themes_of(profile, self.scales))

    def about(self, segment: int) -> list[Claim]:
        """The strongest first. A theme's claim stands in for those of its columns."""
        general = [claim for theme in self.themes if (claim := _of_theme(theme, segment))]
        covered = {trait for claim in general for trait in claim.traits}
        particular = [
            _of_trait(trait, scale, segment)
            for trait, scale in self.scales.items()
            if trait not in covered and stands_out(trait, segment)
        ]
        return sorted(general + particular, key=_precedence)

    def middling(self, segment: int) -> Iterator[Claim]:
        """The measures in which a segment lies between others, which may set it apart from them."""
        for trait, scale in self.scales.items():
            scores = trait.scores
            is_between = scores.min() <= -NOTABLE and scores.max() >= NOTABLE
            if not trait.is_level and is_between and abs(scores[segment]) < NOTABLE:
                subject = scale.high.subject if scale.high.modifier in _PLAIN else trait.label.text
                modifier = "middling on" if scale.high.modifier == "high on" else "mid-range"
                if not trait.feature.since:
                    yield Claim(Phrase(modifier, subject), [trait], -np.abs(scores), 0.0)


def wording_of(trait: FeatureProfile, profile: Profile) -> Scale:
    return answer_scale(trait, profile) if trait.is_level else scale_of(trait, profile)


def stands_out(trait: FeatureProfile, segment: int) -> bool:
    score = float(trait.scores[segment])
    if not trait.is_level:
        return abs(score) >= NOTABLE
    if score >= NOTABLE:
        # A rare tick, such as one offer among thirty, seldom reaches half of any segment.
        return bool(trait.means[segment] >= (MANY if trait.kind == "flag" else MOST))
    # Lacking one level says less than having another, except for a flag, shown by its yes alone.
    lacks = score <= -NOTABLE and trait.mean >= WORTH_LACKING and 1 - trait.means[segment] >= MOST
    return bool(lacks and trait.kind == "flag" and not is_negative(trait))


def _precedence(claim: Claim) -> tuple[float, bool, int]:
    """Among equals, a category says more than a yes, and a longer wording more than a shorter."""
    return -claim.strength, claim.traits[0].kind == "flag", -len(claim.phrase.subject)


def _of_trait(trait: FeatureProfile, scale: Scale, segment: int) -> Claim:
    is_high = trait.scores[segment] > 0
    phrase, fits = (scale.high, trait.scores) if is_high else (scale.low, -trait.scores)
    if trait.is_level:
        share = trait.means[segment] if is_high else 1 - trait.means[segment]
        if share < NEARLY_ALL:
            phrase = phrase._replace(hedge="mostly" if share >= MOST else "often")
    elif phrase.modifier in ("low", "few", "fewer") and trait.zeros[segment] >= NONE_AT_ALL:
        is_a_grade = trait.kind == "rating" or trait.label.head in english.JUDGEMENTS
        phrase = phrase if is_a_grade else phrase._replace(modifier="no")
    return Claim(phrase, [trait], fits, float(fits[segment]))


def _of_theme(theme: Theme, segment: int) -> Claim | None:
    scores = np.array([trait.scores for trait in theme.traits])
    is_high = scores[:, segment].mean() > 0
    fits = scores if is_high else -scores
    own = fits[:, segment]
    agreeing = int((own >= LEANING).sum())
    if own.mean() < NOTABLE or own.min() <= -LEANING or agreeing < theme.agreement * len(own):
        return None
    if own.max() > 2 * median_low(own):  # a few of its columns account for it
        return None
    strength = own.max() * (1 + THEME_BONUS * (min(agreeing, MOST_COUNTED) - 1))
    phrase = theme.scale.high if is_high else theme.scale.low
    return Claim(phrase, theme.traits, fits.mean(axis=0), float(strength), theme.is_whole)
