"""The work that is done on each sheet of a report, in few calls to Excel.

On Windows nearly every method is one call to addin/SheetTasks.bas. A Mac is asked step by step,
since nothing promises that a macro's long texts and arrays get through Apple events.
"""

from typing import Any, NamedTuple

from xlwings import App, Book

from xlcluster.formulas.cells import MAX_CELLS
from xlcluster.live import ADDIN_NAME, native
from xlcluster.live.cells import Box, Texts, as_rows, formulas, used

MOST_CELLS = 2 * MAX_CELLS  # a list has the data's columns, and some of ours
# Once a drop-down list has been opened, Excel counts its arrow among the sheet's shapes.
LIST_ARROW = "Drop Down"


class MacroError(Exception):
    """What Excel told the VBA, under the attribute that an Apple event's error has for it."""

    def __init__(self, errormessage: str) -> None:
        super().__init__(errormessage)
        self.errormessage = errormessage


class Contents(NamedTuple):
    texts: Texts  # from A1
    shapes: list[str]  # the names of the pictures, charts, notes and all else over the cells


class Tabs:
    """One workbook's sheets, by name."""

    def __init__(self, app: App, book: Book) -> None:
        self.app, self.book, self.sheets = app, book, book.sheets

    def add_copy(self, source: Book, name: str, new_name: str, box: Box) -> Contents:
        """Add a sheet of another workbook at the end. `box` holds its cells."""
        if not native.ON_MAC:
            return _contents(*self._run("add_copy", source, name, self.book, new_name, box.address))
        original = source.api.worksheets[name]
        original.name.set(new_name)
        last = self.book.api.worksheets[len(self.sheets)]
        source.api.worksheets[new_name].copy_worksheet(after_=last)
        return Contents(formulas(self.sheets[new_name], box), self.shapes(new_name))

    def texts(self, name: str) -> Texts:
        """What was entered in each cell, from A1 to the last in use."""
        if not native.ON_MAC:
            return as_rows(self._run("texts", self.book, name))
        sheet = self.sheets[name]
        return formulas(sheet, used(sheet))

    def contents_if_plain(self, name: str) -> Contents | None:
        """None if the sheet has what no report has: protection, a filter, a table or a comment."""
        if not native.ON_MAC:
            answer = self._run("contents_if_plain", self.book, name, MOST_CELLS)
            return _contents(*answer) if answer else None
        sheet = self.sheets[name]  # AppleScript cannot see threaded comments
        if native.is_protected(sheet) or native.is_filtered(sheet) or len(sheet.tables):
            return None
        box = used(sheet)
        return Contents(formulas(sheet, box), self.shapes(name)) if box.size <= MOST_CELLS else None

    def overwrite(self, name: str, source: str, old_shapes: list[str]) -> list[str]:
        """Delete those shapes, and copy every cell of `source`. Returns the shapes there now.

        The cells bring their sizes, formats and drop-downs, and the pictures and charts over them.
        """
        if not native.ON_MAC:
            lines = self._run("overwrite", self.book, name, source, "\n".join(old_shapes))
            return _without_list_arrows(lines.splitlines())
        sheets = self.book.api.worksheets
        for shape in old_shapes:
            sheets[name].shapes[shape].delete()
        sheets[source].cells["$1:$1048576"].copy_range(destination=sheets[name].cells["A1"])
        return self.shapes(name)

    def delete_ending(self, ending: str) -> None:
        """Delete every sheet whose name ends so."""
        if not native.ON_MAC:
            self._run("delete_ending", self.book, ending)
            return
        for name in native.sheet_names(self.book):
            if name.endswith(ending):
                self.book.api.worksheets[name].delete()

    def shapes(self, name: str) -> list[str]:
        if native.ON_MAC:
            names = self.book.api.worksheets[name].shapes.name.get()
            return _without_list_arrows(names if isinstance(names, list) else [])  # or missing
        return _without_list_arrows([shape.Name for shape in self.sheets[name].api.Shapes])

    def number_formats(self, name: str, row: Box) -> list[str]:
        """Of each cell in one row."""
        if not native.ON_MAC:
            return list(self._run("number_formats", self.book, name, row.address))
        sheet = self.sheets[name]
        if (shared := row.on(sheet).number_format) is not None:
            return [shared] * row.width
        return [cell.on(sheet).number_format for cell in row.each_column()]

    def _run(self, task: str, *arguments: object) -> Any:
        failure, answer = self.app.macro(f"{ADDIN_NAME}!XlclusterSheetTask")(task, *arguments)
        if failure:
            raise MacroError(failure)
        return answer


def _contents(texts: Any, shape_lines: str) -> Contents:
    return Contents(as_rows(texts), _without_list_arrows(shape_lines.splitlines()))


def _without_list_arrows(shapes: list[str]) -> list[str]:
    return [name for name in shapes if not name.startswith(LIST_ARROW)]
