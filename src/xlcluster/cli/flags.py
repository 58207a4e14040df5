"""The flags that several commands share, and those that come from the declared options."""

import csv
from collections.abc import Callable
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

import typer

from xlcluster import option_values
from xlcluster.errors import Setting
from xlcluster.options import OPTIONS, Option, options_of

Command = TypeVar("Command", bound=Callable[..., None])

File = Annotated[Path, typer.Argument(metavar="FILE", help="A workbook or a delimited text file.")]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Where to write. By default, a free name here."),
]
Force = Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")]


def flag_of(keyword: str) -> str:
    """An option that is set for each column goes by its title: --weight, for `weights`."""
    declared = OPTIONS.get(keyword)
    name = declared.title.lower() if declared and declared.per_column else keyword
    return f"--{name.replace('_', '-')}"


def as_flag(setting: Setting) -> str:
    """The command line's wording, such as: give --dates dmy or --dates mdy."""
    flags = [_spelled(setting, value) for value in setting.values]
    return f"give {' or '.join(flags) or flag_of(setting.option)}"


def _spelled(setting: Setting, value: str | bool) -> str:
    declared = OPTIONS.get(setting.option)
    for keyword, shorthand in declared.shorthands.items() if declared else ():
        if shorthand.value == value:
            return f"{flag_of(keyword)} {_quoted(setting.column or 'COLUMN')}"
    if value is True:
        return flag_of(setting.option)
    answer = f"{setting.column}={value}" if setting.column else str(value)
    return f"{flag_of(setting.option)} {_quoted(answer)}"


def _quoted(text: str) -> str:
    return text if all(char.isalnum() or char in "_=.,-" for char in text) else f'"{text}"'


class Flag(NamedTuple):
    keyword: str
    kind: Any  # what Typer parses it as
    help: str
    metavar: str | None = None

    @property
    def usage(self) -> str:
        return f"{flag_of(self.keyword)} {self.metavar or ''}".rstrip()

    @property
    def parameter(self) -> Parameter:
        short = ["-k"] if self.keyword == "k" else []
        declared = typer.Option(flag_of(self.keyword), *short, help=self.help, metavar=self.metavar)
        annotation = Annotated[self.kind | None, declared]  # type: ignore[name-defined]
        return Parameter(self.keyword, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def adding(*added: Parameter) -> Callable[[Command], Command]:
    """Typer reads a command's signature, so put these in place of its `**keywords`."""

    def decorate(command: Command) -> Command:
        own = signature(command)
        named = [each for each in own.parameters.values() if each.kind != Parameter.VAR_KEYWORD]
        command.__signature__ = own.replace(parameters=[*named, *added])  # type: ignore[attr-defined]
        return command

    return decorate


def flags_of(declared: Option) -> list[Flag]:
    name, kind = declared.name, declared.kind
    if declared.shorthands:
        shorthands = declared.shorthands.items()
        return [Flag(keyword, list[str], each.help, "A,B") for keyword, each in shorthands]
    if declared.per_column:
        column = "[A=]" if declared.for_every_column else "A="
        return [Flag(name, list[str], declared.help, column + kind.example)]
    if kind is option_values.YES_OR_NO:
        return [Flag(name, bool, declared.help)]
    return [Flag(name, list[str] if kind.is_list else str, declared.help, kind.example)]


def option_flags(command: str) -> list[Parameter]:
    return [flag.parameter for declared in options_of(command) for flag in flags_of(declared)]


def as_keywords(typed: dict[str, Any]) -> dict[str, Any]:
    """Flags as they were typed, in the form that the Python interface takes."""
    return {
        keyword: _items(value, OPTIONS.get(keyword)) if isinstance(value, list) else value
        for keyword, value in typed.items()
        if value is not None
    }


def _items(texts: list[str], declared: Option | None) -> list[str] | dict[str, str]:
    """Comma-separated names, or COLUMN=VALUE pairs. One that holds a comma goes in quotes."""
    rows = csv.reader(texts, skipinitialspace=True)
    items = [item.strip() for row in rows for item in row if item.strip()]
    if declared and declared.per_column and not declared.shorthands:
        pairs = (item.rpartition("=") for item in items)
        return {column.strip(): value for column, _, value in pairs}
    return items
