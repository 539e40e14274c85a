"""What the windows that a participant sees have in common."""

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QScreen
from PySide6.QtWidgets import QWidget

from app.study.screen_parts import Share
from app.ui.permissions import on_wayland
from app.ui.theme import ACCENT

INK = "#17181a"
DOT_RADIUS = 16
DOT_EDGE = 3


class Surface(QWidget):
    """A window of its own, which belongs on one monitor."""

    def __init__(self, flags: Qt.WindowType) -> None:
        super().__init__(None, flags)
        self.monitor_area = QRect()

    def open_on(self, monitor: QScreen) -> None:
        """Show the window on a monitor."""
        self.place_on(monitor)
        self.show()

    def place_on(self, monitor: QScreen) -> None:
        """Cover a monitor, at the place on the desktop that it has now."""
        self.monitor_area = monitor.geometry()
        self.setGeometry(self.monitor_area)
        self.update()

    def to_widget(self, share: Share) -> QPointF:
        """A point of the monitor, in this window's coordinates."""
        across, down = share
        on_monitor = QPointF(across * self.monitor_area.width(), down * self.monitor_area.height())
        # A full-screen window may stop short of a notch. Wayland tells no window where it is, but has none do that.
        if on_wayland():
            return on_monitor
        return self.mapFromGlobal(self.monitor_area.topLeft().toPointF() + on_monitor)

    def to_share(self, point: QPointF) -> Share:
        """A point of this window, in shares of the monitor."""
        on_monitor = point - self.to_widget((0, 0))
        return on_monitor.x() / self.monitor_area.width(), on_monitor.y() / self.monitor_area.height()


def square_round(centre: QPointF, radius: int) -> QRect:
    """The square that reaches `radius` from a point in each direction."""
    point = centre.toPoint()
    return QRect(point, point).adjusted(-radius, -radius, radius, radius)


def draw_gaze_dot(painter: QPainter, centre: QPointF) -> None:
    """Draw the dot that shows the gaze. With its edge it stays within `DOT_RADIUS`."""
    painter.setPen(QPen(QColor("white"), DOT_EDGE))
    painter.setBrush(QColor(ACCENT))
    painter.drawEllipse(centre, DOT_RADIUS - 2, DOT_RADIUS - 2)
