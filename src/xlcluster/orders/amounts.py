"""What each line is worth, and how that differs from the export's own figure."""

from typing import Literal, NamedTuple

import numpy as np

from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.options import Options
from xlcluster.orders.discounts import list_amounts, share_off
from xlcluster.orders.export import Export, blank_as_zero
from xlcluster.orders.money_columns import number_columns
from xlcluster.orders.order_totals import scope_of, shared_out
from xlcluster.orders.statuses import Statuses
from xlcluster.reading.vocabulary import mentions

EXACT_SUMS = 2**50  # a float holds every whole number up to this, with room to spare
DECIMALS = 6


class Worth(NamedTuple):
    amounts: Floats
    per: Literal["line", "order"] | None
    adjustments: dict[str, float]  # what the export's own total has beyond that of `amounts`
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
    orders: Ints,
    written: Floats,
    statuses: Statuses,
    copies: Mask,
) -> Worth:
    """Refunds come off, and an order's total is shared among its lines."""
    amounts, adjustments = written, {}
    if (are_refunds := statuses.lines["refund"]).any():
        amounts = np.where(are_refunds, -written, written)
        adjustments["Refunds written with no minus, twice over"] = 2 * total(written[are_refunds])

    # A copy or a payment may bear an order's number, and must take no share of its total.
    aside = copies | statuses.lines["not a sale"]
    sales = amounts if export.first_lines is None else amounts[export.first_lines]
    sales = np.where(aside, np.nan, sales) if aside.any() else sales
    per, assumptions = scope_of(export, options, orders, sales)
    if per == "order":
        sales = shared_out(export, options, orders, sales)
        repeated = total(amounts[~aside]) - total(sales)
        adjustments["Order totals repeated on further lines"] = repeated

    if name := refund_column(export, options):
        refunds = np.abs(blank_as_zero(export.numbers(name, "amount")))
        if per == "order" or mentions(name, "order"):
            refunds = shared_out(export, options, orders, np.where(aside, np.nan, refunds))
        refunds = np.where(statuses.lines["void"], 0, blank_as_zero(refunds))
        refunds = np.minimum(refunds, np.fmax(sales, 0))
        if refunds.any():
            share = round(float(refunds.sum() / np.nansum(np.abs(sales))), 6)
            decided, undo = f"'{name}' comes off each order", Setting("keep", (name,))
            assumptions.append(Assumption(decided, "", "take nothing off", undo, share))
            adjustments[f"Paid back, by '{name}'"] = total(refunds)
            sales = sales - refunds
    return Worth(
        np.where(aside, amounts, sales) if aside.any() else sales, per, adjustments, assumptions
    )


def whole_units(amounts: Floats) -> tuple[Floats, float]:
    """Amounts as whole multiples of a tiny unit, and how many units make 1.

    Sums of whole numbers are exact, and so the same in any order of the lines.
    """
    amounts = blank_as_zero(amounts)
    room = EXACT_SUMS / max(np.abs(amounts).sum(), 1)
    scale = 10.0 ** max(2, np.floor(np.log10(room)))
    units = amounts * scale
    return np.rint(units, out=units), scale


def total(amounts: Floats) -> float:
    units, scale = whole_units(amounts)
    return round(float(units.sum() / scale), DECIMALS)


def refund_column(export: Export, options: Options) -> str | None:
    """The column of what was later paid back, unless the amount is already net of it."""
    if not options.amount or mentions(options.amount, "net", "refunded"):
        return None
    kept = {text.casefold() for text in options.keep}
    for name, _ in export.candidates("refund", number_columns(export, [options.amount])):
        is_flag = export.table.columns[name].dropna().isin([0, 1]).all()
        if not is_flag and name.casefold() not in kept:
            return name
    return None
