"""Segments' numbers and names, and who is in each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Ints
from xlcluster.errors import ClusterError
from xlcluster.options import name_key
from xlcluster.reading.cell_types import EXACT_INTEGERS
from xlcluster.reading.cells import as_text
from xlcluster.reading.table import Table

SPEND = "Monetary"  # the column of what each customer of an order export has spent


class Segment(NamedTuple):
    number: int
    name: str
    typed: bool = False  # the user gave it this name


def merge_namesakes(clusters: Sequence[Segment]) -> tuple[tuple[Segment, ...], Ints]:
    """The segments in order of number, and each cluster's index among them.

    Clusters that bear one name are one segment, under the lowest of their numbers.
    """
    keys = [name_key(cluster.name) for cluster in clusters]
    segments: dict[str, Segment] = {}
    for cluster, key in sorted(zip(clusters, keys, strict=True)):
        # A merged name counts as typed on all its clusters, so that all carry it to the next run.
        segments[key] = segments[key]._replace(typed=True) if key in segments else cluster
    if len(segments) < 2:
        raise ClusterError(
            f"Every segment is named '{clusters[0].name}', which would merge them all; "
            "give at least one another name on the Summary."
        )
    return tuple(segments.values()), np.array([list(segments).index(key) for key in keys])


def members_in(table: Table, identifier: str, numbers: Floats, has_spend: bool) -> pd.DataFrame:
    """`has_spend` says that the table was made from order lines."""
    spend = table.frame[SPEND].to_numpy() if has_spend and SPEND in table.names else None
    return members_of(table.cells(identifier), numbers, spend)


def members_of(ids: "pd.Series", numbers: Floats, spend: Floats | None = None) -> pd.DataFrame:
    """IDs, cluster numbers and spend, indexed for matching. Blank and repeated IDs are left out."""
    known = ids.notna().to_numpy()
    shown = ids[known].infer_objects()
    if shown.dtype == float and (shown % 1 == 0).all() and shown.abs().max() < EXACT_INTEGERS:
        texts = shown.astype("int64[pyarrow]").astype("str")  # as `as_text` would, all at once
    else:
        texts = shown.map(as_text).astype("str")
    # A spreadsheet program drops the zeros of 0042 from one month's file and not the next.
    keys = pd.Index(texts.str.strip().str.replace(r"^0+(\d+)$", r"\1", regex=True))
    members = pd.DataFrame({"id": ids[known].to_numpy(object), "number": numbers[known]}, keys)
    members["spend"] = np.nan if spend is None else spend[known]
    return members[~keys.duplicated(keep=False)]


def lined_up(before: pd.DataFrame, now: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Two lists of members on the same rows. Capitals matter only if they tell some IDs apart."""
    keys = [each.index.str.lower() for each in (now, before)]
    if not all(each.is_unique for each in keys):
        keys = [now.index, before.index]
    # Whole numbers in place of the text keys make the two sides quick to line up.
    codes, distinct = keys[0].append(keys[1]).factorize()
    rows = range(len(distinct))
    return before.set_axis(codes[len(now) :]).reindex(rows), now.set_axis(
        codes[: len(now)]
    ).reindex(rows)
