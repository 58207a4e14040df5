"""Finds the columns of a table that came from an earlier run, and so must not feed the next."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from xlcluster.live.cells import Box, CellArray, Texts, unquoted
from xlcluster.live.ledger import Entry, Ledger
from xlcluster.reading.cells import as_text
from xlcluster.reading.vocabulary import words

SAMPLE_ROWS = 60
# A customer's recency, frequency and value may well be looked up there, and then clustered on.
SHEETS_OF_MEASURES = {"Data", "Assigned Data"}

_TEXT = re.compile(r'"[^"]*"')
_LABELLING_FORMULA = re.compile(r"(_LABELS|_ASSIGN|CLUSTER_NAMES)\(")
_REFERENCE = re.compile(
    r"(?<![\w.$])(?P<lookup>VLOOKUP\([^,]*, *)?(?:(?P<sheet>'(?:[^']|'')+'|[\w.]+)!)?"
    r"(?P<address>\$?[A-Z]{1,3}(?:\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?|:\$?[A-Z]{1,3}))(?![\w(])"
    r"(?(lookup)(?:, *(?P<index>\d+))?)"
)
_TABLE_COLUMN = re.compile(r"\[@?([^\[\]]+)\]")


def own_columns(ledger: Ledger, sheet: str, box: Box, cells: CellArray, entered: Texts) -> set[int]:
    """Label columns under any header, copies of them, and formulas that read any of those.

    `cells` holds the values of `box`, and `entered` the formulas in its top rows.
    """
    recorded = [entry for entry in ledger.entries.values() if entry.is_labels]
    own = {
        column.left
        for column, values in zip(box.each_column(), cells.T, strict=True)
        if recorded and _holds_labels(sheet, column, values, recorded)
    }
    texts_by_column = dict(enumerate(zip(*entered, strict=True), box.left))
    elsewhere = [entry for entry in recorded if entry.sheet != sheet]
    reports = {
        entry.sheet
        for (_, role), entry in ledger.entries.items()
        if entry.is_sheet and role not in SHEETS_OF_MEASURES
    }
    while True:  # a formula may read another that reads a label
        sources = {(sheet, column) for column in own}
        sources |= {(entry.sheet, entry.box.left) for entry in elsewhere}
        headers = {_header(texts_by_column[column]) for column in own}
        headers |= {entry.facts["header"] for entry in elsewhere}
        readers = {
            column
            for column, texts in texts_by_column.items()
            if _reads(_usual_formula(texts), sheet, sources, headers, reports)
        }
        if readers <= own:
            return own
        own |= readers


def _holds_labels(sheet: str, column: Box, values: CellArray, recorded: list[Entry]) -> bool:
    header = _header(values[:SAMPLE_ROWS])
    here = [entry for entry in recorded if entry.sheet == sheet and entry.box & column]
    if not (here or {"cluster", "segment"} & set(words(header))):
        return False
    counts = Counter({as_text(value): count for value, count in Counter(values).items()})
    del counts[header], counts[""]
    is_copy = any(set(counts) <= _texts(entry) for entry in recorded)
    return is_copy or any(_still_holds_labels(counts, entry) for entry in here)


def _header(top: Iterable[object]) -> str:
    return next((as_text(cell) for cell in top if cell not in (None, "")), "")


def _texts(entry: Entry) -> set[str]:
    return set(entry.facts["texts"])


def _still_holds_labels(counts: Counter[str], entry: Entry) -> bool:
    """After a few edits, or after each name has been replaced; but not once put to another use."""
    ours = sum(count for text, count in counts.items() if text in _texts(entry))
    sizes = entry.facts.get("counts", ())
    return 2 * ours >= counts.total() or sorted(counts.values()) == sorted(filter(None, sizes))


def _usual_formula(texts: tuple[str, ...]) -> str:
    """From the middle, which is neither the header nor a total. A spill has but one entry."""
    entered = [text for text in texts if text] or [""]
    middle = entered[len(entered) // 2]
    return _TEXT.sub("", middle) if middle.startswith("=") else ""


def _reads(
    formula: str, sheet: str, sources: set[tuple[str, int]], headers: set[str], reports: set[str]
) -> bool:
    if _LABELLING_FORMULA.search(formula) or headers & set(_TABLE_COLUMN.findall(formula)):
        return True
    for name, left, right in _references(formula, sheet):
        if name in reports or any((name, column) in sources for column in range(left, right + 1)):
            return True
    return False


def _references(formula: str, sheet: str) -> Iterator[tuple[str, int, int]]:
    """The sheet, first column and last column of each."""
    for match in _REFERENCE.finditer(formula):
        box = Box.parse(match["address"])
        if match["index"]:  # VLOOKUP fetches just one column of its range
            box = box.columns(box.left + int(match["index"]) - 1)
        yield unquoted(match["sheet"] or "") or sheet, box.left, box.right
