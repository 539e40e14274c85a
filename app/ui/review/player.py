"""Play, pause and scrub."""

from PySide6.QtCore import QElapsedTimer, Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from app.ui.theme import button, label, stack

FRAME_MS = 33
MAX_MS = 2**31 - 1


class Player(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.play, self.slider, self._time = button("&Play"), QSlider(Qt.Orientation.Horizontal), label(role="step")
        self.play.setFixedWidth(80)
        self.slider.setAccessibleName("Time since the stimulus appeared")
        self.slider.setSingleStep(100)
        self._clock, self._timer = QElapsedTimer(), QTimer(self, interval=FRAME_MS)
        stack(QHBoxLayout(self), self.play, self.slider, self._time).setContentsMargins(0, 0, 0, 0)
        self.play.clicked.connect(lambda: self.set_playing(not self._timer.isActive()))
        self._timer.timeout.connect(self._advance)
        self.slider.valueChanged.connect(self._show_time)

    def set_length(self, length_ms: float) -> None:
        """It starts at the end, where everything is shown."""
        self.set_playing(False)
        self.slider.setMaximum(min(int(length_ms) + 1, MAX_MS))
        self.slider.setPageStep(self.slider.maximum() // 20)
        self.slider.setValue(self.slider.maximum())
        self._show_time()

    def set_playing(self, playing: bool) -> None:
        self.play.setText("&Pause" if playing else "&Play")
        self._timer.stop()
        if playing:
            self.slider.setValue(self.slider.value() % self.slider.maximum())
            self._clock.start()
            self._timer.start()

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + self._clock.restart())
        if self.slider.value() == self.slider.maximum() or not self.isVisible():
            self.set_playing(False)

    def _show_time(self) -> None:
        self._time.setText(f"{self.slider.value() / 1000:.1f} / {self.slider.maximum() / 1000:.1f} s")
        self.moved.emit()
