"""The only module that imports pyOfficeEditor. It uses private names there, hence the exact pin.

Workbooks, sheets, tables and tokens are wrapped. Three public value types pass through: a cell's
address, a range's address and an XML element.
"""

import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pyofficeeditor import Element, OpcPackage, PyOfficeEditorError, XmlDocument, _xml, excel, opc
from pyofficeeditor.excel import (
    CellRef,
    RangeRef,
    _dimensions,
    _formulas,
    _pivots,
    _reference,
    _rowcol,
    _styles,
    _tables,
    _tokens,
    _values,
    _xstring,
    workbook,
)

from xlcluster.errors import ClusterError

__all__ = ["Book", "CellRef", "Element", "ExcelTable", "RangeRef", "Sheet", "Token"]

MAX_ROW, MAX_COLUMN = excel.MAX_ROW, excel.MAX_COLUMN
_USUAL_POINTS, _USUAL_ROW_POINTS = 11, 15
_CONTENT_TYPES = {
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml",
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
}
# The library takes Sales[Total Q3] and [1]Sheet1!A5 for cells of this workbook, so it is shown
# formulas with each bracketed part replaced by this noncharacter, which it reads as a letter.
_MASK = "\U0010ffff"
# Brackets nest one deep, and inside them an apostrophe escapes the next character.
BRACKETED = r"\[(?:'.|\[(?:'.|[^]'])*]|[^]['])*]"
_QUOTED_OR_BRACKETED = re.compile(rf""""[^"]*"|'[^']*'|({BRACKETED})""")

DamagedWorkbook = PyOfficeEditorError  # `editing` words this for the user
column_letter = excel.column_letter
format_value = excel.format_value
is_date_format = _styles.is_date_format
unique_column_names = _tables.unique_column_names
quote_sheet_name = _formulas.quote_sheet_name
local_name = _xml.local_name
day_number = _values.datetime_to_serial  # raises ValueError for a day before Excel's first
# A workbook spells a character that XML cannot hold as _x0001_.
escape_text = _xstring.escape
escape_attribute = _xstring.encode_attribute
unescape = _xstring.decode


def parse(xml: str) -> Element:
    return XmlDocument.parse(xml.encode()).root


def append_xml(parent: Element, xml: str) -> None:
    """Much faster than parsing it, but what is added cannot be edited."""
    parent.append(_xml.Raw(xml))


def replace_with_xml(element: Element, xml: str) -> None:
    if parent := element.parent:
        parent.insert_before(element, _xml.Raw(xml))
        parent.remove(element)


@dataclass
class Token:
    """A piece of a formula. Joined together, the pieces' texts are the formula."""

    text: str
    sheet: str | None  # that a reference names
    cell: CellRef | None  # if it refers to a cell
    lines: RangeRef | None  # if it refers to whole rows or columns


def tokenize(formula: str) -> list[Token]:
    masked, brackets = _mask(formula)
    return [
        Token(
            _unmask(token.raw, brackets),
            token.sheet,
            token.value if isinstance(token.value, CellRef) else None,
            _whole_lines(token.value) if isinstance(token.value, _reference.AxisRef) else None,
        )
        for token in _tokens.tokenize(masked)
    ]


def shift_formula(formula: str, home: str, grown: str, at: int, count: int) -> str:
    """A formula on the sheet `home`, once the sheet `grown` has `count` new rows before `at`."""
    masked, brackets = _mask(formula)
    shift = _formulas.Shift.rows(at, count)
    shifted = _formulas.shift_formula(masked, shift, formula_sheet=home, target_sheet=grown)
    return _unmask(shifted, brackets)


def _mask(formula: str) -> tuple[str, Iterator[str]]:
    if "[" not in formula:
        return formula, iter(())
    brackets = filter(None, _QUOTED_OR_BRACKETED.findall(formula))
    return _QUOTED_OR_BRACKETED.sub(lambda part: _MASK if part[1] else part[0], formula), brackets


