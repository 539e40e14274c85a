"""Step 3: trying the tracker out, and recording."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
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
from app.live.state import URGENT_REASONS, CheckReason, Mode, SessionState
from app.storage import paths
from app.study.plan import Plan
from app.study.run import Run
from app.ui.pages.preparer import Preparer, draw_miniature
from app.ui.pages.subject import Subject, SubjectChooser
from app.ui.permissions import check_screenshots, on_wayland
from app.ui.settings import Settings
from app.ui.theme import MAX_LENGTH_S, Page, button, card, describe_elapsed, every, label, recording_dot, say, stack
from app.ui.widgets.camera_view import show_advice
from app.ui.widgets.consent import clicks_box, eye_data_box
from app.ui.widgets.folders import FolderField
from app.ui.widgets.numbers import name_zero

if TYPE_CHECKING:
    from app.routines.check import Check
    from app.tracking.sample import GazeSample
    from app.ui.widgets.plots import LivePlots
    from calibration.profile import Profile
    from calibration.screen import Screen

REFRESH_MS = 100
DEMO_LENGTH_S = 10
"""Long enough for the demo's person to look at everything in the sample picture."""
OFFERS: dict[CheckReason, str] = {
    "fallen": "The accuracy has fallen. A quick check (Q) will bring it back.",
    "moved": "You have moved. A quick check (Q) will learn how you sit now.",
    "new sitting": "This profile is from another sitting. A quick check (Q) will measure it and bring it up to date.",
}


