"""A drawing of a blank monitor, for showing places on the screen."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.ui.widgets.pictures import fit

BEZEL = 6
STAND_HEIGHT = 16
FOOT_HEIGHT = 5
NECK_SHARE = 0.06
FOOT_SHARE = 0.2
"""These two are of the screen's width."""
CASE_COLOUR = QColor("#5b606a")
BLANK_COLOUR = QColor("#e9ebef")
GRID_COLOUR = QColor("#cdd2da")
GRID_PARTS = 3


def draw_monitor(painter: QPainter, width: float, height: float, area: QRectF) -> QRectF:
    """Draw the largest monitor with a screen of this shape that fits in `area`, and give the place of its screen."""
    screen = fit(width, height, area.adjusted(BEZEL, BEZEL, -BEZEL, -BEZEL - STAND_HEIGHT))
    case = screen.adjusted(-BEZEL, -BEZEL, BEZEL, BEZEL)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(CASE_COLOUR)
    painter.drawRoundedRect(case, BEZEL, BEZEL)
    painter.drawRect(_under_middle(screen, NECK_SHARE, screen.bottom(), BEZEL + STAND_HEIGHT))
    foot = _under_middle(screen, FOOT_SHARE, case.bottom() + STAND_HEIGHT - FOOT_HEIGHT, FOOT_HEIGHT)
    painter.drawRoundedRect(foot, FOOT_HEIGHT / 2, FOOT_HEIGHT / 2)

    painter.fillRect(screen, BLANK_COLOUR)
    painter.setPen(QPen(GRID_COLOUR, 1, Qt.PenStyle.DashLine))
    for part in range(1, GRID_PARTS):
        x = screen.left() + screen.width() * part / GRID_PARTS
        y = screen.top() + screen.height() * part / GRID_PARTS
        painter.drawLine(QLineF(x, screen.top(), x, screen.bottom()))
        painter.drawLine(QLineF(screen.left(), y, screen.right(), y))
    return screen


def _under_middle(screen: QRectF, width_share: float, top: float, height: float) -> QRectF:
    width = width_share * screen.width()
    return QRectF(screen.center().x() - width / 2, top, width, height)
