"""The six shops that every sheet works on, and where they stand on the k-means sheet."""

from .page import down

SHOPS = {"A": (1, 1), "B": (1.5, 2), "C": (3, 4), "D": (5, 7), "E": (3.5, 5), "F": (4.5, 5)}
NUMBERS = range(1, len(SHOPS) + 1)  # of the shops, and also every possible k
COORDINATES = ("Shop_x", "Shop_y")  # defined names


def shop_rows(first):
    """The body of a table with a row for each shop."""
    return range(first, first + len(SHOPS))


ROWS = shop_rows(14)


def write(page):
    page.heading(ROWS[0] - 2, "The shops, already scaled")
    page.row(f"B{ROWS[0] - 1}", ["Shop", "x", "y"], "header")
    for row, (shop, point) in zip(ROWS, SHOPS.items(), strict=True):
        page.put(f"B{row}", shop)
        page.row(f"C{row}", point, "input 0.0#")
    page.numbers_only(f"C{ROWS[0]}:D{ROWS[-1]}")
    for name, column in zip(("Shops", *COORDINATES), "BCD", strict=True):
        page.define_name(name, down(column, ROWS))
    page.define_name("Shop_table", f"$B${ROWS[0] - 1}:$D${ROWS[-1]}")
