"""The distinct values of a category."""

from collections import Counter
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
    texts = [as_text(value) for value in distinct.tolist()]
    counts = np.bincount(codes + 1, minlength=len(texts) + 1)[1:].tolist()
    labels, rows = dict[str, str](), Counter[str]()
    for count, text in sorted(
        zip(counts, texts, strict=True), key=lambda pair: (-pair[0], pair[1])
    ):
        labels.setdefault(text.casefold(), text)
        rows[text.casefold()] += count
    ranks = {key: rank for rank, key in enumerate(sorted(rows, key=lambda key: (-rows[key], key)))}
    rank_of_code = np.array([*(ranks[text.casefold()] for text in texts), -1])
    return Levels([labels[key] for key in ranks], rank_of_code[codes])
