"""A replay on which areas are drawn, chosen, moved and resized with the mouse."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from app.ui.review.painting import paint_areas, paint_outline, to_polygon
from app.ui.review.replay_view import ZOOM_STEP, ReplayView
from app.ui.review.sketch import SNAP_PX, Sketch, Tool
from app.ui.theme import ACCENT

if TYPE_CHECKING:
    from app.analysis.areas import Area
    from app.ui.review.grip import Grip
    from models.geometry import Array

HANDLE_RADIUS = 4
MIN_DRAG_PX = 3
"""A click that moves less only chooses an area."""
KEY_STEP_PX = 10
ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}
ZOOM_KEYS = {Qt.Key.Key_Plus: ZOOM_STEP, Qt.Key.Key_Equal: ZOOM_STEP, Qt.Key.Key_Minus: 1 / ZOOM_STEP, Qt.Key.Key_0: 0}


class AreaView(ReplayView):
    """An area is known by its row. Dragging anywhere else, or with another button, pans."""

    sketched = Signal(list)
    """A new area's corners as (x, y), in the stimulus's own pixels."""
    reshaped = Signal(int, object)
    """An area, and the new corners of its shapes."""
    chosen = Signal(list)
    """The area that was clicked, or none."""
    delete_asked = Signal()
    tool_dropped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._areas: Sequence[Area] = ()
        self._selected: Sequence[int] = ()
        self._sketch: Sketch | None = None
        self._grip: Grip | None = None
        self._dragged: Area | None = None
        self._pressed_at = QPointF()
        self._pointer = QPointF()
        self._is_panning = False

    def show_areas(self, areas: Sequence[Area]) -> None:
        """Outline and name these areas."""
        self._areas = areas
        self._grip = None
        self._dragged = None
        self.select(self._selected)

    def select(self, rows: Sequence[int]) -> None:
        """Give these areas handles at their corners."""
        self._selected = [row for row in rows if row < len(self._areas)]
        self.update()

    def use_tool(self, tool: Tool | None) -> None:
        """Start a new sketch with this tool, or with None stop sketching."""
        self._sketch = Sketch(tool) if tool else None
        self.setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.ArrowCursor)
        if tool:
            self.setFocus()
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Place a corner, take hold of an area, or start to pan."""
        if self.replay is None:
            return
        self._pointer = event.position()
        if not (self._sketch and self._sketch.corners):
            self._pressed_at = event.position()
        if event.button() != Qt.MouseButton.LeftButton:
            self._is_panning = True
        elif self._sketch:
            self._sketch.press(self._to_stimulus(event.position()), self._snap_px)
            self._emit_if_finished(self._sketch)
        else:
            self._grip = self._grip_at(event.position())
            self._is_panning = self._grip is None
            self.chosen.emit([self._grip.row] if self._grip else [])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._is_panning:
            self.pan_by(position - self._pointer)
        elif self._sketch:
            self._sketch.move(self._to_stimulus(position))
        elif self._grip:
            self._drag_to(position)
        elif self.replay:
            self._pressed_at = position
            self._show_what_can_be_held(self._grip_at(position))
            return
        self._pointer = position
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Finish a rectangle or a drag."""
        if self._is_panning:
            self._is_panning = False
        elif self._sketch:
            self._sketch.release(self._to_stimulus(event.position()), self._snap_px)
            self._emit_if_finished(self._sketch)
        elif self._grip:
            self._drag_to(event.position())
            row = self._grip.row
            dragged = self._dragged
            self._grip = None
            self._dragged = None
            if dragged:
                self.reshaped.emit(row, dragged.shapes_px)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move the chosen area, or else pan. Plus, minus and 0 zoom."""
        key = Qt.Key(event.key())
        if key in ARROWS and len(self._selected) == 1:
            (row,) = self._selected
            step_px = ARROWS[key] * max(KEY_STEP_PX / 2 / self.stimulus_to_widget().m11(), 1)
            self.reshaped.emit(row, [each + step_px.toTuple() for each in self._standing(self._time_ms)[row].shapes_px])
        elif key in ARROWS and self.replay:
            self.pan_by(ARROWS[key] * -4 * KEY_STEP_PX)
        elif key in ZOOM_KEYS:
            self.zoom_by(ZOOM_KEYS[key])
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self._selected:
            self.delete_asked.emit()
        elif key == Qt.Key.Key_Escape and self._sketch:
            self.tool_dropped.emit()
        else:
            super().keyPressEvent(event)

    def draw_over(self, painter: QPainter, panel: QRectF, time_ms: float) -> None:
        """Paint the areas, their handles, and any sketch."""
        to_widget = self.stimulus_to_widget(panel)
        areas = self._standing(time_ms)
        if self._grip and self._dragged:
            areas[self._grip.row] = self._dragged
        paint_areas(painter, areas, to_widget, panel.top())

        painter.setPen(QPen(QColor("black"), 1))
        painter.setBrush(QColor("white"))
        for row in self._selected:
            for outline_px in areas[row].outlines_px:
                for corner in to_polygon(outline_px, to_widget).toList():
                    painter.drawEllipse(corner, HANDLE_RADIUS, HANDLE_RADIUS)
        if self._sketch and self._sketch.corners:
            paint_outline(painter, to_widget.map(self._sketch.outline()), QColor(ACCENT))

    @property
    def _snap_px(self) -> float:
        """In the stimulus's pixels."""
        return SNAP_PX / self.stimulus_to_widget().m11()

    def _standing(self, time_ms: float) -> list[Area]:
        return [area.at(time_ms) for area in self._areas]

    def _to_stimulus(self, position: QPointF) -> QPointF:
        """A drag stays in the panel that it began in."""
        to_stimulus, _ = self.stimulus_to_widget(self.panel_at(self._pressed_at)).inverted()
        return to_stimulus.map(position)

    def _point_px(self, position: QPointF) -> Array:
        import numpy as np  # Too slow to import as the window opens.

        return np.array(self._to_stimulus(position).toTuple())

    def _grip_at(self, position: QPointF) -> Grip | None:
        from app.ui.review.grip import take_hold  # Too slow to import as the window opens.

        return take_hold(self._standing(self._time_ms), self._selected, self._point_px(position), self._snap_px)

    def _drag_to(self, position: QPointF) -> None:
        if self._grip and (self._dragged or (position - self._pressed_at).manhattanLength() >= MIN_DRAG_PX):
            self._dragged = self._grip.dragged_to(self._point_px(position))

    def _show_what_can_be_held(self, grip: Grip | None) -> None:
        if grip is None:
            self.setCursor(Qt.CursorShape.ArrowCursor)
        else:
            self.setCursor(Qt.CursorShape.SizeAllCursor if grip.shape is None else Qt.CursorShape.CrossCursor)

    def _emit_if_finished(self, sketch: Sketch) -> None:
        if sketch.is_finished:
            self.use_tool(None)
            self.sketched.emit([corner.toTuple() for corner in sketch.corners])
