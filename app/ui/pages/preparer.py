"""Makes what a plain recording is over ready to be shown, off the window's thread."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from app.study.run import Run
from app.study.screen_parts import BACKDROP
from app.ui.jobs import Jobs
from app.ui.pages.subject import Subject

if TYPE_CHECKING:
    from app.study.prepare import MaterialStore
    from calibration.screen import Screen

SAMPLE_NAME = "Seaside.png"
MINIATURE_SIZE = QSize(1280, 1280)


class Preparer(QObject):
    """Its methods return at once. What goes wrong is told through `jobs.failed`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self._store: MaterialStore | None = None
        self._sample_folder: TemporaryDirectory[str] | None = None
        self._is_cancelled = threading.Event()

    def prepare(
        self, subject: Subject, file: Path | None, seconds: float | None, screen: Screen, then: Callable[[Run], None]
    ) -> None:
        """Give `then` a run over a subject. The screen's is one that keeps pictures of it."""
        is_cancelled = self._is_cancelled

        def stop_if_cancelled() -> None:
            if is_cancelled.is_set():
                raise CancelledError

        def make_run() -> Run | None:
            from app.study.plain import run_over_file, run_over_screen  # Too slow to import as the window opens.
            from app.study.prepare import MaterialStore

            self._store = self._store or MaterialStore()
            if subject is Subject.SCREEN:
                return run_over_screen(seconds, screen, self._store)
            with suppress(CancelledError):
                return run_over_file(file or self._sample_picture(), seconds, screen, self._store, stop_if_cancelled)
            return None

        def deliver(run: Run | None) -> None:
            if run and not is_cancelled.is_set():
                then(run)

        self.jobs.run(make_run, then=deliver)

    def cancel(self) -> None:
        """Give up all that has been asked for so far. Checking a long video would take minutes."""
        self._is_cancelled.set()
        self._is_cancelled = threading.Event()

    def close(self) -> None:
        """End its thread, and delete its copies."""
        self.cancel()
        self.jobs.close()
        if self._store:
            self._store.close()
        if self._sample_folder:
            self._sample_folder.cleanup()

    def _sample_picture(self) -> Path:
        from app.ui.screen import seaside

        self._sample_folder = self._sample_folder or TemporaryDirectory(prefix="gaze-tracker-")
        path = Path(self._sample_folder.name, SAMPLE_NAME)
        if not path.exists():
            seaside.save_picture(path)
        return path


def draw_miniature(run: Run) -> QImage:
    """A small picture of the screen as it will look when a run's one stimulus appears."""
    from app.study.slideshow import onset_of

    (turn,) = run.turns
    screen = run.screen
    size = QSize(screen.width_px, screen.height_px).scaled(MINIATURE_SIZE, Qt.AspectRatioMode.KeepAspectRatio)
    scale = size.width() / screen.width_px
    onset = onset_of(turn, screen, time_ms=0)
    place = QRectF(*(scale * length_px for length_px in (onset.x_px, onset.y_px, onset.width_px, onset.height_px)))
    miniature = QImage(size, QImage.Format.Format_RGB32)
    miniature.fill(QColor(BACKDROP))
    with QPainter(miniature) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(place, QImage(str(turn.material.stimulus.picture)))
    return miniature
