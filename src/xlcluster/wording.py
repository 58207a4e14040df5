"""Numbers and lists as they read in a sentence."""

import re
from collections.abc import Callable, Iterable
from math import floor, inf, isfinite, log10, nextafter

_CURRENCY = re.compile(r"[$€£¥₹₨]|\bRs\b\.?")
_SMALLEST_IN_FULL, _LARGEST_IN_FULL = 1e-6, 1e15  # others are written with an exponent


def currency_in(text: str) -> str:
    """The currency sign in a number format or a header, or ""."""
    # In a format, [$€-407] is a euro sign with a locale, and [$-409] a locale alone.
    if not (match := _CURRENCY.search(text.replace("[$", "["))):
        return ""
    return f"{match[0]} " if match[0].startswith("Rs") else match[0]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], most: int = 6) -> str:
    """As in "A, B and C", or "A, B and 4 more" if there are over `most`."""
    names = list(items)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} and {names[-1]}"


def quoted_list(names: Iterable[str], most: int = 4) -> str:
    return listed((f"'{name}'" for name in names), most)


def numbered_if_taken(name: str, is_taken: Callable[[str], bool]) -> str:
    """The first of "Name", "Name (2)", "Name (3)"... that is free."""
    candidate, number = name, 1
    while is_taken(candidate):
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def unused_name(name: str, taken: Iterable[str]) -> str:
    """Numbered if it is among these in any letter case, as Excel compares headers and sheets."""
    keys = {each.casefold() for each in taken}
    return numbered_if_taken(name, lambda candidate: candidate.casefold() in keys)


def decimals_for(value: float, digits: int = 3) -> int:
    """The decimal places that show `digits` significant digits."""
    return max(0, digits - 1 - floor(log10(abs(value)))) if value and isfinite(value) else 0


def format_number(value: float, number_format: str = "", digits: int = 3) -> str:
    """A number with no more digits than a reader wants, in its cells' currency or as a percent."""
    if "%" in number_format:
        return f"{format_number(100 * value, digits=digits)}%"
    if value and not _SMALLEST_IN_FULL <= abs(value) < _LARGEST_IN_FULL:
        return f"{value:.{digits}g}"
    size = nextafter(abs(value), inf)  # so that halves go up, as in the cells beside the sentence
    text = f"{size:,.{decimals_for(value, digits)}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    sign = "-" if value < 0 else ""
    return f"{sign}{currency_in(number_format)}{text}"


def percent(share: float) -> str:
    """A share in whole percents that never rounds to none or all."""
    if 0 < share < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share + 1e-9:.0%}"  # halves go up, as in Excel


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def printable(text: str) -> str:
    """Without the control characters that would break a picture or command a terminal."""
    return "".join(char if char.isprintable() else " " for char in text)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
