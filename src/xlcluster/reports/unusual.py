"""Unusual: the rows that do not fit their segment."""

from typing import NamedTuple

import numpy as np

from xlcluster.preparing.features import Feature
from xlcluster.reading.cells import as_text
from xlcluster.reports import style
from xlcluster.reports.catalogue import Catalogue
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import Block, Field, Scalar, Value

placeholder = Catalogue[Result]()

MOST_UNUSUAL = 100


class UnusualValue(NamedTuple):
    column: str
    value: Scalar
    usual: Scalar
    number_format: str | None


@placeholder("unusual.note")
def unusual_note(result: Result) -> Value:
    """How many rows are unusual."""
    count, noun = len(result.rows.outliers.rows), style.noun(result)
    if not count:
        return f"No {noun.one} lies unusually far from the centre of a segment."
    rest = f" The first {MOST_UNUSUAL} are listed." if count > MOST_UNUSUAL else ""
    return (
        f"{noun.counted(count)} {'lies' if count == 1 else 'lie'} unusually far from the centre of "
        f"a segment, which may mean a typing error or a special case.{rest}"
    )


@placeholder("unusual")
def unusual(result: Result) -> Value:
    """The most unusual rows, each with the column that makes it so."""
    scores, rows, indices = result.rows.outliers
    rows, prepared = rows[:MOST_UNUSUAL], result.rows.prepared
    table_rows, labels = np.flatnonzero(prepared.used)[rows], result.rows.labels[rows]
    features = prepared.recipe.features
    values = [column[table_rows] for _, column in prepared.recipe.values(prepared.table)]
    cells = [
        _unusual_value(result, features[index], values[index][position], table_rows[position])
        for position, index in enumerate(indices[:MOST_UNUSUAL])
    ]
    formats = [cell.number_format for cell in cells]
    usual = [cell.usual for cell in cells]
    has_levels = any(isinstance(value, str) for value in usual)
    numbers = [result.numbers[label] for label in labels]
    return Block(
        [
            Field(result.rows.identifier or "Row", result.rows.titles(table_rows)),
            Field("Cluster", numbers, fills=style.colours(numbers)),
            Field("Segment", [result.names[label] for label in labels]),
            Field("Unusual in", [cell.column for cell in cells]),
            Field("Its value", [cell.value for cell in cells], formats),
            Field("Usual in its segment" if has_levels else "Segment's median", usual, formats),
            Field("Times the usual distance", scores[rows], "0.0"),
        ]
    )


def _unusual_value(result: Result, feature: Feature, value: float, row: int) -> UnusualValue:
    """A row's number beside its segment's median, or its level beside the commonest there."""
    table, segment = result.rows.prepared.table, result.rows.table_labels[row]
    traits = [t for t in result.rows.profile.traits if t.feature.column == feature.column]
    if feature.level is None:
        own = traits[0]
        usual = None if own.is_level else own.medians[segment]
        return UnusualValue(
            feature.name, value, usual, None if own.is_level else style.median_format(own)
        )
    commonest = max(traits, key=lambda trait: trait.means[segment])
    is_mostly_no = commonest.kind == "flag" and commonest.means[segment] < 0.5
    level = as_text(table.cells(table.find(feature.column)).iloc[row])
    return UnusualValue(
        feature.column, level, "no" if is_mostly_no else commonest.feature.level, None
    )
