"""Builds the .xlam for this Python, byte for byte the same each time, with no need of Excel."""

import io
import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pyopenvba import ExcelFile

from xlcluster.host import launch, vba
from xlcluster.live import ADDIN_NAME

RIBBON_PART = "customUI/customUI.xml"
_RIBBON_RELATIONSHIP = (
    f'<Relationship Id="ribbon" Target="{RIBBON_PART}" '
    'Type="http://schemas.microsoft.com/office/2007/relationships/ui/extensibility"/>'
)


def build_addin() -> bytes:
    parts = _vba_parts()
    _add_ribbon(parts)
    # The blank add-in names the person who first saved it.
    author = rb"(<dc:creator>|<cp:lastModifiedBy>)[^<]*"
    parts["docProps/core.xml"] = re.sub(author, rb"\1xlcluster", parts["docProps/core.xml"])
    stream = io.BytesIO()
    with ZipFile(stream, "w") as package:
        for name, content in parts.items():
            package.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return stream.getvalue()


def build_script() -> bytes:
    """The AppleScript through which Excel for Mac starts this Python."""
    # AppleScript escapes text as JSON does, and reads UTF-16 whatever the system's language.
    fillings = {
        "python": json.dumps(sys.executable, ensure_ascii=False),
        "arguments": " ".join([*launch.FLAGS, "-m", launch.SERVER]),
    }
    script = vba.filled_source(vba.SCRIPT_NAME, fillings)
    return script.encode("ascii" if script.isascii() else "utf-16")


def _vba_parts() -> dict[str, bytes]:
    with TemporaryDirectory() as folder:
        path = Path(folder) / ADDIN_NAME
        with ExcelFile.create_new(path) as addin:
            project = addin.vba_project()
            project.delete_module("Module1")
            for name, source in vba.modules().items():
                code = source.replace("\n", "\r\n")
                if name == "ThisWorkbook":
                    addin.set_module(name, addin.get_module(name) + code)
                else:
                    project.add_module(name, code)
            addin.save()
        with ZipFile(path) as package:
            return {name: package.read(name) for name in package.namelist()}


def _add_ribbon(parts: dict[str, bytes]) -> None:
    parts[RIBBON_PART] = (vba.SOURCES / "ribbon.xml").read_bytes()
    end = b"</Relationships>"
    parts["_rels/.rels"] = parts["_rels/.rels"].replace(end, _RIBBON_RELATIONSHIP.encode() + end)
