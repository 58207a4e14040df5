"""What kind of thing each column holds, judged by its values, its header and its neighbours."""

from typing import Literal

import numpy as np

from xlcluster.preparing.questionnaire import is_survey_weight, is_timer, questions, rating_columns
from xlcluster.preparing.whole_numbers import kind_of_whole_numbers
from xlcluster.reading.blanks import BLANKS, ZERO
from xlcluster.reading.durations import is_duration_format
from xlcluster.reading.headers import is_id_header, is_own_output
from xlcluster.reading.places import place_columns
from xlcluster.reading.table import Table, known
from xlcluster.reading.vocabulary import cell_words, mentions, words

Kind = Literal[
    "number",
    "rating",
    "duration",
    "place",
    "total",
    "date",
    "category",
    "code",
    "year",
    "flag",
    "weight",
    "timer",
    "ID",
    "text",
    "constant",
    "empty",
    "output",
]
QUANTITIES: frozenset[Kind] = frozenset({"number", "rating", "duration", "place", "total"})
CATEGORICAL: frozenset[Kind] = frozenset({"category", "code", "flag"})
YES = frozenset(cell_words("yes"))
NO = frozenset(cell_words("no"))

_ALMOST_ALL = 0.9
_MOST_WORDS_IN_A_NAME = 6
_MOST_SMALL_WORDS = 3  # in lower case, as in "Maria de la Cruz y Soto"
_FEW_LEVELS = 6
_SAMPLE_ROWS = 100


def kinds_of(table: Table) -> dict[str, Kind]:
    """Each column by itself, and then what only shows among its neighbours."""
    kinds = {name: _kind_alone(table, name) for name in table.names}
    pivoted = {name for name in kinds if table.reading.get((name, BLANKS)) == ZERO}
    numeric = [name for name in kinds if kinds[name] in ("number", "code") and name not in pivoted]
    kinds |= dict.fromkeys(rating_columns(table, numeric), "rating")
    kinds |= {name: "place" for pair in place_columns(table) for name in pair}
    for name, parts in table.sums.items():
        # A figure with just two parts, such as purchases once and by instalment, is a measure.
        is_total = len(parts) > 2 or mentions(name, "totals") or pivoted.issuperset(parts)
        if kinds[name] in ("number", "ID") and is_total:
            kinds[name] = "total"
    is_survey = bool(questions(table, kinds))
    for name, kind in kinds.items():
        if kind == "number" and is_survey_weight(table, name, is_survey):
            kinds[name] = "weight"
        elif kind in ("number", "duration") and is_survey and is_timer(name):
            kinds[name] = "timer"
    return kinds


def is_earlier_output(table: Table, name: str) -> bool:
    """A user's own Segment or Distance is not ours: ours come after a Cluster column."""
    if not is_own_output(name):
        return False
    so_far = table.names[: table.names.index(name) + 1]
    own = {words(header)[0] for header in so_far if is_own_output(header)}
    return {"cluster", "segment"} <= own or words(name)[0] == "cluster"


def _kind_alone(table: Table, name: str) -> Kind:
    if is_earlier_output(table, name):
        return "output"
    if not table.filled[name].any():
        return "empty"
    if name in table.numbers:
        return _kind_of_numbers(table, name)
    column = table.columns[name]
    if column.dtype.kind == "M":
        return "constant" if column.min().date() == column.max().date() else "date"
    return _kind_of_texts(table, name)


def _kind_of_numbers(table: Table, name: str) -> Kind:
    low, high = table.ranges[name]
    if low == high:
        return "constant"
    if is_duration_format(table.formats.get(name, "")):
        return "duration"
    values = known(table.numbers[name])
    are_whole = low.is_integer() and high.is_integer() and (values == np.floor(values)).all()
    if are_whole or is_id_header(name) or name in table.coded:
        return kind_of_whole_numbers(table, name, values)
    return "number"


def _kind_of_texts(table: Table, name: str) -> Kind:
    filled = table.filled[name]
    texts = table.columns[name].array
    texts = texts if filled.all() else texts[filled]
    distinct = texts.unique()
    if len(distinct) == 1:
        return "constant"
    if len(distinct) <= _FEW_LEVELS and {text.casefold() for text in distinct} <= YES | NO:
        return "flag"
    if len(distinct) >= _ALMOST_ALL * len(texts):
        is_sparse = len(texts) < len(table) / 2  # as under "Other (please specify)"
        sample = texts[:: len(texts) // _SAMPLE_ROWS + 1].tolist()
        return "text" if is_sparse or _is_prose(name, sample) else "ID"
    return "text" if len(distinct) >= _FEW_LEVELS and len(distinct) > len(texts) / 2 else "category"


def _is_prose(name: str, texts: list[str]) -> bool:
    """Remarks differ in every row, as names do, but must never be quoted to identify one."""
    if is_id_header(name):
        return False
    sentences = sum(
        len(parts) > _MOST_WORDS_IN_A_NAME or sum(map(str.islower, parts)) > _MOST_SMALL_WORDS
        for parts in map(str.split, texts)
    )
    return mentions(name, "remarks") or sentences > len(texts) / 2
