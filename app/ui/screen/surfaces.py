"""Decides what covers the monitor: the stage, the gaze dot, or the small bar of a desktop recording."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QScreen

from app.live.state import SessionState
from app.ui.screen.desktop import DesktopBar
from app.ui.screen.overlay import Overlay
from app.ui.screen.stage import Scene, Stage

if TYPE_CHECKING:
    from models.geometry import Array

TRY_OUT = "Look around. The dot is your gaze."
CLICK_TO_TEACH = "Click where you are looking, and it learns."


class Surfaces(QObject):
    """What is shown follows from the session's state and two choices of the user's, and from nothing else."""

    uncovered = Signal()
    """The stage or the bar is no longer needed for what it was opened for."""

    def __init__(self, monitor: Callable[[], QScreen]) -> None:
        super().__init__()
        self.stage = Stage()
        self.overlay = Overlay()
        self.bar = DesktopBar()
        self._monitor = monitor
        self._state = SessionState()
        self._is_trying_out = False
        self._wants_dot = False

    @property
    def needs_stage(self) -> bool:
        """Whether the whole monitor is to be covered."""
        return self._state.draws_prompt or self._is_recording_over("images") or self._is_trying_out

    @property
    def stand_in_for_window(self) -> bool:
        """Whether the user's keys should go to the stage or the bar, and not to the main window."""
        return self.needs_stage or self._is_recording_over("desktop")

    def show_state(self, state: SessionState) -> None:
        """Open, change and close the surfaces as this state requires."""
        stood_in = self.stand_in_for_window
        self._state = state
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
        if self._is_trying_out:
            self.stage.show_gaze(gaze)
        if self._needs_overlay and gaze:
            self.overlay.show_gaze(gaze)

    def try_out(self) -> None:
        """Cover the monitor, and show the gaze on it."""
        self._is_trying_out = True
        self._arrange()

    def stop_trying_out(self) -> None:
        """Undo `try_out`."""
        if self._is_trying_out:
            self._is_trying_out = False
            self.stage.show_gaze(None)
            self._arrange()
            self.uncovered.emit()

    def want_dot(self, wanted: bool) -> None:
        """Choose whether a plain recording shows the gaze dot over other programs."""
        self._wants_dot = wanted
        self._arrange()

    def follow_monitor(self) -> None:
        """Keep each surface on the chosen monitor, wherever on the desktop that now is."""
        for surface in (self.stage, self.overlay, self.bar):
            if surface.isVisible():
                surface.place_on(self._monitor())

    def close(self) -> None:
        """Take everything off the monitor."""
        self._is_trying_out = False
        self.show_state(SessionState())

    @property
    def _needs_overlay(self) -> bool:
        return self._wants_dot and self._is_recording_over("window") and not self.needs_stage

    def _is_recording_over(self, what: str) -> bool:
        recording = self._state.recording
        return recording is not None and recording.plan.over == what

    def _arrange(self) -> None:
        self.stage.show_scene(self._scene())
        self.bar.show_state(self._state)
        wanted = {
            self.bar: self._is_recording_over("desktop"),
            self.stage: self.needs_stage,
            self.overlay: self._needs_overlay,
        }
        for surface, is_wanted in wanted.items():
            if not is_wanted:
                surface.hide()
            elif not surface.isVisible():
                surface.open_on(self._monitor())

    def _scene(self) -> Scene:
        state = self._state
        who = "Simulated person. " if state.is_simulated else ""
        if state.prompt and state.draws_prompt:
            return Scene(state.prompt.caption, f"{who}Esc cancels", prompt=state.prompt)
        if self._is_trying_out:
            caption = TRY_OUT if state.is_simulated else f"{TRY_OUT} {CLICK_TO_TEACH}"
            return Scene(state.camera_problem or caption, f"{who}Esc goes back", takes_clicks=not state.is_simulated)
        return Scene(state.camera_problem, slide=state.slide)
