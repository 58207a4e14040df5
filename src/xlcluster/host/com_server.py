"""Serves Excel for Windows, as the COM class that xlwings' DLL waits for.

xlwings has such a server too, but Excel would stand still while it imported pandas and matplotlib.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

from xlcluster.host import entries
from xlcluster.host.xlwings_setup import import_xlwings

assert sys.platform == "win32"

import pythoncom  # noqa: E402
import win32api  # noqa: E402
import win32con  # noqa: E402
import win32gui  # noqa: E402
import win32process  # noqa: E402
from win32com.server import policy, util  # noqa: E402

_POLL_SECONDS = 0.03  # shorter than a key press
_KEY_IS_DOWN = 0x8000


class Server:
    _public_methods_ = ("Answer",)

    def Answer(self, entry: str, arguments: tuple[Any, ...]) -> object:
        if entry == "formula":
            return entries.formula(*arguments)
        if entry == "button":
            return _button(*arguments)
        if entry == "warm_up":
            entries.warm_up()
        return ""


def serve(class_id: str) -> None:
    """Answer until the DLL ends this process, which it does as Excel closes."""
    # pywin32's class factory calls this, which would otherwise look the class up in the registry.
    policy.CreateInstance = lambda _, interface: util.wrap(Server(), interface)
    factory = pythoncom.MakePyFactory(class_id)
    pythoncom.CoRegisterClassObject(
        class_id, factory, pythoncom.CLSCTX_LOCAL_SERVER, pythoncom.REGCLS_MULTIPLEUSE
    )
    pythoncom.PumpMessages()


def _button(action: str, book_name: str, settings: str, application: Any, window: int) -> str:
    def connect() -> Any:
        xlwings = import_xlwings()
        from win32com.client import Dispatch

        return xlwings.App(impl=xlwings._xlwindows.App(xl=Dispatch(application)))

    with _watching_for_escape(_process_of(window)) as escape:
        return entries.button(action, book_name, settings, connect, escape)


@contextmanager
def _watching_for_escape(excel_process: int) -> Iterator[Event]:
    """Excel reads no key while it waits for us, so look at the keyboard itself."""
    escape, finished = Event(), Event()

    def watch() -> None:
        while not finished.wait(_POLL_SECONDS):
            is_down = win32api.GetAsyncKeyState(win32con.VK_ESCAPE) & _KEY_IS_DOWN
            if is_down and _process_of(win32gui.GetForegroundWindow()) == excel_process:
                escape.set()

    Thread(target=watch, daemon=True).start()
    try:
        yield escape
    finally:
        finished.set()


def _process_of(window: int) -> int:
    return int(win32process.GetWindowThreadProcessId(window)[1])
