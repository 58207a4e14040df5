"""The names that a user typed over the saved ones, on the Summary or on the Model sheet."""

from collections.abc import Iterator, Sequence

from xlcluster.reading.cells import as_text
from xlcluster.reading.records import Grid, Record
from xlcluster.segmenting.saved.tables import name_check
from xlcluster.segmenting.segments import Segment

ROWS_SEARCHED = 500  # a table of segments is near the top of its sheet


def named_clusters(saved: list[Record], sheets: Sequence[Grid]) -> tuple[Segment, ...]:
    """`saved` is the Model sheet's table, with a row for each cluster."""
    counts_as = [row.get("Counts as") or row["Cluster"] for row in saved]
    sizes = dict.fromkeys(counts_as, 0)
    for number, row in zip(counts_as, saved, strict=True):
        sizes[number] += row["Rows"]
    tables = [names for grid in sheets for names in _tables_of_segments(grid, sizes)]
    clusters = []
    for number, row in zip(counts_as, saved, strict=True):
        cells = [*(names[number] for names in tables), row["Segment"]]
        names = [name for cell in cells if (name := as_text(cell).strip())]
        typed = [name for name in names if name_check(name) != row["Name check"]]
        name = (typed or names or [f"Segment {row['Cluster']:.0f}"])[0]
        clusters.append(Segment(int(row["Cluster"]), name, bool(typed) or row["Named by"] == "you"))
    return tuple(clusters)


def _tables_of_segments(grid: Grid, sizes: dict[float, int]) -> Iterator[dict[float, object]]:
    """Each table's names by cluster number.

    A table is known by its cells, as its headers may have been retitled and its rows sorted: the
    cluster numbers, then names, and somewhere the saved sizes, which no other run's table has.
    """
    wanted = list(sizes)  # a cell that holds an error, such as #N/A, cannot be a key
    for top in range(1, min(len(grid), ROWS_SEARCHED) - len(sizes) + 1):
        starts = [index for index, cell in enumerate(grid[top]) if cell in wanted]
        columns = list(zip(*grid[top : top + len(sizes)], strict=False)) if starts else []
        header = grid[top - 1][: len(columns)]
        for left in (start for start in starts if start + 1 < len(columns)):
            numbers, later_columns = columns[left], columns[left + 1 :]
            has_all = all(number in numbers for number in wanted)
            if not has_all or tuple(map(sizes.get, numbers)) not in later_columns:
                continue
            names = columns[header.index("Segment")] if "Segment" in header else later_columns[0]
            if any(isinstance(name, str) for name in names):
                yield dict(zip(numbers, names, strict=True))
