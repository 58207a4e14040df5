"""Two phrases as one name: "high web and store purchases", "newer, low charges"."""

import re

from xlcluster.segmenting.explaining.phrases import Phrase

_HEDGES = ("", "mostly", "often")  # from the surest
_DENIAL = re.compile(r"(do )?not?\b")
_FIRST_LETTER = re.compile(r"^\N{LEFT SINGLE QUOTATION MARK}?.")


def joined(*phrases: Phrase) -> str:
    """Who they are comes first; what they lack, and what is middling, come last."""
    first, *rest = sorted(phrases, key=_position)
    name = _pair(first, rest[0]) if rest else str(first)
    return _FIRST_LETTER.sub(lambda match: match[0].upper(), name)


def _position(phrase: Phrase) -> tuple[bool, bool, bool]:
    return not phrase.is_who, phrase.modifier.startswith("mid"), _is_denial(phrase)


def _pair(first: Phrase, second: Phrase) -> str:
    if first.modifier == second.modifier and first.subject and second.subject:
        return _under_one_modifier(first, second)
    are_people = first.is_who and str(first) == first.subject and first.subject.endswith("s")
    if are_people and second.modifier in ("with", "in") and not second.hedge:
        return f"{first} {second}"  # "students with garden"
    if second.modifier == f"do not {first.modifier}":
        second = second._replace(modifier="not")  # "use the app, not the shop"
    return f"{first}, {second}"


def _under_one_modifier(first: Phrase, second: Phrase) -> str:
    hedge = max(first.hedge, second.hedge, key=_HEDGES.index)
    if first.modifier == "not" and not hedge:
        return f"neither {first.subject} nor {second.subject}"
    if not first.modifier and (first.is_who or " " in first.subject + second.subject):
        both = f"{first.subject}, {second.subject}"
    else:
        conjunction = "or" if _is_denial(first) else "and"
        both = _coordinated(first.subject.split(), second.subject.split(), conjunction)
    return str(Phrase(first.modifier, both, hedge=hedge))


def _coordinated(first: list[str], second: list[str], conjunction: str) -> str:
    """Without the words that both have: "web and store purchases", "petal length and width"."""
    if min(len(first), len(second)) > 1 and all(map(str.isalpha, first + second)):
        if first[1:] == second[1:]:
            first = first[:1]
        elif first[:-1] == second[:-1]:
            second = second[-1:]
    return " ".join([*first, conjunction, *second])


def _is_denial(phrase: Phrase) -> bool:
    return bool(_DENIAL.match(phrase.modifier))
