"""The path of a folder as the window shows it, and a folder that the user chooses."""

import os
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from app.storage.cloud import cloud_service_of
from app.ui.settings import Settings
from app.ui.theme import button, plain_tooltip, say, stack


def short_path(path: Path) -> str:
    """A path with a tilde for the user's home folder."""
    if path.is_relative_to(Path.home()):
        return os.path.join("~", *path.relative_to(Path.home()).parts)
    return str(path)


def path_tooltip(path: Path) -> str:
    """A whole path on one line, for a tooltip."""
    return plain_tooltip(str(path), wraps=False)


class PathLabel(QLabel):
    """A path on one line. One that is too long loses its middle, and its tooltip always has the whole."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._whole_text = ""

    def show_path(self, path: Path, text: str = "") -> None:
        """Show a path or, if one is given, a `text` that stands for it."""
        self._whole_text = text or short_path(path)
        self.setToolTip(path_tooltip(path))
        self.setAccessibleName(str(path))
        self._fit_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_text()

    def _fit_text(self) -> None:
        self.setText(self.fontMetrics().elidedText(self._whole_text, Qt.TextElideMode.ElideMiddle, self.width()))


class CloudNote(QLabel):
    """Says that a folder is copied to the cloud. It is hidden for any other folder."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setProperty("role", "banner")

    def show_for(self, folder: Path) -> None:
        """Follow the folder that recordings will go into."""
        service = cloud_service_of(folder)
        say(self, f"{service} copies this folder, with any names and pictures in it, to the cloud.", "fair")
        self.setHidden(not service)


class FolderField(QWidget):
    """A path and a button that changes it. The choice is remembered in the settings, under `key`."""

    def __init__(self, settings: Settings, key: str, description: str, usual: Path) -> None:
        super().__init__()
        self._settings = settings
        self._key = key
        self._description = description
        self.path = Path(settings.text(key, str(usual)))
        self.text = PathLabel()
        self.text.show_path(self.path)
        self.browse = button("Change…", role="small")
        self.browse.setAccessibleDescription(description)
        self.browse.clicked.connect(self._browse)
        self.setFocusProxy(self.browse)
        self.cloud_note = CloudNote()
        row = stack(QHBoxLayout(), self.text, self.browse)
        row.setStretchFactor(self.text, 1)
        stack(QVBoxLayout(self), row, self.cloud_note).setContentsMargins(0, 0, 0, 0)
        self.cloud_note.show_for(self.path)

    def choose(self, path: Path) -> None:
        """Show a folder, and remember it."""
        self.path = path
        self.text.show_path(path)
        self.cloud_note.show_for(path)
        self._settings.setValue(self._key, str(path))

    def _browse(self) -> None:
        chosen = QFileDialog.getExistingDirectory(self, self._description, str(self.path))
        if chosen:
            self.choose(Path(chosen))
