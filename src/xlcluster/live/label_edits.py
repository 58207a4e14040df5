"""Tells whether the user has changed a label by hand, though rows get sorted, added and deleted."""

from collections import Counter
from typing import Any

import pandas as pd
from pandas.util import hash_pandas_object

from xlcluster.live.authorship import checksum
from xlcluster.reading.table import Table

SAMPLE_ROWS = 1000


def label_facts(header: str, texts: list[str], top: int, table: Table) -> dict[str, Any]:
    """What to record about a column whose cells from row `top` down now hold `texts`."""
    counts = Counter(text for text in texts if text)
    counts[header] -= 1
    # The column that best tells the rows apart, which is usually their ID.
    key = str(table.frame.head(SAMPLE_ROWS).nunique().idxmax())
    return {
        "header": header,
        "texts": list(counts),
        "counts": [max(0, count) for count in counts.values()],
        "order": _order(texts),
        "key": [key, *_by_row(texts, top, table, key)],
    }


def is_edited(facts: dict[str, Any], texts: list[str], top: int, table: Table) -> bool:
    if _order(texts) == facts["order"]:
        return False
    counts = Counter(text for text in texts if text)
    counts[facts["header"]] -= 1
    if counts - Counter(dict(zip(facts["texts"], facts["counts"], strict=True))):  # one has grown
        return True
    key, rows, pairs = facts["key"]
    if key not in table.names:
        return False
    rows_now, pairs_now = _by_row(texts, top, table, key)
    return bool(rows_now == rows and pairs_now != pairs)  # the same rows, with labels swapped


def on_table_rows(texts: list[str], top: int, table: Table) -> "pd.Series":
    """Of a column's texts from row `top` down, the one beside each row of the table."""
    by_grid_row = pd.Series(texts, range(top - 1, top - 1 + len(texts)), dtype=object)
    return by_grid_row.reindex(table.grid_rows, fill_value="")


def _order(texts: list[str]) -> int:
    return checksum("\n".join(filter(None, texts)))


def _by_row(texts: list[str], top: int, table: Table, key: str) -> list[int]:
    """Checksums, in any order of rows, of the labelled rows' keys, alone and with their labels."""
    labels = on_table_rows(texts, top, table)
    is_labelled = (labels != "").to_numpy()
    keys = hash_pandas_object(table.frame[key][is_labelled], index=False, categorize=False)
    pairs = keys.to_numpy() * hash_pandas_object(labels[is_labelled], index=False).to_numpy()
    return [int(keys.to_numpy().sum()), int(pairs.sum())]
