"""Headers of several rows: groups over their parts, units, and a survey tool's extra rows."""

import re
from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np

from xlcluster.options import name_key
from xlcluster.reading.cells import as_text
from xlcluster.reading.draft import Draft
from xlcluster.reading.header_row import YEAR
from xlcluster.reading.headers import distinct_names, is_id_header, names_a_measure
from xlcluster.reading.layout import CellKind, TableShape, kind_of_cell
from xlcluster.reading.vocabulary import mentions

_MOST_TIERS = 3  # on each side of the header row
_FEWEST_UNLIKE = 3  # cells that are unlike those beneath them, for a row to be a tier
_RULE_OR_UNIT = re.compile(r"[-=]*|[(\[{].*[)\]}]", re.DOTALL)
_NO_NAMES = ("Response", "Open-Ended Response")  # which a survey tool writes under each question


def join_header_tiers(draft: Draft, shape: TableShape) -> Draft:
    """Name the columns from all the header's rows, and set aside those rows that name nothing."""
    if draft.header_row is None or len(draft.rows) < 3 or shape.width < 2:
        return draft
    sample = shape.sample
    header = top = bottom = int(sample.rows.searchsorted(draft.header_row))
    while header - top < _MOST_TIERS and _is_upper_tier(shape, top - 1):
        top -= 1
    while bottom - header < _MOST_TIERS and _is_lower_tier(shape, bottom + 1, header):
        bottom += 1
    if top == bottom:
        return draft
    tiers = [list(map(as_text, row)) for row in sample.cells[top : bottom + 1]]
    lower_rows = sample.rows[header + 1 : bottom + 1]
    needs_a_name = np.count_nonzero(sample.kinds[bottom + 1 :], axis=0) > 0
    if len(lower_rows) and not tiers[-1][0]:  # the row labels may have no name in any tier
        needs_a_name[needs_a_name.argmax()] = False
    names = list(compress(draft.labels, needs_a_name))
    if all(names) and len(set(names)) == len(names):  # the header row names every column
        labels = _led_by_groups(list(draft.labels), tiers[: header - top + 1], shape)
        is_changed = labels != draft.labels
    else:
        tiers = [tier for tier in tiers if not all(map(_RULE_OR_UNIT.fullmatch, tier))]
        if sum(name in _NO_NAMES for name in tiers[-1]) > 1:
            tiers[-1] = ["" if name in _NO_NAMES else name for name in tiers[-1]]
        labels, is_changed = _led_by_groups(_joined(tiers), tiers, shape), True
    if not is_changed or _would_lose_a_known_name(draft, labels):
        return draft.without(lower_rows, "as more of the header")
    above = replace(draft, assumptions=()).without(sample.rows[:top], "above the table")
    return replace(
        draft,
        assumptions=above.assumptions,
        labels=labels,
        header_row=int(sample.rows[bottom]),
        rows=draft.rows[len(lower_rows) :],
    )


def _would_lose_a_known_name(draft: Draft, labels: list[str]) -> bool:
    """A saved model, or an option, may know the columns by the header row alone."""
    options = draft.context.options
    saved = [column for column, _ in draft.context.saved]
    known = set(map(name_key, (*options.wanted_columns, *options.named_columns, *saved)))
    alone, joined = (
        set(map(name_key, distinct_names(each, draft.positions))) for each in (draft.labels, labels)
    )
    return not known.isdisjoint(alone - joined)


def _led_by_groups(names: list[str], tiers: list[list[str]], shape: TableShape) -> list[str]:
    """Tea under Spend is "Spend Tea", or nothing would tell it from Web under Visits."""
    if len(tiers) < 2 or not _are_groups(tiers[-2]):
        return names
    groups, led = _spread_right(tiers[-2:], 0), list(names)
    for column, (group, own) in enumerate(zip(groups, tiers[-1], strict=True)):
        says_what_it_is = names_a_measure(own) or is_id_header(own) or mentions(own, "codes")
        is_unclear = not says_what_it_is or mentions(group, "plans")
        if own and own == names[column] and is_unclear and shape.holds[column] == CellKind.NUMBER:
            led[column] = f"{group} {own}".strip()
    return led


