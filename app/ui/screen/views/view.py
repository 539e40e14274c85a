"""What the view of every slide provides."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPen, QScreen

from app.live import commands
from app.study.screen_parts import CROSS_PLACE
from app.ui.screen.desktop import DesktopBar
from app.ui.screen.surface import INK, Surface

if TYPE_CHECKING:
    from app.storage.event_log import LoggedEvent
    from app.storage.video_log import DrawnFrame
    from calibration.screen import Screen

CROSS_RADIUS = 14


class Setting(NamedTuple):
    """Where a view is shown, and whom it tells."""

    stage: Surface
    screen: Screen
    """Events are in its pixels."""
    monitor: QScreen
    bar: DesktopBar
    folder: Path | None
    """The recording's. A preview has none, and keeps nothing."""
    send: Callable[[commands.RecordingInput], None]
    warn: Callable[[str], None]

    def log(self, entry: LoggedEvent | DrawnFrame) -> None:
        """Add to the recording."""
        self.send(commands.Log(entry))

    def area_of(self, onset: LoggedEvent) -> QRectF:
        """The place that an event gives on the screen, in the stage's own coordinates."""
        width_px = self.screen.width_px
        height_px = self.screen.height_px
        top_left = onset.x_px / width_px, onset.y_px / height_px
        bottom_right = (onset.x_px + onset.width_px) / width_px, (onset.y_px + onset.height_px) / height_px
        return QRectF(self.stage.to_widget(top_left), self.stage.to_widget(bottom_right))

    def device_size_of(self, onset: LoggedEvent) -> QSize:
        """How many of the monitor's own pixels that place has."""
        return (self.area_of(onset).size() * self.stage.devicePixelRatio()).toSize()


class View:
    """A blank, which does nothing. Each kind of slide overrides what it needs."""

    shows_pointer = False
    next_change_ms = math.inf
    """When it next wants a `tick`."""

    def expect(self, time_ms: float) -> None:
        """Hear when it is likely to be shown."""

    def draw(self, painter: QPainter) -> None:
        """Paint it, over the backdrop."""

    def begin(self, time_ms: float) -> None:
        """Hear that it reached the screen at this time."""

    def tick(self, time_ms: float) -> None:
        """Move on to this time."""

    def use_key(self, key: str) -> bool:
        """Act on a key, and say whether it had a use for it."""
        return False

    def scroll(self, pixels: float) -> None:
        """Act on the mouse's wheel. Down the page is positive."""

    def answer_for_key(self, key: str) -> str:
        """The answer that a key gives, if it gives one."""
        return ""

    def answer_at(self, point: QPointF) -> str:
        """The answer that a click on the stage gives, if it gives one."""
        return ""

    def close(self) -> None:
        """Release whatever it holds."""


class CrossView(View):
    """The fixation cross before a stimulus."""

    def __init__(self, stage: Surface) -> None:
        self._stage = stage

    def draw(self, painter: QPainter) -> None:
        painter.setPen(QPen(QColor(INK), 3))
        centre = self._stage.to_widget(CROSS_PLACE)
        for arm in (QPointF(CROSS_RADIUS, 0), QPointF(0, CROSS_RADIUS)):
            painter.drawLine(centre - arm, centre + arm)
