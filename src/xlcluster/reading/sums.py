"""Finds the columns that are the sum of others, such as a PivotTable's Grand Total."""

from dataclasses import replace

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.reading.arithmetic import Amounts
from xlcluster.reading.draft import Context
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import mentions

_LEAST_AGREEING = 0.9  # of the rows, as a few cells may be mistyped
_FEWEST_ROWS = 4
_SAMPLE_ROWS = 100


def find_sum_columns(table: Table, context: Context) -> Table:
    columns = {name: each for name, each in table.quantities.items() if not np.isnan(each).all()}
    names = list(columns)
    if len(names) < 3 or len(table) < _FEWEST_ROWS:
        return table
    step = len(table) // _SAMPLE_ROWS + 1
    sample = {name: np.nan_to_num(values[::step]) for name, values in columns.items()}
    sums: dict[str, tuple[str, ...]] = {}
    for name in names:
        # A year's total is no part of the grand total, which adds the same months again.
        others = [other for other in names if other == name or other not in sums]
        for parts in _runs_that_may_sum(name, others, sample):
            if _adds_up(columns[name], [columns[part] for part in parts]):
                sums[name] = tuple(parts)
                break
    return replace(table, sums=sums)


def _runs_that_may_sum(name: str, names: list[str], sample: dict[str, Floats]) -> list[list[str]]:
    """Runs that add up in a few rows: beside the column, or anywhere if it is headed Total."""
    index = names.index(name)
    rows = np.argsort(-np.abs(sample[name]), kind="stable")[len(sample[name]) // 10 :][:3]
    claimed = sample[name][rows]
    running = np.vstack(
        [np.zeros(len(rows)), np.cumsum([sample[each][rows] for each in names], axis=0)]
    )
    edges = range(len(names) + 1) if mentions(name, "totals") else (index, index + 1)
    runs: set[tuple[int, int]] = set()
    for edge in edges:
        is_near = np.abs(np.abs(running - running[edge]) - np.abs(claimed)) <= 0.01 * np.abs(
            claimed
        )
        runs |= {
            (min(edge, other), max(edge, other))
            for other in np.flatnonzero(is_near.sum(axis=1) >= 2).tolist()
        }
    return [
        names[start:stop]
        for start, stop in sorted(runs, key=lambda run: (run[0] - run[1], run))
        if stop - start >= 2 and not start <= index < stop and claimed.any()
    ]


def _adds_up(total: Floats, parts: list[Floats]) -> bool:
    given = np.abs(total) > 0
    counted = [np.nan_to_num(part[given]) for part in parts]
    if given.sum() < _FEWEST_ROWS or sum(part.any() for part in counted) < 2:
        return False
    if len(np.unique(total[given])) < 2:
        return False
    # Each part may have been rounded for show. Small counts, though, add up exactly or not at all.
    unit, sizes = Amounts.of(total).unit, np.abs(total[given])
    rounding = unit * len(parts) / 2
    is_coarse = unit >= 1 or np.median(sizes) < 5 * rounding
    allowed = np.minimum(rounding, 0.005 * sizes) if is_coarse else rounding * (1 + 1e-9)
    agrees = np.abs(sum(counted) - total[given]) <= allowed
    return bool(agrees.mean() >= _LEAST_AGREEING)
