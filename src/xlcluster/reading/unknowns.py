"""Finds values that stand for "unknown": -999, a 99 among ratings, 31 December 9999."""

import re
from collections import defaultdict
from itertools import takewhile

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.options import name_key
from xlcluster.reading.cells import as_text
from xlcluster.reading.draft import Context
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import mentions
from xlcluster.wording import quoted_list

UNKNOWN = "unknown"  # the saved topic: the marks, between spaces

_USUAL_MARK = re.compile(r"-?9+[6-9](\.9+)?|-?8{2,}|-?7{2,}|-[789]")
_MOST_MARKS = 3  # at each end of a column: "don't know", "refused", "not asked"
_HIGHEST_RATING = 11
_SCALE = np.arange(_HIGHEST_RATING + 1)
_FEWEST_VALUES = 10
_FEWEST_PAST_A_GAP = 5
_LOWEST_MEAN_OF_SEVEN = 3  # steps
_FIRST_DAYS = np.array(
    ["1899-12-30", "1899-12-31", "1900-01-01", "1901-01-01", "1970-01-01"], "M8[D]"
)
_LAST_DAYS_FROM = np.datetime64("2099-01-01")
_REAL_DAYS = np.array(["1800-01-01", "2200-01-01"], "M8[D]")
_FAR = np.timedelta64(15 * 365, "D")


def blank_marks_for_unknown(table: Table, context: Context) -> Table:
    columns = table.quantities
    marks = {name: _marks_in(name, values) for name, values in columns.items()}
    marks |= _marks_past_a_short_scale(columns)
    by_marks = defaultdict(list)
    for name, values in columns.items():
        chosen = sorted({*marks[name], *_saved_marks(context, name, values)})
        if chosen and name_key(name) not in map(name_key, context.options.literal):
            by_marks[tuple(chosen)].append(name)
    for shared, names in by_marks.items():
        table = _without_marks(table, names, shared)
    for name, dtype in zip(table.names, table.frame.dtypes, strict=True):
        if dtype.kind == "M":
            table = _without_marked_days(table, name)
    return table


def _marks_in(name: str, values: Floats) -> list[float]:
    """The lowest or highest values, where a wide gap parts them from all the rest."""
    if len(values) < _FEWEST_VALUES or np.isnan(values).all():
        return []
    return _marks_below(name, values) + _marks_above(name, values)


def _is_usual_mark(value: float) -> bool:
    return value == -1 or bool(_USUAL_MARK.fullmatch(as_text(value)))


def _marks_below(name: str, values: Floats) -> list[float]:
    if not _is_usual_mark(low := np.nanmin(values)) or low > 0:
        return []
    negative, rest = np.unique(values[values < 0]), values[values >= 0]
    count = int(np.count_nonzero(values < 0))
    if len(negative) > _MOST_MARKS or not all(map(_is_usual_mark, negative)) or not len(rest):
        times = 3 if np.count_nonzero(values == low) > 1 else 5
        is_far = low <= -99 and -low > times * np.abs(values[values > low]).max(initial=0)
        return [float(low)] if is_far else []
    # A lone -1 among small numbers may be a return, or a step of a scale that also has 0.
    is_off_scale = 3 < rest.max() <= _HIGHEST_RATING and np.isin(rest, _SCALE[1:]).all()
    is_apart = low < -1 or (is_off_scale and not mentions(name, "counts")) or np.median(rest) >= 20
    is_repeated = count > (3 if _is_money(name, values) else 1)
    return negative.tolist() if low <= -99 or (is_apart and is_repeated) else []


def _marks_above(name: str, values: Floats) -> list[float]:
    if (high := np.nanmax(values)) < 77:
        return []
    if _is_usual_mark(high):
        highest = np.unique(values[values >= 77])[::-1][: _MOST_MARKS + 1]
        candidates = list(takewhile(_is_usual_mark, highest.tolist()))[::-1]
    else:  # a round number is a bulk order or a limit
        candidates = [high] if high % 10 and np.count_nonzero(values == high) > 1 else []
    for index, lowest in enumerate(candidates):
        rest, count = values[values < lowest], int(np.count_nonzero(values >= lowest))
        if len(rest) >= _FEWEST_VALUES and _is_far_above(
            lowest, count, rest, _is_money(name, values)
        ):
            return candidates[index:]
    return []


