"""Widgets that paint a picture at its own shape."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from app.ui.theme import FIRST, NEUTRAL, SECOND

if TYPE_CHECKING:
    from app.tracking.sample import FrameResult
    from calibration.screen import Screen
    from calibration.validation.result import Validation
    from models.geometry import Image

CAPTION_HEIGHT = 30
LANDMARK_STRIDE = 3


def to_qimage(pixels: Image) -> QImage:
    """A view of BGR or grey `pixels`, good for as long as they are."""
    kind = QImage.Format.Format_BGR888 if pixels.ndim == 3 else QImage.Format.Format_Grayscale8
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], kind)


def fit(width: float, height: float, area: QRectF) -> QRectF:
    fitted = QRectF(QPointF(), QSizeF(width, height).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    fitted.moveCenter(area.center())
    return fitted


class Picture(QWidget):
    def __init__(self, description: str) -> None:
        super().__init__()
        self.setAccessibleName(description)
        self.setMinimumSize(360, 260)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            self.draw(painter, QRectF(self.rect()))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    def caption(self, painter: QPainter, above: QRectF, text: str) -> None:
        painter.setPen(self.palette().windowText().color())
        line = QRectF(above.left(), above.bottom(), above.width(), CAPTION_HEIGHT)
        painter.drawText(line, Qt.AlignmentFlag.AlignCenter, text)


class CameraView(Picture):
    """The camera as in a mirror, with the tracked face, and below it both eye patches."""

    def __init__(self) -> None:
        super().__init__("Camera view")
        self._tracked: FrameResult | None = None
        self._message = ""

    def show_frame(self, tracked: FrameResult) -> None:
        self._tracked = tracked
        self.update()

    def show_message(self, message: str) -> None:
        self._tracked, self._message = None, message
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self._tracked is None:
            painter.fillRect(area, QColor(128, 128, 128, 30))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self._message)
            return
        frame, sighting, observation, _ = self._tracked
        eye_height = area.height() / 6
        height, width = frame.image.shape[:2]
        view = fit(width, height, area.adjusted(0, 0, 0, -eye_height - CAPTION_HEIGHT - 10))
        _draw_mirrored(painter, view, frame.image)
        if sighting is None or observation is None:
            return
        points = sighting.landmarks_px[::LANDMARK_STRIDE, :2] * (view.width() / width)
        painter.setPen(QPen(QColor(110, 255, 200, 170), 2, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints(QPolygonF([QPointF(view.right() - x, view.top() + y) for x, y in points.tolist()]))
        for side, (name, patch) in enumerate(zip(("Left eye", "Right eye"), observation.patches, strict=True)):
            eye_width = eye_height * patch.shape[1] / patch.shape[0]
            box = QRectF(view.center().x() + (5 if side else -5 - eye_width), view.bottom() + 10, eye_width, eye_height)
            _draw_mirrored(painter, box, patch)
            self.caption(painter, box, name)


def _draw_mirrored(painter: QPainter, box: QRectF, pixels: Image) -> None:
    painter.save()
    painter.translate(2 * box.center().x(), 0)
    painter.scale(-1, 1)
    painter.drawImage(box, to_qimage(pixels))
    painter.restore()


class ValidationView(Picture):
    def __init__(self) -> None:
        super().__init__("Validation targets against measured gaze")
        self._shown: tuple[Validation, Screen] | None = None

    def show_validation(self, validation: Validation, screen: Screen) -> None:
        self._shown = validation, screen
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self._shown is None:
            return
        validation, screen = self._shown
        view = fit(screen.width_px, screen.height_px, area.adjusted(1, 1, -1, -CAPTION_HEIGHT))
        self.caption(painter, view, "Your screen. Rings are the targets; dots are your measured gaze.")
        painter.setPen(QColor(NEUTRAL))
        painter.setBrush(self.palette().base())
        painter.drawRect(view)
        painter.setClipRect(view)
        scale = view.width() / screen.width_px
        for result in validation.targets:
            target, *gaze = (view.topLeft() + QPointF(*point) * scale for point in (result.target_px, *result.gaze_px))
            painter.setPen(QPen(QColor(SECOND), 4, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints(QPolygonF(gaze))
            painter.setPen(QPen(QColor(FIRST), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(target, 9, 9)
            if gaze:
                painter.drawLine(target, sum(gaze, QPointF()) / len(gaze))


class HeatmapView(Picture):
    def __init__(self) -> None:
        super().__init__("Heatmap")
        self._images: tuple[Image, Image] | None = None

    def show_heatmap(self, heatmap: Image, scale: Image) -> None:
        self._images = heatmap, scale
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self._images is None:
            return
        heatmap, scale = self._images
        view = fit(heatmap.shape[1], heatmap.shape[0], area.adjusted(0, 0, 0, -CAPTION_HEIGHT))
        painter.drawImage(view, to_qimage(heatmap))
        middle = view.center().x()
        painter.drawImage(QRectF(middle - 70, view.bottom() + 10, 140, 10), to_qimage(scale))
        for left, text in ((middle - 180, "Not looked at"), (middle + 70, "Looked at most")):
            self.caption(painter, QRectF(left, view.top(), 110, view.height()), text)
