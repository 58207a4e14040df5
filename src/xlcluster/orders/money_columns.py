"""Chooses what a line is worth: an amount, or a quantity and a price."""

from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, Setting
from xlcluster.options import Options
from xlcluster.orders.discounts import list_amounts, share_off
from xlcluster.orders.export import ColumnNames, Export
from xlcluster.orders.headers import tier_of
from xlcluster.orders.role_choice import RoleChoice, unclear
from xlcluster.reading.headers import is_id_header
from xlcluster.reading.vocabulary import mentions

MOSTLY = 0.8
FEWEST_PROOFS = 5  # lines of more than one unit, before their arithmetic counts as evidence
MOST_NUMBER_COLUMNS = 15  # among which every product of two is tried
SAME_AMOUNT = 0.005  # the share by which rounding may move an amount
FEWEST_IDS = 100  # different whole numbers, before their having few gaps means anything
# Against the quantity, in logs: 1 for the price of all the units, and 0 for that of one.
SLOPE_OF_A_TOTAL = 0.6
STANDARD_ERRORS = 3


class Money(NamedTuple):
    amount: str | None = None
    quantity: str | None = None
    price: str | None = None
    discount: str | None = None
    evidence: str = ""
    rival: str | None = None

    @property
    def formula(self) -> str:
        if self.amount:
            return f"'{self.amount}'"
        less = f", less '{self.discount}'" if self.discount else ""
        return f"'{self.quantity}' times '{self.price}'{less}"

    @property
    def assumption(self) -> Assumption:
        decided = f"A line is worth {self.formula}"
        if self.discount and self.evidence:
            undo = Setting("price", (str(self.price),))
            return Assumption(decided, self.evidence, "take no discount off", undo, 1.0)
        return RoleChoice("", self.evidence, self.rival).assumption("amount", decided)


def choose_money(
    export: Export, given: Options, taken: ColumnNames, required: bool
) -> Money | None:
    """`given` has its columns under the table's own spelling."""
    if given.amount and (given.quantity or given.price):
        raise ClusterError("Name either the amount, or the quantity and the price, not both.")
    if given.amount:
        return Money(given.amount)
    names = number_columns(export, [*taken, given.quantity, given.price, given.discount])
    quantity, price = units_and_price(export, names)
    if given.quantity or given.price or given.discount:
        quantity, price = given.quantity or quantity, given.price or price
        if not price:
            raise unclear(export, "price", [name for name in names if name != quantity])
        if not quantity:
            return Money(price)
        return Money(quantity=quantity, price=price, discount=given.discount)

    amounts = _amounts(export, [name for name in names if name not in (quantity, price)], price)
    if by_arithmetic := _by_arithmetic(export, names, amounts, price):
        return by_arithmetic
    if amounts and price and not quantity and _counts_units(export, amounts[0], price):
        units = amounts[0]
        return Money(quantity=units, price=price, evidence=f"'{units}' counts units", rival=units)
    if amounts:
        return Money(amounts[0], rival=next(iter(amounts[1:]), None))
    if price and quantity:
        return _from_price(export, names, quantity, price)
    if price:
        return Money(price)
    if not required:
        return None
    possible = [n for n in names if n != quantity and not mentions(n, "not_takings")]
    possible = [name for name in possible if export.filled_share(name) > 0]
    if len(possible) != 1 or quantity or _is_sequence(export.table.columns[possible[0]]):
        raise unclear(export, "amount", possible)
    return Money(possible[0], evidence="no other column could hold it")


def _is_sequence(column: "pd.Series") -> bool:
    """Whole numbers that leave few gaps in a long range are IDs, not amounts."""
    if column.dtype != float or (column % 1).any():
        return False
    return bool(column.nunique() > max(FEWEST_IDS, MOSTLY * (column.max() - column.min())))


def number_columns(export: Export, taken: ColumnNames) -> list[str]:
    def is_code(name: str) -> bool:
        return name in export.table.coded or is_id_header(name)

    return [name for name in export.others(taken) if export.is_number(name) and not is_code(name)]


def units_and_price(export: Export, names: list[str]) -> tuple[str | None, str | None]:
    def first(role: str, ruled_out: str) -> str | None:
        for name, tier in export.candidates(role, names):
            is_total = role == "price" and tier_of(name, "amount") in ("line", "paid")
            if not is_total and (tier != "other" or not mentions(name, ruled_out)):
                return name
        return None

    return first("quantity", "not_units_sold"), first("price", "not_selling_price")