def _are_groups(tier: list[str]) -> bool:
    """Whether a row holds names over several columns each, and not a title or export details."""
    starts = [column for column, label in enumerate(tier) if label and tier[column - 1] != label]
    labels = [tier[column] for column in starts]
    are_names = all(
        YEAR.fullmatch(label) or (kind_of_cell(label) == CellKind.TEXT and ":" not in label)
        for label in labels
    )
    spans = np.diff([*starts, len(tier)])[np.array(starts) > 0]
    if not are_names or len(spans) < 2 or spans.max() < 2:
        return False
    return bool(spans.min() >= 2) or sum(map(names_a_measure, labels)) >= 2


def _is_upper_tier(shape: TableShape, index: int) -> bool:
    """A row that touches the header, and is more than a title in the first column."""
    sample = shape.sample
    if index < 0 or sample.rows[index] + 1 != sample.rows[index + 1]:
        return False
    return bool((sample.kinds[index, 1:] != CellKind.BLANK).any())


def _is_lower_tier(shape: TableShape, index: int, header: int) -> bool:
    """A row whose cells are unlike all those beneath them."""
    sample = shape.sample
    if index >= len(sample.rows) - 2:
        return False
    if not sample.kinds[index, 1:].any():  # a heading over the first group of rows
        return False
    texts = list(map(as_text, sample.cells[index]))
    kinds, holds_values = sample.kinds[index], shape.holds_values
    is_rule = np.array([bool(_RULE_OR_UNIT.fullmatch(text)) for text in texts])
    header_texts = list(map(as_text, sample.cells[header]))
    if texts == header_texts or not (is_rule | (kinds == CellKind.TEXT))[holds_values].all():
        return False
    if (
        is_rule[~holds_values].all() and holds_values.any()
    ):  # it names nobody, as a row of units does not
        return True
    has_own_header = [text and header_texts.count(text) == 1 for text in header_texts]
    over_values, over_levels = set(), 0
    for column in np.flatnonzero(kinds == CellKind.TEXT):
        below = Counter(sample.cells[index + 1 :, column])
        if holds_values[column]:
            over_values.add(texts[column])
        elif len(below) <= below.total() / 4:  # a few answers that recur
            if not below[texts[column]]:
                over_levels += 1
            elif len(below.keys() - {None}) > 1:
                return False
            else:  # a tick, or the name of an option whose column has no header of its own
                over_levels += not has_own_header[column]
    repeats_header = any(
        own and own == above for own, above in zip(texts, header_texts, strict=True)
    )
    unlike = len(over_values) + over_levels
    return unlike >= _FEWEST_UNLIKE or (bool(over_values) and repeats_header)


def _joined(tiers: list[list[str]]) -> list[str]:
    """Each column's lowest name, led by as many of its groups as tell it from the others."""
    names = [next(filter(None, reversed(column)), "") for column in zip(*tiers, strict=True)]
    for level in reversed(range(len(tiers) - 1)):
        groups = _spread_right(tiers, level)
        repeated = {name for name, count in Counter(names).items() if name and count > 1}
        unclear = {group for group, name in zip(groups, names, strict=True) if name in repeated}
        for column, group in enumerate(groups):
            is_under_group = any(tier[column] for tier in tiers[level + 1 :])
            if group in unclear and is_under_group:
                names[column] = f"{group} {names[column]}".strip()
    # As in "Men, Margin, Women, Margin": what still repeats belongs to its left neighbour.
    counts = Counter(names)
    for column in range(1, len(names)):
        if names[column] and counts[names[column]] > 1 and counts[names[column - 1]] == 1:
            names[column] = f"{names[column - 1]} {tiers[-1][column]}"
    return names


def _spread_right(tiers: list[list[str]], level: int) -> list[str]:
    """A merged cell lies in its first column, and reaches to where it or a higher tier moves on."""
    groups, group = [], ""
    for column, label in enumerate(tiers[level]):
        if any(tier[column] for tier in tiers[: level + 1]):
            group = label
        groups.append(group)
    return groups
