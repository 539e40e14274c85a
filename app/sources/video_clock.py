"""The times of a video's frames, which always advance even where its timestamps do not."""

from collections import deque
from statistics import fmean, median
from typing import NamedTuple

RESTART_MS = 250.0
"""Timestamps that fall this far behind have started again, as they do where two files were joined."""
RECENT_INTERVALS = 91
PAUSE_INTERVALS = 3.0
"""An interval this many times the median is a pause, and says nothing of the rate."""
MAX_HOLE_MS = 600_000.0
"""A longer leap across damage is a fault in the timestamps, and no measure of the frames that were lost."""


class _Stamp(NamedTuple):
    number: int
    ms: float


class VideoClock:
    """Gives each frame its own timestamp if that is later than the frame before, and otherwise goes by the rate."""

    def __init__(self, stated_interval_ms: float) -> None:
        self._stated_interval_ms = stated_interval_ms
        self._intervals_ms: deque[float] = deque(maxlen=RECENT_INTERVALS)
        self._last_stamp: _Stamp | None = None
        """The latest that differed from the one before it."""
        self._offset_ms = 0.0
        """Added to the timestamps, once they have started again."""
        self._last_ms = -stated_interval_ms

    def time_ms(self, number: int, stamp_ms: float | None) -> float:
        """The time of the next frame. One from a bare stream has no `stamp_ms`."""
        if stamp_ms is not None:
            self._follow(_Stamp(number, stamp_ms))
        if stamp_ms is not None and stamp_ms + self._offset_ms > self._last_ms:
            self._last_ms = stamp_ms + self._offset_ms
        else:
            self._last_ms += self._interval_ms
        return self._last_ms

    def frames_before(self, stamp_ms: float) -> int:
        """How many frames would lie between the last one and a timestamp, at the recent rate."""
        hole_ms = stamp_ms + self._offset_ms - self._last_ms
        return round(hole_ms / self._interval_ms) - 1 if 0 < hole_ms < MAX_HOLE_MS else 0

    def lost_times_ms(self, count: int, next_stamp_ms: float | None) -> list[float]:
        """The times of the next `count` frames, which are unreadable. They all fit in before the next timestamp."""
        interval_ms = self._interval_ms
        if next_stamp_ms is not None and next_stamp_ms + self._offset_ms > self._last_ms:
            interval_ms = min(interval_ms, (next_stamp_ms + self._offset_ms - self._last_ms) / (count + 1))
        times_ms = [self._last_ms + interval_ms * (place + 1) for place in range(count)]
        self._last_ms += interval_ms * count
        return times_ms

    @property
    def _interval_ms(self) -> float:
        """Many containers round times to the millisecond, so the median alone would be 1% out."""
        if not self._intervals_ms:
            return self._stated_interval_ms
        longest_ms = PAUSE_INTERVALS * median(self._intervals_ms)
        return fmean(each_ms for each_ms in self._intervals_ms if each_ms <= longest_ms)

    def _follow(self, stamp: _Stamp) -> None:
        """Measure the rate, and allow for timestamps that are running on from an earlier time."""
        last = self._last_stamp
        if last and stamp.ms == last.ms:
            return
        self._last_stamp = stamp
        if last is None or stamp.ms < last.ms:
            return
        self._intervals_ms.append((stamp.ms - last.ms) / (stamp.number - last.number))
        if stamp.ms + self._offset_ms < self._last_ms - RESTART_MS:
            self._offset_ms = self._last_ms + self._interval_ms - stamp.ms
