"""Fixations by Olsson's filter ("Real-time and offline filters for eye tracking", KTH 2007), and blinks.

It compares the mean gaze before each sample with the mean after, which noise moves far less than it moves a
velocity. Here its thresholds also follow the recording's own noise, and a leap between two samples always splits.
"""

import numpy as np

from app.storage.gaps import durations_ms, follows_on
from app.storage.recording import Recording
from calibration.validation.quality import to_degrees
from models.geometry import Array

WINDOW_MS = 100.0
MIN_MS = 60.0
MIN_BLINK_MS = 50.0
"""The first frame of a glance down is marked as a blink too."""
DEVIATIONS = 2.8
"""The threshold, in standard deviations of the noise."""
MIN_THRESHOLD_DEG = 1.0
MOVING = 1.3
"""A step this many thresholds long is not yet at rest."""
LARGE_SACCADE_DEG, WOBBLE_MS = 5.0, 40.0
MEDIAN_STEP = 0.954
"""Of Gaussian noise, in its standard deviations."""


def detect(times_ms: Array, points_deg: Array, deviations: float = DEVIATIONS) -> np.ndarray:
    """Each fixation's first sample and the one after its last, (n, 2). `points_deg` are NaN where there is no gaze."""
    valid = np.isfinite(points_deg).all(axis=1)
    joined = np.append(False, valid[1:] & valid[:-1] & follows_on(times_ms))
    if not joined.any():
        return np.empty((0, 2), int)
    steps = np.diff(points_deg, axis=0, prepend=points_deg[:1])
    noise_deg = np.hypot(*np.median(np.abs(steps[joined]), axis=0)) / np.sqrt(2) / MEDIAN_STEP
    threshold_deg = max(deviations * noise_deg, MIN_THRESHOLD_DEG)
    lasting_ms, places = durations_ms(times_ms), np.nan_to_num(points_deg)
    change = _change(places, joined, max(round(WINDOW_MS / max(float(np.median(lasting_ms)), 0.1)), 1))
    peaks = (change > threshold_deg) & (change > np.append(0, change[:-1])) & (change >= np.append(change[1:], 0))
    step_sizes = np.where(joined, np.hypot(*steps.T), 0)
    starts = ~joined | peaks | (step_sizes > 2 * threshold_deg)
    segments = np.cumsum(starts) - 1
    centres = medians(places, np.flatnonzero(starts), np.append(np.flatnonzero(starts)[1:], len(starts)))
    # A saccade takes the sample that ends it, any that still move fast or lie far out, and if large a wobble after.
    moving = (starts & (times_ms > times_ms[0])) | (step_sizes > MOVING * threshold_deg)
    leaps_ms = np.maximum.accumulate(
        np.where(step_sizes > max(LARGE_SACCADE_DEG, 2 * threshold_deg), times_ms, -np.inf)
    )
    near = np.hypot(*(places - centres[segments]).T) < threshold_deg
    inside = np.flatnonzero(valid & near & ~moving & (times_ms - leaps_ms > WOBBLE_MS))
    _, firsts, counts = np.unique(segments[inside], return_index=True, return_counts=True)
    first, last = inside[firsts], inside[firsts + counts - 1]
    return np.column_stack([first, last + 1])[times_ms[last] + lasting_ms[last] - times_ms[first] >= MIN_MS]


def find_fixations(recording: Recording) -> Array:
    """Rows of start and duration in milliseconds, and the median of the unfiltered points. Stills have none."""
    info, raw_px = recording.info, recording.raw_points_px
    if info.clock == "nominal":
        return np.empty((0, 4))
    spans = detect(recording.times_ms, to_degrees(raw_px, info.screen, info.validation.distance_mm))
    return np.hstack([_timed(recording.times_ms, *spans.T), medians(raw_px, *spans.T)])


def find_blinks(recording: Recording) -> Array:
    """Rows of start and duration in milliseconds."""
    shut = recording.blinking
    continued = np.append(False, shut[1:] & shut[:-1] & follows_on(recording.times_ms))[: len(shut)]
    starts, lasts = np.flatnonzero(shut & ~continued), np.flatnonzero(shut & ~np.append(continued[1:], False))
    runs = _timed(recording.times_ms, starts, lasts + 1)
    return runs[runs[:, 1] >= MIN_BLINK_MS]


def medians(points: Array, starts: np.ndarray, ends: np.ndarray) -> Array:
    """Of each span of `points` (n, 2)."""
    counts = ends - starts
    offsets, spans = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    members = points[np.arange(len(spans)) + (starts - offsets)[spans]]
    ordered = np.column_stack([axis[np.lexsort((axis, spans))] for axis in members.T])
    return (ordered[offsets + (counts - 1) // 2] + ordered[offsets + counts // 2]) / 2


def _change(points: Array, joined: np.ndarray, window: int) -> Array:
    """The distance between the means of the samples before each and from each on, within an unbroken run."""
    at, breaks = np.arange(len(points)), np.flatnonzero(~joined)
    run, totals = np.cumsum(~joined) - 1, np.vstack([np.zeros(2), points.cumsum(axis=0)])
    first, end = np.maximum(at - window, breaks[run]), np.minimum(at + window, np.append(breaks[1:], len(at))[run])
    before = (totals[at] - totals[first]) / np.maximum(at - first, 1)[:, None]
    return np.hypot(*((totals[end] - totals[at]) / (end - at)[:, None] - before).T) * joined


def _timed(times_ms: Array, starts: np.ndarray, ends: np.ndarray) -> Array:
    return np.column_stack([times_ms[starts], (times_ms + durations_ms(times_ms))[ends - 1] - times_ms[starts]])
