"""The column that tells the rows apart."""

import numpy as np

from xlcluster.options import Options
from xlcluster.preparing.recipe import Recipe
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import mentions, words

_TOP_ROWS = 1000


def identifier_of(table: Table, recipe: Recipe, options: Options) -> str | None:
    """The ID column most likely to mean the same customer next month: not a row counter."""
    ids = [decision.name for decision in recipe.decisions if decision.kind == "ID"]
    # The user may have set a column to ignore because it must not be shown.
    ids = [name for name in ids if options.for_column("use", name) != "ignore"]
    # A postcode that many rows share tells none of them apart.
    ids = [name for name in ids if not _mostly_repeats(table, name)]
    counter = np.arange(len(table))

    def drawbacks(name: str) -> tuple[bool, bool, bool]:
        """The worst first: it counts the rows, it repeats, it is not headed as an ID."""
        column = table.columns[name]
        is_headed_so = mentions(name, "holders") or "id" in words(name)
        is_counter = any(np.array_equal(table.numbers.get(name, ()), counter + n) for n in (0, 1))
        return is_counter and not is_headed_so, not column.is_unique, not is_headed_so

    return min(ids, key=drawbacks) if len(ids) > 1 else next(iter(ids), None)


def _mostly_repeats(table: Table, name: str) -> bool:
    top = table.columns[name].iloc[:_TOP_ROWS]
    return bool(top.nunique() < top.count() / 2)
