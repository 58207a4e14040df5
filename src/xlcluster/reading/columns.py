"""Turns a draft's columns into a typed table, and settles how each is written."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from xlcluster.reading import converting
from xlcluster.reading.conventions import ParseCandidates, assumed, how_to_settle, settle
from xlcluster.reading.converting import Column, ColumnSource
from xlcluster.reading.draft import Context, Draft
from xlcluster.reading.headers import distinct_names
from xlcluster.reading.parsing import ParsedColumn, parse_as_given
from xlcluster.reading.serials import is_date_format
from xlcluster.reading.table import Table

_PERCENTS = "percents"  # the saved topic, for a column in which a bare 16 would be 16%
_PLAIN_FORMATS = (None, "", "General", "@")


def type_columns(draft: Draft) -> Table:
    """Each column as numbers, dates or text."""
    sources = _sources(draft, draft.parsed)
    columns = _converted(sources.values(), draft.context)
    for source in sources.values():
        column = columns[source.name]
        may_be_dates = source.parsed.holds_numbers and not (column.coded or column.doubt)
        if may_be_dates and (dates := converting.dates_in_numbers(source, column.values)):
            columns[source.name] = replace(dates, reading=column.reading)
    return _table(draft, sources, columns)


def type_columns_as_given(draft: Draft) -> Table:
    """Each column as numbers or text. As in Excel, a date is its number of days, or else text."""
    sources = _sources(draft, list(map(parse_as_given, draft.body)))
    columns = _converted(sources.values(), draft.context)
    for source in sources.values():
        if source.cells.moments is not None and not is_date_format(source.cell_format or ""):
            columns[source.name] = replace(columns[source.name], format="yyyy-mm-dd")
    return _table(draft, sources, columns)


def _sources(draft: Draft, parsed: Sequence[ParsedColumn]) -> dict[int, ColumnSource]:
    """The columns that have a header or some data, by their index in the draft."""
    kept = [i for i, cells in enumerate(draft.body) if draft.labels[i] or cells.filled.any()]
    names = distinct_names([draft.labels[i] for i in kept], [draft.positions[i] for i in kept])
    return {
        index: ColumnSource(
            name,
            parsed[index],
            _usual_format(draft, index),
            draft.context.date1904,
            had_percents=bool(draft.context.saved_reading(name, _PERCENTS)),
        )
        for index, name in zip(kept, names, strict=True)
    }


def _converted(sources: Collection[ColumnSource], context: Context) -> dict[str, Column]:
    shown, newly_shown = set(), set()
    for source in sources:
        if (candidates := source.parsed.candidates) and candidates.shown:
            shown.add(candidates.shown)
            if candidates.shown != context.saved_reading(source.name, candidates.option):
                newly_shown.add(candidates.shown)
    return {source.name: _column(source, context, shown, newly_shown) for source in sources}


def _column(
    source: ColumnSource, context: Context, shown: set[str], newly_shown: set[str]
) -> Column:
    """`shown` has the conventions that the table's columns prove."""
    name, candidates = source.name, source.parsed.candidates
    if candidates is None:
        return converting.text_column(source.cells)
    saved = context.saved_reading(name, candidates.option)
    # What a column showed last month too is no news, and must not overrule a saved reading.
    elsewhere = newly_shown if saved else shown
    convention = settle(candidates, context.options, saved, elsewhere, context.delimiter)
    if convention is None:
        return replace(converting.text_column(source.cells), doubt=how_to_settle(name, candidates))
    convert = converting.number_column if source.parsed.holds_numbers else converting.date_column
    column = convert(source, candidates, convention.name)
    if convention.evidence:
        column = column.assuming(assumed(name, candidates, convention))
    known = convention.name if candidates.doubtful else candidates.shown or saved
    reading = {candidates.option: known} if known else {}
    if _has_percents_below_100(candidates):
        reading[_PERCENTS] = "yes"
    return replace(column, reading=reading) if reading else column


def _has_percents_below_100(candidates: ParseCandidates) -> bool:
    if candidates.percents is None:
        return False
    return bool(np.nanmedian(np.abs(candidates.likeliest[candidates.percents])) <= 1)


def _table(draft: Draft, sources: dict[int, ColumnSource], columns: dict[str, Column]) -> Table:
    own_assumptions = (each for column in columns.values() for each in column.assumptions)
    return Table(
        frame=pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False),
        grid_rows=draft.rows,
        grid_columns=tuple(draft.positions[index] for index in sources),
        header_row=draft.header_row,
        verbatim={
            name: each.verbatim for name, each in columns.items() if each.verbatim is not None
        },
        formats={name: column.format for name, column in columns.items() if column.format},
        coded=frozenset(name for name, column in columns.items() if column.coded),
        unnamed=frozenset(each.name for index, each in sources.items() if not draft.labels[index]),
        ambiguous={name: column.doubt for name, column in columns.items() if column.doubt},
        assumptions=(*draft.assumptions, *own_assumptions),
        reading={
            (name, topic): text
            for name, column in columns.items()
            for topic, text in column.reading.items()
        },
        source=draft.context.source,
    )


def _usual_format(draft: Draft, index: int) -> str | None:
    """The number format of most filled cells in the top rows: a stray one is no evidence."""
    formats, position = draft.context.formats, draft.positions[index]
    if not formats:
        return None
    top = [row for row in draft.rows[: len(formats)].tolist() if row < len(formats)]
    rows = [row for row in top if draft.columns[index].filled[row]] or top
    codes = Counter(formats[row][position] for row in rows if position < len(formats[row]))
    special = [(code, count) for code, count in codes.most_common() if code not in _PLAIN_FORMATS]
    is_usual = special and 2 * sum(count for _, count in special) >= codes.total()
    return special[0][0] if is_usual else None
