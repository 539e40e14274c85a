"""Names the files in a folder of stimuli that will not be shown."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit

from models.errors import UserError

HEIGHT = 64
"""Three lines. A longer list scrolls."""


class LeftOutFiles(QPlainTextEdit):
    """A note that is only on show when it has a file to name."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Files that will not be shown")
        self.setFixedHeight(HEIGHT)
        self.setStyleSheet("QPlainTextEdit { background: rgba(230, 160, 20, 70); border: none; border-radius: 6px; }")
        self._names: list[str] = []
        self.hide()

    def show_folder(self, folder: Path | None) -> None:
        """List what a folder leaves out, or with None nothing."""
        from app.study.folder import list_left_out  # Too slow to import as the window opens.

        self._names = []
        if folder:
            with suppress(OSError):  # Preparing the images will say what is wrong.
                self._names = list_left_out(folder)
        listed = ", ".join(f"“{name}”" for name in self._names)
        self.setPlainText(f"Will not be shown ({len(self._names):,}): {listed}")
        self.setVisible(bool(self._names))

    def check(self, folder: Path) -> None:
        """Raises `UserError` if the folder now leaves out a file that the user has had no chance to see named."""
        named_before = set(self._names)
        self.show_folder(folder)
        if not named_before.issuperset(self._names):
            raise UserError("The folder has new files that will not be shown. See the list, then start again.")
