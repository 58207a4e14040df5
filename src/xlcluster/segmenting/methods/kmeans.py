"""k-means, as the lesson teaches it."""

from collections.abc import Sequence

from xlcluster.algorithms.kmeans import kmeans_sweep
from xlcluster.algorithms.trust import kmeans_recluster
from xlcluster.arrays import Ints
from xlcluster.segmenting.methods.centroids import NearestCentroid
from xlcluster.segmenting.methods.contract import Fitted, Fitter


class KMeansFitter(Fitter):
    assumes_round_clusters = True

    def fit(self, ks: Sequence[int]) -> list[Fitted]:
        points, weights = self.prepared.points, self.prepared.weights
        fits = kmeans_sweep(points, ks, seed=self.seed, weights=weights)
        return [NearestCentroid(fit.labels, fit.centroids) for fit in fits]

    def recluster(self, rows: Ints, k: int) -> Ints:
        return kmeans_recluster(self.prepared.points)(rows, k)
