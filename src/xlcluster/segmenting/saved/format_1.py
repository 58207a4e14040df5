"""The migration of a format 1 Model sheet's tables to today's."""

from datetime import date, timedelta

import numpy as np

from xlcluster.preparing.features import Feature
from xlcluster.reading.blanks import UNKNOWN
from xlcluster.reading.hidden import HIDDEN, READ
from xlcluster.reading.records import Record
from xlcluster.reading.scales import SCALE, WORDS
from xlcluster.segmenting.analyses.order_history import AS_OF, FIRST_ORDER, LAST_ORDER
from xlcluster.segmenting.saved.tables import FIGURES, MARKER, OPTION, READING

_RENAMED = {
    "Raw": OPTION + "raw",
    "Nearest centroid agrees": "Rule for new rows agrees",
    "Orders: as of": READING + AS_OF,
    "Orders: last": READING + LAST_ORDER,
}


def migrate(settings: list[Record], clusters: list[Record], features: list[Record]) -> None:
    """Changes the three tables in place."""
    values = {row[MARKER]: row["Value"] for row in settings}
    for row in settings:
        row[MARKER] = _RENAMED.get(row[MARKER], row[MARKER].replace("Orders: ", OPTION))
    is_rfm = "Orders: customer" in values
    added: dict[str, object] = {"Analysis": "rfm" if is_rfm else "report"}
    if values["k was given"] == "yes":
        added[OPTION + "k"] = len(clusters)
    if is_rfm:
        as_of = date.fromisoformat(str(values["Orders: as of"])[:10])
        first = as_of - timedelta(_longest_absence(clusters, features))
        added[READING + FIRST_ORDER] = first.isoformat()
    settings += [{MARKER: name, "Value": value} for name, value in added.items()]
    if not is_rfm:
        settings += _readings(features)
    sizes = [float(row["Rows"]) for row in clusters]
    for feature in features:
        feature["Mean"] = np.average(_centroids(feature, clusters), weights=sizes)


def _readings(features: list[Record]) -> list[Record]:
    """Format 1's reader took hidden columns, left words as words, and changed no blank or -999."""
    settings = []
    for column, level in {row["Input column"]: row["Level"] for row in features}.items():
        settings.append((READING + HIDDEN, READ, column))
        if level is None:
            settings += [(OPTION + "blanks", UNKNOWN, column), (OPTION + "literal", column, None)]
        else:
            settings.append((READING + SCALE, WORDS, column))
    return [{MARKER: name, "Value": value, "For": column} for name, value, column in settings]


def _centroids(feature: Record, clusters: list[Record]) -> list[float]:
    return [float(feature[f"Centroid {row['Cluster']:.0f}"]) for row in clusters]


def _longest_absence(clusters: list[Record], features: list[Record]) -> int:
    """The export's first day was not saved, but it lies at least one segment's recency back."""
    for row in features:
        if row["Input column"] == "Recency":
            figures = {name: row[header] for header, name in FIGURES.items()}
            recency = Feature("Recency", log_unit=row["Log unit"], **figures)
            return int(recency.restore(np.array(_centroids(row, clusters))).max())
    return 0
