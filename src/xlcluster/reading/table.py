"""The typed table that every later stage works on."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType
from typing import Self

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError
from xlcluster.options import name_key
from xlcluster.reading.headers import is_id_header

# How a table was read, as plain texts by column and topic: ("Paid", "dates") -> "dmy". A model
# saves it and hands it back, so that next month's file is not guessed at afresh.
Reading = Mapping[tuple[str, str], str]
NO_READING: Reading = MappingProxyType({})
HIGHEST_RATING = 11
_MOST_LISTED = 20


def known(values: Floats) -> Floats:
    """Without the blanks."""
    is_blank = np.isnan(values)
    return values[~is_blank] if is_blank.any() else values


@dataclass(frozen=True)
class Table:
    """A sheet's data rows, without its title, header, empty rows, totals and notes."""

    # Distinct text names and a RangeIndex. A column is float64, datetime64 or `str`; whatever is
    # missing or unreadable is NaN or NaT. Logical cells are the texts "TRUE" and "FALSE".
    frame: pd.DataFrame
    # Where each row and column lay in the grid, from 0, and the header's row if there was one.
    grid_rows: Ints
    grid_columns: tuple[int, ...]
    header_row: int | None
    # The cells of those columns that would lose something if written back from `frame`: leading
    # zeros, long IDs, "n/a", stray text among numbers.
    verbatim: Mapping[str, "pd.Series"] = field(default_factory=dict)
    # Excel number formats, from the source's cells or from how the numbers were typed.
    formats: Mapping[str, str] = field(default_factory=dict)
    # Numeric columns spelled as identifiers: zero-padded, or too long for a float.
    coded: frozenset[str] = frozenset()
    # Columns that had no header, and so bear a made-up name.
    unnamed: frozenset[str] = frozenset()
    # Columns that are the sum of others, with those others.
    sums: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Columns that were hidden and not named by the user. They are not in `frame`.
    hidden: tuple[str, ...] = ()
    # Columns that could be read two ways, each with the question that settles it. They are text
    # in `frame`, and the question is raised by the stage that needs the column.
    ambiguous: Mapping[str, ClusterError] = field(default_factory=dict)
    assumptions: tuple[Assumption, ...] = ()  # what the reader set aside or decided
    reading: Reading = field(default_factory=dict)
    source: str = ""

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def names(self) -> list[str]:
        return self.frame.columns.tolist()

    @property
    def names_by_position(self) -> dict[int, str]:
        """The name at each column of the grid, and not those of columns made from it."""
        return dict(zip(reversed(self.grid_columns), reversed(self.names), strict=True))

    def settled(self, wanted: str) -> str:
        """As `find`, for a column that is needed: if it reads two ways, the question is raised."""
        if (name := self.find(wanted)) in self.ambiguous:
            raise self.ambiguous[name]
        return name

    def find(self, wanted: str) -> str:
        """The column that a user means, whatever its letter case or spacing."""
        if name_key(wanted) in self._names_by_key:
            return self._names_by_key[name_key(wanted)]
        if wanted.casefold() in map(str.casefold, self.hidden):
            raise ClusterError(f"Column '{wanted}' is hidden; unhide it.")
        raise ClusterError(f"There is no column '{wanted}'; choose from {self.listed_names}.")

    @cached_property
    def _names_by_key(self) -> dict[str, str]:
        return {name_key(name): name for name in reversed(self.names)}

    @property
    def listed_names(self) -> str:
        shown = self.names[:_MOST_LISTED]
        return ", ".join(shown if shown == self.names else [*shown, "..."])

    @cached_property
    def columns(self) -> dict[str, "pd.Series"]:
        """The frame's columns, which it would build anew each time that one is asked for."""
        return {str(name): column for name, column in self.frame.items()}

    def cells(self, name: str) -> "pd.Series":
        """A column as it should be written back to a sheet."""
        return self.verbatim[name] if name in self.verbatim else self.columns[name]

    @cached_property
    def numbers(self) -> dict[str, Floats]:
        """The columns of numbers, as plain arrays."""
        columns = self.columns.items()
        return {name: column.to_numpy() for name, column in columns if column.dtype.kind == "f"}

    @cached_property
    def filled(self) -> dict[str, Mask]:
        """Which rows have a value, in each column."""
        return {name: ~np.asarray(column.array.isna()) for name, column in self.columns.items()}

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The lowest and highest value in each column of numbers that has any."""
        ends = {
            name: (float(np.fmin.reduce(values)), float(np.fmax.reduce(values)))
            for name, values in self.numbers.items()
        }
        return {name: (low, high) for name, (low, high) in ends.items() if low <= high}

    @cached_property
    def quantities(self) -> dict[str, Floats]:
        """The columns of numbers that are neither headed nor spelled as identifiers."""
        return {
            name: values
            for name, values in self.numbers.items()
            if not (name in self.coded or is_id_header(name))
        }

    def with_values(self, values: Mapping[str, "pd.Series"], keep_typed: bool = True) -> Self:
        """With these columns read anew. What was typed is still what is written back."""
        frame = pd.DataFrame({**self.columns, **values}, copy=False)
        typed = {name: self.cells(name) for name in values} if keep_typed else {}
        return replace(self, frame=frame, verbatim={**self.verbatim, **typed})

    def remembering(self, topic: str, readings: Mapping[str, str]) -> Self:
        """With a record, for the model, of how some columns were read."""
        added = {(name, topic): text for name, text in readings.items()}
        return replace(self, reading={**self.reading, **added}) if added else self

    def assuming(self, *assumed: Assumption) -> Self:
        return replace(self, assumptions=(*self.assumptions, *assumed))
