"""A model from the tables on a Model sheet."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import groupby
from math import inf
from pathlib import Path
from typing import Any

import numpy as np

from xlcluster.errors import ClusterError
from xlcluster.options import OPTIONS, Options
from xlcluster.preparing.features import Feature
from xlcluster.preparing.recipe import Decision, Recipe
from xlcluster.reading.cells import as_text
from xlcluster.reading.files import read_rows, read_sheets
from xlcluster.reading.records import Grid, Record, records
from xlcluster.segmenting.analyses import ANALYSES
from xlcluster.segmenting.drift import Baseline
from xlcluster.segmenting.methods import find_method
from xlcluster.segmenting.methods.contract import Columns, SavedFit
from xlcluster.segmenting.model import Model
from xlcluster.segmenting.saved import format_1
from xlcluster.segmenting.saved.member_list import DATA_SHEET, listed_members
from xlcluster.segmenting.saved.tables import (
    FIGURES,
    FORMAT_VERSION,
    MARKER,
    OPTION,
    READING,
    VALUE_COLUMN,
)
from xlcluster.segmenting.saved.typed_names import named_clusters


def load_model(path: Path, with_members: bool) -> Model:
    """The Data sheet is nearly all of a report and is needed last, so another thread reads it."""
    sheets = read_sheets(path, skip=[DATA_SHEET])
    if (model := read_model(sheets)) is None:
        raise ClusterError(f"{path.name} has no Model sheet; give a report that xlcluster made.")
    if not (with_members and model.identifier):
        return model
    every_sheet = {**sheets, DATA_SHEET: read_rows(path, DATA_SHEET)}
    pool = ThreadPoolExecutor(1)
    members = pool.submit(listed_members, every_sheet, model.identifier)
    pool.shutdown(wait=False)
    return replace(model, read_members=members.result)


def read_model(sheets: Mapping[str, Grid]) -> Model | None:
    """The model among a workbook's sheets, under the names that the user typed on any of them."""
    for title, grid in sheets.items():
        if settings := records(grid, MARKER, "Value"):
            try:
                return _read(grid, settings, sheets)
            except ClusterError:
                raise
            except (AttributeError, KeyError, TypeError, ValueError, ZeroDivisionError) as error:
                raise ClusterError(
                    f"The saved segments on sheet '{title}' have been edited and cannot be read; "
                    "undo the edit, or find the segments again."
                ) from error
    return None


def _read(grid: Grid, setting_rows: list[Record], sheets: Mapping[str, Grid]) -> Model:
    features = records(grid, "Input column", "Log unit") or []
    clusters = records(grid, "Cluster", "Name check") or []
    version = {row[MARKER]: row["Value"] for row in setting_rows}["Format version"]
    if version > FORMAT_VERSION:
        raise ClusterError("These segments were saved by a newer xlcluster; upgrade to use them.")
    if version == 1:
        format_1.migrate(setting_rows, clusters, features)
    settings = {row[MARKER]: row["Value"] for row in setting_rows}
    if len(features) != settings["Prepared columns"] or not clusters:
        raise ValueError("rows are missing")
    method, identifier = find_method(settings["Method"]), _text(settings["ID column"])
    options = _options(setting_rows)
    saved_fit = SavedFit(_columns(features), _columns(clusters), settings)
    return Model(
        analysis=ANALYSES[settings["Analysis"]],
        options=options,
        reading={
            (as_text(row.get("For")), row[MARKER].removeprefix(READING)): as_text(row["Value"])
            for row in setting_rows
            if row[MARKER].startswith(READING)
        },
        recipe=Recipe(_decisions([_feature(row) for row in features]), options.row_weight),
        method=method,
        fitted=method.fitted.load(saved_fit, [int(row["Cluster"]) for row in clusters]),
        clusters=named_clusters(clusters, list(sheets.values())),
        baseline=Baseline(
            sizes=np.array([int(row["Rows"]) for row in clusters]),
            means=np.array([float(row["Mean"]) for row in features]),
            deviations=np.array([float(row["Deviation"]) for row in features]),
            mean_square=float(settings["Mean square distance"]),
            mean_square_deviation=float(settings["Its deviation"]),
            agreement=float(settings["Rule for new rows agrees"]),
        ),
        identifier=identifier,
        value=tuple(as_text(row["Value"]) for row in setting_rows if row[MARKER] == VALUE_COLUMN),
        outcome=_text(settings.get("Outcome column")),
        read_members=partial(listed_members, sheets, identifier),
    )


def _columns(rows: list[Record]) -> Columns:
    return {header: [row[header] for row in rows] for header in rows[0] if isinstance(header, str)}


def _options(setting_rows: list[Record]) -> Options:
    chosen: dict[str, Any] = {}
    for row in setting_rows:
        if not row[MARKER].startswith(OPTION) or row["Value"] is None:
            continue
        declared = OPTIONS[row[MARKER].removeprefix(OPTION)]
        if declared.per_column:
            chosen.setdefault(declared.name, {})[as_text(row["For"])] = row["Value"]
        elif declared.kind.is_list:
            chosen.setdefault(declared.name, []).append(row["Value"])
        else:
            chosen[declared.name] = row["Value"]
    return Options(**chosen)


def _feature(row: Record) -> Feature:
    figures: dict[str, Any] = {name: float(row[header]) for header, name in FIGURES.items()}
    if min(figures["spread"], figures["weight"]) <= 0:
        raise ValueError("a spread or weight is not above 0")
    day = row["Days before"]
    return Feature(
        as_text(row["Input column"]),
        level=_text(row["Level"]),
        since=None if day is None else date.fromisoformat(str(day)[:10]),
        low=-inf if row["Lowest"] is None else float(row["Lowest"]),
        high=inf if row["Highest"] is None else float(row["Highest"]),
        log_unit=None if row["Log unit"] is None else float(row["Log unit"]),
        usual_rating=None if row.get("Usual rating") is None else float(row["Usual rating"]),
        **figures,
    )


def _decisions(features: list[Feature]) -> tuple[Decision, ...]:
    decisions = []
    for name, group in groupby(features, key=lambda feature: feature.column):
        own = tuple(group)
        kind: Any = "category" if own[0].level else "date" if own[0].since else "number"
        decisions.append(Decision(name, kind, "use", "As saved.", own))
    return tuple(decisions)


def _text(cell: object) -> str | None:
    return as_text(cell).strip() or None
