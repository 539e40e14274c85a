"""The edges of a blink. A lid that is still on its way looks just like a glance down."""

import math
from collections import deque
from statistics import median
from typing import NamedTuple

MEMORY_MS = 200.0
"""The usual opening is the median over this long."""
CLOSING_SHARE = 0.8
"""A lid that falls below this share of the usual opening, within `MAX_CLOSING_MS`, may be starting a blink."""
MAX_CLOSING_MS = 60.0
REOPENED_SHARE = 0.9
"""After a blink the lid is back at this share of the usual opening, or else after `MAX_REOPENING_MS`."""
MAX_REOPENING_MS = 250.0


class _Opening(NamedTuple):
    time_ms: float
    mm: float


class BlinkEdges:
    """Widens each run of shut eyes to the frames in which the lids are falling or rising."""

    def __init__(self) -> None:
        self._recent: deque[_Opening] = deque()
        self._last_shut_ms = -math.inf

    def update(self, time_ms: float, opening_mm: float, shut: bool) -> bool:
        """Whether this frame is part of a blink. A real glance down loses a frame or two at most."""
        if shut:
            self._last_shut_ms = time_ms
            return True
        opening = _Opening(time_ms, opening_mm)
        if self._recent:
            usual_mm = median(each.mm for each in self._recent)
            if self._has_just_fallen(opening, usual_mm):
                self._recent.append(opening)  # If the lid stays there, the next frame is a glance down.
                return True
            if self._is_still_rising(opening, usual_mm):
                return True
        self._recent.append(opening)
        while time_ms - self._recent[0].time_ms > MEMORY_MS:
            self._recent.popleft()
        return False

    def _has_just_fallen(self, opening: _Opening, usual_mm: float) -> bool:
        before = self._recent[-1]
        has_fallen = opening.mm < CLOSING_SHARE * usual_mm <= before.mm
        return has_fallen and opening.time_ms - before.time_ms < MAX_CLOSING_MS

    def _is_still_rising(self, opening: _Opening, usual_mm: float) -> bool:
        return opening.mm < REOPENED_SHARE * usual_mm and opening.time_ms - self._last_shut_ms < MAX_REOPENING_MS
