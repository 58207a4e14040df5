"""The one reader, from cells to a typed table: a row of stages that each decide one thing."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from xlcluster.options import Options
from xlcluster.reading import blanks, extras, header_row, hidden, row_labels, scales, totals
from xlcluster.reading.cells import RawColumn, columns_of
from xlcluster.reading.columns import type_columns, type_columns_as_given
from xlcluster.reading.draft import Context, Draft, Formats
from xlcluster.reading.header_tiers import join_header_tiers
from xlcluster.reading.layout import TableShape
from xlcluster.reading.multiple_choice import split_multiple_choices
from xlcluster.reading.places import join_longitudes
from xlcluster.reading.sums import find_sum_columns
from xlcluster.reading.table import NO_READING, Reading, Table
from xlcluster.reading.unknowns import blank_marks_for_unknown


@dataclass(frozen=True)
class Reader:
    find_rows: Sequence[Callable[[Draft, TableShape], Draft]]
    type_columns: Callable[[Draft], Table]
    interpret: Sequence[Callable[[Table, Context], Table]] = ()

    def read(self, columns: Sequence[RawColumn], context: Context) -> Table:
        draft, shape = Draft.of_sheet(columns, context)
        for stage in self.find_rows:
            draft = stage(draft, shape)
        return self.finish(draft)

    def finish(self, draft: Draft) -> Table:
        """From where the header and the rows of data are known."""
        table = self.type_columns(draft)
        for stage in self.interpret:
            table = stage(table, draft.context)
        return table


# Files, the ribbon, and formulas with a scale of "auto".
SHEET = Reader(
    find_rows=(
        header_row.find_header,
        join_header_tiers,
        extras.set_aside_repeated_headers,
        row_labels.lift_group_headings,
        extras.set_aside_notes,
        totals.set_aside_totals,
        row_labels.fill_row_labels,
    ),
    type_columns=type_columns,
    interpret=(
        hidden.leave_out_hidden_columns,
        hidden.note_filter,
        scales.read_worded_answers,
        blank_marks_for_unknown,
        join_longitudes,
        find_sum_columns,
        blanks.fill_blanks_that_are_zero,
        split_multiple_choices,
    ),
)
# The lesson's formulas, which compute on the numbers as given and answer beside every row.
AS_GIVEN = Reader(
    find_rows=(header_row.find_header_as_given, totals.set_aside_totals_at_foot),
    type_columns=type_columns_as_given,
)
# A formula's few new rows, too few to show a table's shape, whose cells mean what a sheet's do.
NEW_ROWS = Reader(AS_GIVEN.find_rows, SHEET.type_columns, SHEET.interpret)


def read_grid(
    cells: Sequence[Sequence[object]],
    *,
    formats: Formats | None = None,
    date1904: bool = False,
    options: Options = Options(),
    saved: Reading = NO_READING,
    hidden_columns: Collection[int] = (),
    filtered: bool = False,
    reader: Reader = SHEET,
) -> Table:
    """Read rows of Excel's cell values.

    `formats` holds the number formats of the top rows, which reveal dates. `hidden_columns` count
    from 0, and `filtered` says that some rows are hidden.
    """
    context = Context(options, saved, formats or (), date1904, hidden_columns, filtered)
    return reader.read(columns_of(cells), context)
