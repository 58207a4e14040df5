"""The one record of what was decided about the input, for every interface to show."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from xlcluster.errors import Setting, Wording, as_keyword, remedy_text
from xlcluster.wording import quoted_list

NOTABLE_SHARE = 0.05


@dataclass(frozen=True)
class Assumption:
    """Reads as: "{decided}, as {evidence}. To {alternative}, {the setting}."."""

    decided: str  # "Blanks in 'Towels' count as 0"
    evidence: str = ""  # "each row adds up to 'Grand Total' without them"
    alternative: str = ""  # "take them as unknown"
    setting: Setting | None = None  # that picks the alternative
    share: float = 0.0  # of the rows, the money or a used column that it touches
    columns: tuple[str, ...] = ()  # if it is only about these
    topic: str = ""  # shared by those that say the same of different columns

    def __str__(self) -> str:
        return self.worded(as_keyword)

    def worded(self, wording: Wording) -> str:
        sentence = f"{self.decided}, as {self.evidence}." if self.evidence else f"{self.decided}."
        remedy = remedy_text(self.setting, wording) if self.setting else ""
        return f"{sentence} To {self.alternative}, {remedy}." if remedy else sentence

    @property
    def is_notable(self) -> bool:
        """Whether it touches enough of the data to stand beside the answer."""
        return self.share > NOTABLE_SHARE


def in_proportion(assumptions: Iterable[Assumption], unused: Collection[str]) -> list[Assumption]:
    """With those about unused columns no longer notable, and each topic said once."""
    by_topic: dict[object, list[Assumption]] = {}
    for index, each in enumerate(assumptions):
        if each.columns and all(column in unused for column in each.columns):
            each = replace(each, share=0.0)
        by_topic.setdefault(each.topic or index, []).append(each)
    return [_together(alike) for alike in by_topic.values()]


def _together(alike: list[Assumption]) -> Assumption:
    first, *others = sorted(alike, key=lambda each: -each.share)
    if not others:
        return first
    columns = [column for each in others for column in each.columns]
    likewise = f"{first.decided} (and likewise in {quoted_list(columns)})"
    return replace(first, decided=likewise, columns=(*first.columns, *columns))
