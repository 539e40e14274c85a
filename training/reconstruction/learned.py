"""The paper's own methods: reconstruction under a learned metric, with or without the local regulariser."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from calibration.mapping.metric import learn_metric, projection
from calibration.mapping.reconstruction import Reconstruction, mix
from models.geometry import Array
from training.reconstruction.method import Method, Scaling, nearest

SHRINKAGE = 0.003
MAX_LEARNED_FROM = 300
BALANCES = 0.0, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1
LOCAL_EXEMPLARS, LOCAL_DIMENSIONS = 60, 20


@lru_cache(maxsize=32)
def _kernel(appearances: bytes, gazes: bytes, width: float) -> Array:
    """Cached by content, since every candidate in a fold needs the same one."""
    points = np.frombuffer(gazes).reshape(-1, 2)
    some = np.random.default_rng(0).permutation(len(points))[:MAX_LEARNED_FROM]
    return learn_metric(
        np.frombuffer(appearances).reshape(len(points), -1)[some], points[some], width, width, SHRINKAGE
    )


@dataclass
class LearnedMetric(Method):
    """Eq. 21 under the metric of Eq. 14, or Eq. 27 if `balance` is above zero."""

    neighbours: int = 8
    ridge: float = 1e-9
    balance: float = 0.0
    share: float = 1.0
    """Of the learned kernel. The rest is Euclidean."""
    curvature: float = 0.0
    width: float = 0.3
    """σ₁ and σ₂, for spaces scaled to a variance of one. The metric's own scale makes a second value redundant."""

    def _prepare(self) -> None:
        kernel = _kernel(self.appearances.tobytes(), self.gazes.tobytes(), self.width)
        self.projection = projection(self.share * kernel + (1 - self.share) * np.eye(len(kernel)))
        self.projection /= Scaling(self.appearances @ self.projection).spread
        self.projected = self.appearances @ self.projection

    def _estimate(self, queries: Array) -> Array:
        projected = queries @ self.projection
        return self.rebuild(projected, nearest(projected, self.projected, self.neighbours), self.balance)

    def rebuild(self, projected: Array, near: np.ndarray, balance: float) -> Array:
        reconstruction, gazes = Reconstruction(self.width, self.width, balance, self.curvature), self.gazes[near]
        return mix(reconstruction.weights(projected, self.projected[near], gazes, self.ridge), gazes)


@dataclass
class LocalMetric(LearnedMetric):
    """Section 4.2.4: for each query, a finer metric and a λ from its neighbours under the global metric."""

    regularized: bool = False

    def _estimate(self, queries: Array) -> Array:
        projected = queries @ self.projection
        return np.array([*map(self._estimate_locally, projected, nearest(projected, self.projected, LOCAL_EXEMPLARS))])

    def _estimate_locally(self, query: Array, near: np.ndarray) -> Array:
        exemplars = self.projected[near]
        axes = np.linalg.svd(exemplars - exemplars.mean(axis=0), full_matrices=False)[2][:LOCAL_DIMENSIONS].T
        local = LearnedMetric(self.neighbours, self.ridge, 0, self.share, self.curvature, self.width)
        local.fit(exemplars @ axes, self.gazes[near])
        if self.regularized:
            others = nearest(local.projected, local.projected, self.neighbours + 1)[:, 1:]
            misses = [local.rebuild(local.projected, others, balance) - local.gazes for balance in BALANCES]
            local.balance = BALANCES[np.linalg.norm(misses, axis=2).mean(axis=1).argmin()]
        return local.predict(query[None] @ axes)[0]
