"""A formula's arguments as the VBA packs them, and its answer as Excel can take it."""

from collections.abc import Sequence
from typing import Any

from xlcluster.formulas.cells import Gap, Grid, RangeArgument, error_number
from xlcluster.formulas.declaration import WorksheetFunction, formulas

OMITTED = -2147352572  # how COM spells an argument that was left out
LONGEST_TEXT = 255  # in UTF-16 units; anything longer turns a whole array into #VALUE!


def answer(name: str, packed: Sequence[Sequence[Any]], asked_row: int) -> list[Any]:
    """Each argument is packed as the leading fields of `RangeArgument`."""
    declared = formulas()[name]
    if passed_on := _error_argument(declared, packed):
        return passed_on
    result = declared.call(*(_unpacked(*each) for each in packed))
    if not isinstance(result, list):
        return [0, result, ""]
    asked = result[asked_row] if asked_row < len(result) else []
    reason = next((cell.reason for cell in asked if type(cell) is Gap), "")
    return [0, _for_excel(result), reason]


def _error_argument(
    declared: WorksheetFunction, packed: Sequence[Sequence[Any]]
) -> list[Any] | None:
    """Like Excel's own functions, answer an error with that same error."""
    for argument, (value, *_) in zip(declared.arguments, packed, strict=True):
        if number := error_number(value):
            return [number, "", f"The {argument.name} argument is itself an error; fix that first."]
    return None


def _unpacked(value: Any, decimal_mark: str = ".", *context: Any) -> Any:
    if not isinstance(value, tuple | list):
        return None if value == OMITTED else value
    # Excel hands VBA a one-row array as a flat one.
    rows = value if isinstance(value[0], tuple | list) else [value]
    # Excel allows any mark. Where it is neither of these two, such as Arabic's, data that comes as
    # text uses a point.
    return RangeArgument(rows, "," if decimal_mark == "," else ".", *context)


def _for_excel(rows: Grid) -> Grid:
    """Gaps travel as None, which the VBA makes #N/A."""
    for row in rows:
        for cell in row:
            if type(cell) is Gap or (type(cell) is str and 2 * len(cell) > LONGEST_TEXT):
                row[:] = map(_cell_for_excel, row)
                break
    return rows


def _cell_for_excel(cell: object) -> object:
    if type(cell) is Gap:
        return None
    if not isinstance(cell, str):
        return cell
    # An emoji takes two units, and half of one is dropped.
    return cell.encode("utf-16-le", "ignore")[: 2 * LONGEST_TEXT].decode("utf-16-le", "ignore")
