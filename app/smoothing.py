"""A filter that holds still in fixations and does not lag saccades.

Its output is the mean since the gaze last changed, and a change is a split of the recent samples
whose two means differ by more than the measured noise explains.
"""

from collections import deque

import numpy as np

from models.geometry import Array

LONGEST_MS = 600.0
LONGEST_GAP_MS = 300.0
CHANGE = 4.0
LEAP = 8.0
"""In standard errors. One sample alone must leap this far to be believed; otherwise the next must agree."""
NOISE_RATE = 0.03
FIRST_NOISE_PX = 15.0


class FixationFilter:
    def __init__(self) -> None:
        self._times_ms: deque[float] = deque()
        self._points = np.empty((0, 2))
        self._noise_px = np.full(2, FIRST_NOISE_PX)

    def update(self, time_ms: float, point_px: Array) -> Array:
        if self._times_ms and time_ms - self._times_ms[-1] > LONGEST_GAP_MS:
            self._times_ms.clear()
        if self._times_ms:
            # Steps toward the median of the differences, which saccades barely move. It is 0.95 of the deviation.
            larger = np.abs(point_px - self._points[-1]) > 0.95 * self._noise_px
            self._noise_px = np.maximum(self._noise_px * np.where(larger, 1 + NOISE_RATE, 1 - NOISE_RATE), 0.1)
        self._times_ms.append(time_ms)
        while time_ms - self._times_ms[0] > LONGEST_MS:
            self._times_ms.popleft()
        self._points = np.vstack([self._points, point_px])[-len(self._times_ms) :]
        start = self._last_change()
        for _ in range(start):
            self._times_ms.popleft()
        self._points = self._points[start:]
        return self._points.mean(axis=0)

    def _last_change(self) -> int:
        count = len(self._points)
        if count < 2:
            return 0
        before = np.arange(1, count)
        drift = np.cumsum(self._points - self._points.mean(axis=0), axis=0)[:-1] / self._noise_px
        scores = np.sqrt((drift**2).sum(axis=1) * count / (before * (count - before)))
        if scores[-1] > LEAP:
            return count - 1
        scores[-1] = 0
        return int(before[scores.argmax()]) if scores.max() > CHANGE else 0
