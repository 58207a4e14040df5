"""The segments that Find Segments gives, as a formula."""

from typing import Annotated, Any

import numpy as np

from xlcluster.formulas.arguments import Data, k_or_automatic, one_value
from xlcluster.formulas.cells import Grid
from xlcluster.formulas.dataset import aligned_dataset
from xlcluster.formulas.declaration import Argument, formula
from xlcluster.formulas.tables import table_of
from xlcluster.options import Options
from xlcluster.segmenting.fitting import fit


def _method(value: Any, name: str) -> str:
    return str(one_value(value, name) or "auto")


SegmentCount = Annotated[
    int | None, Argument("The number of segments; chosen if omitted.", k_or_automatic)
]
MethodName = Annotated[
    str, Argument('"auto" (if omitted), "kmeans", "mixture", or a linkage such as "ward".', _method)
]


@formula("=SEGMENT_LABELS(A1:C7, 2)")
def SEGMENT_LABELS(data: Data, k: SegmentCount = None, method: MethodName = "auto") -> Grid:
    """A cluster number for each row: the very ones that Find Segments gives.

    Columns are prepared, and categories and blanks are used, as with no choices on Setup.
    """
    table = table_of(data)
    result = fit(table, Options(k=k, method=method))
    alignment = aligned_dataset(result.rows.prepared, data).alignment
    return alignment.beside(["Cluster"], np.array(result.numbers)[result.rows.labels])
