"""The camera's picture, and the advice that goes with it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QLabel

from app.live.events import FrameTracked
from app.ui.theme import say
from app.ui.widgets.pictures import CAPTION_HEIGHT, Picture, fit, to_qimage

if TYPE_CHECKING:
    from app.tracking.sample import FrameResult
    from models.face_crop import FaceCrop
    from models.geometry import Image

LANDMARK_STRIDE = 3
LANDMARK_COLOUR = QColor(110, 255, 200, 170)
EMPTY_COLOUR = QColor(128, 128, 128, 30)
PATCH_SHARE = 1 / 6
"""Of the widget's height."""
SPACING = 10
MIN_SIZE = QSize(240, 160)


def show_advice(banner: QLabel, event: FrameTracked) -> None:
    """Put a frame's advice in a banner, which turns green when all is well."""
    say(banner, event.advice, "good" if event.is_ready else "fair")


class CameraView(Picture):
    """The camera as in a mirror, with the tracked face, and below it both eye patches."""

    def __init__(self) -> None:
        super().__init__("Camera view")
        self.setMinimumSize(MIN_SIZE)
        self._result: FrameResult | None = None
        self._message = ""

    def show_frame(self, result: FrameResult) -> None:
        """Show a frame that has been tracked."""
        self._result = result
        self.update()

    def show_message(self, message: str) -> None:
        """Show words in place of a picture."""
        self._result = None
        self._message = message
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        result = self._result
        if result is None:
            painter.fillRect(area, EMPTY_COLOUR)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self._message)
            return
        patch_height = area.height() * PATCH_SHARE
        view = fit(*result.frame.size, area.adjusted(0, 0, 0, -(SPACING + patch_height + CAPTION_HEIGHT)))
        _draw_mirrored(painter, view, result.frame.image)
        if result.face and result.observation:
            _draw_landmarks(painter, view, result.face)
            self._draw_patches(painter, view, patch_height, result.observation.patches)

    def _draw_patches(self, painter: QPainter, view: QRectF, height: float, patches: Image) -> None:
        _, rows, columns = patches.shape
        width = height * columns / rows
        left_box = QRectF(view.center().x() - SPACING / 2 - width, view.bottom() + SPACING, width, height)
        right_box = left_box.translated(width + SPACING, 0)
        for name, box, patch in zip(("Left eye", "Right eye"), (left_box, right_box), patches, strict=True):
            _draw_mirrored(painter, box, patch)
            self.caption(painter, box, name)


def _draw_landmarks(painter: QPainter, view: QRectF, face: FaceCrop) -> None:
    frame_width, _ = face.frame_size
    points = face.landmarks_px[::LANDMARK_STRIDE, :2] * (view.width() / frame_width)
    painter.setPen(QPen(LANDMARK_COLOUR, 2, c=Qt.PenCapStyle.RoundCap))
    painter.drawPoints(QPolygonF([QPointF(view.right() - x, view.top() + y) for x, y in points.tolist()]))


def _draw_mirrored(painter: QPainter, box: QRectF, pixels: Image) -> None:
    painter.save()
    painter.translate(2 * box.center().x(), 0)
    painter.scale(-1, 1)
    painter.drawImage(box, to_qimage(pixels))
    painter.restore()
