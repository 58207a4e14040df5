"""Step by Step: the lesson's distance and move tables for every round of k-means."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from xlcluster.algorithms import limits
from xlcluster.algorithms.kmeans import Round, kmeans_steps
from xlcluster.errors import RangeError
from xlcluster.live.job import Job
from xlcluster.live.pages import page
from xlcluster.preparing.identifier import identifier_of
from xlcluster.preparing.plan import prepare
from xlcluster.reading.cells import as_text
from xlcluster.templating.content import Block, Field
from xlcluster.wording import counted, listed

MOST_ROWS = 50
MOST_STARTS = 12  # that the opening sentence names
HEADING_FILL = "DDE6F0"

Line = tuple[bool, list[Any]]  # whether it is a heading, and its cells
EMPTY_LINE: Line = (False, [])


def step_by_step(job: Job) -> str:
    job.check_takes_sheets()
    table, k = job.table, job.options.k or 2
    if len(table) > MOST_ROWS:
        raise RangeError(
            f"Step by Step shows every distance, so it takes at most {MOST_ROWS} rows, and this "
            f"has {len(table):,}; select a few."
        )
    prepared = prepare(table, replace(job.options, raw=True))
    points = prepared.points
    distinct = np.sort(np.unique(points, axis=0, return_index=True)[1])
    limits.check_k(k, len(distinct))
    # Spread from the first row to the last, as the lesson starts from its first and last shop.
    start = distinct[np.linspace(0, len(distinct) - 1, k).round().astype(int)]
    names = [f"Row {row + 1}" for row in table.grid_rows[prepared.used]]
    if identifier := identifier_of(table, prepared.recipe, job.options):
        names = [as_text(value) for value in table.cells(identifier)[prepared.used]]
    rounds = kmeans_steps(points, points[start])
    lines = _lines(rounds, names, prepared.recipe.feature_names)
    starts = listed(
        (f"c{number} = {names[row]}" for number, row in enumerate(start, 1)), MOST_STARTS
    )
    story = (
        f"Start from {starts}. Assign each row to its nearest centroid, move each centroid to the "
        f"mean of its rows, and repeat. After {counted(len(rounds), 'round')}, nothing moves."
    )
    return job.show(page(["Step by Step"], story=story, rounds=_block(lines)))


def _lines(rounds: list[Round], names: list[str], features: list[str]) -> list[Line]:
    centres = [f"c{index + 1}" for index in range(len(rounds[0].centroids))]
    lines: list[Line] = []
    for number, (distances, labels, centroids) in enumerate(rounds, 1):
        headings = [f"Distance to {centre}" for centre in centres]
        lines.append((True, [f"Round {number}: assign", *headings, "Assigned"]))
        assigned = zip(names, distances.tolist(), labels, strict=True)
        lines += [(False, [name, *row, centres[label]]) for name, row, label in assigned]
        lines += [EMPTY_LINE, (True, [f"Round {number}: move", *features])]
        moved = zip(centres, centroids.tolist(), strict=True)
        lines += [(False, [centre, *row]) for centre, row in moved]
        lines.append(EMPTY_LINE)
    return lines[:-1]


def _block(lines: list[Line]) -> Block:
    fields = []
    for column in zip_longest(*(cells for _, cells in lines)):
        cells = zip(column, lines, strict=True)
        fills = [HEADING_FILL if cell and is_heading else None for cell, (is_heading, _) in cells]
        fields.append(Field("", column, "#,##0.00", fills))
    return Block(fields, header=False)
