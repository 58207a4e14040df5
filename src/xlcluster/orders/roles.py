"""Settles which column plays each role, and says so."""

from dataclasses import replace

from xlcluster.assumptions import Assumption
from xlcluster.options import Options
from xlcluster.orders.columns import choose_customer, choose_date, choose_order
from xlcluster.orders.export import Export
from xlcluster.orders.money_columns import choose_money
from xlcluster.orders.role_choice import RoleChoice, unclear

ROLES = ("customer", "date", "order", "amount", "quantity", "price", "discount")


def role_columns(options: Options) -> list[str]:
    return [name for role in ROLES if (name := getattr(options, role))]


def recognise(
    export: Export, given: Options, needs_sales: bool = True
) -> tuple[Options, list[Assumption]]:
    """Fill in the columns that were not given. Without `needs_sales`, only a customer is needed."""
    named = {role: export.table.find(name) for role in ROLES if (name := getattr(given, role))}
    given = replace(given, **named)  # type: ignore[arg-type]
    taken = role_columns(given)
    if given.by:  # a column headed "Month" may be the date, and the mix by its months
        by = [name for name in export.table.names if name.casefold() == given.by.casefold()]
        taken += [name for name in by if not export.is_date(name)]

    customer = RoleChoice(given.customer) if given.customer else choose_customer(export, taken)
    taken.append(customer.name)
    date = RoleChoice(given.date) if given.date else choose_date(export, taken, customer.name)
    if needs_sales and not date:
        raise unclear(export, "date", list(filter(export.is_date, export.others(taken))))
    date_name = date.name if date else None
    order: RoleChoice | None = RoleChoice(given.order) if given.order else None
    order = order or choose_order(export, [*taken, date_name], customer.name, date_name)
    order_name = order.name if order else None
    money = choose_money(export, given, [*taken, date_name, order_name], needs_sales)

    options = replace(given, customer=customer.name, date=date_name, order=order_name)
    assumptions = [
        customer.assumption("customer", f"Customers are told apart by '{customer.name}'")
    ]
    if date:
        assumptions.append(date.assumption("date", f"The day of an order is '{date.name}'"))
    if order:
        assumptions.append(order.assumption("order", f"Orders are told apart by '{order.name}'"))
    elif date:
        decided = "A customer's lines on one day are one order"
        assumptions.append(Assumption(decided, "there is no order column"))
    if money:
        amount, quantity, price, discount, *_ = money
        options = replace(options, amount=amount, quantity=quantity, price=price, discount=discount)
        assumptions.append(money.assumption)
    return options, assumptions
