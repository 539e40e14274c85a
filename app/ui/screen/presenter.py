"""Shows a run's trials by the window's own clock, and tells the session what was shown when."""

from enum import Enum, auto

from PySide6.QtCore import QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QScreen

from app.live import commands
from app.live.state import SessionState
from app.sources.clock import now_ms
from app.storage.event_log import LoggedEvent
from app.study.kinds import CLICK
from app.study.run import Run
from app.study.slideshow import Part, Slide, Slideshow
from app.ui.screen.desktop import DesktopBar
from app.ui.screen.stage import Stage
from app.ui.screen.views.choice import make_view
from app.ui.screen.views.desktop import DesktopView
from app.ui.screen.views.view import Setting, View

MAX_WAIT_MS = 20
"""A timer may count by another clock than ours, such as one that stops while the computer sleeps."""
MAX_DRAWING_MS = 8.0
"""A slide that took longer to draw was held up, as by the stage's opening, and says nothing of the next."""
MARKER_KEY = "m"


class _Wait(Enum):
    CHECK = auto()
    CAMERA = auto()


class Presenter(QObject):
    """One run, from `start` until `close`. Without a recording it is a preview, and tells the session nothing."""

    changed = Signal()
    """Another view is to be on the stage, or none."""
    commanded = Signal(object)
    warned = Signal(str)
    ended = Signal()

    def __init__(self, run: Run, state: SessionState, stage: Stage, bar: DesktopBar, monitor: QScreen) -> None:
        super().__init__()
        self.run = run
        self.view = View()
        self._state = state
        self._bar = bar
        folder = state.recording.folder if state.recording else None
        self._setting = Setting(stage, run.screen, monitor, bar, folder, self._command, self.warned.emit)
        self._slideshow = Slideshow(run, monitor.refreshRate(), self._setting.log)
        self._coming: View | None = None
        """The stimulus after the cross that is on show."""
        self._awaits: _Wait | None = None
        """Why the stage is blank between two trials."""
        self._asked_ms = 0.0
        self._drawing_ms = 0.0
        """How long the last slide took to reach the screen. The next is begun this much before it is due."""
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        stage.view_drawn.connect(self._begin)
        stage.key_pressed.connect(self._take_key)
        stage.pressed.connect(self._take_click)
        stage.scrolled.connect(self._take_scroll)
        bar.done.clicked.connect(self._finish_task)

    @property
    def slide(self) -> Slide:
        """What is on show."""
        return self._slideshow.slide

    @property
    def is_drawn(self) -> bool:
        """Whether the slide has reached the screen."""
        return self._slideshow.drawn_ms is not None

    @property
    def logs_mouse(self) -> bool:
        """Whether it wants to hear of clicks and scrolling in other programs."""
        return isinstance(self.view, DesktopView) and self.view.logs_mouse

    def start(self) -> None:
        """Show the first slide."""
        self._advance()

    def show_state(self, state: SessionState) -> None:
        """Follow the session."""
        self._state = state
        if self._awaits is _Wait.CAMERA and not state.camera_problem:
            self._advance()

    def resume(self) -> None:
        """Go on after the check that it asked for."""
        if self._awaits is _Wait.CHECK:
            self._advance()

    def log_mouse(self, time_ms: float, place: tuple[float, float], action: str) -> None:
        """Log a click or a turn of the wheel on the desktop, at a place in shares of the screen."""
        is_on_bar = self._bar.isVisible() and self._bar.underMouse()
        if self.logs_mouse and self.slide.turn and not is_on_bar:
            x_px, y_px = self.run.screen.size_px * place
            trial = self.slide.turn.planned.number
            self._setting.log(LoggedEvent(time_ms, "mouse", x_px, y_px, label=action, trial=trial))

    def close(self) -> None:
        """Stop wherever it is. A trial that is on show stays unfinished."""
        self._timer.stop()
        stage = self._setting.stage
        for source in (stage, self._bar.done):
            source.disconnect(self)
        for view in filter(None, (self.view, self._coming)):
            view.close()

    # Moving on

    def _tick(self) -> None:
        slideshow = self._slideshow
        time_ms = now_ms()
        if time_ms < slideshow.due_ms - self._drawing_ms:
            self.view.tick(time_ms)
            wait_ms = min(slideshow.due_ms - self._drawing_ms, self.view.next_change_ms) - now_ms()
            self._timer.start(round(min(max(wait_ms, 0), MAX_WAIT_MS)))
        elif self.slide.part is Part.BLANK:
            self._command(commands.StopRecording())
            self.ended.emit()
        else:
            self._finish(time_ms)

    def _finish(self, time_ms: float, response: str = "", point: QPointF | None = None) -> None:
        if point is None:
            self._slideshow.finish(time_ms, response)
        else:
            x_px, y_px = self.run.screen.size_px * self._setting.stage.to_share(point)
            self._slideshow.finish(time_ms, response, (x_px, y_px))
        self._advance()

    def _advance(self) -> None:
        self._timer.stop()
        self._awaits = self._reason_to_wait()
        if self._awaits:
            self._slideshow.hold()
        else:
            self._slideshow.move_on()
        self._asked_ms = now_ms()
        views = [self.view, self._coming]
        self._coming = None
        ready = views.pop() if self.slide.part is Part.TRIAL else None
        self.view = ready or make_view(self.slide, self._setting)
        self.changed.emit()
        for gone in filter(None, views):
            gone.close()
        if self.slide.is_desktop:
            self._begin(now_ms())
        if self._awaits is _Wait.CHECK:
            self._command(commands.CheckBetweenTrials())

    def _reason_to_wait(self) -> _Wait | None:
        recording = self._state.recording
        if recording is None or self._slideshow.is_at_end:
            return None
        if self._state.camera_problem:
            return _Wait.CAMERA
        return _Wait.CHECK if self.slide.part is Part.CROSS and recording.wants_check else None

    def _begin(self, time_ms: float) -> None:
        """The slide has reached the screen."""
        slideshow = self._slideshow
        if self.is_drawn:
            return
        slideshow.drawn(time_ms)
        self._drawing_ms = min(time_ms - self._asked_ms, MAX_DRAWING_MS)
        self.view.begin(time_ms)
        self._timer.start(0)
        if self.slide.part is Part.CROSS:
            QTimer.singleShot(0, self, self._make_ready)

    def _make_ready(self) -> None:
        """Load the stimulus while the cross is on show."""
        if self.slide.part is Part.CROSS and self.slide.turn and self._coming is None:
            self._coming = make_view(Slide(Part.TRIAL, self.slide.turn), self._setting)
            self._coming.expect(self._slideshow.due_ms)

    # The participant

    @property
    def _takes_input(self) -> bool:
        return self.is_drawn and not self._state.draws_prompt

    def _take_key(self, time_ms: float, key: str, is_repeat: bool) -> None:
        """A key that the trial names ends it, whatever else it would do. A key that is held down only scrolls."""
        if not self._takes_input:
            return
        is_named = self.slide.part is Part.TRIAL and self.slide.turn is not None and key in self.slide.turn.trial.keys
        if (not is_named and self.view.use_key(key)) or is_repeat:
            return
        if key == MARKER_KEY and not is_named:
            self._command(commands.Mark(time_ms))
        elif answer := self.view.answer_for_key(key):
            self._finish(time_ms, answer)
        elif self._slideshow.is_ended_by(key, time_ms):
            self._finish(time_ms, key)

    def _take_click(self, time_ms: float, point: QPointF) -> None:
        if not self._takes_input:
            return
        if answer := self.view.answer_at(point):
            self._finish(time_ms, answer, point)
        elif self._slideshow.is_ended_by(CLICK, time_ms):
            self._finish(time_ms, CLICK, point)

    def _take_scroll(self, pixels: float) -> None:
        if self._takes_input:
            self.view.scroll(pixels)

    def _finish_task(self) -> None:
        if self.slide.is_desktop:
            self._finish(now_ms(), "done")

    def _command(self, command: commands.SessionCommand) -> None:
        if self._setting.folder:
            self.commanded.emit(command)
