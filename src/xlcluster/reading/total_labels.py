"""Finds the rows that are labelled like totals. Whether they are totals is judged later."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xlcluster.arrays import Ints, Mask
from xlcluster.reading.cells import matches
from xlcluster.reading.parsing import ParsedColumn
from xlcluster.reading.vocabulary import cell_words

_SUM = f"(?:{'|'.join(cell_words('totals'))})"
TOTAL = rf"{_SUM} ?:?"
_STATISTIC = f"(?:{'|'.join(cell_words('statistics'))}) ?:?"
ANY_LABEL = f"{_STATISTIC}|.*:|(?:.* )?{_SUM}(?:[ :(].*)?"
_MOST_STATISTICS = 7  # an "Average" that recurs more often is a rating
_TOTALS_AS_TYPED = pa.array(
    spelling + ending
    for word in cell_words("totals")
    for spelling in {word, word.upper(), word.title(), word.capitalize()}
    for ending in ("", ":", " :")
)


class Labels(NamedTuple):
    """The rows that are labelled in each way."""

    total: Mask  # "Total"
    name_like: Mask  # those totals whose word is also a firm's or a person's name
    statistic: Mask  # "Average"
    group_total: Mask  # "North Total", as Excel's Subtotal and PivotTables write
    total_of: Mask  # "Total for Acme", but also "Total Wine"
    heading: Mask  # "Northern shops:"
    among_values: Mask  # a word for a total in a column of numbers or dates


_PATTERNS = {
    "total": TOTAL,
    "name_like": "|".join(cell_words("names_like_totals")),
    "statistic": _STATISTIC,
    "group_total": rf".* {_SUM} ?:?",
    "total_of": rf"{_SUM}[ :(].*",
    "heading": ".*:",
}


def labelled_rows(columns: list[ParsedColumn], has_one_name: Mask) -> Labels | None:
    """None where no row has such a label."""
    labelled = [(column, _labels_in(column, has_one_name)) for column in columns]
    labelled = [(column, indices) for column, indices in labelled if len(indices)]
    if not labelled:
        return None
    rows = {label: np.zeros(len(has_one_name), bool) for label in Labels._fields}
    for column, indices in labelled:
        cells = column.cells
        for label, pattern in _PATTERNS.items():
            is_match = np.zeros(len(cells.texts), bool)
            is_match[indices] = matches(cells.texts.take(indices), pattern)
            matched = cells.spread(is_match, False)
            if label == "statistic" and matched.sum() > _MOST_STATISTICS:
                continue
            rows[label] |= matched
            if column.candidates and label not in ("statistic", "heading"):
                rows["among_values"] |= matched
    return Labels(**rows)


def _labels_in(column: ParsedColumn, has_one_name: Mask) -> Ints:
    """The indices of the column's texts that are any such label."""
    cells = column.cells
    if not len(cells.texts):
        return np.zeros(0, np.int64)
    if column.candidates:
        may_be_label = np.isnan(column.candidates.likeliest)
    else:
        # Beside other names, only a plain "Total" counts, which spares searching every remark.
        may_be_label = np.append(pc.is_in(cells.texts, _TOTALS_AS_TYPED), False)
        may_be_label[cells.codes[has_one_name]] = True
        may_be_label = may_be_label[:-1]  # where the blanks' code of -1 points
    indices = np.flatnonzero(may_be_label)
    return indices[matches(cells.texts.take(indices), ANY_LABEL)] if len(indices) else indices
