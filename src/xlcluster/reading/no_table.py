"""Recognises sheets whose rows are not like things: financial statements, forms and dashboards."""

from collections import Counter

from xlcluster.reading.layout import CellKind, kind_of_cell
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import mentions, words

_MOST_ROWS = 200
_LABELS_TRIED = 12
_FEWEST_ITEMS = 3  # different ones, as a list of firms may all end in "Marketing"
_LEAST_ITEMS = 0.5  # of the labels
_LINE_ITEMS = ("line_items", "takings", "other_money", "totals")
_FULL = 0.9  # of a column's cells
_OF_ONE_KIND = 0.7


def why_no_table(table: Table) -> str | None:
    """The evidence, as the end of a sentence, or None for a table."""
    if len(table) > _MOST_ROWS:
        return None
    header, labels = _row_labels(table)
    if labels and not mentions(header, "buyer", "label_name", "remarks"):
        if items := _line_items(labels):
            return f"its rows are figures such as '{items[0]}' and '{items[1]}'"
        are_captions = sum(label.endswith(":") for label in labels) > len(labels) / 2
        beside = [name for name in table.names if name != header]
        if beside and (are_captions or all(_is_mixed(table, name) for name in beside)):
            return f"its rows are the fields of a form, such as '{labels[0]}'"
    return "its cells are scattered, and most have no header" if _is_scattered(table) else None


def _row_labels(table: Table) -> tuple[str, list[str]]:
    """The header and top labels of the first column of texts that mostly differ."""
    for name, column in table.columns.items():
        if column.dtype.kind == "O":
            labels = column.array[table.filled[name]][:_LABELS_TRIED].tolist()
            if len(labels) >= _FEWEST_ITEMS and len(set(labels)) > len(labels) / 2:
                return name, labels
    return "", []


def _line_items(labels: list[str]) -> list[str]:
    """The labels that begin or end as an account's name does, if most do."""
    items, telling_words = [], set()
    for label in labels:
        parts = [word for word in words(label) if word.isalpha()]
        if telling := {word for word in parts[:1] + parts[-1:] if mentions(word, *_LINE_ITEMS)}:
            items.append(label)
            telling_words |= telling
    are_most = len(items) >= _LEAST_ITEMS * len(labels) and len(telling_words) >= _FEWEST_ITEMS
    return items if are_most else []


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
