"""Lets a page adapt to its tables, where the template welcomes that.

It does so by fitting the sheet to its pages and giving it print titles.
"""

from collections.abc import Iterable, Mapping, Sequence

from xlcluster.templating import elements, sizes
from xlcluster.templating.anchors import TableAnchor
from xlcluster.templating.editor import CellRef, Element, RangeRef, Sheet

SMALLEST_SCALE = 0.7  # 11 points print as 7.7
PAPER_INCHES = 8.27, 11.0  # what both A4 and Letter have room for


def widen_banners(sheet: Sheet, tables: Iterable[TableAnchor]) -> None:
    """Merged cells across the whole print area widen with it, as far as one page reaches."""
    printed, merges = next(iter(sheet.print_areas()), None), sheet.root.child("mergeCells")
    if printed is None or merges is None or _fitting(sheet) is None:
        return
    inside = (table for table in tables if table.placeholder.at in printed)
    wanted = max((table.columns[-1] for table in inside), default=0)
    page_width, _ = _room(sheet, "landscape")
    right = printed.right
    for column in range(printed.right + 1, wanted + 1):
        if sizes.width_in_inches(sheet, _out_to(printed, column)) > page_width:
            break
        right = column
    if right == printed.right:
        return
    occupied = _occupied(sheet)
    for merge in merges.elements():
        area = elements.area_of(merge)
        gained = RangeRef(CellRef(area.top, printed.right + 1), CellRef(area.bottom, right))
        is_banner = (area.left, area.right) == (printed.left, printed.right)
        if is_banner and not any(map(gained.intersects, occupied)):
            merge.set("ref", _out_to(area, right).a1)


def keep_readable(sheet: Sheet, filled: Sequence[RangeRef], heights: Mapping[int, float]) -> None:
    """Rather than print too small to read, turn the page, or else take more pages."""
    fitting, setup = _fitting(sheet), sheet.root.child("pageSetup")
    if fitting is None or setup is None:
        return
    printed = next(iter(sheet.print_areas()), None)
    if printed is None:
        corners = [area.end for area in (*filled, *_occupied(sheet))]
        printed = RangeRef.bounding([CellRef(1, 1), *corners])
    width = _per_page(sizes.width_in_inches(sheet, printed), setup.get("fitToWidth"))
    height = _per_page(sizes.height_in_inches(sheet, printed, heights), setup.get("fitToHeight"))

    is_landscape = setup.get("orientation") == "landscape"
    orientations = ("landscape", "portrait") if is_landscape else ("portrait", "landscape")
    wide_enough = [each for each in orientations if width <= _room(sheet, each)[0]]
    large_enough = [each for each in wide_enough if height <= _room(sheet, each)[1]]
    setup.set("orientation", next(iter(large_enough + wide_enough), "landscape"))
    if not wide_enough:
        fitting.set("fitToPage", "0")
        setup.set("scale", f"{100 * SMALLEST_SCALE:.0f}")
    elif not large_enough:
        setup.set("fitToHeight", "0")


def _per_page(inches: float, pages: str | None) -> float:
    """What each page must hold. "0" pages means as many as it takes."""
    return 0 if pages == "0" else inches / int(pages or 1)


def _out_to(area: RangeRef, right: int) -> RangeRef:
    return RangeRef(area.start, CellRef(area.bottom, right))


def _occupied(sheet: Sheet) -> list[RangeRef]:
    cells = [RangeRef(at, at) for at, cell in sheet.cells() if elements.is_occupied(cell)]
    return cells + sheet.merges()


def _fitting(sheet: Sheet) -> Element | None:
    """The element that fits the sheet to its pages, if the page may adapt."""
    for properties in sheet.root.children_named("sheetPr"):
        for fitting in properties.children_named("pageSetUpPr"):
            if elements.is_on(fitting, "fitToPage") and sheet.has_print_titles():
                return fitting
    return None


def _room(sheet: Sheet, orientation: str) -> tuple[float, float]:
    """The inches of the sheet, across and down, that one page holds at the smallest scale."""
    width, height = sorted(PAPER_INCHES, reverse=orientation == "landscape")
    for margins in sheet.root.children_named("pageMargins"):
        width -= sum(float(margins.get(side) or 0) for side in ("left", "right"))
        height -= sum(float(margins.get(side) or 0) for side in ("top", "bottom"))
    return width / SMALLEST_SCALE, height / SMALLEST_SCALE
