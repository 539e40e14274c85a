"""A folder that the user chooses, and that is remembered."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QLineEdit, QToolButton, QWidget

from app.ui.theme import stack


class FolderField(QWidget):
    def __init__(self, settings: QSettings, key: str, description: str, usual: Path | None = None) -> None:
        super().__init__()
        self._settings, self._key, self._description = settings, key, description
        self.text = QLineEdit(str(settings.value(key, usual or "")), readOnly=True, placeholderText="None chosen")
        self.text.setAccessibleName(description)
        self.browse = QToolButton()
        self.browse.setText("Choose…")
        self.browse.clicked.connect(self._browse)
        self.setFocusProxy(self.browse)
        stack(QHBoxLayout(self), self.text, self.browse).setContentsMargins(0, 0, 0, 0)

    @property
    def path(self) -> Path:
        return Path(self.text.text())

    def choose(self, path: Path) -> None:
        self.text.setText(str(path))
        self._settings.setValue(self._key, str(path))

    def _browse(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, self._description, self.text.text()):
            self.choose(Path(chosen))
