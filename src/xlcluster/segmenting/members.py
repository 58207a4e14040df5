"""Who is in which segment, and how the same customers are found again by their IDs."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Ints
from xlcluster.reading.cells import as_text
from xlcluster.reading.table import Table
from xlcluster.segmenting.segments import SPEND

# Last month's members take long to read from a large report, so they are asked for when needed.
ReadMembers = Callable[[], pd.DataFrame | None]


def no_members() -> None:
    return None


def members_in(table: Table, identifier: str, numbers: Floats, has_spend: bool) -> pd.DataFrame:
    """`has_spend` says that the table was made from order lines."""
    spend = table.frame[SPEND].to_numpy() if has_spend and SPEND in table.names else None
    return members_of(table.cells(identifier), numbers, spend)


def members_of(ids: "pd.Series", numbers: Floats, spend: Floats | None = None) -> pd.DataFrame:
    """The id, cluster number and spend of each row that has an ID."""
    spent = np.nan if spend is None else spend
    members = pd.DataFrame({"id": ids.reset_index(drop=True), "number": numbers, "spend": spent})
    return members.dropna(subset="id").infer_objects()


def match_members(before: pd.DataFrame, now: pd.DataFrame) -> pd.DataFrame:
    """A row for each ID, with its cluster number and spend `before` and `now`.

    An ID that is repeated in a list cannot be followed, and counts as absent from that list.
    """
    ids = pd.concat([now["id"], before["id"]], ignore_index=True)
    codes = _codes(ids, len(now))
    matched = pd.DataFrame({"id": ids[~pd.Index(codes).duplicated()].reset_index(drop=True)})
    sides = ("before", before, codes[len(now) :]), ("now", now, codes[: len(now)])
    for when, members, own_codes in sides:
        is_single = np.bincount(own_codes)[own_codes] == 1
        for column, header in (("number", when), ("spend", f"spend_{when}")):
            values = np.full(len(matched), np.nan)
            values[own_codes[is_single]] = members[column].to_numpy()[is_single]
            matched[header] = values
    return matched.dropna(subset=["before", "now"], how="all")


def _codes(ids: "pd.Series", first_length: int) -> Ints:
    """Number the IDs of two lists, one after the other, in order of first appearance.

    Capitals matter only if they tell apart some IDs within a list.
    """
    if ids.dtype == float:
        return pd.factorize(ids)[0]
    texts = ids if ids.dtype == "str" else ids.map(as_text).astype("str")
    # A spreadsheet program drops the zeros of 0042 from one month's file and not the next.
    codes, distinct = pd.factorize(texts.str.strip().str.replace(r"^0+(\d+)$", r"\1", regex=True))
    caseless = pd.factorize(distinct.str.lower())[0][codes]
    lists = slice(first_length), slice(first_length, None)
    case_matters = any(_count(caseless[rows]) < _count(codes[rows]) for rows in lists)
    return codes if case_matters else caseless


def _count(codes: Ints) -> int:
    """How many different ones there are."""
    return int(np.count_nonzero(np.bincount(codes)))
