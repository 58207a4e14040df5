"""The template's cell formats, and those derived from them."""

from dataclasses import dataclass, replace
from functools import cache

from xlcluster.templating import editor
from xlcluster.templating.editor import Book, Element

BOLD_WIDTH = 1.08  # against the regular font


@dataclass(frozen=True)
class CellMetrics:
    """What decides how much room a cell's content takes."""

    number_format: str
    wraps: bool
    points: float  # the font's size
    scale: float  # the font's width, against the workbook's default font
    indent: int


class Styles:
    """Appends formats without searching for equal ones, which the library does slowly."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._formats = list(book.stylesheet.require("cellXfs").elements())
        # Cached for this workbook alone, so that each new format is added once.
        self.metrics = cache(self._metrics)
        self.number_format = cache(self._number_format)
        self.derive = cache(self._derive)
        self._fill_id = cache(self._add_fill)
        self._format_id = cache(book.number_format_id)

    def _metrics(self, style: int, number_format: str | None = None) -> CellMetrics:
        if number_format:
            return replace(self.metrics(style), number_format=number_format)
        own = self._book.cell_format(style)
        scale = own.points / self._book.default_font_points * (BOLD_WIDTH if own.bold else 1)
        return CellMetrics(own.number_format, own.wraps, own.points, scale, own.indent)

    def _number_format(self, base: int, wanted: str | None, for_date: str | None = None) -> str:
        """The template's format wins unless it is General, but a date always shows as a date."""
        code = self.metrics(base).number_format
        candidates = [each for each in (code, wanted) if each and each != "General"]
        if for_date:
            return next(filter(editor.is_date_format, candidates), for_date)
        return candidates[0] if candidates else "General"

    def _derive(self, base: int, number_format: str, fill: str | None = None) -> int:
        """The style that is `base` with this number format and fill."""
        changes: dict[str, int] = {}
        if number_format != self.metrics(base).number_format:
            changes |= {"numFmtId": self._format_id(number_format), "applyNumberFormat": 1}
        if fill:
            changes |= {"fillId": self._fill_id(fill), "applyFill": 1}
        if not changes:
            return base
        derived = editor.parse(self._formats[base].to_xml())
        for name, value in changes.items():
            derived.set(name, str(value))
        return self._append("cellXfs", derived)

    def _add_fill(self, colour: str) -> int:
        colours = f'<fgColor rgb="FF{colour.upper()}"/><bgColor indexed="64"/>'
        fill = f'<fill><patternFill patternType="solid">{colours}</patternFill></fill>'
        return self._append("fills", editor.parse(fill))

    def _append(self, table: str, entry: Element) -> int:
        container = self._book.stylesheet.require(table)
        container.append(entry)
        count = sum(1 for _ in container.elements())
        container.set("count", str(count))
        return count - 1
