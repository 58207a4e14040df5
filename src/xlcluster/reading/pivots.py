"""Recognises a PivotTable's columns by their look, as their blanks mean that none was sold."""

from itertools import groupby

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats
from xlcluster.reading.dates import is_date
from xlcluster.reading.headers import is_id_header
from xlcluster.reading.languages import month_number
from xlcluster.reading.table import HIGHEST_RATING, Table, known
from xlcluster.reading.vocabulary import mentions, words
from xlcluster.wording import currency_in

# Shares of a block's cells. The fewer the blanks, the more else must show a PivotTable.
_LEAST_BLANK, _MORE_THAN_ACCIDENTS, _OFTEN_BLANK, _MOSTLY_BLANK = 0.1, 0.18, 0.25, 0.4
_MOST_NEGATIVE = 0.1  # of a column, as refunds
_MOST_UNLIKE = 300  # the ratio between the typical sizes of a block's columns
_HIGHEST_MARK = 100  # in an exam, which a pupil may have missed
_BEYOND_CHANCE = 4  # standard errors
_SAMPLE_ROWS = 2000
_KINDS_OF_MEASURE = (("takings", "spending"), ("other_money",), ("counts",))


def zeros_by_look(table: Table) -> dict[str, str]:
    """The columns whose blanks look like zeros, each with the evidence."""
    names = [name for name in table.names if name not in table.sums]
    evidence = {
        name: "the other cells are all 1"
        for name in names
        if table.ranges.get(name) == (1, 1) and table.columns[name].hasnans
    }
    for are_amounts, neighbours in groupby(names, lambda name: _may_be_pivoted(table, name)):
        block = list(neighbours)
        if are_amounts and len(block) >= 2 and _is_pivoted(table, block):
            evidence |= dict.fromkeys(block, "these like columns never hold 0, as in a PivotTable")
    return evidence


def _may_be_pivoted(table: Table, name: str) -> bool:
    is_income = mentions(name, "demographics") and mentions(name, "other_money")
    if name not in table.quantities or is_income or mentions(name, "ratios", "sizes", "years"):
        return False
    values = known(table.numbers[name])
    return bool(len(values) and values.all() and np.mean(values < 0) < _MOST_NEGATIVE)


def _is_pivoted(table: Table, block: list[str]) -> bool:
    """Whether columns are one measure by product or period."""
    values = np.column_stack([table.numbers[name] for name in block])
    blank = np.isnan(values)
    if not blank.any() or _are_ratings(values[~blank]):
        return False
    if mentions(table.names[0], "pivots") or (len(block) > 2 and all(map(_is_period, block))):
        return True
    share = blank.mean()
    # A PivotTable has no row without a number, and has blanks in most of its columns.
    most_empty_rows = 0 if len(block) == 2 else _LEAST_BLANK * share
    if share < _LEAST_BLANK or blank.all(axis=1).mean() > most_empty_rows:
        return False
    if blank.any(axis=0).sum() < max(2, len(block) / 2) or not _are_alike(block, values):
        return False
    # Measurements also go missing, but seldom so often, and seldom beside row labels.
    if share > _MOSTLY_BLANK:
        return True
    first = table.columns[table.names[0]]
    if first.hasnans or not (first.dtype.kind == "O" or is_id_header(table.names[0])):
        return False
    if share > _OFTEN_BLANK:
        return True
    if share <= _MORE_THAN_ACCIDENTS and not (_are_money(table, block) or _follow_sizes(values)):
        return False
    varies_widely = np.median(np.nanstd(values, axis=0) / np.nanmean(values, axis=0)) > 0.5
    return bool(varies_widely or np.nanmax(values) > _HIGHEST_MARK)


def _are_alike(block: list[str], values: Floats) -> bool:
    """In what their headers name, in size, and in having decimals or not."""
    kinds = {tuple(mentions(name, *topics) for topics in _KINDS_OF_MEASURE) for name in block}
    typical = np.nanmedian(values, axis=0)
    with_decimals = np.mean(np.nansum(values % 1, axis=0) > 0)
    return bool(
        sum(map(any, kinds)) <= 1
        and typical.max() <= _MOST_UNLIKE * typical.min()
        and not 0.25 < with_decimals < 0.75
    )


def _are_money(table: Table, block: list[str]) -> bool:
    return all(
        currency_in(name + table.formats.get(name, "")) or mentions(name, "takings", "spending")
        for name in block
    )


def _follow_sizes(values: Floats) -> bool:
    """Whether a column's blanks depend on the row's other amounts, as accidents would not."""
    sample = pd.DataFrame(values[:: len(values) // _SAMPLE_ROWS + 1])
    ranks = sample.rank(pct=True)
    for column in sample:
        others, is_blank = ranks.drop(columns=column).mean(axis=1), sample[column].isna()
        if 0 < (blanks := is_blank.sum()) < len(sample):
            error = others.std() * np.sqrt(1 / blanks + 1 / (len(sample) - blanks))
            if abs(others[is_blank].mean() - others[~is_blank].mean()) > _BEYOND_CHANCE * error:
                return True
    return False


def _is_period(header: str) -> bool:
    """Such as Jan, März 2025 or 2025-01-01."""
    spelled = [word for word in words(header) if word.isalpha()]
    return is_date(header) or (len(spelled) == 1 and bool(month_number(spelled[0])))


def _are_ratings(values: Floats) -> bool:
    """Skipped ratings are unknown. Counts differ from ratings in that 1 is by far the commonest."""
    if values.max() > HIGHEST_RATING or values.min() < 0 or (values % 1).any():
        return False
    counts = np.bincount(values.astype(int))[1:]
    falls_from_1 = (np.diff(counts[:4]) <= 0).all() and counts[0] >= 0.35 * len(values)
    has_long_tail = values.mean() - 1 < (values.max() - 1) / 4
    return not (falls_from_1 or has_long_tail)
