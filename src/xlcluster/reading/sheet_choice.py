"""Chooses the sheet that holds a workbook's data, where the user names none."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.reading.draft import NoDataError
from xlcluster.reading.no_table import why_no_table
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import mentions

Preference = Callable[[Table], bool]

_WIDEST_LOOKUP = 3  # columns
_SIDE_SHEET = 0.2  # of the fullest sheet's size
_AMPLE = 5000  # values, with which a sheet named Data spares reading the others
_NEGLIGIBLE = 1.0  # the size of a sheet that is taken only if there is no other
_SAMPLE_ROWS = 100
_WORTH_OF_AN_ANSWER, _WORTH_OF_PROSE = 0.25, 0.05  # beside a number's 1


def main_table(
    sheets: Sequence[str], read: Callable[[str], Table], prefer: Preference | None, count: int
) -> Table | None:
    """The table to segment, from these of a workbook's `count` sheets, if any has rows of data."""
    tables = {}
    for name in sorted(sheets, key=_is_named_data, reverse=True):
        with suppress(NoDataError):
            tables[name] = table = read(name)
            is_wanted = _is_named_data(name) and (prefer is None or prefer(table))
            if is_wanted and (_is_our_report(table) or _size(table) >= _AMPLE):
                break
    if not tables or count == 1:
        return next(iter(tables.values()), None)
    sizes = {name: _size(table) for name, table in tables.items()}
    name = _main_sheet(tables, sizes, prefer)
    choice = Assumption(
        f"Read the sheet '{name}', of {count} in the workbook",
        alternative="read another",
        setting=Setting("sheet"),
        share=1 - sizes[name] / (sum(sizes.values()) or 1),
    )
    return replace(tables[name], assumptions=(choice, *tables[name].assumptions))


def _main_sheet(
    tables: dict[str, Table], sizes: dict[str, float], prefer: Preference | None
) -> str:
    """Among the preferred sheets if any are: Data, or the first half as full as the fullest."""
    # A small list of targets or products beside the orders is not the data.
    least = _SIDE_SHEET * max(sizes.values())
    may_be_main = [
        name
        for name, size in sizes.items()
        if size >= least or (size > _NEGLIGIBLE and _lists_customers(name, tables[name]))
    ]
    candidates = [name for name in may_be_main if prefer and prefer(tables[name])] or list(tables)
    fullest = max(sizes[name] for name in candidates)
    return next(
        name
        for name in candidates
        if sizes[name] >= fullest * (_SIDE_SHEET if _is_named_data(name) else 0.5)
    )


def _is_named_data(sheet: str) -> bool:
    return sheet.casefold() == "data"


def _is_our_report(table: Table) -> bool:
    return {"Cluster", "Segment"} <= set(table.names)


def _lists_customers(sheet: str, table: Table) -> bool:
    return any(mentions(each, "holders") for each in (sheet, *table.names))


def _size(table: Table) -> float:
    """How many values a sheet has. A text counts for little, unless it is an answer that recurs."""
    size = 0.0
    for column in table.columns.values():
        worth = 1.0
        if column.dtype == "str":
            top = column.iloc[:_SAMPLE_ROWS]
            worth = _WORTH_OF_PROSE if top.nunique() > len(top) / 4 else _WORTH_OF_AN_ANSWER
        size += worth * column.count()
    has_measure = any(not mentions(name, "postcodes") for name in table.quantities)
    is_lookup = not has_measure and len(table.names) <= _WIDEST_LOOKUP  # as of codes and towns
    return min(size, _NEGLIGIBLE) if is_lookup or why_no_table(table) else size
