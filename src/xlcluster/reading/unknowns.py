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
from xlcluster.reading.table import HIGHEST_RATING, Table, known
from xlcluster.reading.vocabulary import mentions
from xlcluster.wording import quoted_list

UNKNOWN = "unknown"  # the saved topic: the marks, between spaces

_USUAL_MARK = re.compile(r"-?9+[6-9](\.9+)?|-?8{2,}|-?7{2,}|-[789]")
_MOST_MARKS = 3  # at each end of a column: "don't know", "refused", "not asked"
_STEPS = np.arange(HIGHEST_RATING + 1)
_FEWEST_VALUES = 10
_FEWEST_REPEATS = 5
_TOP_ROWS = 200
_LARGE_NEGATIVE, _LOWEST_HIGH_MARK = -99, 77
_FAR_FROM_MINUS_ONE = 20  # as a column's median
# How many times the highest real value a mark must be.
_LEAST_RATIO, _LEAST_RATIO_IF_RARE = 2.5, 8
_LEAST_RATIO_IN_MONEY, _LEAST_RATIO_IF_UNUSUAL = 10, 15
_LEAST_MEAN_OF_7 = 3  # below which they are counts, which thin out and may skip 8 by chance
_FIRST_DAYS = np.array(
    ["1899-12-30", "1899-12-31", "1900-01-01", "1901-01-01", "1970-01-01"], "M8[D]"
)
_LAST_DAYS_FROM = np.datetime64("2099-01-01")
_REAL_DAYS = np.array(["1800-01-01", "2200-01-01"], "M8[D]")
_FAR = np.timedelta64(15 * 365, "D")


def blank_marks_for_unknown(table: Table, context: Context) -> Table:
    past_a_scale = _marks_past_a_short_scale(table)
    literal = set(map(name_key, context.options.literal))
    by_marks = defaultdict(list)
    for name, values in table.quantities.items():
        marks = past_a_scale.get(name) or _marks_at_the_ends(table, name)
        marks = sorted({*marks, *_saved_marks(context, name, values)})
        if marks and name_key(name) not in literal:
            by_marks[tuple(marks)].append(name)
    for shared, names in by_marks.items():
        table = _without_marks(table, names, shared)
    for name, column in table.columns.items():
        if column.dtype.kind == "M":
            table = _without_marked_days(table, name)
    return table


def _marks_at_the_ends(table: Table, name: str) -> list[float]:
    """The lowest or highest values, where a wide gap parts them from all the rest."""
    if len(table) < _FEWEST_VALUES or name not in table.ranges:
        return []
    values, (low, high) = table.numbers[name], table.ranges[name]
    return _marks_below(name, values, low) + _marks_above(name, values, high)


def _is_usual_mark(value: float) -> bool:
    return value == -1 or bool(_USUAL_MARK.fullmatch(as_text(value)))


def _marks_below(name: str, values: Floats, low: float) -> list[float]:
    if low > 0 or not _is_usual_mark(low):
        return []
    negative, rest = np.unique(values[values < 0]), values[values >= 0]
    is_large = low <= _LARGE_NEGATIVE
    if len(negative) > _MOST_MARKS or not all(map(_is_usual_mark, negative)) or not len(rest):
        # Real values are negative too, so the mark must be far larger than any of them.
        ratio = 3 if np.count_nonzero(values == low) > 1 else 5
        is_far = -low > ratio * np.abs(values[values > low]).max(initial=0)
        return [low] if is_large and is_far else []
    # A lone -1 among small numbers may be a return, or a step of a scale that also has 0.
    is_rating = 3 < rest.max() <= HIGHEST_RATING and np.isin(rest, _STEPS[1:]).all()
    is_off_scale = is_rating and not mentions(name, "counts")
    is_apart = low < -1 or is_off_scale or np.median(rest) >= _FAR_FROM_MINUS_ONE
    is_repeated = np.count_nonzero(values < 0) > (3 if _is_money(name, values) else 1)
    return negative.tolist() if is_large or (is_apart and is_repeated) else []


