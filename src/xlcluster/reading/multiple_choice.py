"""Gives each option of a select-all question a column of ticks, where one cell lists them all."""

import re
from collections import Counter
from dataclasses import replace

import pandas as pd

from xlcluster.assumptions import Assumption
from xlcluster.reading.draft import Context
from xlcluster.reading.headers import is_question_header
from xlcluster.reading.table import Table
from xlcluster.wording import counted

OPTIONS = "options"  # the saved topic: the options, a line each

_SEPARATOR = re.compile(r"(?:[;|]|, )(?![^(]*\))")  # but not within "(bus, train)"
_FEWEST_OPTIONS, _MOST_OPTIONS = 3, 15
_SAMPLE_ROWS = 2000
_LEAST_CHOSEN = 0.03  # of those who answered; rarer ones were typed under "Other"
_LEAST_COVERED = 0.85  # of all choices, by the options


def split_multiple_choices(table: Table, context: Context) -> Table:
    for name, column in table.columns.items():
        if saved := context.saved_reading(name, OPTIONS):
            table = _with_ticks(table, name, saved.splitlines())
        elif is_question_header(name) and column.dtype.kind == "O":
            answers = column.iloc[:: len(column) // _SAMPLE_ROWS + 1].value_counts()
            if options := _options_in(answers):
                table = _with_ticks(table, name, options)
    return table


def _choices(answer: str) -> set[str]:
    return {" ".join(choice.split()) for choice in _SEPARATOR.split(answer)} - {""}


def _options_in(answers: "pd.Series") -> list[str]:
    """The options, if a few recur in more combinations than there are options."""
    chosen = Counter[str]()
    for answer, count in answers.items():
        chosen.update(dict.fromkeys(_choices(str(answer)), count))
    least = max(2, _LEAST_CHOSEN * answers.sum())
    options = sorted(option for option, count in chosen.items() if count >= least)
    combinations = sum(len(_choices(str(answer)) & set(options)) > 1 for answer in answers.index)
    is_covered = sum(chosen[option] for option in options) >= _LEAST_COVERED * chosen.total()
    # "Yes, often" and "No, never" have commas too, but each part has only one or two partners.
    is_combined = _FEWEST_OPTIONS <= len(options) <= min(combinations, _MOST_OPTIONS)
    stand_alone = sum(option in answers.index for option in options) >= 2
    return options if is_covered and is_combined and stand_alone else []


def _with_ticks(table: Table, name: str, options: list[str]) -> Table:
    column = table.frame[name]
    choices = {answer: _choices(str(answer)) for answer in column.dropna().unique()}
    ticks = {
        f"{name} [{option}]": column.map({key: option in each for key, each in choices.items()})
        for option in options
    }
    # Our own Data sheet has them already.
    added = pd.DataFrame({key: each for key, each in ticks.items() if key not in table.names})
    position = table.grid_columns[table.names.index(name)]
    split = Assumption(
        f"'{name}' is split into {counted(len(options), 'column')} of ticks",
        "its cells list several answers",
        columns=(name,),
    )
    table = replace(
        table,
        frame=pd.concat([table.frame, added.astype(float)], axis=1),
        grid_columns=(*table.grid_columns, *[position] * added.shape[1]),
    )
    return table.remembering(OPTIONS, {name: "\n".join(options)}).assuming(split)
