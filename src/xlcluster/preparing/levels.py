"""The distinct values of a category."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from xlcluster.arrays import Ints
from xlcluster.reading.cells import as_text


class Levels(NamedTuple):
    labels: list[str]  # the commonest first
    codes: Ints  # each row's index in `labels`, or -1 for a blank


def levels_of(column: "pd.Series") -> Levels:
    """Spellings that differ only in case are one level, shown in its commonest spelling."""
    codes, distinct = pd.factorize(column)
    spellings = pd.DataFrame(
        {
            "text": pd.array([as_text(value) for value in distinct], dtype="str"),
            "rows": np.bincount(codes[codes >= 0], minlength=len(distinct)),
        }
    )
    spellings["key"] = spellings["text"].str.casefold()
    ranked = spellings.sort_values(["rows", "text"], ascending=[False, True])
    levels = ranked.groupby("key").agg(text=("text", "first"), rows=("rows", "sum"))
    levels = levels.sort_values("rows", ascending=False, kind="stable")
    ranks = np.append(levels.index.get_indexer(pd.Index(spellings["key"])), -1)
    return Levels(levels["text"].tolist(), ranks[codes])
