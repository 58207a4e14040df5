"""What a mix says of its own decisions."""

import numpy as np

from xlcluster.arrays import Ints
from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.orders.lines import Lines
from xlcluster.orders.purchases import Purchases
from xlcluster.segmenting.analyses.mix_columns import MixColumns, ShareOf
from xlcluster.wording import counted, percent

DAYS_FOR_SEASONS = 330


def about_shares(share_of: ShareOf, beats_chance: bool) -> Assumption:
    if share_of == "purchases":
        decided, evidence = "The mix counts purchases", "their amounts show no clearer pattern"
        return Assumption(decided, evidence, "go by money", Setting("share_of", ("spend",)))
    evidence = "that tells customers apart more clearly" if beats_chance else ""
    by_count = Setting("share_of", ("purchases",))
    return Assumption("The mix is of money spent", evidence, "count purchases", by_count, 1.0)


def about_groups(purchases: Purchases, columns: MixColumns) -> list[Assumption]:
    known = int(np.sum(columns.column_of_item >= 0))
    if known <= len(columns.labels):
        return []
    decided = (
        f"The {known:,} values of '{purchases.by}' are put in {len(columns.labels)} groups that "
        "the same customers buy, which the Model sheet lists"
    )
    return [Assumption(decided, share=1.0)]


def about_unknown_items(purchases: Purchases, columns: MixColumns, why: str) -> list[Assumption]:
    unknown = columns.column_of_item[purchases.items] < 0
    if not unknown.any():
        return []
    items = np.unique(purchases.items[unknown])
    decided = (
        f"The mix leaves out {counted(len(items), 'value')} of '{purchases.by}', such as "
        f"'{purchases.labels[items[0]]}', with {percent(unknown.mean())} of purchases"
    )
    return [Assumption(decided, why, share=float(unknown.mean()))]


def about_one_purchase(lines: Lines, purchases: Purchases, counts: Ints) -> list[Assumption]:
    """`counts` has each customer's purchases."""
    if not (once := int(np.sum(counts == 1))):
        return []
    share, who = once / np.count_nonzero(counts), counted(once, "customer")
    if not purchases.is_calendar:
        decided = f"Those with one purchase ({who}) were placed after the segments were found"
        return [Assumption(decided, share=share)]
    if lines.has_money:
        money = purchases.amounts[counts[purchases.customers] == 1].sum() / purchases.amounts.sum()
        who += f", {percent(money)} of sales"
    decided = f"Those with one order ({who}) have no segment"
    return [Assumption(decided, "one order shows no season", share=share)]


def about_short_calendar(lines: Lines, purchases: Purchases) -> list[Assumption]:
    days = int(np.ptp(lines.days[lines.sales].view(np.int64))) + 1
    if days >= DAYS_FOR_SEASONS or not purchases.is_calendar:
        return []
    decided = "A season here may only be when a customer came or left"
    return [Assumption(decided, f"the orders cover just {counted(days, 'day')}", share=1.0)]
