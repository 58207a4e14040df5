"""Reads a survey's worded answers as numbers: scales, scales with worded ends, and ticks."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from xlcluster.assumptions import Assumption
from xlcluster.reading import vocabulary
from xlcluster.reading.answers import (
    COUNT,
    ENDS,
    NUMBERED,
    TICKS,
    is_an_answer,
    may_be_a_step,
    number_in,
    side_of,
    step_of,
    value_of,
)
from xlcluster.reading.blanks import BLANKS, ZERO
from xlcluster.reading.cells import as_text
from xlcluster.reading.draft import Context
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import folded, mentions, says
from xlcluster.wording import quoted_list

SCALE = "scale"  # the saved topic: a scale's name and steps, such as "agreement -3 -2 0 2 3"
WORDS = "none"  # the saved text for a column that stays a category

_MOST_ANSWERS = 15
_SAMPLE_ROWS = 100
_LEAST_KNOWN = 0.9  # of the answers, "Don't know" aside
_FEWEST_STEPS = 3
_FEWEST_STEPS_ALONE = 4  # for a column with no other on its scale
_USUAL_STEPS = ((-3, -2, 0, 2, 3), (-3, -1, 0, 1, 3), (-3, -2, 0, 1, 3))

Answers = Counter[str]


def read_worded_answers(table: Table, context: Context) -> Table:
    answers = {
        name: given
        for name in table.names
        if _may_be_worded(table, name, context) and (given := _answers(table.cells(name)))
    }
    scales = _detected_scales(answers, table)
    for name in answers:
        saved = context.saved_reading(name, SCALE)
        if saved and saved != WORDS and _fits(answers[name], saved):
            scales[name] = saved
        elif name in scales and saved == WORDS:
            del scales[name]
    for scale in dict.fromkeys(scales.values()):
        names = [name for name in scales if scales[name] == scale]
        table = _with_scale(table, {name: answers[name] for name in names}, scale)
    # A category must stay one, even if next month's few rows happen to look like a scale.
    categories = [
        name
        for name, given in answers.items()
        if table.columns[name].dtype.kind == "O" and any(map(may_be_a_step, given))
    ]
    return table.remembering(SCALE, dict.fromkeys(categories, WORDS))


def is_worded_scale(saved: str) -> bool:
    return saved not in ("", TICKS, COUNT, WORDS)


def _may_be_worded(table: Table, name: str, context: Context) -> bool:
    """Judged on a sample, so that a million product names need not be counted."""
    cells = table.cells(name)
    if cells.dtype.kind != "O" or table.columns[name].dtype.kind == "M":
        return False
    if name in table.coded or name in table.ambiguous:
        return False
    sample = cells.array[:: len(cells) // _SAMPLE_ROWS + 1].dropna().unique()
    if len(sample) > _MOST_ANSWERS:
        return False
    answers = [text for text in map(as_text, sample) if is_an_answer(text)]
    may_be_ticks = len(answers) <= 2  # in any wording
    is_saved = bool(context.saved_reading(name, SCALE))
    return may_be_ticks or is_saved or any(map(may_be_a_step, answers))


def _answers(cells: "pd.Series") -> Answers | None:
    """A column's answers and their counts, if they are few."""
    counts = cells.value_counts()
    if len(counts) > _MOST_ANSWERS:
        return None
    typed = {as_text(cell): count for cell, count in counts.items()}
    return Counter({text: count for text, count in typed.items() if is_an_answer(text)})


def _is_mostly_on(scale: str, given: Answers) -> bool:
    return _count_on(scale, given) >= _LEAST_KNOWN * given.total()


def _count_on(scale: str, given: Answers) -> int:
    return sum(count for answer, count in given.items() if step_of(answer, scale) is not None)


def _detected_scales(answers: dict[str, Answers], table: Table) -> dict[str, str]:
    scales, by_words = {}, defaultdict(list)
    wordings = Counter(frozenset(given) for given in answers.values())

    @cache
    def count_in_all(scale: str) -> int:
        return sum(_count_on(scale, given) for given in answers.values())

    for name, given in answers.items():
        is_unticked = len(given) == 2 and any(says(answer, "unticked") for answer in given)
        if is_unticked or (_is_tick(name, given) and table.cells(name).hasnans):
            scales[name] = TICKS
        elif _is_count(name, given):
            scales[name] = COUNT
        elif _is_numbered(given, siblings=wordings[frozenset(given)]):
            scales[name] = NUMBERED
        elif ends := _worded_ends(given):
            scales[name] = ends
        elif fitting := [scale for scale in vocabulary.scales() if _is_mostly_on(scale, given)]:
            # Scales share some words, so the other columns' answers decide between them.
            by_words[max(fitting, key=count_in_all)].append(name)
    for scale, names in by_words.items():
        steps = {step_of(answer, scale) for name in names for answer in answers[name]}
        used = {step for step in steps if step is not None}
        if len(used) >= (_FEWEST_STEPS_ALONE if len(names) == 1 else _FEWEST_STEPS):
            scales |= dict.fromkeys(names, " ".join(map(str, (scale, *_whole_scale(used)))))
    return scales


