"""The window that covers a whole monitor, for targets, a study's trials, and trying the tracker out."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QColor,
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QScreen,
    QWheelEvent,
)

from app.live.state import Prompt
from app.sources.clock import now_ms
from app.study.screen_parts import BACKDROP, Share
from app.ui.screen.foreground import cover_monitor, take_keyboard, uncover_monitor
from app.ui.screen.surface import DOT_RADIUS, INK, Surface, draw_gaze_dot, square_round
from app.ui.screen.target import AnimatedTarget
from app.ui.screen.views.view import View

FLAGS = Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint | Qt.WindowType.NoDropShadowWindowHint
TEXT_HEIGHT = 40
CAPTION_SIZE_PX = 20
FOOTER_SIZE_PX = 13
CAPTION_DOWN = 0.36
FOOTER_DOWN = 0.98
"""In shares of the height. Text at these two keeps clear of every target."""
MODIFIER_KEYS = {Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_AltGr, Qt.Key.Key_Meta}


class Scene(NamedTuple):
    """Everything that is on the stage, but for the gaze dot."""

    caption: str = ""
    footer: str = ""
    prompt: Prompt | None = None
    view: View | None = None
    takes_clicks: bool = False
    """Whether a click says where the user is looking."""


class Stage(Surface):
    """Draws the scene that it is given, and reports what is done on it and the moment at which each view appears."""

    dismissed = Signal()
    """By the user, not by `hide`."""
    view_drawn = Signal(float)
    key_pressed = Signal(float, str, bool)
    """The time, the key's name as a design has it, and whether it is only being held down."""
    pressed = Signal(float, QPointF)
    scrolled = Signal(float)
    """Down the page is positive."""
    clicked = Signal(float, tuple)
    """The time, and the place in shares of the monitor, in a scene that `takes_clicks`."""

    def __init__(self) -> None:
        super().__init__(FLAGS)
        self.setWindowTitle("Gaze Tracker, full screen")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.scene = Scene()
        self.target = AnimatedTarget(self)
        self.gaze: Share | None = None
        self._painted_view: View | None = None
        self._reported_view: View | None = None

    def open_on(self, monitor: QScreen) -> None:
        self.place_on(monitor)
        take_keyboard(self)

    def place_on(self, monitor: QScreen) -> None:
        self.setScreen(monitor)
        super().place_on(monitor)
        cover_monitor(self)

    def show_scene(self, scene: Scene) -> None:
        """Change what is drawn. A new view is painted at once."""
        before = self.scene
        self.scene = scene
        if scene.prompt is not before.prompt:
            prompt = scene.prompt or Prompt(None, "")
            self.target.move_to(prompt.target, prompt.glide_ms)
        shows_pointer = scene.takes_clicks or (scene.view is not None and scene.view.shows_pointer)
        self.setCursor(Qt.CursorShape.ArrowCursor if shows_pointer else Qt.CursorShape.BlankCursor)
        if scene.view is not before.view:
            self.repaint()
            self._report_view()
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
        elif event.key() not in MODIFIER_KEYS:
            name = QKeySequence(event.key()).toString().lower()
            self.key_pressed.emit(now_ms(), "enter" if name == "return" else name, event.isAutoRepeat())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.scene.takes_clicks:
            self.clicked.emit(now_ms(), self.to_share(event.position()))
        else:
            self.pressed.emit(now_ms(), event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its second click is not an answer to the next question."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A notch of a wheel is 120 in Qt's units, and scrolls about as far as in a browser."""
        self.scrolled.emit(-event.angleDelta().y())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.dismissed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        uncover_monitor()

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self.scene.view
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(BACKDROP))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if view:
                view.draw(painter)
            self._draw_text(painter, self.scene.caption, CAPTION_SIZE_PX, CAPTION_DOWN)
            self._draw_text(painter, self.scene.footer, FOOTER_SIZE_PX, FOOTER_DOWN)
            self.target.draw(painter)
            if self.gaze:
                draw_gaze_dot(painter, self.to_widget(self.gaze))
        if view is not self._painted_view:
            self._painted_view = view
            QTimer.singleShot(0, self, self._report_view)  # By then the system has been handed the pixels.

    def _report_view(self) -> None:
        view = self.scene.view
        if view is self._painted_view and view is not self._reported_view:
            self._reported_view = view
            if view:
                self.view_drawn.emit(now_ms())

    def _draw_text(self, painter: QPainter, text: str, size_px: int, down: float) -> None:
        if not text:
            return
        font = painter.font()
        font.setPixelSize(size_px)
        painter.setFont(font)
        painter.setPen(QColor(INK))
        line = QRectF(0, down * self.height() - TEXT_HEIGHT / 2, self.width(), TEXT_HEIGHT)
        painter.drawText(line, Qt.AlignmentFlag.AlignCenter, text)
