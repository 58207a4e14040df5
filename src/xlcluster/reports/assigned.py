"""Assigned and Moves: new rows in saved segments."""

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Ints
from xlcluster.reports import style
from xlcluster.reports.catalogue import Catalogue
from xlcluster.reports.finding import outcome_fields
from xlcluster.reports.setup import input_notes, notes_block
from xlcluster.segmenting.drift import Drift
from xlcluster.segmenting.result import Result
from xlcluster.segmenting.segments import SPEND
from xlcluster.templating.content import NO_TABLE, Block, Field, Value
from xlcluster.wording import format_number, listed, percent

placeholder = Catalogue[Result]()

MOST_CHANGES = 100_000
# On a sheet, "Lost" is left to mean the RFM segment.
_CHANGES = {"moved": "Moved", "new": "New", "lost": "Absent"}


@placeholder("title")
def title(result: Result) -> Value:
    """Such as "412 rows in 4 saved segments"."""
    return f"{style.noun(result).counted(sum(result.sizes))} in {result.k} saved segments"


@placeholder("fit")
def fit(result: Result) -> Value:
    """Whether the saved segments still fit."""
    return f"The saved segments {'no longer' if _drift(result).misfits else 'still'} fit"


@placeholder("fit.reason")
def fit_reason(result: Result) -> Value:
    """How the new rows differ from the saved ones."""
    if not _drift(result).misfits:
        return "There is no clear difference between these rows and the saved ones."
    return (
        f"Against the saved data, {listed(_drift(result).misfits, most=4)}. "
        "Refit them: the segments that persist will keep their numbers and names."
    )


@placeholder("segments")
def segments(result: Result) -> Value:
    """Each segment's size now and when it was saved, and its outcome if the new rows have one."""
    outcome = result.rows.outcome
    return Block(
        [
            *style.segment_fields(result),
            Field("Rows now", result.sizes, style.COUNT),
            Field("Rows when saved", result.model.saved_sizes, style.COUNT),
            *reversed(share_fields(result)),
            *(outcome_fields(outcome) if outcome else ()),
        ]
    )


def share_fields(result: Result) -> list[Field]:
    """The columns of `segments` that are charted too, the earlier first."""
    before = result.model.saved_sizes
    return [
        Field("Share when saved", before / before.sum(), style.PART),
        Field("Share now", result.rows.profile.shares, style.PART),
    ]


@placeholder("notes")
def notes(result: Result) -> Value:
    """Rows left out, blanks filled, and what the reader set aside."""
    table, used = result.rows.prepared.table, result.rows.prepared.used
    names = [decision.name for decision in result.model.recipe.clustered]
    blanks = {name: (table.columns[table.find(name)].isna() & used).sum() for name in names}
    lines = input_notes(result)
    if counts := listed(f"{count:,} in '{name}'" for name, count in blanks.items() if count):
        fate = (
            "counted as unknown" if result.model.fitted.has_chances else "took the saved fill value"
        )
        lines.append(f"Blanks: {counts} {fate}.")
    return notes_block(lines)


@placeholder("moves.note")
def moves_note(result: Result) -> Value:
    """How many moved, are new and are absent; from an order export, what they have spent."""
    if not (changes := _drift(result).changes):
        return "Rows cannot be followed from one run to the next without an ID column in both."
    moved, new, absent = (len(members) for members in changes.values())
    sentences = [f"{moved:,} moved to another segment, {_are(new)} new, and {_are(absent)} absent."]
    if _has_spend(result):
        money = {
            kind: format_number(round(_spend(members).sum()), _money_format(result))
            for kind, members in changes.items()
        }
        share = percent(_spend(changes["moved"]).sum() / result.rows.table.frame[SPEND].sum())
        spent = {
            "moved": f"Those who moved have spent {money['moved']}, which is {share} of revenue.",
            "new": f"The new have spent {money['new']}.",
            "lost": f"The absent had spent {money['lost']}.",
        }
        sentences += [spent[kind] for kind, members in changes.items() if len(members)]
    if moved + new + absent > MOST_CHANGES:
        sentences.append(f"The first {MOST_CHANGES:,} are listed.")
    return " ".join(sentences)


@placeholder("moves")
def moves(result: Result) -> Value:
    """The from/to table. Absent means that a row had a segment, and is gone or now has none."""
    if (members := _drift(result).members) is None:
        return NO_TABLE
    return _from_and_to(result, members, np.ones(len(members)), style.COUNT)


@placeholder("moves.money")
def moves_money(result: Result) -> Value:
    """From an order export, the same table in what those customers have spent."""
    members = _drift(result).members
    if members is None or not _has_spend(result):
        return NO_TABLE
    return _from_and_to(result, members, _spend(members).to_numpy(), _money_format(result))


@placeholder("movers")
def movers(result: Result) -> Value:
    """Everyone who moved, is new or is absent; from an order export, the biggest spenders first."""
    if not _drift(result).changes:
        return NO_TABLE
    changes = pd.concat(_drift(result).changes)
    if _has_spend(result):
        changes = changes.iloc[np.argsort(-_spend(changes).to_numpy(), kind="stable")]
    changes = changes.head(MOST_CHANGES)
    names = np.array([*result.names, None], dtype=object)
    fields = [
        Field(str(result.rows.identifier), changes["id"].to_numpy(object)),
        Field("Change", [_CHANGES[kind] for kind in changes.index.get_level_values(0)]),
        Field("From", names[_indices(result, changes["before"])]),
        Field("To", names[_indices(result, changes["now"])]),
    ]
    if _has_spend(result):
        fields += [
            Field(f"Spent {when}", changes[f"spend_{when}"].to_numpy(), _money_format(result))
            for when in ("before", "now")
        ]
    return Block(fields)


def _from_and_to(
    result: Result, members: pd.DataFrame, amounts: Floats, number_format: str
) -> Block:
    before, now = (_indices(result, members[when]) for when in ("before", "now"))
    size = result.k + 1
    sums = np.bincount(before * size + now, amounts, size * size).reshape(size, size)
    titles, colours = style.segment_titles(result), [*style.colours(result.numbers), None]
    fields = [Field("From ↓  To →", [*titles, _CHANGES["new"]], fills=colours)]
    for column, header in enumerate([*titles, _CHANGES["lost"]]):
        stayed = [style.HIGHLIGHT if row == column < result.k else None for row in range(size)]
        fields.append(Field(header, sums[:, column], number_format, stayed, colours[column]))
    return Block(fields)


def _are(count: int) -> str:
    return f"{count:,} {'is' if count == 1 else 'are'}"


def _has_spend(result: Result) -> bool:
    return bool(result.rows.customers and SPEND in result.rows.table.names)


def _spend(members: pd.DataFrame) -> "pd.Series":
    """What each has spent by now; for the absent, by the saved report."""
    return members["spend_now"].fillna(members["spend_before"]).fillna(0)


def _money_format(result: Result) -> str:
    return result.rows.table.formats[SPEND]


def _drift(result: Result) -> Drift:
    assert result.drift, "these placeholders are offered only after assigning"
    return result.drift


def _indices(result: Result, numbers: "pd.Series") -> Ints:
    """Cluster numbers as indices among the segments; no number is the index after the last."""
    indices = pd.Index(result.numbers, dtype=float).get_indexer(pd.Index(numbers))
    return np.where(indices < 0, result.k, indices)
