"""As much of Excel's object model as the ribbon needs, over LibreOffice Calc.

Classes and members have Excel's own names. What starts in lower case is for tests alone.
"""

import re
from itertools import count
from pathlib import Path

from xlcluster import udfs
from xlcluster.errors import ClusterError
from xlcluster.live.cells import LAST_COLUMN, LAST_ROW, Box

AUTOMATIC, VISIBLE, NO_COLOUR = -4105, -1, -4142
ALIGNMENTS = {1: "general", -4108: "center", -4131: "left", -4152: "right"}
OLD_GRID = Box(1, 1, 65_536, 256)


class ExcelError(Exception):
    """A run-time error, before COM or AppleScript has dressed it."""


def free_name(pattern, taken):
    taken = {name.lower() for name in taken}
    return next(name for n in count(1) if (name := pattern(n)).lower() not in taken)


def setting(name):
    def put(app, value):
        if name == "Calculation" and not app.books:
            raise ExcelError("Calculation cannot be set without a workbook")
        app.settings[name] = value
        app.history.append((name, value))

    return property(lambda app: app.settings[name], put)


def forwarded(operation, *fixed, read=lambda value: value, write=lambda value: value):
    """A property that one operation of the worker both reads and writes."""
    return property(
        lambda self: read(self.ask(operation, self.where, *fixed)),
        lambda self, value: self.ask(operation, self.where, *fixed, write(value)),
    )


def swap_red_and_blue(colour):
    return int.from_bytes(max(0, int(colour)).to_bytes(3), "little")


class Collection:
    def __init__(self, members, parent=None):
        self.members, self.parent = members if parent else list(members), parent

    Count = property(lambda self: len(self.members))
    Parent = property(lambda self: self.parent)

    def Item(self, Index):
        if isinstance(Index, int) and 1 <= Index <= len(self.members):
            return self.members[Index - 1]
        for member in self.members if isinstance(Index, str) else ():
            if member.Name.lower() == Index.lower():
                return member
        raise ExcelError(f"Subscript out of range: {Index}")


class ListObjects(Collection): ...


class Shapes(Collection): ...


class ChartObjects(Collection): ...


class SeriesCollection(Collection): ...


class CommentsThreaded(Collection): ...


class Filters(Collection): ...


class Application:
    Hwnd, Version = 1, "16.0"
    ScreenUpdating = setting("ScreenUpdating")
    DisplayAlerts = setting("DisplayAlerts")
    EnableEvents = setting("EnableEvents")
    Calculation = setting("Calculation")
    StatusBar = setting("StatusBar")
    AutomationSecurity = setting("AutomationSecurity")
    CopyObjectsWithCells = setting("CopyObjectsWithCells")
    Workbooks = property(lambda self: Workbooks(self.books, self))
    ActiveWorkbook = property(lambda self: self.active)
    Selection = property(lambda self: self.active.active.selection)

    def __init__(self, ask, run):
        self.ask, self.run, self.books, self.active = ask, run, [], None
        switches = ("ScreenUpdating", "DisplayAlerts", "EnableEvents", "CopyObjectsWithCells")
        self.settings = dict.fromkeys(switches, True)
        self.settings |= {"Calculation": AUTOMATIC, "StatusBar": False, "AutomationSecurity": 1}
        self.history = []  # every change of a setting
        self.spills = True  # False for Excel 2019 and older
        self.local_formats = {}  # how this Excel's language spells number formats

    def Calculate(self): ...


class Workbooks(Collection):
    Application = property(lambda self: self.parent)

    def Add(self, Template):
        names = [book.Name for book in self.members]
        return Workbook(
            self.parent, free_name(lambda n: f"{Path(Template).stem}{n}", names), Template
        )

    def Open(self, Filename, *options, UpdateLinks=None, ReadOnly=None, AddToMru=None):
        return Workbook(self.parent, Path(Filename).name, Filename)


class Workbook:
    Name = property(lambda self: self.name)
    Path = property(lambda self: str(self.path.parent))
    Application = property(lambda self: self.app)
    Sheets = property(lambda self: Sheets([*self.chart_sheets, *self.sheets], self))
    Worksheets = property(lambda self: Sheets(self.sheets, self))
    ActiveSheet = property(lambda self: self.active)
    ProtectStructure = property(lambda self: self.ask("is_protected", self.name))
    Date1904 = property(lambda self: self.ask("epoch", self.name).year == 1904)

    def __init__(self, app, name, path):
        self.app, self.ask, self.name, self.path = app, app.ask, name, Path(path)
        names, active = self.ask("open", name, path)
        self.sheets = [Worksheet(self, each) for each in names]
        self.active = self.sheets[names.index(active)]
        self.chart_sheets = []  # which come before the worksheets
        self.grouped = 1  # how many tabs are selected
        self.grid = OLD_GRID if name.endswith(".xls") else Box(1, 1, LAST_ROW, LAST_COLUMN)
        app.books.append(self)
        app.active = self

    def Activate(self):
        self.app.active = self

    def Close(self, SaveChanges):
        self.ask("close", self.name)
        self.app.books.remove(self)
        if self.app.active is self:
            self.app.active = self.app.books[-1] if self.app.books else None

    def adopt(self, name, position):
        """Excel activates a sheet that it has just made, and its workbook."""
        self.sheets.insert(position, sheet := Worksheet(self, name))
        self.app.active, self.active = self, sheet
        return sheet


