"""The table of methods. docs/architecture.md says how to add one."""

from functools import partial
from typing import Any

from xlcluster.algorithms.limits import LINKAGES, MAX_ROWS
from xlcluster.errors import ClusterError, RangeError, Setting
from xlcluster.options import Options
from xlcluster.preparing.recipe import Prepared
from xlcluster.segmenting.methods import scikit_learn
from xlcluster.segmenting.methods.auto import choose_method
from xlcluster.segmenting.methods.centroids import NearestCentroid
from xlcluster.segmenting.methods.contract import Fitter, Method
from xlcluster.segmenting.methods.kmeans import KMeansFitter
from xlcluster.segmenting.methods.likeliest import LikeliestSegment
from xlcluster.segmenting.methods.linkage import LinkageFitter
from xlcluster.segmenting.methods.mixture import MixtureFitter

KMEANS = Method("kmeans", "k-means", MAX_ROWS["kmeans"], KMeansFitter, NearestCentroid)
MIXTURE = Method("mixture", "a mixture model", KMEANS.most_rows, MixtureFitter, LikeliestSegment)
_EITHER = partial(choose_method, KMEANS, MIXTURE)
AUTO = Method("auto", "the automatic choice", KMEANS.most_rows, _EITHER, NearestCentroid)
_LINKAGE_TITLES = {name: f"{name} linkage" for name in LINKAGES} | {"ward": "Ward linkage"}
_LINKAGES = [
    Method(name, title, MAX_ROWS[name], LinkageFitter, NearestCentroid)
    for name, title in _LINKAGE_TITLES.items()
]
METHODS = {method.name: method for method in (AUTO, KMEANS, MIXTURE, *_LINKAGES)}


def find_method(wanted: Any) -> Method:
    """The method with this name, or one made from a scikit-learn clusterer."""
    if isinstance(wanted, type):
        raise ClusterError(f"The method is a class; pass an instance, as {wanted.__name__}().")
    if hasattr(wanted, "fit_predict") or str(wanted).startswith(scikit_learn.PREFIX):
        return scikit_learn.clusterer_method(wanted)
    if (name := str(wanted).strip().lower()) not in METHODS:
        raise ClusterError(f"There is no method '{wanted}'; choose one of {', '.join(METHODS)}.")
    return METHODS[name]


def start_fitter(method: Method, prepared: Prepared, options: Options) -> Fitter:
    if (rows := len(prepared.points)) > method.most_rows:
        able = tuple(name for name, other in METHODS.items() if rows <= other.most_rows)
        raise RangeError(
            f"With {method.title}, the limit is {method.most_rows:,} rows, and this has {rows:,}",
            Setting("method", able),
            "cluster a sample of them",
        )
    return method.fitter(method, prepared, options)
