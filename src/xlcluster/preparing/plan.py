"""Decides what to do with each column, as the lesson teaches, and records why."""

from dataclasses import replace

from xlcluster.algorithms.limits import MAX_COLUMNS
from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, RangeError, Setting
from xlcluster.options import Options
from xlcluster.preparing.column_fit import ColumnChoice, fit_column, with_whole_places
from xlcluster.preparing.outcome import assumed_outcome, held_out
from xlcluster.preparing.recipe import Decision, Prepared, Recipe, usable_rows
from xlcluster.preparing.roles import QUANTITIES
from xlcluster.preparing.row_weights import row_weights, uncounted_rows
from xlcluster.preparing.uses import DefaultUse, default_uses
from xlcluster.preparing.value import WORTH, chosen_value
from xlcluster.reading.no_table import why_no_table
from xlcluster.reading.table import Table
from xlcluster.wording import quoted_list

MOST_ROWS = 1_048_575


def prepare(table: Table, options: Options = Options()) -> Prepared:
    """Judge each column, fit a recipe, and apply it."""
    check_rows(table)
    if not (options.columns or options.use) and (evidence := why_no_table(table)):
        raise ClusterError(
            f"{table.source or 'This'} is not a list of customers or other like things, "
            f"as {evidence}",
            "choose a table with one row for each",
            Setting("columns", purpose="to cluster it anyway"),
        )
    defaults, value = default_uses(table), chosen_value(table, options.value)
    choices, weights = _choices(table, options, defaults), row_weights(table, options.row_weight)
    weight_column = options.row_weight and table.find(options.row_weight)
    decisions = [
        Decision(name, "weight", "ignore", "It says how many times each row counts.")
        if name == weight_column
        else _decide(table, name, defaults[name], choices[name], name in value)
        for name in table.names
    ]
    uses = {name: choice.use for name, choice in choices.items()}
    outcome, decisions = held_out(table, decisions, options.outcome, uses)
    if not any(decision.use == "use" for decision in decisions):
        decisions = _without_measures(table, decisions, choices)
    clustered = [decision for decision in decisions if decision.use == "use"]
    if len(clustered) > MAX_COLUMNS:
        raise RangeError(
            f"{len(clustered):,} columns are more than the {MAX_COLUMNS} that can be clustered",
            Setting("columns", purpose="to choose some"),
            "give a table with fewer",
        )
    used = usable_rows(table, clustered)
    if len(table) and not used.any():
        raise ClusterError(
            f"Every row has too many blanks in {quoted_list([each.name for each in clustered])}",
            "fill them in",
            Setting("columns", purpose="to choose fewer columns"),
        )
    fitted = [
        fit_column(table, used, weights, decision, choices[decision.name], bool(options.raw))
        for decision in decisions
    ]
    fitted = with_whole_places(table, fitted)
    assumptions = _assumptions(defaults, fitted, choices, weight_column)
    assumptions += () if weights is None else uncounted_rows(str(weight_column), weights)
    if outcome and not options.outcome:
        assumptions = (*assumptions, assumed_outcome(outcome))
    return Recipe(tuple(fitted), weight_column, assumptions, outcome).apply(table)


def check_rows(table: Table) -> None:
    if len(table) > MOST_ROWS:
        raise RangeError(
            f"{len(table):,} rows are more than the {MOST_ROWS:,} that fit on a sheet; "
            "take a sample, or use RFM if these are order lines."
        )


def _choices(
    table: Table, options: Options, defaults: dict[str, DefaultUse]
) -> dict[str, ColumnChoice]:
    """The user's choice for every column, under the table's own spelling of its name."""
    for name in options.named_columns:
        table.find(name)
    chosen = {table.find(name) for name in options.columns}
    choices = {}
    for name in table.names:
        use, log, scale, weight = (
            options.for_column(option, name) for option in ("use", "log", "scale", "weights")
        )
        if chosen and use is None:
            ignored = name in table.ambiguous or defaults[name].use == "ignore"
            use = "use" if name in chosen else "ignore" if ignored else "describe only"
        choices[name] = ColumnChoice(use, log, scale, weight or 1.0)
    return choices


def _decide(
    table: Table, name: str, default: DefaultUse, choice: ColumnChoice, is_value: bool
) -> Decision:
    if name in table.ambiguous and choice.use in (None, "use"):
        raise table.ambiguous[name]
    kind, use, reason, _ = default
    if is_value:  # whatever it looked like, it is an amount, and must be in the profile
        kind = kind if kind in QUANTITIES else "number"
        if "ignore" in (choice.use, use) and choice.use != "use":
            return Decision(name, kind, "describe only", WORTH, is_value=True)
    if choice.use in (None, use) or kind in ("constant", "empty"):
        return Decision(name, kind, use, reason, is_value=is_value)
    if choice.use == "use" and kind in ("ID", "text") and name not in table.numbers:
        raise ClusterError(
            f"Column '{name}' holds a different text in most rows, so it cannot be clustered on; "
            "leave it out."
        )
    reason = "Used, as you chose." if choice.use == "use" else "Not clustered on, as you chose."
    return Decision(name, kind, choice.use or use, reason, is_value=is_value)


def _assumptions(
    defaults: dict[str, DefaultUse],
    decisions: list[Decision],
    choices: dict[str, ColumnChoice],
    weight_column: str | None,
) -> tuple[Assumption, ...]:
    """Those behind the defaults that still stand."""
    standing = (
        defaults[each.name].assumption
        for each in decisions
        if each.use == defaults[each.name].use
        and not choices[each.name].use
        and each.name != weight_column
    )
    return tuple(dict.fromkeys(filter(None, standing)))


def _without_measures(
    table: Table, decisions: list[Decision], choices: dict[str, ColumnChoice]
) -> list[Decision]:
    """With no measure to cluster on, the columns that would only describe must serve."""
    describing = [each for each in decisions if each.use == "describe only" and not each.outcome]
    spare = [each.name for each in describing if not choices[each.name].use]
    spare = [name for name in spare if table.filled[name].mean() > 0.5] or spare
    if not spare:
        raise ClusterError(
            "There is nothing to cluster on, as every column is an ID, free text, constant or "
            "left out; include a column of numbers that differ between rows."
        )
    reason = "Used, because there is no better column to cluster on."
    return [
        replace(each, use="use", reason=reason) if each.name in spare else each
        for each in decisions
    ]
