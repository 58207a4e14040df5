"""How the segments fare on the column that they are judged on, such as Churn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats
from xlcluster.preparing.outcome import event_in
from xlcluster.preparing.roles import YES
from xlcluster.segmenting.explaining import english
from xlcluster.segmenting.explaining.chance import differences, intervals
from xlcluster.segmenting.explaining.headers import LONGEST
from xlcluster.segmenting.explaining.profile import FeatureProfile, Profile
from xlcluster.wording import capitalised, shortened


@dataclass(frozen=True)
class Outcome:
    trait: FeatureProfile  # a number, or the level that counts as a case
    differs: bool  # between the segments, by more than chance
    leader: int  # the segment with the most cases beyond its share, or with the highest mean
    shares: Floats | None  # of the cases, or of a total that means something

    @property
    def column(self) -> str:
        return self.trait.feature.column

    @property
    def measure(self) -> str:
        """Inside a sentence: "churn rate", "“Status: Lapsed” rate", "average satisfaction"."""
        label = self.trait.label
        if not self.trait.is_level:
            return f"average {label.text}"
        is_noun = len(label.words) == 1 and label.head != self._event and len(label.head) > 2
        if is_noun and self._is_yes and not english.is_adjective(label.head):
            return f"{label.text} rate"
        return f"“{self._title}” rate"

    @property
    def cases(self) -> str:
        """What `shares` are shares of: "those who churned", "total claims"."""
        if not self.trait.is_level:
            return f"total {self.trait.label.text.removeprefix('total ')}"
        label = self.trait.label
        is_intent = label.words[0] in ("would", "will") and not label.is_question
        if is_intent and self._is_yes and "you" not in label.words:  # as in "Would recommend"
            return f"those who {label.text}"
        return f"those who {self._event}" if self._event else f"the “{self._title}” cases"

    def frame(self) -> pd.DataFrame:
        """A row for each segment."""
        low, high = intervals(self.trait)
        figures = {"Rate" if self.trait.is_level else "Mean": self.trait.means}
        return pd.DataFrame(figures | {"Low": low, "High": high, "Share": self.shares}, dtype=float)

    @property
    def _is_yes(self) -> bool:
        return str(self.trait.feature.level).casefold() in YES

    @property
    def _event(self) -> str | None:
        return event_in(self.column if self._is_yes else str(self.trait.feature.level))

    @property
    def _title(self) -> str:
        column = capitalised(self.trait.label.text)
        level = shortened(str(self.trait.feature.level), LONGEST)
        return column if self._is_yes else f"{column}: {level}"


def outcome_of(profile: Profile) -> Outcome | None:
    traits = [trait for trait in profile.traits if trait.feature.column == profile.outcome]
    if not traits or np.isnan(traits[0].mean):
        return None
    trait = _case_among(traits)
    differs = bool(differences(trait, profile).any())
    excess = np.nan_to_num(trait.means - trait.mean, nan=-np.inf)
    if trait.is_level:
        excess *= profile.shares
    adds_up = trait.is_level or trait in profile.money or trait.label.head in english.COUNTED
    has_shares = adds_up and trait.totals.min() >= 0 and trait.totals.sum() > 0
    return Outcome(trait, differs, int(excess.argmax()), trait.shares if has_shares else None)


def _case_among(traits: list[FeatureProfile]) -> FeatureProfile:
    """The level that names an event or says yes; else the rarer of two; else the most telling."""
    levels = {trait: str(trait.feature.level) for trait in traits}
    events = [trait for trait, level in levels.items() if event_in(level)]
    answers = [trait for trait, level in levels.items() if level.casefold() in YES - {"1"}]
    if events or answers or len(traits) <= 2:
        return min(events or answers or traits, key=_precedence)
    return max(traits, key=lambda trait: trait.strength)


def _precedence(trait: FeatureProfile) -> tuple[bool, float]:
    return event_in(str(trait.feature.level)) == "stayed", trait.mean
