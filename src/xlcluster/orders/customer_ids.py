"""Numbers an export's customers, however their IDs were typed, and sets guests apart."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.options import Options
from xlcluster.orders.columns import NAME_TIERS, NOBODY
from xlcluster.orders.export import Export, pairing
from xlcluster.reading.cells import matches
from xlcluster.wording import counted, percent

_PLACEHOLDER = r"[a-z]{0,4}-?0+|-\d+|9{4,}|(?:guest|walk-?in|cash)[-_ ]?\d+"  # C000, -1, 99999
# Letters of both cases amid digits, as in Salesforce's IDs, where the case is part of the ID.
_MIXED_CASE = r"(?-i)[\w-]*(?:[a-z][0-9]*[A-Z]|[0-9][A-Z][0-9]*[a-z])[\w-]*"

FEWEST_OTHER_IDS = 3  # for a placeholder to stand out among
BUSIER, FEWEST_BUSY_LINES = 1.5, 5  # times the lines of the busiest real customer
OUT_OF_SEQUENCE = 100  # this far below the lowest ID


class CustomerIds(NamedTuple):
    numbers: Ints  # for each line, from 0 in the sorted order of the IDs; -1 for none
    id_lines: Ints  # for each customer, a line that shows their ID
    guests: tuple[str, ...]
    exact: bool | None  # None where no two IDs differ in case or zeros alone
    assumptions: list[Assumption]


def number_customers(export: Export, name: str, options: Options) -> CustomerIds:
    """The arrays in this module have an entry for each distinct spelling in the column."""
    encoded = export.encoded(name)
    spellings, line_counts = encoded.spellings, encoded.totals()
    lines = np.zeros(len(spellings) + 1, np.int64)  # the spare last entry takes the blanks
    lines[encoded.codes] = np.arange(len(export))
    lines, column = lines[:-1], export.table.columns[name]
    values = column.to_numpy()[lines] if column.dtype == float else np.full(len(lines), np.nan)

    is_kept = _are_among(spellings, options.keep)
    is_id = is_kept | ~(_are_among(spellings, options.guests) | matches(spellings, NOBODY))
    is_guest = _are_placeholders(spellings, values, line_counts, is_id) & ~is_kept
    is_id &= ~is_guest
    guests = dict(zip(spellings.filter(is_guest).to_pylist(), line_counts[is_guest], strict=True))
    assumptions = [_about_guest(guest, count / len(export)) for guest, count in guests.items()]

    keys = _without_case_or_zeros(spellings)
    numbers, firsts = _numbered(values, keys, spellings, is_id)
    exact = options.exact_ids
    if exact is None and len(firsts) < is_id.sum():
        has_variants = is_id & (np.bincount(numbers + 1)[numbers + 1] > 1)
        shared_numbers = np.where(has_variants, numbers, -1)
        evidence = _why_distinct(export, name, shared_numbers, is_id)
        exact, share = bool(evidence), float(line_counts[has_variants].sum() / len(export))
        assumptions.append(_about_variants(spellings, shared_numbers, evidence, share))
    if exact:
        numbers, firsts = _numbered(values, spellings, spellings, is_id)
    all_guests = (*options.guests, *sorted(guests))
    return CustomerIds(encoded.spread(numbers, -1), lines[firsts], all_guests, exact, assumptions)


def _are_among(spellings: pa.Array, texts: tuple[str, ...]) -> Mask:
    if not texts:
        return np.zeros(len(spellings), bool)
    wanted = pa.array([text.lower() for text in texts], spellings.type)
    return np.asarray(pc.is_in(pc.utf8_lower(spellings), wanted))


def _without_case_or_zeros(spellings: pa.Array) -> pa.Array:
    unpadded = pc.utf8_ltrim(spellings, "0")
    return pc.if_else(pc.ascii_is_decimal(spellings), unpadded, pc.utf8_lower(spellings))


def _numbered(
    values: Floats, keys: pa.Array, spellings: pa.Array, is_id: Mask
) -> tuple[Ints, Ints]:
    """Each spelling's customer or -1, and each customer's first spelling. A key is a customer."""
    ids = pa.table({"value": values, "key": keys, "spelling": spellings})
    order = np.asarray(pc.sort_indices(ids, [(name, "ascending") for name in ids.column_names]))
    order = order[is_id[order]].astype(np.int64)
    keys = keys.take(order)
    is_first = np.ones(len(order), bool)
    is_first[1:] = pc.not_equal(keys[1:], keys[:-1])
    numbers = np.full(len(is_id), -1)
    numbers[order] = is_first.cumsum() - 1
    return numbers, order[is_first]


def _are_placeholders(spellings: pa.Array, values: Floats, line_counts: Ints, is_id: Mask) -> Mask:
    """IDs such as 0 and 99999 that are busier than anyone, or unlike the other IDs."""
    suspects = is_id & matches(spellings, _PLACEHOLDER)
    others = is_id & ~suspects
    if not suspects.any() or others.sum() < FEWEST_OTHER_IDS:
        return np.zeros(len(suspects), bool)
    is_busiest = line_counts > BUSIER * line_counts[others].max()
    is_busiest &= line_counts >= FEWEST_BUSY_LINES
    is_number = matches(spellings, r"-?\d+")
    is_among_texts = is_number & (is_number[others].mean() < 0.5)
    lowest, highest = np.fmin.reduce(values[others]), np.fmax.reduce(values[others])
    is_apart = (values < 0) | (values <= lowest - OUT_OF_SEQUENCE) | (values > 2 * highest)
    return np.asarray(suspects & (is_busiest | is_among_texts | is_apart))


def _about_guest(spelling: str, share: float) -> Assumption:
    return Assumption(
        f"Customer '{spelling}' stands for guests, and is left out",
        f"it is a placeholder, on {percent(share)} of lines",
        "count it as one customer",
        Setting("keep", (spelling,)),
        share,
    )


def _why_distinct(export: Export, name: str, shared_numbers: Ints, is_id: Mask) -> str:
    """What shows that IDs which differ only in case or zeros are different customers, if any."""
    encoded = export.encoded(name)
    for other, tier in export.candidates("customer", export.others([name])):
        if tier in NAME_TIERS:
            names = export.encoded(other)
            in_any_case = pd.factorize(pd.Index(names.texts).str.lower())[0]
            counts = pairing(encoded.spread(shared_numbers, -1), names.spread(in_any_case, -1))
            if counts.pairs:
                return "" if counts.first_gives_second(slack=0.5) else f"they differ in '{other}'"
    is_mixed = matches(encoded.spellings, _MIXED_CASE) & matches(encoded.spellings, r".*\d.*")
    return "the IDs mix capitals and small letters" if is_mixed[is_id].mean() > 0.5 else ""


def _about_variants(
    spellings: pa.Array, shared_numbers: Ints, why_distinct: str, share: float
) -> Assumption:
    customers = np.unique(shared_numbers[shared_numbers >= 0])
    first, second, *_ = sorted(spellings.filter(shared_numbers == customers[0]).to_pylist())
    if why_distinct:
        decided = f"IDs such as '{first}' and '{second}' are different customers"
        return Assumption(decided, why_distinct, "join them", Setting("exact_ids", (False,)), share)
    cases = counted(len(customers), "case")
    return Assumption(
        f"IDs such as '{first}' and '{second}' are one customer ({cases})",
        "they differ only in capitals or leading zeros",
        "keep them apart",
        Setting("exact_ids", (True,)),
        share,
    )
