"""What only Windows has: the registry, and xlwings' DLL, driven here as the VBA drives it."""

import ctypes
import re
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from xlcluster.errors import ClusterError
from xlcluster.host import advice
from xlcluster.host.xlwings_setup import use_own_com_cache
from xlcluster.live import ADDIN_NAME

assert sys.platform == "win32"

import winreg  # noqa: E402

_SETTINGS = (r"Software\Microsoft\Office\16.0", r"Software\Policies\Microsoft\Office\16.0")
_BLOCKS = {
    (r"Common", "vbaoff"): "VBA is turned off in Office; ask your administrator to turn it on.",
    (r"Excel\Security", "disablealladdins"): (
        "Excel loads no add-ins; clear 'Disable all Application Add-ins' in its Trust Center."
    ),
    (r"Excel\Security", "requireaddinsig"): (
        "Excel asks for signed add-ins; clear 'Require Application Add-ins to be signed' in its "
        "Trust Center."
    ),
    (r"Excel\Security\Trusted Locations", "alllocationsdisabled"): (
        "Excel does not trust its start-up folder; clear 'Disable all Trusted Locations' in its "
        "Trust Center."
    ),
}

_DEFENDER_RULES = {
    "d4f940ab-401b-4efc-aadc-ad5f3c50688a": "Office from starting programs",
    "92e97fa1-2edf-4476-bdd6-9dd0b4dddc7b": "macros from calling Windows",
}
_GROUP_POLICY = r"Software\Policies\Microsoft\Windows Defender"
_LOCAL_SETTINGS = r"Software\Microsoft\Windows Defender"
_BLOCK, _WARN = "1", "6"  # a rule's other states only record what it would have done

_VARIANT = struct.Struct("8xP8x")  # COM's VARIANT: its type, a pointer, and room for another
_START_IF_NEEDED = 1


def has_excel() -> bool:
    return any(_values(winreg.HKEY_CLASSES_ROOT, r"Excel.Application\CLSID"))


def check_excel_allows_addin() -> None:
    for office in _SETTINGS:
        for (key, name), remedy in _BLOCKS.items():
            if dict(_values(winreg.HKEY_CURRENT_USER, rf"{office}\{key}")).get(name):
                raise ClusterError(remedy)
    disabled = rf"{_SETTINGS[0]}\Excel\Resiliency\DisabledItems"
    for _, item in _values(winreg.HKEY_CURRENT_USER, disabled):
        if ADDIN_NAME.encode("utf-16-le") in item.lower():
            raise ClusterError(
                "Excel has disabled the add-in; enable it under File > Options > Add-ins > "
                "Manage: Disabled Items."
            )


def defender_rules_in_force() -> list[str]:
    """A sentence for each. Defender may hide its exclusions, so a rule need not be a fault."""
    machine = winreg.HKEY_LOCAL_MACHINE
    states: dict[str, Any] = {}
    for root in (_LOCAL_SETTINGS, _GROUP_POLICY):
        states.update(_values(machine, rf"{root}\Windows Defender Exploit Guard\ASR\Rules"))
    # Intune keeps them all in one value, as "rule=1|rule=2".
    from_intune = dict(_values(machine, rf"{_GROUP_POLICY}\Policy Manager")).get("asrrules", "")
    states.update(re.findall(r"([\w-]+)=(\d)", from_intune.lower()))
    # The setup gives Python's own folder a new name at each upgrade.
    folder = Path(sys.prefix).parent if advice.came_from_setup() else Path(sys.prefix)
    return [
        f"Microsoft Defender's rule {rule} stops {what}; if the add-in does not work, ask your "
        f"administrator to exclude {folder} and {ADDIN_NAME} from that rule."
        for rule, what in _DEFENDER_RULES.items()
        if str(states.get(rule)) in (_BLOCK, _WARN)
    ]


def start_server(dll: str, command: str) -> Any:
    """The COM server for this command. The DLL starts it once, and ends it with this process."""
    import pythoncom

    use_own_com_cache()
    from win32com.client import Dispatch

    variant = ctypes.create_string_buffer(_VARIANT.size)
    activate = ctypes.WinDLL(dll).XLPyDLLActivateAuto
    failed = activate(variant, command.encode("mbcs"), _START_IF_NEEDED)
    (pointer,) = _VARIANT.unpack(variant)  # to the server, or else to the cause as text
    if failed:
        cause = ctypes.wstring_at(pointer).partition("\nCommand:")[0]
        raise ClusterError(
            f"xlwings could not start Python ({' '.join(cause.split())}); "
            f"have your security software allow {sys.executable}."
        )
    return Dispatch(pythoncom.ObjectFromAddress(pointer, pythoncom.IID_IDispatch))


def _values(hive: int, path: str) -> Iterator[tuple[str, Any]]:
    """A key's values by lower-case name. A missing key and the end of one both raise OSError."""
    with suppress(OSError), winreg.OpenKey(hive, path) as key:
        for index in count():
            name, value, _ = winreg.EnumValue(key, index)
            yield name.lower(), value