def _unmask(text: str, brackets: Iterator[str]) -> str:
    return re.sub(_MASK, lambda _: next(brackets, _MASK), text) if _MASK in text else text


def _whole_lines(axis: _reference.AxisRef) -> RangeRef:
    if axis.is_row:
        return RangeRef(CellRef(axis.low, 1), CellRef(axis.high, MAX_COLUMN))
    return RangeRef(CellRef(1, axis.low), CellRef(MAX_ROW, axis.high))


class CellFormat(NamedTuple):
    number_format: str
    points: float  # the font's size
    bold: bool
    wraps: bool
    indent: int


class ExcelTable(NamedTuple):
    """As it was when asked for; only `root` follows later edits."""

    name: str
    area: RangeRef
    has_header: bool
    column_names: Sequence[str]
    root: Element


class Sheet:
    """Rows and columns count from 1."""

    def __init__(self, book: "Book", sheet: excel.Worksheet) -> None:
        self.book, self.name, self.part_name = book, sheet.name, sheet.part_name
        self.root = sheet.document.root
        self._sheet, self._package = sheet, sheet.workbook.package
        self.rows = sheet.rows_by_number
        self.row = sheet.row_element  # created if need be, as is a cell
        self.cells = sheet.cell_elements
        self.cell = sheet.cell_element
        self.has_cell = sheet.has_cell
        self.add_cells = sheet.place_cells
        self.text_at = sheet.get_text
        self.formula_of = sheet.formula_of  # worked out, if the cell shares another's
        self.merge_at = sheet.merged_range_at

    @cached_property
    def formulas(self) -> list[tuple[Element, Element]]:
        """Each cell that had a formula when this was first read, with that formula."""
        cells = (cell for row in self.rows().values() for cell in row.elements())
        return [(cell, formula) for cell in cells for formula in cell.children_named("f")]

    def merges(self) -> list[RangeRef]:
        return self._sheet.merged_ranges

    def tables(self) -> list[ExcelTable]:
        return [
            ExcelTable(
                name=table.name,
                area=table.ref,
                has_header=bool(table.header_row_count),
                column_names=table.column_names,
                root=table.document.root,
            )
            for table in self._sheet.tables
        ]

    def pivot_table_areas(self) -> list[RangeRef]:
        return [pivot.location for pivot in self._sheet.pivot_tables]

    def drawings(self) -> list[Element]:
        parts = _rowcol.related_parts(self._sheet, _rowcol.RT_DRAWING)
        return [self._package.xml(part).root for part in parts]

    @cached_property
    def standard_width(self) -> float:
        return _dimensions.sheet_standard_width(self._sheet)

    @contextmanager
    def editing_columns(self) -> Iterator[Element]:
        """Gives the element that lists the columns. Comments' boxes keep their size."""
        with self._sheet.notes_pinned(columns=True):
            yield self._sheet._ensure_cols()

    def default_row_height(self) -> float:
        return self._sheet.default_row_height or _USUAL_ROW_POINTS

    def print_areas(self) -> Sequence[RangeRef]:
        return self._sheet.print_area

    def has_print_titles(self) -> bool:
        return self._sheet.print_titles is not None

    def insert_rows(self, at: int, count: int) -> None:
        """See `growth.insert_rows` for the formulas that this leaves wrong."""
        self._sheet.insert_rows(at, count, copy_format=False)

    def add_list_validation(self, areas: list[RangeRef], source: str, strict: bool) -> None:
        rule = excel.DataValidation("list", formula1=source, show_error=strict)
        self._sheet.add_data_validation(areas, rule)

    def add_picture(self, name: str, png: bytes) -> Element:
        """Gives the picture's anchor, for the caller to place and size."""
        self._sheet.add_picture(name, png, left=0, top=0, width=1, height=1)
        return list(self.drawings()[0].elements())[-1]

    def add_chart(self, name: str, xml: str) -> Element:
        """Gives the chart's anchor, for the caller to place and size."""
        chart = self._sheet.add_chart("column", "A1:B2", left=0, top=0, name=name)
        self._package.write(chart.part_name, xml.encode())
        return list(self.drawings()[0].elements())[-1]


