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
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.wording import format_number

SAMPLE_ROWS = 4000
MOST_CONDITIONS = 3
CANDIDATE_COLUMNS = 12
COST_OF_A_CONDITION = 0.03  # of the F1 score: a longer rule must be that much better

Bounds = dict[int, tuple[float, float]]  # for a feature: above the first, up to the second


class Rule(NamedTuple):
    text: str
    right: float  # of the rows that meet it, the share in the segment
    finds: float  # of the segment's rows, the share that meet it


def find_rules(rows: LabelledRows) -> list[Rule]:
    recipe, labels = rows.prepared.recipe, rows.labels
    features = recipe.features
    columns = [
        f.filled(values[rows.prepared.used]) for f, values in recipe.values(rows.prepared.table)
    ]
    weights = np.ones(len(labels)) if rows.prepared.weights is None else rows.prepared.weights
    sample = _sample(rows)
    points = rows.prepared.points[sample]
    gaps = np.abs(rows.centroids - points.mean(axis=0)) / (points.std(axis=0) + 1e-300)
    rules = []
    for segment in range(rows.k):
        candidates = np.argsort(-gaps[segment].round(9), kind="stable")[:CANDIDATE_COLUMNS]
        inside = labels == segment
        # Of columns that repeat each other, the first is the one that a reader knows.
        distinct = {columns[index][sample].tobytes(): int(index) for index in candidates[::-1]}
        sampled = {
            index: columns[index][sample] for index in candidates if index in distinct.values()
        }
        bounds = _best_branch(sampled, inside[sample], weights[sample])
        meets = np.ones(len(labels), bool)
        for index, (above, up_to) in bounds.items():
            meets &= (columns[index] > above) & (columns[index] <= up_to)
        conditions = [
            _level_condition(features[index], features, is_present=limits[0] > -inf)
            if features[index].level is not None
            else _condition(
                features[index], *limits, rows.table.formats.get(features[index].column)
            )
            for index, limits in bounds.items()
        ]
        hits, meeting, members = (float(weights @ mask) for mask in (meets & inside, meets, inside))
        text = " and ".join(conditions) or "No simple rule"
        rules.append(Rule(text, hits / (meeting or 1), hits / (members or 1)))
    return rules


def _sample(rows: LabelledRows) -> Ints:
    """The same rows in any order, with a few of even the smallest segment."""
    points, labels = rows.prepared.points, rows.labels
    parts = []
    for segment, size in enumerate(rows.profile.sizes):
        members = np.flatnonzero(labels == segment)
        share = max(5, ceil(size * SAMPLE_ROWS / len(labels)))
        parts.append(members[canonical_sample(points[members], share)])
    return np.concatenate(parts)


def _best_branch(columns: dict[int, Floats], inside: Mask, weights: Floats) -> Bounds:
    ordered = {index: np.sort(column) for index, column in columns.items()}
    # The tree works in single precision, which ranks survive and large amounts do not.
    ranks = np.column_stack([np.searchsorted(ordered[c], columns[c]) for c in columns])
    tree = second_process.submit(decision_tree, ranks, inside, weights, MOST_CONDITIONS)()
    indices = list(columns)

    def branches(node: int, bounds: Bounds) -> Iterator[tuple[float, Bounds]]:
        rows = tree.weight[node]
        if bounds:
            f1 = 2 * rows * tree.share_inside[node] / (rows + weights @ inside)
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
    slack = min(index, len(ordered) - index) // 50
    low, high = float(ordered[index - 1 - slack]), float(ordered[index + slack])
    middle = float(ordered[index - 1] + ordered[index]) / 2
    coarsest = -ceil(log10(max(abs(low), abs(high))))
    for digits in range(coarsest, coarsest + 16):
        step = 10.0**-digits
        for cut in (round(middle, digits), round(floor(middle / step) * step, digits)):
            if low <= cut < high:
                return cut
    return middle


def _level_condition(feature: Feature, features: list[Feature], is_present: bool) -> str:
    """Never "is not No"."""
    others = [each.level for each in features if each.column == feature.column and each != feature]
    if is_present or len(others) == 1:
        return f"{feature.column} is {feature.level if is_present else others[0]}"
    is_denial = str(feature.level).casefold().startswith(("no", "never"))
    return f"{feature.column} is {'other than' if is_denial else 'not'} {feature.level}"


def _condition(feature: Feature, above: float, up_to: float, number_format: str | None) -> str:
    shown = "" if feature.since else number_format or ""
    over = f"over {format_number(above, shown, 12)}" if above > -inf else ""
    under = f"up to {format_number(up_to, shown, 12)}" if up_to < inf else ""
    return " ".join(filter(None, [feature.name, over, under]))
