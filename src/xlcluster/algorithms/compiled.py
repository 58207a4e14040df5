"""How the hot loops are compiled, and spread over the cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
WORTH_THREADS = 1_000_000  # less work than this is over before a thread has woken

_compiled = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True)
# Numba would keep a stale kernel when a step in another file changes, so names carry a checksum.
_SOURCES = crc32(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
)


def kernel(function: Function) -> Function:
    """Compile a function on its first call, keep it on disk, and let it run beside others."""
    function.__qualname__ += f"_{_SOURCES:08x}"
    compiled = partial(_compiled, nogil=True)
    try:
        return cast(Function, compiled(cache=True)(function))
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return cast(Function, compiled()(function))


def step(function: Function, **options: object) -> Function:
    """A part of a kernel. It makes no array, so it need not count references to any."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "fastmath": {"contract"}, **options}
    return cast(Function, _compiled(**options)(function))


def inlined_step(function: Function) -> Function:
    """A step so short that calling it would take longer than running it."""
    return step(function, forceinline=True)


def summing_step(function: Function) -> Function:
    """A step that may add its terms eight at a time: in another order, but always the same one."""
    return step(function, fastmath={"contract", "reassoc"})


def in_parallel(task: Callable[[Item], Result], items: Iterable[Item], work: float) -> list[Result]:
    """Map `task` over `items`. `work` is about the number of multiplications in all.

    The caller runs each task that no thread has begun, so nested calls cannot deadlock.
    """
    items = list(items)
    if work < WORTH_THREADS or min(len(items), THREADS) < 2:
        return [task(item) for item in items]
    futures = [_pool(os.getpid()).submit(task, item) for item in items[1:]]
    try:
        own = {0: task(items[0])}
        own |= {i: task(items[i]) for i, future in enumerate(futures, 1) if future.cancel()}
        return [own[i] if i in own else futures[i - 1].result() for i in range(len(items))]
    finally:
        for future in futures:  # after Ctrl+C, nothing more starts
            future.cancel()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, as threads do not survive a fork."""
    return ThreadPoolExecutor(THREADS - 1, "xlcluster")


def spans(count: int, size: int) -> list[slice]:
    return [slice(first, first + size) for first in range(0, count, size)]
