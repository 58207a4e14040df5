"""A column of raw cells held in arrays, whichever source it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from xlcluster.arrays import Floats, Ints, Mask, Moments
from xlcluster.reading.cell_types import NO_TIME, is_no_amount, sort_by_type

RowIndices = NDArray[np.int64]

_SPACES = " \t\r\n\0\xa0\u200b\u3000\ufeff"
_SAMPLE = 1024  # cells that show whether a column's texts repeat
_NO_CODE = np.int32(-1)
_NO_TEXTS = pa.array([], pa.string())


@dataclass(frozen=True)
class RawColumn:
    """Each cell is a text, a number, a moment or blank. Errors and logical values are texts.

    Texts are kept once and pointed at, so that a million lines cost only their distinct values.
    """

    codes: NDArray[np.int32]  # each cell's index in `texts`, or -1
    texts: pa.Array = field(default_factory=lambda: _NO_TEXTS)
    numbers: Floats | None = None
    moments: Moments | None = None

    @classmethod
    def of_texts(cls, texts: pa.Array) -> Self:
        """From Arrow strings, plain or dictionary-encoded. Spaces are trimmed; "" is blank."""
        is_encoded = pa.types.is_dictionary(texts.type)
        trimmed = pc.utf8_trim(texts.dictionary if is_encoded else texts, _SPACES)
        is_filled = np.asarray(pc.binary_length(trimmed)) > 0
        codes = np.where(is_filled, np.arange(len(trimmed), dtype=np.int32), _NO_CODE)
        if not is_encoded:
            return cls(codes, trimmed)
        indices = np.asarray(texts.indices.fill_null(-1) if texts.null_count else texts.indices)
        return cls(indices if is_filled.all() else np.append(codes, _NO_CODE)[indices], trimmed)

    @classmethod
    def of_values(cls, values: NDArray[Any]) -> Self:
        """From a NumPy column of floats, of datetimes or of any Python objects."""
        codes = np.full(len(values), _NO_CODE)
        if values.dtype.kind == "f":
            return cls(codes, numbers=values.astype(float, copy=False))
        if values.dtype.kind == "M":
            return cls(codes, moments=values.astype(NO_TIME.dtype))
        numbers, moments, text_rows, texts = sort_by_type(values)
        text_cells = cls.of_texts(_arrow_strings(texts).dictionary_encode())
        codes[text_rows] = text_cells.codes
        return cls(codes, text_cells.texts, _unless_blank(numbers, slice(None)), moments)

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def filled(self) -> Mask:
        filled = self.codes >= 0
        for values in (self.numbers, self.moments):
            if values is not None:
                filled |= ~np.isnan(values)
        return filled

    def spread(self, per_text: NDArray[Any], otherwise: object) -> NDArray[Any]:
        """Give each text cell its text's value, and the other cells `otherwise`."""
        return np.append(per_text, np.array([otherwise], per_text.dtype))[self.codes]

    def as_numbers(self, per_text: Floats) -> Floats:
        """The texts' values, together with the cells that were numbers all along."""
        if self.numbers is None:
            return self.spread(per_text, np.nan)
        if not len(per_text):
            return self.numbers
        numbers, typed = self.numbers.copy(), np.flatnonzero(self.codes >= 0)
        numbers[typed] = per_text[self.codes[typed]]
        return numbers

    def gathered(self, rows: RowIndices) -> "RawColumn":
        """A column whose cells come from these rows, with the same texts."""
        numbers, moments = (_unless_blank(each, rows) for each in (self.numbers, self.moments))
        return RawColumn(self.codes[rows], self.texts, numbers, moments)

    def take(self, rows: RowIndices | slice) -> "RawColumn":
        """These rows, with only the texts that they use."""
        codes = self.codes[rows]
        numbers, moments = (_unless_blank(each, rows) for each in (self.numbers, self.moments))
        if codes.max(initial=-1) < 0:
            return RawColumn(codes, _NO_TEXTS, numbers, moments)
        is_used = np.zeros(len(self.texts) + 1, bool)  # the last is for the code -1
        is_used[codes] = True
        kept = np.flatnonzero(is_used[:-1])
        if kept[-1] - kept[0] < len(kept):  # one run, as when only a header is left out
            codes = codes - np.int32(kept[0])
            codes.clip(min=_NO_CODE, out=codes)
            return RawColumn(codes, self.texts[kept[0] : kept[-1] + 1], numbers, moments)
        renumbered = np.full(len(is_used), _NO_CODE)
        renumbered[kept] = np.arange(len(kept))
        return RawColumn(renumbered[codes], self.texts.take(kept), numbers, moments)

    @cached_property
    def text_counts(self) -> Ints:
        """How many cells hold each text."""
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def objects(self) -> NDArray[np.object_]:
        """The cells as Python values, None where blank."""
        cells = self.spread(np.array(self.texts.to_pylist(), object), None)
        for values in (self.numbers, self.moments):
            if values is not None:
                present = ~np.isnan(values)
                cells[present] = values[present].astype(object)
        return cells


