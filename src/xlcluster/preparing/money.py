"""Which columns can be added up, and which of those are money."""

from collections.abc import Sequence

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.preparing.recipe import Decision
from xlcluster.reading.table import Table, known
from xlcluster.reading.vocabulary import mentions, words
from xlcluster.wording import currency_in

LEAST_AMOUNT = 100  # typically, for whole numbers with no currency to be money
_AMOUNT_WORDS = frozenset({"amount", "amt", "revenue"})
_BESIDE_TOTAL = frozenset({"grand", "general", "général", "of", "net"})


def amount_columns(table: Table, decisions: Sequence[Decision]) -> list[str]:
    return [
        decision.name
        for decision in decisions
        if decision.kind in ("number", "total")
        and decision.features
        and _adds_up(table, table.find(decision.name))
    ]


def _adds_up(table: Table, name: str) -> bool:
    """Prices, shares, ages and counts do not."""
    if name not in table.numbers or "%" in header_and_format(table, name):
        return False
    # "Transactions amount" is money, and so is "Purchases" if it has cents.
    is_money = not _AMOUNT_WORDS.isdisjoint(words(name)[-1:]) or (
        mentions(name, "maybe_money") and _has_cents(table.numbers[name])
    )
    is_count = mentions(name, "counts") and not is_money
    # "Sales in 12 months" is money, and "Days since last sale" and "Minutes spent" are not.
    is_size = mentions(name, "sizes") and not _is_money_over_a_period(name)
    return not (is_count or is_size or mentions(name, "ratios")) and sum_of(table, name) > 0


def _is_money_over_a_period(name: str) -> bool:
    first, *rest = words(name)
    return mentions(first, "takings", "spending", "totals") and any(map(str.isdecimal, rest))


def is_called_money(table: Table, name: str) -> bool:
    has_sign = currency_in(header_and_format(table, name))
    return bool(has_sign) or mentions(name, "takings", "spending", "other_money", "currencies")


def looks_like_money(table: Table, name: str) -> bool:
    values = values_of(table, name)
    return (
        is_called_money(table, name)
        or _has_cents(values)
        or bool(np.nanmean(values) >= LEAST_AMOUNT)
    )


def _has_cents(values: Floats) -> bool:
    cents = np.round(known(values) * 100, 4)
    return bool(not (cents % 1).any() and (cents % 10).any())


def is_total_of_money(table: Table, name: str) -> bool:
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
    return is_plain and mentions(name, "totals") and looks_like_money(table, name)


def header_and_format(table: Table, name: str) -> str:
    """The two places where a currency or percent sign may stand."""
    return name + table.formats.get(table.find(name), "")


def values_of(table: Table, name: str) -> Floats:
    """A saved model may spell a name otherwise than this table does."""
    return table.numbers[table.find(name)]


def sum_of(table: Table, name: str) -> float:
    return float(np.nansum(values_of(table, name)))
