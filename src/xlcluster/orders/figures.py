"""Each customer's recency, frequency and monetary value, as arrays by customer number."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from xlcluster.arrays import Floats, Mask, Moments
from xlcluster.orders.amounts import DECIMALS, whole_units
from xlcluster.orders.days import months_of
from xlcluster.orders.lines import Lines

Figures = dict[str, NDArray[Any]]  # by header

BANDS = 5  # of a score


def measures(lines: Lines) -> Figures:
    """For each customer number, those figures that the export has the dates and amounts for."""
    options = lines.options
    figures: Figures = {}
    first, last = _first_and_last_days(lines)
    if options.date:
        figures["Recency"] = (np.datetime64(lines.as_of) - last) / np.timedelta64(1, "D")
    if options.date or options.order:
        figures["Frequency"] = _order_counts(lines)
    if lines.has_money:
        units, scale = whole_units(lines.amounts)
        spent = np.bincount(lines.customers_of(lines.counted), units, lines.customer_count + 1)
        figures["Monetary"] = (spent[:-1] / scale).round(DECIMALS)
    if options.date:
        figures["Last order"] = last.astype("datetime64[us]")
        figures["First order"] = first.astype("datetime64[us]")
    return figures


def _order_counts(lines: Lines) -> Floats:
    """Blank for a customer who bought nothing."""
    buyer_of_order = np.full(lines.orders.max() + 1, lines.customer_count)
    np.minimum.at(buyer_of_order, lines.orders, lines.customers_of(lines.sales))
    orders = np.bincount(buyer_of_order, minlength=lines.customer_count + 1)[:-1]
    return np.where(orders > 0, orders, np.nan)


def _first_and_last_days(lines: Lines) -> tuple[Moments, Moments]:
    """NaT for a customer who bought nothing. Whole numbers are far quicker than dates."""
    buyers, days = lines.customers_of(lines.sales), lines.days.view(np.int64)
    first = np.full(lines.customer_count + 1, days.max())
    last = np.full(lines.customer_count + 1, np.datetime64("NaT", "D"))
    np.minimum.at(first, buyers, days)
    np.maximum.at(last.view(np.int64), buyers, days)  # NaT is the lowest whole number
    return np.where(np.isnat(last), last, first.view(last.dtype))[:-1], last[:-1]


def months_with_orders(lines: Lines) -> Mask:
    """[customer, month from January]: whether they ordered in it, in any year."""
    month_of_line = months_of(lines.days)
    months = np.zeros((lines.customer_count + 1, 12), bool)
    months[lines.customers_of(lines.sales), month_of_line] = True
    return months[:-1]


def scores(figures: Figures) -> dict[str, Floats]:
    frequency = figures["Frequency"]
    bought, repeated = frequency > 0, frequency > 1
    by_frequency = _score(frequency, bought, BANDS)
    # Where one-time buyers overflow the lowest band, the others share the remaining ones.
    if repeated.sum() < bought.sum() * (BANDS - 1) / BANDS:
        by_frequency = 1 + _score(frequency, repeated, BANDS - 1)
        by_frequency[frequency == 1] = 1
    return {
        "R score": _score(-figures["Recency"], bought, BANDS),
        "F score": by_frequency,
        "M score": _score(figures["Monetary"], bought, BANDS),
    }


def _score(values: Floats, scored: Mask, bands: int) -> Floats:
    """Equal bands by rank, from 1. Equal values share their middle rank, and so their score."""
    ranks = pd.Series(np.where(scored, values, np.nan)).rank().to_numpy()
    return np.asarray(1 + np.floor((ranks - 0.5) * bands / max(scored.sum(), 1)))
