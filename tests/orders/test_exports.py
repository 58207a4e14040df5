"""Exports as shops and ledgers write them. All hold the same synthetic orders."""

import numpy as np
import pandas as pd
import pytest

from xlcluster.errors import ClusterError
from xlcluster.options import Options
from xlcluster.orders.customers import customers_from
from xlcluster.reading.frames import read_frame

RANDOM = np.random.default_rng(0)
COUNT = 200
BUYER = RANDOM.integers(1, 25, COUNT)
ORDERS = pd.DataFrame(
    {
        "Order ID": 1001 + np.arange(COUNT),
        "Customer ID": [f"C{number:02}" for number in BUYER],
        "Order Date": np.datetime64("2025-01-01") + np.sort(RANDOM.integers(0, 365, COUNT)),
        "Amount": RANDOM.lognormal(4, 0.6, COUNT).round(2),
    }
)
TOTAL = ORDERS["Amount"].sum()
EMAILS = ORDERS["Customer ID"] + "@example.com"
UNITS = RANDOM.integers(1, 6, COUNT)
FIFTH = np.arange(COUNT) % 5 == 0
FIFTH_TOTAL = ORDERS["Amount"][FIFTH].sum()
# Each order on one to three lines, every one with all the order's fields.
LINES = ORDERS.loc[ORDERS.index.repeat(1 + np.arange(COUNT) % 3)]
LINES = LINES.assign(Product=RANDOM.choice(list("ABCDEFGH"), len(LINES))).reset_index(drop=True)


def read(frame, **options):
    """The customers, once it is checked that they reconcile, in any order of lines and again."""
    customers = customers_from(read_frame(frame), Options(**options))
    subtotals = customers.reconciliation
    assert sum(subtotal.lines or 0 for subtotal in subtotals) == len(frame)
    if amount := customers.options.amount:
        assert sum(subtotal.amount for subtotal in subtotals) == pytest.approx(frame[amount].sum())
    shuffled = read_frame(frame.sample(frac=1, random_state=0))
    for again in (Options(**options), customers.options):
        assert customers_from(shuffled, again).table.frame.equals(customers.table.frame)
    return customers


def totals(frame, **options):
    customers = read(frame, **options).table.frame
    return len(customers), customers["Frequency"].sum(), pytest.approx(customers["Monetary"].sum())


def question(frame):
    with pytest.raises(ClusterError) as raised:
        read(frame)
    asked = next(setting for setting in raised.value.settings if setting.values)
    return asked.option, asked.values


CLEAN = (24, COUNT, TOTAL)
LESS_A_FIFTH = (24, COUNT - FIFTH.sum(), TOTAL - FIFTH_TOTAL)


@pytest.mark.parametrize(
    "headers",
    [
        "N° de commande|Code client|Date de commande|Montant HT",
        "Nº Factura|Cliente|Fecha de venta|Importe total",
        "ID do pedido|Nome do cliente|Data da compra|Valor da venda",
        "Auftragsnummer|Kunden-Nr.|Belegdatum|Gesamtbetrag",
        "Номер заказа|Клиент|Дата|Сумма",
        "订单编号|客户名称|下单时间|金额",
        "INVOICENO|CUSTOMERNAME|INVOICEDATE|NETAMOUNT",
    ],
)
def test_headers_in_other_languages(headers):
    frame = ORDERS.set_axis(headers.split("|"), axis=1).assign(x=UNITS / 7, y=list("ab") * 100)
    options = read(frame).options
    assert "|".join([options.order, options.customer, options.date, options.amount]) == headers


def test_the_customer_column_is_filled_and_agrees_with_the_names():
    named = ORDERS.rename(columns={"Customer ID": "Contact Name"})
    assert read(named.assign(Email=EMAILS.where(BUYER < 9))).options.customer == "Contact Name"
    assert read(named.assign(AccountCode=200 + UNITS)).options.customer == "Contact Name"
    assert read(named.assign(AccountCode=200 + BUYER)).options.customer == "AccountCode"
    guests_have_no_id = ORDERS.assign(
        **{"Customer ID": np.where(BUYER < 9, 0, BUYER)}, Email=EMAILS
    )
    assert totals(guests_have_no_id) == CLEAN


def test_a_cashier_is_no_customer():
    named = ORDERS.rename(columns={"Customer ID": "Name"})
    assert totals(named.assign(**{"User ID": UNITS, "Account": "Sales"})) == CLEAN


def test_first_and_last_names_tell_people_apart_together():
    names = {
        "First Name": [f"Ann{n % 5}" for n in BUYER],
        "Surname": [f"Lee{n // 5}" for n in BUYER],
    }
    assert totals(ORDERS.drop(columns="Customer ID").assign(**names)) == CLEAN


