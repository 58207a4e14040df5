"""Puts the add-in where Excel loads it at start-up, within the user's own folders."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

import xlcluster
from xlcluster.errors import ClusterError
from xlcluster.host import launch, log
from xlcluster.host.build import build_addin, build_script
from xlcluster.host.smoke_test import run_smoke_test
from xlcluster.host.vba import SCRIPT_NAME
from xlcluster.host.xlwings_setup import com_cache
from xlcluster.live import ADDIN_NAME
from xlcluster.progress import announce

SYSTEM: str = sys.platform
PACKAGE = Path(xlcluster.__file__).parent
NO_EXCEL = (
    "This system has no Excel, so it takes no add-in. The other commands work here, as does the "
    "Python API, and their workbooks open in LibreOffice."
)
MAC_PROMPTS = (
    "At the first click, macOS may ask whether Excel may be controlled, and about data from other "
    "apps; the buttons need you to allow both."
)
_MAC_STARTUP = "Group Containers/UBF8T346G9.Office/User Content.localized/Startup.localized/Excel"


def installed_files() -> dict[Path, Callable[[], bytes]]:
    """The files that Excel needs on this system, each with the function that builds it."""
    if SYSTEM == "win32":
        return {Path(os.environ["APPDATA"], "Microsoft/Excel/XLSTART", ADDIN_NAME): build_addin}
    if SYSTEM == "darwin":
        return {
            Path.home() / "Library" / _MAC_STARTUP / ADDIN_NAME: build_addin,
            mac_script(): build_script,
        }
    return {}


def mac_script() -> Path:
    return Path.home() / "Library/Application Scripts/com.microsoft.Excel" / SCRIPT_NAME


def install() -> list[str]:
    """Install or upgrade. An earlier installation stays as it is unless this Python works."""
    files = installed_files()
    if not files:
        return [NO_EXCEL]
    if SYSTEM == "win32":
        launch.check_not_store_python()
        launch.check_dll()
        shutil.rmtree(com_cache(), ignore_errors=True)  # the smoke test makes it afresh
    announce("Compiling, so that Excel need not; this can take a few minutes")
    run_smoke_test()
    announce("Building the add-in")
    contents = {path: build() for path, build in files.items()}
    for path, content in contents.items():
        _replace(path, content)
    log.record(f"installed {version('xlcluster')}")
    installed = [f"Installed {path}" for path in files]
    return [*installed, *obstacles(), "Start Excel and open its Clustering tab."]


def uninstall() -> list[str]:
    removed = []
    for path in installed_files():
        with explaining_refusal(path), suppress(FileNotFoundError):
            path.unlink()
            removed.append(f"Removed {path}")
    # pip removes bytecode with the package, but would leave the compiled kernels behind.
    for kernel in PACKAGE.rglob("*.nb[ci]") if removed else ():
        kernel.unlink()
    shutil.rmtree(com_cache(), ignore_errors=True)
    with suppress(OSError):
        log.log_path().unlink(missing_ok=True)
        log.log_path().parent.rmdir()
    return removed or ["The add-in is not installed, so there is nothing to remove."]


def obstacles() -> list[str]:
    """What may stop the add-in inside Excel, though no check from a terminal would meet it."""
    if sys.platform == "win32":
        from xlcluster.host import windows

        return windows.defender_rules_in_force()
    return [MAC_PROMPTS] if SYSTEM == "darwin" else []


@contextmanager
def explaining_refusal(path: Path) -> Iterator[None]:
    """Say why the system would not let us use one of the add-in's files."""
    try:
        yield
    except PermissionError:
        if SYSTEM == "darwin":  # where an open file is never locked
            raise ClusterError(
                f"macOS did not let Terminal use {path.parent}",
                "quit Terminal, try again and choose Allow when asked about data from other apps",
                "give Terminal Full Disk Access under System Settings > Privacy & Security",
            ) from None
        raise ClusterError(f"Excel is using {path}", "close Excel and try again") from None
    except OSError as error:
        raise ClusterError(f"{path} could not be used ({error.strerror}).") from error


def _replace(path: Path, content: bytes) -> None:
    # Written one folder up, since Excel would open a leftover in its start-up folder.
    draft = path.parent.with_name(f"{path.name}.part")
    with explaining_refusal(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
