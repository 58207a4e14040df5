"""Finds the lines that are no sales: cancelled orders, payments and refunds."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.options import Options
from xlcluster.orders.export import Export, blank_as_zero, share_touched
from xlcluster.orders.headers import tier_of
from xlcluster.orders.roles import role_columns
from xlcluster.reading.vocabulary import mentions, says, words
from xlcluster.wording import counted, quoted_list

Meaning = Literal["void", "not a sale", "refund"]

# What is done with such lines, and why.
_TREATMENTS: dict[Meaning, tuple[str, str]] = {
    "void": ("are left out", "those orders did not end in a sale"),
    "not a sale": ("are left out", "the sales have lines of their own"),
    "refund": (
        "come off what the customer spent",
        "they are refunds, though written with no minus",
    ),
}
_KNOWN_LABELS = ("fulfilled", "invoices", "till_sales", "refunds", "payments", "other_documents")
# The stages before a sale, which is stage 0. An order that is undone afterwards is at stage 1.
_EARLY_STAGES = {"draft": -3, "awaiting": -2, "failed": -1}
MOST_FLAG_VALUES = 3


class Statuses(NamedTuple):
    lines: dict[Meaning, Mask]
    assumptions: list[Assumption]


class _MarkedLines(NamedTuple):
    meaning: Meaning
    lines: Mask
    description: str
    to_keep: str  # the label or the column that the `keep` option takes, to count them as sales


def read_statuses(export: Export, amounts: Floats, options: Options) -> Statuses:
    kept = {text.strip().casefold() for text in options.keep}
    lines = {meaning: np.zeros(len(export), bool) for meaning in _TREATMENTS}
    assumptions = []
    for name in export.others(role_columns(options)):
        if name.casefold() in kept:
            continue
        for marked in _marked_lines(export, name, amounts, kept):
            if (marked.lines & ~lines[marked.meaning]).any():
                lines[marked.meaning] |= marked.lines
                assumptions.append(_about_marked(marked, amounts))
    return Statuses(lines, assumptions)


def changes_after_order(export: Export, name: str) -> bool:
    """Whether a later export may have something else here for the same line, such as its status."""
    meanings = _meanings(export, name)
    if {"refund", "not a sale"} & set(meanings.values()):  # these tell documents apart
        return False
    return bool(meanings or tier_of(name, "void") or mentions(name, "changes_after_order"))


def progress(export: Export, name: str) -> Ints:
    """How far each line's order has got, by this column: the higher, the later."""
    if (flagged := _flagged(export, name)) is not None:
        return flagged.astype(np.int64)
    if not (meanings := _meanings(export, name)):
        return np.zeros(len(export), np.int64)

    def stage_of(label: str) -> int:
        early = [stage for topic, stage in _EARLY_STAGES.items() if mentions(label, topic)]
        return max(early, default=int(meanings[label] == "void"))

    encoded = export.encoded(name)
    return encoded.spread(map(stage_of, encoded.texts), 0)


def _about_marked(marked: _MarkedLines, amounts: Floats) -> Assumption:
    treatment, evidence = _TREATMENTS[marked.meaning]
    return Assumption(
        f"Lines {marked.description} {treatment} ({counted(marked.lines.sum(), 'line')})",
        evidence,
        "count them as sales",
        Setting("keep", (marked.to_keep,)),
        share_touched(marked.lines, amounts),
    )


def _marked_lines(
    export: Export, name: str, amounts: Floats, kept: set[str]
) -> Iterator[_MarkedLines]:
    flagged = _flagged(export, name)
    if flagged is not None and (amounts[flagged] > 0).any():
        yield _MarkedLines("void", flagged, f"marked in '{name}'", name)
        return
    if not any((meanings := _meanings(export, name)).values()):
        return
    encoded = export.encoded(name)
    totals, sales = encoded.totals(blank_as_zero(amounts)), encoded.totals(amounts > 0)
    labels_by_meaning: dict[Meaning, list[str]] = defaultdict(list)
    for label, total, sale_count in zip(encoded.texts, totals, sales, strict=True):
        meaning = meanings[label]
        # A line that already has a minus undoes another, and must stay to net it off.
        is_reversal = total < 0 and (meaning == "refund" or (meaning == "void" and not sale_count))
        if meaning and not is_reversal and label.casefold() not in kept:
            labels_by_meaning[meaning].append(label)
    for meaning, labels in labels_by_meaning.items():
        lines = encoded.spread(text in labels for text in encoded.texts)
        description = f"marked {quoted_list(sorted(labels), most=6)} in '{name}'"
        yield _MarkedLines(meaning, lines, description, labels[0] if len(labels) == 1 else name)


def _flagged(export: Export, name: str) -> Mask | None:
    """The lines with a yes or a date under a header such as "Cancelled"."""
    if not (tier := tier_of(name, "void")):
        return None
    encoded = export.encoded(name)
    if export.is_date(name):
        # Rentals are all returned in the end, and a subscription's end undoes none of its sales.
        is_cancellation = tier == "undone" and np.mean(encoded.codes >= 0) < 0.5
        return encoded.codes >= 0 if is_cancellation else None
    if len(encoded.values) > MOST_FLAG_VALUES:
        return None
    return encoded.spread(says(text, "yes", "ticks") for text in encoded.texts)


def _is_void(label: str) -> bool:
    return mentions(label, "void") and not mentions(label, "not_quite")


def _begins_as_undone(label: str) -> bool:
    """As "Cancelled by customer" does, and "Free cancellation" does not."""
    return any(mentions(word, "undone") for word in words(label)[:1])


def _meanings(export: Export, name: str) -> dict[str, Meaning | None]:
    """What each label of a status column means, judged among the others. Other columns have none.

    "Payment" beside "Invoice" is no sale; beside "Refund" alone it is the sale. "Credit" beside
    "Cash" is a way to pay.
    """
    labels = {} if mentions(name, "about_the_customer") else export.labels(name)

    def has(*topics: str) -> bool:
        return any(says(label, *topics) for label in labels)

    known = [
        count for label, count in labels.items() if says(label, *_KNOWN_LABELS) or _is_void(label)
    ]
    is_status = (
        tier_of(name, "status")
        or sum(known) > sum(labels.values()) / 2
        or (any(map(_begins_as_undone, labels)) and not mentions(name, "about_the_goods"))
    )
    if not is_status or has("subscribed"):
        return {}
    has_sales = has("invoices", "till_sales", "receipts")

    def meaning_of(label: str) -> Meaning | None:
        if says(label, "refunds"):
            if has("fulfilled"):
                return "void"
            is_card = label.lower() == "credit" and has("ways_to_pay")
            return "refund" if (has_sales or has("payments")) and not is_card else None
        if _is_void(label):
            return "void"
        # Ledgers record money that comes in as a receipt; tills record a sale as one.
        is_money_in = says(label, "receipts") and has("invoices")
        if is_money_in or (has_sales and says(label, "payments", "other_documents")):
            return "not a sale"
        return None

    return {label: meaning_of(label) for label in labels}
