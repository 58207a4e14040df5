"""Reads and rewrites the references in a formula."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from xlcluster.templating import editor
from xlcluster.templating.editor import CellRef, RangeRef, Token

# AutoSum over a one-row table writes SUM(B6), which means the column and not that cell.
_AGGREGATE = re.compile(r"\b((SUM|AVERAGE|MEDIAN|MIN|MAX|COUNTA?)\(|SUBTOTAL\(\d+,)([^(),]+!)?$")
_CELL_OR_RANGE = re.compile(r"[$A-Z]+\d+(:[$A-Z]+\d+)?")


@dataclass(frozen=True)
class Growth:
    """One row of a sheet, which becomes many."""

    sheet: str
    row: int
    row_counts: dict[int, int]  # that each growing column comes to have

    def row_count(self, area: RangeRef) -> int:
        """How many rows the last row of an area becomes."""
        if area.bottom != self.row:
            return 1
        inside = (column for column in self.row_counts if area.left <= column <= area.right)
        return max((self.row_counts[column] for column in inside), default=1)

    def stretch(self, address: str) -> str:
        """An address such as B6 or A5:C6 D6, with whatever ends on the row reaching its end."""
        return " ".join(self._stretch(part) for part in address.split())

    def _stretch(self, address: str) -> str:
        if not _CELL_OR_RANGE.fullmatch(address):
            return address
        area = RangeRef.parse(address)
        extra = self.row_count(area) - 1
        return f"{area.start.a1}:{_down(area.end, extra)}" if extra else address

    def stretch_formula(
        self, formula: str, home: str, *, lone_cells: bool = False, per_row: bool = False
    ) -> str:
        """Stretch the ranges of a formula that stands on the sheet `home`.

        With `lone_cells`, as in a chart, one cell stands for its column. With `per_row` the formula
        is repeated down the rows, so only what is pinned with $ means the whole column.
        """
        if home != self.sheet and not may_name(formula, self.sheet):
            return formula
        tokens = _tokens_with_ranges(formula)
        for index, token in enumerate(tokens):
            if token.cell is None or (token.sheet or home) != self.sheet:
                continue
            before, after = _joined(tokens[:index]), _joined(tokens[index + 1 :])
            is_summed = _AGGREGATE.search(before) and after.startswith(")")
            is_column = ":" in token.text or is_summed or (lone_cells and "(" not in formula)
            if is_column and (not per_row or RangeRef.parse(token.text).end.absolute_row):
                token.text = self._stretch(token.text)
        return _joined(tokens)

    def move_within(self, formula: str, rows: int) -> str:
        """Point what refers to the row alone at a later one, pinned or not."""
        tokens = editor.tokenize(formula)
        for token in tokens:
            if token.cell is not None and (token.sheet, token.cell.row) == (self.sheet, self.row):
                token.text = _down(token.cell, rows)
        return _joined(tokens)


def areas(formula: str, home: str) -> Iterator[tuple[str, RangeRef]]:
    """Each sheet and area that a formula names."""
    for token in _tokens_with_ranges(formula):
        if token.cell is not None:
            yield token.sheet or home, RangeRef.parse(token.text)
        elif token.lines is not None:
            yield token.sheet or home, token.lines


def may_name(formula: str, sheet: str) -> bool:
    """Much quicker than reading the formula, and never wrong when it says no."""
    return sheet.replace("'", "''") in formula


def reads_own_row(formula: str, home: str, row: int) -> bool:
    """Whether a formula in this row is about the row, and so belongs in each new one."""
    ends = (area.end for sheet, area in areas(formula, home) if sheet == home)
    is_relative = any(end.row == row and not end.absolute_row for end in ends)
    return is_relative or "[#This Row]" in formula or "ROW()" in formula


def filled_down(formula: str) -> Callable[[int], str]:
    """The formula as Fill Down gives it, so many rows lower."""
    pattern, rows = "", []
    for token in editor.tokenize(formula):
        if token.cell is not None and not token.cell.absolute_row:
            pattern += token.text.rstrip("0123456789") + "{}"
            rows.append(token.cell.row)
        else:
            pattern += token.text.replace("{", "{{").replace("}", "}}")
    return lambda offset: pattern.format(*[min(row + offset, editor.MAX_ROW) for row in rows])


def _tokens_with_ranges(formula: str) -> list[Token]:
    """The tokens, with each range as one."""
    tokens: list[Token] = []
    for token in editor.tokenize(formula):
        follows_cell = len(tokens) > 1 and tokens[-2].cell is not None
        if follows_cell and tokens[-1].text == ":" and token.cell is not None:
            tokens.pop()
            tokens[-1].text = f"{tokens[-1].text.split(':')[0]}:{token.text}"
        else:
            tokens.append(token)
    return tokens


def _joined(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens)


def _down(cell: CellRef, rows: int) -> str:
    return replace(cell, row=cell.row + rows).a1
