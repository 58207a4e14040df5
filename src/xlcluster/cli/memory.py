"""Under a cap on memory, such as `ulimit -v` sets, a run ends with a sentence, and never hangs.

Compiled libraries do not raise MemoryError: some abort, and OpenBLAS retries for ever. So a capped
run is done by a child process, which gives OpenBLAS its memory first, while this one watches.
"""

import errno
import mmap
import os
import signal
import subprocess
import sys
from typing import NoReturn

MEGABYTE = 2**20
LEAST_MEGABYTES = 800  # of address space, most of which the libraries' code takes
ROOM_MEGABYTES = 200  # with less than this left, a failure is put down to the cap
NO_MEMORY = "There is not enough memory for this; allow more, or use fewer rows or columns."
_IS_CHILD = "XLCLUSTER_WATCHED"
# By default, each thread of these reserves far more address space than it uses.
_FRUGAL = {"MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1"}


def guard_against_cap() -> None:
    """Returns in the process that is to do the work."""
    if (cap := _cap_in_megabytes()) is None:
        return
    if cap < LEAST_MEGABYTES:
        sys.exit(f"Memory is capped at {cap} MB, and this needs {LEAST_MEGABYTES} MB; allow more.")
    if _IS_CHILD not in os.environ:
        sys.exit(_watch_child())
    import numpy as np
    from scipy.linalg import blas

    square = np.ones((300, 300))  # large enough that OpenBLAS takes its buffer
    blas.dgemm(1.0, square, square @ square)  # NumPy and SciPy each have an OpenBLAS


def give_up() -> NoReturn:
    """A child leaves the sentence to its parent, as even exiting in order can need memory."""
    if _IS_CHILD in os.environ:
        os._exit(errno.ENOMEM)
    sys.exit(NO_MEMORY)


def is_exhausted() -> bool:
    """Whether memory is why a library could not be loaded, or a thread started."""
    try:
        mmap.mmap(-1, ROOM_MEGABYTES * MEGABYTE, access=mmap.ACCESS_COPY).close()
    except (OSError, MemoryError):
        return True
    return False


def _cap_in_megabytes() -> int | None:
    if sys.platform != "linux":  # other systems have no such cap, or do not enforce it
        return None
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    caps = [limit // MEGABYTE for limit in limits if limit != resource.RLIM_INFINITY]
    return min(caps, default=None)


def _watch_child() -> int | str:
    command = [sys.executable, "-P", "-m", "xlcluster", *sys.argv[1:]]
    environment = os.environ | _FRUGAL | {_IS_CHILD: "1"}
    child = subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)
    try:
        _, messages = child.communicate()
    except KeyboardInterrupt:
        child.terminate()
        child.communicate()
        return 128 + signal.SIGINT
    if child.returncode not in (0, 1):  # neither a result nor a refusal
        return NO_MEMORY
    sys.stderr.write(messages)
    return child.returncode
