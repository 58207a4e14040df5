"""From a range to the points that a formula computes on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xlcluster.arrays import Floats, Mask
from xlcluster.errors import ClusterError
from xlcluster.formulas.alignment import RowAlignment
from xlcluster.formulas.arguments import Scaling
from xlcluster.formulas.cache import cached, digest
from xlcluster.formulas.cells import RangeArgument
from xlcluster.formulas.tables import read_as_given, table_as_given, table_of, table_of_new_rows
from xlcluster.preparing.as_given import measures, prepare_as_given
from xlcluster.preparing.plan import prepare
from xlcluster.preparing.recipe import Prepared, Recipe
from xlcluster.reading.table import Reading, Table
from xlcluster.wording import counted, shortened


@dataclass(frozen=True)
class Dataset:
    points: Floats  # one for each of the alignment's rows in use
    alignment: RowAlignment
    recipe: Recipe

    @cached_property
    def key(self) -> bytes:
        """Fits depend on the points alone, so editing a name or a header does not repeat one."""
        return digest(self.points)

    def without(self, dropped: Mask, reason: str) -> "Dataset":
        if not dropped.any():
            return self
        return Dataset(self.points[~dropped], self.alignment.without(dropped, reason), self.recipe)


def alignment_of(table: Table, cells: RangeArgument) -> RowAlignment:
    return RowAlignment(len(cells.rows), table.header_row, table.grid_rows)


@cached
def dataset(cells: RangeArgument, scale: Scaling) -> Dataset:
    if scale == "auto":
        prepared = prepare(table_of(cells))
    else:
        prepared = prepare_as_given(read_as_given(cells), scale)  # only the points are kept
    return aligned_dataset(prepared, cells)


def prepared_like(cells: RangeArgument, data: RangeArgument, scale: Scaling, name: str) -> Dataset:
    """Other rows, such as new customers, under the preparation that was fitted on `data`."""
    recipe = dataset(data, scale).recipe
    known = table_of(data) if scale == "auto" else table_as_given(data)

    def read(reading: Reading) -> Table:
        return table_of_new_rows(cells, reading) if scale == "auto" else table_as_given(cells)

    table = read(known.reading)
    if table.header_row is not None and known.header_row is not None:
        return aligned_dataset(recipe.apply(table), cells)
    # With no headers to go by, the columns are matched by position and given the data's names.
    wanted = [decision.name for decision in recipe.clustered]
    positions: Sequence[int] | None = None
    if cells.shape[1] == data.shape[1]:
        positions = [known.grid_columns[known.names.index(each)] for each in wanted]
    elif cells.shape[1] == len(wanted):
        positions = range(len(wanted))
    sources = _matching_columns(table, wanted, positions, name)
    table = read(_renamed(known.reading, dict(zip(wanted, sources, strict=True))))
    frame = table.frame.reindex(columns=list(sources)).set_axis(wanted, axis=1)
    table = replace(table, frame=frame, verbatim={}, ambiguous={})
    return aligned_dataset(recipe.apply(table), cells)


def aligned_dataset(prepared: Prepared, cells: RangeArgument) -> Dataset:
    """Note each left-out row under the first of its cells that could not be used."""
    table = prepared.table
    alignment, rows = alignment_of(table, cells), np.arange(len(table))
    if prepared.used.all():
        return Dataset(prepared.points, alignment, prepared.recipe)
    for decision in prepared.recipe.clustered:
        name = table.find(decision.name)
        dropped = (table.frame[name].isna().to_numpy() & ~prepared.used)[rows]
        reason = (
            f"This row takes no part, as it has a blank, an error or text under "
            f"'{shortened(name, 60)}'; put a number there."
        )
        alignment, rows = alignment.without(dropped, reason), rows[~dropped]
    return Dataset(prepared.points, alignment, prepared.recipe)


def _renamed(reading: Reading, names: Mapping[str, str | None]) -> Reading:
    return {
        (name, topic): text
        for (column, topic), text in reading.items()
        if (name := names.get(column))
    }


def _matching_columns(
    table: Table, wanted: list[str], positions: Sequence[int] | None, name: str
) -> Sequence[str | None]:
    """The columns at these positions, or else the columns of numbers."""
    by_position = table.names_by_position
    sources = [by_position.get(each) for each in positions] if positions else measures(table)
    if len(sources) != len(wanted):
        raise ClusterError(
            f"The {name} range has {counted(len(sources), 'column')} of numbers and the data has "
            f"{len(wanted)}; select the same columns in both."
        )
    return sources
