"""Finds the placeholders of a template, and fills those inside sentences."""

import difflib
import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import accumulate, pairwise

from xlcluster.errors import ClusterError
from xlcluster.templating import cells, editor, elements
from xlcluster.templating.content import Block, Content, ExcelChart, Picture, Value
from xlcluster.templating.editor import CellRef, Element, RangeRef, Sheet
from xlcluster.templating.values import plain
from xlcluster.wording import format_number

PLACEHOLDER = re.compile(r"\{\{\s*(?!\s|if\s)([^{}]*?)\s*\}\}")
CONDITION = re.compile(r"\{\{\s*if\s+([^{}]*?)\s*\}\}\s*")


@dataclass(eq=False)
class PlaceholderCell:
    """A cell of the template that holds placeholders or conditions."""

    sheet: Sheet
    cell: Element
    string: Element  # its text, perhaps in runs of different fonts
    text: str
    label: str  # where the user sees it in the template, such as Summary!B2

    @property
    def at(self) -> CellRef:
        """Where it is now, after any growth above it."""
        return elements.position(self.cell)

    @property
    def area(self) -> RangeRef:
        return self.sheet.merge_at(self.at) or RangeRef(self.at, self.at)

    @cached_property
    def names(self) -> list[str]:
        return PLACEHOLDER.findall(self.text)

    @cached_property
    def conditions(self) -> list[str]:
        """The names in its {{ if name }} marks."""
        return CONDITION.findall(self.text)

    @cached_property
    def is_sentence(self) -> bool:
        return not PLACEHOLDER.fullmatch(CONDITION.sub("", self.text).strip())


def in_braces(name: str) -> str:
    return "{{ " + name + " }}"


def find_placeholders(sheet: Sheet) -> list[PlaceholderCell]:
    placeholders = []
    for at, cell in sheet.cells():
        string, index = cell.child("is"), cell.child("v")
        if cell.get("t") == "s" and index is not None:
            string = sheet.book.shared_string(int(index.text))
        if string is None:
            continue
        text = "".join(editor.unescape(run.text) for run in _runs(string))
        if PLACEHOLDER.search(text) or CONDITION.search(text):
            placeholders.append(PlaceholderCell(sheet, cell, string, text, f"{sheet.name}!{at.a1}"))
    return placeholders


def refuse_unknown(placeholders: list[PlaceholderCell], content: Content) -> None:
    for placeholder in placeholders:
        for name in placeholder.conditions + placeholder.names:
            if name not in content:
                nearest = difflib.get_close_matches(name.lower(), list(content), n=1, cutoff=0)
                raise ClusterError(
                    f"The template's cell {placeholder.label} asks for {in_braces(name)}, which is "
                    f"not a placeholder; the nearest is {in_braces(''.join(nearest))}."
                )


def fill_sentence(placeholder: PlaceholderCell, values: dict[str, Value]) -> tuple[str, str]:
    """The filled sentence, as text and as the body of its cell.

    A placeholder may straddle runs of different fonts; it takes the font in which it starts.
    """
    pieces = list(placeholder.text)  # what each character of the template becomes
    for match in (*CONDITION.finditer(placeholder.text), *PLACEHOLDER.finditer(placeholder.text)):
        value = values[match[1]] if match.re is PLACEHOLDER else None
        if isinstance(value, Block | Picture | ExcelChart):
            raise ClusterError(
                f"{match[0]} in the template's cell {placeholder.label} is a table or a picture, "
                "so it cannot stand in a sentence; give it a cell of its own."
            )
        pieces[match.start() : match.end()] = [""] * len(match[0])
        pieces[match.start()] = _readable(value)
    text = "".join(pieces)
    runs = _runs(placeholder.string)
    if len(runs) == 1 or cells.clipped(text) != text:
        return text, cells.text_body(text)
    bounds = pairwise(accumulate((len(editor.unescape(run.text)) for run in runs), initial=0))
    xml = ""
    for run, (start, end) in zip(runs, bounds, strict=True):
        filled = cells.xml_text("".join(pieces[start:end]))
        xml += f'<r>{_font_xml(elements.parent(run))}<t xml:space="preserve">{filled}</t></r>'
    return text, f' t="inlineStr"><is>{xml}</is></c>'


def _runs(string: Element) -> list[Element]:
    """The element that holds the text of each run of one font."""
    holders = list(string.children_named("r")) or [string]
    return [text for holder in holders for text in holder.children_named("t")]


def _font_xml(run: Element) -> str:
    xml = "".join(properties.to_xml() for properties in run.children_named("rPr"))
    return re.sub(r"(</?)\w+:", r"\1", xml)  # the sheet may not know the prefix


def _readable(value: object) -> str:
    value = plain(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, date):
        return f"{value.day} {value:%B %Y}"
    if isinstance(value, int | float):
        return format_number(value)
    return "" if value is None else str(value)
