"""A short rule for each segment that a salesperson can apply, from a shallow decision tree."""

from collections.abc import Iterator
from functools import cached_property
from math import ceil, floor, inf, log10
from typing import NamedTuple

import numpy as np

from xlcluster import second_process
from xlcluster.algorithms.geometry import canonical_sample
from xlcluster.algorithms.learned import decision_tree
from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.preparing.features import Feature
from xlcluster.segmenting.explaining.phrases import measure_name, quoted
from xlcluster.segmenting.explaining.profile import FeatureProfile
from xlcluster.segmenting.explaining.units import time_unit, with_unit
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.wording import capitalised

SAMPLE_ROWS, FEWEST_SAMPLED = 4000, 5  # in all, and of the smallest segment
MOST_CONDITIONS = 3
CANDIDATE_COLUMNS = 12
COST_OF_A_CONDITION = 0.03  # of the F1 score: a longer rule must be that much better
ROUNDING_MOVES = 0.02  # the share of the smaller side's rows that a rounder cut may move across
ALL_DIGITS = 12


class Rule(NamedTuple):
    text: str
    right: float  # of the rows that meet it, the share in the segment
    finds: float  # of the segment's rows, the share that meet it


class _Column:
    """A feature in the units in which a rule shows it, so that a round cut is round there."""

    def __init__(
        self, feature: Feature, trait: FeatureProfile, values: Floats, sample: Ints
    ) -> None:
        self.feature, self.trait, self._values = feature, trait, values
        self.units = time_unit(trait)[1] if trait.kind == "duration" else 1
        self.sampled = feature.filled(values[sample]) * self.units

    @cached_property
    def values(self) -> Floats:
        return self.feature.filled(self._values) * self.units

    @cached_property
    def ordered(self) -> Floats:
        return np.sort(self.sampled)

    @cached_property
    def ranks(self) -> Ints:
        """The tree works in single precision, which ranks survive and large amounts do not."""
        return np.searchsorted(self.ordered, self.sampled)


Bounds = dict[_Column, tuple[float, float]]  # above the first, and up to the second


def find_rules(rows: LabelledRows) -> list[Rule]:
    prepared, sample = rows.prepared, _sample(rows)
    used = slice(None) if prepared.used.all() else prepared.used  # a slice makes no copy
    trait_of = {trait.feature.column: trait for trait in rows.profile.clustered}
    columns = [
        _Column(feature, trait_of[feature.column], values[used], sample)
        for feature, values in prepared.recipe.values(prepared.table)
    ]
    weights = np.ones(len(rows.labels)) if prepared.weights is None else prepared.weights
    points = prepared.points[sample]
    spreads = points.std(axis=0)
    gaps = np.abs(rows.centroids - points.mean(axis=0)) / np.where(spreads > 0, spreads, inf)
    rules = []
    for segment in range(rows.k):
        inside, meets = rows.labels == segment, np.ones(len(rows.labels), bool)
        bounds = _best_branch(_candidates(columns, gaps[segment]), inside[sample], weights[sample])
        for column, (above, up_to) in bounds.items():
            meets &= (column.values > above) & (column.values <= up_to)
        text = " and ".join(_condition(column, *limits, rows) for column, limits in bounds.items())
        hits, meeting, members = (
            (weights * mask).sum() for mask in (meets & inside, meets, inside)
        )
        right, finds = float(hits / (meeting or 1)), float(hits / (members or 1))
        rules.append(Rule(text or "No simple rule", right, finds))
    return rules


def _sample(rows: LabelledRows) -> Ints:
    """The same rows in any order, with a few of even the smallest segment."""
    points, labels = rows.prepared.points, rows.labels
    parts = []
    for segment in range(rows.k):
        members = np.flatnonzero(labels == segment)
        size = max(FEWEST_SAMPLED, ceil(len(members) * SAMPLE_ROWS / len(labels)))
        parts.append(members[canonical_sample(points[members], size)])
    return np.concatenate(parts)


