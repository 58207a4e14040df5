"""The add-in's VBA: the sources in addin/, filled in for this Python, and formula wrappers."""

import re
from array import array
from importlib.metadata import version
from importlib.resources import files

from xlcluster.formulas.cells import MAX_CELLS, TOO_MANY_CELLS
from xlcluster.formulas.declaration import Argument, WorksheetFunction, formulas
from xlcluster.host import advice, entries, launch, log
from xlcluster.live import ADDIN_NAME

SOURCES = files("xlcluster.addin")
SCRIPT_NAME = "xlcluster.applescript"
CATEGORY = "Clustering"
_PRINTABLE = range(ord(" "), ord("~") + 1)


def modules() -> dict[str, str]:
    """Each module's source by name."""
    fillings = {
        "xlwings": version("xlwings"),
        "dll_folder": literal(launch.path_for_dll(launch.dll_folder())),
        "command": literal(launch.windows_command()),
        "script": SCRIPT_NAME,
        "log": literal(str(log.log_path())),
        "busy": literal(entries.BUSY),
        "check_installation": literal(advice.check_installation()),
        "max_cells": str(MAX_CELLS),
        "too_many_cells": literal(TOO_MANY_CELLS),
    }
    names = sorted(each.name for each in SOURCES.iterdir() if each.name.endswith((".bas", ".cls")))
    written = {name.partition(".")[0]: filled_source(name, fillings) for name in names}
    return written | {"Formulas": _wrappers(), "FormulaHelp": _help()}


def filled_source(name: str, fillings: dict[str, str]) -> str:
    """A file of addin/, with each lower-case {name} filled in."""
    source = (SOURCES / name).read_text(encoding="ascii")
    return re.sub(r"\{([a-z_]+)\}", lambda match: fillings[match[1]], source)


def literal(text: str) -> str:
    """An ASCII expression for any text, so that it reads the same in every code page."""
    units = array("H", text.replace('"', '""').encode("utf-16-le"))
    body = "".join(chr(unit) if unit in _PRINTABLE else f'" & ChrW({unit}) & "' for unit in units)
    return '"' + body.replace(') & "" & ChrW', ") & ChrW") + '"'


def _wrappers() -> str:
    head = 'Attribute VB_Name = "Formulas"\nOption Explicit\n'
    return "\n".join([head, *map(_wrapper, formulas().values())])


def _wrapper(formula: WorksheetFunction) -> str:
    names = ", ".join(map(_name, formula.arguments))
    parameters = ", ".join(
        f"{'Optional ' if each.optional else ''}{_name(each)} As Variant"
        for each in formula.arguments
    )
    return (
        f"Public Function {formula.name}({parameters}) As Variant\n"
        f'    {formula.name} = Answer("{formula.name}", Array({names}))\n'
        "End Function\n"
    )


def _name(argument: Argument) -> str:
    return "scale_" if argument.name == "scale" else argument.name  # Scale is reserved in VBA


def _help() -> str:
    return (
        'Attribute VB_Name = "FormulaHelp"\nOption Explicit\nOption Private Module\n\n'
        "Public Sub DescribeFormulas()\n#If Mac Then\n#Else\n"
        + "".join(map(_description, formulas().values()))
        + "#End If\nEnd Sub\n"
    )


def _description(formula: WorksheetFunction) -> str:
    helps = ", _\n        ".join(literal(each.help) for each in formula.arguments)
    return (
        f'    Application.MacroOptions Macro:="{ADDIN_NAME}!{formula.name}", _\n'
        f'        Category:="{CATEGORY}", Description:={literal(formula.summary)}, _\n'
        f"        ArgumentDescriptions:=Array({helps})\n"
    )
