"""Recognises a survey: batteries of ratings or ticks, and the weights and timers beside them."""

from collections.abc import Hashable, Mapping
from itertools import groupby

import numpy as np

from xlcluster.arrays import Mask
from xlcluster.reading.headers import is_id_header, is_question_header, names_a_measure
from xlcluster.reading.multiple_choice import OPTIONS
from xlcluster.reading.scales import SCALE, is_worded_scale
from xlcluster.reading.table import HIGHEST_RATING, Table, known
from xlcluster.reading.vocabulary import mentions, words

_FEWEST_RATINGS = 3
_FEWEST_QUESTIONS = 4  # side by side, if they are ticks or worded answers
_QUESTIONS_PER_MEASURE = 2.5
_MOST_ANSWERS = 7
_SAMPLE_ROWS = 100
_EXACTLY_1, _ROUGHLY_1 = 0.001, 0.15  # a weight's mean strays once some rows are dropped
_UNITS = frozenset({"kg", "g", "lb", "lbs", "oz"})

_Ends = tuple[float, float]  # a scale's lowest and highest step


def rating_columns(table: Table, numeric: list[str]) -> list[str]:
    """Worded scales, and batteries: several columns of small whole numbers on one scale."""
    scales = {name: ends for name in numeric if (ends := _scale_ends(table, name))}
    ratings = [name for name in numeric if is_worded_scale(table.reading.get((name, SCALE), ""))]
    for scale in set(scales.values()):
        ratings += _battery(table, scales, scale)
    return ratings + _between_ratings(table, numeric, ratings)


def _battery(table: Table, scales: dict[str, _Ends], scale: _Ends) -> list[str]:
    """The columns that are rated on one scale."""
    full = [name for name, ends in scales.items() if ends == scale]
    within = {name for name, (low, high) in scales.items() if scale[0] <= low and high <= scale[1]}
    plain = [name for name in full if not mentions(name, "codes")]
    ratings = list(plain) if len(plain) >= _FEWEST_RATINGS else []
    # Among its fellows, "Brand" is rated too, and so is one that nobody marked lowest.
    for are_within, neighbours in groupby(table.names, lambda name: name in within):
        run = list(neighbours)
        is_mostly_plain = sum(name in plain for name in run) >= max(2, len(run) / 2)
        if are_within and is_mostly_plain and len(run) >= _FEWEST_RATINGS:
            ratings += [name for name in run if not mentions(name, "codes")]
            inner = run[1:-1] if len(run) > _FEWEST_RATINGS else []
            ratings += [name for name in inner if name in full]
    return ratings


def _between_ratings(table: Table, numeric: list[str], ratings: list[str]) -> list[str]:
    """Questions that nearly all answered alike, which only their neighbours show to be ratings."""
    between = []
    for left, name, right in zip(table.names, table.names[1:], table.names[2:], strict=False):
        if left in ratings and right in ratings and name in numeric and name not in ratings:
            values = known(table.numbers[name])
            is_on_scale = np.isin(values, table.numbers[left]).all() and values.max() > 2
            between += [name] if is_on_scale and not mentions(name, "codes", "counts") else []
    return between


def questions(table: Table, kinds: Mapping[str, str]) -> list[str]:
    """The columns that answer a questionnaire, if they far outnumber the table's other measures."""
    answers = {name for name, kind in kinds.items() if kind == "rating"}
    varying = [name for name, kind in kinds.items() if kind not in ("constant", "empty")]
    for shared, neighbours in groupby(varying, lambda name: _answer_set(table, name, kinds[name])):
        run = list(neighbours)
        if shared and sum(not mentions(name, "demographics") for name in run) >= _FEWEST_QUESTIONS:
            answers.update(run)
    headed = [name for name, kind in kinds.items() if _is_a_question(table, name, kind)]
    answers.update(headed if len(headed) >= _FEWEST_QUESTIONS else ())
    if len(answers) < _FEWEST_RATINGS:
        return []
    asked = [name for name in kinds if name in answers]
    measures = [
        name
        for name, kind in kinds.items()
        if kind in ("number", "duration")
        and not (is_timer(name) or is_survey_weight(table, name, is_survey=True))
    ]
    # Age and income come with most surveys, so they count for less against one.
    against = sum(0.5 if mentions(name, "demographics") else 1 for name in measures)
    ticks = [table.numbers[name] > 0 for name in asked if table.ranges.get(name) == (0, 1)]
    return asked if len(asked) - _count_dummies(ticks) >= _QUESTIONS_PER_MEASURE * against else []


