"""Every placeholder as plain text. `python -m tests.reports.snapshot` rewrites the snapshots.

Read the difference before you commit it: a snapshot shows what changed, not what is right.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import xlcluster
from tests.reports import samples
from tests.support.placeholders import placeholders, stored
from xlcluster.templating.content import Block, ExcelChart, Picture

FOLDER = Path(__file__).parent / "snapshots"
MOST_ROWS = 20


def _report():
    return xlcluster.segment(samples.shoppers(), method="kmeans")


RESULTS = {
    "report": _report,
    "rfm": lambda: xlcluster.rfm(samples.orders(), 3, method="kmeans"),
    "mix": lambda: xlcluster.mix(samples.baskets()),
    "assign": lambda: xlcluster.assign(samples.next_month(), _report()),
}


def text_of(result):
    parts = []
    for name, value in sorted(placeholders(result).items()):
        parts += [f"{{{{ {name} }}}}", *(f"    {line}".rstrip() for line in _lines(value()))]
    return "\n".join(parts) + "\n"


def _lines(value):
    if isinstance(value, Picture):
        return [f"({value.chart.description})"]
    if isinstance(value, ExcelChart):
        rows = [("", value.bars.categories), *value.bars.series]
        return [" | ".join(map(_cell, [name, *values])) for name, values in rows]
    if not isinstance(value, Block):
        return [_cell(value)]
    rows = list(zip(*(field.values for field in value.fields), strict=True))
    header = [[field.header for field in value.fields]] if value.header else []
    lines = [" | ".join(map(_cell, row)) for row in header + rows[:MOST_ROWS]]
    return lines + [f"({len(rows)} rows in all)"] * (len(rows) > MOST_ROWS)


def _cell(cell):
    cell = stored(cell)
    if pd.isna(cell):
        return ""
    if isinstance(cell, float | np.floating):
        return f"{round(cell, 9) + 0:.5g}"
    if isinstance(cell, np.datetime64 | pd.Timestamp):
        return f"{pd.Timestamp(cell):%Y-%m-%d}"
    return str(cell).replace("\n", " / ")


if __name__ == "__main__":
    for kind, result in RESULTS.items():
        (FOLDER / f"{kind}.txt").write_text(text_of(result()), encoding="utf-8")
