"""How to say that a segment is low or high in a measure: "few orders", "long-standing"."""

import re
from typing import NamedTuple

from xlcluster.reading.vocabulary import is_plural
from xlcluster.segmenting.explaining import english
from xlcluster.segmenting.explaining.headers import SHORTEST_QUESTION, Label
from xlcluster.segmenting.explaining.profile import FeatureProfile, Profile

SMALL_COUNT = 3  # up to this, "many" would overstate
LARGE_COUNT = 50  # beyond this, a plural such as Books may well be money
TOP_SCORE = 5  # a recency up to this is a score, and no number of days
_TENURE = re.compile(
    r"(\w+ )?(tenure|seniority)( \w+)?|(account|membership) (age|length)|betriebszugehörigkeit"
    r"|antigüedad|ancienneté|(days|weeks|months|years) (at|with|as|on|of) (a |the )?"
    r"(company|firm|bank|us|customer|client|member|book|service|membership)"
)
_TIME_SINCE = re.compile(r"(?:time|days|weeks|months|years) since (.+)")
_LAST_EVENT = re.compile(r"(?:date (?:of )?)?(?:last|latest) (.+?)(?: date| at| on)?")
_PAST_EVENTS = {"seen": "visit", "active": "activity", "ordered": "order", "visited": "visit"}


class Phrase(NamedTuple):
    """Two phrases with one modifier share it: "high" with "revenue and margin"."""

    modifier: str
    subject: str = ""
    is_who: bool = False  # says who they are, and so opens a name
    is_answer: bool = False  # is what they say, and not what they are
    hedge: str = ""  # "mostly" or "often"

    def __str__(self) -> str:
        return " ".join(filter(None, (self.hedge, self.modifier, self.subject)))


class Scale(NamedTuple):
    low: Phrase
    high: Phrase

    @property
    def reversed(self) -> "Scale":
        return Scale(self.high, self.low)


def between(low: str, high: str, subject: str = "", is_who: bool = False) -> Scale:
    return Scale(Phrase(low, subject, is_who), Phrase(high, subject, is_who))


def quoted(text: str) -> str:
    """In single quotes, as a sentence puts the whole name in double ones."""
    return f"\N{LEFT SINGLE QUOTATION MARK}{text}\N{RIGHT SINGLE QUOTATION MARK}"


AGE = between("younger", "older", is_who=True)
TENURE = between("newer", "long-standing", is_who=True)


def scale_of(trait: FeatureProfile, profile: Profile, label: Label | None = None) -> Scale:
    """The words for each end of a measure, under its own label or a family's."""
    label = label or trait.label
    if trait.kind == "rating":
        return _rating_scale(label)
    if scale := _time_scale(trait, label) or _compass_scale(label):
        return scale
    if label.is_question:
        return _rating_scale(label)
    if goods := spent_on(trait, profile):
        return between("low spend on", "high spend on", goods)
    if _is_count(trait, label) and trait not in profile.money:
        modifiers = ("few", "many") if max(trait.medians) > SMALL_COUNT else ("fewer", "more")
        return between(*modifiers, label.text)
    if trait.kind == "duration" or label.head in english.LONG_THINGS:
        return between("short", "long", label.text)
    if label.head in english.LARGE_THINGS:
        return between("small", "large", label.text)
    return between("low", "high", _quoted_if_graded(label))


def spent_on(trait: FeatureProfile, profile: Profile) -> str:
    """The goods, for one of several columns that split a row's spending; else ""."""
    if not profile.noun.spends or trait not in profile.parts_of_value:
        return ""
    words = [word for word in trait.label.text.split() if word not in {*english.SPENDING, "on"}]
    is_goods = all(word.isalpha() or word == "&" for word in words) and not (
        (english.MONEY | english.PERIODS) & set(words)
    )
    return " ".join(words) if is_goods else ""


def measure_name(trait: FeatureProfile, profile: Profile) -> str:
    """A column of numbers as a sentence names it, such as "spend on wine"."""
    goods = spent_on(trait, profile)
    return f"spend on {goods}" if goods else trait.label.full_text


def _rating_scale(label: Label) -> Scale:
    if english.JUDGEMENTS & set(label.words) and not label.is_question:
        return between("low", "high", label.text)
    is_statement = len(label.words) >= SHORTEST_QUESTION or label.words[0] in (
        "i",
        "we",
        "my",
        *english.OPINION_VERBS,
    )
    return between("low on", "high on", _quoted_if_graded(label, is_statement))


def _quoted_if_graded(label: Label, always: bool = False) -> str:
    """Without its quotes, "high on low price" would seem to contradict itself."""
    return quoted(label.text) if always or label.words[0] in ("high", "low") else label.text


def _time_scale(trait: FeatureProfile, label: Label) -> Scale | None:
    words, since = set(label.words), _TIME_SINCE.fullmatch(label.text)
    if _TENURE.fullmatch(label.text):
        return TENURE
    if words & english.AGE and words <= english.AGE | english.MEMBERS | {"years"}:
        return AGE
    if "recency" in words and words <= {"recency", "days", "in"} and max(trait.means) > TOP_SCORE:
        return between("recently active", "not recently active")
    if not (since or trait.feature.since or trait.kind == "year"):
        return None
    event = since[1] if since else label.text
    last = _LAST_EVENT.fullmatch(event)
    if words & english.BIRTH:
        scale = AGE
    elif words & {*english.JOINING, "first"} or words - {"date", "since"} <= english.MEMBERS:
        scale = TENURE if words != {"date"} else between("later", "earlier", "dates")
    elif last or since:
        event = last[1] if last else event
        scale = between("recent", "no recent", _PAST_EVENTS.get(event, event))
    else:
        scale = between("later", "earlier", label.text)
    return scale.reversed if trait.kind == "year" else scale  # the others count time since


def _compass_scale(label: Label) -> Scale | None:
    if {"latitude", "lat"} & set(label.words):
        return Scale(Phrase("further", "south"), Phrase("further", "north"))
    if {"longitude", "lon", "lng"} & set(label.words):
        return Scale(Phrase("further", "west"), Phrase("further", "east"))
    return None


def _is_count(trait: FeatureProfile, label: Label) -> bool:
    if label.is_count:
        return any(map(is_plural, label.words)) or label.head in english.COUNTED
    if "%" in trait.number_format or label.unit or label.head in english.MONEY - {"purchases"}:
        return False
    is_small_and_whole = max(trait.medians) <= LARGE_COUNT and not (trait.totals % 1).any()
    return label.head in english.COUNTED or (is_plural(label.head) and is_small_and_whole)
