"""Reads a replay's pictures on a thread of its own, so that a slow one holds up nothing that is drawn over it."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from app.ui.review.latest_job import LatestJob

if TYPE_CHECKING:
    from app.analysis.backdrops import Backdrop, Source, Still

PATIENCE_MS = 30
"""Most images, and the next frame of a video, are read within this. A jump in a video or a tall page is not."""
NEAR_MS = 300
"""A video that plays may lag its gaze by a frame or two, which is not worth telling."""


class StillLoader(QObject):
    """Has the picture of the moment that was last asked for or, until that is read, the one that came before."""

    due = Signal()
    """It is time to draw: the picture is at hand, or has been waited for long enough."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.reading = LatestJob(self)
        self.still: Still | None = None
        self._backdrop: Backdrop | None = None
        self._wanted: Source = None
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS, timerType=Qt.TimerType.PreciseTimer)
        self._patience.timeout.connect(self.due)

    @property
    def is_exact(self) -> bool:
        """Whether `still` is the picture that was asked for."""
        return self.still is not None and self.still.source == self._wanted

    @property
    def is_far_off(self) -> bool:
        """Whether `still` is missing, or could be mistaken for a picture that it is nothing like."""
        if self.still is None:
            return True
        if isinstance(self._wanted, float | int) and isinstance(self.still.source, float | int):
            return abs(self.still.source - self._wanted) > NEAR_MS
        return not self.is_exact

    def use(self, backdrop: Backdrop | None) -> None:
        """Take the pictures from this backdrop from now on."""
        if backdrop is not self._backdrop:
            self.release()
            self._patience.stop()
            self._backdrop = backdrop
            self.still = None

    def ask(self, time_ms: float) -> None:
        """Find the picture of a moment. `due` follows within `PATIENCE_MS`, and again if the picture comes later."""
        backdrop = self._backdrop
        assert backdrop, "Only a replay has moments."
        self._wanted = backdrop.source_at(time_ms)
        if self.is_exact:
            self._stop_waiting()
            return
        self.reading.ask(partial(backdrop.still_at, time_ms), then=partial(self._take, backdrop))
        if not self._patience.isActive():
            self._patience.start()

    def release(self) -> None:
        """Close any video, once what was asked of it has been read or dropped."""
        self.reading.drop_waiting()
        if self._backdrop:
            self.reading.run(self._backdrop.close, then=lambda _: None)

    def close(self) -> None:
        """Close any video, and end the thread."""
        self._patience.stop()
        self.release()
        self.reading.close()

    def _take(self, backdrop: Backdrop, still: Still) -> None:
        if backdrop is self._backdrop and not self.is_exact:
            self.still = still
            self._stop_waiting()

    def _stop_waiting(self) -> None:
        self._patience.stop()
        self.due.emit()
