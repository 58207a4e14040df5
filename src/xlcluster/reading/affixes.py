"""What stands around a number's digits: a sign, a currency, a unit, a K or a +.

A text's shape is the text with its digits written as one 0: "$0K" for "$4.6K". A column has few
shapes, so each is looked at once.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xlcluster.arrays import Ints
from xlcluster.reading.cells import matches
from xlcluster.reading.languages import magnitude

CURRENCY = (
    r"(?:US|AU?|CA?|NZ|HK|S|R)?\$|[€£¥₹₩₽₺₦₱₪฿₫円元원]|Rs\.?|kr\.?|zł|Kč|Ft|RM|Rp\.?|TL|USD|EUR|GBP"
    "|INR|JPY|CNY|CHF|CAD|AUD|NZD|SGD|HKD|AED|SAR|PKR|LKR|BDT|ZAR|BRL|MXN|SEK|NOK|DKK|PLN"
    "|PHP|KES|KSh|NGN|IDR|MYR|THB|VND|KRW|TRY|RUB|UAH|CZK|HUF|RON|COP|CLP|ARS|EGP|ILS|TWD|S/"
)
RAND = "R"  # which also begins codes, such as R100
RAND_AMOUNT = r"[-(]?R ?-?\d[\d ,.]*(?:[ ,]\d{3}|[.,]\d\d)\)?"  # R 1,200 and R12.50 are no codes
AS_TEXT = "(?:'|=\")?"  # how exports keep Excel from dropping leading zeros
DIGITS = r"\d(?:.*\d)?"  # from the first digit to the last

_MINUS = "-\N{MINUS SIGN}\N{EN DASH}"
_SIGN = f"[{_MINUS}+(]? ?"
_UNIT = (
    "kg|mg|km|cm|mm|ms|ml|lbs?|mins?|minutes?|hours?|hrs?|secs?|kwh|mb|gb|pcs|units?|days?|weeks?"
    "|months?|years?|yrs?|(?-i: [ghlms])"
)
_LIMIT = (
    r"[<>≤≥~]=? ?|(?:over|under|above|below|more than|less than|at least|up to|about|approx\.?"
    r"|ca\.|über|unter|ab|bis|mehr als|plus de|moins de|más de|menos de|mais de|più di|oltre"
    "|meer dan|vanaf) "
)
_OPEN_END = (
    r"\+|plus|(?:or|and|&) (?:more|over|above|up|higher|greater|older|less|fewer|under|below)"
    "|(?:und|oder) mehr|(?:et|ou) plus|[oy] más|ou mais|[oe] più|(?:of|en) meer|以上"
)
_SHAPE = re.compile(
    rf"{AS_TEXT}(?P<limit>{_LIMIT})?{_SIGN}"
    # Turkish puts % first. A question mark is what Excel saves for a sign that the code page lacks.
    rf"(?:(?P<prefix>{CURRENCY}|(?-i:{RAND}))|(?P<percent>%)|\?)? ?{_SIGN}"
    r"(?P<fraction>\.)?0(?:\.|,-)?"  # 5. and the German 5,- are whole amounts
    r"(?: ?(?P<magnitude>[tkm](?=eur|chf|kr)|[^\W\d_]+\.?))??\)?(?P<plus>\+)?"
    rf" ?(?P<suffix>%|{CURRENCY}|{_UNIT})? ?(?P<open_end>{_OPEN_END})?"
    r"[-)\"]?(?:/-)?\**",  # a trailing minus, the Indian 1,200/- and a footnote's stars
    re.IGNORECASE,
)
_OTHER_UNIT = re.compile(r"(.*?)( [^\W\d_]{2,}\.?(?: [^\W\d_]{2})?|/[a-z]+)")  # " sq ft", "/mo"
_FEWEST_WITH_OTHER_UNIT = 3
_THOUSANDS_AFTER_T = ("€", "eur", "chf", "kr", "kr.")  # T€ and tkr, where $2T is trillions
_PLAINLY_AN_AMOUNT = rf"\d+[.,]\d+ ?(?-i:[MB])|{RAND_AMOUNT}"  # 1.2M
_SYNONYMS = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "inr": "₹", "rs": "₹", "jpy": "¥"}
_SYNONYMS |= {"r": "zar", "ms": "ms"}  # and ms is no plural


class NumberAffixes(NamedTuple):
    negative: bool
    prefix: str
    suffix: str
    magnitude: str  # such as the K of 4.6K
    fraction: bool  # as in .5
    open_ended: bool  # as in 30+
    other_unit: str = ""  # a word after it that is none of the known units

    @property
    def multiplier(self) -> float:
        size = magnitude(self.magnitude) if self.magnitude else None
        return (-1 if self.negative else 1) * (size or 1)

    @property
    def unit(self) -> str:
        """One spelling for "Rs." and "INR", or for "day" and "days"."""
        spelling = (self.prefix or self.suffix).lower().rstrip(".")
        return _SYNONYMS.get(spelling, spelling.removesuffix("s") or spelling)

    @property
    def may_be_a_label(self) -> bool:
        """4K and $2B are amounts, but 12B may be a flat, 5L a bottle and R100 a room."""
        is_lone_letter = self.magnitude.upper() in ("B", "L", "M", "T", "E") and not self.unit
        return is_lone_letter or self.prefix == RAND


class SplitTexts(NamedTuple):
    """Those of some texts that have a number's shape, taken apart."""

    indices: Ints  # among the texts
    digits: pa.Array  # with their separators
    affixes: list[NumberAffixes]  # one for each shape
    shapes: Ints  # each text's index in `affixes`


