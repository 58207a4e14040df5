"""Numbers an export's customers, however their IDs were typed, and sets guests apart."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from xlcluster.arrays import Mask
from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.options import Options
from xlcluster.orders.columns import NAMES, NOBODY
from xlcluster.orders.export import Encoded, Export, pairing
from xlcluster.reading.cells import RowIndices
from xlcluster.wording import counted, percent

_PLACEHOLDER = r"[A-Za-z]{0,4}-?0+|-\d+|9{4,}"
_LEADING_ZEROS = r"^0+(\d+)$"
# Letters of both cases amid digits, as in Salesforce's IDs, where the case is part of the ID.
_MIXED_CASE = r"[A-Za-z0-9_-]*(?:[a-z][0-9]*[A-Z]|[0-9][A-Z][0-9]*[a-z])[A-Za-z0-9_-]*"


class CustomerIds(NamedTuple):
    numbers: RowIndices  # for each line, from 0 in the sorted order of the IDs; -1 for none
    samples: RowIndices  # for each customer, a line that shows their ID
    guests: tuple[str, ...]
    exact: bool | None  # None where no two IDs differ in case or zeros alone
    assumptions: list[Assumption]


def number_customers(export: Export, name: str, options: Options) -> CustomerIds:
    encoded = export.encoded(name)
    ids = _distinct_ids(export, name, encoded)
    kept = ids["spelling"].str.lower().isin([text.lower() for text in options.keep])
    named = ids["spelling"].str.lower().isin([text.lower() for text in options.guests])
    ids = ids[kept | ~(named | ids["spelling"].str.fullmatch(NOBODY, case=False))]
    guests = ids[_are_placeholders(ids) & ~kept[ids.index].to_numpy()]
    ids = ids.drop(guests.index)
    assumptions = [
        _guest_assumption(spelling, lines / len(export))
        for spelling, lines in zip(guests["spelling"], guests["lines"], strict=True)
    ]

    ids["key"] = ids["spelling"].str.lower().str.replace(_LEADING_ZEROS, r"\1", regex=True)
    alike = ids[ids["key"].duplicated(keep=False)].sort_values(["key", "spelling"])
    exact = options.exact_ids
    if len(alike) and exact is None:
        evidence = _why_distinct(export, name, encoded, ids, alike)
        exact = bool(evidence)
        assumptions.append(_spelling_assumption(alike, evidence, len(export)))
    if exact:
        ids["key"] = ids["spelling"]

    ids = ids.sort_values(["value", "key", "spelling"])
    first = ~ids["key"].duplicated().to_numpy()
    numbers = np.full(len(encoded.values), -1)
    numbers[ids.index] = first.cumsum() - 1
    samples = ids["line"].to_numpy()[first]
    all_guests = (*options.guests, *sorted(guests["spelling"]))
    return CustomerIds(encoded.spread(numbers, -1), samples, all_guests, exact, assumptions)


def _distinct_ids(export: Export, name: str, encoded: Encoded) -> pd.DataFrame:
    """Each ID's spelling, its value if it is a number, a line that has it, and how many do."""
    line = np.zeros(len(encoded.values) + 1, np.int64)
    line[encoded.codes] = np.arange(len(export))
    column = export.table.frame[name]
    return pd.DataFrame(
        {
            "spelling": pd.array(encoded.texts, dtype="str"),
            "value": column.to_numpy()[line[:-1]] if column.dtype == float else np.nan,
            "line": line[:-1],
            "lines": np.bincount(encoded.codes + 1, minlength=len(line))[1:],
        }
    )


def _are_placeholders(ids: pd.DataFrame) -> Mask:
    """IDs such as 0 and 99999 that are busier than anyone, or out of sequence and used again."""
    suspect = ids["spelling"].str.fullmatch(_PLACEHOLDER).to_numpy()
    others = ids[~suspect]
    if not suspect.any() or len(others) < 3:
        return np.zeros(len(ids), bool)
    busiest = (ids["lines"] > 1.5 * others["lines"].max()) & (ids["lines"] >= 5)
    low, high = others["value"].min(), others["value"].max()
    is_number = ids["spelling"].str.fullmatch(r"-?\d+")
    among_texts = is_number & (others["spelling"].str.fullmatch(r"\d+").mean() < 0.5)
    apart = (ids["value"] < 0) | (ids["value"] < low - 99) | (ids["value"] > 2 * high)
    return np.asarray(suspect & (busiest | among_texts | apart))


def _guest_assumption(spelling: str, share: float) -> Assumption:
    return Assumption(
        f"Customer '{spelling}' stands for guests, and is left out",
        f"it is a placeholder, on {percent(share)} of lines",
        "count it as one customer",
        Setting("keep", (spelling,)),
        share,
    )


def _why_distinct(
    export: Export, name: str, encoded: Encoded, ids: pd.DataFrame, alike: pd.DataFrame
) -> str:
    """What shows that IDs which differ only in case or zeros are different customers, if any."""
    keys = np.full(len(encoded.values), -1)
    keys[alike.index] = pd.factorize(alike["key"])[0]
    for other, tier in export.candidates("customer", export.others([name])):
        if tier in NAMES:
            witness = export.encoded(other)
            names = witness.spread(pd.factorize(pd.Index(witness.texts).str.lower())[0], -1)
            counts = pairing(encoded.spread(keys, -1), names)
            if counts.pairs:
                return "" if counts.first_gives_second(0.5) else f"they differ in '{other}'"
    spellings = ids["spelling"]
    is_mixed = spellings.str.fullmatch(_MIXED_CASE) & spellings.str.contains(r"\d")
    return "the IDs mix capitals and small letters" if is_mixed.mean() > 0.5 else ""


def _spelling_assumption(alike: pd.DataFrame, why_distinct: str, line_count: int) -> Assumption:
    first, second = alike["spelling"].iloc[:2]
    share = float(alike["lines"].sum() / line_count)
    if why_distinct:
        decided = f"IDs such as '{first}' and '{second}' are different customers"
        return Assumption(decided, why_distinct, "join them", Setting("exact_ids", (False,)), share)
    return Assumption(
        f"IDs such as '{first}' and '{second}' are one customer "
        f"({counted(alike['key'].nunique(), 'case')})",
        "they differ only in capitals or leading zeros",
        "keep them apart",
        Setting("exact_ids", (True,)),
        share,
    )
