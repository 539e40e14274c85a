"""Running a study: what participants see, and one button for each of them."""

from itertools import count

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from app.live import events
from app.storage import paths
from app.study.plan import Plan
from app.ui.permissions import check_screenshots, on_wayland
from app.ui.theme import Page, button, label, say
from app.ui.widgets.folders import FolderField
from app.ui.widgets.pictures import CameraView
from models.errors import UserError

MAX_NAME = 60
MAX_S = 24 * 3600


class StudyPage(Page):
    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.view, self.advice = CameraView(), label(role="banner")
        self.advice.setMinimumHeight(58)
        self.name, self.over = QLineEdit(maxLength=MAX_NAME), QComboBox()
        self.over.addItem("A folder of images", "images")
        self.over.addItem("The desktop", "desktop")
        self.images = FolderField(settings, "study/images", "Folder of images")
        self.folder = FolderField(
            settings, "study/folder", "Folder for this study", paths.recordings_folder() / "Study"
        )
        self.seconds = QDoubleSpinBox(suffix=" s", decimals=1, maximum=MAX_S, value=5)
        self.length = QDoubleSpinBox(suffix=" s", decimals=0, maximum=MAX_S, singleStep=10)
        self.seconds.setSpecialValueText("Until a key")
        self.length.setSpecialValueText("Until stopped")
        self.shuffled, self.screenshots = QCheckBox("S&huffle for each participant"), QCheckBox("&Keep screenshots")
        self.screenshots.setToolTip("They hold whatever is on the screen, so tell the participant.")
        if on_wayland():
            self.screenshots.setEnabled(False)
            self.screenshots.setText("Wayland allows no screenshots")
        self._options = QWidget()
        self._form = form = QFormLayout(self._options)
        form.setContentsMargins(0, 0, 0, 0)
        for title, field in (
            *(("&Participant", self.name), ("Record &over", self.over), ("&Images", self.images)),
            *(("&Each for", self.seconds), ("", self.shuffled), ("&Length", self.length), ("", self.screenshots)),
            ("Save i&n", self.folder),
        ):
            form.addRow(title, field)
        self.next, self.again = button("Next participant", primary=True), button("")
        self.back, self.stop = button("&Back"), button("Stop (Esc)")
        self.offer_again(None)
        self.escape, hint = (
            self.stop,
            label("Each participant calibrates, is recorded, and is validated again. M logs a marker."),
        )
        self.arrange(
            self.view,
            *(label("Run a study", "title"), self.advice, self._options, None),
            *(hint, self.back, self.again, self.next, self.stop),
        )
        self.over.currentIndexChanged.connect(self._show_options)
        self._show_options()
        self.set_recording(False)

    def plan(self, again: bool) -> Plan:
        """For the next participant, or `again` for whoever is calibrated."""
        over, name = self.over.currentData(), self._calibrated if again else " ".join(self.name.text().split())
        if not name:
            raise UserError("Give the participant a name or a code.")
        if over == "desktop":
            if self.screenshots.isChecked():
                check_screenshots()
            return Plan(
                self.folder.path, over, self.length.value() or None, name, screenshots=self.screenshots.isChecked()
            )
        if not self.images.text.text():
            raise UserError("Choose a folder of images.")
        return Plan(
            self.folder.path, over, self.seconds.value() or None, name, self.images.path, self.shuffled.isChecked()
        )

    def offer_again(self, name: str | None) -> None:
        self._calibrated = name or ""
        short = self.fontMetrics().elidedText(self._calibrated, Qt.TextElideMode.ElideRight, 120).replace("&", "&&")
        self.again.setText(f"&Record {short + ' ' if name else ''}without calibrating")
        self.again.setEnabled(bool(name))

    def suggest_name(self) -> None:
        """One that no recording of the study has, since recordings with one name count as one person."""
        used = {word.casefold() for path in self.folder.path.glob("*") for word in path.name.split()}
        self.name.setText(next(name for number in count(1) if (name := f"P{number:02d}").casefold() not in used))

    def focus(self) -> None:
        self.name.selectAll()
        self.name.setFocus()

    def show_frame(self, event: events.FrameTracked) -> None:
        self.view.show_frame(event.tracked)
        say(self.advice, event.advice, "good" if event.ready else "fair")

    def show_problem(self, problem: str) -> None:
        self.view.show_message("No picture")
        say(self.advice, problem, "poor")

    def set_recording(self, recording: bool) -> None:
        for widget in (self.back, self.again, self.next):
            widget.setVisible(not recording)
        self._options.setEnabled(not recording)
        self.stop.setVisible(recording)
        self.stop.setEnabled(recording)

    def _show_options(self) -> None:
        images = self.over.currentData() == "images"
        for field in (self.images, self.seconds, self.shuffled, self.length, self.screenshots):
            self._form.setRowVisible(field, images == (field in (self.images, self.seconds, self.shuffled)))
