"""The fixations with which a viewing begins before the eyes have answered its image."""

import math

from app.analysis.fixations import MIN_THRESHOLD_DEG, Fixations
from models.geometry import Array

MAX_BREAK_MS = 500.0
"""A blink can break a fixation for this long, after which it goes on in the same place."""
MIN_LATENCY_MS = 80.0
"""No saccade answers an image sooner."""


def count_left_over(fixations: Fixations, onset_ms: float, offset_ms: float, pixels_per_degree: Array) -> int:
    """How many of the fixations during a viewing, from its first on, only go on where the eyes already rested.

    They are the one that is under way at the onset, and any that follow in the place where the eyes last rested.
    """
    unprompted = fixations.started_by(onset_ms)
    is_resting_place_known = len(unprompted) > 0 and unprompted.last_end_ms > onset_ms - MAX_BREAK_MS
    if not is_resting_place_known:
        unprompted = fixations.started_by(onset_ms + MIN_LATENCY_MS)
    if not len(unprompted):
        return 0

    count = len(unprompted.during(onset_ms, offset_ms))
    resting_px = unprompted.points_px[-1]
    rested_until_ms = unprompted.last_end_ms
    later = fixations.started_before(offset_ms)[len(unprompted) :]
    for start_ms, duration_ms, point_px in zip(later.start_ms, later.duration_ms, later.points_px, strict=True):
        moved_deg = math.hypot(*(point_px - resting_px) / pixels_per_degree)
        if moved_deg > MIN_THRESHOLD_DEG or start_ms - rested_until_ms > MAX_BREAK_MS:
            break
        count += 1
        rested_until_ms = start_ms + duration_ms
    return count
