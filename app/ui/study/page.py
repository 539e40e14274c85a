"""Lays the Study page out: the study's trials, participants and camera, and one button for each participant."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QTabWidget, QVBoxLayout, QWidget

from app.live import events
from app.live.state import Mode, SessionState
from app.study.plan import Plan
from app.ui.jobs import Jobs
from app.ui.settings import Settings
from app.ui.study.chooser import StudyChooser, last_study
from app.ui.study.current import CurrentStudy
from app.ui.study.launcher import Launcher
from app.ui.study.options import StudyOptions
from app.ui.study.participant_field import ParticipantField
from app.ui.study.people_tab import PeopleTab
from app.ui.study.trials_tab import TrialsTab
from app.ui.theme import ADVICE_HEIGHT, Page, button, card, label, literal, recording_dot, say, stack
from app.ui.widgets.camera_view import CameraView, show_advice
from models.errors import UserError

if TYPE_CHECKING:
    from app.study.progress import Progress
    from app.study.roster import Roster
    from calibration.screen import Screen

NAME_WIDTH_ON_BUTTON = 120
WHAT_HAPPENS = (
    "Each participant calibrates and sees the trials. Five dots then measure the accuracy again. M logs a marker."
)


class StudyPage(Page):
    """Its owner connects the buttons and `current.failed`, and calls `close_jobs` when the window closes."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.current = CurrentStudy(last_study(settings), self)
        self.jobs = Jobs(self)
        self.launcher = Launcher(self.current, self.jobs)
        self._roster: Roster | None = None
        self._progress: Progress | None = None
        """Of whoever the `go_on` button offers."""
        self._last_recorded: Plan | None = None
        """The latest study recording with the calibration in use."""

        self.chooser = StudyChooser(self.current, settings)
        self.changes = label(role="banner")
        self.view = CameraView()
        self._camera_tab = QWidget()
        self.trials = TrialsTab(self.current, self.jobs)
        self.people = PeopleTab(self.current)
        self.tabs = QTabWidget()
        self.dot = recording_dot()
        self.title = label(role="title")
        self.advice = label(role="banner")
        self.advice.setMinimumHeight(ADVICE_HEIGHT)
        self.participant = ParticipantField()
        self.name = self.participant.name
        self.options = StudyOptions(self.current)
        self.go_on = button("")
        self.again = button("")
        self.next = button("Next participant", primary=True)
        self.stop = button("Stop (Esc)")
        self.escape = self.stop
        self._study_side = QWidget()
        self._participant_row = QWidget()
        self._lay_out()
        self._connect()

    @property
    def typed_name(self) -> str:
        """The next participant's name, with single spaces."""
        return self.participant.typed_name

    def plan(self, participant: str, screen: Screen, then: Callable[[Plan], None]) -> None:
        """Give `then` a participant's recording once it is ready. Raises `UserError` if something must be seen to."""
        if not participant:
            raise UserError("Give the participant a name or a code.")
        self.current.reload()  # Another computer may share the folder.
        if not self._was_just_recorded(participant):
            self.participant.check(participant)
        self.launcher.plan(participant, screen, None, then)

    def plan_rest(self, screen: Screen, then: Callable[[Plan], None]) -> None:
        """The same for the rest of the trials of whoever stopped short."""
        if progress := self._progress:
            self.current.reload()
            self.launcher.plan(progress.participant, screen, progress, then)

    def start_afresh(self) -> None:
        """Read the study, and fill in a code that none of its recordings has."""
        self.name.clear()
        self.current.reload()
        self._choose_tab()

    def close_jobs(self) -> None:
        """End its threads."""
        self.trials.model.thumbnails.stop()
        self.launcher.close()

    def show_problem(self, problem: str) -> None:
        """Say why there is no camera."""
        self.view.show_message("No picture")
        say(self.advice, problem, "poor")

    def show_frame(self, event: events.FrameTracked) -> None:
        if self.view.isVisible():
            self.view.show_frame(event.result)
        show_advice(self.advice, event)

    def state_changed(self, before: SessionState) -> None:
        recording = self.state.recording
        self._offer_to_record_again(self.state.profile_name)
        if self.state.profile is not before.profile:
            self._last_recorded = None
        if recording and recording.plan.is_study:
            self._last_recorded = recording.plan
        self._enable()

    def focus(self) -> None:
        self.name.selectAll()
        self.name.setFocus()

    def event(self, event: QEvent) -> bool:
        """Coming back from a spreadsheet shows what was changed there."""
        is_back = event.type() == QEvent.Type.WindowActivate and self.isVisible()
        if is_back and self.state.mode is Mode.IDLE and not self.jobs.is_busy:
            self.current.reload()
        return super().event(event)

    def _lay_out(self) -> None:
        stack(QVBoxLayout(self._camera_tab), card(self.view))
        self.tabs.addTab(self._camera_tab, "Camera")
        self.tabs.addTab(self.trials, "Trials")
        self.tabs.addTab(self.people, "Participants")
        for tab in (self._camera_tab, self.trials, self.people):
            cast(QVBoxLayout, tab.layout()).setContentsMargins(0, 8, 0, 0)
        column = stack(QVBoxLayout(self._study_side), self.chooser, self.changes, self.tabs)
        column.setContentsMargins(0, 0, 0, 0)
        column.setStretchFactor(self.tabs, 1)
        form = QFormLayout(self._participant_row)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("&Participant", self.participant)
        form.labelForField(self.participant).setMinimumWidth(self.options.label_width)
        self.arrange(
            self._study_side,
            stack(QHBoxLayout(), self.dot, self.title),
            self.advice,
            self._participant_row,
            self.options,
            label(WHAT_HAPPENS),
            None,
            self.go_on,
            self.again,
            self.next,
            self.stop,
        )
        self.changes.hide()

    def _connect(self) -> None:
        self.current.changed.connect(self._show_study)
        self.current.moved.connect(self._choose_tab)
        self.current.moved.connect(self.participant.ask_again)
        self.name.textChanged.connect(self._offer_to_go_on)
        self.jobs.busy_changed.connect(self._enable)
        self.jobs.failed.connect(self.current.failed)
        self.launcher.progressed.connect(lambda done, count: self.title.setText(f"Getting ready: {done} of {count}"))
        self.launcher.faults_found.connect(self._show_faults)

    def _show_study(self) -> None:
        from app.study.roster import Roster  # Too slow to import as the window opens.

        self._roster = Roster(self.current.folder)
        self.participant.show_roster(self._roster)
        self.people.show_roster(self._roster)
        self._show_changes(self._roster)
        self._offer_to_go_on()

    def _show_faults(self, faults: dict[int, str]) -> None:
        self.trials.show_faults(faults)
        self.tabs.setCurrentWidget(self.trials)

    def _show_changes(self, roster: Roster) -> None:
        """Point out what the next participant would get that the last did not."""
        from app.study.changes import describe_changes, read_changes

        runs = [each for each in roster.recordings if each.run]
        changes = []
        with suppress(UserError, OSError):  # Running a participant will say what is wrong.
            changes = [each for each in read_changes(self.current.folder) if runs and each.time > runs[-1].started]
        if changes:
            text = f"The design has changed since {runs[-1].participant} was recorded. {describe_changes(changes)}"
            say(self.changes, text, "fair")
        self.changes.setVisible(bool(changes))

    def _choose_tab(self) -> None:
        study = self.current.study
        is_ready = study is not None and bool(study.design.trials) and not study.design.faults
        self.tabs.setCurrentWidget(self._camera_tab if is_ready else self.trials)

    def _enable(self) -> None:
        recording = self.state.recording
        idle_title = "Getting ready…" if self.jobs.is_busy else "Run a study"
        self.dot.setVisible(recording is not None)
        self.title.setText(f"Recording {recording.plan.participant}" if recording else idle_title)
        is_free = not (recording or self.jobs.is_busy)
        for widget in (self.chooser, self.trials, self.people, self._participant_row, self.go_on, self.next):
            widget.setEnabled(is_free)
        self.options.setEnabled(is_free and self.current.study is not None)
        self.again.setEnabled(is_free and bool(self.state.profile_name))
        for widget in (self.again, self.next):
            widget.setVisible(not recording)
        self.go_on.setVisible(self._progress is not None and not recording)
        self.stop.setVisible(bool(recording))
        self.stop.setEnabled(bool(recording))

    def _was_just_recorded(self, participant: str) -> bool:
        """Whether the calibration in use has a recording in this study under this name, which was not typed anew."""
        last = self._last_recorded
        if last is None or participant == self.typed_name:
            return False
        return last.participant == participant and last.parent == self.current.folder

    def _offer_to_go_on(self) -> None:
        """For whoever is named if the study has them, and otherwise for whoever was recorded last."""
        from app.study.progress import find_progress

        roster = self._roster
        self._progress = None
        if roster and roster.recordings:
            name = self.typed_name if self.typed_name in roster else roster.recordings[-1].participant
            with suppress(UserError, OSError):  # Review names a damaged recording.
                self._progress = find_progress(roster, name)
        if self._progress:
            who = self._on_button(self._progress.participant)
            place = f"{self._progress.next_number} of {self._progress.last_number}"
            self.go_on.setText(f"&Go on with {who} at trial {place}")
        self._enable()

    def _offer_to_record_again(self, name: str) -> None:
        who = f"{self._on_button(name)} " if name else ""
        self.again.setText(f"&Record {who}without calibrating")

    def _on_button(self, name: str) -> str:
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, NAME_WIDTH_ON_BUTTON)
        return literal(short)
