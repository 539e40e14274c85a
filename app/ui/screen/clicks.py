"""Notices where the mouse is clicked: in our own windows, and in other programs for those who ask."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPointF, Signal
from PySide6.QtGui import QCursor, QMouseEvent, QScreen
from PySide6.QtWidgets import QWidget

from app.sources.clock import now_ms
from app.study.kinds import CLICK
from app.ui.permissions import on_wayland
from models.errors import UserError

LACKS_PYNPUT = "To hear of clicks in other programs, install Gaze Tracker from its source, with the extra “clicks”."


def find_click_listener() -> Any:
    """pynput's class. Raises `UserError` where it is not installed, since on Linux that needs a compiler."""
    try:
        from pynput.mouse import Listener
    except ImportError as error:
        raise UserError(LACKS_PYNPUT) from error
    return Listener


class ClickWatcher(QObject):
    """Reports clicks on the chosen monitor. It never hears of keys."""

    clicked = Signal(float, tuple)
    """The time, and the place in shares of the monitor."""
    used_elsewhere = Signal(float, tuple, str)
    """The same for a click or a turn of the wheel in another program, with which it was."""
    _heard = Signal(float, str)
    """Carries one over from pynput's thread."""

    def __init__(self, window: QWidget, monitor: Callable[[], QScreen]) -> None:
        super().__init__(window)
        self._monitor = monitor
        self._listener: Any = None
        # pynput's own coordinates are in other units on each system, and Qt's are those of our monitors.
        self._heard.connect(self._report_at_cursor)
        if not on_wayland():  # It tells no window where it is.
            window.winId()
            window.windowHandle().installEventFilter(self)

    def watch_other_programs(self, on: bool) -> None:
        """Start or stop hearing of clicks anywhere on the desktop. Raises `UserError` if that cannot be done."""
        if on and self._listener is None:
            self._listener = find_click_listener()(on_click=self._on_click_elsewhere, on_scroll=self._on_scroll)
            self._listener.start()
        elif not on and self._listener is not None:
            self._listener.stop()
            self._listener = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress and isinstance(event, QMouseEvent):
            self._report(now_ms(), event.globalPosition(), CLICK, is_elsewhere=False)
        return False

    def _on_click_elsewhere(self, x: int, y: int, button: object, pressed: bool, injected: bool) -> None:
        """A click that a program made, such as a gaze pointer's, says nothing of where anyone looked."""
        if pressed and not injected:
            self._heard.emit(now_ms(), CLICK)

    def _on_scroll(self, x: int, y: int, across: int, up: int, injected: bool) -> None:
        if up and not injected:
            self._heard.emit(now_ms(), "scroll up" if up > 0 else "scroll down")

    def _report_at_cursor(self, time_ms: float, action: str) -> None:
        if self._listener is not None:
            self._report(time_ms, QCursor.pos().toPointF(), action, is_elsewhere=True)

    def _report(self, time_ms: float, point: QPointF, action: str, is_elsewhere: bool) -> None:
        area = self._monitor().geometry().toRectF()
        if not area.contains(point):
            return
        on_monitor = point - area.topLeft()
        place = on_monitor.x() / area.width(), on_monitor.y() / area.height()
        if action == CLICK:
            self.clicked.emit(time_ms, place)
        if is_elsewhere:
            self.used_elsewhere.emit(time_ms, place, action)
