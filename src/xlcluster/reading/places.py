"""Finds pairs of latitude and longitude, and keeps neighbours together across the map's edge."""

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.assumptions import Assumption
from xlcluster.reading.draft import Context
from xlcluster.reading.table import Table, known
from xlcluster.reading.vocabulary import mentions

WEST_EDGE = "west edge"  # the saved topic: the meridian from which longitudes run east

_SAMPLE_ROWS = 100
_CLEARLY_WIDER = 1.5


def place_columns(table: Table) -> list[tuple[str, str]]:
    """Each pair of a latitude and its longitude."""
    latitudes = [name for name in table.ranges if mentions(name, "latitudes")]
    longitudes = [name for name in table.ranges if mentions(name, "longitudes")]
    pairs = zip(
        (name for name in latitudes if _holds_degrees(table, name, 90)),
        (name for name in longitudes if _holds_degrees(table, name, 360)),
        strict=False,
    )
    return [(latitude, longitude) for latitude, longitude in pairs if latitude != longitude]


def join_longitudes(table: Table, context: Context) -> Table:
    """Cut the map where no row lies, so that 179 and -179 are two degrees apart."""
    if context.saved:  # a saved model's map stays as it was
        saved = {name: context.saved_reading(name, WEST_EDGE) for name in table.numbers}
        edges = {name: float(edge) for name, edge in saved.items() if edge}
    else:
        edges = {name: _west_edge(table.numbers[name]) for _, name in place_columns(table)}
    for name, edge in edges.items():
        column = table.columns[name]
        turns = (column - edge) // 360
        table = table.remembering(WEST_EDGE, {name: f"{edge:g}"})
        if turns.any():
            assumed = Assumption(
                f"In '{name}', longitudes run from {edge:g} to {edge + 360:g}",
                "the places lie on both sides of the map's usual edge",
                columns=(name,),
            )
            table = table.with_values({name: column - 360 * turns}).assuming(assumed)
    return table


def _west_edge(longitudes: Floats) -> float:
    """The middle of the widest gap between the places. The gap round the back is preferred."""
    degrees = np.unique(known(longitudes).round())
    gaps, round_the_back = np.diff(degrees), degrees[0] + 360 - degrees[-1]
    if gaps.max(initial=0) > _CLEARLY_WIDER * round_the_back:
        before_gap = degrees[gaps.argmax()]
        edge = float(before_gap + gaps.max() / 2)
        return edge if before_gap < 0 else edge - 360  # so that no place lies past 360
    return float(degrees[0] - round_the_back / 2)


def _holds_degrees(table: Table, name: str, most: float) -> bool:
    low, high = table.ranges[name]
    return -most <= low < high <= most and bool((_sample(table, name) % 1).any())


def _sample(table: Table, name: str) -> Floats:
    return known(table.numbers[name][:: len(table) // _SAMPLE_ROWS + 1])