def _candidates(columns: list[_Column], gaps: Floats) -> list[_Column]:
    """Those in which a segment is furthest from everyone. Of equal columns, the first is kept."""
    distinct: dict[bytes, _Column] = {}
    for index in np.argsort(-gaps.round(9), kind="stable")[:CANDIDATE_COLUMNS]:
        distinct.setdefault(columns[index].sampled.tobytes(), columns[index])
    return list(distinct.values())


def _best_branch(columns: list[_Column], inside: Mask, weights: Floats) -> Bounds:
    ranks = np.column_stack([column.ranks for column in columns])
    tree = second_process.submit(decision_tree, ranks, inside, weights, MOST_CONDITIONS)()
    members = weights[inside].sum()

    def branches(node: int, bounds: Bounds) -> Iterator[tuple[float, Bounds]]:
        rows = tree.weight[node]
        if bounds:
            f1 = 2 * rows * tree.share_inside[node] / (rows + members)
            yield f1 - COST_OF_A_CONDITION * np.isfinite([*bounds.values()]).sum(), bounds
        if tree.left[node] >= 0:
            column = columns[tree.column[node]]
            cut = _round_cut(column.ordered, tree.threshold[node])
            above, up_to = bounds.get(column, (-inf, inf))
            yield from branches(tree.left[node], bounds | {column: (above, cut)})
            yield from branches(tree.right[node], bounds | {column: (cut, up_to)})

    return max(branches(0, {}), key=lambda branch: branch[0], default=(0, {}))[1]


def _round_cut(ordered: Floats, rank: float) -> float:
    """The roundest number that divides the values at about this rank."""
    index = int(np.searchsorted(ordered, ordered[floor(rank)], "right"))
    # Rounding may move a few rows across, but never a large run of equal values.
    slack = int(ROUNDING_MOVES * min(index, len(ordered) - index))
    low, high = float(ordered[index - 1 - slack]), float(ordered[index + slack])
    middle = float(ordered[index - 1] + ordered[index]) / 2
    coarsest = -ceil(log10(max(abs(low), abs(high))))
    for digits in range(coarsest, coarsest + ALL_DIGITS + 1):
        step = 10.0**-digits
        for cut in (round(middle, digits), round(floor(middle / step) * step, digits)):
            if low <= cut < high:
                return cut
    return middle


def _condition(column: _Column, above: float, up_to: float, rows: LabelledRows) -> str:
    label, name = column.trait.label, measure_name(column.trait, rows.profile)
    name = capitalised(f"number of {name}" if label.is_count else name)
    name = quoted(name) if label.is_question else name
    if column.feature.level is None:
        return f"{name} {_range_condition(column, above, up_to)}"
    features = rows.prepared.recipe.features
    return f"{name} {_level_condition(column.feature, features, is_present=above > -inf)}"


def _level_condition(feature: Feature, features: list[Feature], is_present: bool) -> str:
    """Never "is not No"."""
    others = [each.level for each in features if each.column == feature.column and each != feature]
    if is_present or len(others) == 1:
        return f"is {feature.level if is_present else others[0]}"
    is_denial = str(feature.level).casefold().startswith(("no", "never"))
    return f"is {'other than' if is_denial else 'not'} {feature.level}"


def _range_condition(column: _Column, above: float, up_to: float) -> str:
    trait = column.trait

    def shown(cut: float) -> str:
        is_whole = trait.feature.since or trait.kind == "year"
        value = floor(cut) if is_whole else cut / column.units
        return with_unit(trait, value, ALL_DIGITS)

    if trait.feature.since:  # the more days, the earlier the date
        limits = {"on or after": up_to, "before": above}
    elif up_to == column.values.min():
        limits = {"is": up_to}
    else:
        limits = {"over": above, "up to": up_to}
    return " ".join(f"{word} {shown(cut)}" for word, cut in limits.items() if abs(cut) < inf)
