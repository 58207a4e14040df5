"""The arithmetic of hierarchical clustering: each merge gives a new table of distances."""

from .choosing import distance
from .page import down
from .shops import NUMBERS, SHOPS, shop_rows

COLUMNS = dict(zip(NUMBERS, "DEFGHI", strict=True))


class Step:
    """The distances before one merge, and under them the nearest pair, i and j.

    A cluster has the same number as a row and as a column. The merged one takes i's, and j's fall
    empty.
    """

    HEIGHT = 9

    def __init__(self, top):
        self.top = top
        self.rows = shop_rows(top + 1)
        self.names, self.sizes = down("B", self.rows), down("C", self.rows)
        self.distances = f"$D${self.rows[0]}:$I${self.rows[-1]}"
        self.nearest = down("J", self.rows)
        self.pair_row = self.rows.stop
        self.height, self.i, self.j = (f"${column}${self.pair_row}" for column in "DFH")

    def write(self, page, previous, update):
        """`update` is the linkage's formula for the distance to a merged cluster."""
        names = [f"=B{row}" for row in self.rows]
        page.row(f"B{self.top}", ["Cluster", "Shops", *names, "Nearest"], "header")
        for number, row, shop in zip(NUMBERS, self.rows, SHOPS, strict=True):
            page.row(f"B{row}", previous.cluster_after(number) if previous else [shop, 1])
            cells = [self._distance(number, other, previous, update) for other in NUMBERS]
            nearest = f'=IF(COUNT(D{row}:I{row})=0,"",MIN(D{row}:I{row}))'
            page.row(f"D{row}", [*cells, nearest], "cell 0.00")
        i = f"=MATCH({self.height},{self.nearest},0)"
        j = f"=MATCH({self.height},INDEX({self.distances},{self.i},0),0)"
        page.row(f"C{self.pair_row}", ["Smallest", f"=MIN({self.nearest})"], "cell bold 0.00")
        page.row(f"E{self.pair_row}", ["in row", i, "and column", j], "cell bold")

    def cluster_after(self, number):
        """The formulas for a cluster's name and size after this step's merge."""
        name, size = f"B{self.top + number}", f"C{self.top + number}"
        joined_name = f"{name}&INDEX({self.names},{self.j})"
        joined_size = f"{size}+INDEX({self.sizes},{self.j})"
        return [
            f'=IF({self.j}={number},"",IF({self.i}={number},{joined},{unchanged}))'
            for joined, unchanged in ((joined_name, name), (joined_size, size))
        ]

    def distance_after(self, one, other, update):
        """The formula for the distance between two clusters after this step's merge."""
        before = self._cell(one, other)
        k = f"{one + other}-{self.i}"  # if one of the two is i, this is the other
        to_merged = update.format(
            i=f"INDEX({self.sizes},{self.i})",
            j=f"INDEX({self.sizes},{self.j})",
            k=f"INDEX({self.sizes},{k})",
            ki=before,
            kj=f"INDEX({self.distances},{k},{self.j})",
            ij=self.height,
        )
        is_gone = f'OR({before}="",{self.j}={one},{self.j}={other})'
        is_merged = f"OR({self.i}={one},{self.i}={other})"
        return f'=IF({is_gone},"",IF({is_merged},{to_merged},{before}))'

    def _cell(self, one, other):
        return f"{COLUMNS[other]}{self.top + one}"

    def _distance(self, one, other, previous, update):
        if one == other:
            return ""
        if other < one:  # the mirror of a cell above the diagonal
            return f"={self._cell(other, one)}"
        if previous:
            return previous.distance_after(one, other, update)
        return f"={distance(one, other)}"
