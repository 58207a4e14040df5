"""A short rule for each segment that a salesperson can apply, from a shallow decision tree."""

from collections.abc import Iterator
from math import ceil, floor, inf, log10
from typing import NamedTuple

import numpy as np

from xlcluster import second_process
from xlcluster.algorithms.geometry import canonical_sample
from xlcluster.algorithms.learned import decision_tree
from xlcluster.arrays import Floats, Ints, Mask
from xlcluster.preparing.features import Feature
from xlcluster.segmenting.explaining.phrases import measure_name, quoted
from xlcluster.segmenting.explaining.profile import FeatureProfile, Profile
from xlcluster.segmenting.explaining.units import time_unit, with_unit
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.wording import capitalised

SAMPLE_ROWS, FEWEST_SAMPLED = 4000, 5  # in all, and of the smallest segment
MOST_CONDITIONS = 3
CANDIDATE_COLUMNS = 12
COST_OF_A_CONDITION = 0.03  # of the F1 score: a longer rule must be that much better
ROUNDING_MOVES = 0.02  # the share of the smaller side's rows that a rounder cut may move across
ALL_DIGITS = 12

Bounds = dict[int, tuple[float, float]]  # for a feature: above the first, up to the second


class Rule(NamedTuple):
    text: str
    right: float  # of the rows that meet it, the share in the segment
    finds: float  # of the segment's rows, the share that meet it


def find_rules(rows: LabelledRows) -> list[Rule]:
    prepared, features = rows.prepared, rows.prepared.recipe.features
    trait_of = {trait.feature.column: trait for trait in rows.profile.clustered}
    columns = [
        feature.filled(values[prepared.used]) * _units_per_value(trait_of[feature.column])
        for feature, values in prepared.recipe.values(prepared.table)
    ]
    weights = np.ones(len(rows.labels)) if prepared.weights is None else prepared.weights
    sample = _sample(rows)
    points = prepared.points[sample]
    spreads = points.std(axis=0)
    gaps = np.abs(rows.centroids - points.mean(axis=0)) / np.where(spreads > 0, spreads, inf)
    rules = []
    for segment in range(rows.k):
        inside, meets = rows.labels == segment, np.ones(len(rows.labels), bool)
        candidates = _candidates(columns, gaps[segment], sample)
        bounds = _best_branch(candidates, inside[sample], weights[sample])
        conditions = []
        for index, (above, up_to) in bounds.items():
            meets &= (columns[index] > above) & (columns[index] <= up_to)
            trait = trait_of[features[index].column]
            if features[index].level is None:
                condition = _range_condition(trait, above, up_to, columns[index].min())
            else:
                condition = _level_condition(features[index], features, is_present=above > -inf)
            conditions.append(f"{_title(trait, rows.profile)} {condition}")
        hits, meeting, members = (weights[mask].sum() for mask in (meets & inside, meets, inside))
        text = " and ".join(conditions) or "No simple rule"
        rules.append(Rule(text, float(hits / (meeting or 1)), float(hits / (members or 1))))
    return rules


def _units_per_value(trait: FeatureProfile) -> int:
    """A cut should be round in the unit that it is shown in."""
    return time_unit(trait)[1] if trait.kind == "duration" else 1


def _sample(rows: LabelledRows) -> Ints:
    """The same rows in any order, with a few of even the smallest segment."""
    points, labels = rows.prepared.points, rows.labels
    parts = []
    for segment in range(rows.k):
        members = np.flatnonzero(labels == segment)
        size = max(FEWEST_SAMPLED, ceil(len(members) * SAMPLE_ROWS / len(labels)))
        parts.append(members[canonical_sample(points[members], size)])
    return np.concatenate(parts)


def _candidates(columns: list[Floats], gaps: Floats, sample: Ints) -> dict[int, Floats]:
    """The sample of the columns in which a segment is furthest from everyone, by their index."""
    furthest = np.argsort(-gaps.round(9), kind="stable")[:CANDIDATE_COLUMNS]
    distinct: dict[bytes, int] = {}  # of columns that repeat each other, the first is kept
    for index in furthest.tolist():
        distinct.setdefault(columns[index][sample].tobytes(), index)
    return {index: columns[index][sample] for index in distinct.values()}


def _best_branch(columns: dict[int, Floats], inside: Mask, weights: Floats) -> Bounds:
    ordered = {index: np.sort(column) for index, column in columns.items()}
    # The tree works in single precision, which ranks survive and large amounts do not.
    ranks = np.column_stack([np.searchsorted(ordered[index], columns[index]) for index in columns])
    tree = second_process.submit(decision_tree, ranks, inside, weights, MOST_CONDITIONS)()
    indices, members = list(columns), weights[inside].sum()

    def branches(node: int, bounds: Bounds) -> Iterator[tuple[float, Bounds]]:
        rows = tree.weight[node]
        if bounds:
            f1 = 2 * rows * tree.share_inside[node] / (rows + members)
            yield f1 - COST_OF_A_CONDITION * np.isfinite([*bounds.values()]).sum(), bounds
        if tree.left[node] >= 0:
            index = indices[tree.column[node]]
            cut = _round_cut(ordered[index], tree.threshold[node])
            above, up_to = bounds.get(index, (-inf, inf))
            yield from branches(tree.left[node], bounds | {index: (above, cut)})
            yield from branches(tree.right[node], bounds | {index: (cut, up_to)})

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


def _title(trait: FeatureProfile, profile: Profile) -> str:
    text = measure_name(trait, profile)
    text = capitalised(f"number of {text}" if trait.label.is_count else text)
    return quoted(text) if trait.label.is_question else text


def _level_condition(feature: Feature, features: list[Feature], is_present: bool) -> str:
    """Never "is not No"."""
    others = [each.level for each in features if each.column == feature.column and each != feature]
    if is_present or len(others) == 1:
        return f"is {feature.level if is_present else others[0]}"
    is_denial = str(feature.level).casefold().startswith(("no", "never"))
    return f"is {'other than' if is_denial else 'not'} {feature.level}"


def _range_condition(trait: FeatureProfile, above: float, up_to: float, lowest: float) -> str:
    def shown(cut: float) -> str:
        is_whole = trait.feature.since or trait.kind == "year"
        value = floor(cut) if is_whole else cut / _units_per_value(trait)
        return with_unit(trait, value, ALL_DIGITS)

    if trait.feature.since:  # the more days, the earlier the date
        limits = {"on or after": up_to, "before": above}
    elif up_to == lowest:
        limits = {"is": up_to}
    else:
        limits = {"over": above, "up to": up_to}
    return " ".join(f"{word} {shown(cut)}" for word, cut in limits.items() if abs(cut) < inf)
