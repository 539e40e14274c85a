"""The main window, which shows what the engine reports. `controller.py` sends the user's commands the other way."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMessageBox

from app.live import events
from app.live.awake import ScreenKeeper
from app.live.commands import OpenCamera
from app.live.engine import Engine
from app.live.state import Mode, SessionState
from app.storage.failures import explain_failure, note_failure
from app.study.plan import Plan
from app.ui.controller import Controller
from app.ui.screen.surfaces import Surfaces
from app.ui.shell import Shell

FIRST_PAINT_MS = 50
"""The engine starts after this, since loading the models holds Python's lock for long stretches."""


class Window(Shell):
    """Every page and surface is drawn from the session's latest state. Other events only choose the page."""

    loaded = Signal()
    _reported = Signal(object)
    """Carries the engine's events over to the window's thread."""
    _faulted = Signal(object)
    """It is always queued, since the error may have come in the middle of painting."""

    def __init__(self, first_camera: OpenCamera, model: Path | None = None) -> None:
        super().__init__()
        self.state = SessionState()
        self.fatal_problem = ""
        """Why the window closed itself."""
        self.closing_problems: list[str] = []
        """What could not be saved as it closed, too late for the banner."""
        self.surfaces = Surfaces(lambda: self.setup.monitors.monitor)
        self._engine = Engine(self._reported.emit, model, self.setup.device.remembered)
        self._controller = Controller(self, self.surfaces, self._engine, lambda: self.state)
        self._screen_keeper = ScreenKeeper()
        self._is_closed = False
        self._reported.connect(self._hear)
        self._faulted.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        self.review.jobs.failed.connect(self._keep_if_closed)
        self.surfaces.uncovered.connect(self._come_forward)
        self.surfaces.desktop_changed.connect(self._leave_desktop_free)
        self.show_state(self.state)
        self._controller.open_camera(first_camera)
        QTimer.singleShot(FIRST_PAINT_MS, self, self._engine.start)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._is_closed = True
        self.surfaces.close()
        self._controller.close()
        self._engine.close()
        self.recorder.preparer.close()
        self.review.close_jobs()
        self.study.close_jobs()
        self._screen_keeper.close()

    def tell_of_fault(self, error: BaseException) -> None:
        """Show an error that nothing caught. Any thread may call this."""
        note_failure(error)
        self._faulted.emit(events.Failed(explain_failure(error)))

    def tell_closing_problems(self) -> None:
        """Show them in a box of their own, and wait until it is dismissed. There may be no terminal to read them in."""
        box = QMessageBox(QMessageBox.Icon.Critical, "Gaze Tracker", "Not everything could be saved.")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText("\n\n".join(self.closing_problems))
        box.exec()

    def _keep_if_closed(self, problem: str) -> None:
        if self._is_closed:
            self.closing_problems.append(problem)

    def _hear(self, event: events.Event) -> None:
        if isinstance(event, events.Failed):
            self._keep_if_closed(event.message)
        if self._is_closed:
            return
        match event:
            case events.FrameTracked():
                self._show_frame(event)
            case events.StateChanged(state):
                self._change_state(state)
            case events.Loaded():
                self.loaded.emit()
            case events.DeviceChanged():
                self.status.show_device(event.in_use)
                self.setup.device.show_device(event)
            case events.CameraChanged():
                self._show_camera(event)
            case events.Calibrated():
                self.go(self.result)
            case events.ProfileChosen():
                self._show_profile(event)
            case events.Checked():
                self.recorder.show_check(event.describe())
            case events.CheckEnded() if self.surfaces.presenter:
                self.surfaces.presenter.resume()
            case events.Validated(validation):
                self.recorder.show_check(f"Accuracy now: {validation.describe_accuracy()}.")
            case events.RecordingStarted(plan=plan):
                self._show_recording(plan)
            case events.RecordingSaved():
                self.recent.remember(event.summary.folder)
                self.saved.show_recording(event)
                self.go(self.saved)
                if event.plan.over != "script":  # The script may still be using the screen.
                    self._ask_for_attention()
            case events.StreamsChanged():
                self.streams.show_streams(event)
            case events.Notice(message):
                self.warn(message)
            case events.Failed(message):
                self.warn(message)
                self._ask_for_attention()
            case events.CouldNotStart(message):
                self.fatal_problem = message
                self.close()

    def _change_state(self, state: SessionState) -> None:
        if state.camera_problem and not self.state.camera_problem:
            self.warn(state.camera_problem)
        elif self.state.camera_problem and not state.camera_problem:
            self.problem.hide()
        self.state = state
        self._screen_keeper.keep_awake(state.mode is not Mode.IDLE)
        self.show_state(state)
        self.surfaces.show_state(state)
        self._controller.watch_clicks()

    def _show_frame(self, event: events.FrameTracked) -> None:
        sample = event.result.sample
        if sample:
            self.recorder.show_sample(sample)
            self.surfaces.show_gaze(sample.point_px)
        if not self.surfaces.stand_in_for_window:
            self.page.show_frame(event)
        self.status.show_frame(event)

    def _show_camera(self, event: events.CameraChanged) -> None:
        self.setup.show_camera(event, self.state)
        if event.problem:
            self.study.show_problem(event.problem)
        self.page.focus()
        self._ask_for_attention()

    def _show_profile(self, event: events.ProfileChosen) -> None:
        self.setup.list_profiles(self.state.is_simulated, in_use=event.name)
        if event.profile:
            self.recorder.show_profile(event.name, event.profile)
            if self.page in (self.setup, self.result):
                self.go(self.recorder)
        elif self.page in (self.result, self.recorder):
            self.go(self.setup)

    def _show_recording(self, plan: Plan) -> None:
        self.go(self.study if plan.is_study else self.recorder)

    def _leave_desktop_free(self) -> None:
        if self.surfaces.is_on_desktop:
            self.showMinimized()

    def _ask_for_attention(self) -> None:
        """Bring the window forward, unless that would disturb a recording."""
        self.surfaces.stop_trying_out()
        if not self.state.recording:
            self._come_forward()

    def _come_forward(self) -> None:
        if self._is_closed or self.surfaces.stand_in_for_window:
            return
        if self.isMinimized():
            self.showNormal()
        self.activateWindow()
