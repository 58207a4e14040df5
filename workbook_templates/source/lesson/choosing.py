"""Choosing k: the elbow and the silhouette of the six shops, from their distances."""

from xlcluster.udfs import KMEANS_LABELS

from workbook_templates.source.look import NAVY, PANEL

from . import charts
from .page import COLOURS, down
from .shops import COORDINATES, NUMBERS, SHOPS, shop_rows

METHODS = [
    ("Method", "How", "Reading"),
    (
        "Elbow",
        "Plot the lowest inertia against k.",
        "Stop at the bend, after which another cluster gains little.",
    ),
    (
        "Silhouette",
        "Score each row (b - a) / max(a, b): a is its mean distance within its cluster, and b to "
        "the nearest other cluster.",
        "Take the k with the highest mean. Near 1, the clusters stand apart; near 0, they overlap.",
    ),
    (
        "Business",
        "Count the segments that the team could really treat differently.",
        "Usually 3 to 6. When the three disagree, this one decides.",
    ),
]
COLUMNS = dict(zip(NUMBERS, "CDEFGH", strict=True))  # for each k, or for each shop
K_HEADERS = [f"k = {k}" for k in NUMBERS]
# The rows of each table's body.
SCORES, GROUPINGS, DISTANCES, WORKED, EACH_K = map(shop_rows, (13, 26, 35, 45, 55))
MEAN_SILHOUETTES = down("D", SCORES)
BEST = f"MAX({MEAN_SILHOUETTES})"


def write(page):
    page.title("Choosing k", "More clusters always fit better, so inertia alone cannot choose.")
    k = f"MATCH({BEST},{MEAN_SILHOUETTES},0)"
    verdict = "Of the groupings below, the silhouette is highest at k = "
    page.headline(4, f'="{verdict}"&{k}&", where it is "&FIXED({BEST},2)&"."')
    page.text_table(6, ["BB", "CG", "HK"], METHODS)
    _scores(page)
    _score_charts(page)
    _groupings(page)
    _distances(page)
    _worked_silhouette(page)
    _silhouettes(page)


def distance(one, other):
    """The cell with the distance between two shops, which count from 1."""
    return f"'Choosing k'!{COLUMNS[other]}{DISTANCES[one - 1]}"


def _shop_table(page, rows, heading, headers, note):
    page.heading(rows[0] - 2, heading)
    page.row(f"B{rows[0] - 1}", ["Shop", *headers], "header")
    page.column(f"B{rows[0]}", SHOPS)
    page.aside(f"I{rows[0] - 1}:K{rows[-1]}", note)


def _cluster_means(labels, values):
    """An array formula: for each shop, the mean of the values in its cluster."""
    return f"SUMIF({labels},{labels},{values})/COUNTIF({labels},{labels})"


def _scores(page):
    page.heading(SCORES[0] - 2, "The six shops")
    page.row(f"B{SCORES[0] - 1}", ["k", "Inertia", "Silhouette"], "header")
    for row, (k, column) in zip(SCORES, COLUMNS.items(), strict=True):
        labels = down(column, GROUPINGS)
        squares = (f"({axis}-{_cluster_means(labels, axis)})^2" for axis in COORDINATES)
        page.put(f"B{row}", k)
        page.put(f"C{row}", f"=SUMPRODUCT({'+'.join(squares)})", "cell 0.000")
        page.put(f"D{row}", f"=AVERAGE({down(column, EACH_K)})" if k > 1 else "", "cell 0.000")
    is_best = f"=$D{SCORES[0]}={BEST}"
    page.colour_when(f"B{SCORES[0]}:D{SCORES[-1]}", is_best, bold=True, bg_color=PANEL)


