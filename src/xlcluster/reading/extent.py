"""How far an .xlsx sheet's filled cells reach, known before calamine makes room for all between."""

import re
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from xlcluster.reading.sheet_details import sheet_part

_START, _CHUNK = 2**16, 2**22  # bytes
_DECLARED = re.compile(rb'<dimension ref="[^":]*:([A-Z]+)(\d+)"')
_FILLED = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>')


def spans_more_than(path: Path, sheet: str, cells: int) -> bool:
    """The declared size counts cells that are only formatted, so a large one is checked."""
    with ZipFile(path) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        with archive.open(sheet_part(archive, book, sheet)) as stream:
            chunk, width = stream.read(_START), 0
            declared = _DECLARED.search(chunk)
            if not declared or _column_number(declared[1]) * int(declared[2]) <= cells:
                return False
            while chunk:
                if filled := _FILLED.findall(chunk):
                    width = max(width, *map(_column_number, {letters for letters, _ in filled}))
                    if width * int(filled[-1][1]) > cells:
                        return True
                chunk = stream.read(_CHUNK)
    return False


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
