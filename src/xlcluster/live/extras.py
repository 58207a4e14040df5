"""What a rendered file's sheets hold besides cells. Asking Excel would take many calls."""

import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile
from zlib import crc32

WORKBOOK = "xl/workbook.xml"
RELATIONSHIP_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# A chart's cached figures and its random ID.
INCIDENTAL = re.compile(rb"<(c:numCache|c:strCache|a:extLst)>.*?</\1>", re.DOTALL)
# Where a file keeps each member of Excel's PageSetup.
DEFINED_NAMES = {"_xlnm.Print_Area": "PrintArea", "_xlnm.Print_Titles": "PrintTitleRows"}
ATTRIBUTES = {
    "orientation": "Orientation",
    "scale": "Zoom",
    "fitToPage": "Zoom",
    "fitToWidth": "FitToPagesWide",
    "fitToHeight": "FitToPagesTall",
}


@dataclass(frozen=True)
class Extras:
    address: str  # of the cells in use
    has_pictures: bool
    charts: int  # a checksum of all about them but their figures, or 0 if there are none
    arrows: str  # the address of the cells under filter arrows, or ""
    page_setup: dict[str, str]  # in the file's spelling, which is enough to tell what has changed


def read_extras(path: Path) -> dict[str, Extras]:
    with ZipFile(path) as package:
        workbook = ElementTree.fromstring(package.read(WORKBOOK))
        parts = _related(package, WORKBOOK)
        sheets = {
            sheet.attrib["name"]: _of_sheet(package, parts[sheet.attrib[RELATIONSHIP_ID]])
            for sheet in workbook.iterfind(".//{*}sheet")
        }
    for defined in workbook.iterfind(".//{*}definedName"):
        if member := DEFINED_NAMES.get(defined.attrib["name"]):
            extras = list(sheets.values())[int(defined.attrib["localSheetId"])]
            extras.page_setup[member] = str(defined.text).rpartition("!")[2]
    return sheets


def _of_sheet(package: ZipFile, part: str) -> Extras:
    xml = package.read(part)
    around_cells = (xml[: xml.find(b"<sheetData")] + xml[xml.rfind(b"</sheetData>") :]).decode()
    attributes = re.findall(rf' ({"|".join(ATTRIBUTES)})="(\w+)"', around_cells)
    drawings = [each for each in _related(package, part).values() if "/drawings/" in each]
    drawn = [each for drawing in drawings for each in _related(package, drawing).values()]
    charts = [each for each in drawn if "/charts/" in each]
    definitions = [*charts, *drawings] if charts else []
    return Extras(
        address=re.findall(r'<dimension ref="(.+?)"', around_cells)[0],
        has_pictures=len(drawn) > len(charts),
        charts=crc32(INCIDENTAL.sub(b"", b"".join(map(package.read, definitions)))),
        arrows="".join(re.findall(r'<autoFilter ref="(.+?)"', around_cells)),
        page_setup={ATTRIBUTES[name]: value for name, value in attributes},
    )


def _related(package: ZipFile, part: str) -> dict[str, str]:
    """The parts that a part refers to, by the relationship's ID."""
    folder, name = posixpath.split(part)
    listing = f"{folder}/_rels/{name}.rels"
    if listing not in package.namelist():
        return {}
    targets = {
        each.attrib["Id"]: posixpath.join("/", folder, each.attrib["Target"])
        for each in ElementTree.fromstring(package.read(listing))
    }
    return {key: posixpath.normpath(target)[1:] for key, target in targets.items()}
