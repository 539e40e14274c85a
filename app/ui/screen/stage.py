"""The window that covers a whole monitor, for targets, a study's images, and trying the tracker out."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QCloseEvent, QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QScreen

from app.live.state import Prompt
from app.sources.clock import now_ms
from app.study.slide import BACKDROP, CROSS_PLACE, Share, Slide
from app.ui.screen.surface import DOT_RADIUS, Surface, draw_gaze_dot, square_round
from app.ui.screen.target import AnimatedTarget

INK = "#17181a"
CROSS_RADIUS = 14
TEXT_HEIGHT = 40
CAPTION_SIZE_PX = 20
FOOTER_SIZE_PX = 13
CAPTION_DOWN = 0.36
FOOTER_DOWN = 0.98
"""In shares of the height. Text at these two keeps clear of every target."""


class Scene(NamedTuple):
    """Everything that is on the stage, but for the gaze dot."""

    caption: str = ""
    footer: str = ""
    prompt: Prompt | None = None
    slide: Slide | None = None
    takes_clicks: bool = False
    """Whether the pointer shows, so that a click says where the user is looking."""


class Stage(Surface):
    """Draws the scene that it is given, and reports keys and the moment at which each slide appears."""

    dismissed = Signal()
    """By the user, not by `hide`."""
    slide_drawn = Signal(float)
    key_pressed = Signal(float)
    marked = Signal()
    clicked = Signal(float, tuple)
    """The time, and the place in shares of the monitor."""

    def __init__(self) -> None:
        super().__init__(Qt.WindowType.FramelessWindowHint)
        self.setWindowTitle("Gaze Tracker, full screen")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.scene = Scene()
        self.target = AnimatedTarget(self)
        self.gaze: Share | None = None
        self._picture = QImage()
        self._last_drawn_slide: Slide | None = None

    def open_on(self, monitor: QScreen) -> None:
        self.place_on(monitor)
        self.activateWindow()

    def place_on(self, monitor: QScreen) -> None:
        self.setScreen(monitor)
        super().place_on(monitor)
        self.showFullScreen()
        self._prepare_picture()

    def show_scene(self, scene: Scene) -> None:
        """Change what is drawn. A new slide is painted at once."""
        before = self.scene
        self.scene = scene
        if scene.prompt is not before.prompt:
            prompt = scene.prompt or Prompt(None, "")
            self.target.move_to(prompt.target, prompt.glide_ms)
        self.setCursor(Qt.CursorShape.ArrowCursor if scene.takes_clicks else Qt.CursorShape.BlankCursor)
        if scene.slide is not before.slide:
            self.repaint()
            if scene.slide and scene.slide.is_cross:  # The image is made ready while the cross is on show.
                self._prepare_picture()
        elif scene != before:
            self.update()

    def show_gaze(self, gaze: Share | None) -> None:
        """Move the gaze dot, or with None take it away."""
        for place in (self.gaze, gaze):
            if place:
                self.update(square_round(self.to_widget(place), 2 * DOT_RADIUS))
        self.gaze = gaze

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        elif event.isAutoRepeat():
            return
        elif event.key() == Qt.Key.Key_M:
            self.marked.emit()
        else:
            self.key_pressed.emit(now_ms())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.scene.takes_clicks:
            on_monitor = event.position() - self.to_widget((0, 0))
            area = self.monitor_area
            self.clicked.emit(now_ms(), (on_monitor.x() / area.width(), on_monitor.y() / area.height()))
        else:
            self.key_pressed.emit(now_ms())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.dismissed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        slide = self.scene.slide
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(event.rect(), QColor(BACKDROP))
            painter.setPen(QPen(QColor(INK), 3))
            if slide and slide.is_cross:
                self._draw_cross(painter)
            elif slide:
                painter.drawImage(self._area_of(slide), self._picture)
            self._draw_text(painter, self.scene.caption, CAPTION_SIZE_PX, CAPTION_DOWN)
            self._draw_text(painter, self.scene.footer, FOOTER_SIZE_PX, FOOTER_DOWN)
            self.target.draw(painter)
            if self.gaze:
                draw_gaze_dot(painter, self.to_widget(self.gaze))
        if slide and slide is not self._last_drawn_slide:
            self._last_drawn_slide = slide
            self.slide_drawn.emit(now_ms())

    def _prepare_picture(self) -> None:
        """Scale the slide's image to the monitor's own pixels, so that painting it is only a copy."""
        slide = self.scene.slide
        if slide:
            size = (self._area_of(slide).size() * self.devicePixelRatio()).toSize()
            self._picture = QImage(str(slide.picture)).scaled(size, mode=Qt.TransformationMode.SmoothTransformation)

    def _area_of(self, slide: Slide) -> QRectF:
        left, top, width, height = slide.place
        return QRectF(self.to_widget((left, top)), self.to_widget((left + width, top + height)))

    def _draw_cross(self, painter: QPainter) -> None:
        centre = self.to_widget(CROSS_PLACE)
        for arm in (QPointF(CROSS_RADIUS, 0), QPointF(0, CROSS_RADIUS)):
            painter.drawLine(centre - arm, centre + arm)

    def _draw_text(self, painter: QPainter, text: str, size_px: int, down: float) -> None:
        font = painter.font()
        font.setPixelSize(size_px)
        painter.setFont(font)
        line = QRectF(0, down * self.height() - TEXT_HEIGHT / 2, self.width(), TEXT_HEIGHT)
        painter.drawText(line, Qt.AlignmentFlag.AlignCenter, text)
