"""How to say that a segment gives an answer or is in a category: "not cheap", "in Germany"."""

import re
from dataclasses import replace

from xlcluster.preparing.roles import NO, YES
from xlcluster.segmenting.explaining import english
from xlcluster.segmenting.explaining.headers import LONGEST, LONGEST_IN_FULL, Label
from xlcluster.segmenting.explaining.nouns import RESPONDENT
from xlcluster.segmenting.explaining.phrases import Phrase, Scale, between, quoted
from xlcluster.segmenting.explaining.profile import FeatureProfile, Profile
from xlcluster.wording import shortened

FEWEST_ADJECTIVES = 3  # among yes/no columns, for the rest to be taken as adjectives too
SPEAKS_FOR_ITSELF = 10  # letters in a level
_QUESTION = re.compile(r"(?:do|does|did|are|would|will|can|have) (?:you|they|the) ")
_VERB = re.compile(r"(uses|owns|wants|likes|buys|needs|prefers|reads|pays|works|lives) (.+)")
_COMPASS = re.compile(r"((north|south)[ -]?)?(east|west)?|midwest", re.IGNORECASE)


def answer_scale(trait: FeatureProfile, profile: Profile, in_full: bool = False) -> Scale:
    """The phrases for lacking and for having a level: for a name, or `in_full` for a sentence."""
    label = replace(trait.label, text=trait.label.full_text) if in_full else trait.label
    level = shortened(str(trait.feature.level), LONGEST_IN_FULL if in_full else LONGEST)
    if level.casefold() in YES | NO and not level.isdecimal():
        scale = _yes_no_scale(label, profile)
        return scale if level.casefold() in YES else scale.reversed
    phrase = _personal_phrase(label, level) or _level_phrase(label, level)
    if phrase.is_answer:
        return Scale(phrase._replace(modifier=f"not {phrase.modifier}"), phrase)
    opposite = {"in": "outside", "no": "with"}.get(phrase.modifier, "not")
    return Scale(Phrase(opposite, phrase.subject), phrase)


def is_negative(trait: FeatureProfile) -> bool:
    """Whether the level is a denial, whose absence would be a double negative."""
    first_word = str(trait.feature.level).casefold().partition(" ")[0]
    return first_word in {"none", "not", "never", "without"} | NO and not first_word.isdecimal()


def _yes_no_scale(label: Label, profile: Profile) -> Scale:
    text = re.sub(r" (?:flag|yn)$", "", label.text)
    first, *_ = words = text.lower().split()
    is_question = label.is_question and not _VERB.fullmatch(text)
    if is_question or _QUESTION.match(text) or first in ("i", "we", "no", "not", "non", "never"):
        return _answers("no to", "yes to", text)
    if verb := _VERB.fullmatch(text):
        return between(f"do not {verb[1][:-1]}", verb[1][:-1], verb[2])
    if first in ("has", "have") and len(words) > 1:
        return between("no", "with", re.sub(r"^\w+ (?:an? )?", "", text))
    if words[-1] in english.PERSONS:
        return _persons_scale(f"{text}s")
    if len(words) == 1 and _has_a_list_of_adjectives(profile):
        # Respondents who tick "greasy" are not greasy themselves.
        return _answers("not", "", text) if profile.noun == RESPONDENT else between("not", "", text)
    is_participle = first.endswith("ed") and english.is_adjective(first)
    if is_participle or english.is_adjective(words[-1]):
        return between("not", "", text)
    return between("no", "with", text)


def _answers(low: str, high: str, text: str) -> Scale:
    return Scale(*(Phrase(modifier, quoted(text), is_answer=True) for modifier in (low, high)))


def _persons_scale(persons: str) -> Scale:
    these = Phrase("", persons, is_who=True)
    if persons.startswith("active "):
        return Scale(these._replace(subject=f"in{persons}"), these)
    if " " not in persons:
        return Scale(these._replace(subject=f"non-{persons}"), these)
    return Scale(Phrase("not", persons), these)


def _has_a_list_of_adjectives(profile: Profile) -> bool:
    """In a list such as "cheap, tasty, healthy", an unknown word is an adjective too."""
    flags = [trait.label.head for trait in profile.traits if trait.kind == "flag"]
    adjectives = sum(map(english.is_adjective, flags))
    return adjectives >= max(FEWEST_ADJECTIVES, len(flags) / 3)


def _personal_phrase(label: Label, level: str) -> Phrase | None:
    """For a column that says who or where someone is."""
    words = set(label.words)
    if words & english.BIRTH and _is_code(level):
        return Phrase("", f"born in {'the ' if level.endswith('s') else ''}{level}", is_who=True)
    if words & english.AGE and _is_code(level):
        return Phrase("", f"aged {level}", is_who=True)
    if words & english.PLACES and level[0].isalpha():
        is_kind_of_place = level.lower() in english.ADJECTIVES  # such as Rural
        return Phrase("", level.lower(), is_who=True) if is_kind_of_place else Phrase("in", level)
    return Phrase("in", f"the {level}") if _COMPASS.fullmatch(level) else None


def _level_phrase(label: Label, level: str) -> Phrase:
    words = set(label.words)
    is_personal = bool(words & english.SELF_EVIDENT)
    if label.is_question and not is_personal:  # "Never" says nothing without its question
        return Phrase(f"{quoted(level)} to", quoted(label.text), is_answer=True)
    if _is_code(level):
        return Phrase("", f"{label.text} {level}")
    level = _inside_a_sentence(level.replace("_", " "), is_personal or "_" in level)
    column = " ".join(word for word in label.text.split() if word not in english.KIND_WORDS)
    if level.casefold() == "none":
        return Phrase("no", column)
    if level.casefold() in english.GRADES:
        return Phrase("", f"{level.lower()} {label.text}")
    if level.casefold().startswith("no "):
        return Phrase("no", level[len("no ") :].lower())
    if level.casefold() in english.PERSONS:
        return Phrase("", f"{level.lower()}s", is_who=True)
    repeats_column = bool(words & set(level.casefold().split()))
    if is_personal or repeats_column or words & english.NAMED_THINGS or not column:
        return Phrase("", level, is_who=is_personal)
    if len(column.split()) > 2:
        return Phrase("", level if len(level) >= SPEAKS_FOR_ITSELF else f"{label.text}: {level}")
    return Phrase("", f"{level} {column}")


def _is_code(level: str) -> bool:
    """Such as "B" or "18-24", which needs its column's name."""
    return len(level) <= 2 or not level[0].isalpha()


def _inside_a_sentence(level: str, is_common_noun: bool) -> str:
    """A lone capitalised word may be a name, but "Fiber optic" is plainly not one."""
    if is_common_noun:
        return " ".join(word if word.isupper() else word.lower() for word in level.split())
    is_sentence_case = level[1:].islower() and not level.isalpha()
    return level.lower() if is_sentence_case else level
