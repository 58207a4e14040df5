"""The lesson's preparation: every column of numbers but the IDs, as it stands or scaled."""

import numpy as np

from xlcluster.arrays import Floats, Mask
from xlcluster.errors import ClusterError
from xlcluster.preparing.distribution import Distribution
from xlcluster.preparing.features import Feature
from xlcluster.preparing.recipe import Decision, Prepared, Recipe
from xlcluster.preparing.roles import is_earlier_output
from xlcluster.reading.headers import is_id_header, is_own_output
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import words


class _AsGiven(Recipe):
    """Fills in no blank, but leaves its row out."""

    def apply(self, table: Table) -> Prepared:
        pairs = list(self.values(table))
        complete = _complete([values for _, values in pairs])
        points = np.column_stack([feature.transform(values) for feature, values in pairs])
        return Prepared(points if complete.all() else points[complete], complete, self, table)


def prepare_as_given(table: Table, scale: bool) -> Prepared:
    columns = {name: table.numbers[name] for name in measures(table)}
    complete = _complete(list(columns.values()))
    if not complete.any():
        emptiest = table.frame[list(columns)].count().idxmin()
        raise ClusterError(
            f"Every row has a blank, an error or text among its numbers; leave out '{emptiest}', "
            'or fill blanks by giving scale as "auto".'
        )
    if not complete.all():
        columns = {name: values[complete] for name, values in columns.items()}
    features = [Feature(name, fill=np.nan) for name in columns]
    if scale:
        features = [each.scaled_to(Distribution.of(columns[each.column])) for each in features]
    recipe = _AsGiven(
        tuple(Decision(each.column, "number", "use", "", (each,)) for each in features)
    )
    prepared = map(Feature.transform, features, columns.values()) if scale else columns.values()
    return Prepared(np.column_stack(list(prepared)), complete, recipe, table)


def why_left_out(table: Table, name: str) -> str | None:
    """Why a column takes no part when the numbers are taken as given."""
    if is_id_header(name):
        return "is headed as an ID"
    # Of our headers, only Distance is also a likely name for a user's own measure.
    if is_own_output(name) and (words(name)[0] != "distance" or is_earlier_output(table, name)):
        return "is headed as the result of a clustering"
    if table.settled(name) not in table.numbers:
        return "holds text"
    return None if name in table.ranges else "is empty"


def measures(table: Table) -> list[str]:
    """The columns that take part when the numbers are taken as given."""
    if names := [name for name in table.names if not why_left_out(table, name)]:
        return names
    raise ClusterError("The data has no column of numbers, IDs aside; select at least one.")


def _complete(columns: list[Floats]) -> Mask:
    return np.asarray(~np.any([np.isnan(values) for values in columns], axis=0))
