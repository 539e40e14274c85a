"""The small bar that stands in for the window while the desktop is recorded, and the screenshots that it takes."""

from PySide6.QtCore import QBuffer, QElapsedTimer, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QImage, QScreen
from PySide6.QtWidgets import QHBoxLayout, QWidget

from app.sources.clock import now_ms
from app.ui.theme import STYLE, button, label, stack

LOOK_INTERVAL_MS = 1000
THUMBNAIL = 64, 36
CHANGED_LEVELS, CHANGED_SHARE = 8, 0.05
"""A new screenshot is kept once this share of the screen has changed by this much."""


class DesktopBar(QWidget):
    captured = Signal(float, bytes)

    def __init__(self) -> None:
        super().__init__(None, Qt.WindowType.Tool | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle("Gaze Tracker")
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setStyleSheet(STYLE)
        self.status, self.mark, self.stop = label(role="step"), button("Mark (M)"), button("Stop (Esc)", primary=True)
        self.mark.setShortcut("M")
        self.stop.setShortcut("Esc")
        stack(QHBoxLayout(self), self.status, self.mark, self.stop).setContentsMargins(4, 4, 4, 4)
        self.stop.setMinimumWidth(self.stop.sizeHint().width() + 20)  # Its bold type is not allowed for.
        self.problem = ""
        self._screenshots, self._thumbnail = False, b""
        self._clock, self._timer = QElapsedTimer(), QTimer(self, interval=LOOK_INTERVAL_MS)
        self._timer.timeout.connect(self._tick)

    def open(self, monitor: QScreen, screenshots: bool) -> None:
        self._monitor, self._screenshots, self._thumbnail, self.problem = monitor, screenshots, b"", ""
        self._clock.start()
        self._timer.start()
        self._show_status()
        self.move(monitor.availableGeometry().topRight() + QPoint(-self.width() - 10, 10))
        self.show()
        self.activateWindow()

    def put_away(self) -> None:
        self._timer.stop()
        self.hide()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.stop.click()

    def _tick(self) -> None:
        self._show_status()
        if self._screenshots:
            time_ms, picture = now_ms(), self._monitor.grabWindow().toImage()
            if not picture.isNull() and self._has_changed(picture):
                picture.save(packed := QBuffer(), "JPG", 85)  # type: ignore[call-overload]
                self.captured.emit(time_ms, bytes(packed.data().data()))

    def _show_status(self) -> None:
        elapsed = "● {}:{:02d}".format(*divmod(self._clock.elapsed() // 1000, 60))
        self.status.setText(self.problem or elapsed + ", keeping screenshots" * self._screenshots)
        self.adjustSize()

    def _has_changed(self, picture: QImage) -> bool:
        small = picture.scaled(*THUMBNAIL, mode=Qt.TransformationMode.SmoothTransformation)
        grey = small.convertToFormat(QImage.Format.Format_Grayscale8)
        thumbnail = bytes(grey.constBits())
        changed = sum(abs(new - old) > CHANGED_LEVELS for new, old in zip(thumbnail, self._thumbnail, strict=False))
        if self._thumbnail and changed < CHANGED_SHARE * len(thumbnail):
            return False
        self._thumbnail = thumbnail
        return True