class Sheets(Collection):
    def Add(self, Before, After=None):
        book = self.parent
        position = book.sheets.index(Before) if Before else book.sheets.index(After) + 1
        for _ in range(book.grouped):
            name = free_name(lambda n: f"Sheet{n}", [each.Name for each in book.Sheets.members])
            book.ask("add_sheet", book.name, name, position)
            sheet = book.adopt(name, position)
        return sheet


class Worksheet:
    Parent = property(lambda self: self.book)
    Cells = property(lambda self: Range(self, self.book.grid))
    Rows = property(lambda self: self.Cells.Rows)
    Columns = property(lambda self: self.Cells.Columns)
    UsedRange = property(lambda self: self.at(self.ask("used", self.where)))
    CommentsThreaded = property(lambda self: CommentsThreaded(self.comments))
    PageSetup = property(lambda self: PageSetup(self))
    ProtectContents = property(lambda self: self.ask("is_protected", self.book.name, self.where))
    # Excel's answer does not cover a table unless the active cell is in it.
    FilterMode = property(lambda self: None in self.ask("filters", self.where))
    AutoFilter = property(lambda self: AutoFilter(self, None))
    AutoFilterMode = property(
        lambda self: None in self.ask("tables", self.where),
        lambda self, off: self.ask("set_autofilter", self.where, None),
    )

    def __init__(self, book, name):
        self.book, self.ask, self.name = book, book.ask, name
        self.selection = self.Range("A1")  # None where a chart is selected
        self.add_in_formulas = {}  # by the Box that each fills; Calc holds only their values
        self.comments = []  # threaded ones
        self.list_arrows = []  # the shapes that Excel makes when a drop-down is first opened

    @property
    def where(self):
        if self not in self.book.sheets:
            raise ExcelError("The sheet has been deleted")
        return self.book.name, self.name

    @property
    def Name(self):
        return self.where[1]

    @Name.setter
    def Name(self, name):
        others = [each.Name.lower() for each in self.book.Sheets.members if each is not self]
        if len(name) > 31 or name.lower() in others:
            raise ExcelError("That name is taken or too long")
        self.ask("sheet_property", self.where, "Name", name)
        self.name = name

    @property
    def Visible(self):
        return VISIBLE * self.ask("sheet_property", self.where, "IsVisible")

    @Visible.setter
    def Visible(self, visible):
        self.ask("sheet_property", self.where, "IsVisible", bool(visible))
        if not visible:
            self.step_aside()

    @property
    def ListObjects(self):
        return ListObjects(ListObject(self, n) for n in self.ask("tables", self.where) if n)

    @property
    def Shapes(self):
        names = [*self.ask("shape_names", self.where), *self.list_arrows]
        return Shapes(Shape(self, name) for name in names)

    def ChartObjects(self):
        charts = self.ask("series_formulas", self.where)
        return ChartObjects(ChartObject(self, *each) for each in enumerate(charts))

    def Range(self, Cell1, Cell2=None):
        if Cell2:
            return Range(self, Cell1.box | Cell2.box)
        return Range(self, Box.parse(Cell1))

    def Select(self):
        if self.book is not self.book.app.active or not self.Visible:
            raise ExcelError("Only a visible sheet of the active workbook can be selected")
        self.book.active, self.book.grouped = self, 1

    def Copy(self, Before=None, After=None):
        book = After.book
        if book.grid != self.book.grid:
            raise ExcelError("The destination workbook has fewer rows and columns")
        taken = [each.Name for each in book.Sheets.members]
        name = free_name(lambda n: f"{self.name} ({n})" if n > 1 else self.name, taken)
        position = book.sheets.index(After) + 1
        self.ask("import_sheet", self.where, book.name, name, position)
        book.adopt(name, position)

    def Delete(self):
        if self.book.app.DisplayAlerts:
            raise ExcelError("Excel is waiting for the user to confirm")
        self.remove()

    def remove(self):
        self.ask("delete_sheet", self.where)
        self.step_aside()
        self.book.sheets.remove(self)

    def step_aside(self):
        if self.book.active is self:
            self.book.active = next(s for s in self.book.sheets if s is not self and s.Visible)

    def at(self, extent):
        row, column, rows, columns = extent
        return Range(self, Box(row, column, row + rows - 1, column + columns - 1))


