"""The segments on a two-dimensional map."""

import numpy as np

from xlcluster import second_process
from xlcluster.algorithms.geometry import canonical_sample
from xlcluster.algorithms.learned import principal_axes
from xlcluster.arrays import Floats
from xlcluster.charts.data import Axis, ScatterMap
from xlcluster.preparing.features import Feature
from xlcluster.reading.vocabulary import is_plural
from xlcluster.reports import style
from xlcluster.reports.sentences import named
from xlcluster.segmenting.result import Result
from xlcluster.wording import format_number, percent, shortened

MOST_DOTS = 4000
LONGEST_NAME = 20  # of a column, on an axis
LEAST_LOADING = 0.1  # a column with less does not name an axis
# "More recency" would read as more recent, which is the opposite.
_RFM_IN_WORDS = {"recency": "days since an order", "frequency": "orders", "monetary": "spend"}


def segment_map(result: Result) -> ScatterMap:
    rows, features = result.rows, result.rows.prepared.recipe.features
    sample = canonical_sample(rows.prepared.points, MOST_DOTS)
    points, centroids = rows.prepared.points[sample], rows.centroids
    if len(features) > 2:
        profile = rows.profile
        by_name = {
            trait.feature.name.casefold(): named(trait, profile) for trait in profile.clustered
        }
        if rows.customers:
            by_name |= _RFM_IN_WORDS
        # A flag's "no" has no trait, and would only repeat its "yes".
        names = [by_name.get(feature.name.casefold(), "") for feature in features]
        points, centroids, axes = _projected(points, centroids, names)
    else:
        axes = [
            _in_own_units(feature, values, rows.table.formats.get(feature.column, ""))
            for feature, values in zip(features, points.T, strict=True)
        ]
    if len(features) == 1:  # spread the dots upwards, only so that they can be seen
        points = np.column_stack([points, np.random.default_rng(0).random(len(points))])
        centroids = np.column_stack([centroids, np.full(result.k, 0.5)])
        axes.append(Axis())
    description = "The rows on a map where alike rows lie close, coloured by segment"
    groups = style.legend(result)
    return ScatterMap(description, points, rows.labels[sample], centroids, groups, *axes)


def _in_own_units(feature: Feature, values: Floats, number_format: str) -> Axis:
    """Ticks at round numbers of the column itself, though the axis may be logged."""
    from matplotlib.ticker import MaxNLocator

    even = feature.restore(np.linspace(values.min(), values.max(), 6))
    ticks = np.array(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(even[0], even[-1]))
    if feature.log_unit:
        ticks = np.unique([float(f"{tick:.1g}") for tick in even])
    ticks = ticks[(ticks >= even[0]) & (ticks <= even[-1])]
    labels = [format_number(tick, "" if feature.since else number_format) for tick in ticks]
    return Axis(feature.name, dict(zip(feature.transform(ticks), labels, strict=True)))


def _projected(
    points: Floats, centroids: Floats, names: list[str]
) -> tuple[Floats, Floats, list[Axis]]:
    """Onto the two directions in which the rows differ most, each named by its main columns."""
    middle = points.mean(axis=0)
    fit = second_process.submit(principal_axes, points - middle, 2)()
    axes = []
    for loadings, share in zip(fit.loadings, fit.shares, strict=True):
        directions = [
            _direction(shortened(names[index], LONGEST_NAME), rises=loadings[index] > 0)
            for index in np.argsort(-np.abs(loadings))
            if names[index] and abs(loadings[index]) > LEAST_LOADING
        ][:2]
        axes.append(Axis(f"{', '.join(directions)} →\n({percent(share)} of the variation)"))
    return (points - middle) @ fit.loadings.T, (centroids - middle) @ fit.loadings.T, axes


def _direction(name: str, rises: bool) -> str:
    if rises:
        return f"more {name}"
    return f"fewer {name}" if is_plural(name.split()[0]) else f"less {name}"
