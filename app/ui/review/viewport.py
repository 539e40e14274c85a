"""Which part of a stimulus is in view, and where its panels lie in a widget."""

import math

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QTransform

MAX_ZOOM_PX = 8
"""Zooming ends when one of the stimulus's pixels covers this many of the widget's."""
GAP = 10
TITLE_HEIGHT = 22


class Viewport:
    """The zoom and the pan, which all panels share."""

    def __init__(self, size_px: QSizeF) -> None:
        self.size_px = size_px
        self.zoom = 1.0
        """With 1, all of the stimulus just fits."""
        self._centre_px = QRectF(QPointF(), size_px).center()

    def to_panel(self, panel: QRectF) -> QTransform:
        """From the stimulus's pixels to the widget's. An edge of the stimulus never comes into a panel it can fill."""
        scale = self.zoom * self._fitting_scale(panel)
        corner = panel.center() - self._held_centre_px(panel) * scale
        return QTransform().translate(corner.x(), corner.y()).scale(scale, scale)

    def part_in(self, panel: QRectF) -> QRectF:
        """What a panel shows, in the stimulus's pixels."""
        to_stimulus, _ = self.to_panel(panel).inverted()
        return to_stimulus.mapRect(panel).intersected(QRectF(QPointF(), self.size_px))

    def zoom_by(self, factor: float, panel: QRectF, about: QPointF) -> None:
        """Zoom, keeping in place what lies at a point of the widget."""
        to_stimulus, _ = self.to_panel(panel).inverted()
        fitting_scale = self._fitting_scale(panel)
        self.zoom = max(min(self.zoom * factor, MAX_ZOOM_PX / fitting_scale), 1)
        self._centre_px = to_stimulus.map(about) - (about - panel.center()) / (self.zoom * fitting_scale)

    def pan_by(self, step: QPointF, panel: QRectF) -> None:
        """Move the stimulus by a step in the widget's pixels."""
        self._centre_px = self._held_centre_px(panel) - step / self.to_panel(panel).m11()

    def show_top(self) -> None:
        """Pan to the top of the stimulus."""
        self._centre_px.setY(0)

    def fill_width(self, panel: QRectF) -> None:
        """Zoom until the stimulus is as wide as a panel."""
        self.zoom = panel.width() / self.size_px.width() / self._fitting_scale(panel)

    def _fitting_scale(self, panel: QRectF) -> float:
        return max(min(panel.width() / self.size_px.width(), panel.height() / self.size_px.height()), 1e-6)

    def _held_centre_px(self, panel: QRectF) -> QPointF:
        reach_px = (panel.size() / (self.zoom * self._fitting_scale(panel))).boundedTo(self.size_px) / 2
        x_px = min(max(self._centre_px.x(), reach_px.width()), self.size_px.width() - reach_px.width())
        y_px = min(max(self._centre_px.y(), reach_px.height()), self.size_px.height() - reach_px.height())
        return QPointF(x_px, y_px)


def lay_out_panels(count: int, area: QRectF, shape: QSizeF) -> list[QRectF]:
    """The grid of panels in which pictures of a shape are largest. Each has room above it for its title."""

    def cell(columns: int) -> QSizeF:
        rows = math.ceil(count / columns)
        width = (area.width() - GAP * (columns - 1)) / columns
        return QSizeF(width, (area.height() - GAP * (rows - 1)) / rows - TITLE_HEIGHT).expandedTo(QSizeF(1, 1))

    def scale(columns: int) -> float:
        return min(cell(columns).width() / shape.width(), cell(columns).height() / shape.height())

    columns = max(range(count, 0, -1), key=scale)
    return place_in_grid(count, columns, cell(columns), area.topLeft())


def place_in_grid(count: int, columns: int, size: QSizeF, corner: QPointF) -> list[QRectF]:
    """Panels of one size in reading order, each under the room for its title."""
    panels = []
    for index in range(count):
        row, column = divmod(index, columns)
        step = QPointF(column * (size.width() + GAP), row * (size.height() + TITLE_HEIGHT + GAP) + TITLE_HEIGHT)
        panels.append(QRectF(corner + step, size))
    return panels