class Part:
    """Something that belongs to a sheet or a range, and is found in Calc by way of it."""

    def __init__(self, owner, key=None, *details):
        self.owner, self.key, self.details, self.ask = owner, key, details, owner.ask

    where = property(lambda self: self.owner.where)


class PageSetup(Part):
    PrintArea = forwarded("print_area")
    PrintTitleRows = forwarded("print_titles")
    Orientation = forwarded("page", "IsLandscape", read=lambda on: 1 + on, write=lambda n: n == 2)
    FitToPagesWide = forwarded("page", "ScaleToPagesX")
    FitToPagesTall = forwarded("page", "ScaleToPagesY")
    Zoom = property(lambda self: False, lambda self, zoom: None)


class Shape(Part):
    Name = property(lambda self: self.key)

    def Delete(self):
        self.ask("delete_shape", self.where, self.key)


class ChartObject(Part):
    Chart = property(lambda self: Chart(self.owner, self.key, *self.details))


class Chart(Part):
    def SeriesCollection(self):
        (formulas,) = self.details
        return SeriesCollection(Series(self.owner, (self.key, n)) for n in range(len(formulas)))


class Series(Part):
    Formula = property(
        lambda self: self.ask("series_formulas", self.where)[self.key[0]][self.key[1]],
        lambda self, formula: self.ask("set_series_formula", self.where, *self.key, formula),
    )


class ListObject(Part):
    Name = property(lambda self: self.key)
    Range = property(lambda self: self.AutoFilter.Range)
    AutoFilter = property(lambda self: AutoFilter(self.owner, self.key))
    ShowAutoFilter = True
    ShowHeaders = property(lambda s: s.ask("table_property", s.where, s.key, "ContainsHeader"))
    ShowTotals = property(lambda s: s.ask("table_property", s.where, s.key, "TotalsRow"))

    def Resize(self, Range):
        self.ask("resize_table", self.key, Range.where)


class AutoFilter(Part):
    Range = property(lambda self: self.owner.at(self.ask("tables", self.where)[self.key]))
    FilterMode = property(lambda self: self.key in self.ask("filters", self.where))
    Filters = property(lambda self: Filters([Filter(self)] * self.Range.box.width))


class Filter(Part):
    On = property(lambda self: self.owner.FilterMode)
    Operator, Criteria1, Criteria2 = 1, ">0", None


class Font(Part):
    Bold = forwarded(
        "cell_property",
        "CharWeight",
        read=lambda weight: weight and weight > 100,
        write=lambda bold: 150.0 if bold else 100.0,
    )
    Color = forwarded(
        "cell_property",
        "CharColor",
        read=lambda colour: colour and swap_red_and_blue(colour),
        write=swap_red_and_blue,
    )


class Interior(Part):
    Color = forwarded(
        "cell_property", "CellBackColor", read=swap_red_and_blue, write=swap_red_and_blue
    )
    ColorIndex = forwarded(
        "cell_property",
        "CellBackColor",
        read=lambda colour: NO_COLOUR if colour < 0 else 1,
        write=lambda none: -1,
    )


