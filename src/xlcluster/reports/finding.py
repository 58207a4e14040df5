"""The finding: the one sentence on top of the Summary, and the outcome's figures under it."""

import numpy as np

from xlcluster.reports import style
from xlcluster.segmenting.explaining import english
from xlcluster.segmenting.explaining.chance import intervals
from xlcluster.segmenting.explaining.outcome import Outcome
from xlcluster.segmenting.explaining.phrases import spent_on
from xlcluster.segmenting.explaining.units import typical
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import Field
from xlcluster.templating.linked_text import Lookup
from xlcluster.wording import capitalised, format_number

Sentence = tuple[str | Lookup, ...]

WORTH_A_HEADLINE = 0.03  # by which a segment's share of value must exceed its share of rows
ROUNDS_TO_ALL = 0.995


def finding(result: Result) -> Sentence:
    outcome = result.rows.outcome
    if outcome is None:
        return _about_size_and_value(result)
    if outcome.differs:
        return _about_outcome(result, outcome)
    overall = _outcome_figure(outcome, outcome.trait.mean)
    alike = f"The {outcome.measure} is {overall}, and no segment differs from that beyond chance. "
    return (alike, *_about_size_and_value(result))


def outcome_compared(outcome: Outcome, segment: int) -> str:
    """Such as "churn rate: 48% (overall 27%)"."""
    means = outcome.trait.means[segment], outcome.trait.mean
    own, overall = (_outcome_figure(outcome, mean) for mean in means)
    return f"{outcome.measure}: {own} (overall {overall})"


def outcome_fields(outcome: Outcome) -> list[Field]:
    """Each segment's rate or mean, and its interval."""
    trait = outcome.trait
    ranges = [
        f"{_outcome_figure(outcome, low)} to {_outcome_figure(outcome, high)}"
        if low <= high
        else ""
        for low, high in zip(*intervals(trait), strict=True)
    ]
    is_leader = outcome.differs & (np.arange(len(ranges)) == outcome.leader)
    fills = [style.HIGHLIGHT if leads else None for leads in is_leader]
    number_format = style.PART if trait.is_level else style.trait_format(trait)
    return [
        Field(capitalised(outcome.measure), trait.means, number_format, fills),
        Field("95% interval", ranges, fills=fills),
    ]


def value_name(result: Result) -> str:
    """What the value columns add up to: "revenue", "spend", "total bill amount"."""
    profile = result.rows.profile
    first, *others = profile.value
    if result.rows.customers:
        return "revenue"
    is_nameless = set(first.label.words) <= {"grand", "total"}
    if not (others or is_nameless):
        return first.label.text
    if profile.parts_of_value and all(spent_on(part, profile) for part in profile.parts_of_value):
        return "spend"
    if not others:
        return "the total"
    shared = [w for w in first.label.words if all(w in other.label.words for other in others)]
    return " ".join(shared) if english.MONEY.intersection(shared) else "total value"


def _about_size_and_value(result: Result) -> Sentence:
    profile, rows = result.rows.profile, style.noun(result).many
    excess = profile.value_shares - profile.shares if profile.value else np.zeros(result.k)
    if excess.max() < WORTH_A_HEADLINE:
        top = int(profile.shares.argmax())
        share = _share(profile.shares[top])
        return "The largest segment is “", _name(result, top), f"”, with {share} of {rows}."
    top = int(excess.argmax())
    share, value = _share(profile.shares[top]), _share(profile.value_shares[top])
    return "“", _name(result, top), f"” is {share} of {rows} and {value} of {value_name(result)}."


def _about_outcome(result: Result, outcome: Outcome) -> Sentence:
    trait, top = outcome.trait, outcome.leader
    own, overall = (_outcome_figure(outcome, mean) for mean in (trait.means[top], trait.mean))
    if outcome.shares is None or not trait.is_level:
        rest = f"has the highest {outcome.measure}: {own}, against {overall} overall."
    else:
        rest = (
            f"is {_share(result.rows.profile.shares[top])} of {style.noun(result).many} and "
            f"{_share(outcome.shares[top])} of {outcome.cases}. "
            f"Its {outcome.measure} is {own}, against {overall} overall."
        )
    return "“", _name(result, top), f"” {rest}"


def _name(result: Result, segment: int) -> Lookup:
    """It follows the name in the Summary's table, if the user types over that."""
    return Lookup("segments", result.numbers[segment], column=1, text=result.names[segment])


def _outcome_figure(outcome: Outcome, value: float) -> str:
    is_share = outcome.trait.is_level and not np.isnan(value)
    return _share(value) if is_share else typical(outcome.trait, value)


def _share(share: float) -> str:
    """Two digits, or three where those would round to everyone."""
    return format_number(round(share, 9), "%", digits=3 if ROUNDS_TO_ALL <= share < 1 else 2)
