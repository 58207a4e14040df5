"""An order export's columns as numbered values, and the evidence that they give."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.errors import ClusterError, Setting
from xlcluster.orders.headers import HEADERS, tier_of
from xlcluster.reading.cell_types import EXACT_INTEGERS
from xlcluster.reading.cells import as_text, matches
from xlcluster.reading.table import Table

SAMPLE_LINES = 5_000
MOST_LABELS = 30  # in a column of statuses, types or currencies

ColumnNames = Collection[str | None]  # None is a role that no column plays


@dataclass(frozen=True)
class Encoded:
    """A column as its distinct values, and each line's index among them or -1 for a blank."""

    codes: Ints
    values: "pd.Index"

    @cached_property
    def spellings(self) -> pa.Array:
        """The distinct values as Arrow texts, which are quick to search however many there are."""
        values = self.values
        if values.dtype == float and _are_exact_integers(values.to_numpy()):
            return pa.array(values.to_numpy(np.int64)).cast(pa.large_string())
        texts = values.array if values.dtype == "str" else list(map(as_text, values.tolist()))
        return pa.array(texts, pa.large_string())

    @cached_property
    def texts(self) -> list[str]:
        return list(self.spellings.to_pylist())

    def totals(self, amounts: Floats | Mask | None = None) -> NDArray[Any]:
        """For each value, the sum of `amounts` over its lines; by default, how many there are."""
        return np.bincount(self.codes + 1, amounts, len(self.values) + 1)[1:]

    def spread(self, per_value: Iterable[Any], blank: Any = False) -> NDArray[Any]:
        """Give each line what `per_value` has for its value."""
        values = per_value if isinstance(per_value, np.ndarray) else list(per_value)
        return np.append(np.asarray(values, type(blank)), blank)[self.codes]

    def without(self, pattern: str) -> "Encoded":
        """With the texts that match taken as blanks."""
        if self.values.dtype == float:
            return self
        unwanted = self.spread(matches(self.spellings, pattern))
        return replace(self, codes=np.where(unwanted, -1, self.codes))


def _are_exact_integers(values: Floats) -> bool:
    return bool((values % 1 == 0).all() and np.abs(values).max(initial=0) < EXACT_INTEGERS)


class Candidate(NamedTuple):
    name: str
    tier: str


@dataclass
class Export:
    """A column is numbered when it is first needed: most of a wide export never is."""

    table: Table
    # Some exports give an order's total and status on its first line alone. For those, each
    # line's first line.
    first_lines: Ints | None = None
    _encoded: dict[str, Encoded] = field(default_factory=dict)
    _labels: dict[str, dict[str, int]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.table)

    def encoded(self, name: str) -> Encoded:
        """A column that is filled on first lines alone holds for the rest of their orders too."""
        if name not in self._encoded:
            column = self.table.columns[name]
            cells = column if column.dtype == "str" else self.table.cells(name)
            self._encoded[name] = Encoded(*pd.factorize(cells))
        encoded = self._encoded[name]
        if self.first_lines is None:
            return encoded
        is_further_line = self.first_lines != np.arange(len(self))
        if (encoded.codes[is_further_line] >= 0).any():
            return encoded
        return replace(encoded, codes=encoded.codes[self.first_lines])

    def forget_encodings(self) -> None:
        """Frees their memory, which in a long export is as much as that of the columns."""
        self._encoded.clear()

    def labels(self, name: str) -> dict[str, int]:
        """The lines with each text, in a column of a few texts; for any other column, nothing."""
        if name not in self._labels:
            sample, counts = self.sample[name], {}
            if sample.dtype == "str" and sample.nunique() <= MOST_LABELS:
                lines_by_label = self.table.columns[name].value_counts().sort_index()
                counts = {str(label): int(lines) for label, lines in lines_by_label.items()}
            self._labels[name] = counts if len(counts) <= MOST_LABELS else {}
        return self._labels[name]

    @cached_property
    def sample(self) -> pd.DataFrame:
        """Lines from all over the export, for evidence that a few thousand can give."""
        return self.table.frame.iloc[:: 1 + len(self) // SAMPLE_LINES]

    def is_date(self, name: str) -> bool:
        """A column that could be read two ways counts, so that it is asked about if chosen."""
        doubt = self.table.ambiguous.get(name)
        is_day_or_month_first = doubt is not None and doubt.is_settled_by("dates")
        return self.table.columns[name].dtype.kind == "M" or is_day_or_month_first

    def is_number(self, name: str) -> bool:
        in_doubt = name in self.table.ambiguous and not self.is_date(name)
        return self.table.columns[name].dtype == float or in_doubt

    def filled_share(self, name: str) -> float:
        return float(self.table.columns[name].notna().mean())

    def others(self, taken: ColumnNames) -> list[str]:
        return [name for name in self.table.names if name not in taken]

    def candidates(self, role: str, names: Iterable[str]) -> list[Candidate]:
        """The columns, unless empty, whose headers suggest a role, the surest first."""
        suggested = [Candidate(name, tier) for name in names if (tier := tier_of(name, role))]
        filled = [each for each in suggested if self.table.cells(each.name).notna().any()]
        return sorted(filled, key=lambda each: list(HEADERS[role]).index(each.tier))

    def typed(self, name: str) -> "pd.Series":
        if name in self.table.ambiguous:
            raise self.table.ambiguous[name]
        return self.table.columns[name]

    def numbers(self, name: str, role: str) -> Floats:
        if (column := self.typed(name)).dtype != float:
            remedy = Setting(role, purpose="to name one that does")
            raise ClusterError(f"Column '{name}' does not hold numbers", remedy)
        return column.to_numpy()


class Pairing(NamedTuple):
    """How many distinct values two columns have, apart and together, where both are filled."""

    first: int
    second: int
    pairs: int

    def first_gives_second(self, slack: float) -> bool:
        """Whether a value of the first goes with one of the second, but for a share of slips."""
        return self.pairs <= (1 + slack) * self.first


def pairing(first: Ints, second: Ints) -> Pairing:
    both = (first >= 0) & (second >= 0)
    first, second = first[both], second[both]
    pairs = pd.unique(first * (second.max(initial=0) + 1) + second)
    firsts, seconds = (int(np.count_nonzero(np.bincount(codes))) for codes in (first, second))
    return Pairing(firsts, seconds, len(pairs))


def determines(first: Ints, second: Ints) -> bool:
    """Whether each value of the first goes with just one of the second, where both are filled."""
    both = (first >= 0) & (second >= 0)
    if not both.all():
        first, second = first[both], second[both]
    second_of_first = np.zeros(first.max(initial=0) + 1, np.int64)
    second_of_first[first] = second
    return np.array_equal(second_of_first[first], second)


def blank_as_zero(amounts: Floats) -> Floats:
    """Several times as quick as `np.nan_to_num`, and no copy where there is no blank."""
    blank = np.isnan(amounts)
    return np.where(blank, 0.0, amounts) if blank.any() else amounts


def share_touched(lines: Mask, amounts: Floats) -> float:
    """The share of the lines or of the money, whichever is more."""
    money = np.abs(blank_as_zero(amounts))
    return round(max(float(lines.mean()), money[lines].sum() / (money.sum() or 1)), 6)
