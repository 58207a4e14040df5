"""Rounds of k-means in formulas, for the worked example and for an exercise's answer."""

from . import shops
from .page import FADED, down


class Start:
    """The table that puts each centroid on a shop."""

    def __init__(self, first_row):
        self.rows = range(first_row, first_row + 2)
        self.centroids = [(f"$D${row}", f"$E${row}") for row in self.rows]

    def write(self, page, first_shops):
        page.row(f"B{self.rows[0] - 1}", ["Centroid", "Starts at shop", "x", "y"], "header")
        for row, centroid, shop in zip(self.rows, ("c1", "c2"), first_shops, strict=True):
            page.row(f"B{row}", [centroid, shop])
            point = [f"=INDEX({axis},MATCH($C{row},Shops,0))" for axis in shops.COORDINATES]
            page.row(f"D{row}", point, "cell 0.00")


class Round:
    """Under one heading: assigning the shops on the left, and moving the centroids on the right."""

    HEIGHT = 9

    def __init__(self, top):
        self.top = top
        self.shop_rows = shops.shop_rows(top + 2)
        self.clusters = down("E", self.shop_rows)
        self.centroid_rows = range(top + 2, top + 4)
        self.centroids = [(f"$H${row}", f"$I${row}") for row in self.centroid_rows]
        self.changes_row = top + 5
        self.changes = f"$I${self.changes_row}"

    def assign(self, page, centroids):
        headers = ["Shop", "Distance to c1", "Distance to c2", "Assigned"]
        page.row(f"B{self.top + 1}", headers, "header")
        sheet = "" if page.name == "k-means" else "'k-means'!"
        for row, shop, shop_row in zip(self.shop_rows, shops.SHOPS, shops.ROWS, strict=True):
            x, y = f"{sheet}$C{shop_row}", f"{sheet}$D{shop_row}"
            distances = [f"=SQRT(({x}-{to_x})^2+({y}-{to_y})^2)" for to_x, to_y in centroids]
            page.put(f"B{row}", shop)
            page.row(f"C{row}", distances, "cell 0.00")
            page.put(f"E{row}", f"=IF(C{row}<=D{row},1,2)")

    def move(self, page, centroids):
        """A centroid with no shops stays where it is."""
        page.row(f"G{self.top + 1}", ["Move", "x", "y"], "header")
        for cluster, (row, before) in enumerate(zip(self.centroid_rows, centroids, strict=True), 1):
            means = [
                f"=IFERROR(AVERAGEIF({self.clusters},{cluster},{axis}),{unmoved})"
                for axis, unmoved in zip(shops.COORDINATES, before, strict=True)
            ]
            page.put(f"G{row}", f"c{cluster}")
            page.row(f"H{row}", means, "cell 0.00")

    def count_changes(self, page, previous):
        row = self.changes_row
        page.put(f"G{row}:H{row}", "Shops that changed cluster", "text")
        page.put(f"G{row + 1}:H{row + 1}", "Converged?", "text")
        if previous:
            page.put(f"I{row}", f"=SUMPRODUCT(--({self.clusters}<>{previous.clusters}))")
            page.put(f"I{row + 1}", f'=IF({self.changes}=0,"Yes","Not yet")', "cell bold")
        else:
            page.column(f"I{row}", ["all new", "Not yet"], "cell bold")

    def fade_if_converged(self, page, previous):
        """It would only repeat the round before."""
        converged = f"{previous.changes}=0"
        area = f"B{self.top}:I{self.shop_rows[-1]}"
        page.colour_when(area, f"={converged}", font_color=FADED, bg_color="#FFFFFF")
        note = f'=IF({converged},"Not needed from this start.","")'
        page.put(f"C{self.top}:I{self.top}", note, "note")


def rounds_from(top, count):
    return [Round(top + index * Round.HEIGHT) for index in range(count)]


def write_rounds(page, start, rounds):
    previous = None
    for number, current in enumerate(rounds, 1):
        centroids = (previous or start).centroids
        page.heading(current.top, f"Round {number}")
        current.assign(page, centroids)
        current.move(page, centroids)
        current.count_changes(page, previous)
        if number > 2:  # the second is the first that can find no change
            current.fade_if_converged(page, previous)
        page.colour_clusters("E", current.shop_rows)
        previous = current
