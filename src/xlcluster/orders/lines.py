"""An order export as arrays: who bought, when, for how much, and which lines count."""

import re
from dataclasses import dataclass, replace
from datetime import date as Day
from functools import cached_property

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Ints, Mask, Moments
from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, Setting
from xlcluster.options import Options
from xlcluster.orders.amounts import worth_of_lines, written_amounts
from xlcluster.orders.columns import with_full_names
from xlcluster.orders.currencies import in_other_currencies
from xlcluster.orders.customer_ids import number_customers
from xlcluster.orders.days import days_of, stray_days
from xlcluster.orders.duplicates import find_copies
from xlcluster.orders.export import Export, determines, share_touched
from xlcluster.orders.order_totals import first_lines
from xlcluster.orders.roles import recognise
from xlcluster.orders.statuses import read_statuses
from xlcluster.reading.headers import is_id_header
from xlcluster.reading.layout import MISSING
from xlcluster.reading.table import Table
from xlcluster.wording import counted

NO_CUSTOMER = "No customer"
UNREADABLE = "Unreadable date or amount"
OTHER_CURRENCY = "In another currency"


@dataclass(frozen=True)
class Lines:
    export: Export
    options: Options  # with every decision filled in, so that they read the next export alike
    customers: Ints  # numbered in the sorted order of their IDs; -1 for none
    id_lines: Ints  # for each customer, a line that shows their ID
    orders: Ints  # numbered from 0; no two customers share one
    days: Moments
    amounts: Floats
    counted: Mask
    left_out: dict[str, Mask]  # the other lines, each under the first reason that applies
    adjustments: dict[str, float]  # what the export's own total has beyond that of `amounts`
    last_date: Day  # in the whole export, whatever `as_of` is
    as_of: Day
    assumptions: tuple[Assumption, ...]

    @property
    def customer_count(self) -> int:
        return len(self.id_lines)

    @property
    def first_date(self) -> Day:
        """That of the first sale."""
        first: Day = self.days[self.sales].min().item()
        return first

    def customers_of(self, chosen: Mask) -> Ints:
        """The chosen lines' customers, and one spare number after the last for all other lines.

        Summing into a spare place takes far less memory than picking the lines out of each array.
        """
        return np.where(chosen, self.customers, self.customer_count)

    @cached_property
    def has_row(self) -> Mask:
        """For each customer, whether any of their lines count."""
        return (
            np.bincount(self.customers_of(self.counted), minlength=self.customer_count + 1)[:-1] > 0
        )

    @cached_property
    def sales(self) -> Mask:
        return self.counted & (self.amounts > 0)

    @property
    def has_money(self) -> bool:
        return bool(self.options.amount or self.options.price)


def read_lines(table: Table, given: Options, needs_sales: bool = True) -> Lines:
    """Without `needs_sales`, the export may lack dates and amounts."""
    export = Export(with_full_names(table))
    options, assumptions = recognise(export, given, needs_sales)
    ids = number_customers(export, str(options.customer), options)
    export.forget_encodings()  # of the columns that were tried for each role
    customers, days = ids.numbers, days_of(export, options.date)
    written = written_amounts(export, options)
    numbers = _order_numbers(export, options.order)
    orders = _orders(numbers, customers, days)
    copies = find_copies(export, orders, days, written, options)
    if options.amount and (firsts := first_lines(numbers, written, copies.lines)) is not None:
        export.first_lines = firsts
        customers = np.where(customers < 0, customers[firsts], customers)
        days = np.where(np.isnat(days), days[firsts], days)
        orders = _orders(numbers, customers, days)
    statuses = read_statuses(export, written, options)
    worth = worth_of_lines(export, options, orders, written, statuses, copies.lines)
    excluded, exclusions = _excluded(export, options, worth.amounts)

    strays = stray_days(days)
    last_date = _last_date(days, strays, statuses.lines["not a sale"])
    as_of = options.as_of or last_date
    if options.as_of:  # a day that the user names vouches for the late dates up to it
        strays &= days < np.datetime64(last_date)
    reasons = {
        "Copies of other lines": copies.lines,
        "Payments and other lines that are no sales": statuses.lines["not a sale"],
        "Cancelled, failed or refunded orders": statuses.lines["void"],
        NO_CUSTOMER: customers < 0,
        "Excluded": excluded,
        UNREADABLE: np.isnat(days) | np.isnan(worth.amounts),
        "Dated far from all others": strays,
        f"After {as_of}": days > np.datetime64(as_of),
    }
    rest, _ = _sift(reasons)
    reasons[OTHER_CURRENCY] = in_other_currencies(export, options, rest)
    are_counted, left_out = _sift(reasons)
    if not (are_counted & (worth.amounts > 0)).any():
        raise ClusterError(_why_no_sales(left_out))

    assumptions += [*ids.assumptions, *worth.assumptions, *statuses.assumptions, *exclusions]
    assumptions += _about_strays(days, strays, worth.amounts)
    if copies.lines.any() or worth.per != "order":  # else equal lines change no figure
        assumptions += copies.assumptions
    return Lines(
        export=export,
        options=replace(options, guests=ids.guests, exact_ids=ids.exact, amount_per=worth.per),
        customers=customers,
        id_lines=ids.id_lines,
        orders=orders,
        days=days,
        amounts=worth.amounts,
        counted=are_counted,
        left_out=left_out,
        adjustments=worth.adjustments,
        last_date=last_date,
        as_of=as_of,
        assumptions=tuple(assumptions),
    )


