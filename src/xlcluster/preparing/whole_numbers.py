"""Whether whole numbers measure something, or are identifiers, codes, years or flags."""

from typing import Literal

import numpy as np

from xlcluster.arrays import Floats, Ints
from xlcluster.reading.headers import is_id_header, is_question_header, names_a_measure
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import folded, mentions, words

_MOST_CODES = 60
_MOST_SMALL_CODES = 12
_MOST_DAYS = 31
_USUAL_SCALES = (5, 7, 10)  # steps, of a rating that stands alone
_ROWS_PER_CODE = 10
_FEWEST_FOR_STATISTICS = 12
_PHONE_SIZE = 10**6
_NEARLY_ALL = 0.9


def kind_of_whole_numbers(
    table: Table, name: str, values: Floats
) -> Literal["number", "ID", "code", "year", "flag"]:
    """Also of numbers with decimals, if they are headed or spelled as identifiers."""
    distinct, counts = np.unique(values, return_counts=True)
    are_few = len(distinct) <= min(_MOST_CODES, len(values) / 2)
    is_measure = names_a_measure(name)
    is_spelled_as_id = name in table.coded and not is_measure
    if is_spelled_as_id or _is_labelled_as_issued(name, distinct, is_measure):
        return "code" if are_few else "ID"
    if np.array_equal(distinct, (0, 1)):
        return "flag"
    is_packed = len(distinct) > _NEARLY_ALL * max(len(values), distinct[-1] - distinct[0])
    if "rank" in words(name) and is_packed:
        return "ID"  # it only repeats the column that the rows are sorted by
    if (distinct % 1).any():
        return "number"
    if _are_years(name, values, distinct, is_measure):
        return "year"
    if are_few and _is_headed_as_code(name, distinct, is_measure):
        return "code"
    if is_measure:
        return "number"
    if len(words(name)) == 1 and mentions(name, "areas") and len(distinct) <= len(values) / 2:
        return "ID"
    if _are_small_codes(name, distinct, counts):
        return "code"
    if is_packed and len(values) >= 2 * _FEWEST_FOR_STATISTICS:
        return "ID"  # a row counter, even with a few rows deleted or pasted twice
    if len(distinct) >= 0.98 * len(values) and _are_serial_numbers(table, name, values, distinct):
        return "ID"
    if _are_long_codes(distinct) or _are_from_a_code_list(values, distinct):
        return "code" if are_few else "ID"
    return "number"


def _are_small_codes(name: str, distinct: Floats, counts: Ints) -> bool:
    """1, 2, 3 and so on, with the first and last both common. A measure thins out at an end."""
    top = len(distinct)
    if distinct[0] != 1 or distinct[-1] != top or counts.mean() < _ROWS_PER_CODE:
        return False
    if top == 2:
        return True
    is_counted = any(map(_is_plural, words(name))) or mentions(name, "demographics")
    if top > _MOST_SMALL_CODES or top in _USUAL_SCALES or is_counted or is_question_header(name):
        return False
    return bool(min(counts[0], counts[-1]) > 0.6 * counts.mean())


def _is_labelled_as_issued(name: str, distinct: Floats, is_measure: bool) -> bool:
    """A header's hint holds only where the numbers are of that size: "Mobile sessions" are few."""
    if is_id_header(name):
        return True
    parts, typical = words(name), np.median(distinct)
    if not parts or distinct[0] < 0 or (distinct % 1).any():
        return False
    if parts[-1] in ("code", "cd"):
        return "of" not in parts  # "Area code", but not "Lines of code"
    is_numbered = mentions(parts[-1], "numbering") and distinct[0] >= 1
    if mentions(name, "long_numbers") and typical >= _PHONE_SIZE:
        return is_numbered or not is_measure or _have_one_length(distinct)
    is_postcode = mentions(name, "postcodes") and typical >= 1000
    if is_measure:  # "Tax No" and "Shipping zip" have one length, as amounts seldom do
        return bool((is_postcode or is_numbered) and typical >= 100 and _have_one_length(distinct))
    if is_postcode:
        return True
    # Run together, as in "idstore" and "bikeid".
    glued = [part for part in (parts[0], parts[-1]) if part.startswith("id") or part.endswith("id")]
    if any(not mentions(part, "not_ids") for part in glued):
        return True
    return bool(is_numbered and (distinct[0] >= 100 or typical >= 1000))


