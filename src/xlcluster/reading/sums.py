"""Finds the columns that are the sum of others, such as a PivotTable's Grand Total."""

from dataclasses import replace

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.reading.arithmetic import rounding_unit
from xlcluster.reading.draft import Context
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import mentions

_LEAST_AGREEING = 0.9  # of the rows, as a few cells may be mistyped
_FEWEST_ROWS = 4
_SAMPLE_ROWS = 100
_ROWS_TRIED = 3  # of which two must nearly add up, before all are tested
_NEARLY = 0.01
_MOST_ROUNDING = 0.005  # of a total in whole or coarse units


def find_sum_columns(table: Table, context: Context) -> Table:
    columns = {name: each for name, each in table.quantities.items() if name in table.ranges}
    if len(columns) < 3 or len(table) < _FEWEST_ROWS:
        return table
    step = len(table) // _SAMPLE_ROWS + 1
    sample = np.nan_to_num([values[::step] for values in columns.values()])
    # For each column, rows where it is large but no outlier.
    outliers = sample.shape[1] // 10
    by_size = np.argsort(-np.abs(sample), axis=1, kind="stable")
    tried = dict(zip(columns, by_size[:, outliers : outliers + _ROWS_TRIED], strict=True))
    names, sums = list(columns), {}
    for name in columns:
        index = names.index(name)
        for start, stop in _runs_that_may_sum(sample[:, tried[name]], index, name):
            if _adds_up(columns[name], [columns[part] for part in names[start:stop]]):
                sums[name] = tuple(names[start:stop])
                # A year's total is no part of the grand total, which adds the same months again.
                del names[index]
                sample = np.delete(sample, index, axis=0)
                break
    return replace(table, sums=sums) if sums else table


def _runs_that_may_sum(sample: Floats, index: int, header: str) -> list[tuple[int, int]]:
    """Runs of the sample's [column, row] that nearly add up to one column, the longest first.

    They lie beside that column, or anywhere if it is headed Total.
    """
    claimed = np.abs(sample[index])
    if not claimed.any():
        return []
    running = np.zeros((len(sample) + 1, len(claimed)))
    sample.cumsum(axis=0, out=running[1:])
    edges = np.arange(len(running)) if mentions(header, "totals") else np.array([index, index + 1])
    sums = np.abs(running - running[edges, None])  # from each edge to every other
    rows_near = (np.abs(sums - claimed) <= _NEARLY * claimed).sum(axis=2)
    ends = [(int(edges[edge]), other) for edge, other in np.argwhere(rows_near >= 2).tolist()]
    runs = {(min(pair), max(pair)) for pair in ends}
    return sorted(
        ((start, stop) for start, stop in runs if stop - start >= 2 and not start <= index < stop),
        key=lambda run: (run[0] - run[1], run),
    )


def _adds_up(total: Floats, parts: list[Floats]) -> bool:
    is_given = np.abs(total) > 0
    total, parts = total[is_given], [np.nan_to_num(part[is_given]) for part in parts]
    if len(total) < _FEWEST_ROWS or total.min() == total.max():
        return False
    if sum(part.any() for part in parts) < 2:
        return False
    # Each part may have been rounded for show. Small counts, though, add up exactly or not at all.
    unit, sizes = rounding_unit(total), np.abs(total)
    rounding = unit * len(parts) / 2
    is_coarse = unit >= 1 or np.median(sizes) < 5 * rounding
    allowed = np.minimum(rounding, _MOST_ROUNDING * sizes) if is_coarse else rounding * (1 + 1e-9)
    return bool(np.mean(np.abs(sum(parts) - total) <= allowed) >= _LEAST_AGREEING)
