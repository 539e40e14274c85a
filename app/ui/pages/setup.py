"""Step 1: the camera, the monitor, and a good picture."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QVBoxLayout, QWidget

from app.live import events
from app.live.state import SessionState
from app.sources.names import DEMO, FIRST_WEBCAM
from app.storage import paths
from app.ui.settings import Settings
from app.ui.theme import ADVICE_HEIGHT, Page, button, card, label, say, stack
from app.ui.widgets.camera_effects import EffectsNote
from app.ui.widgets.camera_view import CameraView, show_advice
from app.ui.widgets.device_chooser import DeviceChooser
from app.ui.widgets.monitors import MonitorChooser

SECONDS_FOR_TARGETS = {9: 23, 13: 32, 25: 60}
CAMERA_KEY = "camera"


class SetupPage(Page):
    """Ends in a new calibration, or in the choice of a saved profile."""

    camera_chosen = Signal(str)
    profile_chosen = Signal(Path)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._chosen_camera = ""
        self.view = CameraView()
        self.advice = label(role="banner")
        self.advice.setMinimumHeight(ADVICE_HEIGHT)

        form = QFormLayout()
        self.cameras = QComboBox(placeholderText="None")
        form.addRow("C&amera", self.cameras)
        self.monitors = MonitorChooser(form, settings)
        self.points = QComboBox()
        for count, seconds in SECONDS_FOR_TARGETS.items():
            self.points.addItem(f"{count} (about {seconds} s)", count)
        form.addRow("&Targets", self.points)
        self.moving_head = QCheckBox("Add 10 s of moving my &head")
        self.moving_head.setToolTip("It helps a little if you will move about while recording.")
        form.addRow("", self.moving_head)
        self.device = DeviceChooser(form, settings)
        self.effects = EffectsNote(settings)

        self.profiles = QComboBox()
        self.profiles.setAccessibleName("Saved profile")
        self.use_profile = button("&Use")
        self._saved_profiles = self._build_saved_profiles()
        for choices in (self.cameras, self.profiles, self.monitors.monitors):  # A long name must not widen the page.
            choices.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

        self._hint = label("Follow the dot with your eyes. Five more then check the result.")
        self.calibrate = button("&Calibrate", primary=True)
        self.look_again = button("&Look for a camera again")
        self.report = button("Report this problem…")
        self.demo = button("Try the &demo", primary=True)
        self.arrange(
            card(self.view),
            label("Get into position", "title"),
            self.advice,
            self.effects,
            form,
            None,
            self._saved_profiles,
            self._hint,
            self.calibrate,
            self.report,
            self.look_again,
            self.demo,
        )
        self.cameras.activated.connect(lambda: self._choose_camera(self.cameras.currentData()))
        self.look_again.clicked.connect(lambda: self._choose_camera(FIRST_WEBCAM))
        self.demo.clicked.connect(lambda: self._choose_camera(DEMO))
        self.use_profile.clicked.connect(lambda: self.profile_chosen.emit(Path(self.profiles.currentData())))
        self.show_waiting("Loading the models…")

    @property
    def usual_camera(self) -> str:
        """The name of the webcam that was last chosen from the list. If it is gone, that name opens another."""
        name = self._settings.text(CAMERA_KEY)
        return name if name.startswith(FIRST_WEBCAM) else FIRST_WEBCAM

    def show_camera(self, event: events.CameraChanged, state: SessionState) -> None:
        """Show the camera that was opened, or why none was."""
        is_real = state.camera is not None and not state.is_simulated
        if is_real and event.opened == self._chosen_camera:
            self._settings.setValue(CAMERA_KEY, event.opened)
        self.effects.show_for(state.camera.name if state.camera and is_real else "")
        self.cameras.clear()
        for name, text in event.cameras.items():
            self.cameras.addItem(text, name)
        self.cameras.setCurrentIndex(self.cameras.findData(event.opened))
        self.cameras.setEnabled(True)
        self.calibrate.setEnabled(True)
        self.monitors.simulate(state.camera.simulated_screen if state.camera else None)
        if state.is_simulated:  # The demo's frames hold the nine targets only.
            self.points.setCurrentIndex(0)
            self.moving_head.setChecked(False)
        self.points.setEnabled(not state.is_simulated)
        self.moving_head.setEnabled(not state.is_simulated)
        self._offer_next_step(has_camera=not event.problem)
        if event.problem:
            self.view.show_message("No picture")
            say(self.advice, event.problem, "poor")
        else:
            self.list_profiles(state.is_simulated)

    def list_profiles(self, simulated: bool, in_use: str = "") -> None:
        """Offer the profiles that are saved now. The one that was last in use is selected, at the next start too."""
        self.profiles.clear()
        for path in paths.saved_profiles(simulated):
            self.profiles.addItem(paths.profile_name(path), str(path))
        key = "last_demo_profile" if simulated else "last_profile"
        if self.profiles.findText(in_use) >= 0:
            self._settings.setValue(key, in_use)
        self.profiles.setCurrentIndex(max(self.profiles.findText(self._settings.text(key)), 0))
        self._saved_profiles.setVisible(self.profiles.count() > 0)

    def show_waiting(self, message: str) -> None:
        """Say what is being waited for, until `show_camera` is called."""
        self.view.show_message(message)
        say(self.advice, message, "note")
        self.cameras.setEnabled(False)
        self.calibrate.setEnabled(False)
        self._offer_next_step(has_camera=True)

    def show_frame(self, event: events.FrameTracked) -> None:
        self.view.show_frame(event.result)
        show_advice(self.advice, event)

    def _build_saved_profiles(self) -> QWidget:
        row = stack(QHBoxLayout(), self.profiles, self.use_profile)
        row.setStretchFactor(self.profiles, 1)
        panel = QWidget()
        column = stack(QVBoxLayout(panel), label("Calibrated before? Use a saved profile."), row)
        column.setContentsMargins(0, 0, 0, 0)
        return panel

    def _choose_camera(self, name: str) -> None:
        self._chosen_camera = name
        self.show_waiting("Opening the camera…")
        self.camera_chosen.emit(name)

    def _offer_next_step(self, has_camera: bool) -> None:
        self._saved_profiles.hide()
        for widget in (self._hint, self.calibrate):
            widget.setVisible(has_camera)
        for widget in (self.report, self.look_again, self.demo):
            widget.setVisible(not has_camera)
