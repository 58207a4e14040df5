"""Chooses an export's customer, date and order columns: headers suggest, and values decide."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from xlcluster.arrays import Ints
from xlcluster.orders.export import Candidate, ColumnNames, Export, pairing
from xlcluster.orders.headers import tier_of
from xlcluster.orders.role_choice import RoleChoice, unclear
from xlcluster.reading.layout import MISSING
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import cell_words, mentions
from xlcluster.wording import percent

_GUESTS = "|".join(re.escape(words).replace("\\ ", "[-_ ]") for words in cell_words("guests"))
NOBODY = f"{MISSING}|{_GUESTS}|(?:guest|no-?e?-?mail|no-?reply|none|anonymous|unknown)@.*"
NAME_TIERS = ("email", "name", "holder")  # the tiers of headers that an ID can be checked against
VAGUE_TIERS = ("account", "holder")  # "Account" may be the ledger's, and "User" the cashier
FEW_TILLS = 12  # a column with no more values may be the till or the cashier
RESPELLED = 0.25  # the share of customers whose name or address may change within an export
SLIPS = 0.05  # the share of lines that may be mistyped or blank
DAYS_THAT_MATTER = 7
MOST_BUYERS_PER_LINE = 0.9  # with more, the rows are customers and not their orders
_DOCUMENT_NUMBERS = ("num", "number", "no", "no.")  # as ledgers head an invoice's number


def with_full_names(table: Table) -> Table:
    """With a column that joins first and last names, since neither tells people apart."""
    texts = [name for name in table.names if table.columns[name].dtype == "str"]
    first = next((name for name in texts if mentions(name, "first_names")), None)
    last = next((name for name in texts if mentions(name, "last_names")), None)
    full = "Customer full name" if last and mentions(last, "buyer") else "Full name"
    if not (first and last) or full.casefold() in map(str.casefold, table.names):
        return table
    joined = (table.columns[first].fillna("") + " " + table.columns[last].fillna("")).str.strip()
    return replace(
        table, frame=pd.concat([joined.replace("", None).rename(full), table.frame], axis=1)
    )


def choose_customer(export: Export, taken: ColumnNames) -> RoleChoice:
    names = [name for name in export.others(taken) if not export.is_date(name)]
    candidates = export.candidates("customer", names)
    if not candidates:
        return _customer_by_content(export, names)
    best, *rivals = candidates
    choice = RoleChoice(best.name, rival=rivals[0].name if rivals else None)
    for rival in rivals:
        if evidence := _why_better(export, rival, best):
            best, choice = rival, RoleChoice(rival.name, evidence, best.name)
    return choice


def _why_better(export: Export, rival: Candidate, best: Candidate) -> str:
    """What in the values puts a less sure header above a surer one, if anything does."""
    surer, other = (_customers(export, each.name) for each in (best, rival))
    filled, rival_filled = (float(np.mean(codes >= 0)) for codes in (surer, other))
    is_fuller = rival_filled > filled + SLIPS
    never_repeats = surer.max() + 1 == len(export)
    if not (is_fuller or best.tier in VAGUE_TIERS or never_repeats):
        return ""
    counts = pairing(surer, other)
    agrees = counts.first_gives_second(RESPELLED)
    if best.tier in VAGUE_TIERS and not agrees and counts.first < counts.second:
        # A company has several contacts, but each contact has one company.
        is_crossed = counts.first == 1 or counts.pairs > (1 + RESPELLED) * counts.second
        if is_crossed and (rival.tier in NAME_TIERS or counts.first <= FEW_TILLS):
            return f"'{best.name}' is shared among them"
    if is_fuller and agrees and counts.second >= (1 - RESPELLED) * counts.first:
        return f"'{best.name}' names nobody on {percent(1 - filled)} of lines"
    if rival.tier == "email" and never_repeats and counts.second < (1 - SLIPS) * counts.first:
        return f"'{best.name}' is new on every line"
    return ""


def _customers(export: Export, name: str) -> Ints:
    encoded = export.encoded(name).without(NOBODY)
    return np.where(encoded.spread(encoded.values == 0), -1, encoded.codes)


def _customer_by_content(export: Export, names: list[str]) -> RoleChoice:
    table = export.table

    def could_be(name: str) -> bool:
        if export.is_number(name) and name not in table.coded:
            return False
        if name in table.unnamed:
            return True
        has_other_role = tier_of(name, "order") or tier_of(name, "status") or tier_of(name, "item")
        if has_other_role or mentions(name, "about_the_goods", "not_a_customer", "remarks"):
            return False
        return not table.cells(name).is_unique

    possible = names if len(table.names) == 2 and len(names) == 1 else list(filter(could_be, names))
    if len(possible) != 1:
        raise unclear(export, "customer", possible)
    return RoleChoice(possible[0], "no other column could say who ordered")


def choose_date(export: Export, taken: ColumnNames, customer: str) -> RoleChoice | None:
    names = [name for name in export.others(taken) if export.is_date(name)]
    names = [name for name in names if export.filled_share(name) > 0]
    named = [candidate.name for candidate in export.candidates("date", names)]
    others = [name for name in names if name not in named]
    # With no better header, the day of shipping serves; a birthday does not.
    others = [name for name in others if not mentions(name, "about_the_customer")]
    later = [name for name in others if mentions(name, "later_than_order")]
    unknown = [name for name in others if name not in later]
    ranked = [*named, *unknown, *later]
    if len(ranked) < 2:
        return RoleChoice(ranked[0]) if ranked else None
    faults = _date_faults(export, ranked, customer)
    best, *rest = sorted(ranked, key=lambda name: name in faults)
    if best in unknown:
        _ask_if_dates_differ(export, [name for name in unknown if name not in faults])
    if best != ranked[0]:
        return RoleChoice(best, f"'{ranked[0]}' {faults[ranked[0]]}", ranked[0])
    return RoleChoice(best, rival=rest[0])


def _date_faults(export: Export, names: list[str], customer: str) -> dict[str, str]:
    """Why each of these cannot be the day of the order, for those that cannot."""
    customers = export.encoded(customer).codes
    counts = {name: pairing(customers, export.encoded(name).codes) for name in names}
    fixed = [name for name in names if counts[name].first_gives_second(0)]
    faults = dict.fromkeys(fixed if fixed != names else (), "never changes for a customer")
    fullest = max(count.pairs for name, count in counts.items() if name not in faults)
    for name in names:
        if counts[name].pairs < fullest / 2 and export.filled_share(name) < 0.5:
            faults[name] = "is mostly blank"
    return faults


def _ask_if_dates_differ(export: Export, names: list[str]) -> None:
    dates = export.sample[names].select_dtypes("datetime")
    if dates.shape[1] < 2:
        return
    apart = dates.max(axis=1) - dates.min(axis=1)
    if (apart > pd.Timedelta(days=DAYS_THAT_MATTER)).mean() > 0.5:
        raise unclear(export, "date", names)


def choose_order(
    export: Export, taken: ColumnNames, customer: str, date: str | None
) -> RoleChoice | None:
    names = [name for name in export.others(taken) if not export.is_date(name)]
    candidates = export.candidates("order", names)
    if len(candidates) == 1 and candidates[0].tier != "other":
        return (
            RoleChoice(candidates[0].name)
            if _holds_identifiers(export, candidates[0].name)
            else None
        )

    def identifies_orders(name: str) -> bool:
        """An order has one customer and one date. A line's own number has too, but is no order."""
        orders = export.encoded(name).codes
        facts = [export.encoded(fact).codes for fact in (customer, date) if fact]
        counts_lines = orders.max() + 1 == len(export) and name.lower() not in _DOCUMENT_NUMBERS
        return not counts_lines and all(
            pairing(orders, fact).first_gives_second(SLIPS) for fact in facts
        )

    possible = [
        name
        for name, tier in candidates
        if (identifies_orders(name) if tier == "other" else _holds_identifiers(export, name))
    ]
    if not possible:
        return None
    filled = {name: export.filled_share(name) for name in possible}
    best, *rest = sorted(possible, key=lambda name: filled[name] < max(filled.values()) - SLIPS)
    return RoleChoice(best, rival=rest[0] if rest else None)


def _holds_identifiers(export: Export, name: str) -> bool:
    """Not the few kinds of sale under a header such as "Transaction", nor amounts under "Bill"."""
    column = export.sample[name].dropna()
    if column.dtype == float:
        return bool((column % 1 == 0).all())
    is_varied = column.nunique() > len(column) / 10
    return bool(column.empty or is_varied or column.str.contains(r"\d").any())


def looks_like_orders(table: Table) -> bool:
    """Whether the rows are dated sales, several to a customer."""
    export = Export(table)
    dates = list(filter(export.is_date, table.names))
    numbers = [name for name in table.names if export.is_number(name)]
    if all(mentions(name, "about_the_customer") for name in dates):
        return False
    if not (export.candidates("amount", numbers) or export.candidates("price", numbers)):
        return False
    customers = export.candidates("customer", export.others(dates))
    if not customers:
        return False
    # A column headed just "Account" or "Company" may be a category in a list of customers.
    orders = export.candidates("order", export.others(dates))
    if customers[0].tier in ("holder", "other") and all(tier == "other" for _, tier in orders):
        return False
    buyers = table.cells(customers[0].name).dropna()
    return bool(buyers.nunique() < MOST_BUYERS_PER_LINE * len(buyers))
