"""A second process for the work of scikit-learn and matplotlib.

Importing them is a third of a small report's time, so the command line has another core do it
meanwhile. Everywhere else, what is submitted simply runs in the one process.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

Answer = TypeVar("Answer")

_PRELOADED = (
    "sklearn.tree",
    "sklearn.decomposition",
    "xlcluster.charts.pictures",
    "scipy.cluster.hierarchy",
)
_pool: "Executor | None" = None


def submit(function: Callable[..., Answer], *arguments: Any) -> Callable[[], Answer]:
    """Gives a function that waits for the answer. `function`'s module should import quickly."""
    if _pool:
        return _pool.submit(function, *arguments).result
    answer = function(*arguments)
    return lambda: answer


@contextmanager
def running() -> Iterator[None]:
    global _pool
    _pool = _start()
    try:
        yield
    finally:
        if _pool:
            from multiprocessing import active_children

            for child in active_children():
                child.kill()  # after a refusal, it may still be importing
            _pool.shutdown()
        _pool = None


def _start() -> "Executor | None":
    if "numpy" in sys.modules or (os.cpu_count() or 1) < 2:  # there is nothing to gain
        return None
    from concurrent.futures import ProcessPoolExecutor

    try:
        pool = ProcessPoolExecutor(1, initializer=_get_ready)
        pool.submit(int)  # the process starts with its first task
    except OSError:  # a sandbox may allow no semaphore, or no other process
        return None
    return pool


def _get_ready() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process deals with Ctrl+C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # scikit-learn imports pandas if it can, which is a quarter of its start-up, and of no use here.
    sys.modules["pandas"] = None  # type: ignore[assignment]
    for module in _PRELOADED:
        import_module(module)
    del sys.modules["pandas"]


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
