"""The line at the bottom of the window: the frame rate, the delay, the accuracy, and where the network runs."""

from collections import deque
from statistics import median

from PySide6.QtWidgets import QStatusBar

from app.live.events import FrameTracked
from app.live.state import SessionState
from app.sources.clock import now_ms
from app.ui.theme import every, label

REFRESH_MS = 500
LATENCY_FRAMES = 30


class StatusBar(QStatusBar):
    """It hears of every frame, and changes its text slowly enough to be read."""

    def __init__(self) -> None:
        super().__init__()
        self.last_frame: FrameTracked | None = None
        self._latencies_ms: deque[float] = deque(maxlen=LATENCY_FRAMES)
        self.accuracy = label()
        self.accuracy.setWordWrap(False)
        self.accuracy.setToolTip("The median error of the latest clicks and dots, each before it was learned from.")
        self.addPermanentWidget(self.accuracy)
        self.device = label()
        self.device.setWordWrap(False)
        self.addPermanentWidget(self.device)
        every(REFRESH_MS, self, self._refresh)

    def show_device(self, device: str) -> None:
        """Say where the network runs."""
        self.device.setText(f"Network on the {device}")

    def show_accuracy(self, state: SessionState) -> None:
        """Give the running accuracy, if there is one."""
        error = state.accuracy
        self.accuracy.setText(f"Accuracy now {error.deg:.1f}°, {error.px:.0f} px  ·" if error else "")

    def show_frame(self, event: FrameTracked) -> None:
        """Note a frame that has just reached the window."""
        self.last_frame = event
        self._latencies_ms.append(now_ms() - event.result.frame.time_ms)

    def show_no_frames(self) -> None:
        """Show no rate until frames come again."""
        self.last_frame = None

    def _refresh(self) -> None:
        frame = self.last_frame
        if frame is None:
            self.clearMessage()
            return
        latency_ms = median(self._latencies_ms)
        self.showMessage(f"{frame.rate_hz:.0f} Hz  ·  {latency_ms:.0f} ms from capture  ·  {frame.dropped} dropped")
