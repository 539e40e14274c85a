"""A filter that holds still in fixations, and lags neither saccades nor pursuit.

It keeps a Kalman filter for each hypothesis of the form "a fixation, or a pursuit, began at that sample", and gives
their mean by probability. Distances are in units of the measured noise.
"""

import numpy as np

from models.geometry import Array

MAX_GAP_MS = 300.0
NOISE_RATE = 0.03
FIRST_NOISE_PX = 15.0
TAILS = 3.0
"""The noise's degrees of freedom, as Student's t."""
HYPOTHESES = 16
BIRTHS_HZ = np.array([0.5, 0.25, 0.05])
BIRTH_COVARIANCES = np.array([np.diag(spreads) ** 2 for spreads in ((15.0, 0), (3.0, 0), (0.7, 20))])
"""Of position and velocity: after a large saccade, after a small one, and as a pursuit starts."""
WANDER = np.diag([0.1, 100.0])
"""Variance gained in a second. A fixation's velocity stays zero."""


class FixationFilter:
    def __init__(self) -> None:
        self._last: tuple[float, Array] | None = None
        self._noise_px = np.full(2, FIRST_NOISE_PX)

    def update(self, time_ms: float, point_px: Array) -> Array:
        last, self._last = self._last, (time_ms, point_px)
        if last is None or not 0 < time_ms - last[0] <= MAX_GAP_MS:
            self._states = np.array([[point_px, (0, 0)]], float)  # (hypotheses, position and velocity, axes)
            self._covariances, self._chances = np.diag([1.0, 0])[None], np.ones(1)
        else:
            # Steps toward the median of the differences, which saccades barely move. It is 0.95 of the deviation.
            larger = np.abs(point_px - last[1]) > 0.95 * self._noise_px
            self._noise_px = np.maximum(self._noise_px * np.where(larger, 1 + NOISE_RATE, 1 - NOISE_RATE), 0.1)
            self._correct(point_px, *self._predict((time_ms - last[0]) / 1000))
        return self._chances @ self._states[:, 0]

    def _predict(self, seconds: float) -> tuple[Array, Array, Array]:
        born = np.zeros((len(BIRTHS_HZ), 2, 2))
        born[:, 0] = self._chances @ self._states[:, 0]
        motion, covariances = np.array([[1, seconds], [0, 1]]), np.concatenate([self._covariances, BIRTH_COVARIANCES])
        return (
            motion @ np.concatenate([self._states, born]),
            motion @ covariances @ motion.T + seconds * WANDER * (covariances > 0),
            np.concatenate([self._chances, seconds * BIRTHS_HZ]),
        )

    def _correct(self, point_px: Array, states: Array, covariances: Array, chances: Array) -> None:
        misses_px, variances = point_px - states[:, 0], covariances[:, 0, 0]
        surprises = ((misses_px / self._noise_px) ** 2).sum(axis=1) / (variances + 1)
        chances *= (1 + surprises / TAILS) ** (-TAILS / 2 - 1) / (variances + 1)
        # To an old hypothesis a far sample is an outlier. To a new one it is where the gaze now is.
        noises = np.maximum((TAILS + surprises) / (TAILS + 2), 1)
        noises[-len(BIRTHS_HZ) :] = 1
        gains, kept = covariances[:, :, :1] / (variances + noises)[:, None, None], chances.argsort()[-HYPOTHESES:]
        self._states = (states + gains * misses_px[:, None])[kept]
        self._covariances = (covariances - gains * covariances[:, :1])[kept]
        self._chances = chances[kept] / chances[kept].sum()
