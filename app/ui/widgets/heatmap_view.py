"""A heatmap over a picture or on a drawn monitor, and the legend of its colours."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from app.ui.widgets.drawn_monitor import draw_monitor
from app.ui.widgets.pictures import Picture, fit, to_qimage

if TYPE_CHECKING:
    from app.analysis.heatmap import Heatmap

MIN_SIZE = QSize(240, 110)
LAYER_PIXELS = 200_000
"""Heat is smooth, so it is coloured at about this many pixels and then stretched."""

SCALE_SIZE = QSizeF(110, 9)
SCALE_GAP = 6
LEAST = "Looked at least"
MOST = "most"
LEGEND_HEIGHT = 24


class HeatmapView(Picture):
    """It starts as a blank monitor. A tall page takes the whole width, and so belongs in a scroll area."""

    def __init__(self, description: str) -> None:
        super().__init__(description)
        self.setMinimumSize(MIN_SIZE)
        self._shape = QSizeF()
        self._layer = QImage()
        self._picture = QImage()
        self._sized_picture = QImage()
        self._is_screen = True
        self._is_tall = False

    def show_screen(self, picture: QImage | None = None) -> None:
        """Put a monitor under the heat. It shows a picture of the screen's shape, or else is blank."""
        self._show_under(picture or QImage(), is_screen=True, is_tall=False)

    def show_picture(self, picture: QImage, is_tall: bool) -> None:
        """Put a picture under the heat."""
        self._show_under(picture, is_screen=False, is_tall=is_tall)

    def show_heat(self, heatmap: Heatmap) -> None:
        """Colour a heatmap, and take its shape."""
        self._shape = QSizeF(*heatmap.size_px)
        scale = math.sqrt(LAYER_PIXELS / heatmap.size_px.prod())
        width, height = (math.ceil(side_px * scale) for side_px in heatmap.size_px)
        bgra = heatmap.layer(width, height)
        self._layer = to_qimage(bgra).convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._ask_for_height()

    def showEvent(self, event: QShowEvent) -> None:
        self.updateGeometry()  # A scroll area does not hear of a change of height while it is hidden.

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self._layer.isNull():
            return
        width, height = self._shape.toTuple()
        view = draw_monitor(painter, width, height, area) if self._is_screen else fit(width, height, area)
        if not self._picture.isNull():
            painter.drawImage(view, self._picture_for(view))
        painter.drawImage(view, self._layer)

    def _picture_for(self, view: QRectF) -> QImage:
        """The picture in the monitor's own pixels. A painter that shrinks it would break up its small print."""
        size = (view.size() * self.devicePixelRatio()).toSize()
        if self._sized_picture.size() != size:
            self._sized_picture = self._picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        return self._sized_picture

    def _show_under(self, picture: QImage, is_screen: bool, is_tall: bool) -> None:
        self._picture = picture
        self._sized_picture = QImage()
        self._is_screen = is_screen
        self._is_tall = is_tall
        self._ask_for_height()
        self.update()

    def _ask_for_height(self) -> None:
        if self._is_tall and not self._picture.isNull():
            self.setMinimumHeight(self.width() * self._picture.height() // self._picture.width())
        else:
            self.setMinimumHeight(MIN_SIZE.height())


class HeatLegend(QWidget):
    """The colours of a heatmap, with words at each end."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Legend: blue was looked at least, and red most")
        self.setFixedHeight(LEGEND_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        words_width = self.fontMetrics().horizontalAdvance(LEAST + MOST)
        spare_width = self.width() - words_width - SCALE_SIZE.width() - 2 * SCALE_GAP
        with QPainter(self) as painter:
            paint_heat_legend(painter, QRectF(self.rect()).adjusted(spare_width / 2, 0, 0, 0))


def paint_heat_legend(painter: QPainter, line: QRectF) -> None:
    """Paint the colours of a heatmap at the start of a line, with words at each end in the painter's pen."""
    from app.analysis.heatmap import colour_scale  # Too slow to import as the window opens.

    left = line.left() + painter.fontMetrics().horizontalAdvance(LEAST) + SCALE_GAP
    scale = QRectF(QPointF(left, line.center().y() - SCALE_SIZE.height() / 2), SCALE_SIZE)
    after = line.adjusted(scale.right() + SCALE_GAP - line.left(), 0, 0, 0)
    colours = colour_scale()
    painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, LEAST)
    painter.drawImage(scale, to_qimage(colours))
    painter.drawText(after, Qt.AlignmentFlag.AlignVCenter, MOST)
