"""A tall page, which the participant scrolls."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from app.sources.clock import now_ms
from app.storage.event_log import LoggedEvent
from app.study.run import Turn
from app.ui.screen.views.view import Setting, View

SCREENS_BY_KEY = {"up": -0.1, "down": 0.1, "pgup": -0.9, "pgdown": 0.9, "home": -math.inf, "end": math.inf}
"""How far each key scrolls, in heights of the screen."""
THUMB_WIDTH = 8
THUMB_COLOUR = QColor(0, 0, 0, 130)


class PageView(View):
    """It logs each move of the page once that has been drawn."""

    shows_pointer = True

    def __init__(self, setting: Setting, turn: Turn, onset: LoggedEvent) -> None:
        self._setting = setting
        self._place = onset
        """Where the page now lies on the screen, with its top above the screen's."""
        self._picture = QImage(str(turn.material.stimulus.picture))
        self._hidden_px = max(onset.height_px - setting.screen.height_px, 0)

    def draw(self, painter: QPainter) -> None:
        page = self._setting.area_of(self._place)
        stage = QRectF(self._setting.stage.rect())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        visible = page.intersected(stage)
        scale = self._picture.height() / page.height()
        source = QRectF(0, (visible.top() - page.top()) * scale, self._picture.width(), visible.height() * scale)
        painter.drawImage(visible, self._picture, source)
        if self._hidden_px:
            self._draw_thumb(painter, page, stage)

    def use_key(self, key: str) -> bool:
        if key not in SCREENS_BY_KEY:
            return False
        self._move(SCREENS_BY_KEY[key] * self._setting.screen.height_px)
        return True

    def scroll(self, pixels: float) -> None:
        self._move(pixels * self._setting.screen.height_px / self._setting.stage.height())

    def _move(self, down_px: float) -> None:
        top_px = round(min(max(self._place.y_px - down_px, -self._hidden_px), 0))
        if self._hidden_px and top_px != self._place.y_px:
            self._place = self._place._replace(y_px=top_px)
            self._setting.stage.repaint()
            self._setting.log(LoggedEvent(now_ms(), "scroll", self._place.x_px, top_px, trial=self._place.trial))

    def _draw_thumb(self, painter: QPainter, page: QRectF, stage: QRectF) -> None:
        """As on a browser's scroll bar, it shows that there is more."""
        share = stage.height() / page.height()
        thumb = QRectF(stage.right() - THUMB_WIDTH - 3, -page.top() * share, THUMB_WIDTH, stage.height() * share)
        painter.setPen(QPen(Qt.GlobalColor.white, 1))
        painter.setBrush(THUMB_COLOUR)
        painter.drawRoundedRect(thumb, THUMB_WIDTH / 2, THUMB_WIDTH / 2)
