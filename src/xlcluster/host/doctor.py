"""Checks each link from Excel to Python, and names the fix for any that is broken."""

import io
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from xlcluster.errors import ClusterError
from xlcluster.host import advice, install, launch, log, mac, wire
from xlcluster.host.smoke_test import run_smoke_test
from xlcluster.host.xlwings_setup import com_cache, remove_stale_com_modules
from xlcluster.progress import announce

MAC_EXCEL = Path("/Applications/Microsoft Excel.app")
LOG_LINES = 20
_EXCEL_MISSING = "Excel was not found; install the desktop version, 2016 or newer."
# INERTIA({1;3},1), packed as the VBA packs it. The answer is 2.
_TEST_CALL = ("INERTIA", (([[1.0], [3.0]],), (1.0,), (None,)), 0)


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str


def diagnose() -> list[Check]:
    links: dict[str, Callable[[], str]] = {"Excel": _excel}
    for path, build in install.installed_files().items():
        links[path.name] = partial(_installed_file, path, build)
    if install.SYSTEM == "win32":
        links["COM cache"] = _com_cache
    links["Python"] = _python
    if install.installed_files():
        links["Bridge"] = _bridge
    return [_check(name, link) for name, link in links.items()]


def report() -> tuple[list[str], bool]:
    """The lines to print, and whether every check passed."""
    history = log.recent(LOG_LINES)  # before the checks add to it
    checks = diagnose()
    lines = [f"{'ok    ' if each.ok else 'BROKEN'}  {each.name}: {each.detail}" for each in checks]
    lines += [f"note    {obstacle}" for obstacle in install.obstacles()]
    if history:
        lines += ["", f"The end of {log.log_path()}, which holds no cell values:", *history]
    return lines, all(check.ok for check in checks)


def _check(name: str, link: Callable[[], str]) -> Check:
    announce(f"Checking {name}")
    try:
        return Check(name, True, link())
    except ClusterError as broken:
        return Check(name, False, str(broken))


def _excel() -> str:
    if sys.platform == "win32":
        from xlcluster.host import windows

        if not windows.has_excel():
            raise ClusterError(_EXCEL_MISSING)
        windows.check_excel_allows_addin()
    elif install.SYSTEM != "darwin":
        return install.NO_EXCEL
    elif not MAC_EXCEL.exists():
        raise ClusterError(_EXCEL_MISSING)
    return "Excel is installed."


def _installed_file(path: Path, build: Callable[[], bytes]) -> str:
    with install.explaining_refusal(path):
        content = path.read_bytes() if path.exists() else None
    if content is None:
        raise ClusterError(f"{path} is missing", advice.install_addin())
    if content != build():
        raise ClusterError(
            f"{path} was built for another Python, or another version of xlcluster or xlwings",
            advice.install_addin(),
        )
    return f"{path} matches this Python."


def _com_cache() -> str:
    remove_stale_com_modules()
    return f"{com_cache()} holds nothing stale."


def _python() -> str:
    launch.check_not_store_python()
    run_smoke_test()
    return f"{sys.executable} answers every formula and draws a report."


def _bridge() -> str:
    if sys.platform == "win32":
        from xlcluster.host import windows

        launch.check_dll()
        dll = launch.dll_folder() / launch.dll_name(64 if sys.maxsize > 2**32 else 32)
        server = windows.start_server(str(dll), launch.windows_command())
        _, inertia, reason = server.Answer("formula", _TEST_CALL)
        route = "xlwings' DLL and COM"
    else:
        reply = mac.ask(
            mac.start_server(install.mac_script()), "formula", wire.array_bytes(_TEST_CALL)
        )
        _, inertia, reason = wire.read_array(io.BytesIO(reply))
        route = "the AppleScript and curl"
    if inertia != 2:
        raise ClusterError(reason)
    return f"A formula answers through {route}."
