"""Names that say what a segment buys, or when, and what to do about it."""

from typing import NamedTuple

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.orders.customers import Mix
from xlcluster.orders.purchases import MONTHS, month_span
from xlcluster.reading.headers import distinct_names
from xlcluster.segmenting.analyses.mix_columns import LIKE
from xlcluster.segmenting.explaining.headers import plain_labels
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.wording import listed, percent

LIFT = 1.25  # times everyone's share, or an even one, before a segment is said to favour something
LEAST_EXCESS = 0.04
LEAST_NAMED_SHARE = 0.15
EVEN_SPREAD = 1.5  # times an even share: a segment with no item above this buys everything
SEASON_LIFT = 1.6  # times an even share of the year
LEAST_SEASON = 0.2  # of a segment's orders
MOST_NAMED = 4
LONGEST_LIST = 60  # characters


class Description(NamedTuple):
    name: str
    marks: str
    action: str


def mix_of(rows: LabelledRows) -> Mix:
    assert rows.customers and rows.customers.mix, "only a mix is described in this way"
    return rows.customers.mix


def item_noun(mix: Mix) -> str:
    """Such as "product line" for a mix by PRODUCT_LINE."""
    return plain_labels([mix.by])[mix.by].text


def mean_shares(rows: LabelledRows) -> tuple[Floats, Floats]:
    """The average repeat customer's mix in each segment, and among everyone."""
    mix = mix_of(rows)
    repeats = mix.are_repeat_customers & rows.prepared.used
    labels = rows.table_labels[repeats]
    columns = (rows.table.numbers[name][repeats] for name in mix.columns)
    totals = np.column_stack([np.bincount(labels, shares, rows.k) for shares in columns])
    with np.errstate(invalid="ignore"):  # new rows may leave a segment without repeat customers
        return totals / np.bincount(labels, minlength=rows.k)[:, None], totals.sum(axis=0) / len(
            labels
        )


def describe(rows: LabelledRows) -> list[Description]:
    mix, (shares, overall) = mix_of(rows), mean_shares(rows)
    by_what = _by_calendar if mix.is_calendar else _by_items
    descriptions = [by_what(mix, own, overall) for own in np.nan_to_num(shares)]
    names = [each.name for each in descriptions]
    for segment, description in enumerate(descriptions):
        alike = [other for other, name in enumerate(names) if name == description.name]
        if len(alike) > 1:
            others = shares[[other for other in alike if other != segment]].max(axis=0)
            more = mix.labels[int(np.argmax(shares[segment] - others))]
            name = f"{description.name}, {'more in' if mix.is_calendar else 'more'} {more}"
            descriptions[segment] = description._replace(name=name)
    names = distinct_names([each.name for each in descriptions])
    return [each._replace(name=name) for each, name in zip(descriptions, names, strict=True)]


def _compared(label: str, own: float, overall: float) -> str:
    return f"{label} {percent(own)} (overall {percent(overall)})"


def _by_items(mix: Mix, shares: Floats, overall: Floats) -> Description:
    named = _favourites(shares, overall)
    while len(named) > 1 and sum(len(mix.labels[item]) + 2 for item in named) > LONGEST_LIST:
        named.pop()
    shown = named or np.argsort(-shares, kind="stable")[:3]
    marks = "\n".join(_compared(mix.labels[item], shares[item], overall[item]) for item in shown)
    if not named:
        return Description("A bit of everything", marks, "Show the whole range, and what is new.")
    labels = [mix.labels[item].replace(LIKE, LIKE.lower()) for item in named]
    # "products like tea and milk", with the opening said once
    if all(label.startswith(LIKE.lower()) for label in labels):
        labels[1:] = [label.removeprefix(f"{LIKE.lower()} ") for label in labels[1:]]
    verb = "Mostly" if shares[named].sum() > 0.5 else "Leans to"
    return Description(f"{verb} {listed(labels)}", marks, f"Lead with {labels[0].rstrip('.')}.")


def _favourites(shares: Floats, overall: Floats) -> list[int]:
    """The items that a segment buys much more of than everyone does, the most telling first."""
    excess = shares - overall
    ranked = np.argsort(-excess, kind="stable")[:MOST_NAMED]
    least = max(LEAST_EXCESS, excess.max() / 3)
    favoured = [int(i) for i in ranked if shares[i] >= LIFT * overall[i] and excess[i] >= least]
    if shares.max() < EVEN_SPREAD * shares.mean():
        return []
    if shares[favoured].sum() >= LEAST_NAMED_SHARE:
        return favoured
    return [int(shares.argmax())] if shares.max() > 0.5 else []  # everyone's best-seller


def _by_calendar(mix: Mix, shares: Floats, overall: Floats) -> Description:
    even = 1 / np.count_nonzero(overall)  # an export may cover only part of a year
    gains = np.where(overall > 0, shares - LIFT * even, -1)
    first = _best_run(gains)
    gains[[first[0] - 1, *first, (first[-1] + 1) % len(gains)]] = -1  # a second season stands apart
    runs = [first, _best_run(gains)]
    seasons = [
        run for run in runs if shares[run].sum() >= max(LEAST_SEASON, SEASON_LIFT * even * len(run))
    ]
    marks = "\n".join(
        _compared(_span(run, len(shares)), shares[run].sum(), overall[run].sum())
        for run in seasons or [first]
    )
    if not seasons:
        name = "All year round" if overall.all() else "Throughout"
        return Description(
            name, f"No season stands out\nBusiest: {marks}", "Keep in regular touch."
        )
    spans = " and ".join(_span(season, len(shares)) for season in sorted(seasons))
    is_most = sum(shares[season].sum() for season in seasons) > 0.5
    month_before = MONTHS[seasons[0][0] * 12 // len(shares) - 1]
    action = f"Plan stock for {_span(seasons[0], len(shares))}, and get in touch in {month_before}."
    return Description(spans if is_most else f"Peak in {spans}", marks, action)


def _best_run(gains: Floats) -> list[int]:
    """The periods in a row, round the year's end if need be, whose gains add up to most."""
    count = len(gains)
    runs = [
        [(start + step) % count for step in range(length)]
        for length in range(1, count // 2 + 1)
        for start in range(count)
    ]
    return max(runs, key=lambda run: gains[run].sum())


def _span(run: list[int], period_count: int) -> str:
    months_each = 12 // period_count
    return month_span(run[0] * months_each, (run[-1] + 1) * months_each - 1)
