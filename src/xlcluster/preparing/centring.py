"""Taking each person's own level out of their ratings, so that only their preferences remain."""

from dataclasses import replace

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, Setting
from xlcluster.preparing.distribution import Distribution
from xlcluster.preparing.recipe import Decision, Prepared, own_levels

_FEWEST_RATINGS = 3
_FEWEST_TO_OFFER = 5  # with fewer, a person's level cannot be told from their preferences
_MAINLY = 0.6  # of how the segments differ


def centred(prepared: Prepared) -> Prepared:
    """The same rows, with each one's ratings moved up or down to average what everyone's do."""
    ratings = _ratings(prepared)
    if len(ratings) < _FEWEST_RATINGS:
        raise ClusterError(
            f"Centring takes at least {_FEWEST_RATINGS} clustered columns of ratings on one scale, "
            f"and there are {len(ratings)}",
            Setting("centre_ratings", (False,)),
        )
    values = np.array([next(each.values(prepared.table))[prepared.used] for each in ratings])
    weights = None if prepared.weights is None else np.tile(prepared.weights, len(ratings))
    usual = Distribution.of(values.ravel(), weights).mean()
    # One spread for all, as they share a scale.
    preferences = values - own_levels(values)
    spread = Distribution.of(preferences.ravel(), weights).moments()[1] or 1.0
    changed = {}
    for decision, column in zip(ratings, preferences + usual, strict=True):
        centre = Distribution.of(column, prepared.weights).mean()
        feature = replace(
            decision.features[0],
            usual_rating=usual,
            fill=centre,
            centre=centre,
            spread=spread,
            low=-np.inf,
            high=np.inf,
            log_unit=None,
        )
        reason = f"{decision.reason} Each person's own level is taken out, as you chose."
        changed[decision.name] = replace(decision, features=(feature,), reason=reason)
    decisions = tuple(changed.get(each.name, each) for each in prepared.recipe.decisions)
    return replace(prepared.recipe, decisions=decisions).apply(prepared.table)


def offer_to_centre(prepared: Prepared, centroids: Floats, shares: Floats) -> list[Assumption]:
    """If the segments differ mainly in how high people rate, say so, and what else could be done.

    No test tells people who agree with everything from people who are really more satisfied.
    """
    ratings, features = _ratings(prepared), prepared.recipe.features
    if len(ratings) < _FEWEST_TO_OFFER or ratings[0].features[0].is_centred:
        return []
    offsets = centroids - shares @ centroids
    levels = offsets[:, [features.index(each.features[0]) for each in ratings]].mean(axis=1)
    variance_in_level = len(ratings) * shares @ levels**2
    variance_in_all = shares @ (offsets**2).sum(axis=1)
    if variance_in_level <= _MAINLY * variance_in_all:
        return []
    return [
        Assumption(
            "Ratings count as they were given, and the segments differ mainly in how high "
            "people rate everything",
            alternative="segment by what each person rates above the rest",
            setting=Setting("centre_ratings", (True,)),
            share=1.0,
        )
    ]


def _ratings(prepared: Prepared) -> list[Decision]:
    """The clustered ratings on the commonest scale: out of 5, of 7 or of 10."""
    by_scale: dict[int, list[Decision]] = {}
    for decision in prepared.recipe.clustered:
        if decision.kind == "rating":
            top = np.nanmax(next(decision.values(prepared.table)))
            by_scale.setdefault(int(np.searchsorted([5, 7], top)), []).append(decision)
    return max(by_scale.values(), key=len, default=[])
