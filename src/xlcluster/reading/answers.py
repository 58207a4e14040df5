"""What one worded answer stands for on a scale."""

import re

import numpy as np

from xlcluster.reading import vocabulary
from xlcluster.reading.vocabulary import folded, says

# Beside the vocabulary's worded scales.
NUMBERED, TICKS = "numbered", "ticks"
COUNT = "count"  # numbers, with words for 0
ENDS = "ends"  # saved with the numbers that the worded ends stand for: "ends 1 7"

_CODE_CHARACTERS = "0123456789 -=:.()"
# "1 - Poor", "Agree (4)", "I love it!+5"
_NUMBERED = re.compile(
    r"\(?([-+]?\d\d?)\)?(?:[\s.:=-]+\D*)?|\D*?[\s(\[=:!.]\s*([-+]?\d\d?)[)\]]?|\D+([-+]\d)"
)
_NONE = re.compile(r"none|no (children|\w+[^s]s)", re.IGNORECASE)
_EXPLAINED = re.compile(r"(.+) \((.+)\)")


def is_an_answer(text: str) -> bool:
    """Not "Don't know", nor "99 = Refused"."""
    return not any(says(part.strip(_CODE_CHARACTERS), "no_answer") for part in _wordings(text))


def may_be_a_step(answer: str) -> bool:
    is_worded = side_of(answer) is not None
    return is_worded or says(answer, "yes", "ticks") or number_in(answer) is not None


def value_of(answer: str, scale: str) -> float | None:
    """An answer's number on a scale as it is saved, or None if it is not on that scale."""
    if scale == TICKS:
        return 0.0 if says(answer, "no", "unticked") else 1.0
    if scale == COUNT:
        return 0.0 if _NONE.fullmatch(answer) else number_in(answer)
    if scale == NUMBERED:
        return number_in(answer)
    name, *steps = scale.split()
    if name == ENDS:
        side = side_of(answer)
        ends = list(map(int, steps))
        return number_in(answer) if side is None else float(np.interp(side, (-1, 1), ends))
    step = step_of(answer, name)
    if step is None:
        return None
    return float(np.interp(step, list(map(int, steps)), range(1, len(steps) + 1)))


def step_of(answer: str, scale: str) -> int | None:
    """From -3 to 3, if the answer is on this worded scale."""
    steps = vocabulary.scales().get(scale, {})
    return next((steps[text] for text in map(folded, _wordings(answer)) if text in steps), None)


def side_of(answer: str) -> int | None:
    """-1, 0 or 1, for the low side of any worded scale, its middle or its high side."""
    steps = (step_of(answer, scale) for scale in vocabulary.scales())
    return next((int(np.sign(step)) for step in steps if step is not None), None)


def number_in(answer: str) -> float | None:
    parts = _NUMBERED.fullmatch(answer)
    return float(next(filter(None, parts.groups()))) if parts else None


def _wordings(answer: str) -> list[str]:
    """An answer, and the two halves of one such as "Neither (neutral)"."""
    halves = _EXPLAINED.fullmatch(answer)
    return [answer, *halves.groups()] if halves else [answer]
