"""Last month's members, from the sheet that lists each ID with its Cluster."""

from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from xlcluster.segmenting.members import members_of
from xlcluster.segmenting.segments import SPEND

DATA_SHEET = "Data"
_OUR_LISTS = ("Members", DATA_SHEET)  # the ribbon's, and a report's


def listed_members(
    sheets: Mapping[str, Iterable[Sequence[Any]]], identifier: str | None
) -> pd.DataFrame | None:
    """From a sheet with both headers in its first row: one of ours, or else the narrowest."""
    if identifier is None:
        return None
    rows = {title: iter(sheet) for title, sheet in sheets.items()}
    headers = {title: next(rows[title], ()) for title in sheets}
    lists = [title for title, row in headers.items() if identifier in row and "Cluster" in row]
    if not lists:
        return None
    lists.sort(key=lambda title: len(headers[title]))
    title = next((ours for ours in _OUR_LISTS if ours in lists), lists[0])
    names = [name for name in {identifier, "Cluster", SPEND} if name in headers[title]]
    pick = itemgetter(*map(headers[title].index, names))
    cells = pd.DataFrame(list(map(pick, rows[title])), columns=names)
    figures = cells.reindex(columns=["Cluster", SPEND]).apply(pd.to_numeric, errors="coerce")
    return members_of(cells[identifier], *figures.to_numpy(np.float64).T)