class Book:
    def __init__(self, book: excel.Workbook) -> None:
        self._book, self._package = book, book.package
        self.epoch_1904 = book.epoch_1904
        self.root = self._package.xml(book.workbook_part).root
        self.sheets = [Sheet(self, sheet) for sheet in book.sheets]

    @cached_property
    def stylesheet(self) -> Element:
        link = self._package.relationships(self._book.workbook_part).one(workbook.RT_STYLES)
        return self._package.xml(link.target_part).root

    def _styles(self) -> excel.Styles:
        if self._book.styles is None:
            raise PyOfficeEditorError("The workbook has no styles.")
        return self._book.styles

    def cell_format(self, style: int) -> CellFormat:
        own = self._styles().cell_format(style)
        return CellFormat(
            number_format=self._styles().display_format(style),
            points=own.font.size or _USUAL_POINTS,
            bold=bool(own.font.bold),
            wraps=bool(own.alignment.wrap_text),
            indent=own.alignment.indent or 0,
        )

    @cached_property
    def default_font_points(self) -> float:
        return self._styles().font(0).size or _USUAL_POINTS

    def number_format_id(self, code: str) -> int:
        return self._styles()._ensure_format_id(code)

    def shared_string(self, index: int) -> Element | None:
        strings = self._book.shared_strings
        return None if strings is None else strings.entry(index)

    def charts(self) -> list[Element]:
        return [self._package.xml(part).root for part in _rowcol.chart_parts(self._package)]

    def pivot_caches(self) -> list[Element]:
        parts = _pivots.cache_parts(self._package, self._book.workbook_part)
        return [self._package.xml(part).root for part in parts]

    def finish(self) -> str:
        """Ask Excel to recalculate, make a workbook of an .xltx or .xltm, and give the suffix."""
        self._book.mark_changed()
        # What we add has no prefix, but some programs write <x:worksheet>.
        for root in (self.root, self.stylesheet, *(sheet.root for sheet in self.sheets)):
            if root.is_modified:
                root.set("xmlns", workbook.NS_SPREADSHEETML)
                if root.child("drawing") is not None:
                    root.set("xmlns:r", workbook.NS_OFFICE_RELATIONSHIPS)
        types, main = self._package.content_types, self._book.workbook_part
        suffix = ".xlsm" if "macroEnabled" in (types.of(main) or "") else ".xlsx"
        types.set_override(main, _CONTENT_TYPES[suffix])
        return suffix

    def parts(self) -> Iterator[tuple[str, bytes]]:
        """The name and the bytes of each part, as edited."""
        names = self._package.part_names()
        # The relationships of a part that had none are not listed until the library saves.
        owners = (name for name in names if not name.endswith(".rels"))
        linking = (name for name in owners if len(self._package.relationships(name)))
        links = map(opc.rels_part_for, linking)
        for name in dict.fromkeys([*names, *links]):
            yield name, self._package.read(name)


def read_template(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ClusterError(
            f"The template {path} cannot be opened ({error.strerror}); check its name and folder."
        ) from None


@contextmanager
def editing(path: Path, only: Collection[str] | None, without: Collection[str]) -> Iterator[Book]:
    """Open some sheets of a workbook. Parts are parsed as needed, so damage may show late."""
    fix = "open it in Excel and save it as an Excel Workbook (.xlsx) with no password"
    try:
        package = OpcPackage.from_bytes(read_template(path))
        if any("purl.oclc.org/ooxml" in link.type for link in package.relationships()):
            raise ClusterError(f"{path.name} is Strict Open XML, which cannot be edited; {fix}.")
        book = excel.Workbook(package)
        for name in book.sheet_names:
            if name in without or (only is not None and name not in only):
                book.remove_sheet(name)
        yield Book(book)
    except (PyOfficeEditorError, zlib.error) as error:
        raise ClusterError(
            f"{path.name} is not an .xlsx or .xlsm workbook that can be edited; {fix}."
        ) from error
