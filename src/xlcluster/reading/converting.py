"""Converts a parsed column as a whole: to numbers, dates or text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from xlcluster.arrays import Floats, Mask, Moments
from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError
from xlcluster.reading import serials
from xlcluster.reading.cell_types import NO_TIME
from xlcluster.reading.cells import RawColumn, as_text, matches
from xlcluster.reading.conventions import ParseCandidates
from xlcluster.reading.headers import is_date_header, is_id_header
from xlcluster.reading.layout import MISSING
from xlcluster.reading.numbers import spelled_as_codes
from xlcluster.reading.parsing import ParsedColumn
from xlcluster.reading.texts import text_values
from xlcluster.wording import counted, shortened

_SAMPLE = 1000  # dates that show whether a column has times


@dataclass(frozen=True)
class Column:
    """One column's part of each field of a `Table`."""

    values: Any  # an array of floats, datetimes or strings
    verbatim: "pd.Series | None" = None
    format: str | None = None
    coded: bool = False
    doubt: ClusterError | None = None
    assumptions: tuple[Assumption, ...] = ()
    reading: Mapping[str, str] = field(default_factory=dict)  # by topic

    def assuming(self, *assumed: Assumption) -> "Column":
        return replace(self, assumptions=(*assumed, *self.assumptions))


@dataclass(frozen=True)
class ColumnSource:
    """A column's cells, and what else says how to take them."""

    name: str
    parsed: ParsedColumn
    cell_format: str | None
    date1904: bool
    had_percents: bool = False  # in the file that the saved reading is of

    @property
    def cells(self) -> RawColumn:
        return self.parsed.cells


def number_column(source: ColumnSource, candidates: ParseCandidates, mark: str) -> Column:
    name, cells = source.name, source.cells
    if len(candidates.units) > 1:
        first, second = candidates.units[:2]
        doubt = f"Column '{name}' mixes {first} and {second}; convert its values to one of them."
        return replace(text_column(cells), doubt=ClusterError(doubt))
    values = source.parsed.numbers(mark)
    if cells.moments is not None:  # an amount whose cell has a date's format
        values = np.fmax(values, serials.to_serials(cells.moments, source.date1904))
    values, rescaled = _in_one_percent_scale(source, values, candidates.percents)
    verbatim, unread = _unread(source, values, "numbers")
    coded = spelled_as_codes(cells.texts, candidates.values[mark]) and _are_mostly_whole(values)
    if coded:
        verbatim = pd.Series(cells.objects(), dtype=object)
    coded |= bool(source.cell_format and re.fullmatch("00+", source.cell_format))
    assumed = (*rescaled, *_estimated(source, candidates, mark), *unread)
    cell_format = candidates.format or source.cell_format
    return Column(values, verbatim, cell_format, coded, assumptions=assumed)


def dates_in_numbers(source: ColumnSource, numbers: Floats) -> Column | None:
    """The column as dates, where its format, its header or its digits say that it is."""
    if source.cell_format and serials.is_date_format(source.cell_format):
        digits = serials.from_digits(numbers)
        days = serials.from_serials(numbers, source.date1904) if digits is None else digits
        return _dated(source, days)
    if is_id_header(source.name):
        return None
    if is_date_header(source.name):
        moments = serials.from_any_numbers(numbers, source.date1904)
    else:
        moments = serials.from_digits(numbers)
    return None if moments is None else _dated(source, moments)


def date_column(source: ColumnSource, candidates: ParseCandidates, order: str) -> Column:
    cells = source.cells
    moments = cells.spread(candidates.values[order], NO_TIME)
    stored = [] if cells.moments is None else [cells.moments]
    if cells.numbers is not None:
        numbered = serials.from_any_numbers(cells.numbers, source.date1904)
        stored += [] if numbered is None else [numbered]
    for each in stored:
        np.copyto(moments, each, where=~np.isnat(each))
    fixed = serials.unswapped(moments, cells.codes >= 0) if candidates.shown and stored else None
    if fixed is None:
        return _dated(source, moments)
    swapped = _about(
        source,
        "swapped dates",
        f"Day and month are swapped back in part of '{source.name}'",
        "Excel had converted only the dates up to the 12th",
        share=float(np.mean(cells.codes < 0)),
    )
    return _dated(source, fixed).assuming(swapped)


