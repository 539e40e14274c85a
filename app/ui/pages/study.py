"""Running a study: what participants see, and one button for each of them."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QVBoxLayout, QWidget

from app.live import events
from app.live.state import Mode, SessionState
from app.storage import paths
from app.study.plan import Plan
from app.ui.permissions import check_screenshots, on_wayland
from app.ui.theme import ADVICE_HEIGHT, MAX_LENGTH_S, Page, button, label, say, stack
from app.ui.widgets.camera_view import CameraView, show_advice
from app.ui.widgets.consent import clicks_box, eye_data_box
from app.ui.widgets.folders import FolderField
from app.ui.widgets.left_out_files import LeftOutFiles
from app.ui.widgets.participant_field import ParticipantField
from models.errors import UserError

NAME_WIDTH_ON_BUTTON = 120


class StudyPage(Page):
    """The camera's picture, and the options for a recording over images or the desktop."""

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.title = label(role="title")
        self.view = CameraView()
        self.advice = label(role="banner")
        self.advice.setMinimumHeight(ADVICE_HEIGHT)
        self.left_out = LeftOutFiles()
        self._last_recorded: Plan | None = None
        """The latest study recording with the calibration in use."""

        self.participant = ParticipantField()
        self.name = self.participant.name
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
        self.checks_between = QCheckBox("&Check again if they move")
        self.checks_between.setToolTip("Five dots before an image, if the head has moved or the accuracy has fallen.")
        self.checks_between.setChecked(True)
        self.clicks = clicks_box("Learn from their &clicks")
        self.keep_eyes = eye_data_box()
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
            self._build_picture(),
            self.title,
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
        self.over.currentIndexChanged.connect(self._show_left_out)
        self.images.text.textChanged.connect(self._show_left_out)
        self.folder.text.textChanged.connect(lambda: self.participant.change_study(self.folder.path))
        self._show_options()

    @property
    def typed_name(self) -> str:
        """The next participant's name, with single spaces."""
        return self.participant.typed_name

    def plan(self, participant: str) -> Plan:
        """The recording that the options describe. Raises `UserError` if something is missing or must be seen to."""
        if not participant:
            raise UserError("Give the participant a name or a code.")
        if not self._was_just_recorded(participant):
            self.participant.check(participant, self.folder.path)
        if self.over.currentData() == "desktop":
            return self._desktop_plan(participant)
        if not self.images.is_chosen:
            raise UserError("Choose a folder of images.")
        self.left_out.check(self.images.path)
        return Plan(
            self.folder.path,
            over="images",
            seconds=self.seconds.value() or None,
            participant=participant,
            images=self.images.path,
            shuffled=self.shuffled.isChecked(),
            checks_between=self.checks_between.isChecked(),
            keeps_eye_data=self.keep_eyes.isChecked(),
        )

    def suggest_name(self) -> None:
        """Fill in a code that no recording of the study has, since recordings with one name count as one person."""
        self.participant.suggest(self.folder.path)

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
        recording = self.state.recording
        self.title.setText(f"● Recording {recording.plan.participant}" if recording else "Run a study")
        self._options.setEnabled(not is_recording)
        for widget in (self.back, self.again, self.next):
            widget.setVisible(not is_recording)
        self.stop.setVisible(is_recording)
        self.stop.setEnabled(is_recording)
        self._offer_to_record_again(self.state.profile_name)
        if self.state.profile is not before.profile:
            self._last_recorded = None
        if recording and recording.plan.is_study:
            self._last_recorded = recording.plan

    def focus(self) -> None:
        self._show_left_out()
        self.name.selectAll()
        self.name.setFocus()

    def _build_picture(self) -> QWidget:
        picture = QWidget()
        column = stack(QVBoxLayout(picture), self.view, self.left_out)
        column.setContentsMargins(0, 0, 0, 0)
        return picture

    def _build_form(self) -> QFormLayout:
        form = QFormLayout(self._options)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("&Participant", self.participant)
        form.addRow("Record &over", self.over)
        form.addRow("&Images", self.images)
        form.addRow("&Each for", self.seconds)
        form.addRow("", self.shuffled)
        form.addRow("", self.checks_between)
        form.addRow("&Length", self.length)
        form.addRow("", self.screenshots)
        form.addRow("", self.clicks)
        form.addRow("Save i&n", self.folder)
        form.addRow(self.keep_eyes)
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
            learns_from_clicks=self.clicks.isChecked(),
            keeps_eye_data=self.keep_eyes.isChecked(),
        )

    def _show_options(self) -> None:
        is_over_images = self.over.currentData() == "images"
        for for_images in (self.images, self.seconds, self.shuffled, self.checks_between):
            self._form.setRowVisible(for_images, is_over_images)
        for for_desktop in (self.length, self.screenshots, self.clicks):
            self._form.setRowVisible(for_desktop, not is_over_images)

    def _show_left_out(self) -> None:
        has_images = self.over.currentData() == "images" and self.images.is_chosen
        self.left_out.show_folder(self.images.path if has_images else None)

    def _was_just_recorded(self, participant: str) -> bool:
        """Whether the calibration in use has a recording in this study under this name, which was not typed anew."""
        last = self._last_recorded
        if last is None or participant == self.typed_name:
            return False
        return last.participant == participant and last.parent == self.folder.path

    def _offer_to_record_again(self, name: str) -> None:
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, NAME_WIDTH_ON_BUTTON)
        literal = short.replace("&", "&&")  # On a button, a lone ampersand marks a shortcut.
        self.again.setText(f"&Record {literal} without calibrating" if name else "&Record without calibrating")
        self.again.setEnabled(bool(name))
