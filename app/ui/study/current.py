"""The study that is open, through which every part of the Study page reads and changes it."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from models.errors import UserError, explain

if TYPE_CHECKING:
    from app.study.study import Study


class CurrentStudy(QObject):
    """A folder, and the study in it once that has been read."""

    moved = Signal()
    """Another folder has been chosen."""
    changed = Signal()
    failed = Signal(str)

    def __init__(self, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.folder = folder
        self.study: Study | None = None
        self.problem = ""
        """Why the folder cannot be read as a study."""

    def open(self, folder: Path) -> None:
        """Read another folder."""
        self.folder = folder
        self.reload()
        self.moved.emit()

    def reload(self) -> None:
        """Read the folder again, since a spreadsheet or another computer may have changed it."""
        from app.study.settings import is_study  # These are too slow to import as the window opens.
        from app.study.study import Study

        try:
            self.study = Study(self.folder)
            self.problem = ""
        except (UserError, OSError) as error:
            self.study = None
            self.problem = explain(error)
        if self.study and is_study(self.folder):
            with suppress(UserError, OSError):  # It may be read-only. Running a participant will say so.
                self.study.log_changes()
        self.changed.emit()

    def require(self) -> Study:
        """The study. Raises `UserError` if it could not be read."""
        if self.study is None:
            raise UserError(self.problem)
        return self.study

    def change(self, action: Callable[[Study], object]) -> bool:
        """Do something to the study, and say whether it could be done. The user is told if not."""
        try:
            action(self.require())
        except (UserError, OSError) as error:
            self.reload()
            self.failed.emit(explain(error))
            return False
        self.changed.emit()
        return True
