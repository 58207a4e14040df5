"""The one exception tree. An error holds its cause and remedies; each interface words them."""

from collections.abc import Callable
from dataclasses import dataclass

# COM passes an error cell as this plus Excel's number for the error.
COM_ERROR = 0x800A0000 - 2**32


@dataclass(frozen=True)
class Setting:
    """An option that would settle something."""

    option: str  # its Python keyword
    values: tuple[str | bool, ...] = ()  # the answers to choose among; with none, any will do
    column: str | None = None  # for an option that is set for each column
    purpose: str = ""  # what follows the remedy, such as "to choose some"


# How an interface tells its user to make a setting, or "" if it does not offer that option.
Wording = Callable[[Setting], str]


def as_keyword(setting: Setting) -> str:
    """Python's wording, such as: pass dates='dmy' or dates='mdy'."""
    answers = [{setting.column: value} if setting.column else value for value in setting.values]
    keywords = [f"{setting.option}={answer!r}" for answer in answers]
    return f"pass {' or '.join(keywords) or f'the keyword {setting.option}'}"


def no_setting(setting: Setting) -> str:
    """The wording of formulas, which take no options."""
    return ""


def remedy_text(remedy: str | Setting, wording: Wording) -> str:
    if isinstance(remedy, str):
        return remedy
    return f"{text} {remedy.purpose}".rstrip() if (text := wording(remedy)) else ""


class ClusterError(ValueError):
    """The input or the request cannot be answered. A formula shows #VALUE!.

    Its message is one sentence: the cause, then each remedy. Where no option is a remedy, the
    cause may be the whole sentence.
    """

    def __init__(self, cause: str, *remedies: str | Setting) -> None:
        super().__init__(cause, *remedies)
        self.cause = cause
        self.remedies = remedies

    def __str__(self) -> str:
        return self.worded(as_keyword)

    def worded(self, wording: Wording) -> str:
        if not self.remedies:
            return self.cause
        advice = ", or ".join(filter(None, (remedy_text(each, wording) for each in self.remedies)))
        return f"{self.cause}; {advice}." if advice else f"{self.cause}."

    @property
    def settings(self) -> list[Setting]:
        return [remedy for remedy in self.remedies if isinstance(remedy, Setting)]

    def is_settled_by(self, option: str) -> bool:
        return any(setting.option == option for setting in self.settings)


class RangeError(ClusterError):
    """A number is out of range, or the work is past a stated limit. A formula shows #NUM!."""