def test_the_date_is_the_orders_own():
    day = ORDERS["Order Date"]
    first = day.groupby(BUYER).transform("min")
    undated = ORDERS.drop(columns="Order Date")
    assert read(undated.assign(Created=first, Shipped=day, Booked=day)).options.date == "Booked"
    late = day + pd.Timedelta(days=30)
    assert question(undated.assign(A=day, B=late)) == ("date", ("A", "B"))


def test_quantity_times_price_shows_the_amount_under_any_header():
    prices = ORDERS.drop(columns="Amount").assign(Kpl=UNITS, Hinta=ORDERS["Amount"])
    assert read(prices.assign(Yhteensä=UNITS * ORDERS["Amount"])).options.amount == "Yhteensä"
    worth = (24, COUNT, UNITS @ ORDERS["Amount"])
    assert totals(prices.rename(columns={"Kpl": "Amount", "Hinta": "Price"})) == worth
    assert totals(prices.rename(columns={"Kpl": "Qty Shipped", "Hinta": "Unit Price"})) == worth
    assert totals(prices.rename(columns={"Kpl": "Qty", "Hinta": "Sales Price"})) == worth


def test_a_price_that_covers_all_its_units_is_not_multiplied():
    sku = np.arange(COUNT) % 7
    lines = ORDERS.drop(columns="Amount").assign(sku=[f"S{n}" for n in sku], quantity=UNITS)
    each = 5.5 + 20 * sku
    worth = (24, COUNT, UNITS @ each)
    assert totals(lines.assign(**{"item-price": each * UNITS})) == worth
    assert totals(lines.assign(**{"item-price": each})) == worth


def test_a_discount_rate_comes_off():
    lines = ORDERS.rename(columns={"Amount": "Price"}).assign(Qty=1, Discount=0.25 * FIFTH)
    assert totals(lines) == (24, COUNT, TOTAL - FIFTH_TOTAL / 4)
    assert totals(lines, price="Price") == CLEAN
    in_percent = lines.drop(columns="Discount").assign(**{"Discount applied (%)": 25 * FIFTH})
    assert totals(in_percent) == totals(lines)
    assert totals(lines.assign(Discount=1 * FIFTH)) == CLEAN
    assert totals(lines.assign(Discount=25 * FIFTH)) == totals(lines)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_discount_in_money_comes_off(sign):
    lines = ORDERS.rename(columns={"Amount": "Price"}).assign(Qty=1)
    lines["Discount amount"] = sign * lines["Price"] * FIFTH / 4
    assert totals(lines) == (24, COUNT, TOTAL - FIFTH_TOTAL / 4)


@pytest.mark.parametrize(
    ("header", "sold", "unsold"),
    [
        ("Status", "completed", "cancelled"),
        ("Financial Status", "partially_refunded", "refunded"),
        ("post_status", "wc-processing", "wc-failed"),
        ("Status", "Awaiting Payment", "Voided"),
        ("Lage", "Abgeschlossen", "Storniert"),
        ("Estado", "Entregado", "Anulado"),
        ("Type", "Invoice", "Estimate"),
        ("Vch Type", "Sales", "Receipt"),
        ("Cancelled", "No", "Yes"),
        ("Cancelled at", None, pd.Timestamp("2025-06-01")),
        ("Return Status", "Not Returned", "Returned"),
    ],
)
def test_lines_that_are_no_sales(header, sold, unsold):
    frame = ORDERS.assign(**{header: [unsold if fifth else sold for fifth in FIFTH]})
    assert totals(frame) == LESS_A_FIFTH
    (said,) = [each for each in read(frame).table.assumptions if each.is_notable]
    assert totals(frame, keep=said.setting.values) == CLEAN


@pytest.mark.parametrize(
    ("header", "usual", "other"),
    [
        ("Payment", "Cash", "Credit"),
        ("Type", "Debit", "Payment"),
        ("Ticket", "Single", "Return"),
        ("Status", "Active", "Cancelled"),
        ("Subscription status", "Paying", "Cancelled"),
    ],
)
def test_labels_that_only_sound_like_no_sale(header, usual, other):
    assert totals(ORDERS.assign(**{header: np.where(FIFTH, other, usual)})) == CLEAN


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("sale", "refund"), [("Invoice", "Credit Memo"), ("Payment", "Refund")])
def test_refunds_net_off_with_or_without_a_minus(sale, refund, sign):
    refunds = ORDERS[FIFTH].assign(Type=refund, Amount=lambda lines: sign * lines["Amount"])
    assert totals(pd.concat([ORDERS.assign(Type=sale), refunds])) == (24, COUNT, LESS_A_FIFTH[2])


