"""A folder that the user chooses."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QLineEdit, QToolButton, QWidget

from app.ui.theme import stack


class FolderField(QWidget):
    """A path and a button that changes it. The choice is remembered in the settings, under `key`."""

    def __init__(self, settings: QSettings, key: str, description: str, usual: Path | None = None) -> None:
        super().__init__()
        self._settings = settings
        self._key = key
        self._description = description
        self.text = QLineEdit(str(settings.value(key, usual or "")), readOnly=True, placeholderText="None chosen")
        self.text.setAccessibleName(description)
        self.browse = QToolButton()
        self.browse.setText("Choose…")
        self.browse.clicked.connect(self._browse)
        self.setFocusProxy(self.browse)
        row = stack(QHBoxLayout(self), self.text, self.browse)
        row.setContentsMargins(0, 0, 0, 0)

    @property
    def is_chosen(self) -> bool:
        return bool(self.text.text())

    @property
    def path(self) -> Path:
        return Path(self.text.text())

    def choose(self, path: Path) -> None:
        """Show a folder, and remember it."""
        self.text.setText(str(path))
        self._settings.setValue(self._key, str(path))

    def _browse(self) -> None:
        chosen = QFileDialog.getExistingDirectory(self, self._description, self.text.text())
        if chosen:
            self.choose(Path(chosen))
