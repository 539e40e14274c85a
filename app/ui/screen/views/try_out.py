"""Try it out: things to look at, which answer when they are looked at."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap, QRadialGradient, QTransform

from app.study.screen_parts import Share
from app.ui.screen import seaside
from app.ui.screen.surface import INK, Surface
from app.ui.screen.views.view import View

REACH_SHARE = 0.12
"""A thing answers to gaze this near, in widths of the screen. That is over 3° on a laptop at arm's length."""
WAKING_MS = 250.0
FADING_MS = 500.0
"""It is longer than a blink, so that one hardly shows."""
GROWTH = 0.18
GLOW_RADIUS_PX = 230
"""In the drawing's pixels, as is the room that each thing may paint in."""
ROOM_PX = QRectF(-340, -280, 680, 560)
CAPTION_SIZE_PX = 17
CAPTION_TOP = 24
CAPTION_PADDING = 12


class TryOutView(View):
    """The thing nearest to the gaze wakes, if it is within reach, and the others fade back."""

    def __init__(self, stage: Surface, caption: str) -> None:
        self._stage = stage
        self._caption = caption
        self._drawing = seaside.load_drawing()
        self._background = QPixmap()
        self._last_ms: float | None = None
        self.wakefulness = dict.fromkeys(seaside.PLACES_PX, 0.0)
        """How far each thing has answered, from 0 to 1."""

    def follow_gaze(self, time_ms: float, gaze: Share | None) -> None:
        """Take the gaze of a frame, or None if it had none."""
        passed_ms = 0.0 if self._last_ms is None else time_ms - self._last_ms
        self._last_ms = time_ms
        looked_at = self._thing_near(gaze) if gaze else None
        for name, before in self.wakefulness.items():
            change = passed_ms / WAKING_MS if name == looked_at else -passed_ms / FADING_MS
            self.wakefulness[name] = min(max(before + change, 0.0), 1.0)
            if self.wakefulness[name] != before:
                self._stage.update(self._round_thing(name).mapRect(ROOM_PX).toAlignedRect())

    def draw(self, painter: QPainter) -> None:
        painter.drawPixmap(0, 0, self._sized_background())
        for name, wakefulness in self.wakefulness.items():
            painter.save()
            painter.setTransform(self._round_thing(name), combine=True)
            self._draw_thing(painter, name, wakefulness)
            painter.restore()
        self._draw_caption(painter)

    def _place_of(self, name: str) -> QPointF:
        x_px, y_px = seaside.PLACES_PX[name]
        return self._stage.to_widget((x_px / seaside.SIZE.width(), y_px / seaside.SIZE.height()))

    def _thing_near(self, gaze: Share) -> str | None:
        point = self._stage.to_widget(gaze).toTuple()
        distances = {name: math.dist(point, self._place_of(name).toTuple()) for name in seaside.PLACES_PX}
        nearest = min(distances, key=distances.__getitem__)
        return nearest if distances[nearest] <= REACH_SHARE * self._stage.width() else None

    def _round_thing(self, name: str) -> QTransform:
        """From the drawing's pixels, counted from a thing's middle, to the stage. No screen's shape stretches it."""
        scale = min(self._stage.width() / seaside.SIZE.width(), self._stage.height() / seaside.SIZE.height())
        place = self._place_of(name)
        return QTransform.fromTranslate(place.x(), place.y()).scale(scale, scale)

    def _sized_background(self) -> QPixmap:
        """It is drawn once, since part of it is painted again with every frame."""
        ratio = self._stage.devicePixelRatio()
        if self._background.size() != self._stage.size() * ratio:
            self._background = QPixmap(self._stage.size() * ratio)
            self._background.setDevicePixelRatio(ratio)
            with QPainter(self._background) as painter:
                self._drawing.render(painter, "background", QRectF(self._stage.rect()))
        return self._background

    def _draw_thing(self, painter: QPainter, name: str, wakefulness: float) -> None:
        glow = QRadialGradient(QPointF(), GLOW_RADIUS_PX)
        glow.setColorAt(0.4, QColor(255, 255, 255, 170))
        glow.setColorAt(1, QColor(255, 255, 255, 0))
        painter.setOpacity(wakefulness)
        painter.fillRect(ROOM_PX, glow)

        size = 1 + GROWTH * wakefulness
        painter.scale(size, size)
        painter.translate(-QPointF(*seaside.PLACES_PX[name]))
        for part, opacity in ((f"{name}-answer", wakefulness), (name, 1.0)):
            painter.setOpacity(opacity)
            self._drawing.render(painter, part, self._drawing.boundsOnElement(part))

    def _draw_caption(self, painter: QPainter) -> None:
        font = painter.font()
        font.setPixelSize(CAPTION_SIZE_PX)
        painter.setFont(font)
        width = painter.fontMetrics().horizontalAdvance(self._caption) + 4 * CAPTION_PADDING
        height = CAPTION_SIZE_PX + 2 * CAPTION_PADDING
        box = QRectF((self._stage.width() - width) / 2, CAPTION_TOP, width, height)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(255, 255, 255, 200))
        painter.drawRoundedRect(box, height / 2, height / 2)
        painter.setPen(QColor(INK))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self._caption)
