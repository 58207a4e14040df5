"""An order export's columns as numbered values, and the questions that are asked of them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from xlcluster.arrays import Floats, Mask
from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, Setting
from xlcluster.orders.headers import HEADERS, tier_of
from xlcluster.reading.cell_types import EXACT_INTEGERS
from xlcluster.reading.cells import RowIndices, as_text, matches
from xlcluster.reading.table import Table

SAMPLE_LINES = 5_000
MOST_LABELS = 30  # in a column of statuses, types or currencies


@dataclass(frozen=True)
class Encoded:
    """A column as its distinct values, and each line's index among them or -1 for a blank."""

    codes: RowIndices
    values: "pd.Index"

    @cached_property
    def texts(self) -> list[str]:
        values = self.values
        if (
            values.dtype == float
            and (values % 1 == 0).all()
            and np.abs(values).max() < EXACT_INTEGERS
        ):
            values = values.astype("int64[pyarrow]").astype("str")  # as `as_text`, all at once
        return values.tolist() if values.dtype == "str" else list(map(as_text, values.tolist()))

    def spread(self, per_value: Iterable[Any], blank: Any = False) -> NDArray[Any]:
        """Give each line what `per_value` has for its value."""
        values = per_value if isinstance(per_value, np.ndarray) else list(per_value)
        return np.append(np.asarray(values, type(blank)), blank)[self.codes]

    def without(self, pattern: str) -> "Encoded":
        """With the texts that match taken as blanks."""
        if self.values.dtype == float:
            return self
        texts = self.values.array if self.values.dtype == "str" else self.texts
        unwanted = self.spread(matches(pa.array(texts, pa.large_string()), pattern))
        return replace(self, codes=np.where(unwanted, -1, self.codes))


class Candidate(NamedTuple):
    name: str
    tier: str


@dataclass
class Export:
    """A column is numbered when it is first needed: most of a wide export never is."""

    table: Table
    # Where an order's own fields stand on one of its lines alone: that line, for every line.
    heads: RowIndices | None = None
    _encoded: dict[str, Encoded] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.table)

    def encoded(self, name: str) -> Encoded:
        if name not in self._encoded:
            column = self.table.frame[name]
            cells = column if column.dtype == "str" else self.table.cells(name)
            self._encoded[name] = Encoded(*pd.factorize(cells))
        encoded = self._encoded[name]
        if self.heads is None:
            return encoded
        on_other_lines = encoded.codes[self.heads != np.arange(len(self))] >= 0
        return (
            encoded if on_other_lines.any() else replace(encoded, codes=encoded.codes[self.heads])
        )

    @cached_property
    def sample(self) -> pd.DataFrame:
        """Lines from all over the export, for evidence that a few thousand can give."""
        return self.table.frame.iloc[:: 1 + len(self) // SAMPLE_LINES]

    def is_date(self, name: str) -> bool:
        """A column that could be read two ways counts, so that it is asked about if chosen."""
        doubt = self.table.ambiguous.get(name)
        return self.table.frame[name].dtype.kind == "M" or bool(
            doubt and doubt.is_settled_by("dates")
        )

    def is_number(self, name: str) -> bool:
        in_doubt = name in self.table.ambiguous and not self.is_date(name)
        return self.table.frame[name].dtype == float or in_doubt

    def has_few_labels(self, name: str) -> bool:
        column = self.sample[name]
        if column.dtype != "str" or column.nunique() > MOST_LABELS:
            return False
        return len(self.encoded(name).values) <= MOST_LABELS

    def filled_share(self, name: str) -> float:
        return float(self.table.frame[name].notna().mean())

    def others(self, taken: Collection[str | None]) -> list[str]:
        return [name for name in self.table.names if name not in taken]

    def candidates(self, role: str, names: Iterable[str]) -> list[Candidate]:
        """The columns, unless empty, whose headers suggest a role, the surest first."""
        suggested = [Candidate(name, tier) for name in names if (tier := tier_of(name, role))]
        filled = [each for each in suggested if self.table.cells(each.name).notna().any()]
        return sorted(filled, key=lambda each: list(HEADERS[role]).index(each.tier))

    def typed(self, name: str) -> "pd.Series":
        if name in self.table.ambiguous:
            raise self.table.ambiguous[name]
        return self.table.frame[name]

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


def pairing(first: RowIndices, second: RowIndices) -> Pairing:
    both = (first >= 0) & (second >= 0)
    first, second = first[both], second[both]
    pairs = len(pd.unique(first * (second.max(initial=0) + 1) + second))
    return Pairing(len(pd.unique(first)), len(pd.unique(second)), pairs)


def share_touched(lines: Mask, amounts: Floats) -> float:
    """The share of the lines or of the money, whichever is more."""
    money = np.abs(np.nan_to_num(amounts))
    return round(max(float(lines.mean()), money[lines].sum() / (money.sum() or 1)), 6)


class RoleChoice(NamedTuple):
    """The column taken for a role, and the next best."""

    name: str
    evidence: str = ""  # given where the values, and not the header, decided
    rival: str | None = None

    def assumption(self, role: str, decided: str) -> Assumption:
        setting = Setting(role, (self.rival,)) if self.rival else None
        share = 1.0 if self.evidence else 0.0
        return Assumption(decided, self.evidence, f"take '{self.rival}'", setting, share)


def unclear(export: Export, role: str, names: list[str], what: str = "") -> ClusterError:
    """The question to ask when no column is clearly the one."""
    what = what or f"the {role}"
    if 0 < len(names) <= 4:
        quoted = " or ".join(f"'{name}'" for name in names)
        return ClusterError(f"It is not clear whether {quoted} is {what}", Setting(role, (*names,)))
    cause = f"None of {export.table.listed_names} is clearly {what}"
    return ClusterError(cause, Setting(role, purpose="to name it"))
