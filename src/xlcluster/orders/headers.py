"""Which role a header suggests in an order export. The words are in reading/vocabulary.toml."""

import re
from functools import cache, lru_cache

from xlcluster.reading.vocabulary import folded, header_words, mentions, words

# For each role, its tiers of headers, the surest first, and each tier's shapes. A header has a
# shape if it is wholly made of words of those topics, in any order and with or without spaces:
# "N° de commande", "order_no" and "ORDERNO" are all "order label_number". A topic with ? may be
# absent. A shape with ~ only asks that the header mention the topic.
HEADERS = {
    "customer": {
        "lasting ID": ["buyer unique label_number"],
        "ID": ["buyer label_number account?"],
        "account": ["account label_number"],
        "email": ["email buyer? account? billed_party?"],
        "name": ["buyer label_name?"],
        "holder": ["account label_name? billed_party?", "billed_party label_name?"],
        "other": ["label_name", "phone label_number? buyer? billed_party?"],
    },
    "date": {
        "order": ["day order recorded?", "day selling", "ordered at?"],
        "sale": ["day transaction recorded?", "day document"],
        "plain": ["day", "recorded at? day?"],
    },
    "order": {
        "order": ["order label_number"],
        "sale": ["transaction label_number?", "selling label_number", "order"],
        "other": ["document label_number?", "label_number", "label_name"],
    },
    "amount": {
        "line": [
            "line money goods? net? tax_basis?",
            "goods money net? tax_basis?",
            "goods subtotal line?",
            "net money selling?",
            "line price",
            "price totals",
        ],
        "plain": ["money selling? transaction? tax_basis?"],
        "order": ["order money net? tax_basis?", "grand money tax_basis?"],
        "paid": ["subtotal order? money?", "paid money? price?", "tax_basis", "net"],
        "other": ["~money_anywhere"],
    },
    "quantity": {
        "sold": ["quantity sold"],
        "plain": ["quantity goods? line? order? selling? ordered?"],
        "other": ["~quantity_anywhere"],
    },
    "price": {
        "plain": ["price each? goods? selling? net? tax_basis?", "each money"],
        "other": ["~price_anywhere"],
        "cost": ["woocommerce_price"],
    },
    "discount": {"plain": ["~discounts"]},
    "refund": {"plain": ["refunded money? order?"]},
    "currency": {"plain": ["currency label_number? order? transaction? selling?"]},
    "status": {"plain": ["~status"]},
    "void": {
        "undone": ["undone flag? order?", "cancelling flag? order?"],
        "taken back": ["taken_back flag? order?"],
    },
    "item": {
        "category": ["category goods? label_name?", "goods kind_of_goods"],
        "subcategory": ["sub category goods? label_name?"],
        "product": ["goods label_name? goods_name?", "goods_name"],
        "brand": ["brand"],
        "code": ["goods label_number", "goods_code goods?"],
    },
}

_UNIT = re.compile(r"\(.*\)|\[.*\]|[ _](in )?(usd|eur|gbp|inr|rs|brl|mxn)\W*$", re.IGNORECASE)
_LINKS = frozenset({"of", "the", "de", "del", "du", "d", "la", "do", "da", "di", "der", "des"})
_LONGEST_WORD = 24


def tier_of(header: str, role: str) -> str | None:
    """The surest of a role's tiers that a header belongs to."""
    for tier, shapes in HEADERS[role].items():
        if any(has_shape(header, shape) for shape in shapes):
            return tier
    return None


def has_shape(header: str, shape: str) -> bool:
    bare = _UNIT.sub("", header).replace("#", " no ")
    if shape.startswith("~"):
        return mentions(bare, shape[1:])
    topics = tuple(topic.rstrip("?") for topic in shape.split())
    needed = frozenset(topic for topic in shape.split() if not topic.endswith("?"))
    return _is_made_of(_squeezed(bare), needed, topics)


@lru_cache(maxsize=16_384)
def _is_made_of(letters: str, needed: frozenset[str], topics: tuple[str, ...]) -> bool:
    if not letters:
        return not needed
    return any(
        _is_made_of(letters[length:], needed - {topic}, topics)
        for topic in topics
        for length in range(1, min(len(letters), _LONGEST_WORD) + 1)
        if letters[:length] in _squeezed_words(topic)
    )


@cache
def _squeezed_words(topic: str) -> frozenset[str]:
    return frozenset(folded(word).replace(" ", "") for word in header_words(topic))


@lru_cache(maxsize=4096)
def _squeezed(header: str) -> str:
    parts = folded(" ".join(words(header))).split()
    return "".join(part for part in parts if part not in _LINKS)[: 4 * _LONGEST_WORD]
