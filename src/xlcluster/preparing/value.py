"""Which columns are money, and which of them really are takings: what a row is worth."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats
from xlcluster.errors import ClusterError
from xlcluster.options import name_key
from xlcluster.preparing.features import FEW_NEGATIVES, Feature
from xlcluster.preparing.recipe import Decision, Recipe
from xlcluster.reading.blanks import BLANKS, ZERO
from xlcluster.reading.headers import names_a_measure
from xlcluster.reading.table import Table, known
from xlcluster.reading.vocabulary import mentions, words
from xlcluster.wording import currency_in

WORTH = "What a row is worth."

_FEWEST_PRODUCTS = 4
_LEAST_AMOUNT = 100  # typically, for whole numbers with no currency to be money
_MOST_UNLIKE = 20  # the ratio between the typical amounts of products
_SKEWED = 1.25  # a mean, over its median
_SAME_FIGURE = 0.95  # a correlation
_FEW_REFUNDS = 0.02  # of the rows
_AMOUNT_WORDS = frozenset({"amount", "amt", "revenue"})
_BESIDE_TOTAL = frozenset({"grand", "general", "général", "of", "net"})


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


def money_columns(table: Table, decisions: Sequence[Decision]) -> list[str]:
    """The columns whose totals are worth sharing out among the segments."""
    value = value_columns(table, decisions)
    amounts = _amounts(table, decisions)
    parts = {part for name in value for part in table.sums.get(name, ())}
    return [
        decision.name
        for decision in decisions
        if decision.name in (*value, *parts)
        or (decision.name in amounts and _is_called_money(table, decision.name))
    ]


def value_columns(table: Table, decisions: Sequence[Decision]) -> list[str]:
    """One column of takings, or the parts of one whole. With no evidence of either, none."""
    if chosen := [decision.name for decision in decisions if decision.is_value]:
        return chosen
    amounts = _amounts(table, decisions)
    # Not "Cost of sales", "Loan amount" or "Sales target".
    plain = [name for name in amounts if not mentions(name, "other_money", "plans")]
    takings = [name for name in plain if mentions(name, "takings")]
    spending = [name for name in plain if mentions(name, "spending")]
    possibly = [
        name for name in plain if mentions(name, "maybe_money") and _looks_like_money(table, name)
    ]
    totals = [name for name in plain if _is_total_of_money(table, name)]
    for candidates in (takings, spending, totals, possibly):
        if candidates:
            return _one_whole(table, candidates, totals)
    measures = [each.name for each in decisions if each.kind == "number"]
    products = _products(table, measures, [name for name in plain if name in measures])
    whole = [name for name in amounts if list(table.sums.get(name, ())) == products]
    return whole[:1] if products and whole else products


def _amounts(table: Table, decisions: Sequence[Decision]) -> list[str]:
    return [
        decision.name
        for decision in decisions
        if decision.kind in ("number", "total")
        and decision.features
        and _adds_up(table, table.find(decision.name))
    ]


def _adds_up(table: Table, name: str) -> bool:
    """Prices, shares, ages and counts do not."""
    if name not in table.numbers or "%" in _header_and_format(table, name):
        return False
    # "Transactions amount" is money, and so is "Purchases" if it has cents.
    is_money = not _AMOUNT_WORDS.isdisjoint(words(name)[-1:]) or (
        mentions(name, "maybe_money") and _has_cents(table.numbers[name])
    )
    is_count = mentions(name, "counts") and not is_money
    # "Sales in 12 months" is money, and "Days since last sale" and "Minutes spent" are not.
    is_size = mentions(name, "sizes") and not _is_money_over_a_period(name)
    return not (is_count or is_size or mentions(name, "ratios")) and _sum(table, name) > 0


def _header_and_format(table: Table, name: str) -> str:
    """The two places where a currency or percent sign may stand."""
    return name + table.formats.get(table.find(name), "")


def _values(table: Table, name: str) -> Floats:
    """A saved model may spell a name otherwise than this table does."""
    return table.numbers[table.find(name)]


def _is_money_over_a_period(name: str) -> bool:
    first, *rest = words(name)
    return mentions(first, "takings", "spending", "totals") and any(map(str.isdecimal, rest))


def _is_called_money(table: Table, name: str) -> bool:
    has_sign = currency_in(_header_and_format(table, name))
    return bool(has_sign) or mentions(name, "takings", "spending", "other_money", "currencies")


def _looks_like_money(table: Table, name: str) -> bool:
    values = _values(table, name)
    return (
        _is_called_money(table, name)
        or _has_cents(values)
        or bool(np.nanmean(values) >= _LEAST_AMOUNT)
    )


def _has_cents(values: Floats) -> bool:
    cents = np.round(known(values) * 100, 4)
    return bool(not (cents % 1).any() and (cents % 10).any())


def _is_total_of_money(table: Table, name: str) -> bool:
    """A plain "Total", but not "Total discharges", nor the total of some ratings."""
    parts = table.sums.get(table.find(name), ())
    has_takings = any(mentions(part, "takings", "spending") for part in parts)
    has_others = any(mentions(part, "other_money", "counts", "sizes", "ratios") for part in parts)
    if has_others and not has_takings:
        return False
    telling = [word for word in words(name) if word not in _BESIDE_TOTAL]
    is_plain = bool(telling) and all(
        mentions(word, "totals", "currencies") or word.isdecimal() for word in telling
    )
    return is_plain and mentions(name, "totals") and _looks_like_money(table, name)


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
        return [max(candidates, key=lambda name: ("net" in words(name), _sum(table, name)))]
    if _are_nested_periods(table, candidates):
        return [max(candidates, key=lambda name: _sum(table, name))]
    families = defaultdict(list)
    for name in candidates:
        families[tuple(word for word in words(name) if names_a_measure(word))].append(name)
    return max(families.values(), key=lambda names: sum(_sum(table, name) for name in names))


def _are_nested_periods(table: Table, names: list[str]) -> bool:
    """Sales in 3, 6 and 12 months: in every row, each holds the one before."""
    if not all(any(word.isdecimal() and len(word) < 4 for word in words(name)) for name in names):
        return False
    rising = sorted(names, key=lambda name: _sum(table, name))
    steps = np.diff([_values(table, name) for name in rising], axis=0)
    return len(names) > 1 and bool(np.mean(steps < 0) < _FEW_REFUNDS)


def _sum(table: Table, name: str) -> float:
    return float(np.nansum(_values(table, name)))


def _products(table: Table, measures: list[str], amounts: list[str]) -> list[str]:
    """Amounts under products' or months' names, where they are all that the table measures."""
    products = [name for name in measures if not names_a_measure(name)]
    if len(products) < 2 or not set(products) <= set(amounts):
        return []
    columns = [_values(table, name) for name in products]
    if any(np.mean(values < 0) > FEW_NEGATIVES for values in columns):
        return []
    if all(currency_in(_header_and_format(table, name)) for name in products):
        return products if len(products) > 2 else []
    if all(table.reading.get((name, BLANKS)) == ZERO for name in products):
        return products if any(_looks_like_money(table, name) for name in products) else []
    are_all = len(products) == len(measures) >= _FEWEST_PRODUCTS
    return products if are_all and _are_like_sales(columns) else []


def _are_like_sales(columns: list[Floats]) -> bool:
    """As in a wholesaler's list: large, alike in size, and with a few big buyers of each."""
    medians = np.array([np.nanmedian(values) for values in columns])
    means = np.array([np.nanmean(values) for values in columns])
    are_alike = medians.min() >= _LEAST_AMOUNT and medians.max() <= _MOST_UNLIKE * medians.min()
    if not (are_alike and (means > _SKEWED * medians).all()):
        return False
    # Populations or balances year by year are one figure again and again, not parts.
    first, *others = map(pd.Series, columns)
    return any(first.corr(other) < _SAME_FIGURE for other in others)
