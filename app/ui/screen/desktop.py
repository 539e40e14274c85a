"""The small bar that stands in for the window during a task on the desktop."""

from PySide6.QtCore import QMargins, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QCursor, QScreen
from PySide6.QtWidgets import QHBoxLayout

from app.live.state import URGENT_REASONS, SessionState
from app.ui.screen.surface import Surface
from app.ui.theme import STYLE, button, describe_elapsed, label, recording_dot, stack

TICK_MS = 100
MARGIN = 10
BOLD_ALLOWANCE = 20
"""Qt sizes a button before the style sheet has made its type bold."""
CALLING_EDGE = 4
"""The pointer calls the bar from this near the monitor's top edge, in its middle third."""
KEEPING_REACH = QMargins(80, 80, 80, 80)
"""A bar that was called stays while the pointer is this near."""


class DesktopBar(Surface):
    """Shows the time, with buttons to check, to mark and to end the task."""

    def __init__(self) -> None:
        super().__init__(Qt.WindowType.Tool | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle("Gaze Tracker")
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setStyleSheet(STYLE)
        self.dot = recording_dot()
        self.status = label(role="step")
        self.check = button("Quick check (Q)")
        self.check.setShortcut("Q")
        self.mark = button("Mark (M)")
        self.mark.setShortcut("M")
        self.done = button("Done (Esc)", primary=True)
        self.done.setShortcut("Esc")
        row = stack(QHBoxLayout(self), self.dot, self.status, self.check, self.mark, self.done)
        row.setContentsMargins(12, 4, 4, 4)
        self.done.setMinimumWidth(self.done.sizeHint().width() + BOLD_ALLOWANCE)
        self.covered = QRect()
        """All of the desktop that it has covered since it was last called."""
        self._state = SessionState()
        self._started_ms = 0.0
        self._waits_to_be_called = False
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)

    def start(self, monitor: QScreen, time_ms: float, waits_to_be_called: bool) -> None:
        """Begin a task: in the monitor's top right corner, or out of sight until the pointer is at its top edge."""
        self._started_ms = time_ms
        self._waits_to_be_called = waits_to_be_called
        self._show_status()
        self.place_on(monitor)
        self._timer.start()
        if not waits_to_be_called:
            self._appear()

    def finish(self) -> None:
        """End the task, and go out of sight."""
        self._timer.stop()
        self.hide()

    def show_state(self, state: SessionState) -> None:
        """Follow the session. In a preview there is no recording to check or to mark."""
        self._state = state
        self.dot.setVisible(state.recording is not None)
        for needs_recording in (self.check, self.mark):
            needs_recording.setEnabled(state.recording is not None)

    def place_on(self, monitor: QScreen) -> None:
        self.monitor_area = monitor.geometry()
        free = monitor.availableGeometry()
        left = free.center().x() - self.width() // 2 if self._waits_to_be_called else free.right() - self.width()
        self.move(QPoint(left - MARGIN, free.top() + MARGIN))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.done.click()

    def moveEvent(self, event: object) -> None:
        self.covered |= self.frameGeometry()

    def _appear(self) -> None:
        self.show()
        self.activateWindow()
        self.covered = self.frameGeometry()

    def _tick(self) -> None:
        self._show_status()
        self.covered |= self.frameGeometry()
        if not self._waits_to_be_called:
            return
        area = self.monitor_area
        edge = QRect(area.left() + area.width() // 3, area.top(), area.width() // 3, CALLING_EDGE)
        pointer = QCursor.pos()
        is_needed = bool(self._state.camera_problem) or edge.contains(pointer)
        if is_needed and not self.isVisible():
            self._appear()
        elif not is_needed and not (self.frameGeometry() | edge).marginsAdded(KEEPING_REACH).contains(pointer):
            self.hide()

    def _show_status(self) -> None:
        status = describe_elapsed(self._started_ms) if self._state.recording else "Preview"
        if self._state.check_reason in URGENT_REASONS:
            status += ", a check would help"
        if self._state.camera_problem:
            status = "No picture from the camera"
        if status != self.status.text():
            self.status.setText(status)
            right = self.geometry().right()
            self.adjustSize()
            self.move(self.x() + right - self.geometry().right(), self.y())  # It grows away from the monitor's edge.
