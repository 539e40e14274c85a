"""Gaze at a fixed rate, for tools that cannot take a camera's uneven times."""

import numpy as np

from app.storage.gaps import follows_on
from app.storage.recording import Recording
from models.errors import UserError
from models.geometry import Array

MAX_ROWS = 20_000_000


def resample(recording: Recording, interval_ms: float) -> Array:
    """Rows of time, unfiltered point and filtered point. Straight lines join samples, but never across missing gaze."""
    times_ms, values = recording.times_ms, np.hstack([recording.raw_points_px, recording.points_px])
    if len(times_ms) < 2:
        raise UserError(f"The recording {recording.folder} has too few samples to export.")
    if np.ptp(times_ms) / interval_ms > MAX_ROWS:
        raise UserError(f"The recording {recording.folder} would have more rows than the limit of {MAX_ROWS:,}.")
    grid_ms = np.arange(np.ceil(times_ms[0] / interval_ms), times_ms[-1] // interval_ms + 1) * interval_ms
    before = (np.searchsorted(times_ms, grid_ms, "right") - 1).clip(0, len(times_ms) - 2)
    shares = ((grid_ms - times_ms[before]) / np.maximum(np.diff(times_ms)[before], 1e-9))[:, None]
    between = values[before] + shares * (values[before + 1] - values[before])
    between[~follows_on(times_ms)[before]] = np.nan
    return np.column_stack(
        [grid_ms, np.select([shares == 0, shares == 1], [values[before], values[before + 1]], between).round(1)]
    )
