"""The default: the mixture where it finds groups that k-means would not, and k-means elsewhere."""

from dataclasses import replace

import numpy as np

from xlcluster.algorithms.geometry import count_distinct
from xlcluster.algorithms.mixture.columns import Role
from xlcluster.algorithms.trust import separate_islands
from xlcluster.options import Options
from xlcluster.preparing.recipe import Prepared
from xlcluster.segmenting.methods.contract import Fitter, Method
from xlcluster.segmenting.methods.kmeans import KMeansFitter
from xlcluster.segmenting.methods.mixture import MixtureFitter, why_no_mixture
from xlcluster.segmenting.methods.mixture_columns import describing
from xlcluster.wording import shortened

FEWEST_ROWS = 50
SAME_ANSWER = 0.98  # of the rows
TRIED = "A mixture was tried too"


def choose_method(
    kmeans: Method, mixture: Method, auto: Method, prepared: Prepared, options: Options
) -> Fitter:
    def by_kmeans(why: str, rows: Prepared = prepared) -> Fitter:
        fitter = KMeansFitter(kmeans, rows, options)
        fitter.explanation = why
        return fitter

    if len(prepared.points) < FEWEST_ROWS:
        return by_kmeans("There are too few rows for a mixture, which has more to estimate.")
    if obstacle := why_no_mixture(prepared, options):
        return by_kmeans(f"{obstacle.cause}, so it was not tried.")
    fitter = MixtureFitter(mixture, prepared, options)
    is_better, why = _weigh_up(fitter, options.k)
    if not is_better:
        return by_kmeans(why, _without_sparse_columns(prepared, fitter))
    plain = by_kmeans(f"{TRIED}, and found the same groups.")
    if _kmeans_agrees(fitter, plain, options.k):
        return plain
    fitter.explanation = f"{why} {fitter.explanation}"
    return fitter


def _weigh_up(fitter: MixtureFitter, given_k: int | None) -> tuple[bool, str]:
    """Whether the mixture is clearly better than k-means, and why."""
    study, no_groups = fitter.study, (False, f"{TRIED}, but found no clear groups.")
    groups = True, "It was chosen over k-means, as its groups follow the data more closely."
    if given_k and not study.shares(given_k).all():
        return no_groups
    if given_k and study.bears_out(given_k):
        return groups
    k = _own_k(fitter)
    if k == 2 and (column := study.repeated_category(k)) is not None:
        name = shortened(fitter.offered[column].name, 40)
        return False, f"{TRIED}, but its best split only repeats '{name}'."
    if k and study.has_groups(k):
        return groups
    if k and study.rests_on_categories(k):
        return True, "It was chosen over k-means, as most of the useful columns are categories."
    return no_groups


def _own_k(mixture: MixtureFitter) -> int:
    """The k that it would choose, or 0 if none gives segments that are large enough."""
    choice = mixture.choose_k()
    return choice[0] if choice else 0


def _kmeans_agrees(mixture: MixtureFitter, kmeans: Fitter, given_k: int | None) -> bool:
    """Whether k-means would choose the same k, give the same segments, and see the gaps."""
    k = given_k or _own_k(mixture)
    if mixture.has_blanks or not (given_k or mixture.has_best_silhouette(k)):
        return False
    rows = kmeans.prepared
    if not np.array_equal(rows.used, mixture.prepared.used) or count_distinct(rows.points) < k:
        return False
    theirs, ours = kmeans.fit([k])[0].labels, mixture.fit([k])[0].labels
    shared = np.bincount(theirs * k + ours, rows.weights, k * k).reshape(k, k)
    agreement = min(shared.max(axis=0).sum(), shared.max(axis=1).sum()) / shared.sum()
    return bool(agreement >= SAME_ANSWER) and separate_islands(rows.points, theirs, rows.weights)


def _without_sparse_columns(prepared: Prepared, fitter: MixtureFitter) -> Prepared:
    """k-means, too, would make a segment of the few rows that differ in such a column."""
    roles = zip(fitter.offered, fitter.study.columns.roles, strict=True)
    sparse = {decision.name for decision, role in roles if role is Role.MOSTLY_ONE_VALUE}
    if not sparse:
        return prepared
    decisions = tuple(
        describing(each, Role.MOSTLY_ONE_VALUE) if each.name in sparse else each
        for each in prepared.recipe.decisions
    )
    return prepared.under(replace(prepared.recipe, decisions=decisions))
