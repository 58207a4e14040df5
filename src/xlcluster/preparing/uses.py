"""What each column is for, unless the user says: clustered on, described, or ignored."""

from typing import NamedTuple

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.options import Use
from xlcluster.preparing.distribution import Distribution
from xlcluster.preparing.features import bulk
from xlcluster.preparing.questionnaire import questions
from xlcluster.preparing.roles import Kind, kinds_of
from xlcluster.reading.headers import is_id_header
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import mentions
from xlcluster.wording import percent, quoted_list

_TAKES_OVER = "would take over the distances, so it only describes the segments."
_BY_KIND: dict[Kind, tuple[Use, str]] = {
    "number": ("use", "A measure."),
    "rating": ("use", "A rating."),
    "duration": ("use", "A length of time."),
    "place": ("use", "Half of a place."),
    "date": ("use", "A date."),
    "total": ("describe only", "The sum of other columns, which would then count twice."),
    "category": ("describe only", f"A category {_TAKES_OVER}"),
    "code": ("describe only", f"These numbers are codes, not amounts. A code {_TAKES_OVER}"),
    "year": ("describe only", f"A calendar year {_TAKES_OVER}"),
    "flag": ("describe only", f"A yes/no flag {_TAKES_OVER}"),
    "weight": ("ignore", "A survey's weight, which is not an answer."),
    "timer": ("ignore", "A survey's timer, which is not an answer."),
    "ID": ("ignore", "It identifies rows, and says nothing about how alike they are."),
    "text": ("ignore", "Free text, with too many different values to count."),
    "constant": ("ignore", "It is the same in every row."),
    "empty": ("ignore", "It has no values."),
    "output": ("ignore", "The result of an earlier clustering, which would only repeat itself."),
}
_SPARSE = 0.5  # a column filled less than this, and far less than the other measures
_FAR_LESS = 0.6
_SAMPLE_ROWS = 200


class DefaultUse(NamedTuple):
    kind: Kind
    use: Use
    reason: str
    assumption: Assumption | None = None  # where the user might well have expected otherwise


def default_uses(table: Table) -> dict[str, DefaultUse]:
    kinds = kinds_of(table)
    asked = questions(table, kinds)
    filled = {name: np.count_nonzero(rows) / len(table) for name, rows in table.filled.items()}
    of_measures = sorted(filled[name] for name, kind in kinds.items() if _BY_KIND[kind][0] == "use")
    usually_filled = of_measures[len(of_measures) // 2] if of_measures else 0.0
    survey = Assumption(
        f"The segments are found from the answers in {quoted_list(asked)}",
        "these make up a questionnaire",
        "use other columns",
        Setting("columns"),
    )

    def default_use(name: str, kind: Kind) -> DefaultUse:
        use, reason = _BY_KIND[kind]
        if name in asked:
            return DefaultUse(
                kind, "use", reason if use == "use" else "One of a set of questions.", survey
            )
        if use != "use":
            return DefaultUse(kind, use, reason, _assumption(table, name, kind))
        if asked and (kind in ("date", "place") or mentions(name, "demographics")):
            return DefaultUse(kind, "describe only", "It describes who answered the questions.")
        if kind == "date" and mentions(name, "housekeeping"):
            return DefaultUse(kind, "describe only", "It says when the record was last touched.")
        if filled[name] <= _SPARSE and filled[name] < _FAR_LESS * usually_filled:
            blank = f"Blank in {percent(1 - filled[name])} of rows"
            left_out = _not_clustered(name, f"it is {blank.lower()}")
            return DefaultUse(kind, "describe only", f"{blank}: too many to fill in.", left_out)
        if kind == "number" and _is_nearly_constant(table.numbers[name]):
            return DefaultUse(kind, "describe only", "Nearly every row has the same value.")
        return DefaultUse(kind, use, reason)

    return {name: default_use(name, kind) for name, kind in kinds.items()}


def _is_nearly_constant(values: Floats) -> bool:
    sample = values[:: len(values) // _SAMPLE_ROWS + 1]
    if len(np.unique(sample)) > _SAMPLE_ROWS / 4:  # which spares sorting them all
        return False
    low, high = bulk(Distribution.of(values))
    return low == high


def _assumption(table: Table, name: str, kind: Kind) -> Assumption | None:
    if kind == "total":
        return _not_clustered(name, f"it is the sum of {quoted_list(table.sums[name])}")
    if kind == "timer":
        return _not_clustered(name, "it times the survey")
    if kind == "weight":
        return Assumption(
            f"'{name}' is left out, and every row counts once",
            "it looks like a survey's weight",
            "weigh the rows by it",
            Setting("row_weight", (name,)),
            share=1.0,
        )
    is_headed_so = is_id_header(name) or mentions(name, "postcodes", "long_numbers", "numbering")
    is_evident = is_headed_so or name in table.coded or name == table.names[0]
    if kind == "ID" and name in table.numbers and not is_evident:
        return _not_clustered(name, "its numbers look like identifiers")
    is_evident |= mentions(name, "codes", "codes_alone")
    if kind == "code" and not is_evident and table.ranges[name][1] > 2:
        return _not_clustered(name, "its few numbers look like codes")
    return None


def _not_clustered(name: str, evidence: str) -> Assumption:
    setting = Setting("use", ("use",), name)
    return Assumption(f"'{name}' is not clustered on", evidence, "use it", setting, share=1.0)
