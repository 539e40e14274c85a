"""Running a study: what participants see, and one button for each of them."""

from itertools import count

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from app.live import events
from app.live.state import Mode, SessionState
from app.storage import paths
from app.study.plan import Plan
from app.ui.permissions import check_screenshots, on_wayland
from app.ui.theme import ADVICE_HEIGHT, MAX_LENGTH_S, MAX_NAME_LENGTH, Page, button, label, say
from app.ui.widgets.camera_view import CameraView, show_advice
from app.ui.widgets.folders import FolderField
from models.errors import UserError

NAME_WIDTH_ON_BUTTON = 120


class StudyPage(Page):
    """The camera's picture, and the options for a recording over images or the desktop."""

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.view = CameraView()
        self.advice = label(role="banner")
        self.advice.setMinimumHeight(ADVICE_HEIGHT)

        self.name = QLineEdit(maxLength=MAX_NAME_LENGTH)
        self.over = QComboBox()
        self.over.addItem("A folder of images", "images")
        self.over.addItem("The desktop", "desktop")
        self.images = FolderField(settings, "study/images", "Folder of images")
        self.seconds = QDoubleSpinBox(suffix=" s", decimals=1, maximum=MAX_LENGTH_S, value=5)
        self.seconds.setSpecialValueText("Until a key")
        self.shuffled = QCheckBox("S&huffle for each participant")
        self.length = QDoubleSpinBox(suffix=" s", decimals=0, maximum=MAX_LENGTH_S, singleStep=10)
        self.length.setSpecialValueText("Until stopped")
        self.screenshots = QCheckBox("&Keep screenshots")
        self.screenshots.setToolTip("They hold whatever is on the screen, so tell the participant.")
        if on_wayland():
            self.screenshots.setEnabled(False)
            self.screenshots.setText("Wayland allows no screenshots")
        usual_folder = paths.recordings_folder() / "Study"
        self.folder = FolderField(settings, "study/folder", "Folder for this study", usual_folder)
        self._options = QWidget()
        self._form = self._build_form()

        self.back = button("&Back")
        self.again = button("")
        self.next = button("Next participant", primary=True)
        self.stop = button("Stop (Esc)")
        self.escape = self.stop
        self.arrange(
            self.view,
            label("Run a study", "title"),
            self.advice,
            self._options,
            None,
            label("Each participant calibrates, is recorded, and is validated again. M logs a marker."),
            self.back,
            self.again,
            self.next,
            self.stop,
        )
        self.over.currentIndexChanged.connect(self._show_options)
        self._show_options()

    @property
    def typed_name(self) -> str:
        """The next participant's name, with single spaces."""
        return " ".join(self.name.text().split())

    def plan(self, participant: str) -> Plan:
        """The recording that the options describe. Raises `UserError` if something is missing."""
        if not participant:
            raise UserError("Give the participant a name or a code.")
        if self.over.currentData() == "desktop":
            return self._desktop_plan(participant)
        if not self.images.is_chosen:
            raise UserError("Choose a folder of images.")
        return Plan(
            self.folder.path,
            over="images",
            seconds=self.seconds.value() or None,
            participant=participant,
            images=self.images.path,
            shuffled=self.shuffled.isChecked(),
        )

    def suggest_name(self) -> None:
        """Fill in a code that no recording of the study has, since recordings with one name count as one person."""
        used = {word.casefold() for path in self.folder.path.glob("*") for word in path.name.split()}
        codes = (f"P{number:02d}" for number in count(1))
        self.name.setText(next(code for code in codes if code.casefold() not in used))

    def show_problem(self, problem: str) -> None:
        """Say why there is no camera."""
        self.view.show_message("No picture")
        say(self.advice, problem, "poor")

    def show_getting_ready(self) -> None:
        """Explain the pause while the images are prepared. The next frame's advice replaces it."""
        say(self.advice, "Getting ready…", "note")

    def show_frame(self, event: events.FrameTracked) -> None:
        self.view.show_frame(event.result)
        show_advice(self.advice, event)

    def state_changed(self, before: SessionState) -> None:
        is_recording = self.state.mode is Mode.RECORDING
        self._options.setEnabled(not is_recording)
        for widget in (self.back, self.again, self.next):
            widget.setVisible(not is_recording)
        self.stop.setVisible(is_recording)
        self.stop.setEnabled(is_recording)
        self._offer_to_record_again(self.state.profile_name)

    def focus(self) -> None:
        self.name.selectAll()
        self.name.setFocus()

    def _build_form(self) -> QFormLayout:
        form = QFormLayout(self._options)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("&Participant", self.name)
        form.addRow("Record &over", self.over)
        form.addRow("&Images", self.images)
        form.addRow("&Each for", self.seconds)
        form.addRow("", self.shuffled)
        form.addRow("&Length", self.length)
        form.addRow("", self.screenshots)
        form.addRow("Save i&n", self.folder)
        return form

    def _desktop_plan(self, participant: str) -> Plan:
        if self.screenshots.isChecked():
            check_screenshots()
        return Plan(
            self.folder.path,
            over="desktop",
            seconds=self.length.value() or None,
            participant=participant,
            screenshots=self.screenshots.isChecked(),
        )

    def _show_options(self) -> None:
        is_over_images = self.over.currentData() == "images"
        for for_images in (self.images, self.seconds, self.shuffled):
            self._form.setRowVisible(for_images, is_over_images)
        for for_desktop in (self.length, self.screenshots):
            self._form.setRowVisible(for_desktop, not is_over_images)

    def _offer_to_record_again(self, name: str) -> None:
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, NAME_WIDTH_ON_BUTTON)
        literal = short.replace("&", "&&")  # On a button, a lone ampersand marks a shortcut.
        self.again.setText(f"&Record {literal} without calibrating" if name else "&Record without calibrating")
        self.again.setEnabled(bool(name))
