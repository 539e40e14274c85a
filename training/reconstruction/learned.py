"""The paper's own methods: reconstruction under a learned metric, with or without the local regulariser.

The equations are in `calibration/mapping/metric.py` and `reconstruction.py`, which the app uses too.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from calibration.mapping.metric import learn_metric, projection
from calibration.mapping.reconstruction import Neighbourhood, Reconstruction, mix
from models.geometry import Array
from training.reconstruction.method import Method, Scaling, nearest

SHRINKAGE = 0.003
"""The pull of the learned metric toward the Euclidean one."""
MAX_LEARNED_FROM = 300
"""The most exemplars that a metric is learned from, since each step costs the square of their number."""
BALANCES = 0.0, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1
"""The values of λ that are tried."""
LOCAL_EXEMPLARS = 60
LOCAL_DIMENSIONS = 20


@dataclass
class LearnedMetric(Method):
    """Eq. 21 under the metric of Eq. 14, or Eq. 27 if `balance` is above zero."""

    neighbours: int = 8
    ridge: float = 1e-9
    balance: float = 0.0
    """The paper's λ."""
    learned_share: float = 1.0
    """The learned kernel's share of the metric. The rest is Euclidean."""
    curvature: float = 0.0
    """As in `Reconstruction`. The paper's neighbourhoods are flat, which is 0."""
    width: float = 0.3
    """Both σ₁ and σ₂. The metric's own scale makes a second value redundant."""

    def _prepare(self) -> None:
        learned = _learn_kernel(self.appearances.tobytes(), self.gazes.tobytes(), self.width)
        kernel = self.learned_share * learned + (1 - self.learned_share) * np.eye(len(learned))
        unscaled = projection(kernel)
        self.projection = unscaled / Scaling.of(self.appearances @ unscaled).spread
        self.projected = self.appearances @ self.projection

    def _estimate(self, queries: Array) -> Array:
        projected = queries @ self.projection
        return self._rebuild(projected, nearest(projected, self.projected, self.neighbours), self.balance)

    def best_balance(self) -> float:
        """The λ under which the exemplars are best rebuilt from each other."""
        # An exemplar's nearest neighbour is itself.
        others = nearest(self.projected, self.projected, self.neighbours + 1)[:, 1:]
        residuals = [self._rebuild(self.projected, others, balance) - self.gazes for balance in BALANCES]
        return BALANCES[np.linalg.norm(residuals, axis=2).mean(axis=1).argmin()]

    def _rebuild(self, projected: Array, chosen: Array, balance: float) -> Array:
        """The gazes (m, 2) for projected queries (m, d), from the exemplars with the indices `chosen` (m, k)."""
        reconstruction = Reconstruction(
            gaze_width=self.width, appearance_width=self.width, balance=balance, curvature=self.curvature
        )
        gazes = self.gazes[chosen]
        weights = Neighbourhood(self.projected[chosen], gazes, self.ridge, reconstruction).weights(projected)
        return mix(weights, gazes)


@dataclass
class LocalMetric(LearnedMetric):
    """Section 4.2.4: for each query, a finer metric is learned from its neighbours under the global one."""

    regularized: bool = False
    """Whether those neighbours also choose a λ for the query. Otherwise it is 0."""

    def _estimate(self, queries: Array) -> Array:
        projected = queries @ self.projection
        pairs = zip(projected, nearest(projected, self.projected, LOCAL_EXEMPLARS), strict=True)
        return np.array([self._estimate_locally(query, near) for query, near in pairs])

    def _estimate_locally(self, query: Array, near: Array) -> Array:
        exemplars = self.projected[near]
        _, _, components = np.linalg.svd(exemplars - exemplars.mean(axis=0), full_matrices=False)
        to_components = components[:LOCAL_DIMENSIONS].T
        local = LearnedMetric(
            neighbours=self.neighbours,
            ridge=self.ridge,
            learned_share=self.learned_share,
            curvature=self.curvature,
            width=self.width,
        )
        local.fit(exemplars @ to_components, self.gazes[near])
        if self.regularized:
            local.balance = local.best_balance()
        (gaze,) = local.predict(query[None] @ to_components)
        return gaze


@lru_cache(maxsize=32)
def _learn_kernel(appearance_bytes: bytes, gaze_bytes: bytes, width: float) -> Array:
    """Every candidate in a fold needs the same kernel, so it is cached. Arrays cannot be keys, but their bytes can."""
    gazes = np.frombuffer(gaze_bytes).reshape(-1, 2)
    appearances = np.frombuffer(appearance_bytes).reshape(len(gazes), -1)
    some = np.random.default_rng(0).permutation(len(gazes))[:MAX_LEARNED_FROM]
    return learn_metric(appearances[some], gazes[some], gaze_width=width, appearance_width=width, shrinkage=SHRINKAGE)
