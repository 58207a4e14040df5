"""Between a table's columns and the mixture's arrays: which are offered, and why each was used."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlcluster.algorithms.mixture.columns import ColumnChoice, Role
from xlcluster.algorithms.mixture.rows import UNKNOWN, MixedRows, mixed_rows
from xlcluster.arrays import Mask
from xlcluster.options import Options
from xlcluster.preparing.features import MOST_LEVELS
from xlcluster.preparing.recipe import Decision, Prepared, Recipe
from xlcluster.wording import counted, listed, shortened

LEAST_FILLED = 0.5  # the share of rows in which a category must have a value to be offered
ANSWERS = ("rating", "flag")
WHY_NOT = {
    Role.UNRELATED: "It shows no groups, and no tie to the columns that do",
    Role.MOSTLY_ONE_VALUE: "Nearly every row has the same value, and no other column bears out "
    "the rest as a group",
    Role.TAKES_OVER: "The segments would merely repeat it, against what the other columns say",
}


def offered_columns(prepared: Prepared, options: Options) -> list[Decision]:
    """The clustered columns, and the categories that would only describe; the numbers first.

    A questionnaire is segmented on its answers, and described by who gave them.
    """
    is_questionnaire = _is_questionnaire(prepared.recipe.clustered)

    def is_offered(decision: Decision) -> bool:
        if decision.use != "describe only":
            return decision.use == "use"
        is_free = not (decision.outcome or is_chosen(decision, options) or is_questionnaire)
        return (
            is_free
            and decision.is_category
            and len(decision.features) < MOST_LEVELS
            and prepared.table.frame[decision.name].notna().mean() > LEAST_FILLED
        )

    offered = filter(is_offered, prepared.recipe.decisions)
    return sorted(offered, key=lambda decision: decision.is_category)


def is_chosen(decision: Decision, options: Options) -> bool:
    return bool(options.columns or options.for_column("use", decision.name))


def required_columns(offered: Sequence[Decision], options: Options) -> Mask:
    """Those that the user chose, and those that belong together: a latitude and its longitude,
    centred ratings, and a questionnaire's answers, each of which may say only a little."""
    is_questionnaire = _is_questionnaire([each for each in offered if each.use == "use"])

    def is_required(decision: Decision) -> bool:
        is_answer = is_questionnaire and decision.kind in ANSWERS
        belongs = is_answer or decision.kind == "place" or decision.features[0].is_centred
        return belongs or is_chosen(decision, options)

    return np.array([is_required(each) for each in offered])


def _is_questionnaire(clustered: Sequence[Decision]) -> bool:
    return 2 * sum(each.kind in ANSWERS for each in clustered) > len(clustered)


def rows_of(prepared: Prepared, decisions: Sequence[Decision] | None = None) -> MixedRows:
    """The prepared rows with their blanks left blank. A level that was not saved is unknown too."""
    decisions = prepared.recipe.clustered if decisions is None else decisions
    index_of = {feature: index for index, feature in enumerate(prepared.recipe.features)}
    numbers, codes = [], []
    for decision in decisions:
        if decision.is_category:
            codes.append(np.full(len(prepared.points), UNKNOWN))
            for code, matches in enumerate(decision.values(prepared.table)):
                codes[-1][matches[prepared.used] == 1] = code
        else:
            blank = np.isnan(next(decision.values(prepared.table))[prepared.used])
            values = prepared.points[:, index_of[decision.features[0]]]
            numbers.append(np.where(blank, np.nan, values))
    return mixed_rows(
        np.array(numbers).reshape(-1, len(prepared.points)).T,
        np.array(codes, np.int64).reshape(-1, len(prepared.points)).T,
        [len(decision.features) for decision in decisions if decision.is_category],
        prepared.weights,
    )


def mixture_recipe(
    prepared: Prepared, offered: Sequence[Decision], columns: ColumnChoice
) -> Recipe:
    """The recipe with the columns that the mixture uses, each with its reason."""
    decided = {}
    for index, (decision, role) in enumerate(zip(offered, columns.roles, strict=True)):
        if role is not Role.TELLING:
            decided[decision.name] = describing(decision, role)
            continue
        twins = [
            offered[other].name
            for other in np.flatnonzero(columns.twins[index] & columns.used).tolist()
        ]
        blanks = int(prepared.table.frame[decision.name][prepared.used].isna().sum())
        decided[decision.name] = _telling(decision, twins, blanks)
    decisions = tuple(decided.get(each.name, each) for each in prepared.recipe.decisions)
    return replace(prepared.recipe, decisions=decisions, numbers_first=True)


def describing(decision: Decision, role: Role) -> Decision:
    reason = f"{WHY_NOT[role]}, so it only describes the segments."
    return replace(decision, use="describe only", reason=reason, blanks_note="")


def _telling(decision: Decision, twins: list[str], blanks: int) -> Decision:
    reason = decision.reason
    if decision.use != "use":
        reason = "It is tied to the other columns, so it helps to tell the segments apart."
    if others := [shortened(name, 40) for name in twins if name != decision.name]:
        reason += f" It says much the same as {listed(others, most=3)}."
    note = f"{counted(blanks, 'blank or unreadable cell')} taken as unknown." if blanks else ""
    return replace(decision, use="use", reason=reason, blanks_note=note)
