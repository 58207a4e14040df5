"""A short log of what Excel asked for and what failed. It never holds a cell's value or a name."""

import os
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

MAX_BYTES = 64_000
KEPT_LINES = 100
_PACKAGE = Path(__file__).parents[1]
_OUR_FRAMES = 3  # of a traceback, besides its last
# An error's message may quote a cell, so only its type and these codes are logged.
_CODES = ("errno", "hresult", "errornumber")


def log_path() -> Path:
    if sys.platform == "win32":
        folder = Path(os.environ["LOCALAPPDATA"])
    elif sys.platform == "darwin":
        folder = Path.home() / "Library/Logs"
    else:
        folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
    return folder / "xlcluster" / "xlcluster.log"


def record(event: str) -> None:
    """Add a line. The file is never held open, as the VBA and other Excels' Pythons add to it."""
    path = log_path()
    with suppress(OSError):  # a full disk must not stop the work
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > MAX_BYTES:
            path.write_text("".join(f"{line}\n" for line in recent(KEPT_LINES)), encoding="utf-8")
        with path.open("a", encoding="utf-8") as stream:
            stream.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {event}\n")


def record_failure(work: str, failure: BaseException) -> None:
    record(f"{work} failed: {_summary(failure)}")


def recent(count: int) -> list[str]:
    try:
        return log_path().read_text(encoding="utf-8", errors="replace").splitlines()[-count:]
    except OSError:
        return []


def _summary(failure: BaseException) -> str:
    """Such as "OSError 28 at job.py:40 > scratch.py:12", and the same for its cause."""
    codes = [str(code) for name in _CODES if type(code := getattr(failure, name, None)) is int]
    frames = traceback.extract_tb(failure.__traceback__)
    ours = [frame for frame in frames[:-1] if Path(frame.filename).is_relative_to(_PACKAGE)]
    shown = ours[-_OUR_FRAMES:] + frames[-1:]
    lines = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in shown]
    summary = " ".join([type(failure).__name__, *codes, "at", " > ".join(lines)])
    return f"{summary}, from {_summary(failure.__cause__)}" if failure.__cause__ else summary
