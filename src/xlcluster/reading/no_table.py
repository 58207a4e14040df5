"""Recognises sheets whose rows are not like things: financial statements, forms and dashboards."""

from collections import Counter

from xlcluster.reading.layout import CellKind, kind_of_cell
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import mentions

_MOST_ROWS = 200
_FEWEST_LABELS = 3
_FEWEST_STATEMENT_LINES = 2
_LEAST_STATEMENT_LINES = 0.1  # of the labels
_FULL = 0.9  # of a column's cells
_OF_ONE_KIND = 0.7


def why_no_table(table: Table) -> str | None:
    """The evidence, as the end of a sentence, or None for a table."""
    if len(table) > _MOST_ROWS:
        return None
    header, labels = _row_labels(table)
    if labels and not mentions(header, "buyer", "label_name", "remarks"):
        lines = sorted({label for label in labels if mentions(label, "statement_lines")})
        if len(lines) >= max(_FEWEST_STATEMENT_LINES, _LEAST_STATEMENT_LINES * len(labels)):
            return f"its rows are figures such as '{lines[0]}' and '{lines[1]}'"
        beside = [name for name in table.names if name != header]
        captions = sum(label.endswith(":") for label in labels)
        are_captions = len(beside) == 1 and captions > len(labels) / 2
        if are_captions or (beside and all(_is_mixed(table, name) for name in beside)):
            return f"its rows are the fields of a form, such as '{labels[0]}'"
    return "its cells are scattered, and most have no header" if _is_scattered(table) else None


def _row_labels(table: Table) -> tuple[str, list[str]]:
    """The header and labels of the first column of texts that mostly differ."""
    for name, column in table.columns.items():
        if column.dtype.kind == "O":
            labels = column.array[table.filled[name]].tolist()
            if len(labels) >= _FEWEST_LABELS and len(set(labels)) > len(labels) / 2:
                return name, labels
    return "", []


def _is_mixed(table: Table, name: str) -> bool:
    """Numbers, dates and texts that all differ, as a form's answers do."""
    if name not in table.verbatim and table.columns[name].dtype.kind != "O":
        return False
    cells = table.cells(name).dropna()
    if cells.nunique() < _FULL * len(cells):
        return False
    kinds = Counter(map(kind_of_cell, cells))
    del kinds[CellKind.GAP]
    return kinds[CellKind.TEXT] >= 2 and max(kinds.values()) < _OF_ONE_KIND * kinds.total()


def _is_scattered(table: Table) -> bool:
    if len(table.unnamed) < len(table.names) / 2:
        return False
    shares = [float(rows.mean()) for rows in table.filled.values()]
    return sum(share >= _FULL for share in shares) <= 1 and sum(shares) < len(shares) / 2
