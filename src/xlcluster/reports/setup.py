"""Setup: what was done to each column and why, and which rows were left out."""

import numpy as np

from xlcluster import option_values
from xlcluster.arrays import Mask
from xlcluster.errors import no_setting
from xlcluster.options import Option, Options
from xlcluster.preparing.choices import (
    AUTOMATIC,
    FORMAT_VERSION,
    SETTING_HEADERS,
    VERSION_TITLE,
    as_setup_cell,
    cell_of,
    setup_options,
)
from xlcluster.preparing.recipe import Decision
from xlcluster.reports import style
from xlcluster.reports.catalogue import Catalogue
from xlcluster.segmenting.explaining.redundancy import with_duplicates
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import Block, Choices, Field, Value
from xlcluster.wording import capitalised, listed, quoted_list

placeholder = Catalogue[Result]()

MOST_LISTED = 12
USED_FILL = "E0ECF7"  # not yellow, which marks the cells to type in


@placeholder("setup")
def setup(result: Result) -> Value:
    """A row for each input column: the decision, its reason, and cells to overrule it."""
    decisions = result.rows.prepared.recipe.decisions
    command = result.model.analysis.name
    fills = [USED_FILL if decision.use == "use" else None for decision in decisions]
    return Block(
        [
            Field("Column", [decision.name for decision in decisions]),
            Field("Holds", [capitalised(decision.kind) for decision in decisions]),
            Field("Decision", [_decision(decision) for decision in decisions], fills=fills),
            Field("Why", [decision.why for decision in decisions]),
            *(_choice_field(result, each) for each in setup_options(command, per_column=True)),
        ]
    )


@placeholder("setup.settings")
def settings(result: Result) -> Value:
    """A cell for each option that is not set column by column."""
    options, headers = result.finished_search.options, result.rows.table.names
    declared = setup_options(result.model.analysis.name, per_column=False)
    if result.rows.customers:
        headers = []  # those of the export are gone
    return settings_table(declared, options, [drop_down(each, headers) for each in declared])


def settings_table(
    declared: list[Option],
    chosen: Options,
    drop_downs: list[Choices | None],
    fills: list[str | None] | None = None,
) -> Block:
    """A row for each option, and then the sheet's format version."""
    title, choice, meaning = SETTING_HEADERS
    cells = [*(cell_of(each, getattr(chosen, each.name)) for each in declared), FORMAT_VERSION]
    return Block(
        [
            Field(title, [*(each.title for each in declared), VERSION_TITLE]),
            # As text, or Excel makes a date of 3-6.
            Field(choice, cells, "@", fills and [*fills, None], choices=[*drop_downs, None]),
            Field(meaning, [*(each.help for each in declared), "Leave this as it is."]),
        ]
    )


@placeholder("setup.notes")
def notes(result: Result) -> Value:
    """Rows left out, near-duplicate columns, and what the reader set aside."""
    method = f"Method: {result.method_reason}"
    return notes_block([method, *input_notes(result), *_near_duplicates(result)])


@placeholder("setup.remedies")
def remedies(result: Result) -> Value:
    """Each assumption that a cell on the Setup sheet can overrule, and how."""
    sentences = (
        (each.worded(as_setup_cell), each.worded(no_setting)) for each in result.assumptions
    )
    return notes_block([with_remedy for with_remedy, bare in sentences if with_remedy != bare])


def notes_block(lines: list[str]) -> Block:
    return Block([Field("Note", lines)], header=False)


def input_notes(result: Result) -> list[str]:
    rows, unplaced = result.rows, "too many blanks"
    if rows.customers:
        unplaced = "too few purchases to place" if rows.customers.mix else "returns alone"
    reasons = {
        f"left out, with {unplaced}": ~rows.prepared.used & ~rows.noise,
        "in no segment, as the method found them to be noise": rows.noise,
    }
    lines = [
        f"{style.noun(result).counted(mask.sum())} {why}: {_first_titles(result, mask)}."
        for why, mask in reasons.items()
        if mask.any()
    ] or [f"all {len(rows.table):,} have a segment."]
    assumptions = [f"Input: {each.worded(no_setting)}" for each in result.assumptions]
    return [*(f"Rows: {line}" for line in lines), *assumptions]


def _first_titles(result: Result, mask: Mask) -> str:
    titles = result.rows.titles(np.flatnonzero(mask)[:MOST_LISTED])
    more = int(mask.sum()) - len(titles)
    return f"{', '.join(titles)} and {more:,} more" if more else listed(titles, MOST_LISTED)


def _choice_field(result: Result, declared: Option) -> Field:
    options, decisions = result.finished_search.options, result.rows.prepared.recipe.decisions
    cells = [cell_of(declared, options.for_column(declared.name, each.name)) for each in decisions]
    return Field(declared.title, cells, choices=drop_down(declared, []))


def drop_down(declared: Option, headers: list[str]) -> Choices | None:
    if declared.kind in (option_values.COLUMN, option_values.COLUMNS) and headers:
        return Choices([AUTOMATIC, *headers], strict=False)
    return Choices([AUTOMATIC, *declared.kind.choices]) if declared.kind.choices else None


def _decision(decision: Decision) -> str:
    if decision.use == "use":
        return "Used, logged" if decision.log else "Used"
    return "Ignored" if decision.use == "ignore" else "Describes only"


def _near_duplicates(result: Result) -> list[str]:
    """Of numbers alone: levels that repeat each other are how categories come."""
    numbers = (trait for trait in result.rows.profile.clustered if not trait.is_level)
    groups = [[trait, *others] for trait, others in with_duplicates(numbers).items() if others]
    return [
        f"Near-duplicates: {quoted_list((trait.feature.column for trait in group), most=6)} say "
        "almost the same, which gives it more weight; consider clustering on just one."
        for group in groups[:MOST_LISTED]
    ]
