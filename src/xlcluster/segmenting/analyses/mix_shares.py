"""From purchases to a row for each customer, with the shares that a mix is clustered on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from xlcluster.assumptions import Assumption
from xlcluster.orders.customers import Mix, summed_up
from xlcluster.orders.figures import measures
from xlcluster.orders.lines import Lines
from xlcluster.orders.purchases import MONTHS, Purchases
from xlcluster.segmenting.analyses import mix_assumptions, order_history
from xlcluster.segmenting.analyses.base import Subjects
from xlcluster.segmenting.analyses.mix_columns import COUNTS_AS, MixColumns, baskets_of

PURCHASES = "Purchases"
FEWEST_PURCHASES = 2


def subjects_of(
    lines: Lines,
    purchases: Purchases,
    columns: MixColumns,
    assumptions: list[Assumption],
    beats_chance: bool = True,
) -> Subjects:
    """`lines.options` says what the shares are of."""
    options, count = replace(lines.options, by=purchases.by), lines.customer_count
    baskets = columns.gather(baskets_of(purchases, options.share_of))
    names = tuple(f"{label} share" for label in columns.labels)
    frame = pd.DataFrame(baskets.shares(count, len(names)), columns=names)
    counts = np.bincount(baskets.buyers, minlength=count)
    repeats = counts >= FEWEST_PURCHASES
    if purchases.is_calendar:  # one towel hints at a taste, but one order at no season
        frame.loc[~repeats] = np.nan
    else:
        frame[PURCHASES] = np.bincount(purchases.customers, minlength=count).astype(float)
    frame = frame.assign(**measures(lines))
    about_once = mix_assumptions.about_one_purchase(lines, purchases, counts)
    formats = dict.fromkeys(names, "0%") | {PURCHASES: "0"}
    every = [*purchases.assumptions, *assumptions, *about_once]
    customers = summed_up(replace(lines, options=options), frame, formats, every)

    table = order_history.with_days(customers)
    reading = {key: text for key, text in table.reading.items() if key[1] != COUNTS_AS}
    table = replace(table, reading={**reading, **columns.to_reading(purchases)})
    figures = frame.select_dtypes(float).columns
    shown = table.frame[[*figures, *order_history.describing_columns(customers)]]
    by_month = purchases.is_calendar and purchases.by == "month"
    seasons = _three_months_at_a_time(shown[list(names)]) if by_month else shown[[]]
    whole = "orders" if purchases.is_calendar else "purchases"
    mix = Mix(
        by=purchases.by,
        is_calendar=purchases.is_calendar,
        whole="spend" if options.share_of == "spend" else whole,
        labels=tuple(columns.labels),
        columns=names,
        clustered=tuple(seasons.columns) or names,
        beats_chance=beats_chance,
        are_repeat_customers=repeats[lines.has_row],
    )
    measured = replace(
        table,
        frame=pd.concat([seasons, shown], axis=1),
        formats={**table.formats, **dict.fromkeys(seasons.columns, "0%")},
    )
    return Subjects(table, measured, options, replace(customers, mix=mix), mix.are_repeat_customers)


def _three_months_at_a_time(months: pd.DataFrame) -> pd.DataFrame:
    """So that October's buyers lie nearer to November's than to May's."""
    shares = months.to_numpy()
    names = [f"{MONTHS[month - 1]} to {MONTHS[(month + 1) % 12]} share" for month in range(12)]
    return pd.DataFrame(np.roll(shares, 1, 1) + shares + np.roll(shares, -1, 1), columns=names)
