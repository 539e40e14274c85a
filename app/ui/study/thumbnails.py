"""Small pictures of trials, made off the window's thread as they come into view."""

from collections import deque
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QImage, QPixmap

from app.ui.jobs import Jobs
from models.errors import UserError

if TYPE_CHECKING:
    from app.study.design import Trial

SIZE = QSize(72, 42)
SHARPNESS = 2
"""Each has this many pixels to one of the window's, for screens that have."""
MAX_WAITING = 40
"""More than are in view at once. Those that were asked for earlier have been scrolled past."""


class Thumbnails(QObject):
    """Its owner calls `stop` when the window closes."""

    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = Jobs(self)
        self._made: dict[tuple, QPixmap] = {}
        self._waiting: deque[Trial] = deque(maxlen=MAX_WAITING)

    def of(self, trial: Trial) -> QPixmap | None:
        """The trial's picture if it is ready. Otherwise it is begun, and `arrived` follows."""
        key = _key(trial)
        if key not in self._made and trial not in self._waiting:
            self._waiting.append(trial)
            self._start_next()
        return self._made.get(key)

    def stop(self) -> None:
        """Begin no more, and wait for the one under way."""
        self._waiting = deque(maxlen=0)
        self._jobs.close()

    def _start_next(self) -> None:
        while self._waiting and not self._jobs.is_busy:
            trial = self._waiting.popleft()
            if (key := _key(trial)) not in self._made:
                self._jobs.run(partial(_make, trial), then=partial(self._keep, key))

    def _keep(self, key: tuple, picture: QImage) -> None:
        picture.setDevicePixelRatio(SHARPNESS)
        self._made[key] = QPixmap.fromImage(picture)
        self._start_next()
        self.arrived.emit()


def _key(trial: Trial) -> tuple:
    changed_ns = tuple(path.stat().st_mtime_ns for path in trial.files if path.exists())
    return trial.kind, trial.files, trial.pdf_page, changed_ns


def _make(trial: Trial) -> QImage:
    """It is empty if the file cannot be decoded. Making the trials ready will say why."""
    from app.study.pictures import make_thumbnail  # Too slow to import as the window opens.

    try:
        picture = make_thumbnail(trial, (SIZE.width() * SHARPNESS, SIZE.height() * SHARPNESS))
    except UserError, OSError:
        return QImage()
    return QImage(picture.tobytes(), *picture.size, 3 * picture.width, QImage.Format.Format_RGB888).copy()
