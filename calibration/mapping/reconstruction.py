"""Weights that rebuild a query from its neighbours (Yu, Zhou and Wu, CVPR 2016, Eqs. 20–29).

Appearances here are already projected by the learned metric, so plain distances between them are the paper's.
Every array may start with axes of queries, written `...`.
"""

from dataclasses import dataclass

import numpy as np

from models.geometry import Array

REGULARISER_STEPS = 2


def local_divergence(gaze: Array, gazes: Array, log_appearance_affinities: Array, width: float) -> tuple[Array, Array]:
    """Eqs. 22, 23 and 26, and the gradient in the estimated `gaze`: Eq. 29's second term is `gazes` times it."""
    offsets = gazes - gaze[..., None, :]
    log_affinities = _normalized((offsets * offsets).sum(axis=-1) / (-2 * width))
    affinities = np.exp(log_affinities)
    terms = affinities * (log_affinities - log_appearance_affinities)
    value = terms.sum(axis=-1)
    return value, mix(terms - value[..., None] * affinities, gazes) / width


def mix(weights: Array, values: Array) -> Array:
    """Eq. 2, for `weights` (..., k) and `values` (..., k, n)."""
    return (weights[..., None, :] @ values)[..., 0, :]


def _normalized(exponents: Array) -> Array:
    return exponents - np.logaddexp.reduce(exponents, axis=-1, keepdims=True)


@dataclass(frozen=True)
class Reconstruction:
    gaze_width: float = 1.0
    """The paper's σ₁."""
    appearance_width: float = 1.0
    """The paper's σ₂."""
    balance: float = 0.0
    """The paper's λ."""
    curvature: float = 0.0
    """Not in the paper, whose neighbourhood is flat. Above 0, far neighbours are trusted less to lie in its plane."""

    def weights(self, query: Array, appearances: Array, gazes: Array, ridges: Array | float) -> Array:
        """Eq. 27 for neighbours `appearances` (..., k, d) and `gazes` (..., k, 2). `ridges` keep it well posed."""
        differences = appearances - query[..., None, :]
        gram = differences @ differences.swapaxes(-1, -2)
        diagonal = np.einsum("...ii->...i", gram)
        squares = diagonal.copy()
        if self.curvature:
            # Ordinary kriging: the same Gram matrix, built from a multiquadric of each squared distance.
            reach = self._bend(squares)
            between = self._bend(squares[..., None] + squares[..., None, :] - 2 * gram)
            gram[:] = (reach[..., None] + reach[..., None, :] - between) / 2
        diagonal += ridges
        solved = np.linalg.solve(gram, np.concatenate([np.ones_like(gazes[..., :1]), gazes], axis=-1))
        totals = solved.sum(axis=-2, keepdims=True)
        closest = solved[..., :1] / totals[..., :1]  # Eq. 21
        if not self.balance:
            return closest[..., 0]
        # The regulariser sees the weights only through the gaze they give, so the descent runs in two dimensions:
        # `moves` are the cheapest changes of weight, summing to zero, that shift that gaze.
        moves = self.balance / 2 * (solved[..., 1:] - closest * totals[..., 1:]).swapaxes(-1, -2)
        log_affinities = _normalized(squares / (-2 * self.appearance_width))  # Eqs. 24 and 25
        start, response = mix(closest[..., 0], gazes), moves @ gazes
        damping, force = np.linalg.inv(np.eye(2) + response / self.gaze_width), np.zeros_like(start)
        for _ in range(REGULARISER_STEPS):
            gradient = local_divergence(start - mix(force, response), gazes, log_affinities, self.gaze_width)[1]
            force += mix(gradient - force, damping)
        return closest[..., 0] - mix(force, moves)

    def _bend(self, squares: Array) -> Array:
        return (np.sqrt(1 + self.curvature * squares) - 1) * (2 / self.curvature)
