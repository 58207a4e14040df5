"""What xlwings has no call for, or only a costly one, each spelled for Windows and for Mac."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from xlwings import App, Book, Range, Sheet

ON_MAC = sys.platform == "darwin"
ASK_ABOUT_MACROS = 2  # msoAutomationSecurityByUI
VISIBLE_CELLS = 12  # xlCellTypeVisible
PAGE_SETUP = {
    "PrintArea": "print_area",
    "PrintTitleRows": "print_title_rows",
    "Orientation": "page_orientation",
    "Zoom": "zoom",
    "FitToPagesWide": "fit_to_pages_wide",
    "FitToPagesTall": "fit_to_pages_tall",
}


def _keywords() -> Any:
    """AppleScript's constants. Only a Mac has the module."""
    return import_module("appscript").k


class EditingOptions:
    """Excel's options that App lacks, as attributes like App's."""

    def __init__(self, app: App) -> None:
        self._api = app.api

    @property
    def copy_objects_with_cells(self) -> bool:
        api = self._api
        return bool(api.copy_objects_with_cells.get() if ON_MAC else api.CopyObjectsWithCells)

    @copy_objects_with_cells.setter
    def copy_objects_with_cells(self, wanted: bool) -> None:
        if ON_MAC:
            self._api.copy_objects_with_cells.set(wanted)
        else:
            self._api.CopyObjectsWithCells = wanted


def selected_address(app: App) -> str | None:
    """None for a chart or a picture. App.selection overflows when a whole sheet is selected."""
    try:
        return str(app.api.selection.get_address() if ON_MAC else app.api.Selection.Address)
    except Exception:  # each system has its own way to say that this has no address
        return None


def open_read_only(app: App, path: Path) -> Book:
    """Books.open also asks a Mac's System Events, which needs a permission of its own."""
    if ON_MAC:
        links = _keywords().do_not_update_links
        app.api.open_workbook(
            workbook_file_name=str(path), update_links=links, read_only=True, add_to_mru=False
        )
    else:
        app.api.Workbooks.Open(str(path), UpdateLinks=0, ReadOnly=True, AddToMru=False)
    return app.books[path.name]


def open_copy(app: App, path: Path) -> Book:
    """Open a file so that it can be deleted at once, and Save asks for a new name."""
    if ON_MAC:
        return open_read_only(app, path)
    api: Any = app.api
    # Unless told otherwise, Excel trusts the macros of any file that a program opens.
    security, api.AutomationSecurity = api.AutomationSecurity, ASK_ABOUT_MACROS
    try:
        api.Workbooks.Add(Template=str(path))
    finally:
        api.AutomationSecurity = security
    return app.books.active


def scratch_folder() -> Path | None:
    """Where Excel may open a file without asking. None is the system's temporary folder."""
    return Path.home() / "Library/Containers/com.microsoft.Excel/Data" if ON_MAC else None


def structure_is_protected(book: Book) -> bool:
    return bool(book.api.protect_structure.get() if ON_MAC else book.api.ProtectStructure)


def counts_from_1904(book: Book) -> bool:
    return bool(book.api.date_1904.get() if ON_MAC else book.api.Date1904)


def folder_of(book: Book) -> str:
    """Empty for an unsaved workbook, and a web address for one in the cloud."""
    return str(book.api.path.get() if ON_MAC else book.api.Path)


def sheet_names(book: Book) -> list[str]:
    """Of chart sheets too, whose names are just as taken."""
    return list(book.api.sheets.name.get()) if ON_MAC else [each.Name for each in book.api.Sheets]


def row_count(sheet: Sheet) -> int:
    return int(sheet.api.count(each=_keywords().row) if ON_MAC else sheet.api.Rows.Count)


def used_address(sheet: Sheet) -> str:
    return str(sheet.api.used_range.get_address() if ON_MAC else sheet.api.UsedRange.Address)


def go_to(book: Book, sheet: Sheet) -> None:
    """Show a sheet, and ungroup the tabs. Book.activate fails if another Excel stays in front."""
    if ON_MAC:
        book.api.activate_object()
        sheet.api.select()
    else:
        book.api.Activate()
        sheet.api.Select()


