"""Fixations as they happen, by running the recordings' own detector over the last few seconds."""

from collections import deque
from typing import NamedTuple

import numpy as np

from app.analysis.fixations import MIN_FIXATION_MS, detect_fixations
from app.tracking.sample import GazeSample
from calibration.screen import Screen
from calibration.validation.quality import to_degrees

MEMORY_MS = 3000.0
"""Long enough for the detector to measure the noise."""
SAME_START_MS = MIN_FIXATION_MS
"""Later samples can move a fixation's start a little. No other fixation can start this soon after it."""
EDGE_MS = 300.0
"""A fixation that seems to start this near the oldest sample may have begun before it."""
NO_POINT = np.full(2, np.nan)


class LiveFixation(NamedTuple):
    """A fixation, as far as it has gone."""

    number: int
    """Counted from 1."""
    start_ms: float
    last_ms: float
    """The time of its latest sample."""


class LiveFixations:
    """Follows the latest fixation in a stream. One is known only once it has lasted the detector's minimum."""

    def __init__(self) -> None:
        self._samples: deque[GazeSample] = deque()
        self._latest: LiveFixation | None = None

    def add(self, sample: GazeSample) -> None:
        """Take the next sample."""
        self._samples.append(sample)
        while not 0 <= sample.time_ms - self._samples[0].time_ms <= MEMORY_MS:
            self._samples.popleft()

    def latest(self, screen: Screen, distance_mm: float) -> LiveFixation | None:
        """The fixation under way, or else the last one. It needs at least one sample."""
        times_ms = np.array([sample.time_ms for sample in self._samples], float)
        points_px = np.array([NO_POINT if sample.point_px is None else sample.raw_point_px for sample in self._samples])
        spans = detect_fixations(times_ms, to_degrees(points_px, screen, distance_mm))
        if len(spans):
            self._follow(times_ms[spans.first[-1]], times_ms[spans.after_last[-1] - 1], oldest_ms=times_ms[0])
        return self._latest

    def _follow(self, start_ms: float, last_ms: float, oldest_ms: float) -> None:
        known = self._latest
        if known is None:
            self._latest = LiveFixation(1, start_ms, last_ms)
            return
        is_cut_by_edge = known.start_ms < oldest_ms and start_ms < oldest_ms + EDGE_MS
        if start_ms < known.start_ms + SAME_START_MS or is_cut_by_edge:
            self._latest = known._replace(last_ms=max(known.last_ms, last_ms))
        else:
            self._latest = LiveFixation(known.number + 1, start_ms, last_ms)
