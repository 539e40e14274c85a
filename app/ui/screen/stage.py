"""What is shown over a whole monitor: calibration targets, a study's images, and the gaze dot."""

from PySide6.QtCore import QEasingCurve, QPointF, QRect, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QRegion,
    QScreen,
)
from PySide6.QtWidgets import QWidget

from app.live.events import Slide
from app.sources.clock import now_ms
from app.study.slide import BACKDROP
from app.ui.permissions import on_wayland
from app.ui.theme import ACCENT

Share = tuple[float, float]
"""A place, in shares of the monitor's width and height."""

GLIDE_MS, SHRINK_MS = 300, 1100
DOT_RADIUS, CROSS_RADIUS = 16, 14


def _place(widget: QWidget, monitor: QRect, share: Share) -> QPointF:
    on_monitor = QPointF(share[0] * monitor.width(), share[1] * monitor.height())
    # A full-screen window may stop short of a notch. Wayland tells no window where it is, but has none do that.
    return on_monitor if on_wayland() else widget.mapFromGlobal(monitor.topLeft().toPointF() + on_monitor)


def _draw_dot(painter: QPainter, centre: QPointF) -> None:
    painter.setPen(QPen(QColor("white"), 3))
    painter.setBrush(QColor(ACCENT))
    painter.drawEllipse(centre, DOT_RADIUS - 2, DOT_RADIUS - 2)


class Stage(QWidget):
    dismissed = Signal()
    """By the user, not by `hide`."""
    drawn = Signal(float)
    key_pressed = Signal(float)
    marked = Signal()

    def __init__(self) -> None:
        super().__init__(None, Qt.WindowType.FramelessWindowHint)
        self.setWindowTitle("Gaze Tracker, full screen")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.target: Share | None = None
        self.gaze: Share | None = None
        self._from: Share | None = None
        self.slide: Slide | None = None
        self._picture, self._unreported = QImage(), False
        self._monitor, self._caption, self._footer = QRect(), "", ""
        self._animation = QVariantAnimation(self)
        self._animation.setStartValue(0)
        self._animation.setEndValue(GLIDE_MS + SHRINK_MS)
        self._animation.setDuration(GLIDE_MS + SHRINK_MS)
        self._animation.valueChanged.connect(lambda: self.update(self._target_area()))

    def open(self, monitor: QScreen, footer: str, caption: str = "") -> None:
        self.target = self.gaze = self.slide = None
        self._monitor, self._footer, self._caption = monitor.geometry(), footer, caption
        self.setScreen(monitor)
        self.setGeometry(self._monitor)
        self.showFullScreen()
        self.activateWindow()
        self.update()

    def show_target(self, target: Share | None, caption: str) -> None:
        self._from, self.target, self._caption = self.target or target, target, caption
        self._animation.stop()
        self._animation.start()
        self.update()

    def show_slide(self, slide: Slide | None) -> None:
        self.slide, self._unreported = slide, slide is not None
        self.repaint()
        if slide and slide.is_cross:  # The image is made ready while the cross is on show.
            size = self._slide_area(slide).size() * self.devicePixelRatio()
            self._picture = QImage(str(slide.picture)).scaled(
                size.toSize(), mode=Qt.TransformationMode.SmoothTransformation
            )

    def say(self, caption: str) -> None:
        self._caption = caption
        self.update()

    def show_gaze(self, gaze: Share | None) -> None:
        for share in filter(None, (self.gaze, gaze)):
            self.update(self._around(share))
        self.gaze = gaze

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        elif event.isAutoRepeat():
            pass
        elif event.key() == Qt.Key.Key_M:
            self.marked.emit()
        else:
            self.key_pressed.emit(now_ms())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.key_pressed.emit(now_ms())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.dismissed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(event.rect(), QColor(BACKDROP))
            painter.setPen(QPen(QColor("#17181a"), 3))
            if self.slide and self.slide.is_cross:
                centre = _place(self, self._monitor, (0.5, 0.5))
                for arm in (QPointF(CROSS_RADIUS, 0), QPointF(0, CROSS_RADIUS)):
                    painter.drawLine(centre - arm, centre + arm)
            elif self.slide:
                painter.drawImage(self._slide_area(self.slide), self._picture)
            font = painter.font()
            # Text keeps clear of every target's place.
            for text, size, down in ((self._caption, 20, 0.36), (self._footer, 13, 0.98)):
                font.setPixelSize(size)
                painter.setFont(font)
                painter.drawText(
                    QRectF(0, down * self.height() - 20, self.width(), 40), Qt.AlignmentFlag.AlignCenter, text
                )
            if self.target and self._from:
                self._draw_target(painter, *(_place(self, self._monitor, share) for share in (self._from, self.target)))
            if self.gaze:
                _draw_dot(painter, _place(self, self._monitor, self.gaze))
        if self._unreported:
            self._unreported = False
            self.drawn.emit(now_ms())

    def _slide_area(self, slide: Slide) -> QRectF:
        left, top, width, height = slide.place
        return QRectF(
            _place(self, self._monitor, (left, top)), _place(self, self._monitor, (left + width, top + height))
        )

    def _draw_target(self, painter: QPainter, start: QPointF, end: QPointF) -> None:
        ease, elapsed_ms = QEasingCurve(QEasingCurve.Type.InOutQuad).valueForProgress, self._animation.currentTime()
        centre = start + (end - start) * ease(elapsed_ms / GLIDE_MS)
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, radius in (("white", 26 - 15 * ease((elapsed_ms - GLIDE_MS) / SHRINK_MS)), ("black", 3)):
            painter.setBrush(QColor(colour))
            painter.drawEllipse(centre, radius, radius)

    def _around(self, share: Share) -> QRect:
        centre = _place(self, self._monitor, share).toPoint()
        return QRect(centre, centre).adjusted(-30, -30, 30, 30)

    def _target_area(self) -> QRect:
        if not (self.target and self._from):
            return QRect()
        gliding = self._animation.currentTime() < 2 * GLIDE_MS
        return self._around(self.target).united(self._around(self._from if gliding else self.target))


class Overlay(QWidget):
    """The gaze dot over other programs. Clicks and keys pass through it."""

    def __init__(self) -> None:
        flags = Qt.WindowType
        super().__init__(
            None, flags.Tool | flags.FramelessWindowHint | flags.WindowStaysOnTopHint | flags.WindowTransparentForInput
        )
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self._monitor, self._centre = QRect(), QPointF()

    def open(self, monitor: QScreen) -> None:
        self._monitor = monitor.geometry()
        self.setGeometry(self._monitor)
        self.show_gaze((0.5, 0.5))
        self.show()

    def show_gaze(self, gaze: Share | None) -> None:
        if gaze:
            self._centre = _place(self, self._monitor, gaze)
            # Without a compositor a translucent window is black, so all but the dot is cut away.
            centre = self._centre.toPoint()
            box = QRect(centre, centre).adjusted(-DOT_RADIUS, -DOT_RADIUS, DOT_RADIUS, DOT_RADIUS)
            self.setMask(QRegion(box, QRegion.RegionType.Ellipse))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _draw_dot(painter, self._centre)
