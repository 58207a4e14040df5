"""Separate columns of order lines, joined into the table that RFM reads."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from itertools import zip_longest
from typing import Any

from xlcluster.errors import ClusterError
from xlcluster.formulas.cells import RangeArgument
from xlcluster.options import Options
from xlcluster.reading.grid import SHEET, read_grid
from xlcluster.reading.layout import TOP_ROWS
from xlcluster.reading.table import Table

_DAYS = "yyyy-mm-dd"  # tells the reader that a column's numbers are dates, however they look
# Each column has its role, so none is a PivotTable's or a survey's.
_READER = replace(SHEET, interpret=())


def order_lines(columns: Mapping[str, RangeArgument]) -> tuple[Table, dict[str, Any]]:
    """The table, and the name in it of each role's column."""
    height = max(len(cells.rows) for cells in columns.values())
    for role, cells in columns.items():
        if len(cells.rows) < height and not cells.trimmed:
            raise ClusterError(
                f"The {role}s are shorter than the rest; select the same rows in all."
            )
    rows = list(zip_longest(*([row[0] for row in cells.rows] for cells in columns.values())))
    formats = [[_DAYS if role == "date" else None for role in columns]] * TOP_ROWS
    date1904, options = columns["date"].date1904, Options(decimal=columns["amount"].decimal)
    table = read_grid(rows, formats=formats, date1904=date1904, options=options, reader=_READER)
    for position, role in enumerate(columns):
        if position not in table.grid_columns:
            raise ClusterError(f"The range of {role}s is empty; select the column that holds them.")
    names = {role: table.names_by_position[position] for position, role in enumerate(columns)}
    if table.frame[names["date"]].dtype.kind != "M":
        raise ClusterError("The dates are not clearly dates; store those cells as Excel dates.")
    if table.frame[names["amount"]].dtype.kind != "f":
        raise ClusterError("The amounts are not clearly numbers; store those cells as numbers.")
    return table, names


def as_day(cell: object, date1904: bool) -> date:
    table = read_grid([["as_of"], [cell]], formats=[[_DAYS]] * 2, date1904=date1904)
    days = table.frame.select_dtypes("datetime").dropna()
    if days.empty:
        raise ClusterError("The as_of argument is not a clear date; give one, as DATE(2025,6,30).")
    day: date = days["as_of"].iloc[0].date()
    return day
