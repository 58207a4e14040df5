"""The columns that belong to the customer, not the order: name, email, consent, region."""

import numpy as np
import pandas as pd

from xlcluster.arrays import Ints
from xlcluster.orders.headers import tier_of
from xlcluster.orders.lines import Lines
from xlcluster.orders.roles import role_columns
from xlcluster.reading.vocabulary import mentions

# People move house and change their address: a column may change between a customer's orders
# this share as often as it does between strangers'.
CHANGES = 0.1
FEWEST_REPEAT_ORDERS = 5
SAMPLE_LINES = 20_000


def attribute_lines(lines: Lines) -> dict[str, Ints]:
    """For each such column, the line with each customer's latest value, or -1 where it is blank."""
    names = lines.export.others([*role_columns(lines.options), lines.options.by])
    names = [name for name in names if not mentions(name, "about_the_goods")]
    if not names:
        return {}
    every = 1 + len(lines.export) // SAMPLE_LINES
    sample = np.flatnonzero(lines.counted & (lines.customers % every == 0))
    constant = [name for name in names if _is_constant(lines, name, sample)]
    return {name: _latest_lines(lines, name) for name in constant}


def _is_constant(lines: Lines, name: str, sample: Ints) -> bool:
    values = pd.factorize(lines.export.table.columns[name].take(sample))[0]
    columns = {"customer": lines.customers[sample], "value": values}
    columns["order"] = lines.orders[sample] if lines.options.date else np.arange(len(sample))
    by_order = pd.DataFrame(columns)[values >= 0].drop_duplicates()
    shares = by_order["value"].value_counts(normalize=True)
    if len(shares) < 2:
        return False
    repeat_orders = len(by_order.drop_duplicates(["customer", "order"]))
    repeat_orders -= by_order["customer"].nunique()
    commonest = by_order.value_counts(["customer", "value"]).groupby("customer").max()
    changes = len(by_order) - commonest.sum()
    if repeat_orders < FEWEST_REPEAT_ORDERS:  # too few to tell, so only the header can
        is_named_so = tier_of(name, "customer") or mentions(name, "buyer", "about_a_person")
        return bool(is_named_so) and not changes
    changes_among_strangers = repeat_orders * (1 - shares.max())
    return bool(changes <= CHANGES * changes_among_strangers)


def _latest_lines(lines: Lines, name: str) -> Ints:
    encoded = lines.export.encoded(name)
    filled = np.flatnonzero(lines.counted & lines.export.table.columns[name].notna().to_numpy())
    # Between two values on one day, the later in sorted order wins, whatever the order of lines.
    ranks = np.argsort(pd.Index(encoded.texts, dtype="str").argsort())
    keys = lines.days[filled].view(np.int64) * len(ranks) + ranks[encoded.codes[filled]]
    customers = lines.customers[filled]
    latest = np.full(lines.customer_count, np.iinfo(np.int64).min)
    np.maximum.at(latest, customers, keys)
    is_latest = keys == latest[customers]
    chosen = np.full(len(latest), -1)
    chosen[customers[is_latest]] = filled[is_latest]
    return chosen
