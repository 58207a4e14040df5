"""Texts such as 1.234 and 01/02/2024 read two ways. This decides which, or asks."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import NDArray

from xlcluster.arrays import Mask
from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, Setting
from xlcluster.options import Options

_MEANINGS = {
    ".": "the point as the decimal mark",
    ",": "the comma as the decimal mark",
    "dmy": "the day first",
    "mdy": "the month first",
    "ymd": "the year first",
}
_NEARLY_ALL = 0.9
_OTHER_COLUMNS = "other columns are written so"
_OPPOSITES = {".": ",", ",": ".", "dmy": "mdy", "mdy": "dmy", "ymd": "dmy"}


@dataclass(frozen=True)
class ParseCandidates:
    """A column's texts as numbers or dates, under each convention: "." and ",", or dmy and mdy."""

    values: Mapping[str, NDArray[Any]]
    doubtful: str | None = None  # one text on which the conventions disagree
    shown: str | None = None  # the convention that the column's other texts prove
    likely: str | None = None  # the one that they merely suggest
    format: str | None = None  # the Excel number format that the typing implies
    units: tuple[str, ...] = ()  # the currencies or units typed beside the numbers
    percents: Mask | None = None  # the texts with a percent sign
    estimates: Mask | None = None  # those such as 30+ and 3-5

    @property
    def likeliest(self) -> NDArray[Any]:
        """The values, for what must be judged before the convention is settled."""
        return self.values.get(self.shown or self.likely or "", next(iter(self.values.values())))

    @property
    def option(self) -> str:
        """The option that states the convention, and the topic under which it is saved."""
        return "dates" if "dmy" in self.values else "decimal"


class Convention(NamedTuple):
    name: str
    evidence: str = ""  # given where it was neither proved nor stated


def prevailing(votes: Mapping[str, int]) -> str | None:
    """The convention with nearly all the votes: one slip of the hand does not unsettle a column."""
    total = sum(votes.values())
    most = max(votes, key=votes.__getitem__)
    return most if total and votes[most] >= _NEARLY_ALL * total else None


def settle(
    candidates: ParseCandidates,
    options: Options,
    saved: str | None,
    elsewhere: Collection[str | None],
    delimiter: str,
) -> Convention | None:
    """Choose a convention by the strongest evidence. `elsewhere` is what other columns show."""
    if candidates.doubtful is None:
        return Convention(next(iter(candidates.values)))
    others = [name for name in candidates.values if name in elsewhere]
    # Dates that look like yy/mm/dd follow no other column's order.
    shown_elsewhere = others[0] if len(others) == 1 and candidates.likely != "ymd" else None
    # Excel separates with semicolons only where the decimal mark is a comma and the day comes
    # first. Other programs do so anywhere, so 1.234 stays in doubt.
    european = delimiter == ";"
    semicolons = "semicolons separate the fields"
    evidence: tuple[tuple[str | None, str], ...] = (
        (candidates.shown, ""),
        (getattr(options, candidates.option), ""),
        (shown_elsewhere, _OTHER_COLUMNS),
        (saved, ""),
        ("." if delimiter in (",", " ") else None, ""),
        (candidates.likely, "that fits the rest of the column"),
        ("," if european and "," in candidates.doubtful else None, semicolons),
        ("dmy" if european else None, semicolons),
    )
    for name, why in evidence:
        if name and name in candidates.values:
            return Convention(name, why)
    return None


def assumed(column: str, candidates: ParseCandidates, convention: Convention) -> Assumption:
    other = _OPPOSITES[convention.name]
    return Assumption(
        f"In '{column}', {candidates.doubtful} is read with {_MEANINGS[convention.name]}",
        convention.evidence,
        f"read it with {_MEANINGS[other]}",
        Setting(candidates.option, (other,)),
        share=0.0 if convention.evidence == _OTHER_COLUMNS else 1.0,  # that is as good as proof
        columns=(column,),
        topic=f"{convention.name} as {convention.evidence}",
    )


def how_to_settle(column: str, candidates: ParseCandidates) -> ClusterError:
    if candidates.option == "dates":
        return ClusterError(
            f"In column '{column}', {candidates.doubtful} could have the day or the month first",
            Setting("dates", ("dmy", "mdy")),
            "store the cells as dates",
        )
    return ClusterError(
        f"In column '{column}', {candidates.doubtful} could have decimals or thousands",
        Setting("decimal", (".", ","), purpose="as the decimal mark"),
        "store the cells as numbers",
    )
