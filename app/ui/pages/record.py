"""Step 3: trying the tracker out, and recording."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from app.live import events
from app.live.state import CheckReason, Mode, SessionState
from app.storage import paths
from app.study.plan import Plan
from app.ui.permissions import on_wayland
from app.ui.theme import MAX_LENGTH_S, Page, button, describe_elapsed, every, label, say, stack
from app.ui.widgets.camera_view import show_advice
from app.ui.widgets.consent import clicks_box, eye_data_box
from app.ui.widgets.folders import FolderField

if TYPE_CHECKING:
    from app.routines.check import Check
    from app.tracking.sample import GazeSample
    from app.ui.widgets.plots import LivePlots
    from calibration.profile import Profile

REFRESH_MS = 100
OFFERS: dict[CheckReason, str] = {
    "fallen": "The accuracy has fallen. A quick check (Q) will bring it back.",
    "moved": "You have moved. A quick check (Q) will learn how you sit now.",
    "new sitting": "This profile is from another sitting. A quick check (Q) will measure it and bring it up to date.",
}


class RecordPage(Page):
    """The live plots, the options for a plain recording, and a button for each check."""

    check_chosen = Signal(object)

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.plots: LivePlots | None = None
        self._profile: Profile | None = None
        canvas = QWidget()
        self._plots_layout = QVBoxLayout(canvas)
        self._plots_layout.setContentsMargins(0, 0, 0, 0)
        self._why_no_plots = label("The live heatmap is hidden while recording, since it draws the eyes.")
        self._why_no_plots.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._why_no_plots.hide()
        self._plots_layout.addWidget(self._why_no_plots)

        self.title = label(role="title")
        self._profile_summary = label()
        self.check_result = label()
        self.advice = label(role="banner")

        self.seconds = QSpinBox(suffix=" s", maximum=MAX_LENGTH_S, singleStep=10)
        self.seconds.setSpecialValueText("Until stopped")
        self.folder = FolderField(settings, "folder", "Folder for recordings", paths.recordings_folder())
        self.check_first = QCheckBox("Run a quick check &first")
        self.keep_eyes = eye_data_box()
        self.other_clicks = clicks_box("Learn from &clicks in other programs")
        self.undo = button("&Undo learning")
        self.undo.setToolTip("Forget the clicks and checks of the latest sitting.")
        self.dot = QCheckBox("Show the &gaze dot while recording")
        self.dot.setEnabled(not on_wayland())
        self._options = self._build_options()
        self.live = QCheckBox("Show the &live heatmap while recording")

        self.checks: dict[str, QPushButton] = {}
        """Each check's button, by its title."""
        self._checks_layout = QGridLayout()
        self.back = button("&Back")
        self.mark = button("Mark (M)")
        self.mark.setShortcut("M")
        self.try_out = button("&Try it out")
        self.record = button("&Record", primary=True)
        self.stop = button("&Stop (Esc)", primary=True)
        self.escape = self.stop
        self.arrange(
            canvas,
            self.title,
            self._profile_summary,
            self.check_result,
            self.advice,
            self._options,
            self.other_clicks,
            self.live,
            None,
            self._checks_layout,
            stack(QHBoxLayout(), self.back, self.undo, self.mark),
            self.try_out,
            self.record,
            self.stop,
        )
        self.live.toggled.connect(self._show_or_hide_plots)
        every(REFRESH_MS, self, self._refresh)

    def plan(self) -> Plan:
        """The recording that the options describe."""
        return Plan(self.folder.path, seconds=self.seconds.value() or None, keeps_eye_data=self.keep_eyes.isChecked())

    def show_profile(self, name: str, profile: Profile) -> None:
        """Start afresh with a profile that has just been chosen."""
        from app.routines.checks import CHECKS  # It is slow to import, and is needed only once there is a profile.

        self._profile_summary.setText(f"{name}\nCalibration: {profile.validation.describe()}")
        self.check_result.hide()
        if not self.checks:
            for check in CHECKS:
                self._add_check(check)
        if self.plots:
            self.plots.hide()
            self.plots.deleteLater()
        self.plots = None
        self._profile = profile
        if self.isVisible():
            self._make_plots()

    def focus(self) -> None:
        self._make_plots()
        super().focus()

    def show_check(self, result: str) -> None:
        """Say what a check found."""
        self.check_result.setText(result)
        self.check_result.show()

    def show_sample(self, sample: GazeSample) -> None:
        """Add a sample to the live plots."""
        if self.plots:
            self.plots.add(sample)

    def show_frame(self, event: events.FrameTracked) -> None:
        reason = self.state.check_reason
        is_about_posture = event.result.sample is not None and event.result.sample.change == "posture"
        if reason and (event.is_ready or is_about_posture):
            say(self.advice, OFFERS[reason], "note")
        else:
            show_advice(self.advice, event)

    def state_changed(self, before: SessionState) -> None:
        is_recording = self.state.mode is Mode.RECORDING
        if self.plots and is_recording != (before.mode is Mode.RECORDING):
            self.plots.restart()
        if self.state.is_simulated != before.is_simulated:  # Nothing distracts the demo's person.
            self.live.setChecked(self.state.is_simulated)
        self._show_or_hide_plots()
        self._options.setEnabled(not is_recording)
        for widget in (self.back, self.undo, self.try_out, self.record):
            widget.setVisible(not is_recording)
        for widget in (self.mark, self.stop):
            widget.setVisible(is_recording)
        self.stop.setEnabled(is_recording)
        self.undo.setEnabled(self.state.can_undo)
        self._refresh()

    def _build_options(self) -> QWidget:
        panel = QWidget()
        form = QFormLayout(panel)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Le&ngth", self.seconds)
        form.addRow("Save &in", self.folder)
        form.addRow(self.check_first)
        form.addRow(self.dot)
        form.addRow(self.keep_eyes)
        return panel

    def _add_check(self, check: Check) -> None:
        starter = button(f"{check.title} ({check.key})")
        starter.setShortcut(check.key)
        starter.setToolTip(check.description)
        starter.clicked.connect(lambda: self.check_chosen.emit(check))
        self._checks_layout.addWidget(starter, *divmod(len(self.checks), 2))
        # It is made late, and would otherwise come last under the Tab key.
        previous = next(reversed(self.checks.values()), self.live)
        self.setTabOrder(previous, starter)
        self.checks[check.title] = starter

    def _make_plots(self) -> None:
        """They wait until the page is on show. Their import takes a second, which would hold up a study's trials."""
        if self._profile and not self.plots:
            from app.ui.widgets.plots import LivePlots

            self.plots = LivePlots(self._profile)
            self.plots.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._plots_layout.addWidget(self.plots)
            self._show_or_hide_plots()

    def _show_or_hide_plots(self) -> None:
        are_hidden = self.state.mode is Mode.RECORDING and not self.live.isChecked()
        self._why_no_plots.setVisible(are_hidden)
        if self.plots:
            self.plots.setVisible(not are_hidden)

    def _refresh(self) -> None:
        if self.plots:
            self.plots.refresh()
        recording = self.state.recording
        self.title.setText(f"● Recording {describe_elapsed(recording.started_ms)}" if recording else "Ready to record")
