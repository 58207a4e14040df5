"""Hierarchical clustering: one tree of merges, cut at each k."""

from collections.abc import Sequence
from functools import cached_property

from xlcluster.algorithms.hierarchy import Tree, build_tree
from xlcluster.arrays import Ints
from xlcluster.progress import announce
from xlcluster.segmenting.methods.centroids import NearestCentroid
from xlcluster.segmenting.methods.contract import Fitted, Fitter


class LinkageFitter(Fitter):
    @cached_property
    def tree(self) -> Tree:
        announce(f"Merging rows by {self.method.title}")
        return build_tree(self.prepared.points, self.method.name, self.prepared.weights)

    def fit(self, ks: Sequence[int]) -> list[Fitted]:
        return [NearestCentroid.of(self.prepared, self.tree.cut(k)) for k in ks]

    def recluster(self, rows: Ints, k: int) -> Ints:
        return build_tree(self.prepared.points[rows], self.method.name).cut(k)
