"""Decides whether a blank number is unknown, or is a zero that a PivotTable left unwritten."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats
from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.reading.dates import is_date
from xlcluster.reading.draft import Context
from xlcluster.reading.headers import is_id_header
from xlcluster.reading.languages import month_number
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import mentions, words
from xlcluster.wording import quoted_list

BLANKS = "blanks"  # the option, and the saved topic
ZERO, UNKNOWN = "zero", "unknown"

_LEAST_BLANK = 0.1  # of a block's cells, where nothing else shows a PivotTable
_OFTEN_BLANK, _MOSTLY_BLANK = 0.25, 0.4
_MOST_UNLIKE = 300  # the ratio between the typical sizes of a block's columns
_HIGHEST_RATING = 11
_DASHES = ["-", "--", "\N{EN DASH}", "\N{EM DASH}"]
_KINDS_OF_MEASURE = ("takings spending", "other_money", "counts")


def fill_blanks_that_are_zero(table: Table, context: Context) -> Table:
    """The user's word comes first, then what the rows prove, last month's reading, and the look."""
    names = list(table.quantities)
    if not any(np.isnan(values).any() for values in table.quantities.values()):
        return table
    blanks = {name: _blanks(table, name) for name in names}
    saved = {name: context.saved_reading(name, BLANKS) for name in names}
    evidence = {name: why for name, why in _zeros_by_look(table, names) if saved[name] != UNKNOWN}
    evidence |= {name: "" for name in names if saved[name] == ZERO}
    for total, parts in table.sums.items():
        if any((blanks[part] & table.frame[total].notna()).any() for part in parts):
            evidence |= dict.fromkeys(parts, f"the rows add up to '{total}' without them")
    for name in names:
        if stated := context.options.for_column(BLANKS, name):
            evidence.pop(name, None)
            evidence |= {name: ""} if stated == ZERO else {}

    by_evidence = defaultdict(list)
    for name, why in evidence.items():
        if blanks[name].any():
            by_evidence[why].append(name)
    assumed = [_assumed(zeros, why, blanks) for why, zeros in by_evidence.items()]
    reading = {name: UNKNOWN for name in names if blanks[name].any()} | dict.fromkeys(
        evidence, ZERO
    )
    filled = {name: table.frame[name].mask(blanks[name], 0.0) for name in evidence}
    table = table.with_values(filled, keep_typed=False)
    return table.remembering(BLANKS, reading).assuming(*assumed)


def _blanks(table: Table, name: str) -> "pd.Series":
    """Empty cells and dashes. An error or an "n/a" is never a zero."""
    cells = table.cells(name)
    return cells.isna() | cells.isin(_DASHES) if name in table.verbatim else cells.isna()


def _assumed(names: list[str], evidence: str, blanks: dict[str, "pd.Series"]) -> Assumption:
    return Assumption(
        f"Blanks in {quoted_list(names)} count as 0",
        evidence,
        "take them as unknown",
        Setting(BLANKS, (UNKNOWN,), names[0] if len(names) == 1 else None),
        share=max(float(blanks[name].mean()) for name in names),
        columns=tuple(names),
    )


def _zeros_by_look(table: Table, names: list[str]) -> Iterator[tuple[str, str]]:
    columns = {name: table.numbers[name] for name in names if name not in table.sums}
    known = {name: values[~np.isnan(values)] for name, values in columns.items()}
    for name, values in known.items():
        if 0 < len(values) < len(table) and (values == 1).all():
            yield name, "the other cells are all 1"

    def may_be_pivoted(name: str) -> bool:
        is_amount = (
            name in known
            and len(known[name]) > 0
            and not mentions(name, "ratios", "sizes", "years")
            and not (mentions(name, "demographics") and mentions(name, "other_money"))  # income
        )
        return bool(is_amount and known[name].all() and np.mean(known[name] < 0) < 0.1)

    beside_each_other = (name for name in table.names if name not in table.sums)
    for is_block, group in groupby(beside_each_other, may_be_pivoted):
        block = list(group)
        if is_block and _is_pivoted(
            table, block, np.column_stack([columns[name] for name in block])
        ):
            yield from (
                (name, "these like columns never hold 0, as in a PivotTable") for name in block
            )


def _is_pivoted(table: Table, block: list[str], values: Floats) -> bool:
    """Whether columns are one measure by product or period, blank where none was sold."""
    blank = np.isnan(values)
    if len(block) < 2 or not blank.any() or _is_scale(values[~blank]):
        return False
    if mentions(table.names[0], "pivots") or (len(block) > 2 and all(map(_is_period, block))):
        return True
    # A PivotTable has no row without a number, and its blanks fall differently in each column.
    if blank.mean() < _LEAST_BLANK or blank.all(axis=1).mean() > _LEAST_BLANK * blank.mean():
        return False
    if (blank.any(axis=0).sum() < max(2, len(block) / 2)) or (
        len(block) == 2 and blank.all(axis=1).any()
    ):
        return False
    measures = {
        tuple(mentions(name, *kind.split()) for kind in _KINDS_OF_MEASURE) for name in block
    }
    if len(measures - {(False, False, False)}) > 1:
        return False
    typical = np.nanmedian(values, axis=0)
    has_decimals = np.nansum(values % 1, axis=0) > 0
    if typical.max() > _MOST_UNLIKE * typical.min() or 0.25 < has_decimals.mean() < 0.75:
        return False
    # Measurements also go missing, but seldom so often, and seldom beside row labels.
    if blank.mean() > _MOSTLY_BLANK:
        return True
    first = table.frame.iloc[:, 0]
    is_labelled = (first.dtype.kind == "O" or is_id_header(table.names[0])) and not first.hasnans
    varies_widely = np.median(np.nanstd(values, axis=0) / np.nanmean(values, axis=0)) > 0.5
    exceeds_marks = np.nanmax(values) > 100  # of an exam, which a pupil may have missed
    return bool(is_labelled and (varies_widely or exceeds_marks or blank.mean() > _OFTEN_BLANK))


def _is_period(header: str) -> bool:
    """Such as Jan, März 2025 or 2025-01-01."""
    parts = words(header)
    has_month = any(part.isalpha() and month_number(part) for part in parts)
    return is_date(header) or (has_month and sum(map(str.isalpha, parts)) == 1)


def _is_scale(values: Floats) -> bool:
    """Skipped ratings are unknown. Counts differ from ratings in that 1 is by far the commonest."""
    if values.max() > _HIGHEST_RATING or values.min() < 0 or (values % 1).any():
        return False
    counts = np.bincount(values.astype(int))[1:]
    falls = (np.diff(counts[:4]) <= 0).all() and counts[0] >= 0.35 * len(values)
    has_long_tail = values.mean() - 1 < (values.max() - 1) / 4
    return not (falls or has_long_tail)
