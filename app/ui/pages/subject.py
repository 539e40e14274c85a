"""Choosing what a plain recording is over."""

from enum import Enum
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QHBoxLayout

from app.ui.theme import button, label, stack
from app.ui.widgets.consent import screen_pictures_box
from app.ui.widgets.folders import PathLabel

ON_STAGE_HINT = "It will fill the screen. Esc stops, M logs a marker and Q runs a quick check."


class Subject(Enum):
    """What a plain recording can be over. Each value is its text in the list."""

    SCREEN = "The screen"
    IMAGE = "An image"
    VIDEO = "A video"
    SAMPLE = "The sample picture"


class SubjectChooser(QObject):
    """Adds its rows to a form. Nothing is remembered, so each start begins with the screen and keeps none of it."""

    changed = Signal()

    def __init__(self, form: QFormLayout) -> None:
        super().__init__(form)
        self._form = form
        self._files: dict[Subject, Path] = {}
        self.subject = Subject.SCREEN
        self.subjects = QComboBox()
        self.subjects.addItems([subject.value for subject in Subject])
        self.file_name = PathLabel()
        self.browse = button("Change…", role="small")
        self.browse.setAccessibleDescription("The image or video to record over")
        self.keep_screen = screen_pictures_box()
        self._hint = label(ON_STAGE_HINT)
        self._file_row = stack(QHBoxLayout(), self.file_name, self.browse)
        self._file_row.setStretchFactor(self.file_name, 1)
        form.addRow("Record &over", self.subjects)
        form.addRow("File", self._file_row)
        form.addRow(self.keep_screen)
        form.addRow(self._hint)
        self.subjects.textActivated.connect(lambda text: self._pick(Subject(text)))
        self.browse.clicked.connect(lambda: self._browse(self.subject))
        self._show()

    @property
    def file(self) -> Path | None:
        """The user's own image or video, if that is what is chosen."""
        return self._files.get(self.subject)

    @property
    def keeps_screen(self) -> bool:
        """Whether the recording is over the screen, and the user has asked for pictures of it."""
        return self.subject is Subject.SCREEN and self.keep_screen.isChecked()

    def choose(self, subject: Subject, file: Path | None = None) -> None:
        """Record over this from now on. An image or a video needs its `file` the first time."""
        if file:
            self._files[subject] = file
        self.subject = subject
        self._show()
        self.changed.emit()

    def _pick(self, subject: Subject) -> None:
        if subject in (Subject.IMAGE, Subject.VIDEO) and subject not in self._files:
            self._browse(subject)
        else:
            self.choose(subject)

    def _browse(self, subject: Subject) -> None:
        from app.study.files import VIDEO_SUFFIXES  # These are too slow to import as the window opens.
        from app.study.folder import SUFFIXES

        kind, suffixes = ("Videos", VIDEO_SUFFIXES) if subject is Subject.VIDEO else ("Images", SUFFIXES)
        patterns = " ".join(f"*{suffix}" for suffix in sorted(suffixes))
        start = str(self._files.get(subject, ""))
        chosen, _ = QFileDialog.getOpenFileName(self.subjects, subject.value, start, f"{kind} ({patterns})")
        if chosen:
            self.choose(subject, Path(chosen))
        else:
            self._show()

    def _show(self) -> None:
        is_screen = self.subject is Subject.SCREEN
        self.subjects.setCurrentText(self.subject.value)
        self._form.setRowVisible(self._file_row, self.file is not None)
        self._form.setRowVisible(self.keep_screen, is_screen)
        self._form.setRowVisible(self._hint, not is_screen)
        if self.file:
            self.file_name.show_path(self.file, self.file.name)