def test_payments_move_neither_money_nor_the_last_date():
    payments = ORDERS.assign(Type="Payment", **{"Order ID": None})
    payments["Order Date"] += pd.Timedelta(days=20)
    ledger = read(pd.concat([ORDERS.assign(Type="Invoice"), payments]))
    assert ledger.table.frame.equals(read(ORDERS).table.frame)


@pytest.mark.parametrize("header", ["Order Total", "Total Amount", "Amount"])
def test_an_orders_total_on_every_line_counts_once(header):
    assert totals(LINES.rename(columns={"Amount": header})) == CLEAN


def test_equal_lines_with_no_other_evidence_are_asked_about():
    lines = LINES.drop(columns="Product")
    assert question(lines) == ("amount_per", ("line", "order"))
    assert totals(lines, amount_per="order") == CLEAN
    assert totals(lines, amount_per="line") == (24, COUNT, LINES["Amount"].sum())


def test_order_fields_on_the_first_line_only():
    first = ~LINES["Order ID"].duplicated()
    refunded = LINES["Order ID"].isin(ORDERS["Order ID"][FIFTH])
    export = pd.DataFrame(
        {
            "Name": "#" + LINES["Order ID"].astype(str),
            "Email": LINES["Customer ID"] + "@example.com",
            "Financial Status": refunded.map({True: "refunded", False: "paid"}).where(first),
            "Total": LINES["Amount"].where(first),
            "Created at": LINES["Order Date"],
            "Lineitem name": LINES["Product"],
            "Refunded Amount": LINES["Amount"].where(refunded, 1.0).where(first),
            "Id": (5_000_000 + LINES["Order ID"]).where(first),
        }
    )
    customers, orders, money = LESS_A_FIFTH
    assert totals(export) == (customers, orders, money - orders)
    assert totals(pd.concat([export, export[-60:]])) == totals(export)
    earlier = export[export["Name"] >= "#1170"].copy()
    earlier.loc[first, ["Financial Status", "Refunded Amount"]] = "pending", 0.0
    assert totals(pd.concat([earlier, export])) == totals(export)
    assert totals(export, exclude=["refunded"], keep=["refunded"]) == totals(export)


def test_exports_that_overlap():
    pasted = pd.concat([ORDERS[:150], ORDERS[100:]])
    assert totals(pasted) == CLEAN
    assert totals(pasted.drop(columns="Order ID"))[2] == TOTAL
    assert totals(pasted, duplicates="keep", amount_per="line")[2] == pasted["Amount"].sum()
    assert totals(pd.concat([ORDERS, ORDERS[::40]])) == CLEAN


@pytest.mark.parametrize(
    ("header", "before", "after", "expected"),
    [
        ("Status", "processing", "completed", CLEAN),
        ("Status", "paid", "refunded", LESS_A_FIFTH),
        ("Status", "pending", "failed", LESS_A_FIFTH),
        ("Status", "failed", "completed", CLEAN),
        ("Status", "Draft", "Awaiting Payment", CLEAN),
        ("Lage", "Abgeschlossen", "Storniert", LESS_A_FIFTH),
        ("Cancelled", "No", "Yes", LESS_A_FIFTH),
        ("Tracking number", None, "ZX1", CLEAN),
        ("Refunded Amount", 0.0, 2.0, (24, COUNT, TOTAL - 2 * FIFTH.sum())),
    ],
)
def test_an_order_that_changed_between_two_exports_counts_once(header, before, after, expected):
    usual = "completed" if header == "Status" else before
    earlier, later = (
        ORDERS.assign(**{header: [state if fifth else usual for fifth in FIFTH]})
        for state in (before, after)
    )
    assert totals(pd.concat([earlier[:150], later])) == expected
    assert totals(pd.concat([later, earlier[100:102]])) == expected


def test_a_change_of_status_in_orders_of_several_lines():
    lines = LINES.assign(Amount=LINES["Amount"] + np.arange(len(LINES)), Status="paid")
    later = lines.assign(Status=np.where(lines["Order ID"] % 5, "shipped", "cancelled"))
    pasted = read(pd.concat([lines[lines["Order ID"].between(1100, 1150)], later]))
    assert pasted.table.frame.equals(read(later).table.frame)


def test_a_bill_split_between_two_ways_to_pay_stays():
    split = pd.concat([ORDERS.assign(Payment="Cash"), ORDERS[::40].assign(Payment="Card")])
    assert totals(split, amount_per="line")[2] == split["Amount"].sum()


def test_a_line_rung_up_twice_stays():
    lines = LINES.assign(Amount=LINES["Amount"] + np.arange(len(LINES)))
    lines = pd.concat([lines, lines[::25]])
    assert totals(lines) == (24, COUNT, lines["Amount"].sum())


