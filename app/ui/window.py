"""The main window: it shows what the engine reports."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QCloseEvent

from app.live import events
from app.live.engine import CameraChoice, Engine
from app.ui.controller import Controller
from app.ui.permissions import ask_for_camera
from app.ui.screen.surfaces import Surfaces
from app.ui.shell import Shell

if TYPE_CHECKING:
    from app.study.plan import Plan
    from calibration.screen import Screen


class Window(Shell):
    loaded = Signal()
    _reported = Signal(object)

    def __init__(self, camera: CameraChoice, model: Path | None = None) -> None:
        super().__init__()
        self.fatal = ""
        """Why the window closed itself."""
        self._insisted_on_camera = isinstance(camera, int)
        self._recording = self._camera_lost = self._closed = False
        self._plan: Plan | None = None
        self._tracking_on: Screen | None = None
        self.surfaces = Surfaces(lambda: self.setup.monitors.monitor)
        self._engine = Engine(self._reported.emit, model)
        self._controller = Controller(self, self.surfaces, self._engine)
        self._reported.connect(self._hear)
        self.setup.monitors.changed.connect(self._follow_monitor)
        # Once the first paint is done, since loading holds Python's lock for long stretches.
        QTimer.singleShot(50, self, lambda: self._engine.start(camera))

    def closeEvent(self, event: QCloseEvent) -> None:
        self._closed = True
        self.surfaces.close()
        self._engine.close()
        self.review.jobs.close()

    def _hear(self, event: events.Event) -> None:
        surfaces = self.surfaces
        match event:
            case _ if self._closed:
                pass
            case events.FrameTracked():
                self._show_frame(event)
            case events.Loaded(device):
                self.device.setText(f"Network on the {device}")
                self.loaded.emit()
            case events.CameraChanged():
                self._show_camera(event)
            case events.CameraLost(problem):
                self._show_camera_lost(problem)
            case events.TargetsBegun():
                surfaces.begin_targets()
            case events.TargetShown(target, caption) if surfaces.showing_targets:
                surfaces.stage.show_target(target, caption)
            case events.TargetsEnded():
                surfaces.end_targets()
                self._come_forward()
            case events.Slide():
                surfaces.show_slide(event)
            case events.Calibrated(profile) if surfaces.showing_targets:
                self.result.show_profile(profile, surfaces.simulated, named=self._controller.participant is None)
                self.go(self.result)
            case events.DriftCorrected(shift_px):
                self.recorder.show_drift(shift_px)
            case events.ProfileChosen():
                self._show_profile(event)
            case events.RecordingStarted(_, plan):
                self._show_recording(plan)
            case events.RecordingStopped():
                self._set_recording(False)
                surfaces.end_recording()
            case events.RecordingSaved():
                self.saved.show_recording(event, bool(self._plan and self._plan.is_study))
                self.go(self.saved)
                self._leave_surfaces()
            case events.StreamsChanged():
                self.streams.show_streams(event)
            case events.Failed(message) if not self.device.text():
                self._give_up(message)
            case events.Failed(message):
                self.warn(message)
                self._leave_surfaces()

    def _give_up(self, message: str) -> None:
        self.fatal = message
        self.close()

    def _leave_surfaces(self) -> None:
        if not self._recording:
            self.surfaces.leave()
            self._come_forward()

    def _come_forward(self) -> None:
        if not (self.surfaces.stage.isVisible() or self.surfaces.bar.isVisible()):
            if self.isMinimized():
                self.showNormal()
            self.activateWindow()

    def _follow_monitor(self, screen: Screen | None) -> None:
        if self.last_frame or self._camera_lost:
            self.surfaces.leave()
            self._engine.order(lambda session: session.follow_screen(screen))

    def _show_camera(self, event: events.CameraChanged) -> None:
        if event.problem and event.cameras:
            ask_for_camera()
        if event.problem and self._insisted_on_camera:
            self._give_up(event.problem)
            return
        self._insisted_on_camera, self.last_frame = False, None
        self._camera_lost, self.surfaces.simulated = False, event.simulated_screen is not None
        self.badge.setVisible(self.surfaces.simulated)
        self.problem.hide()
        self._leave_surfaces()
        self.setup.show_camera(event)
        self.study.offer_again(None)
        self.page.focus()
        if event.problem:
            self.study.show_problem(event.problem)

    def _show_camera_lost(self, problem: str) -> None:
        self._camera_lost, self.last_frame, self.surfaces.bar.problem = True, None, "No picture from the camera"
        self.warn(problem)
        self.surfaces.show_gaze(None)
        self.surfaces.stage.say(problem)

    def _show_profile(self, event: events.ProfileChosen) -> None:
        self._tracking_on = event.profile.screen if event.profile else None
        self.study.offer_again(event.name if event.profile else None)
        self.setup.list_profiles(self.surfaces.simulated)
        if event.profile:
            self.recorder.show_profile(event.name, event.profile)
        if event.profile and self.page in (self.setup, self.result):
            self.go(self.recorder)
        elif not event.profile and self.page in (self.result, self.recorder):
            self.go(self.setup)

    def _show_recording(self, plan: Plan) -> None:
        self._plan = plan
        self._set_recording(True)
        self.go(self.study if plan.is_study else self.recorder)
        if plan.over == "desktop":
            self.showMinimized()
        self.surfaces.begin_recording(plan, dot=self.recorder.dot.isChecked() and not plan.is_study)

    def _set_recording(self, recording: bool) -> None:
        self._recording = recording
        for page in (self.recorder, self.study):
            page.set_recording(recording)
        for way_out in (self.to_study, self.to_review):
            way_out.setEnabled(not recording)

    def _show_frame(self, event: events.FrameTracked) -> None:
        if self._camera_lost:
            self._camera_lost, self.surfaces.bar.problem = False, ""
            self.problem.hide()
            self.surfaces.stage.say("")
        if (sample := event.tracked.sample) and self._tracking_on and self.recorder.plots:
            self.recorder.plots.add(sample)
            point_px = sample.point_px
            self.surfaces.show_gaze(
                None if point_px is None else tuple((point_px / self._tracking_on.size_px).clip(0, 1))
            )
        if not self.surfaces.stage.isVisible():
            self.page.show_frame(event)
        self.count_frame(event)
