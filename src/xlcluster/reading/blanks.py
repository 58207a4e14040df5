"""Decides whether a blank number is unknown, or is a zero that a PivotTable left unwritten."""

from collections import defaultdict

import numpy as np
import pandas as pd

from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.reading.draft import Context
from xlcluster.reading.pivots import zeros_by_look
from xlcluster.reading.table import Table
from xlcluster.wording import quoted_list

BLANKS = "blanks"  # the option, and the saved topic
ZERO, UNKNOWN = "zero", "unknown"

_DASHES = ["-", "--", "\N{EN DASH}", "\N{EM DASH}"]


def fill_blanks_that_are_zero(table: Table, context: Context) -> Table:
    """The user's word comes first, then what the rows prove, last month's reading, and the look."""
    if not any(np.isnan(values).any() for values in table.quantities.values()):
        return table
    blanks = {name: _blanks(table, name) for name in table.quantities}
    proved = {
        part: f"the rows add up to '{total}' without them"
        for total, parts in table.sums.items()
        if any((blanks[part] & table.columns[total].notna()).any() for part in parts)
        for part in parts
    }
    by_look = zeros_by_look(table)
    evidence = {}  # for each column whose blanks are zeros; "" where there is no need for any
    for name in blanks:
        stated, saved = (
            context.options.for_column(BLANKS, name),
            context.saved_reading(name, BLANKS),
        )
        if name in proved and not stated:
            evidence[name] = proved[name]
        elif (stated or saved) == ZERO:
            evidence[name] = ""
        elif name in by_look and not (stated or saved):
            evidence[name] = by_look[name]

    by_evidence = defaultdict(list)
    for name, why in evidence.items():
        if blanks[name].any():
            by_evidence[why].append(name)
    assumed = [_assumed(zeros, why, blanks) for why, zeros in by_evidence.items()]
    reading = {name: UNKNOWN for name in blanks if blanks[name].any()}
    reading |= dict.fromkeys(evidence, ZERO)
    filled = {name: table.columns[name].mask(blanks[name], 0.0) for name in evidence}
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
