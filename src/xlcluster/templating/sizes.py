"""Widens columns and heightens rows to fit what we wrote. Widths are in digits, as in Excel."""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping
from datetime import date

import numpy as np

from xlcluster.templating import editor, elements
from xlcluster.templating.columns import Columns
from xlcluster.templating.content import Scalar
from xlcluster.templating.editor import Element, RangeRef, Sheet
from xlcluster.templating.styles import CellMetrics
from xlcluster.templating.text_size import count_lines, digits_wide
from xlcluster.templating.values import Values, is_text, plain, types_of

WIDEST_TEXT, WIDEST_WRAPPED_TEXT = 50, 36  # a number gets what it needs
WIDEST_COLUMN, TALLEST_ROW = 255, 409  # Excel's limits, in digits and in points
PADDING, FILTER_BUTTON = 1.7, 2
LINE_SPACING = 1.36
HEADER_LINES = 2.5  # on average, where a header wraps
WRAPPED_MARGIN = 2  # points, added to a row of several lines
MEASURED_ROWS = 1_000  # of a long column
MEASURED_TEXTS = 3  # the longest in a column, as one of them will be the widest
MEASURED_CHARACTERS = 500
WIDEST_DATE = 46_295.99  # a Wednesday in September
POINTS_PER_INCH = 72
DIGITS_PER_INCH = 96 / 7  # a digit is 7 pixels wide


def width_in_inches(sheet: Sheet, area: RangeRef) -> float:
    return Columns(sheet).width_of(area) / DIGITS_PER_INCH


def height_in_inches(sheet: Sheet, area: RangeRef, fitted: Mapping[int, float]) -> float:
    """`fitted` has the points that rows need, which those of a table's body do not yet record."""
    default, points = sheet.default_row_height(), dict(fitted)
    for number, row in sheet.rows().items():
        height = max(float(row.get("ht") or default), fitted.get(number, 0))
        points[number] = 0 if elements.is_on(row, "hidden") else height
    known = [height for number, height in points.items() if area.top <= number <= area.bottom]
    return (sum(known) + (area.height - len(known)) * default) / POINTS_PER_INCH


class Sizes:
    """Collects what one sheet's cells need. Heights wait for the widths, on which they depend."""

    def __init__(self, sheet: Sheet, columns: Columns) -> None:
        self._sheet, self._columns = sheet, columns
        self._default_height = sheet.default_row_height()
        self._may_need_height: list[tuple[RangeRef, Values, CellMetrics]] = []
        self._merged_rows: set[int] = set()
        self.new_widths: dict[int, float] = {}
        self.needed_heights: defaultdict[int, float] = defaultdict(float)
        self.heightened_rows: set[int] = set()

    def fit_header(
        self, area: RangeRef, header: str, metrics: CellMetrics, has_button: bool
    ) -> None:
        """A header that wraps counts by its longest word, but takes about three lines at most."""
        width = _text_width(header, metrics)
        if metrics.wraps:
            words = [_text_width(word, metrics) for word in header.split()]
            width = max([width / HEADER_LINES, *words])
        if has_button:
            width += FILTER_BUTTON
        self._widen_for_text(area, min(width, WIDEST_TEXT))
        self.fit_height(area, [header], metrics)

    def fit_width(self, area: RangeRef, values: Values, metrics: CellMetrics) -> None:
        sample = _sample_with_extremes(values)
        texts = [value for value in sample if isinstance(value, str)]
        limit = WIDEST_WRAPPED_TEXT if metrics.wraps else WIDEST_TEXT
        for text in heapq.nlargest(MEASURED_TEXTS, texts, key=len):
            self._widen_for_text(area, min(_text_width(text, metrics), limit))
        serials = (WIDEST_DATE if isinstance(value, date) else value for value in sample)
        if numbers := [value for value in serials if isinstance(value, int | float)]:
            # In the General format, an ordinary number may have more decimals than the extremes.
            for number in {min(numbers), max(numbers), *numbers[:2]}:
                shown = editor.format_value(number, metrics.number_format)
                self._widen(area, _text_width(shown, metrics))

    def fit_height(self, area: RangeRef, values: Values, metrics: CellMetrics) -> None:
        """The values run down from `area`, which is their first cell or its merged cells."""
        is_large = metrics.points * LINE_SPACING > self._default_height
        if area.height == 1 and (metrics.wraps or is_large):
            self._may_need_height.append((area, values[:MEASURED_ROWS], metrics))

    def apply(self) -> None:
        """Set the widths, and work out the heights for `heighten`."""
        self._columns.set_widths(self.new_widths)
        for area, values, metrics in self._may_need_height:
            if area.width > 1:
                self._merged_rows.update(range(area.top, area.top + len(values)))
            elif elements.is_on(self._sheet.row(area.top), "customHeight"):
                continue
            width = self._columns.width_of(area)
            for row, value in enumerate(values, area.top):
                height = _height(plain(value), width, metrics)
                self.needed_heights[row] = max(self.needed_heights[row], height)

    def heighten(self, row: Element, number: int) -> None:
        """Excel fits a row's height on opening, but not to merged cells; LibreOffice never does."""
        height = self.needed_heights.get(number, 0)
        if height > float(row.get("ht") or self._default_height) + 1:  # a point is not noticed
            row.set("ht", f"{height:.1f}")
            self.heightened_rows.add(number)
            if number in self._merged_rows:
                row.set("customHeight", "1")

    def _width(self, column: int) -> float:
        return self.new_widths.get(column) or self._columns.width(column)

    def _widen_for_text(self, area: RangeRef, width: float) -> None:
        """The template's own width stands for text. Only a number would show as ####."""
        if area.width == 1 and not self._columns.has_custom_width(area.left):
            self._widen(area, width)

    def _widen(self, area: RangeRef, width: float) -> None:
        """Of merged cells, the first column takes all that is missing."""
        width -= sum(map(self._width, range(area.left + 1, area.right + 1)))
        if width > self._width(area.left):
            self.new_widths[area.left] = min(math.ceil(width), WIDEST_COLUMN)


def _sample_with_extremes(values: Values) -> list[Scalar]:
    """A sample of the values, with the extreme numbers and a date among them if there are any."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiuM":  # numbers or dates
        finite = values[np.isfinite(values)]
        sample = [*finite[:2], finite.min(), finite.max()] if len(finite) else []
    else:
        sample = list(values[:: len(values) // MEASURED_ROWS + 1])
        if len(sample) < len(values) and not is_text(types_of(values)):
            numbers = [value for value in values if isinstance(value, int | float)]
            numbers = list(filter(math.isfinite, numbers))
            dates = (value for value in values if isinstance(value, date) and plain(value))
            sample += [min(numbers, default=None), max(numbers, default=None), next(dates, None)]
    return list(map(plain, sample))


def _text_width(text: str, metrics: CellMetrics) -> float:
    text = text[:MEASURED_CHARACTERS]
    lines = text.splitlines() if metrics.wraps else [text]
    width = max(map(digits_wide, lines), default=0)
    return width * metrics.scale + metrics.indent + PADDING


def _height(value: Scalar, width: float, metrics: CellMetrics) -> float:
    """In points, for a cell of that width."""
    room = (width - PADDING - metrics.indent) / metrics.scale
    lines = count_lines(value, room) if metrics.wraps and isinstance(value, str) else 1
    margin = WRAPPED_MARGIN if lines > 1 else 0
    return min(lines * metrics.points * LINE_SPACING + margin, TALLEST_ROW)
