"""Names and actions for RFM segments that are true of their customers, not only of their rank.

Lateness is judged against how often a customer buys, and newness by the first order.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from xlcluster.reading.headers import distinct_names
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
NEW_FOR_DAYS = 120
REGULAR_ORDERS = 6
ABOVE, FAR_ABOVE = 1.2, 2.0  # times the median customer's figure


def kinds_and_names(rows: LabelledRows) -> tuple[list[str], list[str]]:
    """Each segment's key in ACTIONS, and its name, which no other has."""
    customers = _habits(rows)
    segments = [customers[rows.labels == segment] for segment in range(rows.k)]
    kinds = [""] * rows.k
    for index in np.argsort([-each["Monetary"].median() for each in segments], kind="stable"):
        kinds[index] = _kind(segments[index], customers, is_best="Champions" not in kinds)
    return kinds, _made_distinct(kinds, customers, rows)


def _habits(rows: LabelledRows) -> pd.DataFrame:
    """Each customer's three figures, usual gap between orders, and whether they are new."""
    assert rows.customers
    frame = rows.table.frame[rows.prepared.used]
    days_active = (frame["Last order"] - frame["First order"]).dt.days
    gaps = (frame["Frequency"] - 1).where(days_active > 0, 0)
    # With no repeat orders to go by, nobody can be called late.
    typical_gap = (days_active / gaps)[gaps > 0].median() if gaps.any() else np.inf
    # Everyone's gap counts as one more of the customer's own, who may have few or none.
    habits = frame[["Recency", "Frequency", "Monetary"]].copy()
    habits["Gap"] = (days_active + typical_gap) / (gaps + 1)
    # Early in an export, a first order may only be the first that the export shows.
    history = (rows.customers.as_of - rows.customers.first_date).days
    age = habits["Recency"] + days_active
    was_awaited = history - age >= max(min(2 * typical_gap, 0.75 * history), LATE.days)
    habits["New"] = ((age <= min(NEW_FOR_DAYS, history / 3)) & was_awaited).astype(float)
    return habits


def _kind(segment: pd.DataFrame, everyone: pd.DataFrame, is_best: bool) -> str:
    def most(customers: "pd.Series") -> bool:
        return bool(customers.mean() >= MOST)

    def away_for(absence: Absence) -> bool:
        limit = np.maximum(absence.usual_gaps * segment["Gap"], absence.days)
        return most(segment["Recency"] >= limit)

    def times_everyone(measure: str) -> float:
        return float(segment[measure].median() / max(everyone[measure].median(), 1e-9))

    is_valuable = times_everyone("Monetary") >= ABOVE
    is_frequent = most(segment["Frequency"] >= 3) and times_everyone("Frequency") >= 1
    if away_for(LATE) or away_for(LONG_OVERDUE):
        if is_frequent and times_everyone("Monetary") >= FAR_ABOVE:
            return "Can't lose them"
        if is_frequent or is_valuable:
            return "At risk"
        return "Lost" if away_for(GONE) else "Hibernating"
    if most(segment["New"] > 0):
        return "New customers"
    if most(segment["Frequency"] == 1):
        return "One-time buyers"
    if away_for(DUE):
        return "Need attention"
    if is_frequent and is_valuable and is_best:
        return "Champions"
    if is_frequent and times_everyone("Frequency") >= ABOVE:
        return "Loyal customers"
    if is_valuable and times_everyone("Monetary") >= ABOVE * times_everyone("Frequency"):
        return "Big spenders"
    return "Regulars" if most(segment["Frequency"] >= REGULAR_ORDERS) else "Occasional buyers"


def _made_distinct(kinds: list[str], customers: pd.DataFrame, rows: LabelledRows) -> list[str]:
    """Add to the names that segments share the figure in which those segments differ most."""
    figures = customers[list(_COMPARISONS)]
    logs = np.log1p(figures.clip(lower=0))
    scores = (logs / logs.std()).fillna(0).groupby(rows.labels).median()
    medians, names = figures.groupby(rows.labels).median(), list(kinds)
    for kind in sorted({kind for kind in kinds if kinds.count(kind) > 1}):
        twins = scores[[each == kind for each in kinds]]
        measure = str(twins.apply(lambda column: column.sort_values().diff().min()).idxmax())
        lower, higher = _COMPARISONS[measure]
        for segment in twins.index:
            if len(twins) == 2:
                detail = higher if segment == twins[measure].idxmax() else lower
            else:
                detail = _about(measure, medians[measure][segment], rows)
            names[segment] = f"{kind}, {detail}"
    return distinct_names(names)


def _about(measure: str, value: float, rows: LabelledRows) -> str:
    if measure == "Monetary":
        return f"about {format_number(value, rows.table.formats[measure])}"
    if measure == "Frequency":
        return f"about {counted(round(value), 'order')}"
    return f"{counted(round(value), 'day')} ago"
