"""Where a range's rows lie, so that results sit beside them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.arrays import Mask
from xlcluster.formulas.cells import Gap, Grid
from xlcluster.reading.cells import RowIndices


@dataclass(frozen=True)
class RowAlignment:
    """Rows are counted from the top of the range. Any row not named here is empty, or a total."""

    height: int
    header: int | None
    used: RowIndices
    left_out: Mapping[str, RowIndices] = field(default_factory=dict)  # by the reason

    def without(self, dropped: Mask, reason: str) -> "RowAlignment":
        """Leave out some of the rows in use."""
        if not dropped.any():
            return self
        left_out = {**self.left_out, reason: self.used[dropped]}
        return replace(self, used=self.used[~dropped], left_out=left_out)

    def beside(self, headers: list[str], values: NDArray[Any]) -> Grid:
        """One output row for each row of the range, from one row of values for each row in use."""
        cells = np.full((self.height, len(headers)), "", dtype=object)
        cells[self.used] = values.reshape(len(self.used), len(headers))
        for reason, rows in self.left_out.items():
            cells[rows] = np.array([Gap(reason)], dtype=object)
        if self.header is not None:
            cells[self.header] = headers
        rows_out: Grid = cells.tolist()
        return rows_out

    def headed(self, headers: list[str], rows: Grid) -> Grid:
        """A table that has a header if the range has one."""
        return rows if self.header is None else [headers, *rows]
