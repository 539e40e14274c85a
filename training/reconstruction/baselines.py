"""The methods that Yu et al. 2016 compare themselves with.

The last three find weights w that sum to one and rebuild the query from some exemplars, and use them on the gazes:

    w    = argmin |query − w · appearances|²        Eq. 1
    gaze = w · gazes                                Eq. 2

They differ in which exemplars take part.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist
from sklearn.svm import SVR

from calibration.mapping.reconstruction import Neighbourhood, Reconstruction, mix
from models.geometry import Array
from training.reconstruction.method import Method, nearest

CONSTRAINT_WEIGHT = 100.0
"""ALR's constraints enter its least squares as equations, and this weight makes them all but exact."""


@dataclass
class NearestNeighbours(Method):
    """k-NN: the mean gaze of the exemplars that look most alike."""

    neighbours: int = 8

    def _estimate(self, queries: Array) -> Array:
        return self.gazes[nearest(queries, self.appearances, self.neighbours)].mean(axis=1)


@dataclass
class SupportVectors(Method):
    """SVR: a support vector regressor with a Gaussian kernel, for each axis of the gaze."""

    gamma: float = 0.1
    """The kernel is exp(−gamma × squared distance)."""
    cost: float = 10.0
    """The weight of the errors against smoothness, usually written C."""
    epsilon: float = 0.02
    """Errors below this cost nothing."""

    def _prepare(self) -> None:
        self._regressors = [
            SVR(gamma=self.gamma, C=self.cost, epsilon=self.epsilon).fit(self.appearances, axis)
            for axis in self.gazes.T
        ]

    def _estimate(self, queries: Array) -> Array:
        return np.column_stack([regressor.predict(queries) for regressor in self._regressors])


@dataclass
class LocalLinear(Method):
    """LLR: Eqs. 1 and 2 over the nearest exemplars."""

    neighbours: int = 8
    ridge: float = 1e-9
    """Not in the paper. It keeps the Gram matrix invertible."""

    def _estimate(self, queries: Array) -> Array:
        return self._rebuild(queries, nearest(queries, self.appearances, self.neighbours))

    def _rebuild(self, queries: Array, chosen: Array) -> Array:
        """The gazes (..., 2) for `queries` (..., d), from the exemplars with the indices `chosen` (..., k)."""
        gazes = self.gazes[chosen]
        weights = Neighbourhood(self.appearances[chosen], gazes, self.ridge, Reconstruction()).weights(queries)
        return mix(weights, gazes)


@dataclass
class Triangulated(LocalLinear):
    """LLR-TRI (Tan, Kriegman and Ahuja 2002): the best-matching Delaunay triangle of gazes, and the points round it."""

    def _prepare(self) -> None:
        vertices, self._vertex_of_exemplar = np.unique(self.gazes.round(6), axis=0, return_inverse=True)
        self._mesh = Delaunay(vertices)

    def _estimate(self, queries: Array) -> Array:
        pairs = zip(queries, cdist(queries, self.appearances), strict=True)
        return np.array([self._rebuild(query, self._choose_region(distances)) for query, distances in pairs])

    def _choose_region(self, distances: Array) -> Array:
        """The exemplars that rebuild a query, given its distance (exemplars,) from each."""
        # Where several exemplars share a gaze, the one most like the query stands for that vertex.
        by_likeness = distances.argsort()
        _, first_at_each_vertex = np.unique(self._vertex_of_exemplar[by_likeness], return_index=True)
        exemplar_of_vertex = by_likeness[first_at_each_vertex]

        triangles = self._mesh.simplices
        best_triangle = triangles[distances[exemplar_of_vertex][triangles].sum(axis=1).argmin()]
        starts, adjacent = self._mesh.vertex_neighbor_vertices
        round_each_corner = [adjacent[starts[corner] : starts[corner + 1]] for corner in best_triangle]
        return exemplar_of_vertex[np.unique(np.concatenate(round_each_corner))]


@dataclass
class AdaptiveLinear(Method):
    """ALR (Lu, Sugano, Okabe and Sato 2011): sparse weights, over many exemplars.

    It asks for the least ℓ₁ norm that matches the query within a tolerance. That is solved the other way round, as the
    best match within an ℓ₁ norm of 1 + 2 × `negative_total`, which adapts the tolerance to each query.
    """

    negative_total: float = 0.1
    """What the negative weights may add up to."""
    max_exemplars: int = 100

    def weights(self, query: Array, exemplars: Array) -> Array:
        """The weights (k,) that rebuild `query` (d,) from `exemplars` (k, d).

        Each is a positive part less a negative part, and non-negative least squares finds both from

            (exemplars − query)ᵀ · (positive − negative) = 0
            Σ positive = 1 + negative_total
            Σ negative = negative_total
        """
        differences = (exemplars - query).T
        ones = np.full(len(exemplars), CONSTRAINT_WEIGHT)
        zeros = np.zeros(len(exemplars))
        system = np.block([[differences, -differences], [ones, zeros], [zeros, ones]])
        totals = CONSTRAINT_WEIGHT * np.array([1 + self.negative_total, self.negative_total])
        wanted = np.concatenate([np.zeros(len(query)), totals])
        parts, _ = nnls(system, wanted, maxiter=100 * len(exemplars))
        positive, negative = np.split(parts, 2)
        return positive - negative

    def _estimate(self, queries: Array) -> Array:
        pairs = zip(queries, nearest(queries, self.appearances, self.max_exemplars), strict=True)
        return np.array([self.weights(query, self.appearances[near]) @ self.gazes[near] for query, near in pairs])
