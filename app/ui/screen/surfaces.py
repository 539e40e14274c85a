"""Decides what covers the monitor: the stage, the gaze dot, or a study's trials."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QScreen

from app.live.state import Mode, SessionState
from app.sources.clock import now_ms
from app.study.run import Run
from app.ui.screen.desktop import DesktopBar
from app.ui.screen.overlay import Overlay
from app.ui.screen.stage import Scene, Stage

if TYPE_CHECKING:
    from app.ui.screen.presenter import Presenter
    from app.ui.screen.views.try_out import TryOutView
    from models.geometry import Array

TRY_OUT = "Look at things, and they answer. The dot is your gaze."
CLICK_TO_TEACH = "Click where you look, and it learns."


class Surfaces(QObject):
    """What is shown follows from the session's state and three choices of the user's, and from nothing else."""

    uncovered = Signal()
    """The stage or the bar is no longer needed for what it was opened for."""
    desktop_changed = Signal()
    """A task on the desktop has begun or ended."""
    commanded = Signal(object)
    """What the session must hear of the trials."""
    warned = Signal(str)

    def __init__(self, monitor: Callable[[], QScreen]) -> None:
        super().__init__()
        self.stage = Stage()
        self.overlay = Overlay()
        self.bar = DesktopBar()
        self._monitor = monitor
        self._state = SessionState()
        self.try_out_view: TryOutView | None = None
        """It is there for as long as the user is trying the tracker out."""
        self._wants_dot = False
        self.presenter: Presenter | None = None
        """Of the trials of a recording or a preview."""
        self._is_previewing = False
        self._was_on_desktop = False

    @property
    def needs_stage(self) -> bool:
        """Whether the whole monitor is to be covered."""
        shows_trials = self.presenter is not None and not self.is_on_desktop
        return self._state.draws_prompt or shows_trials or self.try_out_view is not None

    @property
    def is_on_desktop(self) -> bool:
        """Whether a task on the desktop is under way."""
        return self.presenter is not None and self.presenter.slide.is_desktop

    @property
    def stand_in_for_window(self) -> bool:
        """Whether the user's keys should go to the stage or the bar, and not to the main window."""
        return self.needs_stage or self.is_on_desktop

    def show_state(self, state: SessionState) -> None:
        """Open, change and close the surfaces as this state requires."""
        stood_in = self.stand_in_for_window and not self._state.is_calibrating_for_client
        self._state = state
        self.bar.show_state(state)
        run = state.recording.plan.run if state.recording else None
        is_displaced = state.mode is not Mode.IDLE or not self._is_previewing
        if self.presenter and self.presenter.run is run:
            self.presenter.show_state(state)
        elif is_displaced:
            self._is_previewing = False
            self._present(run)
        self._arrange()
        if state.camera_problem:
            self.show_gaze(None)
        if stood_in and not self.stand_in_for_window:
            self.uncovered.emit()

    def show_gaze(self, point_px: Array | None) -> None:
        """Move the gaze dot, wherever it is on show."""
        profile = self._state.profile
        gaze = None
        if profile and point_px is not None:
            gaze = tuple((point_px / profile.screen.size_px).clip(0, 1))
        if self.try_out_view:
            self.try_out_view.follow_gaze(now_ms(), gaze)
        self.stage.show_gaze(gaze if self._shows_dot_on_stage else None)
        if self._needs_overlay and gaze:
            self.overlay.show_gaze(gaze)

    def try_out(self) -> None:
        """Cover the monitor with things to look at, and show the gaze on it."""
        from app.ui.screen.views.try_out import TryOutView  # Qt's SVG module is loaded only when it is needed.

        caption = TRY_OUT if self._state.is_simulated else f"{TRY_OUT} {CLICK_TO_TEACH}"
        self.try_out_view = TryOutView(self.stage, caption)
        self._arrange()

    def stop_trying_out(self) -> None:
        """Undo `try_out`."""
        if self.try_out_view:
            self.try_out_view = None
            self.stage.show_gaze(None)
            self._arrange()
            self.uncovered.emit()

    def preview(self, run: Run) -> None:
        """Show trials as a participant would see them, and record nothing."""
        if self._state.mode is Mode.IDLE:
            self._is_previewing = True
            self._present(run)

    def stop_preview(self) -> None:
        """Undo `preview`."""
        if self._is_previewing:
            self._is_previewing = False
            self._present(None)
            self._arrange()
            self.uncovered.emit()

    def want_dot(self, wanted: bool) -> None:
        """Choose whether a plain recording shows the gaze dot."""
        self._wants_dot = wanted
        self._arrange()

    def follow_monitor(self) -> None:
        """Keep each surface on the chosen monitor, wherever on the desktop that now is."""
        for surface in (self.stage, self.overlay):
            if surface.isVisible():
                surface.place_on(self._monitor())
        self.bar.place_on(self._monitor())

    def close(self) -> None:
        """Take everything off the monitor."""
        self.try_out_view = None
        self._is_previewing = False
        self.show_state(SessionState())

    @property
    def _records_with_dot(self) -> bool:
        return self._wants_dot and self._state.is_recording_plainly

    @property
    def _needs_overlay(self) -> bool:
        return self._records_with_dot and not self.needs_stage

    @property
    def _shows_dot_on_stage(self) -> bool:
        """It would draw the eyes from a target or a cross."""
        shows_stimulus = self._records_with_dot and self.needs_stage and self._state.target is None
        return (self.try_out_view is not None or shows_stimulus) and not self._state.draws_prompt

    def _present(self, run: Run | None) -> None:
        """End any trials that are on show, and begin these."""
        if self.presenter:
            self.presenter.close()
            self.presenter = None
        if run:
            from app.ui.screen.presenter import Presenter  # Too slow to import as the window opens.

            self.presenter = Presenter(run, self._state, self.stage, self.bar, self._monitor())
            self.presenter.changed.connect(self._arrange)
            self.presenter.commanded.connect(self.commanded)
            self.presenter.warned.connect(self.warned)
            self.presenter.ended.connect(self.stop_preview)
            self.presenter.start()

    def _arrange(self) -> None:
        self.stage.show_scene(self._scene())
        wanted = {self.stage: self.needs_stage, self.overlay: self._needs_overlay}
        for surface, is_wanted in wanted.items():
            if not is_wanted:
                surface.hide()
            elif not surface.isVisible():
                surface.open_on(self._monitor())
        if self.is_on_desktop != self._was_on_desktop:
            self._was_on_desktop = self.is_on_desktop
            self.desktop_changed.emit()

    def _scene(self) -> Scene:
        state = self._state
        who = "Simulated person. " if state.is_simulated else ""
        if state.prompt and state.draws_prompt:
            return Scene(state.prompt.caption, f"{who}Esc cancels", prompt=state.prompt)
        if self.try_out_view:
            footer = f"{who}Esc goes back"
            return Scene(state.camera_problem, footer, view=self.try_out_view, takes_clicks=not state.is_simulated)
        view = self.presenter.view if self.presenter else None
        if self._is_previewing:
            return Scene(footer="Preview. Esc goes back", view=view)
        return Scene(state.camera_problem, view=view)