def split_affixes(texts: pa.Array, beside_exact_numbers: bool) -> SplitTexts | None:
    """None if no text has a number's shape."""
    encoded = pc.replace_substring_regex(texts, DIGITS, "0").dictionary_encode()
    shapes = encoded.dictionary.to_pylist()
    known = {shape: affixes for shape in shapes if "0" in shape and (affixes := affixes_of(shape))}
    if not (known := _borne_out(known, texts, beside_exact_numbers)):
        return None
    code_of = {shape: code for code, shape in enumerate(known)}
    codes = np.array([code_of.get(shape, -1) for shape in shapes])[encoded.indices.to_numpy()]
    indices = np.flatnonzero(codes >= 0)
    around_digits = "".join({*"".join(known), " "} - {"0"})
    digits = pc.utf8_trim(texts.take(indices), around_digits)
    is_fraction = np.array([each.fraction for each in known.values()])[codes[indices]]
    if is_fraction.any():
        digits = pc.if_else(is_fraction, pc.binary_join_element_wise("0.", digits, ""), digits)
    return SplitTexts(indices, digits, list(known.values()), codes[indices])


@lru_cache(maxsize=4096)
def affixes_of(shape: str) -> NumberAffixes | None:
    """None if the shape is no number's."""
    if affixes := _known_affixes(shape):
        return affixes
    if (parts := _OTHER_UNIT.fullmatch(shape)) and (affixes := _known_affixes(parts[1])):
        return affixes._replace(other_unit=parts[2].lower().rstrip("s."))
    return None


def _known_affixes(shape: str) -> NumberAffixes | None:
    parts = _SHAPE.fullmatch(shape)
    if not parts:
        return None
    word, suffix = parts["magnitude"] or "", (parts["suffix"] or parts["percent"] or "").strip()
    if parts["prefix"] and suffix.lower() in ("m", "mm"):  # after a currency, these are no lengths
        word, suffix = "M", ""
    if word.upper() == "T" and suffix.lower() in _THOUSANDS_AFTER_T:
        word = "K"
    if word and not magnitude(word):
        return None
    signs = shape.replace("/-", "").replace(",-", "")
    return NumberAffixes(
        negative=any(mark in signs for mark in f"{_MINUS}("),
        prefix=parts["prefix"] or "",
        suffix=suffix,
        magnitude=word,
        fraction=bool(parts["fraction"]),
        open_ended=bool(parts["limit"] or parts["plus"] or parts["open_end"]),
    )


def _borne_out(
    known: dict[str, NumberAffixes], texts: pa.Array, beside_exact_numbers: bool
) -> dict[str, NumberAffixes]:
    """Without the shapes that are numbers only in a column that shows them to be."""
    has_open_ends = any(each.open_ended for each in known.values())
    if has_open_ends and not (beside_exact_numbers or _has_exact_number(texts)):
        known = {shape: each for shape, each in known.items() if not each.open_ended}  # <18, 65+
    if any(each.may_be_a_label for each in known.values()) and not _are_amounts(known, texts):
        known = {shape: each for shape, each in known.items() if not each.may_be_a_label}
    # "12 pts" and "40 pts" share a unit, but "1 North" and "2 South" are labels.
    other_units = {each.other_unit for each in known.values()}
    if len(other_units) > 1 or len(texts) < _FEWEST_WITH_OTHER_UNIT:
        known = {shape: each for shape, each in known.items() if not each.other_unit}
    return known


def _has_exact_number(texts: pa.Array) -> bool:
    """Such as $4.6K or 3 years, where a column of bands has only 18-24 and its like."""
    return bool(matches(texts, r"\p{Sc}?\d[\d.,]* ?[a-z]*").any())


def _are_amounts(known: dict[str, NumberAffixes], texts: pa.Array) -> bool:
    is_sure = any(
        (each.magnitude or each.unit) and not each.may_be_a_label for each in known.values()
    )
    return is_sure or bool(matches(texts, _PLAINLY_AN_AMOUNT).any())
