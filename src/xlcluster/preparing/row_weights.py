"""The column that says how many times each row counts."""

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, Setting
from xlcluster.reading.table import Table
from xlcluster.wording import counted, format_number


def row_weights(table: Table, wanted: str | None) -> Floats | None:
    """A blank is 0: the row gets a segment, but shapes none and adds to no share."""
    if wanted is None:
        return None
    name = table.settled(wanted)
    another = Setting("row_weight", purpose="to name another column")
    if name not in table.ranges or table.ranges[name][1] <= 0:
        raise ClusterError(f"Column '{name}' has no numbers above 0 to weigh rows by", another)
    weights = np.nan_to_num(table.numbers[name])
    if weights.min() < 0:
        row, weight = table.grid_rows[weights.argmin()] + 1, format_number(weights.min())
        raise ClusterError(
            f"Row {row} has a weight of {weight} in '{name}', and no row can count below 0",
            "correct it",
            another,
        )
    return weights


def uncounted_rows(name: str, weights: Floats) -> tuple[Assumption, ...]:
    if not (count := int(np.count_nonzero(weights == 0))):
        return ()
    decided = f"{counted(count, 'row')} with a blank or 0 in '{name}' count in no share or average"
    return (Assumption(decided, share=count / len(weights)),)
