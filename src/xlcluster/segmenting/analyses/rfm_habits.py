"""How each customer of an order export buys: how often, since when, and in which season."""

from typing import NamedTuple

import numpy as np

from xlcluster.arrays import Floats, Mask
from xlcluster.segmenting.labelled import LabelledRows

YEAR = 365
NEW_FOR_DAYS = 120
SHORTEST_WAIT = 28  # days of an export without an order, before a first one shows a new customer
SEASON_MONTHS = 3
LONGEST_SEASON_MONTHS = 4  # for one that has come round again, which is better evidence
FEWEST_SEASONAL_ORDERS = 3  # fewer often fall in one season by chance
NEARLY_A_YEAR = 330


class Habits(NamedTuple):
    """Each array has an entry for each customer."""

    recency: Floats
    frequency: Floats
    monetary: Floats
    usual_gap: Floats  # in days, between orders
    is_new: Mask
    is_between_seasons: Mask  # has come back in the same season, and has not missed it since
    possible_seasons: Mask  # [customer, first month]: whether all their orders fall in that season

    @property
    def measures(self) -> tuple[Floats, Floats, Floats]:
        return self.recency, self.frequency, self.monetary

    def only(self, customers: Mask) -> "Habits":
        return Habits._make(values[customers] for values in self)


def habits_of(rows: LabelledRows) -> Habits:
    assert rows.customers
    used, frame = rows.prepared.used, rows.table.frame
    recency, frequency, monetary = (
        frame[name].to_numpy()[used] for name in ("Recency", "Frequency", "Monetary")
    )
    days_active = (frame["Last order"] - frame["First order"]).dt.days.to_numpy()[used]
    gaps = np.where(days_active > 0, frequency - 1, 0)
    # With no repeat orders to go by, nobody can be called late.
    typical_gap = np.median(days_active[gaps > 0] / gaps[gaps > 0]) if gaps.any() else np.inf
    # Everyone's gap counts as one more of the customer's own, who may have few or none.
    usual_gap = (days_active + typical_gap) / (gaps + 1)

    # Early in an export, a first order may only be the first that the export shows.
    history = (rows.customers.as_of - rows.customers.first_date).days
    age = recency + days_active
    wait = max(min(2 * typical_gap, 0.75 * history), SHORTEST_WAIT)
    is_new = (age <= min(NEW_FOR_DAYS, history / 3)) & (history - age >= wait)

    # A season shows only against the rest of a year, and one who has missed theirs has left.
    has_evidence = (
        (frequency >= FEWEST_SEASONAL_ORDERS) & (recency < YEAR) & (history >= NEARLY_A_YEAR)
    )
    months = rows.customers.months[used]
    seasons = _seasons(months, SEASON_MONTHS) & has_evidence[:, None]
    has_come_back = has_evidence & (days_active > YEAR / 2)
    is_between_seasons = has_come_back & _seasons(months, LONGEST_SEASON_MONTHS).any(axis=1)
    return Habits(recency, frequency, monetary, usual_gap, is_new, is_between_seasons, seasons)


def _seasons(months: Mask, length: int) -> Mask:
    """For each first month, whether a customer has ordered in no month outside that season."""
    months_after_first = (np.arange(12)[:, None] - np.arange(12)) % 12
    is_outside = (months_after_first >= length).astype(np.float32)  # [month, first month]
    return np.asarray(months @ is_outside == 0)
