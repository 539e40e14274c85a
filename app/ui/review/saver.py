"""Saving a report, an export, a picture or a video from the Review page."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QBuffer, QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from app.export.formats import Format
from app.export.options import ExportOptions
from app.storage.paths import dated_path
from app.ui.jobs import Jobs
from calibration.files import replacing, write_atomic
from models.errors import UserError

if TYPE_CHECKING:
    from app.analysis.replay import Replay
    from app.analysis.results import Results

VIDEO_SUFFIX = ".mp4"


class _Saved(NamedTuple):
    path: Path
    changes: list[str]
    """What became of files that were there before."""


class Saver(QObject):
    """Asks where to save, has the files written as a job, and then opens them. A failure is the job's to tell."""

    started = Signal(str)
    """What to tell the user meanwhile."""
    progressed = Signal(str)
    """The same, of work that can be given up."""
    saved = Signal(str)
    """What to tell the user afterwards."""

    def __init__(self, page: QWidget, jobs: Jobs) -> None:
        super().__init__(page)
        self.folder = Path()
        """Where its dialogs start."""
        self._page = page
        self._jobs = jobs
        self._is_given_up = threading.Event()
        self._is_closing = threading.Event()
        self._last_progress = ""

    def save_report(self, results: Results) -> None:
        """Write a report to a file that the user chooses."""
        if path := self._ask_for_file("Save the report", "report", ".html"):
            self._start("Writing the report…", partial(_write_report, results, path))

    def export(self, results: Results, export_format: Format, options: ExportOptions) -> None:
        """Write a format's files to a new, dated folder inside one that the user chooses."""

        def write(parent: Path) -> _Saved:
            folder = dated_path(parent, suffix=f" {export_format.name}")
            return _Saved(folder, export_format.load().write(results, folder, options, self._hear_progress))

        if chosen := QFileDialog.getExistingDirectory(self._page, "Export to a new folder in", str(self.folder)):
            self._start("Exporting…", partial(write, Path(chosen)))

    def save_picture(self, name: str, make: Callable[[], QImage]) -> None:
        """Write a picture to a PNG file that the user chooses."""
        if path := self._ask_for_file("Save the picture", name, ".png"):
            self._start("Saving the picture…", lambda: _write_picture(make(), path))

    def save_video(self, name: str, replay: Replay, options: ExportOptions) -> None:
        """Write one replay to an MP4 file that the user chooses."""

        def write(path: Path) -> _Saved:
            from app.export.video import write_video  # Too slow to import as the window opens.

            with replacing(path) as file:
                write_video([replay], options, file, partial(self._hear_progress, path.name))
            return _Saved(path, [])

        if path := self._ask_for_file("Save the replay", name, VIDEO_SUFFIX):
            self._start("Writing the video…", partial(write, path))

    def give_up(self) -> None:
        """Stop the export or the video that is being written, and leave none of it."""
        self._is_given_up.set()

    def give_up_videos(self) -> None:
        """A video can take too long to wait for as the window closes."""
        self._is_closing.set()

    def _ask_for_file(self, title: str, name: str, suffix: str) -> Path | None:
        """A file with the suffix added has not been agreed to in the dialog, and so is never replaced."""
        chosen, _ = QFileDialog.getSaveFileName(self._page, title, str(self.folder / f"{name}{suffix}"), f"*{suffix}")
        if not chosen:
            return None
        if chosen.lower().endswith((suffix, ".htm")):
            return Path(chosen)
        path = Path(chosen + suffix)
        return dated_path(path.parent, prefix=f"{path.stem} ", extension=suffix) if path.exists() else path

    def _start(self, message: str, write: Callable[[], _Saved]) -> None:
        self._is_given_up.clear()
        self.started.emit(message)
        self._jobs.run(write, then=self._open_saved)

    def _hear_progress(self, name: str, share: float) -> None:
        if self._is_given_up.is_set() or (self._is_closing.is_set() and name.endswith(VIDEO_SUFFIX)):
            raise UserError(f"Stopped while writing {name}, so nothing was saved.")
        progress = f"Writing {name}… {share:.0%}" if share else f"Writing {name}…"
        if progress != self._last_progress:
            self._last_progress = progress
            self.progressed.emit(progress)

    def _open_saved(self, saved: _Saved) -> None:
        self.saved.emit(" ".join([f"Saved as {saved.path.name}.", *saved.changes]))
        QDesktopServices.openUrl(QUrl.fromLocalFile(saved.path))


def _write_report(results: Results, path: Path) -> _Saved:
    from app.export.report.page import write_report  # Too slow to import as the window opens.

    return _Saved(path, write_report(results, path))


def _write_picture(picture: QImage, path: Path) -> _Saved:
    encoded = QBuffer()
    if not picture.save(encoded, "PNG"):  # type: ignore[call-overload]
        raise UserError("That picture is too large to make, so show fewer panels.")
    write_atomic(path, bytes(encoded.data().data()))
    return _Saved(path, [])
