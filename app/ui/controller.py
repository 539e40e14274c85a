"""Passes the user's wishes from the window's controls to the engine."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from app.live.engine import Engine
from app.sources.clock import now_ms
from app.study.plan import Plan
from app.ui.screen.surfaces import Surfaces
from app.ui.shell import Shell
from app.ui.theme import Page, say
from app.ui.widgets import stream_menu
from models.errors import UserError

if TYPE_CHECKING:
    from app.live.recording import LiveRecording
    from app.live.session import Session
    from calibration.screen import Screen


class Controller:
    def __init__(self, shell: Shell, surfaces: Surfaces, engine: Engine) -> None:
        self._shell, self._surfaces, self._engine = shell, surfaces, engine
        self.participant: Plan | None = None
        """Whose calibration is under way, if it is a study's."""
        self._left: Page = shell.setup
        self._connect_steps()
        self._connect_study()
        self._connect_surfaces()
        shell.streams.lsl.triggered.connect(self._switch_lsl)
        shell.streams.open_gaze.triggered.connect(self._switch_open_gaze)

    def _connect_steps(self) -> None:
        shell, setup, result, recorder = self._shell, self._shell.setup, self._shell.result, self._shell.recorder
        setup.camera_chosen.connect(self._engine.open_camera)
        setup.profile_chosen.connect(self._load)
        setup.calibrate.clicked.connect(lambda: self._calibrate(None))
        result.redo.clicked.connect(lambda: self._calibrate(self.participant))
        result.accept.clicked.connect(self._accept)
        result.discard.clicked.connect(lambda: self._go(shell.study if self.participant else setup))
        recorder.back.clicked.connect(lambda: self._go(setup))
        recorder.try_out.clicked.connect(self._surfaces.try_out)
        recorder.record.clicked.connect(self._record)
        recorder.drift.clicked.connect(lambda: self._order(lambda session, _: session.correct_drift()))
        shell.saved.again.clicked.connect(lambda: self._open_study() if shell.saved.in_study else self._go(recorder))

    def _connect_study(self) -> None:
        shell, study = self._shell, self._shell.study
        shell.to_study.clicked.connect(self._open_study)
        study.back.clicked.connect(lambda: self._go(shell.setup))
        study.next.clicked.connect(lambda: self._run_participant(again=False))
        study.again.clicked.connect(lambda: self._run_participant(again=True))
        shell.to_review.clicked.connect(lambda: self._open_review(None))
        shell.saved.review.clicked.connect(lambda: self._open_review(shell.saved.reviewed))
        shell.review.back.clicked.connect(lambda: self._go(self._left))

    def _connect_surfaces(self) -> None:
        stage, bar, recorder = self._surfaces.stage, self._surfaces.bar, self._shell.recorder
        stage.dismissed.connect(self._dismiss)
        stage.drawn.connect(lambda time_ms: self._tell(lambda take: take.slide_drawn(time_ms)))
        stage.key_pressed.connect(lambda at: self._tell(lambda take: take.press_key(at)))
        bar.captured.connect(lambda time_ms, jpeg: self._tell(lambda take: take.add_screenshot(time_ms, jpeg)))
        for signal in (stage.marked, bar.mark.clicked, recorder.mark.clicked):
            signal.connect(self._mark)
        for stop in (recorder.stop, self._shell.study.stop, bar.stop):
            stop.clicked.connect(lambda: self._engine.order(lambda session: session.stop_recording(validating=True)))

    def _go(self, page: Page) -> None:
        self._shell.problem.hide()
        self._shell.go(page)

    def _open_study(self) -> None:
        self._shell.study.suggest_name()
        self._go(self._shell.study)

    def _open_review(self, folder: Path | None) -> None:
        if self._shell.page is not self._shell.review:
            self._left = self._shell.page
        self._go(self._shell.review)
        if folder:
            self._shell.review.open(folder)

    def _screen(self) -> Screen | None:
        self._shell.problem.hide()
        try:
            return self._shell.setup.monitors.screen()
        except UserError as error:
            self._shell.warn(str(error))
            return None

    def _order(self, action: Callable[[Session, Screen], None]) -> None:
        """Have the engine do something that concerns the chosen screen."""
        if screen := self._screen():
            self._engine.order(lambda session: action(session, screen))

    def _tell(self, action: Callable[[LiveRecording], object]) -> None:
        self._engine.order(lambda session: session.with_take(action))

    def _run_participant(self, again: bool) -> None:
        try:
            plan = self._shell.study.plan(again)
        except UserError as error:
            self._shell.warn(str(error))
        else:
            say(self._shell.study.advice, "Getting ready…", "note")  # Until frames come again.
            (self._record_plan if again else self._calibrate)(plan)

    def _load(self, path: Path) -> None:
        self._order(lambda session, screen: session.load(path, screen))

    def _calibrate(self, plan: Plan | None) -> None:
        self.participant, setup = plan, self._shell.setup
        points, moving_head = setup.points.currentData(), setup.moving_head.isChecked()
        self._order(lambda session, screen: session.calibrate(screen, points, moving_head, plan))

    def _accept(self) -> None:
        plan, path = self.participant, self._shell.result.path
        self._engine.order(lambda session: session.accept_for(plan) if plan else session.accept(path))

    def _record(self) -> None:
        page = self._shell.recorder
        plan = Plan(page.folder.path, seconds=page.seconds.value() or None)
        if page.drift_first.isChecked():
            self._order(lambda session, screen: session.correct_drift(then=lambda: session.record(plan, screen)))
        else:
            self._record_plan(plan)

    def _record_plan(self, plan: Plan) -> None:
        self._order(lambda session, screen: session.record(plan, screen))

    def _mark(self) -> None:
        time_ms = now_ms()
        self._tell(lambda take: take.mark(time_ms))

    def _dismiss(self) -> None:
        if self._surfaces.showing_targets:
            self._engine.order(lambda session: session.cancel())
        if self._surfaces.showing_images:
            self._engine.order(lambda session: session.stop_recording())
        self._surfaces.leave()

    def _switch_lsl(self, on: bool) -> None:
        network = self._shell.streams.lsl_network.isChecked()
        self._engine.switch_streams(lambda streams: streams.switch_lsl(on, network))

    def _switch_open_gaze(self, on: bool) -> None:
        port, screen = stream_menu.OPEN_GAZE_PORT if on else None, self._screen()
        self._engine.switch_streams(lambda streams: streams.switch_open_gaze(port, screen, can_draw=True))
