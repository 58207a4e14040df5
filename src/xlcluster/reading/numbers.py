"""Numbers as people type them: 1,234.50, 1.234,50, 12,34,567, Rs 1,200, 45%, (300), 4.6K, 30+."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xlcluster.arrays import Floats, Mask
from xlcluster.reading.affixes import AS_TEXT, CURRENCY, NumberAffixes, affixes_of
from xlcluster.reading.cells import RowIndices, matches, plain_forms, starting_with
from xlcluster.reading.conventions import ParseCandidates, prevailing

_GROUPERS = " '\N{RIGHT SINGLE QUOTATION MARK}"
_EXPONENT = r"(?:[eE][-+]?0?\d\d?)?"
_LAKHS = r"[1-9]\d?(?:,\d\d)+,\d{3}"
_WITH_POINT = rf"(?:[1-9]\d{{0,2}}(?:[,{_GROUPERS}]\d{{3}})+|{_LAKHS}|\d+)(?:\.\d*)?{_EXPONENT}"
_WITH_COMMA = rf"(?:[1-9]\d{{0,2}}(?:[.{_GROUPERS}]\d{{3}})+|\d+)(?:,\d+)?{_EXPONENT}"
_EITHER_WAY = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_DIGITS = r"\d(?:.*\d)?"  # from the first digit to the last
_RANGE = r"(\d{1,3}) ?(?:-|\x{2013}|to) ?(\d{1,3})"
_ACCOUNTING_ZERO = rf"(?:{CURRENCY}) *-|- *(?:{CURRENCY})"
_CODE = rf'{AS_TEXT}(?:0\d+|\d{{16,}}|\+\d{{9,}})"?'
_ONE_FIGURE = r"\p{Sc}?\d[\d.,]* ?[a-z]*"  # $4.6K or 3 years, and not a band
_POINT_CURRENCIES = {"$", "£", "₹", "¥"}  # written with commas between thousands
_FEWEST_WITH_A_UNIT = 3
_SAMPLE = 200


def is_number(text: str) -> bool:
    """Whether one text is a number by itself, with no column to vouch for it."""
    digits = re.search(_DIGITS, text, re.ASCII)
    if not (digits and re.fullmatch(f"{_WITH_POINT}|{_WITH_COMMA}", digits[0])):
        return False
    affixes = affixes_of(f"{text[: digits.start()]}0{text[digits.end() :]}")
    return affixes is not None and not (affixes.open_ended or affixes.own_unit)


def read_numbers(texts: pa.Array, true_numbers: Floats | None) -> ParseCandidates:
    """The texts as numbers, NaN where they are none.

    The size of the column's `true_numbers` may tell what 1,234 means.
    """
    if not len(texts):
        return ParseCandidates({".": np.zeros(0)})
    with suppress(pa.ArrowInvalid):  # the quick way, for a column that a program wrote
        texts[:_SAMPLE].cast(pa.float64())  # a failing cast is slow, so fail early
        if pc.all(pc.ascii_is_decimal(texts)).as_py():
            return ParseCandidates({".": texts.cast(pa.float64()).to_numpy()})
        if are_bare_decimals(texts[:_SAMPLE].to_pylist()):
            return ParseCandidates({".": texts.cast(pa.float64()).to_numpy()}, shown=".")
    texts = plain_forms(texts)
    whole = np.asarray(pc.ascii_is_decimal(texts))
    values = _to_floats(texts, whole, ".", "")
    rest = np.flatnonzero(~whole)
    values[rest[matches(texts.take(rest), _ACCOUNTING_ZERO)]] = 0
    beside = np.zeros(0) if true_numbers is None else true_numbers
    candidates = _read_typed(texts, rest, values, beside)
    return _with_estimates(candidates, texts, rest) if whole.any() or len(beside) else candidates


def are_bare_decimals(texts: Sequence[str], point_known: bool = False) -> bool:
    """Whether all are bare numbers or blank, and some have what must be a decimal point."""
    bare = all(re.fullmatch(r"(-?\d+(\.\d+)?([eE][-+]?\d+)?)?", text, re.ASCII) for text in texts)
    dotted = (text for text in texts if "." in text)
    return bare and any(point_known or not re.fullmatch(_EITHER_WAY, text) for text in dotted)


def spelled_as_codes(texts: pa.Array, values: Floats) -> bool:
    """Whether any is zero-padded, a phone number or too long for a float."""
    if not len(texts):
        return False
    odd = np.asarray(pc.binary_length(texts)) > 15
    odd[starting_with(texts, "0'=+")] = True
    return bool(matches(texts.filter(odd & (values == np.floor(values))), _CODE).any())


def _read_typed(
    texts: pa.Array, rows: RowIndices, values: Floats, beside: Floats
) -> ParseCandidates:
    """Fill in `values` at those of `rows` whose texts are numbers with separators or affixes."""
    has_plain = bool(len(beside) or np.isfinite(values).any())
    has_plain = has_plain or bool(matches(texts.take(rows[:_SAMPLE]), _ONE_FIGURE).any())
    rows, digits, affixes, shape = _split_affixes(texts, rows, has_plain)
    point, comma = matches(digits, _WITH_POINT), matches(digits, _WITH_COMMA)
    if not (point | comma).any():
        return ParseCandidates({".": values})
    by_point, by_comma = _to_floats(digits, point, ".", ","), _to_floats(digits, comma, ",", ".")
    multiplier = np.array([each.multiplier for each in affixes])[shape]
    percents, open_ended = np.zeros((2, len(texts)), bool)
    percents[rows] = np.array([each.suffix == "%" for each in affixes])[shape]
    open_ended[rows] = np.array([each.open_ended for each in affixes])[shape]
    divisor = np.where(percents[rows], 100, 1)
    by_mark = {".": values, ",": values.copy()}
    by_mark["."][rows] = np.where(point, by_point, by_comma) * multiplier / divisor
    by_mark[","][rows] = np.where(comma, by_comma, by_point) * multiplier / divisor

    doubtful = rows[point & comma & (by_point != by_comma)]
    example = texts[doubtful[0]].as_py() if len(doubtful) else None
    used = (affixes[index] for index in np.flatnonzero(np.bincount(shape[point | comma])))
    units = {each.unit: each for each in used if each.unit}
    sure = np.append(np.delete(values, doubtful), beside)
    has_separators = matches(digits[:_SAMPLE], rf"\d+[.,{_GROUPERS}]\d{{3}}.*")
    grouped = has_separators & (np.abs(values[rows[:_SAMPLE]]) >= 1000)
    return ParseCandidates(
        by_mark,
        doubtful=example,
        shown=prevailing({".": (point & ~comma).sum(), ",": (comma & ~point).sum()}),
        likely=example and _likely_mark(example, set(units), sure),
        format=_implied_format(list(units.values()), bool(grouped.any()), values[rows]),
        units=tuple(each.prefix or each.suffix for unit, each in units.items() if unit != "%"),
        percents=percents if percents.any() else None,
        estimates=open_ended if open_ended.any() else None,
    )


def _split_affixes(
    texts: pa.Array, rows: RowIndices, has_plain: bool
) -> tuple[RowIndices, pa.Array, list[NumberAffixes], RowIndices]:
    """The rows with a number's affixes, their digits, the distinct affixes, and each row's."""
    # With the digits taken out, few shapes remain, and each is looked at once.
    shapes = pc.replace_substring_regex(texts.take(rows), _DIGITS, "0").dictionary_encode()
    parsed = {shape: affixes_of(shape) for shape in shapes.dictionary.to_pylist()}
    known = {shape: affixes for shape, affixes in parsed.items() if affixes}
    if not has_plain:  # as in a column of bands: <18, 18-24, 65+
        known = {shape: affixes for shape, affixes in known.items() if not affixes.open_ended}
    if not _are_amounts(texts.take(rows), list(known.values())):
        known = {shape: affixes for shape, affixes in known.items() if not affixes.may_be_a_label}
    # "12 pts" and "40 pts" share a unit, but "1 North" and "2 South" are labels.
    if len({each.own_unit for each in known.values()}) > 1 or len(rows) < _FEWEST_WITH_A_UNIT:
        known = {shape: affixes for shape, affixes in known.items() if not affixes.own_unit}
    index = {shape: number for number, shape in enumerate(known)}
    shape = np.array([index.get(each, -1) for each in parsed], int)[shapes.indices.to_numpy()]
    rows, shape = rows[shape >= 0], shape[shape >= 0]
    digits = pc.utf8_trim(texts.take(rows), "".join({*"".join(known), " "} - {"0"}))
    if (fraction := np.array([each.fraction for each in known.values()], bool)[shape]).any():
        digits = pc.if_else(fraction, pc.binary_join_element_wise("0.", digits, ""), digits)
    return rows, digits, list(known.values()), shape


def _are_amounts(texts: pa.Array, affixes: list[NumberAffixes]) -> bool:
    """Whether a column vouches for its lone letters: it also has a K, a currency or a 1.2M."""
    if not any(each.may_be_a_label for each in affixes):
        return True
    is_sure = any((each.magnitude or each.unit) and not each.may_be_a_label for each in affixes)
    return is_sure or bool(matches(texts, r"\d+[.,]\d+ ?(?-i:[MB])").any())


def _with_estimates(
    candidates: ParseCandidates, texts: pa.Array, rows: RowIndices
) -> ParseCandidates:
    """Among plain numbers, a range such as 3-5 counts as its middle."""
    estimates = np.zeros(len(texts), bool) if candidates.estimates is None else candidates.estimates
    for row in rows[matches(texts.take(rows), _RANGE)]:
        low, high = map(int, re.findall(r"\d+", texts[row].as_py()))
        if low < high:
            estimates[row] = True
            for values in candidates.values.values():
                values[row] = (low + high) / 2
    return replace(candidates, estimates=estimates) if estimates.any() else candidates


def _to_floats(digits: pa.Array, valid: Mask, decimal: str, thousands: str) -> Floats:
    digits = digits.filter(valid)
    for separator in thousands and thousands + _GROUPERS:
        digits = pc.replace_substring(digits, separator, "")
    if decimal != ".":
        digits = pc.replace_substring(digits, decimal, ".")
    values = np.full(len(valid), np.nan)
    values[valid] = digits.cast(pa.float64()).to_numpy()
    return values


def _likely_mark(example: str, units: set[str], sure: Floats) -> str | None:
    """The decimal mark that puts 1,234 in keeping with its currency and its neighbours."""
    mark, other = (",", ".") if "," in example else (".", ",")
    if "%" in units:
        return mark
    if mark == "," and units & _POINT_CURRENCIES:
        return other
    sizes = np.abs(sure[np.isfinite(sure) & (sure != 0)])
    if len(sizes) and np.median(sizes) >= 100:
        return other
    return mark if (sizes % 1).any() else None


def _implied_format(units: list[NumberAffixes], grouped: bool, values: Floats) -> str | None:
    values = values[np.isfinite(values)]
    number = "#,##0.00" if (np.round(values, 6) % 1).any() else "#,##0"
    if len(units) != 1:
        return number if grouped else None
    prefix, suffix = units[0].prefix, units[0].suffix
    if suffix == "%":
        return "0.0%" if (np.round(values * 100, 6) % 1).any() else "0%"
    if prefix:
        return f'"{prefix}{" " * (len(prefix) > 1)}"{number}'
    return f'{number}" {suffix}"'
