import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

from benchmarks.measure import skewed
from xlcluster.algorithms import compiled
from xlcluster.algorithms.hierarchy import build_tree
from xlcluster.algorithms.kmeans import kmeans_sweep
from xlcluster.algorithms.silhouette import silhouette
from xlcluster.algorithms.warm import warm_up


def figures(points):
    fits = kmeans_sweep(points, [3, 7])
    some = silhouette(points[:2000], fits[0].labels[:2000]).mean
    return [fit.inertia for fit in fits], some, build_tree(points[:500], "ward").cut(4).tolist()


def test_the_thread_count_changes_nothing(monkeypatch):
    points = skewed(40_000, 8)
    monkeypatch.setattr(compiled, "THREADS", 2)
    together = figures(points)
    monkeypatch.setattr(compiled, "THREADS", 1)
    assert figures(points) == together


def test_callers_on_several_threads_do_not_disturb_each_other():
    tables = [skewed(3000, 4, seed) for seed in range(6)]
    with ThreadPoolExecutor(6) as callers:
        assert list(callers.map(figures, tables)) == list(map(figures, tables))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_another_process_gives_the_same_figures():
    points = skewed(3000, 4)
    here = figures(points)
    with multiprocessing.Pool(1) as pool:
        assert pool.apply_async(figures, [points]).get(timeout=120) == here


def test_warming_up_leaves_nothing_to_compile_for_any_kind_of_array():
    warm_up()
    read_only = skewed(31_000, 2)
    read_only.flags.writeable = False
    kernels = {
        value
        for name, module in list(sys.modules.items())
        if name.startswith("xlcluster.algorithms.")
        for value in vars(module).values()
        if numba.extending.is_jitted(value) and value.targetoptions.get("nogil")
    }
    warmed = [len(kernel.signatures) for kernel in kernels]
    assert all(warmed)
    for points in (
        read_only,
        np.asfortranarray(skewed(99, 3)),
        np.arange(99)[:, None],
        skewed(99, 6)[:, ::2],
        skewed(2000, 3) * 1e30,
    ):
        figures(points)
    assert [len(kernel.signatures) for kernel in kernels] == warmed


def test_a_kernel_runs_when_there_is_nowhere_to_keep_it(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])
    assert compiled.kernel(lambda x: x + 1)(1) == 2


def test_scikit_learn_is_never_imported():
    code = (
        "import sys, xlcluster.algorithms.trust, xlcluster.algorithms.warm as warm; warm.warm_up();"
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
