"""What the widgets that paint a picture at its own shape have in common."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from models.geometry import Image

CAPTION_HEIGHT = 30
FORMATS_BY_CHANNELS = {
    1: QImage.Format.Format_Grayscale8,
    3: QImage.Format.Format_BGR888,
    4: QImage.Format.Format_ARGB32,
}


def to_qimage(pixels: Image) -> QImage:
    """A view of grey, BGR or BGRA `pixels`, good for as long as they are."""
    height, width = pixels.shape[:2]
    channels = pixels.shape[2] if pixels.ndim == 3 else 1
    return QImage(pixels.data, width, height, pixels.strides[0], FORMATS_BY_CHANNELS[channels])


def fit(width: float, height: float, area: QRectF) -> QRectF:
    """The largest rectangle of this shape that fits in the middle of `area`."""
    size = QSizeF(width, height).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
    fitted = QRectF(QPointF(), size)
    fitted.moveCenter(area.center())
    return fitted


class Picture(QWidget):
    """A widget that paints itself in `draw`. Screen readers are given its `description`."""

    def __init__(self, description: str) -> None:
        super().__init__()
        self.setAccessibleName(description)
        self.setMinimumSize(360, 260)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            self.draw(painter, QRectF(self.rect()))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        """Paint the whole of `area`."""
        raise NotImplementedError

    def caption(self, painter: QPainter, above: QRectF, text: str) -> None:
        """Write a line of text under the rectangle `above`."""
        painter.setPen(self.palette().windowText().color())
        line = QRectF(above.left(), above.bottom(), above.width(), CAPTION_HEIGHT)
        painter.drawText(line, Qt.AlignmentFlag.AlignCenter, text)