def _is_money(name: str, values: Floats) -> bool:
    """By its header, unless the values are a scale: "Low price" may be rated from 1 to 5."""
    if not (mentions(name, "takings", "spending", "other_money") or "price" in name.lower()):
        return False
    return bool(np.isin(values, _SCALE).sum() < 0.7 * np.count_nonzero(~np.isnan(values)))


def _is_far_above(mark: float, count: int, rest: Floats, is_money: bool) -> bool:
    top = rest.max()
    if top <= 0 or mark <= (2.5 if count > 2 else 8) * top:
        return False
    distinct = np.unique(rest)
    if len(distinct) < _FEWEST_VALUES and not np.isin(distinct, _SCALE).all():
        return False  # a price list: 9, 19, 29 and 99
    if not _is_usual_mark(mark):
        is_common = count >= max(5, len(rest) / 100) and len(distinct) >= _FEWEST_VALUES
        return bool(not is_money and is_common and mark > 15 * top)
    return bool(not is_money or (mark >= 9999 and mark > 10 * top))


def _marks_past_a_short_scale(columns: dict[str, Floats]) -> dict[str, list[float]]:
    """An 8 or a 9 in columns that otherwise run from 1 to 5, or a 9 past 7."""
    marks, evident = {}, {}
    for name, values in columns.items():
        if np.fmax.reduce(values) == 9:
            distinct = np.unique(values[~np.isnan(values)])
            for top, past in ((5, 8), (7, 9)):
                scale = distinct[distinct < past]
                if len(scale) >= 3 and np.isin(scale, _SCALE[1 : top + 1]).all():
                    if top == 7 and np.nanmean(values[values < past]) < _LOWEST_MEAN_OF_SEVEN:
                        break  # counts thin out, and may skip 8 by chance
                    marks[name] = distinct[distinct >= past].tolist()
                    # A count would not skip 6 and 7 and then come up so often.
                    is_often = np.count_nonzero(values >= past) >= _FEWEST_PAST_A_GAP
                    if len(scale) == top == 5 and is_often and not mentions(name, "counts"):
                        evident[name] = marks[name]
                    break
    reach_past = sum(7 < np.fmax.reduce(values) <= _HIGHEST_RATING for values in columns.values())
    return marks if len(marks) >= max(3, 0.75 * reach_past) else evident


def _saved_marks(context: Context, name: str, values: Floats) -> list[float]:
    """Last month's marks, unless this month's other values reach them."""
    marks = [float(mark) for mark in (context.saved_reading(name, UNKNOWN) or "").split()]
    if not marks:
        return []
    rest = values[~np.isin(values, marks) & ~np.isnan(values)]
    return [mark for mark in marks if not (len(rest) and rest.min() < mark < rest.max())]


def _without_marks(table: Table, names: list[str], marks: tuple[float, ...]) -> Table:
    is_mark = table.frame[names].isin(marks)
    typed = [as_text(mark) for mark in marks]
    table = table.noting(UNKNOWN, dict.fromkeys(names, " ".join(typed)))
    if not (touched := [name for name in names if is_mark[name].any()]):
        return table
    assumed = Assumption(
        f"In {quoted_list(touched)}, {' or '.join(typed)} counts as unknown",
        "no other value comes near",
        "take it as a number",
        Setting("literal", (touched[0],)),
        share=float(is_mark.mean().max()),
        columns=tuple(touched),
    )
    columns = {name: table.frame[name].mask(is_mark[name]) for name in touched}
    return table.with_values(columns).noting(UNKNOWN, {}, assumed)


def _without_marked_days(table: Table, name: str) -> Table:
    column = table.frame[name]
    if not (column.min() < _FIRST_DAYS[-1] + 1 or column.max() >= _LAST_DAYS_FROM):
        return table
    days = column.to_numpy("M8[D]")
    is_mark = (days < _REAL_DAYS[0]) | (days > _REAL_DAYS[1])
    is_suspect = np.isin(days, _FIRST_DAYS) | (days >= _LAST_DAYS_FROM)
    rest = days[~(is_mark | is_suspect | np.isnat(days))]
    if len(rest):
        is_mark |= is_suspect & ((days < rest.min() - _FAR) | (days > rest.max() + _FAR))
    if not is_mark.any():
        return table
    decided = f"In '{name}', {days[is_mark][0]} counts as no date"
    assumed = Assumption(
        decided,
        "programs write it for one that is unknown",
        share=float(is_mark.mean()),
        columns=(name,),
        topic="no date",
    )
    return table.with_values({name: column.mask(is_mark)}, keep_typed=False).noting(
        UNKNOWN, {}, assumed
    )
