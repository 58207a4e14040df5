"""A model as three tables of plain values. docs/saved-segments.md has the format."""

from collections.abc import Iterator
from math import isfinite
from typing import Any
from zlib import crc32

from xlcluster.options import OPTIONS, Options
from xlcluster.segmenting.methods.contract import Columns, SavedFit
from xlcluster.segmenting.model import Model

FORMAT_VERSION = 2
MARKER = "xlcluster model"
OPTION, READING = "Option: ", "Read as: "  # these start the names of settings
VALUE_COLUMN = "Value column"  # a setting that has a row for each
FIGURES = {"Blank becomes": "fill", "Centre": "centre", "Spread": "spread", "Weight": "weight"}


def settings_table(model: Model) -> Columns:
    baseline = model.baseline
    settings = {
        "Format version": FORMAT_VERSION,
        "Analysis": model.analysis.name,
        "Method": model.method.name,
        "Prepared columns": len(model.recipe.features),
        "ID column": model.identifier,
        "Outcome column": model.outcome,
        "Rule for new rows agrees": baseline.agreement,
        "Mean square distance": baseline.mean_square,
        "Its deviation": baseline.mean_square_deviation,
        **_saved_fit(model).settings,
    }
    rows = [
        *((name, value, None) for name, value in settings.items()),
        *((VALUE_COLUMN, name, None) for name in model.value),
        *_option_rows(model.options),
        *(
            (READING + topic, text, column or None)
            for (column, topic), text in model.reading.items()
        ),
    ]
    names, values, columns = map(list, zip(*rows, strict=True))
    return {MARKER: names, "Value": values, "For": columns}


def segments_table(model: Model) -> Columns:
    """A row for each cluster. Those that were merged share a name, and the number they count as."""
    segments = [model.segments[index] for index in model.segment_of_cluster]
    table: Columns = {
        "Cluster": [cluster.number for cluster in model.clusters],
        "Segment": [segment.name for segment in segments],
        "Rows": model.baseline.sizes.tolist(),
        "Named by": ["you" if segment.typed else "xlcluster" for segment in segments],
        "Name check": [name_check(segment.name) for segment in segments],
    }
    if len(model.segments) < len(model.clusters):
        table["Counts as"] = [segment.number for segment in segments]
    return table | _saved_fit(model).by_cluster


def features_table(model: Model) -> Columns:
    features = model.recipe.features
    usual_ratings = [feature.usual_rating for feature in features]
    return {
        "Input column": [feature.column for feature in features],
        "Level": [feature.level for feature in features],
        "Days before": [feature.since and feature.since.isoformat() for feature in features],
        "Lowest": [feature.low if isfinite(feature.low) else None for feature in features],
        "Highest": [feature.high if isfinite(feature.high) else None for feature in features],
        "Log unit": [feature.log_unit for feature in features],
        **{header: [getattr(f, name) for f in features] for header, name in FIGURES.items()},
        **({"Usual rating": usual_ratings} if any(f.is_centred for f in features) else {}),
        "Mean": model.baseline.means.tolist(),
        "Deviation": model.baseline.deviations.tolist(),
        **_saved_fit(model).by_feature,
    }


def name_check(name: str) -> int:
    """A name that no longer matches its check was typed by the user."""
    return crc32("".join(name.split()).encode(errors="replace"))


def _saved_fit(model: Model) -> SavedFit:
    return model.fitted.save([cluster.number for cluster in model.clusters])


def _option_rows(options: Options) -> Iterator[tuple[str, Any, str | None]]:
    for name, value in options.given.items():
        declared = OPTIONS[name]
        if declared.per_column:
            pairs = list(value.items())
        else:
            pairs = [("", item) for item in (value if declared.kind.is_list else [value])]
        for column, item in pairs:
            yield OPTION + name, declared.kind.write(item), column or None
