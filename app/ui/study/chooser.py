"""The list of recent studies, and the buttons that start or open another."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QComboBox, QFileDialog, QHBoxLayout, QInputDialog, QVBoxLayout, QWidget

from app.storage import paths
from app.storage.names import safe_name
from app.ui.settings import Settings
from app.ui.study.current import CurrentStudy
from app.ui.theme import button, stack
from app.ui.widgets.folders import CloudNote, path_tooltip, short_path

LAST_KEY = "study/folder"
RECENT_KEY = "study/recent"
MAX_RECENT = 12


def last_study(settings: Settings) -> Path:
    """The folder that was open last, or the usual one."""
    return Path(settings.text(LAST_KEY, str(paths.recordings_folder() / "Study")))


class StudyChooser(QWidget):
    """The open study is first in the list."""

    def __init__(self, current: CurrentStudy, settings: Settings) -> None:
        super().__init__()
        self._current = current
        self._settings = settings
        self.recent = QComboBox()
        self.recent.setAccessibleName("Recent studies")
        self.recent.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.new = button("Ne&w…")
        self.browse = button("&Open…")
        self.show_folder = button("Show the folder")
        self.cloud_note = CloudNote()
        row = stack(QHBoxLayout(), self.recent, self.new, self.browse, self.show_folder)
        row.setStretchFactor(self.recent, 1)
        stack(QVBoxLayout(self), row, self.cloud_note).setContentsMargins(0, 0, 0, 0)

        self.recent.activated.connect(lambda: current.open(Path(self.recent.currentData())))
        self.new.clicked.connect(self._start_new)
        self.browse.clicked.connect(self._browse)
        self.show_folder.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(current.folder)))
        current.moved.connect(self._remember)
        current.changed.connect(self._list)
        self._list()

    def _recent_folders(self) -> list[str]:
        stored = self._settings.texts(RECENT_KEY)
        return list(dict.fromkeys([str(self._current.folder), *stored]))[:MAX_RECENT]

    def _remember(self) -> None:
        last = str(last_study(self._settings))
        first, *others = self._recent_folders()
        self._settings.setValue(RECENT_KEY, list(dict.fromkeys([first, last, *others])))
        self._settings.setValue(LAST_KEY, first)
        self._list()

    def _list(self) -> None:
        """A folder that is gone, perhaps on a disk that is not plugged in, is remembered but not offered."""
        self.recent.clear()
        opened, *others = map(Path, self._recent_folders())
        folders = [opened, *filter(Path.is_dir, others)]
        names = [folder.name for folder in folders]
        for index, folder in enumerate(folders):
            has_namesake = names.count(folder.name) > 1
            text = f"{folder.name}  ({short_path(folder.parent)})" if has_namesake else folder.name
            self.recent.addItem(text, str(folder))
            self.recent.setItemData(index, path_tooltip(folder), Qt.ItemDataRole.ToolTipRole)
        self.recent.setToolTip(path_tooltip(opened))
        self.cloud_note.show_for(opened)
        self.show_folder.setEnabled(self._current.folder.is_dir())

    def _start_new(self) -> None:
        name, is_accepted = QInputDialog.getText(self, "A new study", "Its name")
        if not (is_accepted and name.strip()):
            return
        folder = paths.recordings_folder() / safe_name(name)
        if folder.exists():
            self._current.failed.emit(f"There is already a folder {folder}. Open it, or choose another name.")
            return
        self._current.open(folder)
        self._current.change(lambda study: study.log_changes())

    def _browse(self) -> None:
        caption = "A study, a folder of recordings, or an empty folder"
        if chosen := QFileDialog.getExistingDirectory(self, caption, str(self._current.folder.parent)):
            self._current.open(Path(chosen))
