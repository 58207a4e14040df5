"""Finds the lines that are no sales: cancelled orders, payments and refunds."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from xlcluster.arrays import Floats, Mask
from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.options import Options
from xlcluster.orders.columns import Taken
from xlcluster.orders.export import Export, share_touched
from xlcluster.orders.headers import tier_of
from xlcluster.reading.vocabulary import mentions, says
from xlcluster.wording import counted, listed

Meaning = Literal["void", "not a sale", "refund"]

_DECIDED: dict[Meaning, str] = {
    "void": "are left out",
    "not a sale": "are left out",
    "refund": "come off what the customer spent",
}
_EVIDENCE: dict[Meaning, str] = {
    "void": "those orders did not end in a sale",
    "not a sale": "the sales have lines of their own",
    "refund": "they are refunds, though written with no minus",
}
_KNOWN_LABELS = ("fulfilled", "invoices", "till_sales", "refunds", "payments", "other_documents")


class Statuses(NamedTuple):
    lines: dict[Meaning, Mask]
    assumptions: list[Assumption]


class _Finding(NamedTuple):
    meaning: Meaning
    labels: tuple[str, ...]  # what `keep` takes to undo it
    lines: Mask
    description: str


def read_statuses(export: Export, taken: Taken, amounts: Floats, options: Options) -> Statuses:
    kept = {text.strip().casefold() for text in options.keep}
    lines = {meaning: np.zeros(len(export), bool) for meaning in _DECIDED}
    assumptions = []
    for name in export.others(taken):
        if name.casefold() in kept:
            continue
        for meaning, labels, marked, description in _findings(export, name, amounts, kept):
            if (marked & ~lines[meaning]).any():
                lines[meaning] |= marked
                decided = (
                    f"Lines {description} {_DECIDED[meaning]} ({counted(marked.sum(), 'line')})"
                )
                undo = Setting("keep", labels if len(labels) == 1 else (name,))
                share = share_touched(marked, amounts)
                assumptions.append(
                    Assumption(decided, _EVIDENCE[meaning], "count them as sales", undo, share)
                )
    return Statuses(lines, assumptions)


def _findings(export: Export, name: str, amounts: Floats, kept: set[str]) -> Iterator[_Finding]:
    flagged = _flagged(export, name)
    if flagged is not None and (amounts[flagged] > 0).any():
        yield _Finding("void", (name,), flagged, f"marked in '{name}'")
        return
    if mentions(name, "about_the_customer") or not export.has_few_labels(name):
        return
    encoded = export.encoded(name)
    # A line that already has a minus undoes another, and must stay to net it off.
    totals = np.bincount(encoded.codes + 1, np.nan_to_num(amounts), len(encoded.values) + 1)[1:]
    highest = np.full(len(totals) + 1, -np.inf)
    np.fmax.at(highest, encoded.codes, amounts)
    labels_by_meaning: dict[Meaning, list[str]] = {}
    for index, (label, meaning) in enumerate(
        zip(encoded.texts, _meanings(export, name), strict=True)
    ):
        is_reversal = totals[index] < 0 and (meaning == "refund" or highest[index] <= 0)
        if (
            meaning
            and label.casefold() not in kept
            and (meaning == "not a sale" or not is_reversal)
        ):
            labels_by_meaning.setdefault(meaning, []).append(label)
    for meaning, labels in labels_by_meaning.items():
        marked = encoded.spread(text in labels for text in encoded.texts)
        quoted = listed(f"'{label}'" for label in sorted(labels))
        yield _Finding(meaning, tuple(labels), marked, f"marked {quoted} in '{name}'")


def _flagged(export: Export, name: str) -> Mask | None:
    """The lines with a yes or a date under a header such as "Cancelled"."""
    if not (tier := tier_of(name, "void")):
        return None
    encoded = export.encoded(name)
    if export.is_date(name):
        # Rentals are all returned in the end, and a subscription's end undoes none of its sales.
        is_cancellation = tier == "undone" and np.mean(encoded.codes >= 0) < 0.5
        return encoded.codes >= 0 if is_cancellation else None
    if len(encoded.values) > 3:
        return None
    return encoded.spread(says(text, "yes", "ticks") for text in encoded.texts)


def _is_void(label: str) -> bool:
    return mentions(label, "void") and not mentions(label, "not_quite")


def _meanings(export: Export, name: str) -> list[Meaning | None]:
    """What each label means, judged among the others.

    "Payment" beside "Invoice" is no sale; beside "Refund" alone it is the sale. "Credit" beside
    "Cash" is a way to pay.
    """
    encoded = export.encoded(name)
    labels = encoded.texts

    def has(*topics: str) -> bool:
        return any(says(label, *topics) for label in labels)

    known = encoded.spread(says(label, *_KNOWN_LABELS) or _is_void(label) for label in labels)
    is_status = tier_of(name, "status") or known.sum() > (encoded.codes >= 0).sum() / 2
    if not is_status or has("subscribed"):
        return [None] * len(labels)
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

    return list(map(meaning_of, labels))
