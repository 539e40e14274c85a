"""Play, pause and scrub."""

from PySide6.QtCore import QElapsedTimer, Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from app.ui.theme import button, label, stack

FRAME_MS = 33
MAX_LENGTH_MS = 2**31 - 1
"""The most that a slider can hold."""
ARROW_KEY_STEP_MS = 100
PAGE_KEY_STEPS = 20
"""Page Up and Page Down cross the whole length in this many presses."""
BUTTON_WIDTH_PX = 80
"""Fixed, so that the slider stays where it is when Play becomes Pause."""


class Player(QWidget):
    """A slider over the milliseconds since a stimulus appeared, and a button that moves it in real time."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.play = button("&Play")
        self.play.setFixedWidth(BUTTON_WIDTH_PX)
        self.play.clicked.connect(self._toggle)

        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Time since the stimulus appeared")
        self.slider.setSingleStep(ARROW_KEY_STEP_MS)
        self.slider.valueChanged.connect(self._show_time)
        self._time = label(role="step")

        self._since_last_frame = QElapsedTimer()
        self._frames = QTimer(self, interval=FRAME_MS)
        self._frames.timeout.connect(self._advance)

        row = stack(QHBoxLayout(self), self.play, self.slider, self._time)
        row.setContentsMargins(0, 0, 0, 0)

    @property
    def time_ms(self) -> int:
        """The moment that is shown."""
        return self.slider.value()

    def set_length(self, length_ms: float) -> None:
        """Pause, and go to just past the end of a replay this long, where all of it is shown."""
        self._pause()
        end_ms = min(int(length_ms) + 1, MAX_LENGTH_MS)
        self.slider.setMaximum(end_ms)
        self.slider.setPageStep(end_ms // PAGE_KEY_STEPS)
        self.slider.setValue(end_ms)
        self._show_time()  # The slider says nothing if it was there already.

    def _is_at_end(self) -> bool:
        return self.time_ms == self.slider.maximum()

    def _toggle(self) -> None:
        if self._frames.isActive():
            self._pause()
        else:
            self._start()

    def _start(self) -> None:
        self.play.setText("&Pause")
        if self._is_at_end():
            self.slider.setValue(0)
        self._since_last_frame.start()
        self._frames.start()

    def _pause(self) -> None:
        self.play.setText("&Play")
        self._frames.stop()

    def _advance(self) -> None:
        elapsed_ms = self._since_last_frame.restart()
        self.slider.setValue(self.time_ms + elapsed_ms)
        if self._is_at_end() or not self.isVisible():
            self._pause()

    def _show_time(self) -> None:
        self._time.setText(f"{self.time_ms / 1000:.1f} / {self.slider.maximum() / 1000:.1f} s")
        self.moved.emit()