def _marks_above(name: str, values: Floats, high: float) -> list[float]:
    if high < _LOWEST_HIGH_MARK:
        return []
    # Every mark lies well above the real values, so if one of those is near the top, none is.
    top = values[:_TOP_ROWS]
    near_top = top[(top > high / _LEAST_RATIO) & (top < high)].tolist()
    if not all(map(_is_usual_mark, near_top)):
        return []
    if _is_usual_mark(high):
        highest = np.unique(values[values >= _LOWEST_HIGH_MARK])[::-1][: _MOST_MARKS + 1]
        candidates = list(takewhile(_is_usual_mark, highest.tolist()))[::-1]
    else:  # a round number is a bulk order or a limit
        candidates = [high] if high % 10 and np.count_nonzero(values == high) > 1 else []
    for index, lowest in enumerate(candidates):
        if _is_far_above(name, values, lowest):
            return candidates[index:]
    return []


def _is_money(name: str, values: Floats) -> bool:
    """By its header, unless the values are a scale: "Low price" may be rated from 1 to 5."""
    if not (mentions(name, "takings", "spending", "other_money") or "price" in name.lower()):
        return False
    return bool(np.isin(values, _STEPS).sum() < 0.7 * np.count_nonzero(~np.isnan(values)))


def _is_far_above(name: str, values: Floats, mark: float) -> bool:
    rest, count = values[values < mark], np.count_nonzero(values >= mark)
    if len(rest) < _FEWEST_VALUES or rest.max() <= 0:
        return False
    ratio = mark / rest.max()
    if ratio <= (_LEAST_RATIO if count > 2 else _LEAST_RATIO_IF_RARE):
        return False
    distinct = np.unique(rest)
    if len(distinct) < _FEWEST_VALUES and not np.isin(distinct, _STEPS).all():
        return False  # a price list: 9, 19, 29 and 99
    if _is_money(name, values):  # 999 is a common price
        return bool(_is_usual_mark(mark) and mark >= 9999 and ratio > _LEAST_RATIO_IN_MONEY)
    is_common = count >= max(_FEWEST_REPEATS, len(rest) / 100) and len(distinct) >= _FEWEST_VALUES
    return _is_usual_mark(mark) or bool(is_common and ratio > _LEAST_RATIO_IF_UNUSUAL)


def _marks_past_a_short_scale(table: Table) -> dict[str, list[float]]:
    """An 8 or a 9 in columns that otherwise run from 1 to 5, or a 9 past 7."""
    highest = {name: high for name, (_, high) in table.ranges.items() if name in table.quantities}
    possible, evident = {}, {}
    for name in (name for name, high in highest.items() if high == 9):
        values = known(table.numbers[name])
        distinct = np.unique(values)
        if _are_steps_up_to(distinct[distinct < 8], 5):
            possible[name] = distinct[distinct >= 8].tolist()
            # A count would not skip 6 and 7 and then come up so often.
            is_often = np.count_nonzero(values >= 8) >= _FEWEST_REPEATS
            if np.count_nonzero(distinct < 8) == 5 and is_often and not mentions(name, "counts"):
                evident[name] = possible[name]
        elif _are_steps_up_to(distinct[:-1], 7) and values[values < 9].mean() >= _LEAST_MEAN_OF_7:
            possible[name] = [9.0]
    # Together they are evidence, unless other columns show a longer scale.
    longer = sum(7 < high <= HIGHEST_RATING for high in highest.values())
    return possible if len(possible) >= max(3, 0.75 * longer) else evident


def _are_steps_up_to(distinct: Floats, top: int) -> bool:
    return len(distinct) >= 3 and bool(np.isin(distinct, _STEPS[1 : top + 1]).all())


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
    table = table.remembering(UNKNOWN, dict.fromkeys(names, " ".join(typed)))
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
    return table.with_values(columns).assuming(assumed)


def _without_marked_days(table: Table, name: str) -> Table:
    column = table.columns[name]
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
    return table.with_values({name: column.mask(is_mark)}, keep_typed=False).assuming(assumed)
