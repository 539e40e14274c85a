"""Finds fixations with Olsson's filter ("Real-time and offline filters for eye tracking", KTH 2007).

The filter compares the mean gaze before each sample with the mean from that sample on,

    shift[i] = | mean(gaze[i : i + window]) − mean(gaze[i − window : i]) |

which noise moves far less than it moves a velocity, and takes the peaks of the shift for saccades. Here the threshold
also follows the recording's own noise, and there are rules for a fixation's edges. The steps are:

1. Measure the noise from the steps between samples, and set the threshold from it.
2. Split the samples into segments: at each peak of the shift that is over the threshold, at each leap from one
   sample to the next, and wherever a gap or lost gaze breaks the trace.
3. Mark the samples at which the eye is at rest: those near their segment's median and not part of a saccade.
4. Trim each segment so that it runs from its first sample at rest to its last.
5. Keep those that last long enough. They are the fixations.

A sample that only repeats the one before takes no part in these steps, and adds its time to that one's.

docs/accuracy.md gives the agreement with two coders, which benchmarks/fixations.py measures.
"""

from typing import NamedTuple

import numpy as np

from app.analysis.repeats import find_repeats
from app.analysis.spans import Spans
from app.analysis.timed_points import NO_POINTS, TimedPoints
from app.storage.gaps import durations_ms, follows_on
from app.storage.recording import Recording
from calibration.validation.quality import to_degrees
from models.geometry import Array

WINDOW_MS = 100.0
"""The length of each of the two means, which is three samples at a webcam's 30 Hz."""
MIN_INTERVAL_MS = 0.1
"""A floor on the usual interval, so that the window has a length even if most samples share their time."""

MEDIAN_STEP_SIGMAS = 0.954
"""The median absolute step between samples of Gaussian noise, in its standard deviations: 0.6745 × √2."""
THRESHOLD_SIGMAS = 2.8
"""The threshold, in standard deviations of the noise. The benchmark compares it with values from 2 to 4."""
MIN_THRESHOLD_DEG = 1.0
"""A floor on the threshold, so that in a very clean trace the smallest movements do not split a fixation."""

LEAP_THRESHOLDS = 2.0
"""A single step of more than this many thresholds starts a segment, even where the shift has no peak."""
MOVING_THRESHOLDS = 1.3
"""After a step of more than this many thresholds, the eye is not yet at rest."""
LARGE_SACCADE_DEG = 5.0
WOBBLE_MS = 40.0
"""The eye wobbles as it lands, so for this long after a leap of over `LARGE_SACCADE_DEG` it is not at rest."""
MIN_FIXATION_MS = 60.0
"""At 30 Hz, two samples can make a fixation and one cannot."""

Fixations = TimedPoints
"""A fixation's point is the median of its unfiltered samples."""


class _Trace(NamedTuple):
    """The samples as the steps use them. Each array has a row for each sample."""

    times_ms: Array
    durations_ms: Array
    has_gaze: Array
    points_deg: Array
    """(samples, 2): zero where there is no gaze, so that sums can run through."""
    is_joined: Array
    """Whether this sample and the one before both have gaze, with no gap between them."""
    steps_deg: Array
    """(samples, 2): from the sample before. It means nothing where the two are not joined."""
    step_lengths_deg: Array
    """Zero where the two are not joined."""


def find_fixations(recording: Recording) -> Fixations:
    """The fixations in a recording's unfiltered gaze, in screen pixels. A folder of stills has none."""
    info = recording.info
    if info.clock == "nominal":
        return NO_POINTS
    times_ms = recording.times_ms
    points_deg = to_degrees(recording.raw_points_px, info.screen, info.validation.distance_mm)
    spans = detect_fixations(times_ms, points_deg, is_repeat=find_repeats(recording))
    return Fixations(
        start_ms=times_ms[spans.first],
        duration_ms=spans.duration_ms(times_ms, durations_ms(times_ms)),
        points_px=spans.medians(recording.raw_points_px),
    )


def detect_fixations(
    times_ms: Array, points_deg: Array, threshold_sigmas: float = THRESHOLD_SIGMAS, is_repeat: Array | None = None
) -> Spans:
    """Which samples make up each fixation. No fixation spans a gap or lost gaze.

    `times_ms` (samples,) must be in order. `points_deg` (samples, 2) are NaN where there is no gaze.
    `is_repeat` (samples,) marks any that are copies of the one before.
    """
    trace = _prepare(times_ms, points_deg)
    if is_repeat is None or not is_repeat.any():
        return _detect(trace, threshold_sigmas)
    fresh = np.flatnonzero(~is_repeat)
    fresh_trace = _Trace(*(values[fresh] for values in trace))
    spans = _detect(fresh_trace._replace(durations_ms=np.add.reduceat(trace.durations_ms, fresh)), threshold_sigmas)
    starts = np.append(fresh, len(times_ms))
    return Spans(first=starts[spans.first], after_last=starts[spans.after_last])


def _detect(trace: _Trace, threshold_sigmas: float) -> Spans:
    if not trace.is_joined.any():
        return Spans(first=np.empty(0, int), after_last=np.empty(0, int))
    threshold_deg = max(threshold_sigmas * _noise_deg(trace), MIN_THRESHOLD_DEG)  # Step 1
    starts_segment = _find_segment_starts(trace, threshold_deg)  # Step 2
    is_at_rest = _find_samples_at_rest(trace, starts_segment, threshold_deg)  # Step 3
    candidates = _trim_segments(starts_segment, is_at_rest)  # Step 4
    is_long_enough = candidates.duration_ms(trace.times_ms, trace.durations_ms) >= MIN_FIXATION_MS  # Step 5
    return candidates.select(is_long_enough)


