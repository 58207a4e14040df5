"""Whether whole numbers measure something, or are identifiers, codes, years or flags."""

from typing import Literal

import numpy as np

from xlcluster.arrays import Floats, Ints
from xlcluster.preparing.issued_numbers import (
    MOST_CODES,
    are_from_a_code_list,
    are_long_codes,
    are_serial_numbers,
    have_one_length,
)
from xlcluster.reading.headers import is_id_header, is_question_header, names_a_measure
from xlcluster.reading.table import HIGHEST_RATING, Table
from xlcluster.reading.vocabulary import is_plural, mentions, words

_MOST_SMALL_CODES = 12
_MOST_DAYS = 31
_USUAL_SCALES = (5, 7, 10)  # steps, of a rating that stands alone
_ROWS_PER_CODE = 10
_FEWEST_COUNTED = 24  # rows, for a run of numbers to be a row counter
_PHONE_SIZE = 10**6
_NEARLY_ALL = 0.9
_SMOOTH = 0.6  # the correlation between neighbouring counts
_COMMON = 0.6  # of the mean count


def kind_of_whole_numbers(
    table: Table, name: str, values: Floats
) -> Literal["number", "ID", "code", "year", "flag"]:
    """Also of numbers with decimals, if they are headed or spelled as identifiers."""
    distinct, counts = np.unique(values, return_counts=True)
    are_few = len(distinct) <= min(MOST_CODES, len(values) / 2)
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
        return "number" if mentions(name, "codes_or_counts") and _are_smooth(counts) else "code"
    if is_measure:
        return "number"
    is_area = len(words(name)) == 1 and mentions(name, "areas") and distinct[-1] > HIGHEST_RATING
    if is_area and len(distinct) <= len(values) / 2:
        return "code" if are_few else "ID"
    if _are_small_codes(name, distinct, counts):
        return "code"
    if is_packed and len(values) >= _FEWEST_COUNTED:
        return "ID"  # a row counter, even with a few rows deleted or pasted twice
    if are_serial_numbers(table, name, values, distinct):
        return "ID"
    if are_long_codes(distinct) or are_from_a_code_list(values, distinct):
        return "code" if are_few else "ID"
    return "number"


def _are_small_codes(name: str, distinct: Floats, counts: Ints) -> bool:
    """1, 2, 3 and so on, with the first and last both common. A measure thins out at an end."""
    top = len(distinct)
    if distinct[0] != 1 or distinct[-1] != top or counts.mean() < _ROWS_PER_CODE:
        return False
    if top == 2:
        return True
    is_counted = any(map(is_plural, words(name))) or mentions(name, "demographics")
    if top > _MOST_SMALL_CODES or top in _USUAL_SCALES or is_counted or is_question_header(name):
        return False
    return bool(min(counts[0], counts[-1]) > _COMMON * counts.mean())


def _are_smooth(counts: Ints) -> bool:
    """Whether each value is about as common as the next, as in a measure's histogram."""
    if len(counts) <= _MOST_SMALL_CODES or np.ptp(counts[1:-1]) == 0:
        return False
    return bool(np.corrcoef(np.log(counts[:-1]), np.log(counts[1:]))[0, 1] > _SMOOTH)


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
        is_takings = mentions(name, "takings", "spending")  # as in "Mobile revenue"
        return is_numbered or not is_measure or (have_one_length(distinct) and not is_takings)
    is_postcode = mentions(name, "postcodes") and typical >= 1000
    if is_measure:  # "Tax No" and "Shipping zip" have one length, as amounts seldom do
        is_headed_so = is_numbered or (is_postcode and not names_a_measure(parts[-1]))
        return bool(is_headed_so and typical >= 100 and have_one_length(distinct))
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
        is_counted = len(parts) == 2 and is_plural(parts[-1])  # but not "Type of goods"
        return not (is_measure or is_counted)
    is_qualified = len(parts) > 2 and mentions(parts[-2], "qualifiers")
    # Amounts are seldom so few, but counts are: "Orders store" beside "Orders web".
    is_counted = mentions(name, "counts", "sizes", "ratios", "totals", "maybe_money")
    return not (is_qualified or is_counted or (is_measure and distinct[0] < 1))


def _are_years(name: str, values: Floats, distinct: Floats, is_measure: bool) -> bool:
    are_recent = bool(distinct[0] >= 1900 and distinct[-1] <= 2040)
    is_headed_so = mentions(name, "years")
    if is_measure:
        return are_recent and is_headed_so and not mentions(name, "qualifiers")
    return are_recent or (is_headed_so and bool(1800 <= np.median(values) <= 2100))
