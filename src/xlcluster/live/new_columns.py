"""Makes room for new label columns beside the data, and gives them its header's look."""

from dataclasses import replace

from xlwings import Sheet

from xlcluster.errors import ClusterError
from xlcluster.live import native
from xlcluster.live.cells import LAST_COLUMN, LAST_ROW, Box, formulas, is_empty, used
from xlcluster.live.changes import Changes
from xlcluster.live.source import Source


def make_room(source: Source, count: int, changes: Changes) -> None:
    """Clear columns to the right of the data, and join them to whatever sorts the data's rows."""
    sheet, block = source.sheet, source.block
    if block.right + count >= LAST_COLUMN:
        raise ClusterError("There is no room to the right of the data", "move it to the left")
    new = block.columns(block.right + 1, count)
    # One column more stays empty, or a neighbour would become part of the data.
    if not is_empty(sheet, block.columns(new.left, count + 1)):
        _insert_columns(sheet, new, changes)
    if source.excel_table:
        old = Box.of(source.excel_table.range)
        changes.on_failure(new.on(sheet).clear_contents)  # Excel gives the new columns headers
        changes.on_failure(source.excel_table.resize, old.on(sheet))
        source.excel_table.resize(replace(old, right=new.right).on(sheet))
    elif (arrows := native.filter_arrows(sheet)) and (old := Box.parse(arrows)) & block:
        changes.on_failure(native.put_filter_arrows, sheet, arrows)
        native.put_filter_arrows(sheet, replace(old, right=max(old.right, new.right)).address)


def _insert_columns(sheet: Sheet, new: Box, changes: Changes) -> None:
    # The two columns that would be parted, in the rows above and below the data too.
    seam = formulas(sheet, used(sheet).columns(new.left - 1, 2))
    if any(all(pair) for row, pair in enumerate(seam, 1) if not new.top <= row <= new.bottom):
        raise ClusterError(
            "The labels need empty columns to the right of the data, and inserting them would "
            "split another table",
            "move the data to a sheet of its own",
        )
    whole = replace(new, top=1, bottom=LAST_ROW)

    right = used(sheet).right

    def remove() -> None:
        # Not if the insertion never happened, nor if the user has typed there since.
        if used(sheet).right > right and is_empty(sheet, used(sheet).columns(new.left, new.width)):
            whole.on(sheet).delete("left")

    changes.on_failure(remove)
    whole.on(sheet).insert("right")


def match_header(sheet: Sheet, cell: Box, changes: Changes) -> None:
    model, header = cell.columns(cell.left - 1).on(sheet), cell.on(sheet)
    changes.set(header, "color", model.color)
    if isinstance(bold := model.font.bold, bool):  # text that is partly bold has no one answer
        changes.set(header.font, "bold", bold)
    if colour := native.font_colour(model):
        changes.set(header.font, "color", colour)
