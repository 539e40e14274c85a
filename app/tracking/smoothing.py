"""A filter that holds still in fixations, and lags neither saccades nor pursuit.

It keeps a Kalman filter for each hypothesis of the form "a fixation, or a pursuit, began at that sample", and gives
their mean by probability. A hypothesis's state is a position and a velocity on each axis, and its model is

    position += velocity × seconds        sample = position + noise

with Student's t for the noise. Covariances are in units of the measured noise, and so are shared by both axes.
"""

from typing import NamedTuple

import numpy as np

from app.sources.frame import NOMINAL_INTERVAL_MS
from models.geometry import Array

RESTART_AFTER_MS = 300.0
"""After this long with no gaze, the old hypotheses say nothing of the new point."""
MAX_HYPOTHESES = 16

FIRST_NOISE_PX = 15.0
MIN_NOISE_PX = 0.1
NOISE_RATE = 0.03
"""The share by which each sample moves the estimate of the noise."""
MEDIAN_STEP = 0.95
"""Between two samples of Gaussian noise, in its standard deviations."""
DEGREES_OF_FREEDOM = 3.0
"""Of the noise. So few give it heavy tails, under which one wild sample does not end a fixation."""


class Onset(NamedTuple):
    """A way in which a new hypothesis can begin. Its spreads are in units of the noise."""

    rate_hz: float
    position_spread: float
    velocity_spread_per_s: float


ONSETS = (
    Onset(rate_hz=0.5, position_spread=15.0, velocity_spread_per_s=0),  # A fixation after a large saccade.
    Onset(rate_hz=0.25, position_spread=3.0, velocity_spread_per_s=0),  # A fixation after a small one.
    Onset(rate_hz=0.05, position_spread=0.7, velocity_spread_per_s=20),  # A pursuit.
)
WANDER = np.diag([0.1, 100.0])
"""The variance that position and velocity gain in a second. A fixation's velocity stays zero."""

_ONSET_RATES_HZ = np.array([onset.rate_hz for onset in ONSETS])
_ONSET_COVARIANCES = np.array([np.diag([onset.position_spread, onset.velocity_spread_per_s]) ** 2 for onset in ONSETS])


class _Hypotheses(NamedTuple):
    states: Array
    """(hypotheses, position and velocity, 2 axes), in pixels and seconds."""
    covariances: Array
    """(hypotheses, 2, 2), between position and velocity."""
    probabilities: Array
    """(hypotheses,)"""

    @classmethod
    def fixating(cls, point_px: Array) -> _Hypotheses:
        """The single hypothesis that the gaze rests at a first sample."""
        return cls(np.array([[point_px, (0, 0)]], float), np.diag([1.0, 0])[None], np.ones(1))

    @property
    def point_px(self) -> Array:
        return self.probabilities @ self.states[:, 0]


class GazeFilter:
    """Smooths the points of one stream of samples."""

    def __init__(self) -> None:
        self._noise_px = np.full(2, FIRST_NOISE_PX)
        self._last_ms = -np.inf
        self._last_px: Array = np.zeros(2)
        self._hypotheses = _Hypotheses.fixating(self._last_px)

    def update(self, time_ms: float, point_px: Array) -> Array:
        """The filtered point (2,) for the next raw one."""
        elapsed_ms = time_ms - self._last_ms
        if elapsed_ms <= 0:  # The clock is at fault, and the sample still follows on from the one before.
            elapsed_ms = NOMINAL_INTERVAL_MS
        if elapsed_ms <= RESTART_AFTER_MS:
            self._update_noise(point_px - self._last_px)
            predicted = _predict(self._hypotheses, elapsed_ms / 1000)
            self._hypotheses = _correct(predicted, point_px, self._noise_px)
        else:
            self._hypotheses = _Hypotheses.fixating(point_px)
        self._last_ms = time_ms
        self._last_px = point_px
        return self._hypotheses.point_px

    def _update_noise(self, step_px: Array) -> None:
        """Creep toward the noise that the median step implies. Saccades barely move a median."""
        is_larger = np.abs(step_px) > MEDIAN_STEP * self._noise_px
        factors = np.where(is_larger, 1 + NOISE_RATE, 1 - NOISE_RATE)
        self._noise_px = np.maximum(self._noise_px * factors, MIN_NOISE_PX)


def _predict(hypotheses: _Hypotheses, seconds: float) -> _Hypotheses:
    """Add a new hypothesis for each kind of onset, at the end, and move all of them on in time."""
    new_states = np.zeros((len(ONSETS), 2, 2))
    new_states[:, 0] = hypotheses.point_px
    states = np.concatenate([hypotheses.states, new_states])
    covariances = np.concatenate([hypotheses.covariances, _ONSET_COVARIANCES])
    motion = np.array([[1, seconds], [0, 1]])
    return _Hypotheses(
        states=motion @ states,
        covariances=motion @ covariances @ motion.T + seconds * WANDER * (covariances > 0),
        probabilities=np.concatenate([hypotheses.probabilities, seconds * _ONSET_RATES_HZ]),
    )


def _correct(predicted: _Hypotheses, point_px: Array, noise_px: Array) -> _Hypotheses:
    """Weigh each hypothesis by how well it foresaw the sample, correct it, and keep the likeliest."""
    residuals_px = point_px - predicted.states[:, 0]
    position_variances = predicted.covariances[:, 0, 0]
    residual_variances = position_variances + 1
    squared_distances = ((residuals_px / noise_px) ** 2).sum(axis=1) / residual_variances
    likelihoods = (1 + squared_distances / DEGREES_OF_FREEDOM) ** (-DEGREES_OF_FREEDOM / 2 - 1) / residual_variances
    probabilities = predicted.probabilities * likelihoods

    # To an old hypothesis a far sample is an outlier, and counts as noisier. To a new one it is where the gaze now is.
    sample_variances = np.maximum((DEGREES_OF_FREEDOM + squared_distances) / (DEGREES_OF_FREEDOM + 2), 1)
    sample_variances[-len(ONSETS) :] = 1
    kalman_gains = predicted.covariances[:, :, :1] / (position_variances + sample_variances)[:, None, None]
    states = predicted.states + kalman_gains * residuals_px[:, None]
    covariances = predicted.covariances - kalman_gains * predicted.covariances[:, :1]

    kept = probabilities.argsort()[-MAX_HYPOTHESES:]
    return _Hypotheses(states[kept], covariances[kept], probabilities[kept] / probabilities[kept].sum())
