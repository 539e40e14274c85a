"""A viewing's fixations as numbered circles, and where its gaze is at a moment."""

from typing import NamedTuple

import numpy as np

from app.analysis.timed_points import TimedPoints
from app.analysis.viewings import Viewing
from models.geometry import Array

MAX_SCANPATH_FIXATIONS = 40
"""More would hide the picture, so only the first are drawn."""
MAX_DRAWN_DURATION_MS = 1500
"""A fixation's circle has an area in proportion to its duration, up to this."""
ROUNDING_MS = 1e-6
"""Rounding can end a sample this much before the next one starts."""


class Scanpath(NamedTuple):
    """Each array has an entry for each fixation."""

    participant: str
    numbers: Array
    """Its place in the whole viewing, from 1."""
    centres_px: Array
    """(fixations, 2), in the stimulus's own pixels."""
    radii: Array
    """As a multiple of that of a fixation that lasts a second."""


def trace_scanpath(viewing: Viewing, start_ms: float = 0.0, end_ms: float = np.inf) -> Scanpath:
    """The first of the fixations that were under way between two times."""
    fixations = viewing.fixations.started_by(end_ms)
    first = int(np.searchsorted(fixations.end_ms, start_ms, "right"))
    drawn = fixations[first : first + MAX_SCANPATH_FIXATIONS]
    return Scanpath(
        participant=viewing.participant,
        numbers=first + 1 + np.arange(len(drawn)),
        centres_px=drawn.points_px,
        radii=np.sqrt(np.minimum(drawn.duration_ms, MAX_DRAWN_DURATION_MS) / 1000),
    )


def gaze_at(samples: TimedPoints, time_ms: float) -> Array | None:
    """Where the gaze is (2,). It is None in a blink or a gap, and after the end."""
    latest = samples.start_ms.searchsorted(time_ms, "right") - 1
    if latest < 0 or time_ms >= samples.start_ms[latest] + samples.duration_ms[latest] + ROUNDING_MS:
        return None
    point_px = samples.points_px[latest]
    return point_px if np.isfinite(point_px[0]) else None