def columns_of(grid: Sequence[Sequence[object]]) -> list[RawColumn]:
    """Turn rows of Python values, of any lengths, into columns."""
    width = max(map(len, grid), default=0)
    if min(map(len, grid), default=0) < width:
        grid = [[*row, *[None] * (width - len(row))] for row in grid]
    cells = list(chain.from_iterable(grid))
    return [_column_of(cells[index], cells[index + width :: width]) for index in range(width)]


def _column_of(top: Any, below: list[Any]) -> RawColumn:
    """Most columns are a header over numbers, or all text, and need no sorting by type."""
    types, is_headed = set(map(type, below)), type(top) is str
    if types == {str} and is_headed:
        texts = _arrow_strings([top, *below])
        are_distinct = len(set(below[:_SAMPLE])) == len(below[:_SAMPLE])
        return RawColumn.of_texts(texts if are_distinct else texts.dictionary_encode())
    if types <= {float, int} and type(top) in (str, float, int):
        numbers = np.fromiter(chain([np.nan if is_headed else top], below), float, 1 + len(below))
        has_integers = int in types or type(top) is int
        if not (has_integers and is_no_amount(numbers).any()):
            codes = np.full(len(numbers), _NO_CODE)
            if is_headed and (header := top.strip(_SPACES)):
                codes[0] = 0
                return RawColumn(codes, _arrow_strings([header]), numbers)
            return RawColumn(codes, numbers=numbers)
    return RawColumn.of_values(np.fromiter([top, *below], object))


def matches(texts: pa.Array, pattern: str) -> Mask:
    """Which texts match the whole pattern, in any letter case."""
    if not len(texts):
        return np.zeros(0, bool)
    matched = pc.match_substring_regex(texts, f"(?i)^(?:{pattern})$")
    return np.asarray(matched.fill_null(False) if matched.null_count else matched)


def starting_with(texts: pa.Array, characters: str) -> RowIndices:
    """The texts whose first byte is that of one of these characters: a quick test before a slow."""
    texts = texts.cast(pa.string())
    _, offsets, content = texts.buffers()
    if not content:
        return np.zeros(0, np.int64)
    starts = np.frombuffer(offsets, np.int32)[texts.offset : texts.offset + len(texts)]
    is_wanted = np.zeros(256, bool)
    is_wanted[[character.encode()[0] for character in characters]] = True
    return np.flatnonzero(is_wanted[np.frombuffer(content, np.uint8).take(starts, mode="clip")])


def plain_forms(texts: pa.Array) -> pa.Array:
    """With no-break spaces, full-width digits and the like made ordinary."""
    return pc.utf8_normalize(texts, "NFKC") if pc.string_is_ascii(texts).false_count else texts


def as_text(cell: object) -> str:
    """A cell as a label: 2024.0 is "2024", and midnight is left off a date."""
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, date):
        return str(cell).removesuffix(" 00:00:00")
    return "" if cell is None else str(cell)


def _unless_blank(values: NDArray[Any] | None, rows: RowIndices | slice) -> NDArray[Any] | None:
    if values is None:
        return None
    taken = values[rows]
    starts_blank = np.isnan(taken[:1]).all()  # which spares most columns the whole test
    return None if starts_blank and np.isnan(taken).all() else taken


def _arrow_strings(texts: list[str]) -> pa.Array:
    try:
        return pa.array(texts, pa.string())
    except UnicodeEncodeError:  # half an emoji, as Excel's LEFT can leave
        return pa.array([text.encode(errors="replace") for text in texts], pa.string())
