"""Weights that rebuild a query from its neighbours (Yu, Zhou and Wu, CVPR 2016, Eqs. 20–29).

Appearances here are already projected by the learned metric, so plain distances between them are the paper's.
"""

from dataclasses import dataclass

import numpy as np

from models.geometry import Array

REGULARISER_STEPS = 2


def local_divergence(gaze: Array, gazes: Array, log_appearance_affinities: Array, width: float) -> tuple[float, Array]:
    """Eqs. 22, 23 and 26, and the gradient in the estimated `gaze`: Eq. 29's second term is `gazes` times it."""
    log_affinities = _normalized(-((gazes - gaze) ** 2).sum(axis=1) / (2 * width))
    affinities = np.exp(log_affinities)
    terms = affinities * (log_affinities - log_appearance_affinities)
    return float(terms.sum()), terms @ (gazes - affinities @ gazes) / width


def _normalized(exponents: Array) -> Array:
    return exponents - np.logaddexp.reduce(exponents)


@dataclass(frozen=True)
class Reconstruction:
    gaze_width: float
    """The paper's σ₁."""
    appearance_width: float
    """The paper's σ₂."""
    balance: float
    """The paper's λ."""

    def weights(self, query: Array, appearances: Array, gazes: Array, ridges: Array) -> Array:
        """Eq. 27 for neighbours `appearances` (k, d) and `gazes` (k, 2). `ridges` (k,) keep the Gram matrix regular."""
        differences = appearances - query
        gram = differences @ differences.T
        log_affinities = _normalized(-gram.diagonal() / (2 * self.appearance_width))  # Eqs. 24 and 25
        solved = np.linalg.solve(gram + np.diag(ridges), np.column_stack([np.ones(len(gazes)), gazes]))
        closest = solved[:, 0] / solved[:, 0].sum()  # Eq. 21
        # The regulariser sees the weights only through the gaze they give, so the descent runs in two dimensions:
        # `moves` are the cheapest changes of weight, summing to zero, that shift that gaze.
        moves = solved[:, 1:] - np.outer(closest, solved[:, 1:].sum(axis=0))
        response = self.balance / 2 * gazes.T @ moves
        damping = np.linalg.inv(np.eye(2) + response / self.gaze_width)
        start, force = closest @ gazes, np.zeros(2)
        for _ in range(REGULARISER_STEPS):
            force += damping @ (
                local_divergence(start - response @ force, gazes, log_affinities, self.gaze_width)[1] - force
            )
        return closest - self.balance / 2 * moves @ force
