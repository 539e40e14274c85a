"""The button that lists the latest recordings."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton

from app.ui.settings import Settings
from app.ui.theme import literal
from app.ui.widgets.folders import short_path

KEY = "recent_recordings"
MAX_RECENT = 10


class RecentButton(QPushButton):
    """Its menu has the recordings that this window last saved, the newest first, from one start to the next."""

    chosen = Signal(Path)

    def __init__(self, settings: Settings) -> None:
        super().__init__("Recent")
        self.setProperty("role", "menu")
        self._settings = settings
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.setMenu(self._menu)

    def remember(self, folder: Path) -> None:
        """Put a recording at the top of the list."""
        self._settings.setValue(KEY, [str(folder), *self._remembered()][:MAX_RECENT])

    def _remembered(self) -> list[str]:
        return self._settings.texts(KEY)

    def _fill_menu(self) -> None:
        """A folder that is gone, perhaps on a disk that is not plugged in, is remembered but not offered."""
        self._menu.clear()
        folders = [folder for folder in map(Path, self._remembered()) if folder.is_dir()]
        for folder in folders:
            text = literal(f"{folder.name}  ({short_path(folder.parent)})")
            self._menu.addAction(text, partial(self.chosen.emit, folder))
        if not folders:
            self._menu.addAction("No recent recordings").setEnabled(False)
        if self._remembered():
            self._menu.addSeparator()
            self._menu.addAction("Clear this list", lambda: self._settings.remove(KEY))
