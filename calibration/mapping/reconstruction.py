"""Weights that rebuild a query from its neighbours (Yu, Zhou and Wu, CVPR 2016, Eqs. 20–29).

The weights w sum to one, and minimise (Eq. 27)

    |query − w · appearances|²  +  Σ ridge × w²  +  λ × local divergence

The local divergence is small when the estimated gaze, w · gazes, lies among the neighbours' gazes as the query lies
among their appearances. The ridge is ours, and keeps the problem well posed.

Since the weights sum to one, the first term is also

    w · (squared distances from the query)  −  ½ w · (squared distances between the neighbours) · w

In that form, which is ordinary kriging's, the matrix to invert does not depend on the query. So a `Neighbourhood`
inverts it once, for any number of queries.

Appearances here are already projected by the learned metric, so plain distances between them are the paper's.
There are k neighbours of d dimensions. Every array may start with further axes, written `...`.
"""

from dataclasses import dataclass

import numpy as np

from models.geometry import Array

REGULARISER_STEPS = 2


@dataclass(frozen=True)
class Reconstruction:
    """The method's settings."""

    gaze_width: float = 1.0
    """The paper's σ₁."""
    appearance_width: float = 1.0
    """The paper's σ₂."""
    balance: float = 0.0
    """The paper's λ."""
    curvature: float = 0.0
    """Not in the paper, whose neighbourhood is flat. Above 0, far neighbours are trusted less to lie in its plane."""

    def bend(self, squared_distances: Array) -> Array:
        """Squared distances as the curvature makes them count: a multiquadric of each."""
        if not self.curvature:
            return squared_distances
        return (np.sqrt(1 + self.curvature * squared_distances) - 1) * (2 / self.curvature)


class Neighbourhood:
    """Neighbours with `appearances` (..., k, d) and `gazes` (..., k, 2), from which queries are rebuilt."""

    def __init__(self, appearances: Array, gazes: Array, ridges: Array | float, settings: Reconstruction) -> None:
        self._appearances = appearances
        self._gazes = gazes
        self._settings = settings

        inverse = np.linalg.inv(_kriging_system(settings.bend(_squared_distances_between(appearances)), ridges))
        self._weights_per_distance = inverse[..., :-1, :-1]
        self._base_weights = inverse[..., -1, :-1]
        # For each axis of the gaze, the cheapest change of weights (..., 2, k) that shifts it and sums to zero.
        self._moves = -settings.balance * gazes.mT @ self._weights_per_distance
        self._gaze_per_force = self._moves @ gazes
        self._damping = np.linalg.inv(np.eye(2) + self._gaze_per_force / settings.gaze_width)

    def weights(self, query: Array) -> Array:
        """Eq. 27's weights (..., k) for `query` (..., d)."""
        differences = self._appearances - query[..., None, :]
        squared_distances = np.vecdot(differences, differences)
        closest = self._base_weights + mix(self._settings.bend(squared_distances), self._weights_per_distance)  # Eq. 21
        return self._regularise(closest, squared_distances) if self._settings.balance else closest

    def _regularise(self, closest: Array, squared_distances: Array) -> Array:
        """Descend from Eq. 21's weights toward Eq. 27's.

        The regulariser sees the weights only through the gaze that they give, so the descent runs in two dimensions.
        At the minimum the weights are closest − force · moves, where the force is the local divergence's gradient
        there. That fixed point is found by damped iteration.
        """
        settings = self._settings
        log_appearance_affinities = _log_affinities(squared_distances, settings.appearance_width)  # Eqs. 24 and 25
        closest_gaze = mix(closest, self._gazes)
        force = np.zeros(closest_gaze.shape)
        for _ in range(REGULARISER_STEPS):
            gaze = closest_gaze - mix(force, self._gaze_per_force)
            _, gradient = local_divergence(gaze, self._gazes, log_appearance_affinities, settings.gaze_width)
            force += mix(gradient - force, self._damping)
        return closest - mix(force, self._moves)


def local_divergence(gaze: Array, gazes: Array, log_appearance_affinities: Array, width: float) -> tuple[Array, Array]:
    """The regulariser (...) at an estimated `gaze` (..., 2), and its gradient (..., 2) there: Eqs. 22, 23 and 26.

    Eq. 29's second term is `gazes` times this gradient.
    """
    offsets = gazes - gaze[..., None, :]
    log_gaze_affinities = _log_affinities(np.vecdot(offsets, offsets), width)
    gaze_affinities = np.exp(log_gaze_affinities)
    terms = gaze_affinities * (log_gaze_affinities - log_appearance_affinities)
    value = terms.sum(axis=-1)
    gradient = mix(terms - value[..., None] * gaze_affinities, gazes) / width
    return value, gradient


def mix(weights: Array, values: Array) -> Array:
    """The weighted sum (..., n) of `values` (..., k, n) by `weights` (..., k): Eq. 2."""
    return np.vecmat(weights, values)


def _log_affinities(squared_distances: Array, width: float) -> Array:
    """The log of Gaussian affinities that sum to one. SciPy's log_softmax is several times slower on so few."""
    exponents = squared_distances / (-2 * width)
    return exponents - np.logaddexp.reduce(exponents, axis=-1, keepdims=True)


def _squared_distances_between(points: Array) -> Array:
    """(..., k, k), for `points` (..., k, d)."""
    centred = points - points.mean(axis=-2, keepdims=True)
    squared_lengths = np.vecdot(centred, centred)
    return squared_lengths[..., :, None] + squared_lengths[..., None, :] - 2 * centred @ centred.mT


def _kriging_system(between: Array, ridges: Array | float) -> Array:
    """The matrix (..., k + 1, k + 1) of Eq. 21's minimum. Its last row and column make the weights sum to one."""
    *leading, count, _ = between.shape
    system = np.ones((*leading, count + 1, count + 1))
    system[..., :-1, :-1] = between - 2 * ridges * np.eye(count)
    system[..., -1, -1] = 0
    return system
