"""Step 1: the camera, the monitor, and a good picture."""

from pathlib import Path

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QVBoxLayout, QWidget

from app.live import events
from app.storage import paths
from app.ui.theme import Page, button, label, say, stack
from app.ui.widgets.monitors import MonitorChooser
from app.ui.widgets.pictures import CameraView


class SetupPage(Page):
    camera_chosen = Signal(object)
    profile_chosen = Signal(Path)

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.view, self.advice = CameraView(), label(role="banner")
        self.advice.setMinimumHeight(58)
        self.cameras, self.profiles = QComboBox(), QComboBox()
        self.cameras.setPlaceholderText("None")
        self.profiles.setAccessibleName("Saved profile")
        form = QFormLayout()
        form.addRow("C&amera", self.cameras)
        self.monitors = MonitorChooser(form, settings)
        self.points, self.moving_head = QComboBox(), QCheckBox("Add 10 s of moving my &head")
        for count, seconds in ((9, 20), (13, 27), (25, 50)):
            self.points.addItem(f"{count} (about {seconds} s)", count)
        self.moving_head.setToolTip("It helps a little if you will move about while recording.")
        form.addRow("&Targets", self.points)
        form.addRow("", self.moving_head)
        for choices in (self.cameras, self.profiles, self.monitors.monitors):
            choices.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.use_profile, self.calibrate = button("&Use"), button("&Calibrate", primary=True)
        self.look_again, self.demo = button("&Look for a camera again"), button("Try the &demo", primary=True)
        self._saved = QWidget()
        row = stack(QHBoxLayout(), self.profiles, self.use_profile)
        row.setStretch(0, 1)
        stack(QVBoxLayout(self._saved), label("Calibrated before? Use a saved profile."), row).setContentsMargins(
            0, 0, 0, 0
        )
        self._hint = label("Follow the dots with your eyes. Five more then check the result.")
        self.arrange(
            self.view,
            *(label("Get into position", "title"), self.advice, form, None),
            *(self._saved, self._hint, self.calibrate, self.look_again, self.demo),
        )
        self.cameras.activated.connect(lambda: self._choose(self.cameras.currentData()))
        self.look_again.clicked.connect(lambda: self._choose("first"))
        self.demo.clicked.connect(lambda: self._choose("demo"))
        self.use_profile.clicked.connect(lambda: self.profile_chosen.emit(Path(self.profiles.currentData())))
        self._wait("Loading the models…")

    def show_camera(self, event: events.CameraChanged) -> None:
        simulated = event.simulated_screen is not None
        self.cameras.clear()
        for index, name in event.cameras.items():
            self.cameras.addItem(name, index)
        self.cameras.addItem("Simulated person (demo)", "demo")
        self.cameras.setCurrentIndex(
            -1 if event.problem else self.cameras.findData("demo" if simulated else event.index)
        )
        self.cameras.setEnabled(True)
        self.monitors.simulate(event.simulated_screen)
        if simulated:  # The demo's frames hold the nine targets only.
            self.points.setCurrentIndex(0)
            self.moving_head.setChecked(False)
        self.points.setEnabled(not simulated)
        self.moving_head.setEnabled(not simulated)
        self.calibrate.setEnabled(True)
        self._offer(working=not event.problem)
        if event.problem:
            self.view.show_message("No picture")
            say(self.advice, event.problem, "poor")
        else:
            self.list_profiles(simulated)

    def list_profiles(self, simulated: bool) -> None:
        self.profiles.clear()
        for path in paths.saved_profiles(simulated):
            self.profiles.addItem(paths.profile_name(path), str(path))
        self._saved.setVisible(self.profiles.count() > 0)

    def show_frame(self, event: events.FrameTracked) -> None:
        self.view.show_frame(event.tracked)
        say(self.advice, event.advice, "good" if event.ready else "fair")

    def _choose(self, choice: object) -> None:
        self._wait("Opening the camera…")
        self.camera_chosen.emit(choice)

    def _wait(self, message: str) -> None:
        self.view.show_message(message)
        say(self.advice, message, "note")
        self.cameras.setEnabled(False)
        self.calibrate.setEnabled(False)
        self._offer(working=True)

    def _offer(self, working: bool) -> None:
        self._saved.hide()
        for widget in (self._hint, self.calibrate):
            widget.setVisible(working)
        for widget in (self.look_again, self.demo):
            widget.setVisible(not working)
