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
PIECE_SAMPLES = 1000
LEAD_IN_SAMPLES = 200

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

_IDENTITY = np.eye(2)
_VELOCITY_INTO_POSITION = np.array([[0.0, 1.0], [0.0, 0.0]])
_ONSET_RATES_HZ = np.array([onset.rate_hz for onset in ONSETS])
_ONSET_COVARIANCES = np.array([np.diag([onset.position_spread, onset.velocity_spread_per_s]) ** 2 for onset in ONSETS])


class _Hypotheses(NamedTuple):
    """Those of several streams of samples, which are filtered side by side."""

    states: Array
    """(streams, hypotheses, position and velocity, 2 axes), in pixels and seconds."""
    covariances: Array
    """(streams, hypotheses, 2, 2), between position and velocity."""
    probabilities: Array
    """(streams, hypotheses)"""

    @classmethod
    def fixating(cls, points_px: Array) -> _Hypotheses:
        """For each stream, certainty that the gaze rests at a first sample (streams, 2)."""
        shape = len(points_px), MAX_HYPOTHESES
        hypotheses = cls(np.zeros((*shape, 2, 2)), np.zeros((*shape, 2, 2)), np.zeros(shape))
        hypotheses.states[:, :, 0] = points_px[:, None]
        hypotheses.covariances[:, :, 0, 0] = 1
        hypotheses.probabilities[:, 0] = 1
        return hypotheses

    @property
    def points_px(self) -> Array:
        return (self.probabilities[:, None] @ self.states[:, :, 0])[:, 0]


class GazeFilter:
    """Smooths the points of one stream of samples, or of several in step."""

    def __init__(self, streams: int = 1) -> None:
        self._noises_px = np.full((streams, 2), FIRST_NOISE_PX)
        self._last_ms: Array = np.full(streams, -np.inf)
        self._last_px: Array = np.zeros((streams, 2))
        self._hypotheses = _Hypotheses.fixating(self._last_px)

    def update(self, time_ms: float, point_px: Array) -> Array:
        """The filtered point (2,) for a lone stream's next raw one."""
        return self.update_all(np.array([time_ms]), point_px[None])[0]

    def update_all(self, times_ms: Array, points_px: Array) -> Array:
        """The filtered points (streams, 2) for each stream's next raw one."""
        elapsed_ms = times_ms - self._last_ms
        restarts = elapsed_ms > RESTART_AFTER_MS
        # If time has not moved on, the clock is at fault, and the sample still follows on from the one before.
        elapsed_ms[restarts | (elapsed_ms <= 0)] = NOMINAL_INTERVAL_MS
        self._update_noises(points_px - self._last_px, restarts)
        predicted = _predict(self._hypotheses, elapsed_ms / 1000)
        self._hypotheses = _correct(predicted, points_px, self._noises_px)
        if restarts.any():
            for field, fresh in zip(self._hypotheses, _Hypotheses.fixating(points_px[restarts]), strict=True):
                field[restarts] = fresh
        self._last_ms = times_ms
        self._last_px = points_px
        return self._hypotheses.points_px

    def _update_noises(self, steps_px: Array, restarts: Array) -> None:
        """Creep toward the noise that the median step implies. Saccades barely move a median."""
        is_larger = np.abs(steps_px) > MEDIAN_STEP * self._noises_px
        factors = np.where(is_larger, 1 + NOISE_RATE, 1 - NOISE_RATE)
        factors[restarts] = 1
        self._noises_px = np.maximum(self._noises_px * factors, MIN_NOISE_PX)


def smooth_all(times_ms: Array, points_px: Array) -> Array:
    """A whole recording's points (samples, 2), filtered.

    It is cut into pieces that are filtered side by side, which is many times quicker. Each is led into by the end of
    the one before, so that its filter has settled.
    """
    count = len(times_ms)
    starts = np.arange(0, count, PIECE_SAMPLES)
    gaze_filter = GazeFilter(len(starts))
    smoothed_px = np.empty_like(points_px)
    for step in range(-LEAD_IN_SAMPLES if len(starts) > 1 else 0, min(PIECE_SAMPLES, count)):
        rows = starts + step
        is_real = (rows >= 0) & (rows < count)
        held_rows = rows.clip(0, count - 1)
        # Before the first sample, every step is a restart, which leaves that stream as good as new.
        step_times_ms = times_ms[held_rows] + np.minimum(rows, 0) * 2 * RESTART_AFTER_MS
        filtered_px = gaze_filter.update_all(step_times_ms, points_px[held_rows])
        if step >= 0:
            smoothed_px[rows[is_real]] = filtered_px[is_real]
    return smoothed_px


def _predict(hypotheses: _Hypotheses, seconds: Array) -> _Hypotheses:
    """Add a new hypothesis for each kind of onset, at the end, and move all of them on by `seconds` (streams,)."""
    streams = len(seconds)
    states = np.zeros((streams, MAX_HYPOTHESES + len(ONSETS), 2, 2))
    states[:, :MAX_HYPOTHESES] = hypotheses.states
    states[:, MAX_HYPOTHESES:, 0] = hypotheses.points_px[:, None]
    covariances = np.empty_like(states)
    covariances[:, :MAX_HYPOTHESES] = hypotheses.covariances
    covariances[:, MAX_HYPOTHESES:] = _ONSET_COVARIANCES

    each_seconds = seconds[:, None, None, None]
    motion = _IDENTITY + each_seconds * _VELOCITY_INTO_POSITION
    return _Hypotheses(
        states=motion @ states,
        covariances=motion @ covariances @ motion.mT + each_seconds * WANDER * (covariances > 0),
        probabilities=np.concatenate([hypotheses.probabilities, seconds[:, None] * _ONSET_RATES_HZ], axis=1),
    )


def _correct(predicted: _Hypotheses, points_px: Array, noises_px: Array) -> _Hypotheses:
    """Weigh each hypothesis by how well it foresaw the sample, correct it, and keep the likeliest."""
    residuals_px = points_px[:, None] - predicted.states[:, :, 0]
    position_variances = predicted.covariances[:, :, 0, 0]
    residual_variances = position_variances + 1
    squared_distances = ((residuals_px / noises_px[:, None]) ** 2).sum(axis=2) / residual_variances
    likelihoods = (1 + squared_distances / DEGREES_OF_FREEDOM) ** (-DEGREES_OF_FREEDOM / 2 - 1) / residual_variances
    probabilities = predicted.probabilities * likelihoods

    # To an old hypothesis a far sample is an outlier, and counts as noisier. To a new one it is where the gaze now is.
    sample_variances = np.maximum((DEGREES_OF_FREEDOM + squared_distances) / (DEGREES_OF_FREEDOM + 2), 1)
    sample_variances[:, MAX_HYPOTHESES:] = 1
    kalman_gains = predicted.covariances[..., :1] / (position_variances + sample_variances)[..., None, None]
    states = predicted.states + kalman_gains * residuals_px[:, :, None]
    covariances = predicted.covariances - kalman_gains * predicted.covariances[:, :, :1]

    each_stream = np.arange(len(points_px))[:, None]
    kept = each_stream, probabilities.argsort(axis=1)[:, -MAX_HYPOTHESES:]
    probabilities = probabilities[kept]
    return _Hypotheses(states[kept], covariances[kept], probabilities / probabilities.sum(axis=1, keepdims=True))
