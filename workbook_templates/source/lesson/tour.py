"""The add-in's formulas on the six shops. The stored results come from the real functions."""

from xlcluster import udfs

from .kmeans import FIRST_SHOPS
from .page import FADED
from .shops import SHOPS

TOUR = [
    ("A cluster for each shop", "KMEANS_LABELS", ["Shop_table", "2"]),
    ("The centroids", "KMEANS_CENTROIDS", ["Shop_table", "2"]),
    ("The inertia", "INERTIA", ["Shop_table", "Labels"]),
    ("The mean silhouette", "SILHOUETTE", ["Shop_table", "Labels"]),
    ("Each shop's silhouette", "SILHOUETTE_SAMPLES", ["Shop_table", "Labels"]),
    ("The elbow", "KMEANS_ELBOW", ["Shop_table"]),
    ("The best k", "KMEANS_BEST_K", ["Shop_table"]),
    ("The profile", "CLUSTER_PROFILE", ["Shop_table", "Labels"]),
    ("Ward's merges", "HCLUST_MERGES", ["Shop_table", '"ward"']),
    ("Ward's tree, cut in three", "HCLUST_LABELS", ["Shop_table", "3", '"ward"']),
    # Last, since a slower start makes it longer.
    ("Every round, from the start on k-means", "KMEANS_STEPS", ["Shop_table", "Start"]),
]
FIRST_ON_SECOND_PAGE = "KMEANS_BEST_K"
FIRST_HEADING = 8
LIVE, SAVED = 1, 6  # the first column of each half, from 0
LONGEST_CELL = 20  # characters; a longer text is a sentence under its table


def write(page):
    page.title("The add-in's formulas", "Each block is one formula, typed in its first cell.")
    page.headline(
        4,
        "With the add-in, the left half follows the shops on the k-means sheet. Without it, the "
        "right half shows what the formulas give.",
    )
    page.put("B6:F6", "Live", "header left")
    page.put("G6:K6", "Saved, for the original shops", "header left")
    labels_header = FIRST_HEADING + 2
    page.define_name("Labels", f"$B${labels_header}:$B${labels_header + len(SHOPS)}")
    values, top = _argument_values(), FIRST_HEADING
    for purpose, function, arguments in TOUR:
        result = getattr(udfs, function)(*(values[argument] for argument in arguments))
        rows = result if isinstance(result, list) else [[result]]
        if function == FIRST_ON_SECOND_PAGE:
            page.breaks.append(top - 1)
        page.heading(top, purpose)
        page.sheet.write_string(
            top, LIVE, f"={function}({', '.join(arguments)})", page.style("code")
        )
        _results(page, top + 1, f"={function}({','.join(arguments)})", rows)
        page.include_rows(f"B{top + 2}", len(rows))
        top += len(rows) + 3  # the heading, the formula's text and a gap
    page.colour_when(f"B{FIRST_HEADING}:F{top}", f"=ISERROR(B{FIRST_HEADING})", font_color=FADED)


def _argument_values():
    """What Excel would pass for each argument."""
    table = [["Shop", "x", "y"], *([shop, *point] for shop, point in SHOPS.items())]
    return {
        "Shop_table": table,
        "Start": [SHOPS[shop] for shop in FIRST_SHOPS],
        "Labels": udfs.KMEANS_LABELS(table, 2),
        "2": 2,
        "3": 3,
        '"ward"': "ward",
    }


def _results(page, top, formula, rows):
    """The live result beside a saved copy. Here rows count from 0, as in XlsxWriter."""
    for row, values in enumerate(rows, top):
        for offset, value in enumerate(values):
            style = _style(value, is_header=row == top and len(rows) > 1)
            page.sheet.write(row, SAVED + offset, value, page.style(f"{style} grey"))
            if (row, offset) == (top, 0):
                area = top, LIVE, top + len(rows) - 1, LIVE + len(values) - 1
                page.sheet.write_dynamic_array_formula(*area, formula, page.style(style), value)
            else:
                page.sheet.write(row, LIVE + offset, value, page.style(style))


def _style(value, is_header):
    if is_header:
        return "header"
    if isinstance(value, float):
        return "cell 0.000"
    return "unwrapped" if len(str(value)) > LONGEST_CELL else "cell"
