"""Tables that have a column for each segment, beside one for everyone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlcluster.arrays import Floats, Ints
from xlcluster.reports import style
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import Field

_ARROWS = {1: '" ▲"', -1: '" ▼"', 0: ""}  # as they end a number format


class TableRow(NamedTuple):
    label: str
    overall: float
    values: Floats | Ints
    number_format: str
    gaps: Floats | None = None  # from everyone, in standard deviations: they set the shading
    directions: Ints | None = None  # of the differences that are beyond chance


def by_segment(result: Result, corner: str, everyone: str, rows: Sequence[TableRow]) -> list[Field]:
    """`corner` and `everyone` head the columns of labels and of overall figures."""
    fills = [style.shades(np.zeros(result.k) if row.gaps is None else row.gaps) for row in rows]
    headers = zip(style.segment_titles(result), style.colours(result.numbers), strict=True)
    segments = [
        Field(
            title,
            np.array([row.values[segment] for row in rows], float),
            [_marked_format(row, segment) for row in rows],
            [row_fills[segment] for row_fills in fills],
            header_fill=colour,
        )
        for segment, (title, colour) in enumerate(headers)
    ]
    return [
        Field(corner, [row.label for row in rows]),
        Field(everyone, [row.overall for row in rows], [row.number_format for row in rows]),
        *segments,
    ]


def _marked_format(row: TableRow, segment: int) -> str:
    """The mark is in the number format, so that the cell stays a number."""
    arrow = "" if row.directions is None else _ARROWS[int(row.directions[segment])]
    return ";".join(section + arrow for section in row.number_format.split(";"))
