"""The small bar that stands in for the window while the desktop is recorded."""

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QScreen
from PySide6.QtWidgets import QHBoxLayout

from app.live.state import URGENT_REASONS, SessionState
from app.sources.clock import now_ms
from app.ui.screen.screenshots import Screenshots
from app.ui.screen.surface import Surface
from app.ui.theme import STYLE, button, describe_elapsed, label, stack

TICK_MS = 1000
MARGIN = 10
BOLD_ALLOWANCE = 20
"""Qt sizes a button before the style sheet has made its type bold."""


class DesktopBar(Surface):
    """Shows the time, with buttons to check, mark and stop. If the plan says so, it also takes the screenshots."""

    screenshot_taken = Signal(float, bytes)

    def __init__(self) -> None:
        super().__init__(Qt.WindowType.Tool | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle("Gaze Tracker")
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setStyleSheet(STYLE)
        self.status = label(role="step")
        self.check = button("Quick check (Q)")
        self.check.setShortcut("Q")
        self.mark = button("Mark (M)")
        self.mark.setShortcut("M")
        self.stop = button("Stop (Esc)", primary=True)
        self.stop.setShortcut("Esc")
        row = stack(QHBoxLayout(self), self.status, self.check, self.mark, self.stop)
        row.setContentsMargins(4, 4, 4, 4)
        self.stop.setMinimumWidth(self.stop.sizeHint().width() + BOLD_ALLOWANCE)
        self._state = SessionState()
        self._screenshots: Screenshots | None = None
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def show_state(self, state: SessionState) -> None:
        """Follow the session, until its recording ends."""
        self._state = state
        if state.recording is None:
            self._timer.stop()
        self._show_status()

    def open_on(self, monitor: QScreen) -> None:
        recording = self._state.recording
        self._screenshots = Screenshots(monitor) if recording and recording.plan.screenshots else None
        self._timer.start()
        super().open_on(monitor)
        self.activateWindow()

    def place_on(self, monitor: QScreen) -> None:
        """Move to the monitor's top right corner."""
        self.move(monitor.availableGeometry().topRight() + QPoint(-self.width() - MARGIN, MARGIN))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.stop.click()

    def _tick(self) -> None:
        self._show_status()
        if self._screenshots and not self._state.prompt:
            time_ms = now_ms()
            jpeg = self._screenshots.take_if_changed()
            if jpeg:
                self.screenshot_taken.emit(time_ms, jpeg)

    def _show_status(self) -> None:
        recording = self._state.recording
        if recording is None:
            return
        status = f"● {describe_elapsed(recording.started_ms)}"
        if recording.plan.screenshots:
            status += ", keeping screenshots"
        if self._state.check_reason in URGENT_REASONS:
            status += ", a check would help"
        self.status.setText("No picture from the camera" if self._state.camera_problem else status)
        right = self.geometry().right()
        self.adjustSize()
        self.move(self.x() + right - self.geometry().right(), self.y())  # It grows away from the monitor's edge.
