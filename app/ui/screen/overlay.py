"""The gaze dot over other programs."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QRegion, QScreen

from app.study.screen_parts import Share
from app.ui.screen.surface import DOT_RADIUS, Surface, draw_gaze_dot, square_round

FLAGS = (
    Qt.WindowType.Tool
    | Qt.WindowType.FramelessWindowHint
    | Qt.WindowType.WindowStaysOnTopHint
    | Qt.WindowType.WindowTransparentForInput
)


class Overlay(Surface):
    """A clear window over the whole monitor. Clicks and keys pass through it."""

    def __init__(self) -> None:
        super().__init__(FLAGS)
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self._centre = QPointF()

    def place_on(self, monitor: QScreen) -> None:
        super().place_on(monitor)
        self.show_gaze((0.5, 0.5))

    def show_gaze(self, gaze: Share) -> None:
        """Move the dot."""
        self._centre = self.to_widget(gaze)
        # Without a compositor a translucent window is black, so all but the dot is cut away.
        self.setMask(QRegion(square_round(self._centre, DOT_RADIUS), QRegion.RegionType.Ellipse))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_gaze_dot(painter, self._centre)
