"""Points that each last for a while, which is what gaze samples and fixations both are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.storage.table_writer import Table
from models.geometry import Array

COLUMNS = "start_ms", "duration_ms", "x_px", "y_px"


@dataclass(frozen=True, eq=False)
class TimedPoints:
    """Where the gaze was, from when and for how long. The points are in order of time, and do not overlap."""

    start_ms: Array
    """(points,)"""
    duration_ms: Array
    """(points,)"""
    points_px: Array
    """(points, 2): NaN for a sample with no gaze."""

    def __len__(self) -> int:
        return len(self.start_ms)

    def __getitem__(self, rows: slice) -> TimedPoints:
        return TimedPoints(self.start_ms[rows], self.duration_ms[rows], self.points_px[rows])

    @property
    def end_ms(self) -> Array:
        """When each point ends (points,)."""
        return self.start_ms + self.duration_ms

    @property
    def last_end_ms(self) -> float:
        """When the last point ends. There must be one."""
        return self.start_ms[-1] + self.duration_ms[-1]

    @property
    def has_gaze(self) -> Array:
        """Whether each point is known (points,)."""
        return np.isfinite(self.points_px[:, 0])

    @cached_property
    def gaze_ms(self) -> float:
        """For how long in all there was gaze."""
        return float(self.duration_ms[self.has_gaze].sum())

    def started_before(self, time_ms: float) -> TimedPoints:
        """The points that start earlier than `time_ms`."""
        return self[: self.start_ms.searchsorted(time_ms, "left")]

    def started_by(self, time_ms: float) -> TimedPoints:
        """The points that start at `time_ms` or earlier."""
        return self[: self.start_ms.searchsorted(time_ms, "right")]

    def during(self, onset_ms: float, offset_ms: float) -> TimedPoints:
        """What lies between two times, counted from the first. A point that spans either time is cut there."""
        first = max(self.start_ms.searchsorted(onset_ms) - 1, 0)  # The point before the onset may last past it.
        nearby = slice(first, self.start_ms.searchsorted(offset_ms))
        starts_ms = self.start_ms[nearby]
        start_ms = np.maximum(starts_ms, onset_ms) - onset_ms
        duration_ms = np.minimum(starts_ms + self.duration_ms[nearby], offset_ms) - onset_ms - start_ms
        lasting = (duration_ms > 0).nonzero()[0]
        return TimedPoints(start_ms[lasting], duration_ms[lasting], self.points_px[nearby].take(lasting, axis=0))

    def table(self) -> Table:
        """A row for each point, to a tenth of a millisecond and of a pixel."""
        rows = np.column_stack([self.start_ms, self.duration_ms, self.points_px])
        return Table(COLUMNS, rows.round(1).tolist())


NO_POINTS = TimedPoints(np.empty(0), np.empty(0), np.empty((0, 2)))
