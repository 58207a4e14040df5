"""What a column's name says about it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from xlcluster.reading.vocabulary import mentions, words
from xlcluster.wording import numbered_if_taken

_MEASURES = (
    "takings",
    "spending",
    "maybe_money",
    "other_money",
    "plans",
    "ratios",
    "counts",
    "sizes",
    "totals",
)
_OWN_OUTPUT = re.compile(
    r"(cluster|segment|distance|silhouette|second choice|how sure|unusual)( \((\d+|estimate)\))*",
    re.IGNORECASE,
)
_ENTITY = (
    "(cust|customer|client|buyer|user|member|account|acct|order|invoice|inv|bill|receipt|store|shop"
    "|product|item|stock|row|record|serial|sr|sl|s|ref|reference|phone|mobile|card|transaction)"
)
_ID = re.compile(
    r"(.* )?(id|uuid|guid)( \d+)?|id .*|(no|nr|sn|index|key|code|serial|sku|unnamed \d+)( \d+)?"
    rf"|(.* )?{_ENTITY} ?(id|no|nr|num|number|code|key|ref)( \d+)?"
)
_DATE_WORDS = frozenset({"date", "dt", "datetime", "timestamp", "datum", "fecha", "dob"})
_DATE_PHRASE = re.compile(
    r".*(date|datum)|.*ed (at|on)|.* since|(order|transaction|purchase) time"
    r"|joined|(first|last) (order|purchase|visit|seen|login|invoice)"
)


@lru_cache(maxsize=4096)
def is_id_header(name: str) -> bool:
    """True for "CustomerID", "Invoice No." and "#", but not for "No of orders" or "Paid"."""
    phrase = " ".join(words(name.replace("#", " no ")))
    return bool(_ID.fullmatch(phrase)) or mentions(name, "identifiers")


def names_a_measure(name: str) -> bool:
    """True for "Revenue", "Visits" and "Average age"."""
    return mentions(name, *_MEASURES)


def is_own_output(name: str) -> bool:
    """True for the columns that we write beside the data, such as "Cluster" or "Segment (2)"."""
    return bool(_OWN_OUTPUT.fullmatch(name.strip()))


def is_question_header(name: str) -> bool:
    """True for "How often?", "Q7" and "Reasons (select all that apply)"."""
    return bool(re.search(r"\?|^[QF]\d+(?![a-z]{2})|all that apply", name, re.IGNORECASE))


def is_date_header(name: str) -> bool:
    parts = words(name)
    phrase = " ".join(parts)
    if phrase.endswith(("to date", "update")):  # "Sales to date" is an amount
        return False
    return not _DATE_WORDS.isdisjoint(parts) or bool(_DATE_PHRASE.fullmatch(phrase))


def column_letters(index: int) -> str:
    """Excel's name for a column counted from 0."""
    before, last = divmod(index, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def distinct_names(labels: Sequence[str], positions: Sequence[int] | None = None) -> list[str]:
    """Name blank headers "Column C", by their position, and number repeated ones "Sales (2)"."""
    tidied = [" ".join(label.split()) for label in labels]
    # A made-up name must not take one that a later column really has.
    taken = {label.casefold() for label in tidied}
    unclaimed = set(taken)
    names = []
    for label, position in zip(tidied, positions or range(len(labels)), strict=True):
        if label and label.casefold() in unclaimed:
            unclaimed.remove(label.casefold())
            name = label
        else:
            stem = label or f"Column {column_letters(position)}"
            name = numbered_if_taken(stem, lambda candidate: candidate.casefold() in taken)
            taken.add(name.casefold())
        names.append(name)
    return names
