"""Values as the XML of cells. A cell's *body* is all that follows `<c r="B2" s="1"`."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import lru_cache
from html import escape
from types import NoneType
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from pyarrow import compute

from xlcluster.arrays import Floats
from xlcluster.templating import editor
from xlcluster.templating.content import Formula, Locate, TableNotOnSheet
from xlcluster.templating.values import EXACT_INTEGERS, Values, is_text, plain, types_of

EMPTY = "/>"
LONGEST_TEXT = 32_767  # in UTF-16 units, of which a character takes one or two
_ALWAYS_FITS = LONGEST_TEXT // 2  # characters
_BEFORE_TEXT, _AFTER_TEXT = ' t="inlineStr"><is><t xml:space="preserve">', "</t></is></c>"
_NEEDS_ESCAPING = re.compile(r"[&<>\x00-\x1f\ud800-\udfff\ufffe\uffff]|_x")
_EPOCH_1900, _EPOCH_1904 = np.datetime64("1899-12-30"), np.datetime64("1904-01-01")

Texts: TypeAlias = "str | pa.StringArray"  # the same for every row, or one for each


def concatenated(*pieces: Texts) -> pa.StringArray:
    """For each row, its pieces joined; or null, if one of them is."""
    typed = [_scalar(piece) if isinstance(piece, str) else piece for piece in pieces]
    return compute.binary_join_element_wise(*typed, _scalar(""))


@lru_cache(maxsize=1024)
def _scalar(text: str) -> pa.StringScalar:
    """Left to Arrow, this conversion takes most of the time of a small table."""
    return pa.scalar(text, pa.string())


def clipped(text: str) -> str:
    """As much of the text as a cell holds."""
    if len(text) <= _ALWAYS_FITS:
        return text
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) <= 2 * LONGEST_TEXT:
        return text
    return units[: 2 * (LONGEST_TEXT - 1)].decode("utf-16-le", "ignore") + "…"


def xml_text(text: str) -> str:
    return escape(editor.escape_text(text), quote=False) if _NEEDS_ESCAPING.search(text) else text


def text_body(text: str) -> str:
    return _BEFORE_TEXT + xml_text(clipped(text)) + _AFTER_TEXT if text else EMPTY


def text_bodies(texts: Values) -> pa.StringArray:
    """Most columns have nothing to escape or to clip, which one look at all their text shows."""
    contents = [text or None for text in texts]
    distinct = set(filter(None, contents))
    longest = max(map(len, distinct), default=0)
    if _NEEDS_ESCAPING.search("".join(distinct)) or longest > _ALWAYS_FITS:
        escaped = {text: xml_text(clipped(text)) for text in distinct}
        contents = [escaped[text] if text else None for text in contents]
    bodies = concatenated(_BEFORE_TEXT, pa.array(contents, pa.string()), _AFTER_TEXT)
    return bodies.fill_null(_scalar(EMPTY))


def _number_bodies(numbers: Floats) -> pa.StringArray:
    """Arrow prints each number in its shortest exact form."""
    printed = pa.array(numbers, mask=~np.isfinite(numbers)).cast(pa.string())
    return concatenated("><v>", printed, "</v></c>").fill_null(_scalar(EMPTY))


def put(cell: editor.Element, body: str, style: int | None = None) -> None:
    """Give a cell of the XML tree a new body."""
    new = editor.parse(f"<c{body}")
    cell.clear()
    cell.unset("t")
    for name, value in new.attributes.items():
        cell.set(name, value)
    for child in list(new.elements()):
        cell.append(child)
    if style:
        cell.set("s", str(style))


@dataclass(frozen=True)
class CellEncoder:
    """Writes the cells of one sheet."""

    epoch_1904: bool
    locate: Locate

    def bodies(self, values: Values) -> pa.StringArray:
        types = types_of(values)
        if is_text(types):
            return text_bodies(values)
        if (numbers := self._as_numbers(values, types)) is not None:
            return _number_bodies(numbers)
        return pa.array(list(map(self.body, values)), pa.string())

    def body(self, value: object) -> str:
        formula = self._formula(value) if isinstance(value, Formula) else ""
        value = plain(value)
        if isinstance(value, date):
            value = self._serial(value)
        if value is None:
            return f">{formula}</c>" if formula else EMPTY
        if isinstance(value, bool):
            return f' t="b">{formula}<v>{value:d}</v></c>'
        if not isinstance(value, str):
            return f">{formula}<v>{repr(value).removesuffix('.0')}</v></c>"
        if formula:
            return f' t="str">{formula}<v>{xml_text(clipped(value))}</v></c>'
        return text_body(value)

    def _formula(self, formula: Formula) -> str:
        try:
            return f"<f>{xml_text(formula.write(self.locate))}</f>"
        except TableNotOnSheet:  # the value stands alone
            return ""

    def _serial(self, day: date) -> float | str:
        """Excel's number for a day, or text for one before its first."""
        try:
            return editor.day_number(day, epoch_1904=self.epoch_1904)
        except ValueError:
            if isinstance(day, datetime) and day.time() == time.min:
                day = day.date()
            return str(day)

    def _as_numbers(self, values: Values, types: set[type]) -> Floats | None:
        """The values as numbers that Excel holds exactly, if all of them can be."""
        if types == {np.datetime64}:
            days = np.asarray(values, "datetime64[us]")
            if (days < _EPOCH_1904).any():
                return None
            epoch = _EPOCH_1904 if self.epoch_1904 else _EPOCH_1900
            return np.asarray((days - epoch) / np.timedelta64(1, "D"))
        if not types <= {int, float, np.int64, np.float64, NoneType}:
            return None
        numbers = np.asarray(values, float)
        return None if (np.abs(numbers) >= EXACT_INTEGERS).any() else numbers
