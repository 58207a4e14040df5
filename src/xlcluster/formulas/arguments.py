"""The kinds of argument that formulas share: the help for each, and what it accepts."""

from collections.abc import Callable
from contextlib import suppress
from math import isfinite
from typing import Annotated, Any, Literal

from xlcluster.algorithms.limits import LINKAGES
from xlcluster.errors import ClusterError, RangeError
from xlcluster.formulas.cells import MAX_INTEGER, RangeArgument, as_cells, as_column, error_number
from xlcluster.formulas.declaration import Argument
from xlcluster.wording import shortened

Scaling = bool | Literal["auto"]
_SCALINGS: dict[str, Scaling] = {
    "true": True,
    "1": True,
    "false": False,
    "0": False,
    "auto": "auto",
}


def one_value(value: Any, name: str) -> Any:
    cells = as_cells(value, name)
    if cells.shape != (1, 1):
        raise ClusterError(f"The {name} argument takes one value, not a range; give a single cell.")
    if error_number(cells.rows[0][0]):
        raise ClusterError(f"The {name} argument is itself an error; fix that first.")
    return cells.rows[0][0]


def number(value: Any, name: str) -> float:
    """A number from 0, which may be stored as text."""
    cell = one_value(value, name)
    given = None
    with suppress(TypeError, ValueError):
        given = None if isinstance(cell, bool) else float(cell)
    if given is None or not isfinite(given):
        raise ClusterError(f"The {name} argument must be a number, not {_quoted(cell)}.")
    if given < 0:
        raise RangeError(f"The {name} argument cannot be negative, as {given:g} is.")
    return given


def whole_from(lowest: int) -> Callable[[Any, str], int]:
    def read(value: Any, name: str) -> int:
        given = number(value, name)
        if not (given.is_integer() and lowest <= given <= MAX_INTEGER):
            allowed = f"{lowest} to {MAX_INTEGER:,}" if given > MAX_INTEGER else lowest
            raise RangeError(
                f"The {name} argument must be a whole number from {allowed}, not {given:g}."
            )
        return int(given)

    return read


def k_or_automatic(value: Any, name: str) -> int | None:
    cell = one_value(value, name)
    is_automatic = cell is None or str(cell).strip().lower() in ("", "auto")
    return None if is_automatic else whole_from(2)(cell, name)


def _scaling(value: Any, name: str) -> Scaling:
    cell = one_value(value, name)
    if (word := str(cell).strip().lower().removesuffix(".0")) not in _SCALINGS:
        raise ClusterError(
            f'The {name} argument must be TRUE, FALSE or "auto", not {_quoted(cell)}.'
        )
    return _SCALINGS[word]


def _linkage(value: Any, name: str) -> str:
    cell = one_value(value, name)
    if (word := str(cell).strip().lower()) not in LINKAGES:
        known = ", ".join(LINKAGES)
        raise ClusterError(f"There is no linkage {_quoted(cell)}; choose one of {known}.")
    return word


def _quoted(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:g}"
    return "a blank" if cell in (None, "") else f"'{shortened(str(cell), 40)}'"


Data = Annotated[
    RangeArgument, Argument("One row for each customer or item, with or without headers.", as_cells)
]
K = Annotated[int, Argument("The number of clusters.", whole_from(1))]
MaxK = Annotated[int, Argument("The largest k to try; 10 if omitted.", whole_from(1))]
LabelColumn = Annotated[
    RangeArgument, Argument("Each row's cluster, as a column of numbers or text.", as_column)
]
Scale = Annotated[
    Scaling,
    Argument(
        'FALSE or omitted takes the numbers as given, TRUE takes z-scores, and "auto" prepares '
        "them as Find Segments does.",
        _scaling,
    ),
]
Seed = Annotated[int, Argument("Sets the random starts; 0 if omitted.", whole_from(0))]
LinkageName = Annotated[
    str, Argument('"ward" (if omitted), "single", "complete" or "average".', _linkage)
]
