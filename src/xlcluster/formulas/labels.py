"""A column of cluster labels, matched row for row with the data."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from math import isfinite

import numpy as np
import pandas as pd

from xlcluster.arrays import Ints, Mask
from xlcluster.errors import ClusterError, RangeError
from xlcluster.formulas.alignment import RowAlignment
from xlcluster.formulas.arguments import Scaling
from xlcluster.formulas.cache import cached
from xlcluster.formulas.cells import MAX_INTEGER, RangeArgument, error_number
from xlcluster.formulas.dataset import Dataset, dataset
from xlcluster.wording import counted

Label = int | float | str
MOST_LABELS = 1000
_NONE_LABELLED = "No row has a label; select the column that holds the clusters."
NO_LABEL = "This row takes no part, as its label is blank or an error; give it one."
_ERROR_TEXT = re.compile(r"#N/A|#[A-Z/0]+[!?]")


@dataclass(frozen=True)
class Labels:
    codes: Ints  # indices in `values`, or -1 where there is no label
    values: list[Label]  # numbers ascending, then text

    def only(self, rows: Ints | Mask) -> "Labels":
        """Some rows' labels, without the values that none of them has."""
        codes = self.codes[rows]
        present = np.flatnonzero(np.bincount(codes[codes >= 0]))
        renumbered = np.where(codes < 0, -1, np.searchsorted(present, codes))
        return Labels(renumbered, [self.values[code] for code in present])

    def could_head(self, row: int) -> bool:
        """Whether a cell is text that no other repeats."""
        code = self.codes[row]
        return code >= 0 and isinstance(self.values[code], str) and (self.codes == code).sum() == 1

    def must_head(self, row: int) -> bool:
        """Whether it is also our own header, or the only text above numbers."""
        if not self.could_head(row):
            return False
        texts = sum(isinstance(value, str) for value in self.values)
        is_ours = str(self.values[self.codes[row]]).casefold() in ("cluster", "segment")
        return is_ours or (texts == 1 and len(self.values) > 1)


@cached
def labelled(data: RangeArgument, labels: RangeArgument, scale: Scaling) -> tuple[Dataset, Labels]:
    """The points that have a label, and those labels."""
    every_row = dataset(data, scale)
    matched = labels_for(every_row.alignment, labels)
    return every_row.without(matched.codes < 0, NO_LABEL), matched.only(matched.codes >= 0)


def labels_for(alignment: RowAlignment, cells: RangeArgument) -> Labels:
    """A label for each row in use. Either range may have a header that the other lacks."""
    labels = _read(cells)
    if cells.trimmed:
        spare = max(alignment.height - len(labels.codes), 0)
        labels = replace(labels, codes=np.pad(labels.codes, (0, spare), constant_values=-1))
    # Row r has label r + shift.
    if alignment.header is None:
        start, shifts = 0, [0, 1]  # the labels have no header either, or have one
    else:
        start = alignment.header + 1
        shifts = [0, -alignment.header, -start]  # they begin with the range, its header or its data
    ending_together = len(labels.codes) - alignment.height
    shifts.sort(key=lambda shift: shift != ending_together)
    shift = next((shift for shift in shifts if _fits(labels, alignment, start, shift)), None)
    if shift is None:
        given = len(labels.codes) - labels.must_head(0)
        raise ClusterError(
            f"The labels do not line up with the rows, being {given:,} for "
            f"{counted(alignment.height - start, 'row')}; select the same rows in both ranges."
        )
    matched = labels.only(alignment.used + shift)
    if not matched.values:
        raise ClusterError(_NONE_LABELLED)
    return matched


def paired(first: RangeArgument, second: RangeArgument) -> tuple[Labels, Labels]:
    """Two columns' labels, for the rows that have both."""
    a, b = _read(first), _read(second)
    filled = np.flatnonzero(a.codes >= 0)
    if not len(filled):
        raise ClusterError(_NONE_LABELLED)
    top = int(filled[0])
    is_headed = _heads_first(a, b, top)
    rows = filled[1:] if is_headed else filled
    if not len(rows):
        raise ClusterError(_NONE_LABELLED)
    height = max(len(a.codes), len(b.codes)) if first.trimmed else len(a.codes)
    b = labels_for(RowAlignment(height, top if is_headed else None, rows), second)
    return a.only(rows[b.codes >= 0]), b.only(b.codes >= 0)


def _heads_first(first: Labels, second: Labels, top: int) -> bool:
    """Whether the first column's top cell is a header."""
    if first.must_head(top):
        return True
    if not first.could_head(top):
        return False
    if len(first.codes) != len(second.codes):
        return len(first.codes) == len(second.codes) + 1
    # Among many rows, a text that tops each column and never recurs is a header.
    labels_recur = (first.codes >= 0).sum() > 2 * len(first.values)
    return second.must_head(top) or bool(second.could_head(top) and labels_recur)


def _fits(labels: Labels, alignment: RowAlignment, start: int, shift: int) -> bool:
    """Whether label `row + shift` can be the label of `row`, leaving only a header over."""
    last = max(rows.max() for rows in (alignment.used, *alignment.left_out.values()) if len(rows))
    if last + shift >= len(labels.codes) or (labels.codes[alignment.height + shift :] >= 0).any():
        return False
    above = np.flatnonzero(labels.codes[: start + shift] >= 0).tolist()
    return all(map(labels.could_head, above)) if above else not labels.must_head(start + shift)


@cached
def _read(cells: RangeArgument) -> Labels:
    codes, distinct = pd.factorize(np.array([row[0] for row in cells.rows], dtype=object))
    if len(distinct) > MOST_LABELS:
        raise RangeError(
            f"The labels have {len(distinct):,} different values, and the most is "
            f"{MOST_LABELS:,}; select the column that holds the clusters."
        )
    labels = [_label(cell) for cell in distinct]
    spellings = sorted({label for label in labels if label is not None}, key=str)
    first_spellings = {_key(label): label for label in reversed(spellings)}
    code_of = {key: code for code, key in enumerate(sorted(first_spellings))}
    recoded = [-1 if label is None else code_of[_key(label)] for label in labels]
    return Labels(np.array([*recoded, -1])[codes], [first_spellings[key] for key in code_of])


def _label(cell: object) -> Label | None:
    text = str(cell).strip()
    if isinstance(cell, bool):
        return text.upper()
    if not text or error_number(cell) or _ERROR_TEXT.fullmatch(text):
        return None
    with suppress(ValueError):
        if isfinite(number := float(text)):
            return int(number) if number.is_integer() and abs(number) <= MAX_INTEGER else number
    return text


def _key(label: Label) -> tuple[bool, Label]:
    """Numbers sort before texts, whose case makes no difference, as in Excel's comparisons."""
    return (True, label.casefold()) if isinstance(label, str) else (False, label)
