"""Fits a column's features, and says in words what they do to it."""

from dataclasses import replace
from math import cos, hypot, radians
from typing import NamedTuple

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Mask
from xlcluster.options import Use
from xlcluster.preparing.features import Feature, fit_levels, fit_number
from xlcluster.preparing.levels import levels_of
from xlcluster.preparing.recipe import Decision
from xlcluster.preparing.roles import CATEGORICAL
from xlcluster.reading.places import place_columns
from xlcluster.reading.table import Table
from xlcluster.wording import counted, format_number

_LEAST_SHORTENING = 0.01  # of a degree of longitude, at a pole
_ONE_PLACE = "Latitude and longitude are one place: a kilometre counts the same either way."


class ColumnChoice(NamedTuple):
    """A user's options for one column. None leaves the decision automatic."""

    use: Use | None
    log: bool | None
    scale: bool | None
    weight: float


def fit_column(
    table: Table,
    used: Mask,
    weights: Floats | None,
    decision: Decision,
    choice: ColumnChoice,
    raw: bool,
) -> Decision:
    if decision.use == "ignore":
        return decision
    name, column = decision.name, table.columns[decision.name]
    rows = used if weights is None else used & (weights > 0)
    if not (table.filled[name] & rows).any():  # its only values are in rows that do not count
        weights = None
    elif not rows.all():
        column, weights = column[rows], None if weights is None else weights[rows]
    scale = not raw if choice.scale is None else choice.scale
    if column.dtype.kind == "O" or (decision.kind in CATEGORICAL and not raw):
        features = fit_levels(name, levels_of(column), scale, weights)
        steps = ["Its values count as yes/no columns that together weigh as much as one number."]
    else:
        # A rating's steps and a place's degrees are distances as they stand. But on a scale from 0
        # the step from none to some is the large one, as it is in a count.
        is_scale = decision.kind == "rating" and column.min() != 0
        is_plain = raw or is_scale or decision.kind == "place"
        log = False if is_plain and choice.log is None else choice.log
        cap = not raw and decision.kind != "rating"
        features = [fit_number(name, column, log, cap=cap, scale=scale, weights=weights)]
        steps = _steps(features[0], column, table.formats.get(name, ""), log is None)
        steps.append("Scaled, so that its units do not matter." if scale else "Not scaled.")
    note = ""
    if decision.use == "use" and (blanks := int(np.count_nonzero(column.array.isna()))):
        fill = "the overall mix" if features[0].level is not None else "the median"
        note = f"{counted(blanks, 'blank or unreadable cell')} taken as {fill}."
    if choice.weight != 1:
        steps.append(f"Its differences count {format_number(choice.weight)} times.")
    return replace(
        decision,
        reason=" ".join([decision.reason, *steps]) if decision.use == "use" else decision.reason,
        blanks_note=note,
        features=tuple(replace(feature, weight=choice.weight) for feature in features),
    )


def with_whole_places(table: Table, decisions: list[Decision]) -> list[Decision]:
    """With each latitude and its longitude scaled together."""
    by_name = {decision.name: decision for decision in decisions}
    has_places = any(decision.kind == "place" for decision in decisions)
    for names in place_columns(table) if has_places else ():
        pair = [by_name[name] for name in names]
        if all(each.use == "use" and each.features[0].is_scaled and not each.log for each in pair):
            features = _on_one_scale(*(each.features[0] for each in pair))
            for decision, feature in zip(pair, features, strict=True):
                by_name[decision.name] = replace(decision, features=(feature,), reason=_ONE_PLACE)
    return list(by_name.values())


def _on_one_scale(latitude: Feature, longitude: Feature) -> tuple[Feature, Feature]:
    """A kilometre counts the same in any direction, and the pair varies as much as one number."""
    # Meridians close in towards the poles, so a degree of longitude is the shorter.
    shortening = max(cos(radians(latitude.centre)), _LEAST_SHORTENING)
    spread = hypot(latitude.spread, longitude.spread * shortening)
    return replace(latitude, spread=spread), replace(longitude, spread=spread / shortening)


def _steps(feature: Feature, column: "pd.Series", number_format: str, automatic: bool) -> list[str]:
    values = feature.values(column)
    steps = [f"Counted as days before {feature.since:%d %b %Y}."] if feature.since else []
    if feature.log_unit is not None:
        why = "a few large values would otherwise dominate" if automatic else "you chose"
        steps.append(f"Logs taken, as {why}.")
    for beyond, limit, way in (
        (values < feature.low, feature.low, "raised"),
        (values > feature.high, feature.high, "capped"),
    ):
        if count := int(np.count_nonzero(beyond)):
            extremes = counted(count, "extreme value")
            steps.append(
                f"{extremes} {way} to {format_number(limit, number_format)} for the distances."
            )
    return steps
