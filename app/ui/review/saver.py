"""Saving a report or an export from the Review page."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from app.export.formats import Format
from app.export.options import ExportOptions
from app.storage.paths import dated_path
from app.ui.jobs import Jobs

if TYPE_CHECKING:
    from app.analysis.results import Results


class _Saved(NamedTuple):
    path: Path
    changes: list[str]
    """What became of files that were there before."""


class Saver(QObject):
    """Asks where to save, has the files written as a job, and then opens them. A failure is the job's to tell."""

    started = Signal(str)
    """What to tell the user meanwhile."""
    saved = Signal(str)
    """What to tell the user afterwards."""

    def __init__(self, page: QWidget, jobs: Jobs) -> None:
        super().__init__(page)
        self._page = page
        self._jobs = jobs

    def save_report(self, results: Results, suggested_folder: Path) -> None:
        """Write a report to a file that the user chooses."""
        suggested_path = suggested_folder / "report.html"
        chosen, _ = QFileDialog.getSaveFileName(self._page, "Save the report", str(suggested_path), "*.html")
        if chosen:
            path = Path(chosen if Path(chosen).suffix else f"{chosen}.html")
            self.started.emit("Writing the report…")
            self._jobs.run(partial(_write_report, results, path), then=self._open_saved)

    def export(self, results: Results, export_format: Format, suggested_folder: Path) -> None:
        """Write a format's files to a new, dated folder inside one that the user chooses."""
        chosen = QFileDialog.getExistingDirectory(self._page, "Export to a new folder in", str(suggested_folder))
        if chosen:
            self.started.emit("Exporting…")
            self._jobs.run(partial(_write_export, results, export_format, Path(chosen)), then=self._open_saved)

    def _open_saved(self, saved: _Saved) -> None:
        self.saved.emit(" ".join([f"Saved as {saved.path.name}.", *saved.changes]))
        QDesktopServices.openUrl(QUrl.fromLocalFile(saved.path))


def _write_report(results: Results, path: Path) -> _Saved:
    from app.export.report import write_report  # Too slow to import as the window opens.

    return _Saved(path, write_report(results, path))


def _write_export(results: Results, export_format: Format, parent: Path) -> _Saved:
    folder = dated_path(parent, suffix=f" {export_format.name}")
    return _Saved(folder, export_format.load().write(results, folder, ExportOptions()))
