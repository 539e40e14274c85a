"""A validation as a picture."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from app.ui.theme import FIRST, NEUTRAL, SECOND
from app.ui.widgets.pictures import CAPTION_HEIGHT, Picture, fit

if TYPE_CHECKING:
    from calibration.profile import Profile

RING_RADIUS = 9


class ValidationView(Picture):
    """The screen, with a ring at each target, a dot for each measured point, and a line to their mean."""

    def __init__(self) -> None:
        super().__init__("Validation targets against measured gaze")
        self._profile: Profile | None = None

    def show_profile(self, profile: Profile) -> None:
        """Show this profile's validation."""
        self._profile = profile
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self._profile is None:
            return
        screen = self._profile.screen
        view = fit(screen.width_px, screen.height_px, area.adjusted(1, 1, -1, -CAPTION_HEIGHT))
        self.caption(painter, view, "Your screen. Rings are the targets; dots are your measured gaze.")
        painter.setPen(QColor(NEUTRAL))
        painter.setBrush(self.palette().base())
        painter.drawRect(view)
        painter.setClipRect(view)

        def place(point_px: tuple[float, float]) -> QPointF:
            return view.topLeft() + QPointF(*point_px) * (view.width() / screen.width_px)

        for result in self._profile.validation.targets:
            _draw_target(painter, place(result.target_px), [place(point_px) for point_px in result.gaze_px])


def _draw_target(painter: QPainter, target: QPointF, gaze: list[QPointF]) -> None:
    painter.setPen(QPen(QColor(SECOND), 4, c=Qt.PenCapStyle.RoundCap))
    painter.drawPoints(QPolygonF(gaze))
    painter.setPen(QPen(QColor(FIRST), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(target, RING_RADIUS, RING_RADIUS)
    if gaze:
        painter.drawLine(target, sum(gaze, QPointF()) / len(gaze))
