"""Looks up headers and cells in vocabulary.toml."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LISTS = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))


def words(name: str) -> list[str]:
    """The lower-case words of a name, whether spaced, camelCase or snake_case."""
    return re.findall(r"[^\W\d_]+|\d+", _WORD_BREAK.sub(" ", name).lower())


def is_plural(word: str) -> bool:
    return len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """Without letter case, accents or punctuation, which people type in many ways."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    letters = "".join(each for each in decomposed if not unicodedata.combining(each))
    return re.sub(r"[\W_]+", " ", letters).strip() or text


@lru_cache(maxsize=16_384)
def mentions(header: str, *topics: str) -> bool:
    """Whether a header has a word of any of these topics."""
    phrase = _phrase(header)
    return any(_terms(topic).occur_in(phrase) for topic in topics)


def header_words(topic: str) -> list[str]:
    """A topic's words, as written in the vocabulary."""
    terms: list[str] = _LISTS["headers"][topic].split()
    return terms


def cell_words(topic: str) -> list[str]:
    """What a whole cell may say, as written in the vocabulary."""
    return _entries(_LISTS["cells"][topic])


def says(cell: str, *topics: str) -> bool:
    """Whether a whole cell is an entry of any of these topics."""
    return any(folded(cell) in _folded_cell_words(topic) for topic in topics)


@cache
def scales() -> dict[str, dict[str, int]]:
    """Each worded scale's answers, folded, with their steps from -3 to 3."""
    listed = dict(_LISTS["scales"])
    neutral = dict.fromkeys(map(folded, _entries(listed.pop("neutral")[0])), 0)
    return {
        scale: neutral
        | {folded(answer): step for step, text in enumerate(steps, -3) for answer in _entries(text)}
        for scale, steps in listed.items()
    }


class _Terms(NamedTuple):
    whole_words: frozenset[str]
    fragments: list[str]  # with a space wherever a word must begin or end

    def occur_in(self, phrase: str) -> bool:
        return not self.whole_words.isdisjoint(phrase.split()) or any(
            fragment in phrase for fragment in self.fragments
        )


@cache
def _terms(topic: str) -> _Terms:
    terms = header_words(topic)
    fragments = [
        ("" if term.startswith("*") else " ") + folded(term) + ("" if term.endswith("*") else " ")
        for term in terms
        if not term.isalpha()
    ]
    return _Terms(frozenset(folded(term) for term in terms if term.isalpha()), fragments)


@lru_cache(maxsize=4096)
def _phrase(header: str) -> str:
    return f" {folded(' '.join(words(header)))} "


@cache
def _folded_cell_words(topic: str) -> frozenset[str]:
    return frozenset(map(folded, cell_words(topic)))


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",")]
