"""Numbers as people type them: 1,234.50, 1.234,50, 12,34,567, Rs 1,200, 45%, (300), 4.6K, 30+."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.reading.affixes import (
    AS_TEXT,
    CURRENCY,
    DIGITS,
    RAND,
    RAND_AMOUNT,
    NumberAffixes,
    SplitTexts,
    affixes_of,
    split_affixes,
)
from xlcluster.reading.cell_types import EXACT_DIGITS
from xlcluster.reading.cells import matches, plain_forms, starting_with
from xlcluster.reading.conventions import ParseCandidates, prevailing

_GROUPERS = " '\N{RIGHT SINGLE QUOTATION MARK}"  # between thousands, under either decimal mark
_EXPONENT = r"(?:[eE][-+]?0?\d\d?)?"
_LAKHS = r"[1-9]\d?(?:,\d\d)+,\d{3}"
_WITH_POINT = rf"(?:[1-9]\d{{0,2}}(?:[,{_GROUPERS}]\d{{3}})+|{_LAKHS}|\d+)(?:\.\d*)?{_EXPONENT}"
_WITH_COMMA = rf"(?:[1-9]\d{{0,2}}(?:[.{_GROUPERS}]\d{{3}})+|\d+)(?:,\d+)?{_EXPONENT}"
_WITH_EITHER = re.compile(f"{_WITH_POINT}|{_WITH_COMMA}")
_DIGITS = re.compile(DIGITS, re.ASCII)
_BARE_OR_BLANK = re.compile(r"(?:-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)?", re.ASCII)
_POINT_OR_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_RANGE = r"\d{1,3} ?(?:-|\x{2013}|to) ?\d{1,3}"
_ACCOUNTING_ZERO = rf"(?:{CURRENCY}|{RAND}) *-|- *(?:{CURRENCY})"
_CODE = rf'{AS_TEXT}(?:0\d+|\d{{16,}}|\+\d{{9,}})"?'
_POINT_CURRENCIES = {"$", "£", "₹", "¥", "zar"}  # whose 1,234 is in thousands
_LARGE = 100  # beside numbers of this size, 1,234 is in thousands
_SAMPLE = 200


def is_number(text: str) -> bool:
    """Whether one text is a number by itself, with no column to vouch for it."""
    digits = _DIGITS.search(text)
    if not (digits and _WITH_EITHER.fullmatch(digits[0])):
        return False
    affixes = affixes_of(f"{text[: digits.start()]}0{text[digits.end() :]}")
    if affixes is None or affixes.open_ended or affixes.other_unit:
        return False
    return affixes.prefix != RAND or bool(re.fullmatch(RAND_AMOUNT, text))


def read_numbers(texts: pa.Array, true_numbers: Floats | None) -> ParseCandidates:
    """The texts as numbers, NaN where they are none.

    The size of the column's `true_numbers` may tell what 1,234 means.
    """
    if not len(texts):
        return ParseCandidates({".": np.zeros(0)})
    if pc.ascii_is_decimal(texts).true_count == len(texts):
        return ParseCandidates({".": texts.cast(pa.float64()).to_numpy()})
    with suppress(pa.ArrowInvalid):  # the quick way, for a column that a program wrote
        if are_bare_decimals(texts[:_SAMPLE].to_pylist()):
            return ParseCandidates({".": texts.cast(pa.float64()).to_numpy()}, shown=".")
    return _read_typed(plain_forms(texts), np.zeros(0) if true_numbers is None else true_numbers)


def are_bare_decimals(texts: Sequence[str], point_known: bool = False) -> bool:
    """Whether all are bare numbers or blank, and some have what must be a decimal point."""
    if not all(map(_BARE_OR_BLANK.fullmatch, texts)):
        return False
    dotted = (text for text in texts if "." in text)
    return any(point_known or not _POINT_OR_THOUSANDS.fullmatch(text) for text in dotted)


def spelled_as_codes(texts: pa.Array, values: Floats) -> bool:
    """Whether any is zero-padded, a phone number or too long for a float."""
    if not len(texts):
        return False
    is_suspect = np.asarray(pc.binary_length(texts)) > EXACT_DIGITS
    is_suspect[starting_with(texts, "0'=+")] = True
    is_suspect &= values == np.floor(values)
    return bool(is_suspect.any() and matches(texts.filter(is_suspect), _CODE).any())


def _read_typed(texts: pa.Array, true_numbers: Floats) -> ParseCandidates:
    is_whole = np.asarray(pc.ascii_is_decimal(texts))
    values = _to_floats(texts, is_whole, ".", "")
    rest = np.flatnonzero(~is_whole)
    others = texts.take(rest)
    dashed = rest[np.asarray(pc.match_substring(others, "-"))]
    if len(dashed):
        values[dashed[matches(texts.take(dashed), _ACCOUNTING_ZERO)]] = 0
    candidates = ParseCandidates({".": values})
    if split := split_affixes(others, bool(len(true_numbers) or np.isfinite(values).any())):
        split = split._replace(indices=rest[split.indices])
        candidates = _under_both_marks(texts, split, values, true_numbers)
    if is_whole.any() or len(true_numbers):
        return _with_ranges(candidates, texts, rest)
    return candidates


def _under_both_marks(
    texts: pa.Array, split: SplitTexts, whole_numbers: Floats, true_numbers: Floats
) -> ParseCandidates:
    """Add the texts with separators or affixes. One that fits only one mark is read so in both."""
    indices, digits, affixes, shapes = split
    fits_point, fits_comma = matches(digits, _WITH_POINT), matches(digits, _WITH_COMMA)
    if not (fits_point | fits_comma).any():
        return ParseCandidates({".": whole_numbers})
    by_point = _to_floats(digits, fits_point, ".", "," + _GROUPERS)
    by_comma = _to_floats(digits, fits_comma, ",", "." + _GROUPERS)
    multiplier = np.array([each.multiplier for each in affixes])[shapes]
    percents, open_ended = np.zeros((2, len(texts)), bool)
    percents[indices] = np.array([each.suffix == "%" for each in affixes])[shapes]
    open_ended[indices] = np.array([each.open_ended for each in affixes])[shapes]
    divisor = np.where(percents[indices], 100, 1)
    values = {".": whole_numbers.copy(), ",": whole_numbers.copy()}
    values["."][indices] = np.where(fits_point, by_point, by_comma) * multiplier / divisor
    values[","][indices] = np.where(fits_comma, by_comma, by_point) * multiplier / divisor

    used_shapes = np.flatnonzero(np.bincount(shapes[fits_point | fits_comma]))
    units = {affixes[shape].unit: affixes[shape] for shape in used_shapes if affixes[shape].unit}
    doubtful = indices[fits_point & fits_comma & (by_point != by_comma)]
    example = likely = None
    if len(doubtful):
        example = texts[doubtful[0]].as_py()
        sure_numbers = np.append(np.delete(values["."], doubtful), true_numbers)
        likely = _likely_mark(example, set(units), sure_numbers)
    votes = {".": (fits_point & ~fits_comma).sum(), ",": (fits_comma & ~fits_point).sum()}
    return ParseCandidates(
        values,
        doubtful=example,
        shown=prevailing(votes),
        likely=likely,
        format=_implied_format(list(units.values()), digits, values["."][indices]),
        units=tuple(each.prefix or each.suffix for unit, each in units.items() if unit != "%"),
        percents=percents if percents.any() else None,
        estimates=open_ended if open_ended.any() else None,
    )


def _with_ranges(candidates: ParseCandidates, texts: pa.Array, indices: Ints) -> ParseCandidates:
    """Among plain numbers, a range such as 3-5 counts as its middle."""
    estimates = np.zeros(len(texts), bool) if candidates.estimates is None else candidates.estimates
    for index in indices[matches(texts.take(indices), _RANGE)]:
        low, high = map(int, re.findall(r"\d+", texts[index].as_py()))
        if low < high:
            estimates[index] = True
            for values in candidates.values.values():
                values[index] = (low + high) / 2
    return replace(candidates, estimates=estimates) if estimates.any() else candidates


def _to_floats(digits: pa.Array, valid: Mask, decimal: str, separators: str) -> Floats:
    values = np.full(len(valid), np.nan)
    if valid.any():
        digits = digits.filter(valid)
        for separator in separators:
            digits = pc.replace_substring(digits, separator, "")
        if decimal != ".":
            digits = pc.replace_substring(digits, decimal, ".")
        values[valid] = digits.cast(pa.float64()).to_numpy()
    return values


def _likely_mark(example: str, units: set[str], sure_numbers: Floats) -> str | None:
    """The decimal mark that puts 1,234 in keeping with its currency and its neighbours."""
    mark, other = (",", ".") if "," in example else (".", ",")
    if "%" in units:
        return mark
    if mark == "," and units & _POINT_CURRENCIES:
        return other
    sizes = np.abs(sure_numbers[np.isfinite(sure_numbers) & (sure_numbers != 0)])
    if len(sizes) and np.median(sizes) >= _LARGE:
        return other
    return mark if (sizes % 1).any() else None


def _implied_format(units: list[NumberAffixes], digits: pa.Array, values: Floats) -> str | None:
    """The Excel number format that shows the values as they were typed."""
    number = "#,##0.00" if _has_decimals(values) else "#,##0"
    if len(units) != 1:
        has_separator = matches(digits[:_SAMPLE], rf"\d+[.,{_GROUPERS}]\d{{3}}.*")
        return number if (has_separator & (np.abs(values[:_SAMPLE]) >= 1000)).any() else None
    prefix, suffix = units[0].prefix, units[0].suffix
    if suffix == "%":
        return "0.0%" if _has_decimals(values * 100) else "0%"
    if prefix:
        return f'"{prefix} "{number}' if len(prefix) > 1 else f'"{prefix}"{number}'
    return f'{number}" {suffix}"'


def _has_decimals(values: Floats) -> bool:
    return bool((np.round(values[np.isfinite(values)], 6) % 1).any())