def _whole_scale(used: set[int]) -> Sequence[int]:
    """The steps that were on offer, of which some may never have been chosen."""
    if len(used) >= 5:
        return sorted(used)
    return next((steps for steps in _USUAL_STEPS if used <= set(steps)), sorted(used))


def _is_tick(name: str, given: Answers) -> bool:
    """One mark or nothing: an x, a Yes, or the option's own name, as survey tools write."""
    marks = {folded(answer) for answer in given}
    return (
        len(marks) == 1
        and given.total() > 1
        and (says(min(given), "yes", "ticks") or f" {folded(name)}".endswith(f" {min(marks)}"))
    )


def _is_count(name: str, given: Answers) -> bool:
    """Such as No kids, 1, 2, 3. A bare None needs a header that counts, as Python writes it too."""
    worded = [answer for answer in given if not answer.isdecimal()]
    if len(worded) != 1 or "0" in given or "1" not in given or value_of(worded[0], COUNT) != 0:
        return False
    return " " in worded[0] or mentions(name, "counts")


def _is_numbered(given: Answers, siblings: int) -> bool:
    """Whether the answers carry the steps of a scale, and not codes such as "1 - North"."""
    steps = [number_in(answer) for answer in given]
    known = sorted(step for step in steps if step is not None)
    wordings = [
        folded(re.sub(r"[-+\d]", "", answer)) for answer in given if re.search(r"[^\W\d]", answer)
    ]
    if (
        None in steps
        or len(known) < _FEWEST_STEPS
        or not wordings
        or len(set(wordings)) < len(wordings)
    ):
        return False
    if len(set(known)) < len(known) or known[-1] - known[0] > min(10, len(known)):
        return False
    is_scale_word = any(side_of(wording) is not None for wording in wordings)
    return len(wordings) < len(given) or is_scale_word or siblings >= 3


def _worded_ends(given: Answers) -> str | None:
    """The scale, where only its middle steps are numbers: Disagree, 2, 3, 4, Agree."""
    numbers = sorted(int(answer) for answer in given if answer.isdecimal())
    sides = [side_of(answer) for answer in given if not answer.isdecimal()]
    if len(numbers) < 2 or not sides or None in sides or len(set(sides)) < len(sides):
        return None
    if numbers[-1] > 10 or (-1 in sides and numbers[0] < 1):
        return None
    low = min(numbers[0] - 1, 1) if -1 in sides or numbers[0] > 1 else numbers[0]
    high = numbers[-1] + 1
    return f"{ENDS} {low} {high}"


def _fits(given: Answers, scale: str) -> bool:
    if scale == TICKS:
        return sum(not says(answer, "no", "unticked") for answer in given) <= 1
    known = sum(count for answer, count in given.items() if value_of(answer, scale) is not None)
    return known >= _LEAST_KNOWN * given.total()


def _with_scale(table: Table, answers: dict[str, Answers], scale: str) -> Table:
    values = {answer: value_of(answer, scale) for given in answers.values() for answer in given}
    columns = {}
    for name in answers:
        codes, distinct = table.cells(name).array.factorize()
        blank = 0.0 if scale == TICKS else None
        by_code = np.array([*(values.get(as_text(cell)) for cell in distinct), blank], float)
        columns[name] = pd.Series(by_code[codes])
    known = sorted((value, answer) for answer, value in values.items() if value is not None)
    if scale == TICKS or not known:
        decided = f"In {quoted_list(answers)}, a mark counts as yes and a blank as no"
    else:
        ends = " to ".join(
            f"{as_text(value)} for '{answer}'" for value, answer in (known[0], known[-1])
        )
        decided = f"Answers in {quoted_list(answers)} count from {ends}"
        if unread := [answer for answer, value in values.items() if value is None]:
            decided += f", and {quoted_list(unread)} as unknown"
    # The words are read now, so they no longer count as blank.
    said = [each for each in table.assumptions if answers.keys().isdisjoint(each.columns)]
    table = replace(table, assumptions=tuple(said)).with_values(columns)
    if scale == TICKS:  # next month, nobody may have ticked one
        table = table.remembering(BLANKS, dict.fromkeys(answers, ZERO))
    assumed = Assumption(decided, share=1.0, columns=tuple(answers))
    return table.remembering(SCALE, dict.fromkeys(answers, scale)).assuming(assumed)
