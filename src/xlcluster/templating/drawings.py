"""Puts pictures and charts on a sheet at their placeholders, and keeps logos in shape."""

from collections.abc import Collection
from typing import NamedTuple

from xlcluster.templating import sizes
from xlcluster.templating.editor import Element, Sheet
from xlcluster.templating.placeholders import PlaceholderCell
from xlcluster.wording import printable

EMUS_PER_INCH = 914_400
LONGEST_NAME = 31  # that Excel finds a shape by
# A placeholder with a shorter side, in inches, only marks the drawing's corner.
SMALLEST_LONE_CELL, SMALLEST_MERGED_CELLS = 1, 0.1


class Inches(NamedTuple):
    width: float
    height: float


DEFAULT_SIZE = Inches(6.0, 3.75)


def measure(placeholder: PlaceholderCell) -> Inches:
    """Call this before tables grow and columns widen, which would change the area."""
    sheet, area = placeholder.sheet, placeholder.area
    size = Inches(sizes.width_in_inches(sheet, area), sizes.height_in_inches(sheet, area, {}))
    smallest_side = SMALLEST_LONE_CELL if area.is_single_cell else SMALLEST_MERGED_CELLS
    return size if min(size) >= smallest_side else DEFAULT_SIZE


def name_for(placeholder: PlaceholderCell) -> str:
    return f"xlcluster {placeholder.at.a1} {placeholder.names[0]}"[:LONGEST_NAME]


def position(anchor: Element, placeholder: PlaceholderCell, size: Inches, description: str) -> None:
    """Move a new picture or chart to its placeholder, and give it its size and its alt text."""
    corner = anchor.require("from")
    corner.require("col").set_text(str(placeholder.at.column - 1))
    corner.require("row").set_text(str(placeholder.at.row - 1))
    extent = next(anchor.descendants("xfrm")).require("ext")
    extent.set("cx", str(round(size.width * EMUS_PER_INCH)))
    extent.set("cy", str(round(size.height * EMUS_PER_INCH)))
    properties = next(anchor.descendants("cNvPr"))
    properties.set("descr", printable(description))
    properties.clear()  # of a random ID, so that the same rows give the same file
    _hold_by_corner(anchor)


def keep_proportions(sheet: Sheet, columns: Collection[int], rows: Collection[int]) -> None:
    """A logo must not stretch with the columns and rows under it, of which these were resized."""
    for drawing in sheet.drawings():
        for anchor in drawing.elements():
            if anchor.child("pic") is None or anchor.child("to") is None:
                continue
            covered_columns, covered_rows = _covered(anchor, "col"), _covered(anchor, "row")
            if set(columns) & set(covered_columns) or set(rows) & set(covered_rows):
                _hold_by_corner(anchor)


def keep_sizes(sheet: Sheet, new_row: int) -> None:
    """A chart or a logo beside a table must not be pulled longer by rows inserted there."""
    for drawing in sheet.drawings():
        for anchor in drawing.descendants("twoCellAnchor"):
            is_split = new_row in _covered(anchor, "row")[1:]
            if is_split and anchor.get("editAs") in (None, "twoCell"):
                anchor.set("editAs", "oneCell")


def _covered(anchor: Element, axis: str) -> range:
    """The numbers of the columns ("col") or rows ("row") under a drawing, which counts from 0."""
    first, last = (int(anchor.require(end).require(axis).text) + 1 for end in ("from", "to"))
    return range(first, last + 1)


def _hold_by_corner(anchor: Element) -> None:
    """Anchored by one corner, a drawing keeps its size whatever happens to its rows and columns."""
    frame = next(anchor.descendants("xfrm"), None)
    if frame is None or int(frame.get("rot") or 0):
        return  # its size on the sheet is not recorded
    prefix = anchor.name.removesuffix("twoCellAnchor")
    anchor.name = f"{prefix}oneCellAnchor"
    anchor.unset("editAs")
    anchor.remove(anchor.require("to"))
    size = Element.create(f"{prefix}ext", frame.require("ext").attributes)
    anchor.insert_after(anchor.require("from"), size)
