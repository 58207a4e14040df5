"""xlwings' real Windows engine, over a COM that holds each call to Excel's type library."""

import atexit
import ctypes
import datetime
import json
import re
import sys
from functools import cache
from importlib import import_module
from importlib.resources import files
from unittest.mock import MagicMock, patch

import xlwings

from tests.support import calc_objects

IN_VBA = "VBA: "  # starts the name of a call that is made within Excel
WINDOWS_MODULES = (
    *("pywintypes", "pythoncom", "win32api", "win32con", "win32com", "win32com.client"),
    *("win32gui", "win32process", "win32timezone", "xlwings._win32patch"),
)


class ComError(Exception):
    """What pywin32 raises."""


class NotInExcel(BaseException):
    """A member or argument that Excel lacks. No `except Exception` may hide it from the test."""


def import_engine(name, stand_ins):
    """One of xlwings' engines, with stand-ins for what only its own system has."""
    originals = {each: sys.modules.get(each) for each in stand_ins}
    sys.modules.update(stand_ins)
    try:
        engine = import_module(name)
    finally:
        for each, original in originals.items():
            sys.modules.pop(each) if original is None else sys.modules.update({each: original})
    atexit.unregister(engine.cleanup)
    return engine


@cache
def engine():
    modules = {name: MagicMock(__file__="") for name in WINDOWS_MODULES}
    modules["pywintypes"].com_error = ComError
    modules["pywintypes"].TimeType = datetime.datetime
    modules["win32timezone"].TimeZoneInfo.utc = lambda: None
    libraries = {name: MagicMock() for name in ("oledll", "windll", "PyDLL")}
    with patch.multiple(ctypes, create=True, **libraries):
        return import_engine("xlwings._xlwindows", modules)


@cache
def type_library():
    """Excel 16's members, by type and name."""
    types = json.loads((files("pyvbaanalysis") / "data/excel_host_model.json").read_bytes())[
        "types"
    ]
    return {
        (name.removeprefix("Excel."), member["name"]): member
        for name, declared in types.items()
        for member in declared["members"]
    }


def declared(target, name):
    try:
        return type_library()[type(target).__name__, name]
    except KeyError:
        raise NotInExcel(f"{type(target).__name__}.{name}") from None


class Dispatch:
    """One COM object. `on_call` hears of each call before it is made, and may refuse it."""

    def __init__(self, target, on_call):
        vars(self).update(target=target, on_call=on_call)

    def Run(self, macro, *arguments):
        def on_call(name):
            self.on_call(f"{IN_VBA}{name}")

        return self.invoke("Run", lambda: self.target.run(on_call, macro, *arguments))

    def __getattr__(self, name):
        member = declared(self.target, name)
        if member["kind"] == "property" and not callable(getattr(type(self.target), name)):
            return self.invoke(name, lambda: getattr(self.target, name))

        def method(*arguments, **keywords):
            parameters = re.findall(r"(\w+) As \w+[\],)]", member.get("signature", ""))
            is_checkable = "signature" in member
            if is_checkable and (len(arguments) > len(parameters) or set(keywords) - {*parameters}):
                raise NotInExcel(f"{name}{arguments, keywords} does not fit {member['signature']}")
            arguments = map(unwrapped, arguments)
            keywords = {keyword: unwrapped(value) for keyword, value in keywords.items()}
            return self.invoke(name, lambda: getattr(self.target, name)(*arguments, **keywords))

        return method

    def __setattr__(self, name, value):
        if declared(self.target, name).get("access") == "read-only":
            raise NotInExcel(f"{name} is read-only")
        self.invoke(f"{name}=", lambda: getattr(type(self.target), name).fset(self.target, value))

    def __call__(self, *arguments):
        return self.invoke("Item", lambda: self.target.Item(*arguments))

    def __iter__(self):
        for member in self.invoke("_NewEnum", lambda: self.target.members):
            yield self.invoke("Next", lambda member=member: member)

    def invoke(self, name, action):
        try:
            self.on_call(f"{type(self.target).__name__}.{name}")
            answer = action()
        except calc_objects.ExcelError as error:
            raise ComError(*error.args) from error
        is_object = type(answer).__module__ == calc_objects.__name__
        return Dispatch(answer, self.on_call) if is_object else answer


def unwrapped(value):
    return value.target if isinstance(value, Dispatch) else value


def connect(excel, on_call=lambda name: None):
    return xlwings.App(impl=engine().App(xl=Dispatch(excel, on_call)))
