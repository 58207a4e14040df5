"""The worked example: k = 2 on six shops."""

from workbook_templates.source.look import GREY, NAVY

from . import charts, shops
from .page import COLOURS, down
from .rounds import Round, Start, rounds_from, write_rounds

METHOD = [
    "Start: put k centroids, the clusters' centres, on k of the rows.",
    "Assign: give each row to the centroid that is nearest in a straight line.",
    "Move: put each centroid at the mean of its rows.",
    "Repeat the last two steps until no row changes cluster.",
]
FIRST_SHOPS = "AF"
START = Start(23)
ROUNDS = rounds_from(28, count=4)  # no start on these shops needs a fifth
LAST = ROUNDS[-1]
# On Workings, each cluster has two columns for its shops' x and y, and two for its centroid's path.
SHOP_COLUMNS, PATH_COLUMNS = {1: "BC", 2: "DE"}, {1: "GH", 2: "IJ"}
CHART_HEADER_ROW = 6


def write(page, workings):
    page.title("k-means: assign, move, repeat", "Two clusters among six shops, a round at a time.")
    page.headline(4, _verdict())
    page.heading(6, "The method")
    page.numbered(7, METHOD)
    shops.write(page)

    page.heading(START.rows[0] - 2, "Where to start")
    START.write(page, FIRST_SHOPS)
    for row, shop in zip(START.rows, FIRST_SHOPS, strict=True):
        page.choice(f"C{row}", shop, list(shops.SHOPS))
    page.define_name("Start", f"$D${START.rows[0]}:$E${START.rows[-1]}")
    page.define_name("Final", LAST.clusters)
    to_c1, to_c2 = down("C", LAST.shop_rows), down("D", LAST.shop_rows)
    page.put("B26:C26", "Inertia at the end", "text bold")
    page.put("D26", f"=SUMPRODUCT((Final=1)*{to_c1}^2+(Final=2)*{to_c2}^2)", "cell bold 0.000")

    write_rounds(page, START, ROUNDS)
    page.prose(
        LAST.top + Round.HEIGHT,
        "Inertia adds up each row's squared distance to its centroid; lower is tighter. Some "
        "starts end with a higher inertia than others, so real work tries many and keeps the "
        "lowest. Naming the clusters is left to you: A and B might be small occasional shops, "
        "and the rest larger regular ones.",
        "note",
    )
    _scatter(page, workings)


def _verdict():
    # It takes two rounds at least, and one more after each later round that changed something.
    count = "+".join(["2", *(f"({each.changes}>0)" for each in ROUNDS[1:-1])])
    state = f'IF({LAST.changes}>0,"Still moving after {len(ROUNDS)}","Converged after "&({count}))'
    return f'={state}&" rounds. Cluster 1 is "&{_members(1)}&". Cluster 2 is "&{_members(2)}&"."'


def _members(cluster):
    """A formula that lists them with commas. TEXTJOIN would need Excel 2019."""
    names = (f'IF(E{row}={cluster},B{row}&" ","")' for row in LAST.shop_rows)
    return f'SUBSTITUTE(TRIM({"&".join(names)})," ",", ")'


def _scatter(page, workings):
    workings.heading(4, "The k-means chart")
    note = "A series always has six points, so a cluster repeats its first shop to fill the gaps."
    workings.prose(5, note, "note")
    series = []
    for cluster in (1, 2):
        series += [_cluster_series(workings, cluster), _path_series(page, workings, cluster)]
    centroids = charts.points(page, "H", "I", LAST.centroid_rows) | charts.marker(NAVY, "diamond")
    names = charts.points(page, "C", "D", shops.ROWS) | charts.shop_labels("center")
    series += [{"name": "Centroids"} | centroids, {"name": "Shops"} | names]
    unlisted = [index for index, each in enumerate(series) if each["name"] in ("Path", "Shops")]
    charts.add(
        page,
        "scatter",
        series,
        corner=f"F{shops.ROWS[0] - 2}",
        columns=6,
        rows=16,
        description="The six shops, coloured by cluster, with the path of each centroid",
        x={"name": "x: monthly orders", "num_format": "General"},
        y={"name": "y: average basket"},
        legend={"position": "top", "delete_series": unlisted, "font": {"color": GREY}},
    )


def _cluster_series(workings, cluster):
    rows = shops.shop_rows(CHART_HEADER_ROW + 1)
    first_member = f"MATCH({cluster},Final,0)"
    shown = [f"IF(INDEX(Final,{shop})={cluster},{shop},{first_member})" for shop in shops.NUMBERS]
    for axis, column in zip("xy", SHOP_COLUMNS[cluster], strict=True):
        coordinates = [f"=INDEX(Shop_{axis},{shop})" for shop in shown]
        workings.put(f"{column}{CHART_HEADER_ROW}", f"Cluster {cluster} {axis}", "header")
        workings.column(f"{column}{rows[0]}", coordinates, "cell 0.00")
    data = charts.points(workings, *SHOP_COLUMNS[cluster], rows)
    return {"name": f"Cluster {cluster}"} | data | charts.marker(COLOURS[cluster - 1], size=16)


def _path_series(page, workings, cluster):
    stops = [stage.centroids[cluster - 1] for stage in (START, *ROUNDS)]
    rows = range(CHART_HEADER_ROW + 1, CHART_HEADER_ROW + 1 + len(stops))
    x_cells, y_cells = zip(*stops, strict=True)
    for axis, column, cells in zip("xy", PATH_COLUMNS[cluster], (x_cells, y_cells), strict=True):
        workings.put(f"{column}{CHART_HEADER_ROW}", f"Path of c{cluster} {axis}", "header")
        workings.column(f"{column}{rows[0]}", map(page.ref, cells), "cell 0.00")
    dashes = {"color": COLOURS[cluster - 1], "width": 1.5, "dash_type": "square_dot"}
    data = charts.points(workings, *PATH_COLUMNS[cluster], rows)
    return {"name": "Path", "line": dashes} | data | charts.NO_MARKER
