"""Fills a template. Importing this module loads pyOfficeEditor, so import it late."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import IO

from xlcluster.errors import ClusterError
from xlcluster.templating import editor, stale, streaming
from xlcluster.templating.content import Content, Value
from xlcluster.templating.editor import Book
from xlcluster.templating.placeholders import find_placeholders, in_braces, refuse_unknown
from xlcluster.templating.sheet import SheetFiller
from xlcluster.templating.styles import Styles


@dataclass(frozen=True)
class Filled:
    """A filled workbook, ready to be written."""

    suffix: str  # ".xlsm" if it can hold macros, or else ".xlsx"; Excel opens it under no other
    drawing_counts: dict[str, int]  # the pictures and charts added to every worksheet, in order
    _book: Book = field(repr=False)
    _row_runs: dict[str, list[streaming.RowRun]] = field(repr=False)

    def write(self, stream: IO[bytes]) -> None:
        streaming.write(self._book, self._row_runs, stream)


def fill(
    template: Path,
    content: Content,
    *,
    sheets: Collection[str] | None = None,
    without: Collection[str] = (),
) -> Filled:
    """Fill the placeholders of a workbook, computing only the content that they name.

    `sheets` keeps only those sheets and `without` drops those. Both are for templates whose sheets
    do not refer to each other.
    """
    with editor.editing(template, sheets, without) as book:
        styles = Styles(book)
        fillers = _prepare(book, content, template.name)
        for filler in fillers:
            filler.grow()
        areas = [(filler.sheet.name, area) for filler in fillers for area in filler.areas]
        stale.forget_results(book, areas)
        counts = {sheet.name: 0 for sheet in book.sheets}
        counts |= {filler.sheet.name: filler.drawing_count for filler in fillers}
        row_runs = {filler.sheet.part_name: filler.write(styles) for filler in fillers}
        return Filled(book.finish(), counts, book, row_runs)


def _prepare(book: Book, content: Content, file_name: str) -> list[SheetFiller]:
    """Check every placeholder, and only then compute their values."""
    by_sheet = {sheet: find_placeholders(sheet) for sheet in book.sheets}
    placeholders = list(chain.from_iterable(by_sheet.values()))
    if not placeholders:
        example = in_braces(next(iter(content), "name"))
        raise ClusterError(
            f"{file_name} has no placeholder to fill; type one such as {example} in a cell."
        )
    refuse_unknown(placeholders, content)
    values: dict[str, Value] = {}
    fillers = []
    # Sheet by sheet, so that the pictures of one are drawn while the next is worked out.
    for sheet, on_sheet in by_sheet.items():
        for placeholder in on_sheet:
            for name in placeholder.conditions + placeholder.names:
                if name not in values:
                    values[name] = content[name]()
        if on_sheet:
            fillers.append(SheetFiller(sheet, on_sheet, values))
    return fillers
