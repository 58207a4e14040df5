"""The hidden sheet that records which columns and sheets of a workbook are ours.

Nothing is ours for its name alone. Row 1 holds HEADING and the format version, which format 1
lacks. Each later row holds a reference as a formula, which Excel keeps true when the user renames
a sheet or inserts rows, and then facts about it as JSON. No fact holds a customer's ID or figures.
"""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from xlwings import Sheet

from xlcluster.errors import ClusterError
from xlcluster.live import native
from xlcluster.live.cells import A1, Box, Texts, formulas, quoted, unquoted
from xlcluster.live.changes import Changes
from xlcluster.live.tabs import Tabs
from xlcluster.wording import unused_name

NAME = "xlcluster"
HEADING = "xlcluster records here which cells are its own. Without this sheet, it starts afresh."
FORMAT_VERSION = 2
LONGEST_PIECE = 240  # Excel takes no formula array with longer texts than 255
# #REF! means that the sheet has been deleted, and brackets that it is in another workbook.
REFERENCE = re.compile(r"=ROWS\((?!#REF!)([^\[]+)!([$:A-Z\d]+)\)")

Key = tuple[int, str]  # a data set, numbered from 1, and a role in it

# The roles besides a label column's and a sheet's own name.
CELLS = "cells"  # the data itself
LAST_RUN = "last run"  # which button made its segments, and with what in the boxes
MEMBERS = "Members"  # each ID's cluster, from which Assign tells who moved


@dataclass(frozen=True)
class Entry:
    sheet: str
    box: Box
    facts: dict[str, Any]

    @property
    def is_sheet(self) -> bool:
        return "pictures" in self.facts

    @property
    def is_labels(self) -> bool:
        return "header" in self.facts


class Ledger:
    def __init__(self, tabs: Tabs) -> None:
        self.tabs, self.book, self.sheets = tabs, tabs.book, tabs.sheets
        self._name, (heading, *rows) = self._find()
        self.version = _version(heading)
        self.entries: dict[Key, Entry] = {}
        self.next_dataset = 1
        for key, row in _by_key(rows).items():
            self.next_dataset = max(self.next_dataset, key[0] + 1)
            if reference := REFERENCE.fullmatch(row[0]):  # or else it has been deleted
                sheet, address = reference.groups()
                self.entries[key] = Entry(unquoted(sheet), Box.parse(address), _decode(row)[2])

    def sheet(self, dataset: int, role: str) -> Sheet | None:
        entry = self.entries.get((dataset, role))
        return self.sheets[entry.sheet] if entry else None

    def start(self, after: Sheet, changes: Changes) -> None:
        """Add the sheet, if there is none yet. The tabs must not be grouped."""
        if self._name:
            return
        name = unused_name(NAME, native.sheet_names(self.book))
        unnamed = native.add_sheet(self.book, after)

        def remove() -> None:
            is_named = name in native.sheet_names(self.book)
            native.delete_sheet(self.sheets[name].api if is_named else unnamed)

        changes.on_failure(remove)
        native.name_sheet(unnamed, name)
        self._name, self.sheets[name].visible = name, False

    def save(self, entries: Mapping[Key, Entry | None], changes: Changes | None = None) -> None:
        """In one write, so that the record is never half new."""
        present = self.tabs.texts(self._name)  # afresh, since Excel may have moved the references
        by_key = {key: row for key, row in _by_key(present[1:]).items() if key not in entries}
        by_key |= {key: _row(key, entry) for key, entry in entries.items() if entry}
        rows = [[HEADING, f"Format {FORMAT_VERSION}"], *by_key.values()]
        box = Box(1, 1, max(len(rows), len(present)), max(map(len, [*rows, *present])))
        if changes:
            changes.on_failure(self._write, box, present)
        self._write(box, rows)

    def _write(self, box: Box, rows: Texts) -> None:
        padded = [[""] * box.width for _ in range(box.height)]
        for cells, row in zip(padded, rows, strict=False):
            cells[: len(row)] = row
        native.enter_formulas(box.on(self.sheets[self._name]), padded)

    def _find(self) -> tuple[str, Texts]:
        """The sheet's name and rows. The name is empty if there is no such sheet yet."""
        with suppress(Exception):  # listing the sheets costs two calls for each
            if (rows := self.tabs.texts(NAME))[0][0] == HEADING:
                return NAME, rows
        for name in native.sheet_names(self.book):
            if name.startswith(NAME) and formulas(self.sheets[name], A1)[0][0] == HEADING:
                return name, self.tabs.texts(name)
        return "", [[HEADING, f"Format {FORMAT_VERSION}"]]


def _version(heading: Sequence[str]) -> int:
    stated = re.fullmatch(r"Format (\d+)", "".join(heading[1:]))
    version = int(stated[1]) if stated else 1
    if version > FORMAT_VERSION:
        raise ClusterError(
            "This workbook's report was made by a newer xlcluster", "upgrade to work on it"
        )
    return version


def _by_key(rows: Texts) -> dict[Key, Sequence[str]]:
    """Without empty and spoiled rows: what those recorded is now the user's."""
    by_key = {}
    for row in rows:
        with suppress(TypeError, ValueError):
            dataset, role, _ = _decode(row)
            by_key[int(dataset), role] = row
    return by_key


def _decode(row: Sequence[str]) -> Any:
    return json.loads("".join(piece[1:-1] for piece in row[1:]))


def _row(key: Key, entry: Entry) -> list[str]:
    text = json.dumps([*key, entry.facts], separators=(",", ":"))
    # The bars stop Excel from taking a piece for a number or a formula.
    starts = range(0, len(text), LONGEST_PIECE)
    pieces = [f"|{text[start : start + LONGEST_PIECE]}|" for start in starts]
    return [f"=ROWS({quoted(entry.sheet)}!{entry.box.address})", *pieces]
