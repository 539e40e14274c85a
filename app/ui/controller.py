"""Turns what the user does into commands for the engine, and into moves from page to page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.live import commands
from app.live.engine import Engine
from app.live.state import SessionState
from app.sources import mac_cameras
from app.sources.clock import now_ms
from app.sources.names import DEMO, FIRST_WEBCAM
from app.study.plan import Plan
from app.ui.permissions import must_ask_for_camera
from app.ui.screen.clicks import ClickWatcher
from app.ui.screen.surfaces import Surfaces
from app.ui.shell import Shell
from app.ui.theme import Page
from app.ui.widgets import stream_menu
from models.errors import UserError, explain

if TYPE_CHECKING:
    from app.routines.check import Check
    from calibration.screen import Screen


class Controller:
    """Connects every control. It reads the user's choices from the pages, and the session's state from `state`."""

    def __init__(self, shell: Shell, surfaces: Surfaces, engine: Engine, state: Callable[[], SessionState]) -> None:
        self._shell = shell
        self._surfaces = surfaces
        self._send = engine.send
        self._state = state
        self._page_before_review: Page = shell.setup
        self._clicks = ClickWatcher(shell, lambda: shell.setup.monitors.monitor)
        self._clicks.clicked.connect(self._report_click)
        self._clicks.used_elsewhere.connect(self._report_mouse)
        self._connect_tabs()
        self._connect_calibrating()
        self._connect_recording()
        self._connect_study()
        self._connect_review()
        self._connect_surfaces()
        shell.streams.lsl.triggered.connect(self._switch_lsl)
        shell.streams.open_gaze.triggered.connect(self._switch_open_gaze)

    def open_camera(self, command: commands.OpenCamera) -> None:
        """Have the engine open a camera. A Mac's question is answered first, so that the engine never waits for it."""
        setup = self._shell.setup
        if command.name == FIRST_WEBCAM:
            command = replace(command, name=setup.usual_camera)
        if command.name != DEMO and must_ask_for_camera():
            setup.show_waiting(f"{mac_cameras.QUESTION}…")
            mac_cameras.ask_permission(on_answer=partial(self._send, command))
        else:
            self._send(command)

    def watch_clicks(self) -> None:
        """Hear of clicks in other programs for as long as the user, or their study, asks for it."""
        state = self._state()
        box = self._shell.recorder.other_clicks
        if state.recording and state.recording.plan.is_study:
            presenter = self._surfaces.presenter
            learns = state.recording.plan.learns_from_clicks and self._surfaces.is_on_desktop
            is_wanted = learns or (presenter is not None and presenter.logs_mouse)
        else:
            is_wanted = state.profile is not None and box.isChecked()
        try:
            self._clicks.watch_other_programs(is_wanted)
        except UserError as error:
            box.setChecked(False)
            self._shell.warn(str(error))

    def close(self) -> None:
        """Stop hearing of clicks."""
        self._clicks.watch_other_programs(False)

    def _connect_tabs(self) -> None:
        shell = self._shell
        shell.tabs.setup.clicked.connect(lambda: self._go(shell.setup))
        shell.tabs.calibration.clicked.connect(lambda: self._go(shell.result))
        shell.tabs.record.clicked.connect(lambda: self._go(shell.recorder))
        shell.tabs.study.clicked.connect(self._open_study)
        shell.tabs.review.clicked.connect(lambda: self._open_review(None))
        shell.page_changed.connect(lambda: self._send(commands.RestCamera(shell.page is shell.review)))

    def _connect_calibrating(self) -> None:
        setup = self._shell.setup
        setup.camera_chosen.connect(self._shell.problem.hide)
        setup.camera_chosen.connect(lambda name: self.open_camera(commands.OpenCamera(name)))
        setup.device.chosen.connect(self._shell.problem.hide)
        setup.device.chosen.connect(lambda device: self._send(commands.ChooseDevice(device)))
        setup.profile_chosen.connect(self._load_profile)
        setup.calibrate.clicked.connect(lambda: self._calibrate(None))
        setup.monitors.moved.connect(self._surfaces.follow_monitor)
        setup.monitors.changed.connect(self._follow_screen)
        result = self._shell.result
        result.accept.clicked.connect(lambda: self._send(commands.AcceptCalibration(result.name.text())))
        result.redo.clicked.connect(lambda: self._calibrate(self._candidates_plan()))
        result.discard.clicked.connect(self._discard_calibration)
        result.calibrate.clicked.connect(lambda: self._calibrate(None))
        result.go_on.clicked.connect(lambda: self._go(self._shell.recorder))

    def _connect_recording(self) -> None:
        recorder = self._shell.recorder
        recorder.over.changed.connect(self._shell.problem.hide)
        recorder.preparer.jobs.failed.connect(self._shell.warn)
        recorder.try_out.clicked.connect(self._surfaces.try_out)
        recorder.dot.toggled.connect(self._surfaces.want_dot)
        recorder.check_chosen.connect(self._run_check)
        recorder.record.clicked.connect(self._record_plainly)
        recorder.undo.clicked.connect(lambda: self._send(commands.UndoSitting()))
        recorder.other_clicks.toggled.connect(self.watch_clicks)
        recorder.mark.clicked.connect(self._mark)
        recorder.stop.clicked.connect(self._stop_recording)
        self._shell.saved.record_again.connect(lambda: self._go(recorder))

    def _connect_study(self) -> None:
        study = self._shell.study
        self._shell.saved.next_participant.connect(self._open_study)
        study.next.clicked.connect(lambda: self._run_participant(study.typed_name, self._calibrate))
        study.again.clicked.connect(lambda: self._run_participant(self._state().profile_name, self._record))
        study.go_on.clicked.connect(lambda: self._when_ready(partial(study.plan_rest, then=self._calibrate)))
        study.trials.preview_asked.connect(self._preview)
        study.current.moved.connect(self._choose_study)
        study.current.moved.connect(self._shell.problem.hide)
        study.current.failed.connect(self._shell.warn)
        study.stop.clicked.connect(self._stop_recording)

    def _connect_review(self) -> None:
        self._shell.recent.chosen.connect(self._open_review)
        self._shell.saved.review_chosen.connect(self._open_review)
        self._shell.review.back.clicked.connect(lambda: self._go(self._page_before_review))

    def _connect_surfaces(self) -> None:
        stage = self._surfaces.stage
        stage.dismissed.connect(self._dismiss)
        stage.clicked.connect(self._report_click)
        stage.key_pressed.connect(self._check_if_asked)
        self._surfaces.commanded.connect(self._send)
        self._surfaces.warned.connect(self._shell.warn)
        self._surfaces.desktop_changed.connect(self.watch_clicks)
        bar = self._surfaces.bar
        bar.check.clicked.connect(self._check_quickly)
        bar.mark.clicked.connect(self._mark)

    # Pages

    def _go(self, page: Page) -> None:
        self._shell.problem.hide()
        self._shell.go(page)

    def _open_study(self) -> None:
        self._shell.study.start_afresh()
        self._go(self._shell.study)

    def _open_review(self, folder: Path | None) -> None:
        if self._shell.page is not self._shell.review:
            self._page_before_review = self._shell.page
        self._go(self._shell.review)
        if folder:
            self._shell.review.open(folder)

    # Commands

    def _chosen_screen(self) -> Screen | None:
        """The screen as the Set up page describes it. If that cannot be right, the user is told why."""
        self._shell.problem.hide()
        try:
            return self._shell.setup.monitors.screen()
        except UserError as error:
            self._shell.warn(str(error))
            return None

    def _candidates_plan(self) -> Plan | None:
        candidate = self._state().candidate
        return candidate.plan if candidate else None

    def _load_profile(self, path: Path) -> None:
        if screen := self._chosen_screen():
            self._send(commands.LoadProfile(path, screen))

    def _calibrate(self, plan: Plan | None) -> None:
        setup = self._shell.setup
        if screen := self._chosen_screen():
            self._send(commands.Calibrate(screen, setup.points.currentData(), setup.moving_head.isChecked(), plan))

    def _discard_calibration(self) -> None:
        self._go(self._shell.study if self._candidates_plan() else self._shell.setup)
        self._send(commands.DiscardCalibration())

    def _record_plainly(self) -> None:
        recorder = self._shell.recorder
        start = partial(self._record, checks_first=recorder.check_first.isChecked())
        self._when_ready(partial(recorder.plan, then=start))

    def _record(self, plan: Plan, checks_first: bool = False) -> None:
        if screen := self._chosen_screen():
            self._send(commands.StartRecording(plan, screen, checks_first))

    def _run_participant(self, name: str, start: Callable[[Plan], None]) -> None:
        self._when_ready(partial(self._shell.study.plan, name, then=start))

    def _preview(self, first_row: int) -> None:
        self._when_ready(partial(self._shell.study.launcher.preview, first_row, then=self._surfaces.preview))

    def _when_ready(self, make_ready: Callable[[Screen], None]) -> None:
        """Start making whatever is to be shown ready for the chosen screen."""
        if screen := self._chosen_screen():
            try:
                make_ready(screen)
            except (UserError, OSError) as error:
                self._shell.warn(explain(error))

    def _run_check(self, check: Check) -> None:
        self._shell.problem.hide()
        self._send(commands.RunCheck(check))

    def _check_quickly(self) -> None:
        from app.routines.quick_check import QUICK_CHECK  # It is slow to import, until there is a profile.

        self._run_check(QUICK_CHECK)

    def _check_if_asked(self, time_ms: float, key: str, is_repeat: bool) -> None:
        """The checks keep their keys over a plain recording's stimulus. In a study the keys are the participant's."""
        state = self._state()
        if state.is_recording_plainly and state.target is None and not (state.draws_prompt or is_repeat):
            from app.routines.checks import CHECKS

            for check in CHECKS:
                if check.key.lower() == key:
                    self._run_check(check)

    def _report_click(self, time_ms: float, place: tuple[float, float]) -> None:
        """On the Study page it is a participant who sits at the camera, and no saved profile may keep their eyes."""
        state = self._state()
        awaits_participant = self._shell.page is self._shell.study and state.recording is None
        if state.profile and not awaits_participant:
            self._send(commands.Clicked(time_ms, place))

    def _report_mouse(self, time_ms: float, place: tuple[float, float], action: str) -> None:
        if self._surfaces.presenter:
            self._surfaces.presenter.log_mouse(time_ms, place, action)

    def _mark(self) -> None:
        self._send(commands.Mark(now_ms()))

    def _stop_recording(self) -> None:
        self._send(commands.StopRecording())

    def _dismiss(self) -> None:
        self._surfaces.stop_trying_out()
        self._surfaces.stop_preview()
        state = self._state()
        if state.camera:
            shows_trials = self._surfaces.presenter is not None and not self._surfaces.is_on_desktop
            only_ends_check = state.is_recording_plainly and state.draws_prompt
            self._send(commands.Dismiss(ends_trials=shows_trials and not only_ends_check))

    def _follow_screen(self, screen: Screen | None) -> None:
        self._surfaces.stop_trying_out()
        self._surfaces.stop_preview()
        if self._state().camera:
            self._send(commands.FollowScreen(screen))

    def _switch_lsl(self, on: bool) -> None:
        self._send(commands.SwitchLsl(on, self._shell.streams.lsl_network.isChecked()))

    def _choose_study(self) -> None:
        self._send(commands.ChooseStudy(self._shell.study.current.folder))

    def _switch_open_gaze(self, on: bool) -> None:
        self._choose_study()
        port = stream_menu.OPEN_GAZE_PORT if on else None
        self._send(commands.SwitchOpenGaze(port, self._chosen_screen()))
