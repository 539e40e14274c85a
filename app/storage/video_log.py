"""A recording's video_frames.csv: when each frame of a video stimulus was drawn."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.storage.table_reader import read_columns
from models.geometry import Array


class DrawnFrame(NamedTuple):
    """A row of the file. A frame that came too late to be drawn has none."""

    time_ms: float
    trial: int
    video_frame: int
    """Counted from 0."""
    video_ms: float
    """Its own time in the video."""


class VideoLog:
    """The file, which is read when it is first needed. A recording that showed no video has none."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def on_screen(self, trial: int, times_ms: Array) -> Array:
        """The frame of a trial's video that had last been drawn at each of some times, or NaN if none had."""
        if self._columns is None:
            return np.full(len(times_ms), np.nan)
        is_own = self._columns["trial"] == trial
        frames = np.append(np.nan, self._columns["video_frame"][is_own])
        return frames[np.searchsorted(self._columns["time_ms"][is_own], times_ms, "right")]

    @cached_property
    def _columns(self) -> dict[str, Array] | None:
        """A last line that a crash has torn is left out."""
        return read_columns(self._path, DrawnFrame._fields, cut_off=True).numbers if self._path.exists() else None
