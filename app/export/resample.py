"""Gaze at a fixed rate, for tools that cannot take a camera's uneven times."""

from typing import NamedTuple

import numpy as np

from app.storage.gaps import follows_on
from app.storage.recording import Recording
from models.errors import UserError
from models.geometry import Array

MAX_ROWS = 20_000_000
MIN_INTERVAL_MS = 1e-9
"""Two samples may share a time, and their interval is divided by."""


class ResampledGaze(NamedTuple):
    """A recording's gaze at evenly spaced times, to a tenth of a pixel. It is NaN where there was none."""

    times_ms: Array
    """(rows,): every whole multiple of the interval from the first sample to the last. A lone sample keeps its time."""
    raw_points_px: Array
    """(rows, 2)"""
    filtered_points_px: Array
    """(rows, 2)"""


def resample(recording: Recording, rate_hz: float) -> ResampledGaze:
    """Join the samples with straight lines, but never across lost gaze or a gap, and read the lines at a fixed rate."""
    times_ms = recording.times_ms
    interval_ms = 1000 / rate_hz
    if len(times_ms) < 2:
        return ResampledGaze(times_ms, recording.raw_points_px, recording.points_px)
    if np.ptp(times_ms) / interval_ms > MAX_ROWS:
        raise UserError(f"The recording {recording.folder} would have more rows than the limit of {MAX_ROWS:,}.")

    first_tick = np.ceil(times_ms[0] / interval_ms)
    last_tick = times_ms[-1] // interval_ms
    grid_ms = np.arange(first_tick, last_tick + 1) * interval_ms

    # Each new time lies some share of the way from the sample before it to the sample after.
    before = (np.searchsorted(times_ms, grid_ms, "right") - 1).clip(0, len(times_ms) - 2)
    after = before + 1
    share = (grid_ms - times_ms[before]) / np.maximum(times_ms[after] - times_ms[before], MIN_INTERVAL_MS)
    is_in_gap = ~follows_on(times_ms)[before]

    def interpolate(points_px: Array) -> Array:
        between_px = points_px[before] + share[:, None] * (points_px[after] - points_px[before])
        between_px[is_in_gap] = np.nan
        # A time that falls on a sample takes its point, even beside a gap or lost gaze.
        between_px[share == 0] = points_px[before[share == 0]]
        between_px[share == 1] = points_px[after[share == 1]]
        return between_px.round(1)

    return ResampledGaze(grid_ms, interpolate(recording.raw_points_px), interpolate(recording.points_px))
