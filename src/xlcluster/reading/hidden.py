"""What the user cannot see on the sheet: hidden columns, and rows that a filter hides."""

from dataclasses import replace

from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.options import name_key
from xlcluster.reading.draft import Context
from xlcluster.reading.table import Table
from xlcluster.wording import quoted_list

HIDDEN, READ = "hidden", "read"  # the saved topic, and its text for a column that was named


def leave_out_hidden_columns(table: Table, context: Context) -> Table:
    """Unless it is named, a hidden column leaves the table, so that no later stage can show it."""
    if not context.hidden_columns:
        return table
    positions = dict(zip(table.names, table.grid_columns, strict=True))
    hidden = [name for name in table.names if positions[name] in context.hidden_columns]
    if not hidden or len(hidden) == len(table.names):
        return table
    wanted = set(map(name_key, context.options.wanted_columns))
    named = [
        name for name in hidden if name_key(name) in wanted or context.saved_reading(name, HIDDEN)
    ]
    table = table.remembering(HIDDEN, dict.fromkeys(named, READ))
    if not (left_out := [name for name in hidden if name not in named]):
        return table
    kept = [name for name in table.names if name not in left_out]
    # An assumption about a column quotes its cells, so it goes too.
    assumptions = [each for each in table.assumptions if set(each.columns).isdisjoint(left_out)]
    record = Assumption(
        f"Left out {quoted_list(left_out)}",
        "it is hidden" if len(left_out) == 1 else "they are hidden",
        "read one",
        Setting("use", ("use",), left_out[0]),
    )
    return replace(
        table,
        frame=table.frame[kept],
        grid_columns=tuple(positions[name] for name in kept),
        verbatim={name: cells for name, cells in table.verbatim.items() if name in kept},
        ambiguous={name: doubt for name, doubt in table.ambiguous.items() if name in kept},
        reading={key: text for key, text in table.reading.items() if key[0] in kept},
        hidden=tuple(left_out),
        assumptions=(*assumptions, record),
    )


def note_filter(table: Table, context: Context) -> Table:
    if not context.filtered:
        return table
    decided = "Every row is read, including those that are hidden or filtered out"
    return table.assuming(Assumption(decided, share=1.0))
