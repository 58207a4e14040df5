"""Exports that give a whole order's total, on each of its lines or on the first alone."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, Setting
from xlcluster.options import Options
from xlcluster.orders.export import Export, blank_as_zero, determines, share_touched
from xlcluster.orders.headers import tier_of
from xlcluster.orders.money_columns import SAME_AMOUNT, number_columns, units_and_price
from xlcluster.reading.vocabulary import mentions

ROUNDING = 0.021  # how far an order's total may differ between its lines
NEARLY_ALL = 0.9
FEWEST_PRICES = 3
WORTH_ASKING = 0.02  # the share of the lines or the money that a question must touch


class Scope(NamedTuple):
    """Whether the amount is each line's or the whole order's. None where no order could tell."""

    per: Literal["line", "order"] | None
    assumptions: list[Assumption]


def first_lines(orders: Ints, amounts: Floats, copies: Mask) -> Ints | None:
    """Where an order's total stands on its first line alone, as in Shopify: each line's first."""
    blank = np.isnan(amounts)
    if not blank.any():
        return None
    known = (orders >= 0) & ~copies
    count = orders.max() + 1
    has_several_lines = np.bincount(orders[known], minlength=count) > 1
    filled = np.flatnonzero(known & ~blank)
    has_one_amount = np.bincount(orders[filled], minlength=count) == 1
    if not has_several_lines.any() or has_one_amount[has_several_lines].mean() < NEARLY_ALL:
        return None
    first_of_order = np.zeros(count, np.int64)
    first_of_order[orders[filled]] = filled
    is_further_line = known & blank & has_one_amount[orders]
    return np.where(is_further_line, first_of_order[orders], np.arange(len(orders)))


def scope_of(export: Export, options: Options, orders: Ints, amounts: Floats) -> Scope:
    """An order's total is the same on all its lines. `amounts` is blank for copies."""
    name = options.amount
    if export.first_lines is not None:
        return Scope("order", [])
    if options.amount_per or not name:
        return Scope(options.amount_per, [])
    is_named_for_order = tier_of(name, "amount") == "order" or mentions(name, "order")
    if not (options.order or is_named_for_order):
        return Scope(None, [])
    sales = amounts > 0
    low, high = _extremes(orders[sales], amounts[sales], orders.max() + 1)
    has_several_lines = np.bincount(orders[sales], minlength=len(low)) > 1
    if not has_several_lines.any():
        return Scope(None, [])
    if np.mean((high - low)[has_several_lines] <= ROUNDING) < NEARLY_ALL:
        return Scope("line", [])
    share = share_touched(has_several_lines[orders], amounts)
    if not options.order:
        if share < WORTH_ASKING:
            return Scope(None, [])
        raise ClusterError(
            f"'{name}' is the same on all of a customer's lines of one day, so it could be an "
            "order's total repeated",
            Setting("order", purpose="to name the column of order numbers"),
            Setting("amount_per", ("line", "order")),
        )
    counted_once = Assumption(
        f"'{name}' is the whole order's total, and counts once",
        "it is the same on every line of an order",
        "add up the lines",
        Setting("amount_per", ("line",)),
        share,
    )
    if is_named_for_order:
        return Scope("order", [counted_once])

    # Equal lines prove nothing where all goods cost alike, or where the header says "line".
    is_named_for_line = tier_of(name, "price") == "plain" or mentions(name, "line", "goods")
    if is_named_for_line or len(np.unique(low[has_several_lines])) < FEWEST_PRICES:
        return Scope(None, [])
    if (by_items := _scope_by_items(export, options, orders, amounts)) == "line":
        return Scope("line", [])
    if by_items == "order" or mentions(name, "totals", "subtotal"):
        return Scope("order", [counted_once])
    if share < WORTH_ASKING:
        return Scope(None, [])
    raise ClusterError(
        f"'{name}' is the same on every line of an order, so it could be each line's amount or "
        "the order's total repeated",
        Setting("amount_per", ("line", "order")),
        "head that column 'Line amount' or 'Order total'",
    )


def _scope_by_items(
    export: Export, options: Options, orders: Ints, amounts: Floats
) -> Literal["line", "order"] | None:
    """What the lines' other columns show, where they show anything."""
    if (worth := _list_values(export, options)) is not None:
        several = np.bincount(orders)[orders] > 1
        is_own = np.isclose(worth, amounts, rtol=SAME_AMOUNT)[several].mean() >= NEARLY_ALL
        return "line" if is_own else "order"
    for name, _ in export.candidates("item", export.table.names):
        items = export.encoded(name).codes
        if determines(items, pd.factorize(amounts)[0]):
            return "line"
        if not determines(orders, items):
            return "order"
    return None


def _list_values(export: Export, options: Options) -> Floats | None:
    """Quantity times price, in an export that has them beside its amount."""
    names = number_columns(export, [options.amount, options.customer, options.order])
    quantity, price = units_and_price(export, [n for n in names if n not in export.table.ambiguous])
    if not price:
        return None
    units = export.numbers(quantity, "quantity") if quantity else 1
    return blank_as_zero(np.abs(units * export.numbers(price, "price")))


def _extremes(groups: Ints, values: Floats, count: int) -> tuple[Floats, Floats]:
    low, high = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(low, groups, values)
    np.maximum.at(high, groups, values)
    return low, high


def shared_out(export: Export, options: Options, orders: Ints, totals: Floats) -> Floats:
    """Each order's total divided among its lines, to the cent, by their prices if it has them."""
    lines = np.flatnonzero(~np.isnan(totals))
    # A refund may stand under the number of the order that it undoes.
    groups, count = 2 * orders[lines] + (totals[lines] < 0), 2 * (orders.max() + 1)
    total = _extremes(groups, totals[lines], count)[1]
    worth = _list_values(export, options)
    weights = np.ones(len(lines)) if worth is None else worth[lines] + 1e-9  # prices may all be 0
    parts = np.trunc(100 * total[groups] * weights / np.bincount(groups, weights)[groups]) / 100
    # The cents that are left over go to the order's largest line.
    largest = np.zeros(count, np.int64)
    by_weight = np.argsort(weights, kind="stable")
    largest[groups[by_weight]] = by_weight
    used = np.flatnonzero(np.isfinite(total))
    parts[largest[used]] += (total - np.bincount(groups, parts, count))[used]
    shared = np.full(len(totals), np.nan)
    shared[lines] = parts
    return shared