class Range:
    Worksheet = property(lambda self: self.sheet)
    Row = property(lambda self: self.box.top)
    Column = property(lambda self: self.box.left)
    Rows = property(lambda self: Range(self.sheet, self.box, self.box.height))
    Columns = property(lambda self: Range(self.sheet, self.box, self.box.width))
    CurrentRegion = property(lambda self: self.sheet.at(self.ask("region", self.where)))
    Font = property(Font)
    Interior = property(Interior)
    ColumnWidth = forwarded("column_width")
    HorizontalAlignment = forwarded(
        "alignment", read={v: k for k, v in ALIGNMENTS.items()}.get, write=ALIGNMENTS.get
    )

    def __init__(self, sheet, box, counted=None):
        self.sheet, self.ask, self.box, self.counted = sheet, sheet.ask, box, counted or box.size
        self.more_areas = ""

    @property
    def where(self):
        return *self.sheet.where, self.box.top, self.box.left, self.box.height, self.box.width

    @property
    def Count(self):
        if self.counted >= 2**31:
            raise ExcelError("Overflow")
        return self.counted

    CountLarge = property(lambda self: self.counted)

    @property
    def Address(self):
        address = self.box.address
        if self.box.width == LAST_COLUMN:
            address = re.sub(r"\$[A-Z]+", "", address)
        elif self.box.height == LAST_ROW:
            address = re.sub(r"\$\d+", "", address)
        return (address.split(":")[0] if self.box.size == 1 else address) + self.more_areas

    @property
    def ListObject(self):
        name = self.ask("table_at", self.where)
        return ListObject(self.sheet, name) if name else None

    @property
    def NumberFormat(self):
        code = self.ask("number_format", self.where)
        return self.sheet.book.app.local_formats.get(code, code)

    @NumberFormat.setter
    def NumberFormat(self, code):
        english = {local: code for code, local in self.sheet.book.app.local_formats.items()}
        self.ask("number_format", self.where, english.get(code, code))

    @property
    def Value(self):
        return self.as_com(self.ask("values", self.where))

    @Value.setter
    def Value(self, value):
        is_array = isinstance(value, list | tuple)
        rows = value if is_array else [[value] * self.box.width] * self.box.height
        if (len(rows), len(rows[0])) != (self.box.height, self.box.width):
            raise ExcelError("The array does not have the range's shape")
        self.ask("write", self.where, [["" if c is None else c for c in row] for row in rows])

    @property
    def Formula(self):
        rows = self.ask("formulas", self.where)
        for box, (text, spills) in self.sheet.add_in_formulas.items():
            if part := box & self.box:  # our formulas fill whole rectangles
                columns = slice(part.left - self.box.left, part.right - self.box.left + 1)
                for row in rows[part.top - self.box.top : part.bottom - self.box.top + 1]:
                    row[columns] = ["" if spills else text] * part.width
            if box.corner & self.box:
                rows[box.top - self.box.top][box.left - self.box.left] = text
        return self.as_com(rows)

    @Formula.setter
    def Formula(self, value):
        self.Value = value

    Formula2 = property(Formula.fget, lambda self, text: self.enter(text, spill=True))
    FormulaArray = property(Formula.fget, lambda self, text: self.enter(text, spill=False))

    def Item(self, RowIndex, ColumnIndex):
        return self.sheet.at((self.box.top + RowIndex - 1, self.box.left + ColumnIndex - 1, 1, 1))

    def Select(self):
        if self.sheet is not self.sheet.book.app.active.active:
            raise ExcelError("Only cells of the active sheet can be selected")
        self.sheet.selection = self

    def SpecialCells(self, Type):
        assert Type == 12, "only the visible cells"
        first, *others = (self.sheet.at(each) for each in self.ask("visible", self.where))
        first.more_areas = "".join(f",{each.Address}" for each in others)
        return first

    def ClearContents(self):
        self.ask("clear", self.where)
        formulas = self.sheet.add_in_formulas.items()
        self.sheet.add_in_formulas = {box: each for box, each in formulas if not box & self.box}

    def Copy(self, Destination):
        """There is no clipboard here, so the ribbon cannot come to rely on one."""
        assert self.box == self.sheet.book.grid, "only whole sheets"
        with_shapes = self.sheet.book.app.CopyObjectsWithCells
        self.ask("copy_cells", self.sheet.where, Destination.sheet.where, with_shapes)

    def Insert(self, Shift=None, CopyOrigin=None):
        self.shift_columns("insert_columns", self.box.width)

    def Delete(self, Shift=None):
        self.shift_columns("delete_columns", -self.box.width)

    def AutoFilter(self, Field):
        self.ask("set_autofilter", self.sheet.where, self.where)

    def as_com(self, rows):
        return rows[0][0] if self.box.size == 1 else tuple(map(tuple, rows))

    def shift_columns(self, operation, by):
        assert self.box.height == LAST_ROW, "only whole columns"
        self.ask(operation, self.where)
        self.sheet.add_in_formulas = {
            box.columns(box.left + by * (box.left >= self.box.left), box.width): formula
            for box, formula in self.sheet.add_in_formulas.items()
        }

    def enter(self, text, spill):
        """Stand in for the add-in: answer one of our formulas with the function behind it."""
        if spill and not self.sheet.book.app.spills:
            raise ExcelError("This Excel has no Formula2")
        try:
            answer = self.evaluate(text)
        except ClusterError:
            answer = "#VALUE!"
        rows = answer if isinstance(answer, list) else [[answer]]
        rows = [[v if isinstance(v, str | int | float) else "" for v in row] for row in rows]
        area = self.sheet.at((self.box.top, self.box.left, len(rows), len(rows[0])))
        if spill and (any(map(any, self.ask("formulas", area.where))) or area.ListObject):
            area, rows = self.Item(1, 1), [["#SPILL!"]]
        self.ask("write", area.where, rows)
        self.sheet.add_in_formulas[area.box] = text, spill

    def evaluate(self, text):
        code = re.sub(r"\{(.*?)\}", lambda m: f"[[{m[1].replace(';', '],[')}]]", text[1:])
        code = re.sub(r", *(?=,)", ", None", code)
        code = re.sub(r"[$A-Z]+\d+:[$A-Z]+\d+", r"cells('\g<0>')", code)

        def cells(address):
            return self.ask("values", self.sheet.Range(address).where)

        return eval(code, {**vars(udfs), "cells": cells, "TRUE": True, "FALSE": False})