def _count_dummies(ticks: list[Mask]) -> int:
    """Neighbours that share the rows out among them are one category: how many are extra."""
    runs: list[tuple[int, Mask]] = []  # the length of each, and the rows that it covers
    for ticked in ticks:
        if runs and not (runs[-1][1] & ticked).any():
            length, covered = runs.pop()
            runs.append((length + 1, covered | ticked))
        else:
            runs.append((1, ticked))
    return sum(length - 1 for length, covered in runs if covered.mean() > 0.5)


def is_survey_weight(table: Table, name: str, is_survey: bool) -> bool:
    """Weights average 1, which kilograms seldom do, and are calculated to many decimals."""
    low, _ = table.ranges[name]
    is_headed_so = mentions(name, "survey_weights")
    if low < 0 or not (is_headed_so or is_survey):
        return False
    values = known(table.numbers[name])
    distance = abs(values.mean() - 1)
    sample = values[:: len(values) // _SAMPLE_ROWS + 1]
    if is_headed_so:
        has_unit = not _UNITS.isdisjoint(words(name))
        return bool((sample % 1).any() and not has_unit and (is_survey or distance < 0.01))
    if distance < _EXACTLY_1:
        return bool((sample % 1).any())
    if names_a_measure(name) or np.mean(sample.round(2) != sample) < 0.5:
        return False
    # Weights that gross up to a population are large, and shared by all in one quota.
    is_grossed_up = low > HIGHEST_RATING and len(np.unique(sample)) < len(sample) / 2
    return bool(distance < _ROUGHLY_1 or is_grossed_up)


def is_timer(name: str) -> bool:
    return mentions(name, "timers")


def _scale_ends(table: Table, name: str) -> _Ends | None:
    """None unless the column could be a rating and is not a count."""
    low, high = table.ranges[name]
    if not (-5 <= low <= 5 and 2 <= high - low < HIGHEST_RATING and high <= HIGHEST_RATING):
        return None
    values = known(table.numbers[name])
    if (values % 1).any() or is_id_header(name) or (mentions(name, "counts") and low == 0):
        return None
    counts = np.bincount((values - low).astype(int))
    # Counts thin out towards a long tail. The top of a scale is chosen too often for that.
    thins_out = counts.argmax() <= 1 and counts[-1] < 0.02 * len(values)
    return None if thins_out and (low == 0 or counts[0] > len(values) / 2) else (low, high)


def _is_a_question(table: Table, name: str, kind: str) -> bool:
    """Headed as one, with a few answers that most gave, and not about who answered."""
    is_headed_so = is_question_header(name) and (name, OPTIONS) not in table.reading
    if kind not in ("category", "flag") or not is_headed_so or mentions(name, "demographics"):
        return False
    usual_answers = table.columns[name].value_counts().iloc[:HIGHEST_RATING]  # without "Other"
    return bool(usual_answers.sum() > 0.6 * len(table))


def _answer_set(table: Table, name: str, kind: str) -> Hashable | None:
    """What a battery's columns share: being ticks, or the same few answers in any language."""
    if kind == "flag":
        return "ticks"
    if kind != "category" or table.columns[name].iloc[:_SAMPLE_ROWS].nunique() > _MOST_ANSWERS:
        return None
    return frozenset(table.columns[name].unique().dropna())
