"""The columns of a mix: which items each holds, and whether purchases or spend is shared out."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np

from xlcluster.algorithms.baskets import Baskets, Patterns, find_patterns, group_items
from xlcluster.arrays import Ints, Mask
from xlcluster.orders.purchases import MOST_SHOWN_ITEMS, Purchases
from xlcluster.reading.headers import distinct_names
from xlcluster.reading.table import Reading
from xlcluster.wording import shortened

ShareOf = Literal["purchases", "spend"]

COUNTS_AS = "counts as"  # the topic, in a saved reading, of each item's column
LIKE = "Products like"
CLEARLY_STRONGER = 1.15  # times the strength of the patterns in the counts
OWN_WORD = 0.7  # a word belongs to the group that has this share of its purchases
LONGEST_LABEL = 40
_WORD = re.compile(r"[^\W\d_]{3,}")  # of three letters or more


@dataclass(frozen=True)
class MixColumns:
    labels: list[str]
    column_of_item: Ints  # -1 for an item in none

    def gather(self, baskets: Baskets) -> Baskets:
        """The purchases by column, without those in none."""
        columns = self.column_of_item[baskets.items]
        return baskets._replace(items=columns).only(columns >= 0)

    def to_reading(self, purchases: Purchases) -> Reading:
        items = np.argsort(self.column_of_item, kind="stable")
        return {
            (purchases.labels[item], COUNTS_AS): self.labels[column]
            for item, column in zip(items, self.column_of_item[items], strict=True)
            if column >= 0 and not purchases.is_calendar
        }


def saved_columns(purchases: Purchases, saved: Reading) -> MixColumns:
    if purchases.is_calendar:
        return MixColumns(purchases.labels, np.arange(len(purchases.labels)))
    label_of = {
        item.casefold(): text for (item, topic), text in saved.items() if topic == COUNTS_AS
    }
    index_of = {label: index for index, label in enumerate(dict.fromkeys(label_of.values()))}
    columns = [index_of.get(label_of.get(item.casefold(), ""), -1) for item in purchases.labels]
    return MixColumns(list(index_of), np.array(columns))


def baskets_of(purchases: Purchases, share_of: ShareOf | None) -> Baskets:
    weights = purchases.amounts if share_of == "spend" else np.ones(len(purchases.amounts))
    return Baskets(purchases.customers, purchases.items, weights)


def strongest_patterns(
    purchases: Purchases, shaping: Mask, choices: tuple[ShareOf, ...]
) -> tuple[ShareOf, Patterns]:
    """Counts are steadier than amounts, so spend is taken only if it shows clearly more."""
    patterns = {
        choice: find_patterns(
            baskets_of(purchases, choice).only(shaping),
            len(purchases.labels),
            purchases.by == "month" and purchases.is_calendar,
        )
        for choice in choices
    }
    first, last = patterns[choices[0]], patterns[choices[-1]]
    is_stronger = last.real and last.strength > CLEARLY_STRONGER * first.strength
    # Where nothing beats chance, a report can still show on what the money went.
    only_describes = not (first.real or last.real or purchases.is_calendar)
    return (choices[-1], last) if is_stronger or only_describes else (choices[0], first)


def fitted_columns(purchases: Purchases, shaping: Baskets, patterns: Patterns) -> MixColumns:
    """A column for each item, the most bought first; or, with many items, for each group."""
    if purchases.is_calendar:
        return saved_columns(purchases, {})
    counts = np.bincount(shaping.items, minlength=len(purchases.labels))
    if np.count_nonzero(counts) <= MOST_SHOWN_ITEMS:
        groups = np.where(counts > 0, np.arange(len(counts)), -1)
    else:
        groups = group_items(shaping, patterns)
    totals = np.bincount(groups[groups >= 0], counts[groups >= 0])
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    column_of_group = np.full(len(totals) + 1, -1)  # the extra one is for the group -1
    column_of_group[order] = np.arange(len(order))
    columns = column_of_group[groups]
    labels = _labels(purchases.labels, counts, columns)
    return MixColumns(distinct_names(labels), columns)


def _labels(items: list[str], counts: Ints, columns: Ints) -> list[str]:
    """An item's own; for a group, a word that is its alone, or else its best-seller."""
    purchases_by_word: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for item, count, column in zip(items, counts.tolist(), columns.tolist(), strict=True):
        for word in dict.fromkeys(_WORD.findall(item.lower())):
            purchases_by_word[column][word] += count
    everywhere = sum(purchases_by_word.values(), Counter())
    labels = []
    for column in range(columns.max() + 1):
        by_word, members = purchases_by_word[column], np.flatnonzero(columns == column)
        best_seller = shortened(items[members[counts[members].argmax()]], LONGEST_LABEL)
        own_words = (
            word for word, count in by_word.most_common() if count > OWN_WORD * everywhere[word]
        )
        word = next(own_words, "")
        if len(members) == 1:
            labels.append(best_seller)
        elif by_word[word] > counts[members].sum() / 2:
            labels.append(f"{word.capitalize()} products")
        else:
            labels.append(f"{LIKE} {best_seller}")
    return labels
