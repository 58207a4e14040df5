"""The kinds of value that options take. Each parser accepts a Python value, or one as typed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from math import isfinite, nan
from typing import Any

from xlcluster.errors import ClusterError, RangeError


@dataclass(frozen=True)
class ValueKind:
    parse: Callable[[Any, str], Any]  # from the value, and the option's title for a refusal
    in_python: str = "str"
    example: str = "TEXT"  # on the command line
    choices: tuple[str, ...] = ()  # for a drop-down
    is_list: bool = False
    write: Callable[[Any], Any] = lambda value: value  # for a cell; of a list, each item


def whole_number(least: int) -> ValueKind:
    def parse(value: object, title: str) -> int:
        number = _number(value)
        if not (number.is_integer() and number >= least):
            raise RangeError(f"{title} must be a whole number from {least}, not {value}.")
        return value if isinstance(value, int) else int(number)

    return ValueKind(parse, "int", "N")


def one_of(*choices: str) -> ValueKind:
    def parse(value: object, title: str) -> str:
        if (choice := str(value).strip().lower()) not in choices:
            raise ClusterError(f"{title} must be {' or '.join(map(repr, choices))}, not '{value}'.")
        return choice

    return ValueKind(parse, " | ".join(map(repr, choices)), "|".join(choices), choices)


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return nan


def _positive(value: object, title: str) -> float:
    if not (isfinite(number := _number(value)) and number > 0):
        raise RangeError(f"{title} must be a number above 0, not {value}.")
    return number


def _yes_or_no(value: object, title: str) -> bool:
    answer = str(value).strip().lower()
    if answer not in ("yes", "true", "1", "no", "false", "0"):
        raise ClusterError(f"{title} must be yes or no, not '{value}'.")
    return answer in ("yes", "true", "1")


def _text(value: object, title: str = "") -> str:
    """A header such as 2025 comes back from its cell as a float."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _texts(value: Any, title: str) -> tuple[str, ...]:
    is_list = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(map(_text, value if is_list else [value]))


def _range_of_k(value: Any, title: str) -> tuple[int, int]:
    ends = re.split("to|-|\N{EN DASH}", value) if isinstance(value, str) else value
    numbers = [_number(end) for end in ends] if isinstance(ends, Iterable) else []
    if len(numbers) != 2 or not all(number.is_integer() for number in numbers):
        raise ClusterError(f"{title} must be two whole numbers, such as 3 to 6, not {value!r}.")
    low, high = map(int, numbers)
    if not 2 <= low <= high:
        raise RangeError(f"{title} must rise from 2 or more, such as 3 to 6, not {low} to {high}.")
    return low, high


def _day(value: object, title: str) -> date:
    try:
        return date.fromisoformat(str(value).strip()[:10])
    except ValueError as error:
        raise ClusterError(f"'{value}' is not a date; write it as 2025-12-31.") from error


TEXT = ValueKind(_text)
TEXTS = ValueKind(_texts, "texts", "A,B", is_list=True)
COLUMN = ValueKind(_text, "column", "COLUMN")
COLUMN_OR_PERIOD = ValueKind(_text, "column | 'month' | 'quarter'", "COLUMN|month|quarter")
COLUMNS = ValueKind(_texts, "columns", "A,B", is_list=True)
POSITIVE = ValueKind(_positive, "number", "2")
YES_OR_NO = ValueKind(
    _yes_or_no, "bool", choices=("yes", "no"), write=lambda yes: "yes" if yes else "no"
)
# Both are written as text. Excel would make a date of 3-6, and the 1904 date system shifts dates.
RANGE_OF_K = ValueKind(
    _range_of_k, "low, high", "3-6", write=lambda ends: f"{ends[0]} to {ends[1]}"
)
DAY = ValueKind(_day, "date", "2025-12-31", write=date.isoformat)
METHOD = ValueKind(lambda name_or_clusterer, title: name_or_clusterer, "str or clusterer", "NAME")
