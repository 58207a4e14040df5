"""Compile or load every kernel ahead of its first use."""

import numpy as np

from xlcluster.algorithms.hierarchy import build_tree
from xlcluster.algorithms.kmeans import kmeans
from xlcluster.algorithms.limits import LINKAGES
from xlcluster.algorithms.mixture.rows import mixed_rows
from xlcluster.algorithms.mixture.search import MixtureSearch
from xlcluster.algorithms.silhouette import silhouette
from xlcluster.algorithms.trials import POLISHED_ROWS


def warm_up() -> None:
    points = np.arange(12.0).reshape(6, 2) ** 2
    silhouette(points, kmeans(points, 2).labels)
    line = np.arange(POLISHED_ROWS + 1.0)[:, None]
    kmeans(line + 1e9 * (line % 2), 2)  # so far apart that the search uses both precisions
    kmeans(line, 2)
    for linkage in LINKAGES:
        build_tree(points, linkage).cut(2)
    with_blanks = np.where(points == 4, np.nan, points / 50)
    MixtureSearch(mixed_rows(with_blanks, np.empty((6, 0), np.int64), []), np.ones(2), 0).fit(1)