def text_column(cells: RawColumn) -> Column:
    return Column(*text_values(cells))


def _are_mostly_whole(values: Floats) -> bool:
    return bool((values % 1 == 0).sum() >= (values % 1 > 0).sum())


def _about(
    source: ColumnSource, topic: str, decided: str, evidence: str = "", *, share: float
) -> Assumption:
    return Assumption(decided, evidence, share=float(share), columns=(source.name,), topic=topic)


def _dated(source: ColumnSource, moments: Moments) -> Column:
    cell_format = source.cell_format
    if not (cell_format and serials.is_date_format(cell_format)):
        is_timed = (moments[:_SAMPLE] > moments[:_SAMPLE].astype("datetime64[D]")).any()
        cell_format = "yyyy-mm-dd hh:mm" if is_timed else "yyyy-mm-dd"
    verbatim, unread = _unread(source, moments, "dates")
    return Column(moments, verbatim, cell_format, assumptions=unread)


def _in_one_percent_scale(
    source: ColumnSource, values: Floats, percents: Mask | None
) -> tuple[Floats, tuple[Assumption, ...]]:
    """Beside 15%, a bare 16 is 16%, and a bare 0.16 is too."""
    if percents is None and not source.had_percents:
        return values, ()
    has_sign = np.zeros(len(values), bool)
    if percents is not None:
        has_sign = source.cells.spread(percents, False)
    sizes = np.abs(values)
    signed, bare = sizes[has_sign & (sizes > 0)], sizes[~has_sign & (sizes > 0)]
    # Ten times lies halfway, in orders of magnitude, between the same scale and a hundred times it.
    largest_fraction = 10 * np.median(signed) if len(signed) else 1
    if not len(bare) or np.median(bare) <= largest_fraction:
        return values, ()
    decided = f"In '{source.name}', {as_text(bare[0])} counts as {as_text(bare[0])}%"
    assumed = _about(
        source, "percents", decided, "the column holds percentages", share=len(bare) / len(values)
    )
    return np.where(has_sign, values, values / 100), (assumed,)


def _estimated(
    source: ColumnSource, candidates: ParseCandidates, mark: str
) -> tuple[Assumption, ...]:
    if candidates.estimates is None:
        return ()
    first = int(candidates.estimates.argmax())
    typed, value = source.cells.texts[first].as_py(), as_text(candidates.values[mark][first])
    share = float(source.cells.spread(candidates.estimates, False).mean())
    decided = f"In '{source.name}', {typed} counts as {value}"
    return (_about(source, "estimates", decided, share=share),)


def _unread(
    source: ColumnSource, values: NDArray[Any], kind: str
) -> tuple["pd.Series | None", tuple[Assumption, ...]]:
    """The column with its unread cells as typed, and a record if any was more than a gap."""
    rows = np.flatnonzero(np.isnan(values))
    rows = rows[source.cells.filled[rows]]
    if not len(rows):
        return None, ()
    unread = source.cells.take(rows)
    codes, distinct = pd.factorize(values)  # one Python object for each distinct value
    typed = np.append(distinct.astype(object), np.array([None])).take(codes)
    typed[rows] = [
        as_text(cell) if cell in (np.inf, -np.inf) else cell for cell in unread.objects()
    ]
    verbatim = pd.Series(typed, dtype=object, copy=False)
    stray = unread.spread(~matches(unread.texts, MISSING), True)
    if not stray.any() or is_id_header(source.name):
        return verbatim, ()
    example = shortened(as_text(typed[rows[stray.argmax()]]), 40)
    others = f"{counted(stray.sum(), 'other cell')}, such as '{example}'"
    decided = f"'{source.name}' holds {kind}; {others}, counted as blank"
    return verbatim, (_about(source, f"unread {kind}", decided, share=stray.sum() / len(values)),)
