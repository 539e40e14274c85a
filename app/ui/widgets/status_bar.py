"""The line at the bottom of the window: the frame rate, the delay, the accuracy, and what does the tracking."""

from collections import deque
from statistics import median

from PySide6.QtWidgets import QStatusBar

from app.live.events import FrameTracked
from app.live.problem_report import Equipment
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
        self._camera_is_resting = False
        self._network_device = ""
        self._latencies_ms: deque[float] = deque(maxlen=LATENCY_FRAMES)
        self.accuracy = label()
        self.accuracy.setWordWrap(False)
        self.accuracy.setToolTip("The median error of the latest clicks and dots, each before it was learned from.")
        self.addPermanentWidget(self.accuracy)
        self.device = label()
        self.device.setWordWrap(False)
        self.device.setToolTip("Everything is worked out on this computer.")
        self.addPermanentWidget(self.device)
        self.badge = label("Simulated person", "badge")
        self.addPermanentWidget(self.badge)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(10, 0, 14, 0)
        every(REFRESH_MS, self, self._refresh)

    @property
    def equipment(self) -> Equipment:
        """What it shows of the camera and the network, for a report."""
        known = Equipment(self._network_device, is_simulated=not self.badge.isHidden())
        if self.last_frame is None:
            return known
        return known._replace(frame_size=self.last_frame.result.frame.size, rate_hz=self.last_frame.rate_hz)

    def show_device(self, device: str) -> None:
        """Say whether the processor or a graphics card does the tracking."""
        self._network_device = device
        self.device.setText(f"Tracking on this computer’s {device}")

    def show_state(self, state: SessionState) -> None:
        """Give the running accuracy if there is one, and no rate unless frames are coming."""
        self.badge.setVisible(state.is_simulated)
        self._camera_is_resting = state.camera_is_resting
        if state.camera is None or state.camera_problem or state.camera_is_resting:
            self.last_frame = None
        error = state.accuracy
        self.accuracy.setText(f"Accuracy now {error.deg:.1f}°, {error.px:.0f} px  ·" if error else "")

    def show_frame(self, event: FrameTracked) -> None:
        """Note a frame that has just reached the window."""
        self.last_frame = event
        self._latencies_ms.append(now_ms() - event.result.frame.time_ms)

    def _refresh(self) -> None:
        frame = self.last_frame
        if frame is None:
            self.showMessage("The camera is off" if self._camera_is_resting else "")
            return
        latency_ms = median(self._latencies_ms)
        self.showMessage(f"{frame.rate_hz:.0f} Hz  ·  {latency_ms:.0f} ms from capture  ·  {frame.dropped} dropped")