class RecordPage(Page):
    """The live plots, the options for a plain recording, and a button for each check.

    Its owner connects the buttons and `preparer.jobs.failed`, and closes `preparer` when the window closes.
    """

    check_chosen = Signal(object)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.plots: LivePlots | None = None
        self._profile: Profile | None = None
        self.preparer = Preparer(self)
        canvas = QWidget()
        self._plots_layout = QVBoxLayout(canvas)
        self._plots_layout.setContentsMargins(0, 0, 0, 0)
        self._why_no_plots = label("The live heatmap is hidden while recording, since it draws the eyes.")
        self._why_no_plots.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._why_no_plots.hide()
        self._plots_layout.addWidget(self._why_no_plots)

        self.recording_dot = recording_dot()
        self.title = label(role="title")
        self._profile_name = label(role="heading")
        self._profile_summary = label()
        self.check_result = label()
        self.advice = label(role="banner")

        self._options = QWidget()
        form = QFormLayout(self._options)
        self.over = SubjectChooser(form)
        self.seconds = QSpinBox(suffix=" s", maximum=MAX_LENGTH_S, singleStep=10)
        name_zero(self.seconds, "Until stopped")
        self.folder = FolderField(settings, "folder", "Folder for recordings", paths.recordings_folder())
        self.check_first = QCheckBox("Run a quick check &first")
        self.keep_eyes = eye_data_box()
        self.other_clicks = clicks_box("Learn from &clicks in other programs")
        self.undo = button("&Undo learning", role="small")
        self.undo.setToolTip("Forget the clicks and checks of the latest sitting.")
        self.dot = QCheckBox("Show the &gaze dot while recording")
        self.dot.setEnabled(not on_wayland())
        self._add_options(form)
        self.live = QCheckBox("Show the &live heatmap while recording")

        self.checks: dict[str, QPushButton] = {}
        """Each check's button, by its title."""
        self._checks_layout = QGridLayout()
        self.mark = button("Mark (M)")
        self.mark.setShortcut("M")
        self.try_out = button("&Try it out")
        self.record = button("&Record", primary=True)
        self.stop = button("&Stop (Esc)", primary=True)
        self.escape = self.stop
        self.arrange(
            card(canvas),
            stack(QHBoxLayout(), self.recording_dot, self.title),
            self.advice,
            self.check_result,
            self._options,
            self.other_clicks,
            self.live,
            self._lay_out_profile(),
            None,
            self._checks_layout,
            stack(QHBoxLayout(), self.try_out, self.mark, self.record, self.stop),
        )
        self.over.changed.connect(self._show_subject)
        self.live.toggled.connect(self._show_or_hide_plots)
        every(REFRESH_MS, self, self._refresh)

    def plan(self, screen: Screen, then: Callable[[Plan], None]) -> None:
        """Give `then` the recording that the options describe, once it is ready. May raise `UserError`."""
        seconds = self.seconds.value() or None
        plan = Plan(self.folder.path, checks_between=False, keeps_eye_data=self.keep_eyes.isChecked())
        if self.over.subject is Subject.SCREEN and not self.over.keeps_screen:
            then(plan._replace(seconds=seconds))
            return
        if self.over.keeps_screen:
            check_screenshots()
        # The length is the trial's, so that neither a cross nor a briefing uses any of it up.
        self.preparer.prepare(
            self.over.subject, self.over.file, seconds, screen, lambda run: then(plan._replace(run=run))
        )

    def show_profile(self, name: str, profile: Profile) -> None:
        """Start afresh with a profile that has just been chosen."""
        from app.routines.checks import CHECKS  # It is slow to import, and is needed only once there is a profile.

        self._profile_name.setText(name)
        self._profile_summary.setText(f"Calibration: {profile.validation.describe()}")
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
        if self.state.is_simulated != before.is_simulated:
            self._suit_options_to_person()
        if self.state.is_simulated and self.state.check_reason != before.check_reason:
            # The demo's person shifts in their seat unasked, which would spoil a newcomer's first heatmap.
            self.check_first.setChecked(self.state.check_reason in URGENT_REASONS)
        self._show_or_hide_plots()
        self._options.setEnabled(not is_recording)
        for widget in (self.undo, self.try_out, self.record):
            widget.setVisible(not is_recording)
        self.recording_dot.setVisible(is_recording)
        for widget in (self.mark, self.stop):
            widget.setVisible(is_recording)
        self.stop.setEnabled(is_recording)
        self.undo.setEnabled(self.state.can_undo)
        self._refresh()

    def _suit_options_to_person(self) -> None:
        """Nothing distracts the demo's person, and the sample picture has things where they look."""
        is_simulated = self.state.is_simulated
        self.live.setChecked(is_simulated)
        self.over.choose(Subject.SAMPLE if is_simulated else Subject.SCREEN)
        self.seconds.setValue(DEMO_LENGTH_S if is_simulated else 0)

    def _lay_out_profile(self) -> QVBoxLayout:
        name_row = stack(QHBoxLayout(), self._profile_name, self.undo)
        name_row.setStretchFactor(self._profile_name, 1)
        column = QVBoxLayout()
        column.setContentsMargins(0, 8, 0, 0)
        stack(column, name_row, self._profile_summary)
        return column

    def _add_options(self, form: QFormLayout) -> None:
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Le&ngth", self.seconds)
        form.addRow("Save &in", self.folder)
        form.addRow(self.check_first)
        form.addRow(self.dot)
        form.addRow(self.keep_eyes)

    def _add_check(self, check: Check) -> None:
        starter = button(f"{check.title} ({check.key})")
        starter.setShortcut(check.key)
        starter.setToolTip(check.description)
        starter.clicked.connect(lambda: self.check_chosen.emit(check))
        self._checks_layout.addWidget(starter, *divmod(len(self.checks), 2))
        # It is made late, and would otherwise come last under the Tab key.
        previous = next(reversed(self.checks.values()), self.undo)
        self.setTabOrder(previous, starter)
        self.checks[check.title] = starter

    def _make_plots(self) -> None:
        """They wait until the page is on show. Their import takes a second, which would hold up a study's trials."""
        if self._profile and not self.plots:
            from app.ui.widgets.plots import LivePlots

            self.plots = LivePlots(self._profile)
            self._plots_layout.addWidget(self.plots)
            self._show_or_hide_plots()
            self._show_subject()

    def _show_subject(self) -> None:
        """Put it under the live heatmap. A file that cannot be shown is thereby named as soon as it is chosen."""
        self.preparer.cancel()
        if self.plots and self._profile:
            self.plots.heatmap.show_screen()
            if self.over.subject is not Subject.SCREEN:
                self.preparer.prepare(self.over.subject, self.over.file, None, self._profile.screen, self._show_run)

    def _show_run(self, run: Run) -> None:
        if self.plots:
            self.plots.heatmap.show_screen(draw_miniature(run))

    def _show_or_hide_plots(self) -> None:
        are_hidden = self.state.mode is Mode.RECORDING and not self.live.isChecked()
        self._why_no_plots.setVisible(are_hidden)
        if self.plots:
            self.plots.setVisible(not are_hidden)

    def _refresh(self) -> None:
        if self.plots:
            self.plots.refresh()
        recording = self.state.recording
        idle_title = "Getting ready…" if self.preparer.jobs.is_busy else "Ready to record"
        self.title.setText(f"Recording {describe_elapsed(recording.started_ms)}" if recording else idle_title)