def _last_date(days: Moments, strays: Mask, no_sales: Mask) -> Day:
    """Payments come in after the last sale, and would make every customer look later."""
    dated = ~np.isnat(days) & ~strays
    dated_sales = dated & ~no_sales
    last: Day = days[dated_sales if dated_sales.any() else dated].max().item()
    return last


def _order_numbers(export: Export, name: str | None) -> Ints:
    return export.encoded(name).without(MISSING).codes if name else np.full(len(export), -1)


def _orders(numbers: Ints, customers: Ints, days: Moments) -> Ints:
    """A line with no order number belongs with the customer's other such lines of that day."""
    if numbers.min() >= 0 and determines(numbers, customers + 1):  # "no customer" counts as one
        return numbers
    day_numbers = pd.factorize(days.view(np.int64))[0]
    keys = np.where(numbers >= 0, numbers, -1 - day_numbers)
    orders: Ints = pd.factorize(keys * (customers.max() + 2) + customers + 1)[0]
    return orders


def _sift(reasons: dict[str, Mask]) -> tuple[Mask, dict[str, Mask]]:
    """The lines to which no reason applies, and the others under the first that does."""
    rest, left_out = np.ones_like(reasons[NO_CUSTOMER]), {}
    for label, applies in reasons.items():
        if (lines := applies & rest).any():
            left_out[label] = lines
            rest &= ~lines
    return rest, left_out


def _excluded(export: Export, options: Options, amounts: Floats) -> tuple[Mask, list[Assumption]]:
    """The lines with one of the texts to exclude, as whole words, in a column of texts or codes."""
    table = export.table
    names = [n for n in table.names if table.cells(n).dtype.kind == "O" or is_id_header(n)]
    excluded, assumptions = np.zeros(len(export), bool), []
    for text in filter(None, map(str.strip, options.exclude)):
        pattern = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.IGNORECASE)
        mentions = np.zeros(len(export), bool)
        for encoded in map(export.encoded, names):
            mentions |= encoded.spread(bool(pattern.search(cell)) for cell in encoded.texts)
        excluded |= mentions
        decided = f"Lines that mention '{text}' are excluded ({counted(mentions.sum(), 'line')})"
        assumptions.append(Assumption(decided, share=share_touched(mentions, amounts)))
    return excluded, assumptions


def _about_strays(days: Moments, strays: Mask, amounts: Floats) -> list[Assumption]:
    if not strays.any():
        return []
    example = days[strays].max()
    is_late = example > days[~strays & ~np.isnat(days)].max()
    return [
        Assumption(
            f"Lines dated far from all others, such as {example}, are left out "
            f"({counted(strays.sum(), 'line')})",
            "the year is probably mistyped",
            "count them",
            Setting("as_of", (str(example),)) if is_late else None,
            share_touched(strays, amounts),
        )
    ]


def _why_no_sales(left_out: dict[str, Mask]) -> str:
    counts = [f"{label.lower()}: {rows.sum():,}" for label, rows in left_out.items()]
    cause = "; ".join(counts) or "no amount is above 0"
    return f"No line is a sale to a customer ({cause}); check the columns and options given."
