"""Estimates the room that a text takes in any ordinary font. Widths are in digits."""

import math
import unicodedata
from functools import cache, lru_cache

NARROW, ORDINARY, CAPITAL, WIDE, FULL_WIDTH = 0.55, 1.03, 1.25, 1.6, 2.1  # letters
ROUNDING_ERROR = 0.01  # must not wrap a text that just fits


def digits_wide(line: str) -> float:
    return sum(map(_letter_width, line))


@lru_cache(maxsize=256)
def count_lines(text: str, room: float) -> int:
    """How many lines the text wraps to, in a width of `room` digits."""
    room = max(room, 1) + ROUNDING_ERROR
    lines = 0
    for paragraph in text.split("\n"):
        used = math.inf  # a paragraph starts a new line
        for word in paragraph.split() or [""]:
            width = digits_wide(word)
            used += _letter_width(" ") + width
            if used > room:
                whole_lines, used = divmod(width, room)  # a word longer than a line is broken
                lines += int(whole_lines) + 1
    return lines


@cache
def _letter_width(letter: str) -> float:
    if letter in " .,:;'!|()ijlftrI":
        return NARROW
    if letter in "mwMW%@":
        return WIDE
    if unicodedata.east_asian_width(letter) in ("W", "F"):
        return FULL_WIDTH
    return CAPITAL if letter.isupper() else ORDINARY
