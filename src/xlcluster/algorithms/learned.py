"""scikit-learn's fits as plain arrays, so that whoever reads them need not import it."""

from typing import NamedTuple

import numpy as np

from xlcluster.arrays import Floats, Ints, Mask


class DecisionTree(NamedTuple):
    """For each node. A leaf's children are -1."""

    left: Ints  # takes the rows up to the threshold
    right: Ints
    column: Ints
    threshold: Floats
    weight: Floats  # of its rows
    share_inside: Floats


class PrincipalAxes(NamedTuple):
    loadings: Floats  # [axis, column]
    shares: Floats  # of the variation


def decision_tree(points: Ints, inside: Mask, weights: Floats, depth: int) -> DecisionTree:
    from sklearn.tree import DecisionTreeClassifier

    fit = DecisionTreeClassifier(max_depth=depth, random_state=0)
    tree = fit.fit(points, inside, sample_weight=weights).tree_
    return DecisionTree(
        tree.children_left,
        tree.children_right,
        tree.feature,
        tree.threshold,
        tree.weighted_n_node_samples,
        tree.value[:, 0, -1],
    )


def principal_axes(centred: Floats, count: int) -> PrincipalAxes:
    from sklearn.decomposition import PCA

    with np.errstate(invalid="ignore"):  # equal rows have no variation to share out
        fit = PCA(count, random_state=0).fit(centred)
    return PrincipalAxes(fit.components_, np.nan_to_num(fit.explained_variance_ratio_))
