"""The edges of a blink. A lid that is still on its way looks just like a glance down."""

from collections import deque
from statistics import median

CLOSING_SHARE = 0.8
REOPENED_SHARE = 0.9
"""Of the opening just before."""
MEMORY_MS = 200.0
MAX_CLOSING_MS = 60.0
MAX_REOPENING_MS = 250.0


class BlinkEdges:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, float]] = deque()
        self._shut_ms = -float("inf")

    def update(self, time_ms: float, opening_mm: float, shut: bool) -> bool:
        """Whether this frame is part of a blink. A real glance down loses a frame or two at most."""
        if shut:
            self._shut_ms = time_ms
            return True
        if self._recent:
            share = opening_mm / median(opening for _, opening in self._recent)
            if share < CLOSING_SHARE and time_ms - self._recent[-1][0] < MAX_CLOSING_MS and self._was_open():
                self._recent.append((time_ms, opening_mm))
                return True
            if share < REOPENED_SHARE and time_ms - self._shut_ms < MAX_REOPENING_MS:
                return True
        self._recent.append((time_ms, opening_mm))
        while time_ms - self._recent[0][0] > MEMORY_MS:
            self._recent.popleft()
        return False

    def _was_open(self) -> bool:
        return self._recent[-1][1] >= CLOSING_SHARE * median(opening for _, opening in self._recent)
