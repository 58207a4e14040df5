"""Finds a table of ours on a sheet by its headers, wherever the user has moved it."""

from collections.abc import Sequence
from itertools import takewhile, zip_longest
from typing import Any

Grid = Sequence[Sequence[Any]]
Record = dict[Any, Any]

ROWS_SEARCHED = 25_000


def records(grid: Grid, *headers: str, most: int = ROWS_SEARCHED) -> list[Record] | None:
    """The rows under the first row that has all these headers, down to a blank under the first."""
    for index, row in enumerate(grid[:ROWS_SEARCHED]):
        if all(header in row for header in headers):
            below = (dict(zip_longest(row, cells)) for cells in grid[index + 1 : index + 1 + most])
            return list(takewhile(lambda record: record[headers[0]] not in (None, ""), below))
    return None
