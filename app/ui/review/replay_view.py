"""A stimulus with its heatmap or scanpaths, on which areas can be drawn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QPolygonF

from app.ui.widgets.pictures import Picture, fit, to_qimage

if TYPE_CHECKING:
    from app.analysis.areas import Area
    from app.analysis.replay import Replay, Scanpath

Tool = Literal["rectangle", "polygon"]
SNAP_PX = 8
GAZE_RADIUS_PX = 7


class ReplayView(Picture):
    drawn = Signal(list)
    """An area's corners, in the image's own pixels."""

    def __init__(self) -> None:
        super().__init__("The stimulus, with gaze and areas")
        self.setMouseTracking(True)
        self.replay: Replay | None = None
        self.areas: Sequence[Area] = ()
        self.message = "Open a recording, or a folder of them."
        self._tool: Tool | None = None
        self._corners: list[QPointF] = []
        self._pointer = QPointF()

    def show_moment(self, time_ms: float, scanpaths: bool) -> None:
        if self.replay:
            self._picture = self.replay.backdrop if scanpaths else self.replay.heatmap(time_ms)
            self._trails, self._scanpaths = self.replay.scanpaths(time_ms), scanpaths
        self.update()

    def use_tool(self, tool: Tool | None) -> None:
        self._tool, self._corners = tool, []
        self.setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.ArrowCursor)
        self.update()

    def to_widget(self, x_px: float, y_px: float) -> QPointF:
        view, scale = self._placement()
        return view.topLeft() + QPointF(x_px, y_px) * scale

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._tool and self.replay and event.button() == Qt.MouseButton.LeftButton:
            self._pointer = event.position()
            ends = self._corners[:1] + self._corners[-1:]
            if not any((self._pointer - corner).manhattanLength() < SNAP_PX for corner in ends):
                self._corners.append(self._pointer)
            elif len(self._corners) > 2:  # On the first corner, or a double click.
                self._finish()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._corners:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._tool == "rectangle" and self._corners:
            self._corners = [self._corners[0], event.position()]
            if (self._corners[1] - self._corners[0]).manhattanLength() > SNAP_PX:
                self._finish()
            self._corners = []

    def draw(self, painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area, QColor(128, 128, 128, 30))
        if self.replay is None:
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.message)
            return
        painter.drawImage(self._placement()[0], to_qimage(self._picture))
        for trail in self._trails:
            self._draw_trail(painter, self.replay, trail)
        for each in self.areas:
            self._draw_area(painter, QPolygonF([self.to_widget(*corner) for corner in each.outline_px]), each.name)
        if self._corners:
            corners = [*self._corners, self._pointer]
            self._draw_area(painter, QPolygonF(QRectF(*corners[:2]) if self._tool == "rectangle" else corners), "")

    def _placement(self) -> tuple[QRectF, float]:
        assert self.replay
        view = fit(self.replay.stimulus.width_px, self.replay.stimulus.height_px, QRectF(self.rect()))
        return view, view.width() / self.replay.stimulus.width_px

    def _finish(self) -> None:
        (view, scale), corners, self._corners = self._placement(), self._corners, []
        self.drawn.emit([((corner - view.topLeft()) / scale).toTuple() for corner in corners])

    def _draw_trail(self, painter: QPainter, replay: Replay, trail: Scanpath) -> None:
        colour, (view, scale) = QColor(trail.colour), self._placement()
        if self._scanpaths:
            centres = [view.topLeft() + QPointF(x, y) * scale for x, y in trail.centres_px.tolist()]
            painter.setPen(QPen(colour, 1.5))
            painter.drawPolyline(QPolygonF(centres))
            painter.setPen(QPen(QColor("white"), 1))
            painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 140))
            for centre, radius_px in zip(centres, trail.radii_px, strict=True):
                painter.drawEllipse(centre, *[radius_px * scale] * 2)
        if trail.gaze_px is not None:
            painter.setPen(QPen(QColor("white"), 2))
            painter.setBrush(colour)
            painter.drawEllipse(self.to_widget(*trail.gaze_px), GAZE_RADIUS_PX, GAZE_RADIUS_PX)

    def _draw_area(self, painter: QPainter, outline: QPolygonF, name: str) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for colour, width in (("black", 3.5), ("white", 1.5)):
            painter.setPen(QPen(QColor(colour), width))
            painter.drawPolygon(outline)
        if name:
            tag = QRectF(outline.boundingRect().topLeft(), painter.fontMetrics().size(0, f" {name} ").toSizeF())
            painter.fillRect(tag, QColor(0, 0, 0, 170))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, name)
