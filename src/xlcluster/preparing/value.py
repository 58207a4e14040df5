"""What a row is worth: the columns of money that really are takings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats
from xlcluster.errors import ClusterError
from xlcluster.options import name_key
from xlcluster.preparing.features import FEW_NEGATIVES, Feature
from xlcluster.preparing.money import (
    LEAST_AMOUNT,
    amount_columns,
    header_and_format,
    is_called_money,
    is_total_of_money,
    looks_like_money,
    sum_of,
    values_of,
)
from xlcluster.preparing.recipe import Decision, Recipe
from xlcluster.reading.blanks import BLANKS, ZERO
from xlcluster.reading.headers import names_a_measure
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import mentions, words
from xlcluster.wording import currency_in

WORTH = "What a row is worth."

_FEWEST_PRODUCTS = 4
_MOST_UNLIKE = 20  # the ratio between the typical amounts of products
_SKEWED = 1.25  # a mean, over its median
_SAME_FIGURE = 0.95  # a correlation
_FEW_REFUNDS = 0.02  # of the rows


def chosen_value(table: Table, names: Sequence[str]) -> list[str]:
    """The columns that the user named as the value, under the table's own spelling."""
    chosen = list(dict.fromkeys(map(table.settled, names)))
    for name in chosen:
        if name not in table.numbers or not np.nansum(table.numbers[name]) > 0:
            raise ClusterError(f"Column '{name}' cannot be a row's value; choose one of amounts.")
    return chosen


def with_named_value(recipe: Recipe, table: Table, names: Sequence[str]) -> Recipe:
    """A saved recipe has only the clustered columns, and does not say which are the value."""
    amounts = {name_key(name): name for name in table.numbers}
    if not names or any(name_key(name) not in amounts for name in names):
        return recipe
    decisions = {name_key(each.name): each for each in recipe.decisions}
    for key in map(name_key, names):
        name = amounts[key]
        described = Decision(name, "number", "describe only", WORTH, (Feature(name, 0.0),))
        decisions[key] = replace(decisions.get(key, described), is_value=True)
    return replace(recipe, decisions=tuple(decisions.values()))


def money_columns(table: Table, decisions: Sequence[Decision], value: list[str]) -> list[str]:
    """The columns whose totals are worth sharing out among the segments, `value` among them."""
    amounts = amount_columns(table, decisions)
    parts = {part for name in value for part in table.sums.get(name, ())}
    return [
        decision.name
        for decision in decisions
        if decision.name in (*value, *parts)
        or (decision.name in amounts and is_called_money(table, decision.name))
    ]


def value_columns(table: Table, decisions: Sequence[Decision]) -> list[str]:
    """One column of takings, or the parts of one whole. With no evidence of either, none."""
    if chosen := [decision.name for decision in decisions if decision.is_value]:
        return chosen
    amounts = amount_columns(table, decisions)
    # Not "Cost of sales", "Loan amount" or "Sales target".
    plain = [name for name in amounts if not mentions(name, "other_money", "plans")]
    takings = [name for name in plain if mentions(name, "takings")]
    spending = [name for name in plain if mentions(name, "spending")]
    possibly = [
        name for name in plain if mentions(name, "maybe_money") and looks_like_money(table, name)
    ]
    totals = [name for name in plain if is_total_of_money(table, name)]
    for candidates in (takings, spending, totals, possibly):
        if candidates:
            return _one_whole(table, candidates, totals)
    measures = [each.name for each in decisions if each.kind == "number"]
    products = _products(table, measures, [name for name in plain if name in measures])
    whole = [name for name in amounts if list(table.sums.get(name, ())) == products]
    return whole[:1] if products and whole else products


def _one_whole(table: Table, candidates: list[str], totals: list[str]) -> list[str]:
    """The candidates' own total if there is one; else like parts; else the likeliest alone."""
    for name in (*reversed(totals), *reversed(candidates)):
        if len(set(table.sums.get(table.find(name), ())) & set(candidates)) >= 2:
            return [name]
    if named_total := [name for name in candidates if mentions(name, "totals")]:
        candidates = named_total
    first = min(candidates, key=lambda name: (len(words(name)), candidates.index(name)))
    # "Sales" beside "Online sales" is the whole, and "Net sales" beside "Gross sales" one twice.
    if any(set(words(first)) < set(words(other)) for other in candidates):
        return [first]
    if any(mentions(name, "overlapping") for name in candidates):
        return [max(candidates, key=lambda name: ("net" in words(name), sum_of(table, name)))]
    if _are_nested_periods(table, candidates):
        return [max(candidates, key=lambda name: sum_of(table, name))]
    families = defaultdict(list)
    for name in candidates:
        families[tuple(word for word in words(name) if names_a_measure(word))].append(name)
    return max(families.values(), key=lambda names: sum(sum_of(table, name) for name in names))


def _are_nested_periods(table: Table, names: list[str]) -> bool:
    """Sales in 3, 6 and 12 months: in every row, each holds the one before."""
    if not all(any(word.isdecimal() and len(word) < 4 for word in words(name)) for name in names):
        return False
    rising = sorted(names, key=lambda name: sum_of(table, name))
    steps = np.diff([values_of(table, name) for name in rising], axis=0)
    return len(names) > 1 and bool(np.mean(steps < 0) < _FEW_REFUNDS)


def _products(table: Table, measures: list[str], amounts: list[str]) -> list[str]:
    """Amounts under products' or months' names, where they are all that the table measures."""
    products = [name for name in measures if not names_a_measure(name)]
    if len(products) < 2 or not set(products) <= set(amounts):
        return []
    columns = [values_of(table, name) for name in products]
    if any(np.mean(values < 0) > FEW_NEGATIVES for values in columns):
        return []
    if all(currency_in(header_and_format(table, name)) for name in products):
        return products if len(products) > 2 else []
    if all(table.reading.get((name, BLANKS)) == ZERO for name in products):
        return products if any(looks_like_money(table, name) for name in products) else []
    are_all = len(products) == len(measures) >= _FEWEST_PRODUCTS
    return products if are_all and _are_like_sales(columns) else []


def _are_like_sales(columns: list[Floats]) -> bool:
    """As in a wholesaler's list: large, alike in size, and with a few big buyers of each."""
    medians = np.array([np.nanmedian(values) for values in columns])
    means = np.array([np.nanmean(values) for values in columns])
    are_alike = medians.min() >= LEAST_AMOUNT and medians.max() <= _MOST_UNLIKE * medians.min()
    if not (are_alike and (means > _SKEWED * medians).all()):
        return False
    # Populations or balances year by year are one figure again and again, not parts.
    first, *others = map(pd.Series, columns)
    return any(first.corr(other) < _SAME_FIGURE for other in others)
