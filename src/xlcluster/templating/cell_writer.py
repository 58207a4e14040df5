"""Writes single values, headers and columns on a sheet that has finished growing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import repeat

import numpy as np

from xlcluster.templating import cells, elements
from xlcluster.templating.anchors import TableAnchor
from xlcluster.templating.columns import Columns
from xlcluster.templating.content import Field, Formula, Locate, Scalar
from xlcluster.templating.editor import CellRef, Element, RangeRef, Sheet
from xlcluster.templating.placeholders import PlaceholderCell
from xlcluster.templating.sizes import Sizes
from xlcluster.templating.streaming import ColumnRun
from xlcluster.templating.styles import Styles
from xlcluster.templating.values import Values, date_format, plain, types_of

TEXT_FORMAT = "@"


class CellWriter:
    def __init__(self, sheet: Sheet, styles: Styles, locate: Locate) -> None:
        self._columns = Columns(sheet)
        self.sizes = Sizes(sheet, self._columns)
        self._sheet = sheet
        self._styles = styles
        self._encoder = cells.CellEncoder(sheet.book.epoch_1904, locate)
        self._merges = {merge.start: merge for merge in sheet.merges()}

    def write_sentence(self, placeholder: PlaceholderCell, text: str, body: str) -> None:
        cells.put(placeholder.cell, body)
        metrics = self._styles.metrics(elements.style_of(placeholder.cell))
        self.sizes.fit_height(self._area(placeholder.at), [text], metrics)

    def write_value(self, placeholder: PlaceholderCell, value: Scalar | Formula) -> None:
        base, shown = elements.style_of(placeholder.cell), plain(value)
        code = self._styles.number_format(base, None, date_format([shown]))
        cells.put(placeholder.cell, self._encoder.body(value), self._styles.derive(base, code))
        metrics = self._styles.metrics(base, code)
        self.sizes.fit_height(self._area(placeholder.at), [shown], metrics)
        if not isinstance(shown, str):  # a title may run over the cells beside it
            self.sizes.fit_width(self._area(placeholder.at), [shown], metrics)

    def write_header(self, anchor: TableAnchor) -> None:
        row, sheet = anchor.placeholder.at.row, self._sheet
        present = elements.row_cells(sheet, row)
        missing = [CellRef(row, column) for column in anchor.columns if column not in present]
        sheet.add_cells(row, [Element.create("c", {"r": at.a1}) for at in missing])
        present = elements.row_cells(sheet, row)
        has_buttons = bool(anchor.excel_table or sheet.root.child("autoFilter"))
        for field, at, base in self._styled_fields(anchor, row):
            metrics = self._styles.metrics(base)
            style = self._styles.derive(base, metrics.number_format, field.header_fill)
            cells.put(present[at.column], cells.text_body(field.header), style)
            self.sizes.fit_header(self._area(at), field.header, metrics, has_buttons)

    def column_runs(self, anchor: TableAnchor) -> list[ColumnRun]:
        """A table's body, ready to stream."""
        columns = self._styled_fields(anchor, anchor.body_row)
        return [self._column_run(field, at, base) for field, at, base in columns]

    def _styled_fields(self, anchor: TableAnchor, row: int) -> list[tuple[Field, CellRef, int]]:
        """Each field with its cell and style in a row; the last formatted cell's style repeats."""
        present = elements.row_cells(self._sheet, row)
        columns, last = [], elements.style_of(self._sheet.row(row))
        for field, column in zip(anchor.block.fields, anchor.columns, strict=True):
            last = elements.style_of(present.get(column)) or last
            style = last or self._columns.style(column)
            columns.append((field, CellRef(row, column), style))
        return columns

    def _area(self, at: CellRef) -> RangeRef:
        return self._merges.get(at) or RangeRef(at, at)

    def _column_run(self, field: Field, at: CellRef, base: int) -> ColumnRun:
        values = field.values
        if not len(values):
            return ColumnRun.blank(at.column, range(1), base)
        formats = self._number_formats(field, base)
        for code, group in _by_format(values, formats).items():
            self.sizes.fit_width(self._area(at), group, self._styles.metrics(base, code))
        self.sizes.fit_height(self._area(at), values, self._styles.metrics(base))
        styles = self._cell_styles(field, base, formats)
        return ColumnRun(
            at.column, range(len(values)), styles, lambda rows: self._encoder.bodies(values[rows])
        )

    def _cell_styles(self, field: Field, base: int, formats: str | list[str]) -> int | list[int]:
        """One style for the column if that will do, or else one for each row."""
        if isinstance(formats, str) and field.fills is None:
            return self._styles.derive(base, formats)
        by_row = repeat(formats) if isinstance(formats, str) else formats
        return list(map(self._styles.derive, repeat(base), by_row, field.fills_by_row()))

    def _number_formats(self, field: Field, base: int) -> str | list[str]:
        """One format for the column if that will do, or else one for each row."""
        types = types_of(field.values)
        date_types = {each for each in types if issubclass(each, date | np.datetime64)}
        for_dates = date_format(field.values) if date_types else None
        is_partly_dates = bool(date_types) and date_types != types
        is_uniform = field.choices is None and not is_partly_dates
        if is_uniform and isinstance(field.number_format, str | None):
            return self._styles.number_format(base, field.number_format, for_dates)
        formats = []
        rows = zip(field.values, field.formats_by_row(), field.choices_by_row(), strict=True)
        for value, wanted, choices in rows:
            if choices and not wanted:
                wanted = TEXT_FORMAT
            for_date = for_dates if type(value) in date_types else None
            formats.append(self._styles.number_format(base, wanted, for_date))
        return formats


def _by_format(values: Values, formats: str | Sequence[str]) -> Mapping[str, Values]:
    if isinstance(formats, str):
        return {formats: values}
    groups = defaultdict(list)
    for code, value in zip(formats, values, strict=True):
        groups[code].append(value)
    return groups
