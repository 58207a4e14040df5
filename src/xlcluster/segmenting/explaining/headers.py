"""Column headers as they read inside a phrase."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from xlcluster.reading.headers import is_question_header
from xlcluster.segmenting.explaining import english
from xlcluster.wording import shortened

# In letters.
LONGEST, LONGEST_IN_FULL = 40, 100
LONG_ENOUGH_TO_TRIM = 32
# In words.
SHORTEST_QUESTION, SHORTEST_SENTENCE = 4, 7
SHORTEST_SHARED_START = 3
COMMON_OPENING = 3  # headers that open with one word
_WORD_BREAK = re.compile(
    r"(?<=[a-z]{2})(?=[A-Z])|(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"  # camelCase
    r"|(?<=[A-Za-z]{3})(?=\d)|_|(?<=[A-Za-z])\.(?=[A-Za-z])|(?<=[a-z]{4})-(?=[a-z]{4})"
)
_BRACKETS = re.compile(r"\s*[(\[](.*?)[)\]]")
_QUESTION_NUMBER = re.compile(r"^Q?\d+[a-z]?(?:_\d+)?\s*[.:)-]\s+", re.IGNORECASE)
_AGGREGATE = re.compile(r"^(?:sum of|amount(?: of| spent on)?(?! (?:\w+ed|due|paid|in|per)\b)) ")
_COUNT_OF = re.compile(r"^(?:(?:number|count|no\.?|#|n) of|number|#|n) (?=\D)")
_THING_COUNT = re.compile(r"((?:.+ )?(?!total |head )[a-z]{3,}[^yhx\W]) count")  # plural in plain s
_DANGLING = re.compile(r"(?: (?:a|and|at|for|in|of|on|or|the|to|with))+$")
_OPENING_FILLER = ("of", "the", "our", "your")
_UNIT = re.compile(r"(?:in )?([km]?\s?[$€£¥₹]\s?[km]?|%|[a-z]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Label:
    text: str  # "annual income"; short enough for a segment's name
    unit: str = ""  # "k$"
    is_count: bool = False  # the header began with "Number of" or the like
    is_question: bool = False
    full_text: str = field(default="", compare=False)  # for a sentence, which has more room

    @cached_property
    def words(self) -> list[str]:
        return self.text.lower().split()

    @cached_property
    def head(self) -> str:
        """The noun that the other words describe: "years" in "working years at company"."""
        words = self.words or [""]
        ends = (index for index, word in enumerate(words) if index and word in english.PREPOSITIONS)
        return words[next(ends, len(words)) - 1]


def plain_labels(headers: list[str]) -> dict[str, Label]:
    """Short and, where the headers allow, distinct: "AnnualIncome (k$)" is "annual income"."""
    labels = [_label(_item_of(header, headers)) for header in headers]
    all_words = [label.text.split() for label in labels]
    whole = _distinct([" ".join(_without_preamble(each, all_words)) for each in all_words], headers)
    telling = [" ".join(_telling_part(text.split(), all_words)) for text in whole]
    # A question is given whole, since its answers may make no sense without its start.
    choices = zip(labels, whole, _distinct(telling, whole), strict=True)
    full = [
        _cut(text if label.is_question else part, LONGEST_IN_FULL) for label, text, part in choices
    ]
    clauses = list(map(_main_clause, telling))
    both_ends = _distinct(list(map(_without_middle, clauses)), full)
    short = _distinct([_cut(text, LONGEST) for text in clauses], both_ends)
    return {
        header: replace(label, text=text, full_text=full_text)
        for header, label, text, full_text in zip(headers, labels, short, full, strict=True)
    }


def _distinct(texts: list[str], fallbacks: list[str]) -> list[str]:
    """Each text, or its fallback where it is empty or another is the same."""
    counts = Counter(texts)
    pairs = zip(texts, fallbacks, strict=True)
    return [text if text and counts[text] == 1 else fallback for text, fallback in pairs]


def _item_of(header: str, headers: list[str]) -> str:
    """The "Price" of "What matters? [Price]", where the question has several items."""
    question, bracket, item = header.rpartition(" [")
    if not (is_question_header(question) and item.endswith("]")):
        return header
    return item[:-1] if sum(each.startswith(question + bracket) for each in headers) > 1 else header


def _label(header: str) -> Label:
    bare = _QUESTION_NUMBER.sub("", _BRACKETS.sub("", header)).strip(" ?:.") or header
    if " " not in bare and bare.count("-") > 1:
        bare = bare.replace("-", " ")
    words = _plain_words(_WORD_BREAK.sub(" ", bare).split())
    is_question = "?" in header and len(words) >= SHORTEST_QUESTION
    unit = next(filter(None, map(_unit_in, _BRACKETS.findall(header))), "")
    if len(words) > 1 and words[-1].lower() in english.UNITS and words[-1] != "G":  # as in Item G
        unit = words.pop()
    if len(words) > 2 and words[-2] == "in" and words[-1] in english.TIME_UNITS:
        *words, _, unit = words
    text = " ".join(words).removesuffix(" in")
    text = re.sub(r"^date (\w+)$", r"\1 date", text) if not text.endswith("ed") else text
    if not is_question:
        text = re.sub(r"^is (?:an? )?(?=\w)(?!the |it |this |there |your )", "", text)
    text, counts = _COUNT_OF.subn("", _AGGREGATE.sub("", text))
    if counted := _THING_COUNT.fullmatch(text):
        text, counts = counted[1].removesuffix("s") + "s", 1
    return Label(text, unit, bool(counts), is_question)


def _plain_words(words: list[str]) -> list[str]:
    """In small letters, but for acronyms and, in a sentence, names."""
    plain = list(map(_spelled_out, words))
    if len(words) >= SHORTEST_SENTENCE and 2 * sum(map(str.islower, words)) > len(words):
        pairs = zip(words[1:], plain[1:], strict=True)
        plain[1:] = [word if word.istitle() else spelled for word, spelled in pairs]
    return " ".join(plain).split()


def _spelled_out(word: str) -> str:
    lower = word.lower()
    if lower in english.ABBREVIATIONS:
        return english.ABBREVIATIONS[lower]
    for middle in range(3, len(lower) - 2):
        if lower[:middle] in english.COMMON and lower[middle:] in english.COMMON:
            return f"{lower[:middle]} {lower[middle:]}"  # as in ORDERDATE
    is_short = sum(letter.isalpha() for letter in word) <= 3 and lower not in english.SHORT_WORDS
    has_capitals = word.isupper() or word[1:] != lower[1:]
    return word if has_capitals and (is_short or lower in english.LONG_ACRONYMS) else lower


def _unit_in(brackets: str) -> str:
    if not (match := _UNIT.fullmatch(brackets.strip())):
        return ""
    unit = match[1]
    is_known = not unit.isalpha() or unit.lower() in english.UNITS | english.TIME_UNITS
    return unit if is_known else ""


def _without_preamble(words: list[str], all_words: list[list[str]]) -> list[str]:
    """Without a "total" that lengthens it, or a "product" that opens many of the headers."""
    first, *rest = words or [""]
    if not rest or rest in all_words or not rest[0].isalpha() or rest[0] in english.PREPOSITIONS:
        return words
    openings = sum(other[:1] == [first] for other in all_words)
    is_common = first in english.SUBJECTS and openings >= COMMON_OPENING
    is_padding = first == "total" and (len(rest) > 1 or rest[0] in english.COUNTED)
    return rest if is_common or is_padding else words


def _telling_part(words: list[str], all_words: list[list[str]]) -> list[str]:
    """A survey's questions all start alike, so a long one begins where it departs from the rest."""
    if len(" ".join(words)) <= LONG_ENOUGH_TO_TRIM:
        return words
    start = max((_shared_start(words, other) for other in all_words if other != words), default=0)
    rest = words[start:]
    if start < SHORTEST_SHARED_START:
        return words
    if not any(word.isalpha() for word in rest):  # a bare number keeps its noun
        return words[start - 1 :]
    while len(rest) > 1 and (rest[0] in _OPENING_FILLER or not any(map(str.isalnum, rest[0]))):
        rest = rest[1:]
    return rest


def _main_clause(text: str) -> str:
    """A long question without its lead-in, such as "generally speaking,"."""
    _, comma, rest = text.partition(", ")
    is_question = rest.partition(" ")[0] in english.QUESTION_WORDS
    return rest if len(text) > LONGEST and comma and is_question else text


def _shared_start(words: list[str], others: list[str]) -> int:
    pairs = enumerate(zip(words, others, strict=False))
    return next((index for index, (own, other) in pairs if own != other), 0)


def _without_middle(text: str) -> str:
    """For long headers that differ only at the end."""
    if len(text) <= LONGEST:
        return text
    ending = text[-LONGEST // 2 :].split(" ", 1)[-1]
    return f"{_cut(text, LONGEST // 2)} {ending}"


def _cut(text: str, length: int) -> str:
    """At the end of a word, where there is one."""
    if len(text) <= length or " " not in text[:length]:
        return shortened(text, length)
    return _DANGLING.sub("", text[:length].rpartition(" ")[0]) + "…"
