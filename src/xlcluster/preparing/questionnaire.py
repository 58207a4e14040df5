"""Recognises a survey: batteries of ratings or ticks, and the weights and timers beside them."""

from collections.abc import Hashable, Mapping
from itertools import groupby

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.reading.headers import is_id_header, is_question_header
from xlcluster.reading.multiple_choice import OPTIONS
from xlcluster.reading.scales import SCALE, is_worded_scale
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import mentions, words

_FEWEST_RATINGS = 3
_FEWEST_QUESTIONS = 4  # side by side, if they are ticks or worded answers
_QUESTIONS_PER_MEASURE = 2.5
_MOST_STEPS = 11
_MOST_ANSWERS = 7


def rating_columns(table: Table, numeric: list[str]) -> list[str]:
    """Worded scales, and batteries: several columns of small whole numbers on one scale."""
    ends = {
        name: _scale_ends(name, table.numbers[name]) for name in numeric if name in table.numbers
    }
    ratings = [name for name in numeric if is_worded_scale(table.reading.get((name, SCALE), ""))]
    for scale in set(ends.values()) - {None}:
        members = [name for name in ends if ends[name] == scale]
        on_scale = {
            name
            for name, own in ends.items()
            if own and scale and scale[0] <= own[0] and own[1] <= scale[1]
        }
        plain = [name for name in members if not mentions(name, "codes")]
        ratings += plain if len(plain) >= _FEWEST_RATINGS else []
        # Among its fellows, "Brand" is rated too, and so is one that nobody marked lowest.
        for is_run, group in groupby(table.names, on_scale.__contains__):
            run = list(group)
            if (
                is_run
                and sum(name in plain for name in run) >= max(2, len(run) / 2)
                and len(run) >= _FEWEST_RATINGS
            ):
                inner = run[1:-1] if len(run) > _FEWEST_RATINGS else []
                ratings += [
                    name
                    for name in run
                    if not mentions(name, "codes") or (name in inner and name in members)
                ]
    return ratings + _between_ratings(table, numeric, ratings)


def _between_ratings(table: Table, numeric: list[str], ratings: list[str]) -> list[str]:
    """Questions that nearly all answered alike, which only their neighbours show to be ratings."""
    between = []
    for left, name, right in zip(table.names, table.names[1:], table.names[2:], strict=False):
        if left in ratings and right in ratings and name in numeric and name not in ratings:
            values = table.numbers[name][~np.isnan(table.numbers[name])]
            is_on_scale = np.isin(values, table.numbers[left]).all() and values.max() > 2
            between += [name] if is_on_scale and not mentions(name, "codes", "counts") else []
    return between


def questions(table: Table, kinds: Mapping[str, str]) -> list[str]:
    """The columns that answer a questionnaire, if they far outnumber the table's other measures."""
    asked = [name for name, kind in kinds.items() if kind == "rating"]
    for answers, group in groupby(table.names, lambda name: _answer_set(table, name, kinds[name])):
        run = list(group)
        asked += run if answers and len(run) >= _FEWEST_QUESTIONS else []
    worded = [name for name, kind in kinds.items() if _is_a_question(table, name, kind)]
    asked += worded if len(worded) >= _FEWEST_QUESTIONS else []
    asked = [name for name in kinds if name in asked]
    measures = [
        name
        for name, kind in kinds.items()
        if kind in ("number", "duration")
        and not (is_timer(name) or is_survey_weight(name, table.numbers[name], True))
    ]
    # Age and income come with most surveys, so they count for less against one.
    against = sum(0.5 if mentions(name, "demographics") else 1 for name in measures)
    is_survey = len(asked) >= max(_FEWEST_RATINGS, _QUESTIONS_PER_MEASURE * against)
    return asked if is_survey else []


def is_survey_weight(name: str, values: Floats, is_survey: bool) -> bool:
    """Weights average 1, which kilograms seldom do."""
    if np.nanmin(values) < 0 or not np.nansum(values % 1):
        return False
    distance = abs(np.nanmean(values) - 1)
    if not mentions(name, "survey_weights"):
        return bool(is_survey and distance < 0.001)
    has_unit = any(word in ("kg", "g", "lb", "lbs", "oz") for word in words(name))
    return not has_unit and bool(is_survey or distance < 0.01)


def is_timer(name: str) -> bool:
    return mentions(name, "timers")


def _scale_ends(name: str, values: Floats) -> tuple[float, float] | None:
    """The lowest and highest step, if the column could be a rating and is not a count."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if not (-5 <= low <= 5 and 2 <= high - low < _MOST_STEPS and high <= _MOST_STEPS):
        return None
    known = values[~np.isnan(values)]
    if (known % 1).any() or is_id_header(name) or (mentions(name, "counts") and low == 0):
        return None
    counts = np.bincount((known - low).astype(int))
    # Counts thin out towards a long tail. The top of a scale is chosen too often for that.
    thins_out = counts.argmax() <= 1 and counts[-1] < 0.02 * len(known)
    return None if thins_out and (low == 0 or counts[0] > len(known) / 2) else (low, high)


def _is_a_question(table: Table, name: str, kind: str) -> bool:
    """Headed as one, with a few answers that most gave, and not about who answered."""
    is_headed_so = is_question_header(name) and (name, OPTIONS) not in table.reading
    if kind not in ("category", "flag") or not is_headed_so or mentions(name, "demographics"):
        return False
    usual_answers = table.frame[name].value_counts().iloc[:_MOST_STEPS]  # "Other" adds a long tail
    return bool(usual_answers.sum() > 0.6 * len(table))


def _answer_set(table: Table, name: str, kind: str) -> Hashable | None:
    """What a battery's columns share: being ticks, or the same few answers in any language."""
    if kind == "flag":
        return "ticks"
    if kind != "category" or table.frame[name].iloc[:100].nunique() > _MOST_ANSWERS:
        return None
    return frozenset(table.frame[name].dropna().unique())
