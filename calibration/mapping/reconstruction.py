"""Weights that rebuild a query from its neighbours (Yu, Zhou and Wu, CVPR 2016, Eqs. 20–29).

The weights w sum to one, and minimise (Eq. 27)

    |query − w · appearances|²  +  Σ ridge × w²  +  λ × local divergence

The local divergence is small when the estimated gaze, w · gazes, lies among the neighbours' gazes as the query lies
among their appearances. The ridge is ours, and keeps the problem well posed.

Appearances here are already projected by the learned metric, so plain distances between them are the paper's.
There are k neighbours of d dimensions. Every array may start with axes of queries, written `...`.
"""

from dataclasses import dataclass

import numpy as np

from models.geometry import Array

REGULARISER_STEPS = 2


@dataclass(frozen=True)
class Reconstruction:
    """The method's settings, and the weights that follow from them."""

    gaze_width: float = 1.0
    """The paper's σ₁."""
    appearance_width: float = 1.0
    """The paper's σ₂."""
    balance: float = 0.0
    """The paper's λ."""
    curvature: float = 0.0
    """Not in the paper, whose neighbourhood is flat. Above 0, far neighbours are trusted less to lie in its plane."""

    def weights(self, query: Array, appearances: Array, gazes: Array, ridges: Array | float) -> Array:
        """Eq. 27's weights (..., k) for `query` (..., d), from `appearances` (..., k, d) and `gazes` (..., k, 2)."""
        differences = appearances - query[..., None, :]
        gram = differences @ differences.swapaxes(-1, -2)
        squared_distances = _diagonal(gram).copy()
        if self.curvature:
            gram = self._curved(gram, squared_distances)
        _diagonal(gram)[:] += ridges

        # One solve serves both terms: a column of ones for Eq. 21, and the gazes for the regulariser.
        ones = np.ones_like(gazes[..., :1])
        solved = np.linalg.solve(gram, np.concatenate([ones, gazes], axis=-1))
        totals = solved.sum(axis=-2, keepdims=True)
        closest = solved[..., :1] / totals[..., :1]  # Eq. 21
        if not self.balance:
            return closest[..., 0]
        # For each axis of the gaze, the cheapest change of weights (..., 2, k) that shifts it and sums to zero.
        moves = self.balance / 2 * (solved[..., 1:] - closest * totals[..., 1:]).swapaxes(-1, -2)
        return self._regularise(closest[..., 0], moves, gazes, squared_distances)

    def _regularise(self, closest: Array, moves: Array, gazes: Array, squared_distances: Array) -> Array:
        """Descend from Eq. 21's weights toward Eq. 27's.

        The regulariser sees the weights only through the gaze that they give, so the descent runs in two dimensions.
        At the minimum the weights are closest − force · moves, where the force is the local divergence's gradient
        there. That fixed point is found by damped iteration.
        """
        log_appearance_affinities = _log_affinities(squared_distances, self.appearance_width)  # Eqs. 24 and 25
        closest_gaze = mix(closest, gazes)
        gaze_per_force = moves @ gazes
        damping = np.linalg.inv(np.eye(2) + gaze_per_force / self.gaze_width)
        force = np.zeros_like(closest_gaze)
        for _ in range(REGULARISER_STEPS):
            gaze = closest_gaze - mix(force, gaze_per_force)
            _, gradient = local_divergence(gaze, gazes, log_appearance_affinities, self.gaze_width)
            force += mix(gradient - force, damping)
        return closest - mix(force, moves)

    def _curved(self, gram: Array, squared_distances: Array) -> Array:
        """The Gram matrix of ordinary kriging: the same one, built from a multiquadric of each squared distance."""

        def bend(squares: Array) -> Array:
            return (np.sqrt(1 + self.curvature * squares) - 1) * (2 / self.curvature)

        to_query = bend(squared_distances)
        between = bend(squared_distances[..., None] + squared_distances[..., None, :] - 2 * gram)
        return (to_query[..., None] + to_query[..., None, :] - between) / 2


def local_divergence(gaze: Array, gazes: Array, log_appearance_affinities: Array, width: float) -> tuple[Array, Array]:
    """The regulariser (...) at an estimated `gaze` (..., 2), and its gradient (..., 2) there: Eqs. 22, 23 and 26.

    Eq. 29's second term is `gazes` times this gradient.
    """
    offsets = gazes - gaze[..., None, :]
    log_gaze_affinities = _log_affinities((offsets * offsets).sum(axis=-1), width)
    gaze_affinities = np.exp(log_gaze_affinities)
    terms = gaze_affinities * (log_gaze_affinities - log_appearance_affinities)
    value = terms.sum(axis=-1)
    gradient = mix(terms - value[..., None] * gaze_affinities, gazes) / width
    return value, gradient


def mix(weights: Array, values: Array) -> Array:
    """The weighted sum (..., n) of `values` (..., k, n) by `weights` (..., k): Eq. 2."""
    return (weights[..., None, :] @ values)[..., 0, :]


def _log_affinities(squared_distances: Array, width: float) -> Array:
    """The log of Gaussian affinities that sum to one. SciPy's log_softmax is several times slower on so few."""
    exponents = squared_distances / (-2 * width)
    return exponents - np.logaddexp.reduce(exponents, axis=-1, keepdims=True)


def _diagonal(matrices: Array) -> Array:
    """A writable view (..., k) of each matrix's diagonal."""
    return np.einsum("...ii->...i", matrices)
