"""Every ribbon button: our Python's time for a first run and a refresh, and its calls to Excel.

python -m benchmarks.ribbon [ROWS ...]

The buttons run beneath xlwings' Windows engine, with the stand-in for Excel's time taken off. The
first size runs on LibreOffice Calc and gives the calls; the larger ones run on bare grids.
"""

import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.measure import duration, print_table, skewed
from benchmarks.ribbon_grids import Grids
from tests.support.calc import Calc, running_calc
from tests.support.calc_desk import Desk, rows_of
from xlcluster.formulas.examples import SHOPS
from xlcluster.host.server import collect_less_often
from xlcluster.host.smoke_test import load_buttons
from xlcluster.reports import demo
from xlcluster.reports.render import builtin

SIZES = (400, 50_000, 500_000)

# Each button's action, and the cell that is clicked.
ON_DATA = {
    "Find Segments": ("find", "Buyers!A1"),
    "Slides": ("slides", "Buyers!A1"),
    "Lists": ("lists", "Buyers!A1"),
    "RFM": ("rfm", "Lines!A1"),
    "RFM Setup": ("rfm_setup", "Lines!A1"),
    "Mix": ("mix", "Lines!A1"),
    "Assign": ("assign", "Buyers!A1"),
    "Refit": ("refit", "Buyers!A1"),
    "Choose Columns": ("columns", "Buyers!A1"),
    "Choose k": ("choose_k", "Buyers!A1"),
    "Dendrogram": ("dendrogram", "Buyers!A1"),
    "Profile": ("profile", "Buyers!F2"),
    "Insert Formulas": ("formulas", "Buyers!A1"),
    "Company Template": ("template", "Buyers!A1"),
}
WITHOUT_REFRESH = ("slides", "lists", "refit", "template")
# Find Segments brings these sheets too, so they are deleted before their own button's first run.
OWN_SHEETS = {"columns": "Setup", "choose_k": "Choosing k", "dendrogram": "Dendrogram"}
OF_ONE_SIZE = {
    "Step by Step": "steps",
    "Example": "example",
    "Lesson": "lesson",
    "Help": "help",
    "Self-test": "self_test",
}
WITH_A_MESSAGE = ("example", "self_test", "slides", "lists")


def buyers(rows):
    frame = pd.DataFrame(skewed(rows, 4) + 4, columns=["Volume", "Orders", "Delay", "Custom"])
    return frame.round(4).rename_axis("Buyer number").reset_index()


def open_data(desk, rows):
    desk.open({"Buyers": [], "Lines": []})
    for name, frame in {"Buyers": buyers(rows), "Lines": demo.orders(rows // 8, rows)}.items():
        desk[f"{name}!A1"].resize(len(frame) + 1, frame.shape[1]).raw_value = rows_of(frame)


def click(desk, action, place):
    """Python's seconds, and its calls."""
    book_name = desk.book.name
    settings = {"file": builtin("report")} if action == "template" else {}
    desk.select(place)
    desk.calc.seconds, start = 0.0, time.perf_counter()
    message = desk.click(action, **settings)
    seconds = time.perf_counter() - start - desk.calc.seconds
    assert not message or action in WITH_A_MESSAGE, message
    if desk.book.name != book_name:
        desk.book.close()
    return seconds, len(desk.calls_from_python)


def runs_by_button(desk, rows):
    open_data(desk, rows)
    runs = {}
    for label, (action, place) in ON_DATA.items():
        if action in OWN_SHEETS:
            desk.book.sheets[OWN_SHEETS[action]].delete()
        count = 1 if action in WITHOUT_REFRESH else 2
        runs[label] = [click(desk, action, place) for _ in range(count)]
    desk.book.close()
    return runs


def table_rows(by_size):
    for label in ON_DATA:
        times = [" / ".join(duration(seconds) for seconds, _ in runs[label]) for runs in by_size]
        yield label, *times, " / ".join(str(calls) for _, calls in by_size[0][label])


def main(sizes=SIZES):
    load_buttons()  # as opening the tab does
    collect_less_often()
    with running_calc() as calc, tempfile.TemporaryDirectory() as folder:
        desk = Desk(calc, Path(folder))
        desk.open({"Shops": SHOPS})
        others = {
            label: click(desk, action, "Shops!A1")[0] for label, action in OF_ONE_SIZE.items()
        }
        by_size = [runs_by_button(desk, sizes[0])]
        desk.calc = Calc(Grids())
        by_size += [runs_by_button(desk, rows) for rows in sizes[1:]]
    header = ["Button", *(f"{rows:,} rows" for rows in sizes), "COM calls"]
    print_table("The ribbon", header, table_rows(by_size))
    times = ", ".join(f"{label} {duration(seconds)}" for label, seconds in others.items())
    print(f"\nThe other buttons: {times}.")


if __name__ == "__main__":
    main([int(rows) for rows in sys.argv[1:]] or SIZES)
