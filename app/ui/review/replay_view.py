"""A stimulus with its heatmap or scanpaths, on which areas can be drawn."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QPolygonF, QTransform

from app.ui.review.sketch import Sketch, Tool
from app.ui.widgets.pictures import Picture, fit, to_qimage

if TYPE_CHECKING:
    from app.analysis.areas import Area
    from app.analysis.replay import Replay, Scanpath
    from models.geometry import Array, Image

EMPTY_MESSAGE = "Open a recording, or a folder of them."
BACKGROUND = QColor(128, 128, 128, 30)
NAME_TAG = QColor(0, 0, 0, 170)
FIXATION_ALPHA = 140
GAZE_RADIUS_PX = 7
OUTLINE_PENS = QPen(QColor("black"), 3.5), QPen(QColor("white"), 1.5)
"""One over the other, so that an outline shows on any picture."""


class ReplayView(Picture):
    """Draws one moment of a replay with the stimulus's areas, and lets the user sketch another area."""

    drawn = Signal(list)
    """A new area's corners as (x, y), in the stimulus's own pixels."""

    def __init__(self) -> None:
        super().__init__("The stimulus, with gaze and areas")
        self.setMouseTracking(True)
        self.replay: Replay | None = None
        self._picture: Image | None = None
        self._scanpaths: Sequence[Scanpath] = ()
        self._shows_fixations = False
        self._areas: Sequence[Area] = ()
        self._sketch: Sketch | None = None

    def show_moment(self, replay: Replay | None, time_ms: float, as_scanpaths: bool) -> None:
        """Show the gaze up to a moment, as a heatmap or as scanpaths. With no replay, ask for a recording."""
        self.replay = replay
        self._shows_fixations = as_scanpaths
        if replay:
            self._picture = replay.backdrop if as_scanpaths else replay.heatmap(time_ms)
            self._scanpaths = replay.scanpaths(time_ms)
        self.update()

    def show_areas(self, areas: Sequence[Area]) -> None:
        """Outline and name these areas."""
        self._areas = areas
        self.update()

    def use_tool(self, tool: Tool | None) -> None:
        """Start a new sketch with this tool, or with None stop sketching."""
        self._sketch = Sketch(tool) if tool else None
        self.setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.ArrowCursor)
        self.update()

    def stimulus_to_widget(self) -> QTransform:
        """From the stimulus's pixels to the widget's, in which the stimulus is as large as fits."""
        assert self.replay, "Only a stimulus that is shown has a place."
        stimulus = self.replay.stimulus
        place = fit(stimulus.width_px, stimulus.height_px, QRectF(self.rect()))
        scale = place.width() / stimulus.width_px
        return QTransform().translate(place.left(), place.top()).scale(scale, scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Place a corner, or close a polygon."""
        if self._sketch and event.button() == Qt.MouseButton.LeftButton:
            self._sketch.press(event.position())
            self._emit_if_finished(self._sketch)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Stretch the sketch to the mouse."""
        if self._sketch and self._sketch.corners:
            self._sketch.move(event.position())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Finish a rectangle."""
        if self._sketch:
            self._sketch.release(event.position())
            self._emit_if_finished(self._sketch)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        """Paint the stimulus, then the gaze, then the areas."""
        painter.fillRect(area, BACKGROUND)
        if self.replay is None or self._picture is None:
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, EMPTY_MESSAGE)
            return
        stimulus = self.replay.stimulus
        place = fit(stimulus.width_px, stimulus.height_px, area)
        painter.drawImage(place, to_qimage(self._picture))

        to_widget = self.stimulus_to_widget()
        painter.save()
        painter.setClipRect(place)
        for scanpath in self._scanpaths:
            if self._shows_fixations:
                _draw_fixations(painter, scanpath, to_widget)
            _draw_gaze(painter, scanpath, to_widget)
        painter.restore()
        for each in self._areas:
            for outline_px in each.outlines_px:
                _draw_shape(painter, outline_px, each.name, to_widget)
        if self._sketch and self._sketch.corners:
            _draw_outline(painter, self._sketch.outline())

    def _emit_if_finished(self, sketch: Sketch) -> None:
        if sketch.is_finished:
            self.use_tool(None)
            to_stimulus, _ = self.stimulus_to_widget().inverted()
            self.drawn.emit([to_stimulus.map(corner).toTuple() for corner in sketch.corners])


def _draw_fixations(painter: QPainter, scanpath: Scanpath, to_widget: QTransform) -> None:
    colour = QColor(scanpath.colour)
    centres = [to_widget.map(QPointF(x, y)) for x, y in scanpath.centres_px.tolist()]
    painter.setPen(QPen(colour, 1.5))
    painter.drawPolyline(QPolygonF(centres))

    colour.setAlpha(FIXATION_ALPHA)
    painter.setPen(QPen(QColor("white"), 1))
    painter.setBrush(colour)
    scale = to_widget.m11()
    for centre, radius in zip(centres, scanpath.radii_px * scale, strict=True):
        painter.drawEllipse(centre, radius, radius)


def _draw_gaze(painter: QPainter, scanpath: Scanpath, to_widget: QTransform) -> None:
    if scanpath.gaze_px is not None:
        painter.setPen(QPen(QColor("white"), 2))
        painter.setBrush(QColor(scanpath.colour))
        painter.drawEllipse(to_widget.map(QPointF(*scanpath.gaze_px)), GAZE_RADIUS_PX, GAZE_RADIUS_PX)


def _draw_shape(painter: QPainter, outline_px: Array, name: str, to_widget: QTransform) -> None:
    outline = QPolygonF([to_widget.map(QPointF(x, y)) for x, y in outline_px.tolist()])
    _draw_outline(painter, outline)
    tag_size = painter.fontMetrics().size(0, f" {name} ").toSizeF()
    tag = QRectF(outline.boundingRect().topLeft(), tag_size)
    painter.fillRect(tag, NAME_TAG)
    painter.setPen(QColor("white"))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, name)


def _draw_outline(painter: QPainter, outline: QPolygonF) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in OUTLINE_PENS:
        painter.setPen(pen)
        painter.drawPolygon(outline)
