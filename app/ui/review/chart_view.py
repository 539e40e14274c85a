"""Draws charts in a grid, on the screen or into a picture."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from models.errors import UserError

if TYPE_CHECKING:
    from app.export.charts.parts import Chart

GAP = 16
MIN_CHART_WIDTH = 340
MAX_CHART_WIDTH = 480
SAVED_COLUMNS = 3
SAVED_SCALE = 4
MAX_SAVED_SIDE_PX = 16_000


class _Grid(QWidget):
    """As many charts to a row as fit."""

    def __init__(self) -> None:
        super().__init__()
        self.charts: Sequence[Chart] = ()
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return math.ceil(max((place.bottom() for place in self._places(width)), default=0))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for chart, place in zip(self.charts, self._places(self.width()), strict=True):
                if place.intersects(event.rect().toRectF()):
                    _paint(painter, chart, place)

    def _places(self, width: int) -> list[QRectF]:
        columns = max(min(width // (MIN_CHART_WIDTH + GAP), len(self.charts)), 1)
        return _place_charts(self.charts, columns, min((width - GAP) / columns - GAP, MAX_CHART_WIDTH))


class ChartView(QScrollArea):
    """A grid of charts, which scrolls if need be."""

    def __init__(self, description: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(description)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._grid = _Grid()
        self.setWidget(self._grid)

    @property
    def charts(self) -> Sequence[Chart]:
        """Those on show."""
        return self._grid.charts

    @property
    def needed_height(self) -> int:
        """That of all its charts."""
        return self._grid.heightForWidth(self.width()) + GAP

    def show_charts(self, charts: Sequence[Chart]) -> None:
        """Show these in place of the last."""
        self._grid.charts = charts
        self._grid.updateGeometry()
        self._grid.update()


def picture_of_charts(charts: Sequence[Chart]) -> QImage:
    """Charts on white, sharp enough to print. Raises `UserError` if there are none."""
    if not charts:
        raise UserError("There is no chart to save.")
    places = _place_charts(charts, min(len(charts), SAVED_COLUMNS), charts[0].width)
    width = max(place.right() for place in places) + GAP
    height = max(place.bottom() for place in places) + GAP
    scale = min(SAVED_SCALE, MAX_SAVED_SIDE_PX / height)
    picture = QImage(QSize(round(scale * width), round(scale * height)), QImage.Format.Format_RGB32)
    picture.fill(QColor("white"))
    with QPainter(picture) as painter:
        painter.scale(scale, scale)
        for chart, place in zip(charts, places, strict=True):
            _paint(painter, chart, place)
    return picture


def _place_charts(charts: Sequence[Chart], columns: int, width: float) -> list[QRectF]:
    places: list[QRectF] = []
    top: float = GAP
    for index, chart in enumerate(charts):
        if index and index % columns == 0:
            top = max(place.bottom() for place in places[-columns:]) + GAP
        places.append(QRectF(GAP + index % columns * (width + GAP), top, width, width * chart.height / chart.width))
    return places


def _paint(painter: QPainter, chart: Chart, place: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    QSvgRenderer(chart.svg.encode(errors="replace")).render(painter, place)
