"""Decides what covers the monitor: targets, images, the gaze dot, or the small bar of a desktop recording."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QScreen

from app.live import events
from app.ui.screen.desktop import DesktopBar
from app.ui.screen.stage import Overlay, Share, Stage

if TYPE_CHECKING:
    from app.study.plan import Plan


class Surfaces:
    def __init__(self, monitor: Callable[[], QScreen]) -> None:
        self.stage, self.overlay, self.bar = Stage(), Overlay(), DesktopBar()
        self.simulated = self.showing_targets = self.showing_images = False
        self._monitor, self._trying_out, self._dot = monitor, False, False

    def try_out(self) -> None:
        self._trying_out = True
        self._open("Look around. The dot is your gaze.", "Esc goes back")

    def begin_targets(self) -> None:
        self.showing_targets = True
        self._open("", "Esc cancels")
        self._arrange()

    def end_targets(self) -> None:
        self.showing_targets = False
        self._arrange()

    def begin_recording(self, plan: Plan, dot: bool) -> None:
        self._dot, self.showing_images = dot, plan.over == "images"
        if self.showing_images:
            self._open("", "")
        elif plan.over == "desktop":
            self.bar.open(self._monitor(), plan.screenshots)
        self._arrange()

    def end_recording(self) -> None:
        """The stage stays for the validation that may follow, so that the desktop does not flash by."""
        self._dot = False
        self.bar.put_away()
        self.stage.show_slide(None)
        self._arrange()

    def leave(self) -> None:
        self.showing_targets = self.showing_images = self._trying_out = False
        self._arrange()

    def show_slide(self, slide: events.Slide) -> None:
        if self.showing_images:
            self.stage.show_slide(slide)

    def show_gaze(self, gaze: Share | None) -> None:
        if self._trying_out:
            self.stage.show_gaze(gaze)
        if self.overlay.isVisible():
            self.overlay.show_gaze(gaze)

    def close(self) -> None:
        self.end_recording()
        self.leave()

    def _open(self, caption: str, footer: str) -> None:
        self.stage.open(
            self._monitor(), f"Simulated person. {footer}" if self.simulated and footer else footer, caption
        )

    def _arrange(self) -> None:
        if not (self.showing_targets or self.showing_images or self._trying_out):
            self.stage.hide()
        if self._dot and not self.stage.isVisible():
            self.overlay.open(self._monitor())
        else:
            self.overlay.hide()
