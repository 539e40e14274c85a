"""A validation as a picture."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from app.ui.theme import ACCENT, SECOND
from app.ui.widgets.drawn_monitor import draw_monitor
from app.ui.widgets.pictures import CAPTION_HEIGHT, Picture

if TYPE_CHECKING:
    from calibration.profile import Profile

RING_RADIUS = 9
USUAL_SHAPE = 16, 9
MIN_SIZE = QSize(360, 160)


class ValidationView(Picture):
    """The screen, with a ring at each target, a dot for each measured point, and a line to their mean."""

    def __init__(self) -> None:
        super().__init__("Validation targets against measured gaze")
        self.setMinimumSize(MIN_SIZE)
        self._profile: Profile | None = None

    def show_profile(self, profile: Profile | None) -> None:
        """Show this profile's validation or, with None, an empty screen."""
        self._profile = profile
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        above_caption = area.adjusted(0, 0, 0, -CAPTION_HEIGHT)
        if self._profile is None:
            draw_monitor(painter, *USUAL_SHAPE, above_caption)
            self.caption(painter, above_caption, "How closely your gaze matched the targets will be shown here.")
            return
        screen = self._profile.screen
        view = draw_monitor(painter, screen.width_px, screen.height_px, above_caption)
        self.caption(painter, above_caption, "Rings are the targets, and dots are your measured gaze.")
        painter.setClipRect(view)

        def place(point_px: tuple[float, float]) -> QPointF:
            return view.topLeft() + QPointF(*point_px) * (view.width() / screen.width_px)

        for result in self._profile.validation.targets:
            _draw_target(painter, place(result.target_px), [place(point_px) for point_px in result.gaze_px])


def _draw_target(painter: QPainter, target: QPointF, gaze: list[QPointF]) -> None:
    painter.setPen(QPen(QColor(SECOND), 4, c=Qt.PenCapStyle.RoundCap))
    painter.drawPoints(QPolygonF(gaze))
    painter.setPen(QPen(QColor(ACCENT), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(target, RING_RADIUS, RING_RADIUS)
    if gaze:
        painter.drawLine(target, sum(gaze, QPointF()) / len(gaze))
