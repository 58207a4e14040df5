"""How Excel starts this Python. Only the installation decides that, never a workbook."""

import site
import sys
from importlib.metadata import version
from pathlib import Path

from xlcluster.errors import ClusterError
from xlcluster.host import advice

# -P keeps the working folder off sys.path, and -E keeps PYTHONPATH from putting it back.
# -I also hides the packages that the user installed for another Python of the same version.
FLAGS = ("-I",) if advice.came_from_setup() else ("-E", "-P")
SERVER = "xlcluster.host.server"


def dll_name(bits: int = 64) -> str:
    return f"xlwings{bits}-{version('xlwings')}.dll"


def dll_folder() -> Path:
    """Where pip put xlwings' DLLs: the environment's root, or the user's with `pip --user`."""
    roots = [Path(sys.prefix), Path(site.getuserbase())]
    return next((root for root in roots if (root / dll_name()).exists()), roots[0])


def check_dll() -> None:
    if not (dll_folder() / dll_name()).exists():
        raise ClusterError(
            f"xlwings' {dll_name()} is not in {dll_folder()}",
            f"have your security software allow that file, then {advice.install_again()}",
        )


def check_not_store_python() -> None:
    """Windows hides that Python's files and COM classes from other programs, Excel among them."""
    if "\\windowsapps\\" in sys.base_prefix.lower():
        raise ClusterError(
            "Excel cannot use Python from the Microsoft Store",
            "install with xlcluster-setup.exe",
            'add --managed-python --reinstall to "uv tool install"',
        )


def windows_command() -> str:
    """The server's command line. The DLL fills in $(CLSID), and no shell reads it."""
    return f'"{path_for_dll(Path(sys.executable))}" {" ".join(FLAGS)} -m {SERVER} $(CLSID)'


def path_for_dll(path: Path) -> str:
    """The path, or else its 8.3 alias, as the DLL takes ANSI text and expands any $(name) in it."""
    if sys.platform == "win32":
        from win32api import GetShortPathName

        for spelling in (str(path), GetShortPathName(str(path))):
            is_ansi = spelling.encode("mbcs", "replace").decode("mbcs") == spelling
            if is_ansi and "$(" not in spelling:
                return spelling
        raise ClusterError(
            f"Excel cannot start a Python in {path}, because of the characters in that name; "
            r"install xlcluster in a plainly named folder, such as C:\xlcluster."
        )
    return str(path)
