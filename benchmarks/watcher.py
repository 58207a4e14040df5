"""Runs a command, and then prints its seconds and the megabytes of all its processes.

A child forked from a large parent would report the parent's peak, so this small process forks it.
Each process's own peak is added up, so a library that two of them share counts twice. Linux only.
"""

import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

SECONDS_BETWEEN_LOOKS = 0.03


def descendants(process):
    for child in Path(f"/proc/{process}/task/{process}/children").read_text().split():
        yield child
        yield from descendants(child)


def note_peaks(process, kilobytes):
    while True:
        with suppress(OSError, IndexError):  # a process has just ended
            for child in descendants(process):
                status = Path(f"/proc/{child}/status").read_text()
                kilobytes[child] = int(status.split("VmHWM:")[1].split()[0])
        time.sleep(SECONDS_BETWEEN_LOOKS)


def main():
    start, others = time.perf_counter(), {}
    command = subprocess.Popen(sys.argv[1:])
    Thread(target=note_peaks, args=(command.pid, others), daemon=True).start()
    code = command.wait()
    seconds = time.perf_counter() - start
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(seconds, (largest + sum(others.values())) / 1024)
    sys.exit(code)


if __name__ == "__main__":
    main()
