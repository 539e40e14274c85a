"""The methods that the paper compares itself with."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist
from sklearn import svm

from calibration.mapping.reconstruction import Reconstruction, mix
from models.geometry import Array
from training.reconstruction.method import Method, nearest


@dataclass
class NearestNeighbours(Method):
    neighbours: int = 8

    def _estimate(self, queries: Array) -> Array:
        return self.gazes[nearest(queries, self.appearances, self.neighbours)].mean(axis=1)


@dataclass
class SupportVectors(Method):
    """A regressor with a Gaussian kernel for each axis."""

    sharpness: float = 0.1
    cost: float = 10.0
    tolerance: float = 0.02

    def _prepare(self) -> None:
        self._axes = [
            svm.SVR(gamma=self.sharpness, C=self.cost, epsilon=self.tolerance).fit(self.appearances, axis)
            for axis in self.gazes.T
        ]

    def _estimate(self, queries: Array) -> Array:
        return np.column_stack([axis.predict(queries) for axis in self._axes])


@dataclass
class LocalLinear(Method):
    """LLR, Eqs. 1 and 2."""

    neighbours: int = 8
    ridge: float = 1e-9

    def _estimate(self, queries: Array) -> Array:
        return self._rebuild(queries, nearest(queries, self.appearances, self.neighbours))

    def _rebuild(self, queries: Array, near: np.ndarray) -> Array:
        gazes = self.gazes[near]
        return mix(Reconstruction().weights(queries, self.appearances[near], gazes, self.ridge), gazes)


@dataclass
class Triangulated(LocalLinear):
    """LLR-TRI (Tan, Kriegman and Ahuja 2002): the best-matching Delaunay triangle of gazes, and those adjacent."""

    def _prepare(self) -> None:
        places, self._place_of = np.unique(self.gazes.round(6), axis=0, return_inverse=True)
        self._mesh = Delaunay(places)

    def _estimate(self, queries: Array) -> Array:
        starts, adjacent = self._mesh.vertex_neighbor_vertices
        estimates = []
        for query, distances in zip(queries, cdist(queries, self.appearances), strict=True):
            # Where several exemplars share a gaze, the one most like the query stands for it.
            order = distances.argsort()
            best = order[np.unique(self._place_of[order], return_index=True)[1]]
            triangle = self._mesh.simplices[distances[best][self._mesh.simplices].sum(axis=1).argmin()]
            region = np.unique(np.concatenate([adjacent[starts[corner] : starts[corner + 1]] for corner in triangle]))
            estimates.append(self._rebuild(query, best[region]))
        return np.array(estimates)


@dataclass
class AdaptiveLinear(Method):
    """ALR (Lu, Sugano, Okabe and Sato 2011): sparse weights that sum to one, over all exemplars.

    Its least ℓ₁ norm within a tolerance is solved the other way round, as the best match within an ℓ₁ norm of
    1 + 2 `negative`. That adapts the tolerance to each query.
    """

    negative: float = 0.1
    most_exemplars: int = 100

    def weights(self, query: Array, exemplars: Array) -> Array:
        differences, firm = (exemplars - query).T, 100.0
        totals = np.kron(np.eye(2), np.full(len(exemplars), firm))
        wanted = np.append(np.zeros(len(query)), [firm * (1 + self.negative), firm * self.negative])
        system = np.vstack([np.hstack([differences, -differences]), totals])
        added, taken = nnls(system, wanted, maxiter=100 * len(exemplars))[0].reshape(2, -1)
        return added - taken

    def _estimate(self, queries: Array) -> Array:
        pairs = zip(queries, nearest(queries, self.appearances, self.most_exemplars), strict=True)
        return np.array([self.weights(query, self.appearances[near]) @ self.gazes[near] for query, near in pairs])
