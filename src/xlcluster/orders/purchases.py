"""An export's sales as purchases: who bought which item, or in which month, and for how much."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Ints
from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, RangeError, Setting
from xlcluster.orders.days import months_of
from xlcluster.orders.export import determines
from xlcluster.orders.lines import Lines
from xlcluster.orders.role_choice import RoleChoice, unclear
from xlcluster.orders.roles import role_columns
from xlcluster.reading.headers import is_id_header
from xlcluster.reading.vocabulary import mentions, words
from xlcluster.wording import counted

MOST_ITEMS = 50_000
MOST_SHOWN_ITEMS = 40  # with more, items are put into groups
FEWEST_TELLING_ITEMS = 4  # a column with fewer gives way to a finer one
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
PERIODS = {"month": MONTHS, "quarter": ("Q1", "Q2", "Q3", "Q4")}


@dataclass(frozen=True)
class Purchases:
    """An item counts once in an order, however many units or lines. By calendar, an order does."""

    by: str  # a column, or a key of PERIODS
    is_calendar: bool
    labels: list[str]  # of the items, in sorted or calendar order
    # These are sorted by customer and item, so the order of the export's lines does not matter.
    customers: Ints
    items: Ints
    amounts: Floats
    assumptions: list[Assumption]


def purchases_of(lines: Lines) -> Purchases:
    by, table = (lines.options.by or "").strip(), lines.export.table
    is_calendar = by.lower() in PERIODS and lines.options.date is not None
    assumptions = []
    if is_calendar:
        by, labels = by.lower(), list(PERIODS[by.lower()])
        items = months_of(lines.days).astype(np.int64) // (12 // len(labels))
    else:
        if by.lower() in PERIODS and by.lower() not in map(str.lower, table.names):
            cause = f"Segments by {by.lower()} need the day of each order, and no column clearly is"
            raise ClusterError(cause, Setting("date", purpose="to name it"))
        if not by:
            choice = _likeliest_item_column(lines)
            by = choice.name
            assumptions.append(choice.assumption("by", f"The mix is of '{by}'"))
        by = table.find(by)
        labels, items = _items(lines, by)

    sold = np.flatnonzero(lines.sales & (items >= 0))
    if blank := int(lines.sales.sum()) - len(sold):
        decided = f"Lines with nothing in '{by}' are no part of the mix ({counted(blank, 'line')})"
        assumptions.append(Assumption(decided, share=blank / (blank + len(sold))))
    # With no order and no date to tell them by, every line is a purchase of its own.
    orders = lines.orders[sold] if lines.options.order or lines.options.date else sold
    customers, items, amounts = _merged(
        lines.customers[sold], items[sold], orders, lines.amounts[sold], len(labels)
    )
    return Purchases(by, is_calendar, labels, customers, items, amounts, assumptions)


def month_span(first: int, last: int) -> str:
    """Such as "August to October", from months that count from 0."""
    return MONTHS[first] if first == last else f"{MONTHS[first]} to {MONTHS[last]}"


def _merged(
    customers: Ints, items: Ints, orders: Ints, amounts: Floats, item_count: int
) -> tuple[Ints, Ints, Floats]:
    """One purchase for each item of each order. Those of one customer and item share their mean."""
    pair_of_line, pairs = pd.factorize(customers * item_count + items, sort=True)
    order_count = orders.max(initial=0) + 1
    keys = np.sort(pair_of_line * order_count + orders)
    pair_of_purchase = keys[np.diff(keys, prepend=-1) > 0] // order_count
    # Rounding hides the last bits, in which sums differ with the order of their terms.
    totals = np.maximum(np.bincount(pair_of_line, amounts).round(4), 1e-4)
    means = totals / np.bincount(pair_of_purchase)
    customer_of_pair, item_of_pair = np.divmod(pairs, item_count)
    return (
        customer_of_pair[pair_of_purchase],
        item_of_pair[pair_of_purchase],
        means[pair_of_purchase],
    )


def _items(lines: Lines, name: str) -> tuple[list[str], Ints]:
    """Each distinct item's label, whatever its capitals, and each line's item."""
    if name == lines.options.customer:
        remedy = Setting("by", purpose="to name what they buy")
        raise ClusterError(f"'{name}' says who the customer is", remedy)
    if lines.export.is_date(name):
        raise ClusterError(f"'{name}' holds dates", Setting("by", tuple(PERIODS)))
    encoded = lines.export.encoded(name)
    if len(encoded.values) > MOST_ITEMS:
        raise RangeError(
            f"'{name}' has {len(encoded.values):,} different values, "
            f"and a mix takes {MOST_ITEMS:,}",
            Setting("by", purpose="to name a broader column, such as the category"),
        )
    spellings = pd.Series([" ".join(text.split()) for text in encoded.texts], dtype="str")
    # A bare number says little in a segment's name, so "17" under "Offer ID" is "Offer 17".
    stem = " ".join(words(name)[:-1] if is_id_header(name) and "#" not in name else words(name))
    are_numbers = spellings.str.fullmatch(r"\d+")
    spellings = spellings.mask(are_numbers, f"{stem.capitalize() or 'Item'} " + spellings)
    items, _ = pd.factorize(spellings.str.casefold(), sort=True)
    return spellings.groupby(items).min().tolist(), encoded.spread(items, -1)


def _likeliest_item_column(lines: Lines) -> RoleChoice:
    """One that changes between a customer's lines; at best, one with few enough values to show."""
    export = lines.export
    names = [
        name for name in export.others(role_columns(lines.options)) if not export.is_date(name)
    ]

    def varies(name: str) -> bool:
        return not determines(lines.customers, export.encoded(name).codes)

    def count(name: str) -> int:
        return len(export.encoded(name).values)

    named = [name for name, _ in export.candidates("item", names) if 1 < count(name) <= MOST_ITEMS]
    named.sort(key=lambda name: (export.filled_share(name) < 0.5, count(name) > MOST_SHOWN_ITEMS))
    if len(named) > 1:
        first, second = named[:2]
        if count(first) < FEWEST_TELLING_ITEMS <= count(second) <= MOST_SHOWN_ITEMS:
            named[:2] = second, first
    if best := next(chain(filter(varies, named), named), None):
        rival = next((name for name in named if name != best), None)
        return RoleChoice(best, "it is the likeliest column of products", rival)
    texts = [name for name in names if not export.is_number(name) or len(names) == 1]
    texts = [name for name in texts if not mentions(name, "not_a_customer")]
    possible = list(filter(varies, texts))
    if len(possible) == 1:
        return RoleChoice(possible[0], "no other column could say what was bought")
    if not possible and lines.options.date:
        remedy = Setting("by", tuple(PERIODS), purpose="to segment by when they buy")
        raise ClusterError("No column says what the customers bought", remedy)
    raise unclear(export, "by", possible, "what was bought")