def add_sheet(book: Book, after: Sheet) -> Any:
    """Gives its `api`. Sheets.add moves the user's tabs about when a chart sheet comes earlier."""
    if ON_MAC:
        return book.api.make(new=_keywords().worksheet, at=after.api.after)
    return book.api.Worksheets.Add(Before=None, After=after.api)


def name_sheet(api: Any, name: str) -> None:
    if ON_MAC:
        api.name.set(name)
    else:
        api.Name = name


def delete_sheet(api: Any) -> None:
    """Sheet.delete also turns off the alerts, which are off already."""
    (api.delete if ON_MAC else api.Delete)()


def enter_formulas(cells: Range, rows: list[list[str]]) -> None:
    if ON_MAC:
        cells.api.formula.set(rows)
    else:
        cells.api.Formula = rows


def is_protected(sheet: Sheet) -> bool:
    return bool(sheet.api.protect_contents.get() if ON_MAC else sheet.api.ProtectContents)


def is_filtered(sheet: Sheet) -> bool:
    """Is the sheet's own filter hiding rows? This covers a table only while the cursor is in it."""
    return bool(sheet.api.filter_mode.get() if ON_MAC else sheet.api.FilterMode)


def has_filtered_table(sheet: Sheet) -> bool:
    tables = [table for table in sheet.tables if table.show_autofilter]
    if ON_MAC:
        return any(column.type != "none" for each in tables for column in each.autofilter.criteria)
    return any(table.api.AutoFilter.FilterMode for table in tables)


def visible_address(cells: Range) -> str | None:
    """Of the cells that are not hidden. None if there are none, or the sheet is protected."""
    try:
        if ON_MAC:
            return str(cells.api.special_cells(type=_keywords().cell_type_visible).get_address())
        return str(cells.api.SpecialCells(VISIBLE_CELLS).Address)
    except Exception:
        return None


def filter_arrows(sheet: Sheet) -> str | None:
    """The address of the cells that the sheet's own AutoFilter covers."""
    api = sheet.api
    if not (api.autofilter_mode.get() if ON_MAC else api.AutoFilterMode):
        return None
    return str(
        api.autofilter_object.range_object.get_address() if ON_MAC else api.AutoFilter.Range.Address
    )


def put_filter_arrows(sheet: Sheet, address: str) -> None:
    if ON_MAC:
        sheet.api.autofilter_mode.set(False)
        sheet.range(address).api.autofilter_range(field=1)
    else:
        sheet.api.AutoFilterMode = False
        sheet.range(address).api.AutoFilter(Field=1)


def copy_page_setup(sheet: Sheet, target: Sheet, members: list[str]) -> None:
    """`members` are keys of PAGE_SETUP."""
    if ON_MAC:
        for term in (PAGE_SETUP[member] for member in members):
            value = getattr(sheet.api.page_setup_object, term).get()
            blank = value == _keywords().missing_value
            getattr(target.api.page_setup_object, term).set("" if blank else value)
    else:
        model, setup = sheet.api.PageSetup, target.api.PageSetup
        for member in members:
            setattr(setup, member, getattr(model, member))


def chart_series(sheet: Sheet) -> list[Any]:
    """Every series of every chart on a sheet."""
    if not ON_MAC:
        charts = [frame.Chart for frame in sheet.api.ChartObjects()]
        return [series for chart in charts for series in chart.SeriesCollection()]
    count = sheet.api.count(each=_keywords().chart_object)
    charts = [sheet.api.chart_objects[index + 1].chart for index in range(count)]
    return [
        chart.series_collection[index + 1]
        for chart in charts
        for index in range(chart.count(each=_keywords().series))
    ]


def series_formula(series: Any) -> str:
    return str(series.formula.get() if ON_MAC else series.Formula)


def set_series_formula(series: Any, formula: str) -> None:
    if ON_MAC:
        series.formula.set(formula)
    else:
        series.Formula = formula


def font_colour(cell: Range) -> tuple[int, int, int] | None:
    """None for text in several colours, where xlwings raises."""
    try:
        return cell.font.color
    except TypeError:
        return None
