"""A calibration target, which glides to its place and then shrinks, to draw the eyes to its very centre."""

from PySide6.QtCore import QEasingCurve, QPointF, QRect, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter

from app.study.screen_parts import Share
from app.ui.screen.surface import Surface, square_round

HOP_MS = 300
"""The time to the next place, when the eyes are not meant to follow."""
SHRINK_MS = 1100
FIRST_RADIUS = 26
LAST_RADIUS = 11
CENTRE_RADIUS = 3
REPAINT_RADIUS = 30
EASING = QEasingCurve(QEasingCurve.Type.InOutSine)
"""The same as `share_of_way` in `calibration/learning/glide.py`, by which the frames of a glide are labelled."""


class AnimatedTarget:
    """A target on a surface. As it moves, it has only its own part of the surface painted again."""

    def __init__(self, surface: Surface) -> None:
        self.place: Share | None = None
        self._start: Share | None = None
        self._surface = surface
        self._glide_ms = HOP_MS
        self._painted_area = QRect()
        self._animation = QVariantAnimation(surface)
        self._animation.setStartValue(0)
        self._animation.valueChanged.connect(self._repaint)

    def move_to(self, place: Share | None, glide_ms: float = 0) -> None:
        """Glide to a place from the last one, or with None disappear."""
        self._start = self.place or place
        self.place = place
        self._animation.stop()
        self._glide_ms = round(glide_ms) or HOP_MS
        if place:
            self._animation.setEndValue(self._glide_ms + SHRINK_MS)
            self._animation.setDuration(self._glide_ms + SHRINK_MS)
            self._animation.start()

    @property
    def centre(self) -> QPointF | None:
        """Where on the surface it is at this moment, if it is on show."""
        if self.place is None or self._start is None:
            return None
        glided = EASING.valueForProgress(self._animation.currentTime() / self._glide_ms)
        start = self._surface.to_widget(self._start)
        return start + (self._surface.to_widget(self.place) - start) * glided

    def draw(self, painter: QPainter) -> None:
        """Paint the target as it is at this moment."""
        centre = self.centre
        if centre is None:
            return
        self._painted_area = square_round(centre, REPAINT_RADIUS)
        shrunk = EASING.valueForProgress((self._animation.currentTime() - self._glide_ms) / SHRINK_MS)
        radius = FIRST_RADIUS + (LAST_RADIUS - FIRST_RADIUS) * shrunk
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("white"))
        painter.drawEllipse(centre, radius, radius)
        painter.setBrush(QColor("black"))
        painter.drawEllipse(centre, CENTRE_RADIUS, CENTRE_RADIUS)

    def _repaint(self) -> None:
        centre = self.centre
        if centre is not None:
            self._surface.update(self._painted_area)
            self._surface.update(square_round(centre, REPAINT_RADIUS))