def _prepare(times_ms: Array, points_deg: Array) -> _Trace:
    has_gaze = np.isfinite(points_deg[:, 0]) & np.isfinite(points_deg[:, 1])
    is_joined = np.zeros_like(has_gaze)
    is_joined[1:] = has_gaze[1:] & has_gaze[:-1] & follows_on(times_ms)
    known_deg = np.where(has_gaze[:, None], points_deg, 0)
    steps_deg = np.diff(known_deg, axis=0, prepend=known_deg[:1])
    return _Trace(
        times_ms=times_ms,
        durations_ms=durations_ms(times_ms),
        has_gaze=has_gaze,
        points_deg=known_deg,
        is_joined=is_joined,
        steps_deg=steps_deg,
        step_lengths_deg=np.where(is_joined, _lengths(steps_deg), 0),
    )


def _noise_deg(trace: _Trace) -> float:
    """The noise's standard deviation, as the root mean square over the two axes.

    It comes from the median step, which saccades hardly move since they are a small share of the steps.
    """
    across_deg, down_deg = np.median(np.abs(trace.steps_deg.compress(trace.is_joined, axis=0)), axis=0)
    return np.hypot(across_deg, down_deg) / np.sqrt(2) / MEDIAN_STEP_SIGMAS


def _find_segment_starts(trace: _Trace, threshold_deg: float) -> Array:
    """Whether each sample (samples,) is the first of a segment. A sample with no gaze is a segment of its own."""
    shift_deg = _shift_deg(trace)
    previous_shift_deg = np.append(0, shift_deg[:-1])
    next_shift_deg = np.append(shift_deg[1:], 0)
    is_peak = (shift_deg > previous_shift_deg) & (shift_deg >= next_shift_deg)
    is_leap = trace.step_lengths_deg > LEAP_THRESHOLDS * threshold_deg
    return (is_peak & (shift_deg > threshold_deg)) | is_leap | ~trace.is_joined


def _shift_deg(trace: _Trace) -> Array:
    """Olsson's shift at each sample (samples,), or zero where the sample is not joined to the one before.

    A window stops short at either end of its run of joined samples, so that no mean reaches over a break.
    """
    usual_interval_ms = max(float(np.median(trace.durations_ms)), MIN_INTERVAL_MS)
    window = max(round(WINDOW_MS / usual_interval_ms), 1)

    runs, run_of_sample = _split(~trace.is_joined)
    here = np.arange(len(trace.times_ms))
    window_start = np.maximum(here - window, runs.first[run_of_sample])
    window_stop = np.minimum(here + window, runs.after_last[run_of_sample])

    sums_deg = np.vstack([np.zeros(2), trace.points_deg.cumsum(axis=0)])  # Row i sums the samples before the i-th.

    def mean_deg(start: Array, stop: Array) -> Array:
        counts = np.maximum(stop - start, 1)  # A run's first sample has none before it.
        return (sums_deg.take(stop, axis=0) - sums_deg.take(start, axis=0)) / counts[:, None]

    shift_deg = _lengths(mean_deg(here, window_stop) - mean_deg(window_start, here))
    return np.where(trace.is_joined, shift_deg, 0)


def _find_samples_at_rest(trace: _Trace, starts_segment: Array, threshold_deg: float) -> Array:
    """Whether each sample (samples,) has gaze within a threshold of its segment's median, and is in no saccade."""
    segments, segment_of_sample = _split(starts_segment)
    medians_deg = segments.medians(trace.points_deg)
    is_near = _lengths(trace.points_deg - medians_deg.take(segment_of_sample, axis=0)) < threshold_deg
    return trace.has_gaze & is_near & ~_is_in_saccade(trace, starts_segment, threshold_deg)


def _is_in_saccade(trace: _Trace, starts_segment: Array, threshold_deg: float) -> Array:
    """Whether each sample (samples,) is where a saccade lands, is still moving fast, or is in the wobble after.

    Every segment's first sample counts as a landing, also after a blink or a gap, except at the start of the trace.
    """
    is_landing = starts_segment & (trace.times_ms > trace.times_ms[0])
    is_moving = trace.step_lengths_deg > MOVING_THRESHOLDS * threshold_deg
    is_large_leap = trace.step_lengths_deg > max(LARGE_SACCADE_DEG, LEAP_THRESHOLDS * threshold_deg)
    latest_large_leap_ms = np.maximum.accumulate(np.where(is_large_leap, trace.times_ms, -np.inf))
    is_wobbling = trace.times_ms - latest_large_leap_ms <= WOBBLE_MS
    return is_landing | is_moving | is_wobbling


def _trim_segments(starts_segment: Array, is_at_rest: Array) -> Spans:
    """Each segment from its first sample at rest to its last, with all between. One with none at rest is dropped."""
    segment_of_sample = np.cumsum(starts_segment)
    resting = np.flatnonzero(is_at_rest)
    _, first_resting, counts = np.unique(segment_of_sample[resting], return_index=True, return_counts=True)
    last_resting = first_resting + counts - 1
    return Spans(first=resting[first_resting], after_last=resting[last_resting] + 1)


def _split(is_start: Array) -> tuple[Spans, Array]:
    """Cut the samples before each one that `is_start`. Gives the spans, and which span (samples,) each sample is in."""
    first = np.flatnonzero(is_start)
    after_last = np.append(first[1:], len(is_start))
    return Spans(first, after_last), np.cumsum(is_start) - 1


def _lengths(vectors: Array) -> Array:
    return np.hypot(vectors[:, 0], vectors[:, 1])
