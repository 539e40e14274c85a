"""A calibration target, which glides to its place and then shrinks, to draw the eyes to its very centre."""

from PySide6.QtCore import QEasingCurve, QRect, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter

from app.study.slide import Share
from app.ui.screen.surface import Surface, square_round

GLIDE_MS = 300
SHRINK_MS = 1100
FIRST_RADIUS = 26
LAST_RADIUS = 11
CENTRE_RADIUS = 3
REPAINT_RADIUS = 30
EASING = QEasingCurve(QEasingCurve.Type.InOutQuad)


class AnimatedTarget:
    """A target on a surface. As it moves, it has only its own part of the surface painted again."""

    def __init__(self, surface: Surface) -> None:
        self.place: Share | None = None
        self._start: Share | None = None
        self._surface = surface
        self._animation = QVariantAnimation(surface)
        self._animation.setStartValue(0)
        self._animation.setEndValue(GLIDE_MS + SHRINK_MS)
        self._animation.setDuration(GLIDE_MS + SHRINK_MS)
        self._animation.valueChanged.connect(lambda: surface.update(self._changing_area()))

    def move_to(self, place: Share | None) -> None:
        """Glide to a place from the last one, or with None disappear."""
        self._start = self.place or place
        self.place = place
        self._animation.stop()
        if place:
            self._animation.start()

    def draw(self, painter: QPainter) -> None:
        """Paint the target as it is at this moment."""
        if self.place is None or self._start is None:
            return
        elapsed_ms = self._animation.currentTime()
        glided = EASING.valueForProgress(elapsed_ms / GLIDE_MS)
        shrunk = EASING.valueForProgress((elapsed_ms - GLIDE_MS) / SHRINK_MS)
        start = self._surface.to_widget(self._start)
        centre = start + (self._surface.to_widget(self.place) - start) * glided
        radius = FIRST_RADIUS + (LAST_RADIUS - FIRST_RADIUS) * shrunk
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("white"))
        painter.drawEllipse(centre, radius, radius)
        painter.setBrush(QColor("black"))
        painter.drawEllipse(centre, CENTRE_RADIUS, CENTRE_RADIUS)

    def _changing_area(self) -> QRect:
        if self.place is None or self._start is None:
            return QRect()
        area = square_round(self._surface.to_widget(self.place), REPAINT_RADIUS)
        # The path is cleared for a while after the glide, in case its last paint came late.
        if self._animation.currentTime() < 2 * GLIDE_MS:
            return area.united(square_round(self._surface.to_widget(self._start), REPAINT_RADIUS))
        return area
