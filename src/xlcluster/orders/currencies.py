"""Amounts in different currencies never add up."""

import numpy as np
import pandas as pd

from xlcluster.arrays import Mask
from xlcluster.errors import ClusterError, Setting
from xlcluster.options import Options
from xlcluster.orders.export import Export
from xlcluster.reading.vocabulary import folded, mentions
from xlcluster.wording import listed

EVERY_CURRENCY = "all"


def in_other_currencies(export: Export, options: Options, counted: Mask) -> Mask:
    """The lines that are not in the chosen currency. With several and no choice, this asks."""
    none, money = np.zeros(len(export), bool), options.amount or options.price
    chosen = folded(options.currency or "").upper()
    if not money or chosen == EVERY_CURRENCY.upper() or not (name := _currency_column(export)):
        return none
    encoded = export.encoded(name)
    currencies = pd.Series(map(folded, encoded.texts)).str.upper()
    by_lines = pd.Series(encoded.totals(counted)).groupby(currencies).sum()
    present = list(by_lines[by_lines > 0].sort_values(ascending=False, kind="stable").index)
    if chosen in present:
        return encoded.spread(currencies != chosen)
    if chosen:
        cause = f"No sale has the currency '{options.currency}' in '{name}'"
    elif len(present) < 2 or mentions(money, "converted", "currencies"):
        return none
    else:
        cause = (
            f"'{name}' shows {listed(present)}, and amounts in different currencies do not add up"
        )
    purpose = f"to take one currency, or '{EVERY_CURRENCY}' if '{money}' is already converted"
    raise ClusterError(cause, Setting("currency", (*present, EVERY_CURRENCY), purpose=purpose))


def _currency_column(export: Export) -> str | None:
    """By its header, or by holding nothing but currency codes."""
    if named := export.candidates("currency", export.table.names):
        return named[0].name
    for name in export.table.names:
        labels = export.labels(name)
        if mentions(name, "currency"):
            labels = {label.upper(): lines for label, lines in labels.items()}
        if len(labels) > 1 and all(len(label) == 3 and label.isupper() for label in labels):
            from babel.numbers import list_currencies

            if set(labels) <= list_currencies():
                return name
    return None
