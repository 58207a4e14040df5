"""Clean CSV files, read with all their checks, beside pandas.read_csv, which makes none."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.measure import best_time, duration, print_table
from benchmarks.processes import customers, saved, text_heavy
from xlcluster.reading.files import read_file
from xlcluster.reports import demo


def rows(folder):
    shapes = {
        "400 x 4 numbers": (customers(400, 4), []),
        "50,000 x 8 numbers": (customers(50_000, 8), []),
        "500,000 x 8 numbers": (customers(500_000, 8), []),
        "50,000 x 11, mostly text": (text_heavy(50_000), []),
        "1,000,000 order lines": (demo.orders(50_000, 1_000_000), ["Order date"]),
    }
    for name, (frame, dates) in shapes.items():
        path = saved(frame, folder / "clean.csv")
        ours, table = best_time(partial(read_file, path))
        theirs, peer = best_time(partial(pd.read_csv, path, parse_dates=dates))
        pd.testing.assert_frame_equal(table.frame, peer, check_dtype=False)
        yield name, duration(ours), duration(theirs), f"{theirs / ours:.1f}x"


def main():
    with tempfile.TemporaryDirectory() as folder:
        print_table("Reading a CSV", ["File", "xlcluster", "pandas", "Ratio"], rows(Path(folder)))
