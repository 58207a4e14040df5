"""Hierarchical clustering with four linkages: the merges, the groups and the dendrograms."""

from workbook_templates.source.look import NAVY

from . import charts
from .merging import Step
from .page import COLOURS, down
from .shops import SHOPS, shop_rows

# How near two clusters are, and Lance and Williams' distance from a cluster k to the union of i
# and j. One letter is a cluster's size, and two are the distance between two clusters.
LINKAGES = {
    "Single": ("The two closest members.", "MIN({ki},{kj})"),
    "Complete": ("The two farthest members.", "MAX({ki},{kj})"),
    "Average": ("The mean over all pairs of members.", "({i}*{ki}+{j}*{kj})/({i}+{j})"),
    "Ward": (
        "The merge that adds least inertia; the usual choice.",
        "SQRT((({i}+{k})*{ki}^2+({j}+{k})*{kj}^2-{k}*{ij}^2)/({i}+{j}+{k}))",
    ),
}
MERGES = len(SHOPS) - 1
GROUP_COUNT = "Trees!$E$8"
FIRST_TREE, TREE_ROWS = 10, 12
FIRST_WORKING, WORKING_ROWS = 14, 63
LEFT_EDGE, RIGHT_EDGE = 0.5, len(SHOPS) + 0.5  # of a dendrogram, whose shops stand at 1, 2, 3...
BRANCH = {"color": NAVY, "width": 1.75}
CUT = {"color": COLOURS[5], "width": 1, "dash_type": "dash"}


def write(page, workings):
    page.title("Trees: hierarchical clustering", "No k is needed until you cut.")
    page.headline(
        4,
        "Every shop starts alone, and the two nearest clusters merge until one is left. A "
        "dendrogram draws each merge at its distance; the linkage says how that is measured.",
    )
    page.prose(
        6,
        "Single linkage can follow long or curved groups, which k-means cannot. All four are "
        "slower than k-means on many rows. Where two pairs are equally near, the earlier one "
        "merges first.",
    )
    page.put("B8:D8", "Cut each tree into this many groups", "prose bold")
    page.choice("E8", 2, list(range(2, len(SHOPS))))
    workings.row_points = 15  # so that a linkage fits on a page
    for index, (name, (meaning, update)) in enumerate(LINKAGES.items()):
        steps = _steps(workings, FIRST_WORKING + index * WORKING_ROWS, name, update)
        top = FIRST_TREE + index * TREE_ROWS
        page.heading(top, f"{name} linkage")
        page.put(f"B{top + 1}:F{top + 1}", meaning, "note")
        merge_rows = _merges(page, top + 2, steps)
        _groups(page, merge_rows.stop + 1, steps)
        charts.add(
            page,
            "scatter",
            _dendrogram(workings, steps[-1].top + Step.HEIGHT, merge_rows),
            corner=f"G{top}",
            columns=5,
            rows=TREE_ROWS - 1,
            description=f"The {name} dendrogram",
            x={"visible": False, "min": LEFT_EDGE, "max": RIGHT_EDGE},
            y={"min": 0},
            plot={"x": 0.08, "y": 0.06, "width": 0.9, "height": 0.8},
        )


def _steps(workings, top, name, update):
    workings.breaks.append(top - 1)
    workings.heading(top, f"{name} linkage: the distances before each merge")
    steps = [Step(top + 1 + index * Step.HEIGHT) for index in range(MERGES)]
    for previous, step in zip([None, *steps], steps, strict=False):
        step.write(workings, previous, update)
    return steps


def _merges(page, top, steps):
    """Gives the rows of the merges."""
    page.row(f"B{top}", ["Step", "Joins", "With", "Height"], "header")
    for number, step in enumerate(steps, 1):
        pair = [f"=INDEX(Workings!{step.names},Workings!{side})" for side in (step.i, step.j)]
        page.row(f"B{top + number}", [number, *pair])
        page.put(f"E{top + number}", f"=Workings!{step.height}", "cell 0.000")
    return range(top + 1, top + 1 + MERGES)


def _groups(page, row, steps):
    """The last step starts from two clusters, the one before it from three, and so on."""
    by_count = [
        '&" "&'.join(f"Workings!B{cluster_row}" for cluster_row in step.rows)
        for step in reversed(steps[1:])
    ]
    listed = f'=SUBSTITUTE(TRIM(CHOOSE({GROUP_COUNT}-1,{",".join(by_count)}))," ","   |   ")'
    page.put(f"B{row}", "Groups", "cell bold")
    page.put(f"C{row}:E{row}", listed, "cell bold")


def _dendrogram(workings, top, merge_rows):
    """Works out where each shop and merge stands, and gives the chart's series."""
    leaf_rows = shop_rows(top + 1)
    node_rows = range(leaf_rows.stop, leaf_rows.stop + MERGES)
    workings.row(f"B{top}", ["Cluster", "Across", "Height"], "header")
    workings.row(f"F{top}", ["Merge", "Left foot", "Left top", "Right top", "Right foot"], "header")
    # The last cluster's name lists the shops in an order in which no branches cross.
    order = f"Trees!$C${merge_rows[-1]}&Trees!$D${merge_rows[-1]}"
    for row, shop in zip(leaf_rows, SHOPS, strict=True):
        workings.row(f"B{row}", [shop, f"=FIND(B{row},{order})", 0])

    series = []
    for index, (merge, node) in enumerate(zip(merge_rows, node_rows, strict=True)):
        row = top + 1 + 2 * index  # a line takes one row for across and one for height
        nodes_above = f"$B${leaf_rows[0]}:$D${node - 1}"
        left_across, left_height = _position(f"Trees!C{merge}", nodes_above)
        right_across, right_height = _position(f"Trees!D{merge}", nodes_above)
        workings.put(f"B{node}", f"=Trees!C{merge}&Trees!D{merge}")
        workings.row(f"C{node}", [f"=(G{row}+J{row})/2", f"=Trees!E{merge}"], "cell 0.00")
        across = [left_across, f"=G{row}", f"=J{row}", right_across]
        heights = [left_height, f"=D{node}", f"=D{node}", right_height]
        series.append(_line(workings, row, index + 1, across, heights) | {"line": BRANCH})

    # For n groups, the cut lies halfway between merge 6 - n and the next.
    row, heights = top + 1 + 2 * MERGES, down("D", node_rows)
    below, above = (f"INDEX({heights},{len(SHOPS) + later}-{GROUP_COUNT})" for later in (0, 1))
    cut = [f"=({below}+{above})/2", f"=G{row + 1}"]
    series.append(_line(workings, row, "Cut", [LEFT_EDGE, RIGHT_EDGE], cut) | {"line": CUT})
    series.append(charts.points(workings, "C", "D", leaf_rows) | charts.shop_labels("below"))
    return series


def _position(name, nodes):
    """The formulas that look up a cluster's place across, and its height."""
    return [f"=VLOOKUP({name},{nodes},{column},FALSE)" for column in (2, 3)]


def _line(workings, row, name, across, heights):
    """Writes the corners of a line, and gives its series."""
    workings.column(f"F{row}", [f"{name}: across", f"{name}: height"])
    workings.row(f"G{row}", across, "cell 0.00")
    workings.row(f"G{row + 1}", heights, "cell 0.00")
    last = "GHIJ"[len(across) - 1]
    x, y = (workings.ref(f"$G${each}:${last}${each}") for each in (row, row + 1))
    return {"categories": x, "values": y} | charts.NO_MARKER