def _is_headed_as_code(name: str, distinct: Floats, is_measure: bool) -> bool:
    """The last word says what a column is: "Sales region" is a code, "Group bookings" a count."""
    parts = words(name)
    if not mentions(name, "codes"):
        return (
            len(parts) == 1 and mentions(name, "codes_alone") and bool(distinct[-1] <= _MOST_DAYS)
        )
    if not mentions(parts[-1], "codes"):
        is_counted = len(parts) == 2 and _is_plural(parts[-1])  # but not "Type of goods"
        return not (is_measure or is_counted)
    is_qualified = len(parts) > 2 and mentions(parts[-2], "qualifiers")
    # Amounts are seldom so few, but counts are: "Orders store" beside "Orders web".
    is_counted = mentions(name, "counts", "sizes", "ratios", "totals", "maybe_money")
    return not (is_qualified or is_counted or (is_measure and distinct[0] < 1))


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))


def _are_years(name: str, values: Floats, distinct: Floats, is_measure: bool) -> bool:
    are_recent = bool(distinct[0] >= 1900 and distinct[-1] <= 2040)
    is_headed_so = mentions(name, "years")
    if is_measure:
        return are_recent and is_headed_so and not mentions(name, "qualifiers")
    return are_recent or (is_headed_so and bool(1800 <= np.median(values) <= 2100))


def _have_one_length(distinct: Floats) -> bool:
    return len(f"{distinct[0]:.0f}") == len(f"{distinct[-1]:.0f}")


def _are_long_codes(distinct: Floats) -> bool:
    """Numbers of one length that are never round, and either very long or all alike but the end."""
    if len(distinct) < 5 or distinct[0] < 10_000 or not _have_one_length(distinct):
        return False
    if np.mean(distinct % 10 == 0) > 0.4:
        return False
    is_narrow = distinct[-1] - distinct[0] < 0.02 * distinct[0]
    return bool(is_narrow or (distinct[0] >= 10**8 and len(distinct) >= 2 * _FEWEST_FOR_STATISTICS))


def _are_from_a_code_list(values: Floats, distinct: Floats) -> bool:
    """A few long numbers that keep recurring, such as 5411 and 7011, and do not end like prices."""
    if not 3 <= len(distinct) <= min(_MOST_CODES, len(values) / 8) or distinct[0] < 1000:
        return False
    return _have_one_length(distinct) and bool(np.isin(distinct % 10, (0, 5, 9)).mean() <= 0.4)


def _are_serial_numbers(table: Table, name: str, values: Floats, distinct: Floats) -> bool:
    """Whether whole numbers that hardly repeat were issued rather than measured."""
    count = len(distinct)
    if distinct[0] < 0 or distinct[-1] > 2**53:
        return False
    parts = folded(" ".join(words(name))).split()
    if parts and mentions(parts[-1], "numbering"):
        return True
    names_a_holder = parts and all(mentions(part, "holders") for part in parts)
    if names_a_holder and (name == table.names[0] or not _is_plural(parts[-1])):
        return True  # but a shop's "Customers" are counted
    if count < _FEWEST_FOR_STATISTICS:  # only a leading row counter, beside real measures
        leads = name == table.names[0] and len(table.numbers) > 2
        return leads and np.array_equal(distinct, np.arange(1, len(values) + 1))
    # Measured values packed this closely would repeat; issued numbers never do.
    gaps = np.diff(distinct).astype(np.int64)
    gaps //= np.gcd.reduce(gaps)
    repeats_expected = count / 2 * np.log(2) / np.median(gaps)
    repeats_seen = len(values) - count
    if (gaps == 1).all() or repeats_expected > 7 + 5 * repeats_seen:
        return True
    # Account numbers: long, all of one length, and spread evenly where amounts would bunch.
    spread = (distinct - distinct[0]) / (distinct[-1] - distinct[0])
    # Kolmogorov and Smirnov's test, at a level that nearly every even spread passes.
    is_even = np.abs(spread - np.linspace(0, 1, count)).max() < 1.8 / np.sqrt(count)
    return bool(count >= 50 and distinct[0] >= 100_000 and _have_one_length(distinct) and is_even)