@pytest.mark.parametrize("guest", [0, -1, 99999, "Walk-in Customer", "Laufkundschaft"])
def test_guests_are_no_customer(guest):
    ids = [guest if fifth else int(buyer) for fifth, buyer in zip(FIFTH, BUYER, strict=True)]
    assert totals(ORDERS.assign(**{"Customer ID": ids})) == LESS_A_FIFTH


def test_customer_0_may_be_the_first_of_a_sequence():
    assert totals(ORDERS.assign(**{"Customer ID": BUYER - 1})) == CLEAN


def test_ids_that_differ_in_case_or_zeros():
    ids = ORDERS["Customer ID"]
    lowered = ORDERS.assign(**{"Customer ID": ids.mask(FIFTH, ids.str.lower())})
    assert totals(lowered) == CLEAN
    padded = ids.str[1:].mask(FIFTH, BUYER.astype(str))
    assert totals(ORDERS.assign(**{"Customer ID": padded})) == CLEAN
    apart = lowered["Customer ID"].nunique()
    assert totals(lowered, exact_ids=True)[0] == apart
    assert totals(lowered.assign(Email=EMAILS.mask(FIFTH, "x" + EMAILS)))[0] == apart
    salesforce = ORDERS.assign(**{"Customer ID": "003aB" + lowered["Customer ID"]})
    assert totals(salesforce)[0] == apart


@pytest.mark.parametrize("header", ["Currency", "Paid in"])
def test_currencies_are_never_added_unasked(header):
    frame = ORDERS.assign(**{header: np.where(FIFTH, "JPY", "USD")})
    assert question(frame) == ("currency", ("USD", "JPY", "all"))
    assert totals(frame, currency="usd") == LESS_A_FIFTH
    assert totals(frame, currency="all") == CLEAN
    assert totals(frame.rename(columns={"Amount": "Amount (USD)"})) == CLEAN


def test_one_line_a_year_late():
    frame = ORDERS.copy()
    frame.loc[100, "Order Date"] += pd.DateOffset(years=1)
    assert read(frame).as_of == read(ORDERS).as_of
    assert totals(frame, as_of="2026-12-31") == CLEAN


def test_a_customers_own_columns_come_along():
    moved = (BUYER == 3) & (np.arange(COUNT) > 100)
    frame = ORDERS.assign(
        Email=EMAILS.mask(FIFTH),
        Region=np.where(moved, "West", np.array(["North", "South"])[BUYER % 2]),
        Channel=np.where(FIFTH, "Web", "Shop"),
        Note=np.where(np.arange(COUNT) == 7, "late", "none given"),
    )
    customers = read(frame)
    assert customers.attributes == ("Email", "Region")
    third = customers.table.frame.set_index("Customer ID").loc["C03"]
    assert (third["Email"], third["Region"]) == ("C03@example.com", "West")


@pytest.mark.parametrize(
    ("header", "sale", "other", "times_off"),
    [
        ("Payment state", "captured", "voided", 1),
        ("Status", "Verzonden", "Geannuleerd", 1),
        ("Stage", "Picked up", "Cancelled by customer", 1),
        ("Rate", "Saver", "Free cancellation", 0),
        ("Type", "SI", "SC", 2),
    ],
)
def test_other_vendors_words_for_what_is_no_sale(header, sale, other, times_off):
    frame = ORDERS.assign(**{header: np.where(FIFTH, other, sale)})
    customers = customers_from(read_frame(frame), Options()).table.frame
    assert customers["Monetary"].sum() == pytest.approx(TOTAL - times_off * FIFTH_TOTAL)


def test_a_memo_is_no_rival_for_the_customer():
    frame = ORDERS.rename(columns={"Customer ID": "Kupac"}).assign(Memo=np.where(FIFTH, "a", "b"))
    assert read(frame).options.customer == "Kupac"


def test_currencies_in_lower_case_do_not_add_up():
    with pytest.raises(ClusterError, match="different currencies"):
        read(ORDERS.assign(**{"Presentment currency": np.where(FIFTH, "krw", "usd")}))


def test_a_numbered_guest_who_is_busier_than_anyone_is_left_out():
    frame = ORDERS.assign(**{"Customer ID": ORDERS["Customer ID"].mask(FIFTH, "GUEST001")})
    assert totals(frame)[2] == TOTAL - FIFTH_TOTAL


def test_a_repeated_order_total_with_no_order_column_is_a_question():
    frame = LINES.rename(columns={"Order ID": "Entity", "Amount": "Order total"})
    with pytest.raises(ClusterError, match="an order's total repeated"):
        read(frame)
    assert totals(frame, order="Entity")[2] == TOTAL
