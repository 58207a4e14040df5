"""What calamine does not hand over of an .xlsx sheet: number formats, and what is hidden."""

import posixpath
import string
from collections import defaultdict
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from xlcluster.reading.headers import column_letters

_TOP_ROWS = 60
# The built-in formats that look the same in every country. Dates need none: calamine finds them.
_BUILT_IN = {"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%"}
_BUILT_IN |= {"11": "0.00E+00", "37": "#,##0_);(#,##0)", "39": "#,##0.00_);(#,##0.00)"}
_BUILT_IN |= {"38": "#,##0_);[Red](#,##0)", "40": "#,##0.00_);[Red](#,##0.00)"}
_BUILT_IN |= {"45": "mm:ss", "46": "[h]:mm:ss"}


class SheetDetails(NamedTuple):
    formats: list[list[str | None]]  # of the top rows, as a grid from A1
    date1904: bool
    hidden_columns: frozenset[int]
    filtered: bool


def read_details(path: Path, sheet: str, width: int) -> SheetDetails:
    """All of these stand near the start of the sheet's part, so the rest is never unpacked."""
    with ZipFile(path) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        date1904 = any(_is_set(each, "date1904") for each in book)
        codes = _codes_by_style(ElementTree.fromstring(archive.read("xl/styles.xml")))
        part = sheet_part(archive, book, sheet)
        with archive.open(part) as stream:
            top = _top_elements(stream)
        filtered = _has_filtered_table(archive, part)
    filtered |= any(_is_set(each, "filterMode") for each in top["sheetPr"])
    filtered |= any(_is_set(row, "hidden") for row in top["row"])
    formats = _formats(top["row"], codes, width)
    return SheetDetails(formats, date1904, _hidden_columns(top["col"]), filtered)


def _top_elements(stream: IO[bytes]) -> dict[str, list[ElementTree.Element]]:
    """A sheet's elements down to the last of its top rows, by their tags."""
    elements = defaultdict(list)
    for _, node in ElementTree.iterparse(stream):
        elements[node.tag.rpartition("}")[2]].append(node)
        if len(elements["row"]) == _TOP_ROWS:
            break
    return elements


def _formats(
    rows: list[ElementTree.Element], codes: dict[str | None, str | None], width: int
) -> list[list[str | None]]:
    letters = [column_letters(index) for index in range(width)]
    formats: list[list[str | None]] = []
    for row in rows:
        styles = {cell.get("r", "").rstrip(string.digits): cell.get("s") for cell in row}
        empty_rows_above = int(row.get("r", 0)) - 1 - len(formats)
        formats += [[]] * empty_rows_above
        formats.append([codes.get(styles.get(column)) for column in letters])
    return formats


def _hidden_columns(runs: list[ElementTree.Element]) -> frozenset[int]:
    return frozenset(
        index
        for run in runs
        if _is_set(run, "hidden") or run.get("width") == "0"
        for index in range(int(run.get("min", 1)) - 1, int(run.get("max", 0)))
    )


def _is_set(node: ElementTree.Element, attribute: str) -> bool:
    return node.get(attribute) in ("1", "true")


def _has_filtered_table(archive: ZipFile, part: str) -> bool:
    folder, name = posixpath.split(part)
    if (links := f"{folder}/_rels/{name}.rels") not in archive.namelist():
        return False
    targets = [
        posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")
        for link in ElementTree.fromstring(archive.read(links))
        if link.get("Type", "").endswith("/table")
    ]
    tables = (ElementTree.fromstring(archive.read(target)) for target in targets)
    return any(table.find("{*}autoFilter/{*}filterColumn/*") is not None for table in tables)


def _codes_by_style(styles: ElementTree.Element) -> dict[str | None, str | None]:
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN | {each.get("numFmtId", ""): each.get("formatCode", "") for each in own}
    return {
        str(number): codes.get(style.get("numFmtId", ""))
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }


def sheet_part(archive: ZipFile, book: ElementTree.Element, sheet: str) -> str:
    """The name of a sheet's XML in the archive."""
    entries = {each.get("name"): each.attrib for each in book.iterfind("{*}sheets/{*}sheet")}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    link = next(value for key, value in entries[sheet].items() if key.endswith("}id"))
    return posixpath.join("/xl", targets[link]).lstrip("/")
