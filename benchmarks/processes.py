"""Times whole processes, on synthetic files."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.measure import duration, skewed

WATCHER = Path(__file__).with_name("watcher.py")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def __str__(self):
        return f"{duration(self.seconds)}, {self.megabytes:,.0f} MB"


def python(*arguments, patience=0.0, refused=False, **environment):
    """The quickest of the runs that fit in `patience` seconds."""
    command = [sys.executable, "-P", WATCHER, sys.executable, *map(str, arguments)]
    runs = []
    while not runs or sum(run.seconds for run in runs) < patience:
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
        assert bool(done.returncode) == refused, done.stderr
        *lines, figures = done.stdout.splitlines()
        seconds, megabytes = map(float, figures.split())
        runs.append(Run(seconds, megabytes, "\n".join(lines)))
    return min(runs)


def xlcluster(*arguments, output, **options):
    return python("-m", "xlcluster", *arguments, "-o", output, "--force", **options)


def customers(rows, columns, shape=skewed, seed=0):
    """Synthetic figures as a sheet would hold them: positive, to two decimals."""
    values = shape(rows, columns, seed)
    values = (100 * (values - values.min(axis=0))).round(2) if values.min() < 0 else values.round(2)
    return pd.DataFrame(values, columns=[f"Measure {index + 1}" for index in range(columns)])


def text_heavy(rows):
    random, frame = np.random.default_rng(0), customers(rows, 3)
    for index in range(4):
        frame[f"Kind {index}"] = random.choice([f"Kind {n}" for n in range(5 + 10 * index)], rows)
        frame[f"Remark {index}"] = [f"Called about order {n}" for n in random.permutation(rows)]
    return frame


def saved(frame, path):
    if path.suffix == ".csv":
        frame.to_csv(path, index=False)
    else:
        frame.to_excel(path, index=False)
    return path
