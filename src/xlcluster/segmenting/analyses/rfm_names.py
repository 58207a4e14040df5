"""Names and actions for RFM segments that are true of their customers, not only of their rank.

Lateness is judged against how often a customer buys, and newness by the first order.
"""

from typing import NamedTuple

import numpy as np

from xlcluster.arrays import Floats, Mask
from xlcluster.orders.purchases import month_span
from xlcluster.reading.headers import distinct_names
from xlcluster.segmenting.analyses.rfm_habits import SEASON_MONTHS, Habits, habits_of
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.wording import counted, format_number

ACTIONS = {
    "Champions": "Reward them, give early access, ask for referrals.",
    "Loyal customers": "Offer a loyalty scheme and related products.",
    "Regulars": "Keep the routine easy, and suggest one more product.",
    "Big spenders": "Call them personally; give a reason to order again.",
    "New customers": "Welcome them; prompt the next order.",
    "Occasional buyers": "Remind them of popular products, cheaply.",
    "One-time buyers": "Give a reason for a second order.",
    "Need attention": "Send a time-limited offer before they drift.",
    "Between seasons": "Get in touch a month before they usually buy.",
    "Seasonal or lapsed": "Many bought only in {season}. Ask if that is their season.",
    "At risk": "Ask what went wrong, and make a win-back offer.",
    "Can't lose them": "Have someone senior call them this week.",
    "Hibernating": "Try one reactivation campaign.",
    "Lost": "Spend little: one last message, then let them rest.",
}
_COMPARISONS = {
    "Recency": ("more recent", "less recent"),
    "Frequency": ("fewer orders", "more orders"),
    "Monetary": ("lower spend", "higher spend"),
}
MOST = 0.6  # of a segment's customers must bear out what its name says


class Absence(NamedTuple):
    """An absence must reach both. A weekly buyer who takes two weeks off has not left."""

    usual_gaps: float
    days: int


DUE, LATE, GONE = Absence(1.25, 14), Absence(2, 28), Absence(4, 120)
LONG_OVERDUE = Absence(1.25, 180)  # late too, however seldom they buy
FREQUENT_ORDERS, REGULAR_ORDERS = 3, 6
ABOVE, FAR_ABOVE = 1.2, 2.0  # times the median customer's figure


def names_and_actions(rows: LabelledRows) -> tuple[list[str], list[str]]:
    """No two segments have the same name."""
    everyone = habits_of(rows)
    segments = [everyone.only(rows.labels == segment) for segment in range(rows.k)]
    medians = np.array([_medians(each) for each in segments])  # [segment, measure]
    ratios = medians / np.maximum(_medians(everyone), 1e-9)
    kinds = [""] * rows.k
    for index in np.argsort(-medians[:, -1], kind="stable"):  # the biggest spenders first
        _, orders, spend = ratios[index]
        kinds[index] = _kind(segments[index], orders, spend, is_best="Champions" not in kinds)
    actions = [
        ACTIONS[kind].format(season=_season_in_words(segment))
        for kind, segment in zip(kinds, segments, strict=True)
    ]
    return _made_distinct(kinds, medians, everyone, rows), actions


def _medians(habits: Habits) -> Floats:
    return np.array([np.median(values) for values in habits.measures])


def _most(customers: Mask) -> bool:
    return bool(customers.mean() >= MOST)


def _kind(segment: Habits, orders: float, spend: float, is_best: bool) -> str:
    """`orders` and `spend` are the segment's medians as multiples of everyone's."""

    def away_for(absence: Absence) -> Mask:
        return segment.recency >= np.maximum(absence.usual_gaps * segment.usual_gap, absence.days)

    is_late = _most(away_for(LATE)) or _most(away_for(LONG_OVERDUE))
    is_due = _most(away_for(DUE))
    is_valuable = spend >= ABOVE
    is_frequent = _most(segment.frequency >= FREQUENT_ORDERS) and orders >= 1
    if (is_late or is_due) and _most(segment.is_between_seasons):
        return "Between seasons"
    if is_late:
        seasons_of_late = segment.possible_seasons[away_for(LATE) | away_for(LONG_OVERDUE)]
        if seasons_of_late.mean(axis=0).max() > 0.5:
            return "Seasonal or lapsed"
        if is_frequent and spend >= FAR_ABOVE:
            return "Can't lose them"
        if is_frequent or is_valuable:
            return "At risk"
        return "Lost" if _most(away_for(GONE)) else "Hibernating"
    if _most(segment.is_new):
        return "New customers"
    if _most(segment.frequency == 1):
        return "One-time buyers"
    if is_due:
        return "Need attention"
    if is_frequent and is_valuable and is_best:
        return "Champions"
    if is_frequent and orders >= ABOVE:
        return "Loyal customers"
    if is_valuable and spend >= ABOVE * orders:
        return "Big spenders"
    return "Regulars" if _most(segment.frequency >= REGULAR_ORDERS) else "Occasional buyers"


def _season_in_words(segment: Habits) -> str:
    start = int(segment.possible_seasons.sum(axis=0).argmax())
    return month_span(start, (start + SEASON_MONTHS - 1) % 12)


def _made_distinct(
    kinds: list[str], medians: Floats, everyone: Habits, rows: LabelledRows
) -> list[str]:
    """Add to the names that segments share the measure in which those segments differ most."""
    names = list(kinds)
    for kind in {kind for kind in kinds if kinds.count(kind) > 1}:
        alike = [segment for segment, each in enumerate(kinds) if each == kind]
        spreads = [_logged(values).std() or np.inf for values in everyone.measures]
        steps = np.diff(np.sort(_logged(medians[alike]), axis=0), axis=0) / spreads
        index = int(steps.min(axis=0).argmax())
        measure, figures = list(_COMPARISONS)[index], medians[alike, index]
        if len(alike) == 2:
            lower, higher = _COMPARISONS[measure]
            details = [lower, higher] if figures[0] < figures[1] else [higher, lower]
        else:
            details = [_in_figures(measure, figure, rows) for figure in figures]
        for segment, detail in zip(alike, details, strict=True):
            names[segment] = f"{kind}, {detail}"
    return distinct_names(names)


def _logged(values: Floats) -> Floats:
    return np.log1p(np.maximum(values, 0))


def _in_figures(measure: str, value: float, rows: LabelledRows) -> str:
    if measure == "Monetary":
        return f"spent about {format_number(value, rows.table.formats[measure])}"
    if measure == "Frequency":
        return f"about {counted(round(value), 'order')}"
    return f"last order about {counted(round(value), 'day')} ago"
