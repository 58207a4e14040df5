"""Decides whether a column holds numbers, dates or text: whatever most of its cells are."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.arrays import Floats, Mask
from xlcluster.reading import durations
from xlcluster.reading.cells import RawColumn, matches
from xlcluster.reading.conventions import ParseCandidates
from xlcluster.reading.dates import read_dates
from xlcluster.reading.layout import MISSING
from xlcluster.reading.numbers import read_numbers
from xlcluster.reading.vocabulary import mentions

_SAMPLE_ROWS = 500
_SAMPLE_ROWS_AS_GIVEN = 100  # among which one number in four would show
_PLAINLY_TEXT = 0.8  # of a sample
_TEXTS_PER_NUMBER = 3  # in a formula, up to which a column still counts as numbers


@dataclass(frozen=True)
class ParsedColumn:
    """What a column's cells could be, before any doubt over its conventions is settled."""

    cells: RawColumn
    candidates: ParseCandidates | None = None  # None for a column of text

    @property
    def holds_numbers(self) -> bool:
        return self.candidates is not None and self.candidates.option == "decimal"

    def likeliest_numbers(self) -> Floats:
        """Shared with the finished table, so not to be written into."""
        return self._likeliest_numbers

    def numbers(self, decimal: str) -> Floats:
        """The cells as numbers under this decimal mark."""
        assert self.candidates
        values = self.candidates.values[decimal]
        is_likeliest = values is self.candidates.likeliest
        return self._likeliest_numbers if is_likeliest else self._finite_numbers(values)

    @cached_property
    def _likeliest_numbers(self) -> Floats:
        assert self.candidates
        return self._finite_numbers(self.candidates.likeliest)

    def _finite_numbers(self, per_text: Floats) -> Floats:
        numbers = self.cells.as_numbers(per_text)
        is_infinite = np.isinf(numbers)
        return np.where(is_infinite, np.nan, numbers) if is_infinite.any() else numbers


def parse_column(cells: RawColumn, header: str) -> ParsedColumn:
    if len(cells.texts) > 4 * _SAMPLE_ROWS and _is_plainly_text(cells):
        return ParsedColumn(cells)
    numbers = read_numbers(cells.texts, cells.numbers)
    is_number = ~np.isnan(numbers.likeliest)
    if is_number.all() and cells.moments is None and len(numbers.units) < 2:
        return ParsedColumn(cells, numbers)
    counts = cells.text_counts
    number_count = counts[is_number].sum() + _count(cells.numbers)
    days = durations.read_durations(cells.texts, header)
    if days is not None and counts[~np.isnan(days)].sum() > counts.sum() / 2:
        return ParsedColumn(cells, ParseCandidates({".": days}, format=durations.FORMAT))
    if mentions(header, "postcodes") and matches(cells.texts.filter(~is_number), r".*\d.*").any():
        return ParsedColumn(cells)  # some countries' have letters
    if number_count > len(cells) / 2:
        return ParsedColumn(cells, numbers)
    dates = read_dates(cells.texts)
    is_date = ~np.isnat(dates.likeliest)
    date_count = counts[is_date].sum() + _count(cells.moments)
    text_count = _count_words(cells, ~(is_number | is_date))
    if date_count > text_count and date_count >= number_count:
        return ParsedColumn(cells, dates)
    return ParsedColumn(cells, numbers if number_count >= text_count else None)


def parse_as_given(cells: RawColumn) -> ParsedColumn:
    """As a formula takes a column: numbers, unless they are a few among names, as 711 may be."""
    has_only_texts = cells.numbers is None and cells.moments is None
    if has_only_texts and len(cells.texts) > _SAMPLE_ROWS_AS_GIVEN:
        sample = _sample(cells, _SAMPLE_ROWS_AS_GIVEN)
        is_unread = np.isnan(read_numbers(sample.texts, None).likeliest)
        if _count_words(sample, is_unread) == len(sample):
            return ParsedColumn(cells)
    numbers = read_numbers(cells.texts, cells.numbers)
    is_number = ~np.isnan(numbers.likeliest)
    if is_number.all():
        return ParsedColumn(cells, numbers)
    value_count = cells.text_counts[is_number].sum() + _count(cells.numbers) + _count(cells.moments)
    is_text = _count_words(cells, ~is_number) > _TEXTS_PER_NUMBER * value_count
    return ParsedColumn(cells, None if is_text else numbers)


def _is_plainly_text(cells: RawColumn) -> bool:
    """Spares a million names being tried as numbers and dates."""
    sample = _sample(cells, _SAMPLE_ROWS)
    is_unread = np.isnan(read_numbers(sample.texts, None).likeliest)
    is_unread &= np.isnat(read_dates(sample.texts).likeliest)
    is_unread &= ~matches(sample.texts, durations.DURATION)
    return _count_words(sample, is_unread) > _PLAINLY_TEXT * len(sample)


def _sample(cells: RawColumn, count: int) -> RawColumn:
    """Up to so many filled cells, evenly spread."""
    filled = np.flatnonzero(cells.filled)
    return cells.take(filled[:: len(filled) // count + 1])


def _count(values: NDArray[Any] | None) -> int:
    return 0 if values is None else int(np.count_nonzero(~np.isnan(values)))


def _count_words(cells: RawColumn, is_unread: Mask) -> int:
    """How many cells hold an unread text that is more than a mark for a gap."""
    unread = np.flatnonzero(is_unread)
    return int(cells.text_counts[unread[~matches(cells.texts.take(unread), MISSING)]].sum())