def _score_charts(page):
    line = {"line": {"color": NAVY, "width": 1.75}} | charts.marker(NAVY, size=6)
    charts.add(
        page,
        "scatter",
        [charts.points(page, "B", "C", SCORES) | line],
        corner=f"E{SCORES[0] - 2}",
        columns=4,
        rows=12,
        description="Inertia by k",
        x={"name": "k", "min": 1, "max": len(SHOPS), "major_unit": 1},
        y={"name": "Inertia"},
    )
    charts.add(
        page,
        "column",
        [charts.points(page, "B", "D", SCORES[1:]) | {"fill": {"color": COLOURS[0]}, "gap": 60}],
        corner=f"I{SCORES[0] - 2}",
        columns=3,
        rows=12,
        description="Mean silhouette by k",
        x={"name": "k"},
        y={"name": "Mean silhouette"},
    )


def _groupings(page):
    note = (
        "These are the groupings with the lowest inertia for the original shops. Move a shop "
        "to another cluster and try to beat them. If you change the shops, regroup them here."
    )
    _shop_table(page, GROUPINGS, "Each shop's cluster", K_HEADERS, note)
    page.column(f"C{GROUPINGS[0]}", [1] * len(SHOPS))
    for k in NUMBERS[1:]:
        for row, (label,) in zip(GROUPINGS, KMEANS_LABELS(list(SHOPS.values()), k), strict=True):
            page.choice(f"{COLUMNS[k]}{row}", label, list(range(1, k + 1)))


def _distances(page):
    note = "The straight-line distance between each pair. The silhouettes and the trees start here."
    _shop_table(page, DISTANCES, "Distances between the shops", SHOPS, note)
    for shop, row in zip(NUMBERS, DISTANCES, strict=True):
        page.row(f"C{row}", [_distance_formula(shop, other) for other in NUMBERS], "cell 0.00")


def _distance_formula(one, other):
    squares = (f"(INDEX({axis},{one})-INDEX({axis},{other}))^2" for axis in COORDINATES)
    return f"=SQRT({'+'.join(squares)})"


def _mean_distances(labels, label, shop):
    """A shop's a and b, as formulas. `label` is the cell with its own cluster."""
    distances = down(COLUMNS[shop], DISTANCES)
    a = f"SUMIF({labels},{label},{distances})/MAX(COUNTIF({labels},{label})-1,1)"
    b = f"MIN(IF({labels}<>{label},{_cluster_means(labels, distances)}))"
    return a, b


def _score(labels, label, a, b):
    """A shop alone in its cluster scores 0, as do shops that are all in one."""
    return f"IF(OR(COUNTIF({labels},{label})=1,{b}=0),0,({b}-{a})/MAX({a},{b}))"


def _worked_silhouette(page):
    note = (
        "For the clusters on the k-means sheet. A low score marks a shop that is nearly as close "
        "to the other cluster as to its own."
    )
    headers = ["Cluster", "a: own", "b: other", "Silhouette"]
    _shop_table(page, WORKED, "One silhouette, worked out", headers, note)
    labels = down("C", WORKED)
    for shop, row in zip(NUMBERS, WORKED, strict=True):
        a, b = _mean_distances(labels, f"C{row}", shop)
        page.put(f"C{row}", f"=INDEX(Final,{shop})")
        page.row(f"D{row}", [f"={a}", f"{{={b}}}"], "cell 0.00")
        page.put(f"F{row}", f"={_score(labels, f'C{row}', f'D{row}', f'E{row}')}", "cell 0.000")
    page.colour_clusters("C", WORKED)
    page.row(f"E{WORKED.stop}", ["Mean", f"=AVERAGE({down('F', WORKED)})"], "cell bold 0.000")


def _silhouettes(page):
    note = "The same sum for each grouping above. A shop alone in its cluster scores 0."
    _shop_table(page, EACH_K, "Each shop's silhouette", K_HEADERS, note)
    page.column(f"C{EACH_K[0]}", [""] * len(SHOPS))
    for k in NUMBERS[1:]:
        column, labels = COLUMNS[k], down(COLUMNS[k], GROUPINGS)
        for shop, label_row, row in zip(NUMBERS, GROUPINGS, EACH_K, strict=True):
            label = f"{column}{label_row}"
            score = _score(labels, label, *_mean_distances(labels, label, shop))
            page.put(f"{column}{row}", f"{{={score}}}", "cell 0.000")
