"""Blinks in a run of frames: their edges, which look like a glance down, and those that a poor picture hides."""

import math
from collections import deque
from statistics import median
from typing import NamedTuple

MEMORY_MS = 200.0
"""The usual opening is the median over this long."""
CLOSING_SHARE = 0.8
"""A lid that falls below this share of the usual opening, within `MAX_CLOSING_MS`, may be starting a blink."""
MAX_CLOSING_MS = 60.0
DIP_SHARE = 0.85
DIP_SHARE_OF_NARROWEST = 0.9
"""In a dim or compressed picture, shut eyes seem half open. So eyes also count as shut when they drop below both these
shares: of the usual opening, and of the narrowest with which the person looked at any target."""
REOPENED_SHARE = 0.9
REOPENED_SHARE_OF_FALL = 0.8
"""After a blink the lid is back once it has regained these shares of the usual opening and of its own fall."""
MAX_REOPENING_MS = 250.0
"""A lid that is not back by then has stayed down, in a glance or a smile."""


class _Opening(NamedTuple):
    time_ms: float
    mm: float


class BlinkDetector:
    """Follows one person's lids, given the narrowest opening with which they looked at a target."""

    def __init__(self, narrowest_mm: float) -> None:
        self._narrowest_mm = narrowest_mm
        self._recent: deque[_Opening] = deque()
        self._last_shut_ms = -math.inf
        self._lowest_mm = math.inf
        """Since the eyes were last open."""

    def update(self, time_ms: float, opening_mm: float, shut: bool) -> bool:
        """Whether this frame is part of a blink. A real glance down the screen loses a frame or two at most."""
        self._lowest_mm = min(self._lowest_mm, opening_mm)
        if shut:
            self._last_shut_ms = time_ms
            return True
        opening = _Opening(time_ms, opening_mm)
        if self._recent:
            usual_mm = median(each.mm for each in self._recent)
            if self._has_just_dipped(opening, usual_mm):
                self._last_shut_ms = time_ms
                return True
            if self._has_just_fallen(opening, usual_mm):
                self._recent.append(opening)  # If the lid stays there, the next frame is a glance down.
                return True
            if self._is_still_rising(opening, usual_mm):
                return True
        self._lowest_mm = math.inf
        self._recent.append(opening)
        while time_ms - self._recent[0].time_ms > MEMORY_MS:
            self._recent.popleft()
        return False

    @property
    def _has_reopened(self) -> bool:
        return self._recent[-1].time_ms > self._last_shut_ms

    def _has_just_dipped(self, opening: _Opening, usual_mm: float) -> bool:
        """Only a dip's first frame counts, so that eyes which stay narrow are soon tracked again."""
        dipped_mm = min(DIP_SHARE * usual_mm, DIP_SHARE_OF_NARROWEST * self._narrowest_mm)
        return self._has_reopened and opening.mm < dipped_mm

    def _has_just_fallen(self, opening: _Opening, usual_mm: float) -> bool:
        before = self._recent[-1]
        has_fallen = opening.mm < CLOSING_SHARE * usual_mm <= before.mm
        return has_fallen and opening.time_ms - before.time_ms < MAX_CLOSING_MS

    def _is_still_rising(self, opening: _Opening, usual_mm: float) -> bool:
        if self._has_reopened or opening.time_ms - self._last_shut_ms >= MAX_REOPENING_MS:
            return False
        fall_mm = usual_mm - self._lowest_mm
        return opening.mm < max(REOPENED_SHARE * usual_mm, self._lowest_mm + REOPENED_SHARE_OF_FALL * fall_mm)
