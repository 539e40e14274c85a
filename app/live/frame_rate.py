"""How quickly frames are being tracked, and how many are missed."""

from collections import deque

from app.sources.frame import Frame

RATE_FRAMES = 30


class FrameCounter:
    """Counts the frames that a session is given."""

    def __init__(self) -> None:
        self.dropped = 0
        """Frames that the camera took and the tracker had no time for."""
        self._times_ms: deque[float] = deque(maxlen=RATE_FRAMES)
        self._last_number: int | None = None

    def count(self, frame: Frame) -> None:
        """Note that this frame was tracked."""
        if self._last_number is not None:
            self.dropped += frame.number - self._last_number - 1
        self._last_number = frame.number
        self._times_ms.append(frame.time_ms)

    @property
    def rate_hz(self) -> float:
        """The rate over about the last second. It needs at least one frame."""
        span_ms = self._times_ms[-1] - self._times_ms[0]
        return 1000 * (len(self._times_ms) - 1) / max(span_ms, 1)
