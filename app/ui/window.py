"""The main window: it passes the user's wishes to the engine, and shows what the engine reports."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMainWindow, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from app import events
from app.engine import CameraChoice, Engine
from app.ui.record_page import RecordPage
from app.ui.result_page import ResultPage
from app.ui.saved_page import SavedPage
from app.ui.setup_page import SetupPage
from app.ui.stage import Overlay, Stage
from app.ui.theme import STYLE, Page, every, label, restyle, say, stack
from models.errors import UserError

if TYPE_CHECKING:
    from app.session import Session
    from calibration.screen import Screen

STEPS = "1  Set up", "2  Calibrate", "3  Record"
STATUS_MS = 500


class Window(QMainWindow):
    loaded = Signal()
    _reported = Signal(object)

    def __init__(self, camera: CameraChoice) -> None:
        super().__init__()
        self.fatal = ""
        """Why the window closed itself."""
        self._insisted_on_camera = isinstance(camera, int)
        self._showing_targets = self._simulated = False
        self._tracking_on: Screen | None = None
        self._last_frame: events.FrameTracked | None = None
        self._latencies_ms: deque[float] = deque(maxlen=30)
        settings = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "gaze-tracker", "settings", self)
        self.setup, self.result = SetupPage(settings), ResultPage()
        self.recorder, self.saved = RecordPage(settings), SavedPage()
        self.stage, self.overlay = Stage(), Overlay()
        self._build()
        self._engine = Engine(self._reported.emit)
        self._connect()
        self._go(self.setup)
        # Once the first paint is done, since loading holds Python's lock for long stretches.
        QTimer.singleShot(50, self, lambda: self._engine.start(camera))

    @property
    def page(self) -> Page:
        return cast(Page, self._pages.currentWidget())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the focused button, or else the page's next step."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            focused = self.focusWidget()
            if pressed := focused if isinstance(focused, QPushButton) else self.page.next_step():
                pressed.click()
        elif event.key() == Qt.Key.Key_Escape and self.page.escape:
            self.page.escape.click()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ThemeChange:
            self.setStyleSheet(STYLE)  # A style sheet keeps the palette that it was set under.
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._engine.close()
        self.recorder.set_recording(False)
        self.stage.close()
        self.overlay.close()

    def _build(self) -> None:
        self.setWindowTitle("Gaze Tracker")
        self.setStyleSheet(STYLE)
        self.resize((self.screen().availableSize() * 0.94).boundedTo(QSize(1120, 700)))
        self._steps = [label(text, "step") for text in STEPS]
        self.badge, self.problem = label("Simulated person", "badge"), label(role="banner")
        self.badge.hide()
        self._pages = QStackedWidget()
        for page in (self.setup, self.result, self.recorder, self.saved):
            self._pages.addWidget(page)
        centre = QWidget()
        column = stack(
            QVBoxLayout(centre), stack(QHBoxLayout(), *self._steps, None, self.badge), self.problem, self._pages
        )
        column.setContentsMargins(20, 12, 20, 10)
        column.setSpacing(12)
        column.setStretchFactor(self._pages, 1)
        self.setCentralWidget(centre)
        self.device = label()
        self.device.setWordWrap(False)
        self.statusBar().addPermanentWidget(self.device)

    def _connect(self) -> None:
        order = self._engine.order
        self._reported.connect(self._hear)
        self.setup.camera_chosen.connect(self._engine.open_camera)
        self.setup.profile_chosen.connect(self._load)
        self.setup.calibrate.clicked.connect(self._calibrate)
        self.result.redo.clicked.connect(self._calibrate)
        self.result.accept.clicked.connect(self._accept)
        self.result.discard.clicked.connect(lambda: self._go(self.setup))
        self.recorder.back.clicked.connect(lambda: self._go(self.setup))
        self.recorder.try_out.clicked.connect(
            lambda: self._open_stage("Look around. The dot is your gaze.", "Esc goes back")
        )
        self.recorder.record.clicked.connect(self._record)
        self.recorder.drift.clicked.connect(self._correct_drift)
        self.recorder.stop.clicked.connect(lambda: order(lambda session: session.stop_recording()))
        self.saved.again.clicked.connect(lambda: self._go(self.recorder if self._last_frame else self.setup))
        self.stage.dismissed.connect(self._cancel)
        application = QApplication.instance()
        if isinstance(application, QApplication):
            application.screenAdded.connect(self._list_monitors)
            application.screenRemoved.connect(self._list_monitors)
        every(STATUS_MS, self, self._show_status)

    def _list_monitors(self) -> None:
        self.setup.monitors.list_monitors()

    def _go(self, page: Page) -> None:
        self.problem.hide()
        self._pages.setCurrentWidget(page)
        for number, step in enumerate(self._steps):
            restyle(step, "current", number == min(self._pages.currentIndex(), len(STEPS) - 1))
        page.focus()

    def _fail(self, message: str) -> None:
        self._leave_stage()
        say(self.problem, message, "poor")
        self.problem.show()

    def _order(self, action: Callable[[Session, Screen], None], shows_targets: bool = False) -> None:
        """Have the engine do something that concerns the chosen screen."""
        self.problem.hide()
        try:
            screen = self.setup.monitors.screen()
        except UserError as error:
            self._fail(str(error))
            return
        if shows_targets:
            self._showing_targets = True
            self.overlay.hide()
            self._open_stage("", "Esc cancels")
        self._engine.order(lambda session: action(session, screen))

    def _open_stage(self, caption: str, footer: str) -> None:
        self.stage.open(
            self.setup.monitors.monitor, f"Simulated person. {footer}" if self._simulated else footer, caption
        )

    def _leave_stage(self) -> None:
        self._showing_targets = False
        if self.stage.isVisible():
            self.stage.hide()
            self.activateWindow()
        if self.recorder.recording and self.recorder.dot.isChecked():
            self.overlay.open(self.setup.monitors.monitor)
        else:
            self.overlay.hide()

    def _calibrate(self) -> None:
        points, moving_head = self.setup.points.currentData(), self.setup.moving_head.isChecked()
        self._order(lambda session, screen: session.calibrate(screen, points, moving_head), shows_targets=True)

    def _correct_drift(self) -> None:
        self._order(lambda session, _: session.correct_drift(), shows_targets=True)

    def _cancel(self) -> None:
        if self._showing_targets:
            self._engine.order(lambda session: session.cancel())
        self._leave_stage()

    def _accept(self) -> None:
        path = self.result.path
        self._engine.order(lambda session: session.accept(path))

    def _load(self, path: Path) -> None:
        self._order(lambda session, screen: session.load(path, screen))

    def _record(self) -> None:
        parent, seconds = Path(self.recorder.folder.text()), self.recorder.seconds.value() or None
        drift_first = self.recorder.drift_first.isChecked()

        def start(session: Session, screen: Screen) -> None:
            if drift_first:
                session.correct_drift(then=lambda: session.record(parent, seconds, screen))
            else:
                session.record(parent, seconds, screen)

        self._order(start, shows_targets=drift_first)

    def _hear(self, event: events.Event) -> None:
        match event:
            case events.FrameTracked():
                self._show_frame(event)
            case events.Loaded(device):
                self.device.setText(f"Network on the {device}")
                self.loaded.emit()
            case events.CameraChanged():
                self._show_camera(event)
            case events.TargetShown(target, caption) if self._showing_targets:
                self.stage.show_target(target, caption)
            case events.Calibrated(profile) if self._showing_targets:
                self._leave_stage()
                self.result.show_profile(profile, self._simulated)
                self._go(self.result)
            case events.DriftCorrected(shift_px):
                self._leave_stage()
                self.recorder.show_drift(shift_px)
            case events.ProfileChosen():
                self._tracking_on = event.profile.screen
                self.setup.list_profiles(self._simulated)
                self.recorder.show_profile(event)
                self._go(self.recorder)
            case events.RecordingStarted():
                self.recorder.set_recording(True)
                self._go(self.recorder)
                self._leave_stage()
            case events.RecordingStopped():
                self.recorder.set_recording(False)
                self._leave_stage()
            case events.RecordingSaved():
                self.saved.show_recording(event)
                self._go(self.saved)
            case events.Failed(message) if not self.device.text():
                self._give_up(message)
            case events.Failed(message):
                self._fail(message)

    def _give_up(self, message: str) -> None:
        self.fatal = message
        self.close()

    def _show_camera(self, event: events.CameraChanged) -> None:
        if event.problem and self._insisted_on_camera:
            self._give_up(event.problem)
            return
        self._insisted_on_camera, self._last_frame = False, None
        self._simulated = event.simulated_screen is not None
        self.badge.setVisible(self._simulated)
        self._leave_stage()
        self.setup.show_camera(event)
        if self.page is self.saved:  # The camera failed in a recording, or just after one.
            self._fail(event.problem)
        else:
            self._go(self.setup)

    def _show_frame(self, event: events.FrameTracked) -> None:
        self._last_frame, sample = event, event.tracked.sample
        if self.page in (self.setup, self.recorder) and not self.stage.isVisible():
            (self.setup if self.page is self.setup else self.recorder).show_frame(event)
        if sample and self._tracking_on and self.recorder.plots:
            if self._showing_targets:
                sample = sample._replace(point_px=None)
            self.recorder.plots.add(sample)
            gaze = None if sample.point_px is None else tuple((sample.point_px / self._tracking_on.size_px).clip(0, 1))
            for surface in (self.stage, self.overlay):
                if surface.isVisible():
                    surface.show_gaze(gaze)
        self._latencies_ms.append(time.perf_counter() * 1000 - event.tracked.frame.time_ms)

    def _show_status(self) -> None:
        if frame := self._last_frame:
            latency = f"{median(self._latencies_ms):.0f} ms from capture"
            self.statusBar().showMessage(f"{frame.rate_hz:.0f} Hz  ·  {latency}  ·  {frame.dropped} dropped")
        else:
            self.statusBar().clearMessage()
