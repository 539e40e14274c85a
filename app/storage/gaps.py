"""What a gap in a recording is, for the log of events and for every analysis alike."""

import numpy as np

from app.sources.frame import NOMINAL_INTERVAL_MS
from models.geometry import Array

MIN_GAP_MS = 250.0
MIN_GAP_INTERVALS = 3.0
"""An interval between samples is a gap, and not a long look, if it exceeds `MIN_GAP_MS` and this many usual ones."""


def gap_threshold_ms(usual_interval_ms: float) -> float:
    """The longest interval that is not yet a gap."""
    return max(MIN_GAP_MS, MIN_GAP_INTERVALS * usual_interval_ms)


def durations_ms(times_ms: Array) -> Array:
    """How long each sample lasts: until the next, or one usual interval before a gap and at the end."""
    if len(times_ms) < 2:
        return np.full(len(times_ms), NOMINAL_INTERVAL_MS)
    intervals_ms = np.diff(times_ms)
    usual_ms = float(np.median(intervals_ms))
    is_gap = intervals_ms > gap_threshold_ms(usual_ms)
    return np.append(np.where(is_gap, usual_ms, intervals_ms), usual_ms)


def follows_on(times_ms: Array) -> Array:
    """For each sample but the first, whether no gap lies before it."""
    return durations_ms(times_ms)[:-1] >= np.diff(times_ms)