def _amounts(export: Export, names: list[str], price: str | None) -> list[str]:
    """The columns headed as takings, the best first. With a price, no vague one counts."""
    amounts = [
        name
        for name, tier in export.candidates("amount", names)
        if tier != "other" or not (price or mentions(name, "not_takings"))
    ]
    if len(amounts) < 2:
        return amounts
    used = {name: float((export.table.columns[name].fillna(0) != 0).mean()) for name in amounts}
    # An order's total may stand on one line in several; a column that is nearly unused is no total.
    return sorted(amounts, key=lambda name: used[name] < max(used.values()) / 10)


def _by_arithmetic(
    export: Export, names: list[str], amounts: list[str], price: str | None
) -> Money | None:
    """The column that is quantity times price, where the headers point elsewhere or nowhere."""
    numbers = export.sample[names].select_dtypes(float).iloc[:, :MOST_NUMBER_COLUMNS]
    columns = {str(name): column.to_numpy() for name, column in numbers.items()}
    takings = [n for n in columns if n in amounts or not mentions(n, "not_takings")]
    for quantity, units in columns.items():
        several = np.abs(units) > 1
        if several.sum() < FEWEST_PROOFS or (units[several] % 1).any():
            continue
        for each, total in permutations([name for name in takings if name != quantity], 2):
            worth = columns[total][several]
            agrees = np.isclose(units[several] * columns[each][several], worth, rtol=SAME_AMOUNT)
            overrules_header = not amounts or amounts[0] in (quantity, each)
            if overrules_header and np.mean(agrees & (worth != 0)) >= MOSTLY:
                rival = amounts[0] if amounts else price
                return Money(total, evidence=f"it is '{quantity}' times '{each}'", rival=rival)
    return None


def _counts_units(export: Export, amount: str, price: str) -> bool:
    """Whether an "Amount" is how many were bought: small whole numbers, mostly below the price."""
    lines = export.sample[[amount, price]].dropna()
    if not export.table.ambiguous.keys().isdisjoint(lines) or (lines[amount] % 1).any():
        return False
    return bool((lines[amount] < lines[price]).mean() > 0.5)


def _from_price(export: Export, names: list[str], quantity: str, price: str) -> Money:
    if _includes_quantity(export, quantity, price):
        return Money(price, evidence=f"it already grows in step with '{quantity}'")
    for discount, _ in export.candidates("discount", names):
        column = export.table.columns[discount]
        if column.dtype != float or column.dropna().isin([0, 1]).all():  # a yes or no is no size
            continue
        shares = share_off(export, discount, list_amounts(export, quantity, price))
        # A "discounted price" is on every line, and is most of it.
        if shares.max() <= 1 and np.median(shares) <= 0.5:
            evidence = "no discount exceeds its line"
            return Money(quantity=quantity, price=price, discount=discount, evidence=evidence)
    return Money(quantity=quantity, price=price)


def _includes_quantity(export: Export, quantity: str, price: str) -> bool:
    """Whether a "price" is that of all the units on its line, as in Amazon's order reports."""
    items = export.candidates("item", export.table.names)
    lines = export.sample
    if not export.table.ambiguous.keys().isdisjoint([quantity, price]):
        return False
    lines = lines[(lines[quantity] > 0) & (lines[price] > 0)]
    logs = pd.DataFrame({"units": np.log(lines[quantity]), "price": np.log(lines[price])})
    if items:  # within one product, a unit price hardly changes
        finest = max((name for name, _ in items), key=lambda name: lines[name].nunique())
        logs = (logs - logs.groupby(lines[finest]).transform("mean")).dropna()
    spread = float((logs["units"] - logs["units"].mean()).pow(2).sum())
    if np.count_nonzero(logs["units"].round(9)) < FEWEST_PROOFS or spread < 1e-9:
        return False
    slope = logs["price"].cov(logs["units"]) / logs["units"].var()
    error = (logs["price"] - slope * logs["units"]).std() / np.sqrt(spread)
    return bool(slope > max(SLOPE_OF_A_TOTAL, STANDARD_ERRORS * error))
