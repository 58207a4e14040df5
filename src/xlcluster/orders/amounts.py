"""What each line is worth, and how that differs from the export's own figure."""

from typing import Literal, NamedTuple

import numpy as np

from xlcluster.arrays import Floats, Mask
from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.options import Options
from xlcluster.orders.discounts import list_amounts, share_off
from xlcluster.orders.export import Export
from xlcluster.orders.money_columns import number_columns
from xlcluster.orders.order_totals import Scope, scope_of, shared_out
from xlcluster.orders.statuses import Statuses
from xlcluster.reading.cells import RowIndices
from xlcluster.reading.vocabulary import mentions


class Worth(NamedTuple):
    amounts: Floats
    per: Literal["line", "order"] | None
    adjustments: dict[str, Floats]  # what the export's own amounts have beyond `amounts`
    assumptions: list[Assumption]


def written_amounts(export: Export, options: Options) -> Floats:
    """As the export has them. With no money in it, every line is worth 1."""
    if options.amount:
        return export.numbers(options.amount, "amount")
    if not (options.quantity and options.price):
        return np.ones(len(export))
    amounts = list_amounts(export, options.quantity, options.price)
    if options.discount:
        return amounts * (1 - share_off(export, options.discount, amounts))
    return amounts


def worth_of_lines(
    export: Export,
    options: Options,
    orders: RowIndices,
    written: Floats,
    statuses: Statuses,
    copies: Mask,
) -> Worth:
    """Refunds come off, and an order's total is shared among its lines."""
    signed = np.where(statuses.lines["refund"], -written, written)
    adjustments = {"Refunds written with no minus, twice over": np.nan_to_num(written - signed)}
    # A copy or a payment may bear an order's number, and must take no share of its total.
    aside = copies | statuses.lines["not a sale"]
    amounts = np.where(aside, np.nan, signed if export.heads is None else signed[export.heads])
    scope = (
        Scope("order", [])
        if export.heads is not None
        else scope_of(export, options, orders, amounts)
    )
    if scope.per == "order":
        amounts = shared_out(export, options, orders, amounts)
        repeats = np.where(aside, 0, np.nan_to_num(signed) - np.nan_to_num(amounts))
        adjustments["Order totals repeated on further lines"] = repeats

    assumptions = list(scope.assumptions)
    if name := _refund_column(export, options):
        refunds = np.nan_to_num(np.abs(export.numbers(name, "amount")))
        if scope.per == "order" or mentions(name, "order"):
            refunds = shared_out(export, options, orders, np.where(aside, np.nan, refunds))
        refunds = np.where(statuses.lines["void"], 0, np.nan_to_num(refunds))
        refunds = np.minimum(refunds, np.fmax(amounts, 0))
        if refunds.any():
            share = round(float(refunds.sum() / np.nansum(np.abs(amounts))), 6)
            decided, undo = f"'{name}' comes off each order", Setting("keep", (name,))
            assumptions.append(Assumption(decided, "", "take nothing off", undo, share))
            adjustments[f"Paid back, by '{name}'"], amounts = refunds, amounts - refunds
    return Worth(np.where(aside, signed, amounts), scope.per, adjustments, assumptions)


def _refund_column(export: Export, options: Options) -> str | None:
    """The column of what was later paid back, unless the amount is already net of it."""
    if not options.amount or mentions(options.amount, "net", "refunded"):
        return None
    kept = {text.casefold() for text in options.keep}
    for name, _ in export.candidates("refund", number_columns(export, [options.amount])):
        is_flag = export.table.frame[name].dropna().isin([0, 1]).all()
        if not is_flag and name.casefold() not in kept:
            return name
    return None
