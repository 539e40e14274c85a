"""Play, pause and scrub."""

from collections.abc import Sequence

from PySide6.QtCore import QElapsedTimer, QRectF, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QSlider, QStyle, QWidget

from app.ui.theme import SECOND, button, stack

FRAME_MS = 33
SAME_KEY_FRAME_MS = FRAME_MS // 2
"""The player is at a key frame when it is this near."""
MAX_LENGTH_MS = 2**31 - 1
"""The most that a slider can hold."""
ARROW_KEY_STEP_MS = 100
PAGE_KEY_STEPS = 20
"""Page Up and Page Down cross the whole length in this many presses."""
BUTTON_WIDTH_PX = 80
"""Fixed, so that the slider stays where it is when Play becomes Pause."""
SLIDER_HEIGHT = 30
MARK_SIZE = 4


class Timeline(QSlider):
    """A slider that goes straight to wherever it is clicked, and has marks under it."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMinimumHeight(SLIDER_HEIGHT)
        self._marks_ms: Sequence[tuple[float, float]] = ()

    def show_marks(self, marks_ms: Sequence[tuple[float, float]]) -> None:
        """Mark these spans of time. One that ends as it starts is a dot."""
        self._marks_ms = marks_ms
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        track = self._track()
        self.setValue(round(self.maximum() * min(max((event.position().x() - track.left()) / track.width(), 0), 1)))
        super().mousePressEvent(event)  # The handle is now under the mouse, and so can be dragged.

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        track = self._track()
        x_per_ms = track.width() / max(self.maximum(), 1)
        with QPainter(self) as painter:
            for start_ms, end_ms in self._marks_ms:
                left = track.left() + x_per_ms * start_ms - MARK_SIZE / 2
                width = x_per_ms * (end_ms - start_ms) + MARK_SIZE
                painter.fillRect(QRectF(left, self.height() - MARK_SIZE, width, MARK_SIZE), QColor(SECOND))

    def _track(self) -> QRectF:
        """Where the middle of the handle can be."""
        margin = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self) / 2
        return QRectF(self.rect()).adjusted(margin, 0, -margin, 0)


class Player(QWidget):
    """A slider over the milliseconds since a stimulus appeared, and a button that moves it in real time."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.play = button("&Play")
        self.play.setFixedWidth(BUTTON_WIDTH_PX)
        self.play.clicked.connect(self._toggle)

        self.slider = Timeline()
        self.slider.setAccessibleName("Time since the stimulus appeared")
        self.slider.setSingleStep(ARROW_KEY_STEP_MS)
        self.slider.valueChanged.connect(self._show_time)
        self.seconds = QDoubleSpinBox(decimals=2, singleStep=ARROW_KEY_STEP_MS / 1000)
        self.seconds.setKeyboardTracking(False)
        self.seconds.setAccessibleName("The same time, in seconds")
        self.seconds.valueChanged.connect(lambda seconds: self.slider.setValue(round(1000 * seconds)))

        self._since_last_frame = QElapsedTimer()
        self._frames = QTimer(self, interval=FRAME_MS)
        self._frames.timeout.connect(self._advance)

        row = stack(QHBoxLayout(self), self.play, self.slider, self.seconds)
        row.setContentsMargins(0, 0, 0, 0)

    @property
    def time_ms(self) -> int:
        """The moment that is shown."""
        return self.slider.value()

    @property
    def is_at_end(self) -> bool:
        """Whether all of the replay is shown."""
        return self.time_ms == self.slider.maximum()

    def set_length(self, length_ms: float, time_ms: float) -> None:
        """Take a replay this long, and go to a time in it. Its end is just past the last sample."""
        end_ms = min(int(length_ms) + 1, MAX_LENGTH_MS)
        with QSignalBlocker(self.slider), QSignalBlocker(self.seconds):
            self.slider.setMaximum(end_ms)
            self.slider.setPageStep(end_ms // PAGE_KEY_STEPS)
            self.slider.setValue(round(min(time_ms, end_ms)))
            self.seconds.setMaximum(end_ms / 1000)
            self.seconds.setSuffix(f" of {end_ms / 1000:.1f} s")
        self._show_time()

    def pause(self) -> None:
        """Stay at the moment that is shown."""
        self.play.setText("&Play")
        self._frames.stop()

    def _toggle(self) -> None:
        if self._frames.isActive():
            self.pause()
        else:
            self._start()

    def _start(self) -> None:
        self.play.setText("&Pause")
        if self.is_at_end:
            self.slider.setValue(0)
        self._since_last_frame.start()
        self._frames.start()

    def _advance(self) -> None:
        elapsed_ms = self._since_last_frame.restart()
        self.slider.setValue(self.time_ms + elapsed_ms)
        if self.is_at_end or not self.isVisible():
            self.pause()

    def _show_time(self) -> None:
        with QSignalBlocker(self.seconds):
            self.seconds.setValue(self.time_ms / 1000)
        self.moved.emit()
