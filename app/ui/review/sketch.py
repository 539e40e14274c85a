"""An area while it is being drawn with the mouse. Its points are in the stimulus's own pixels."""

from typing import Literal

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

Tool = Literal["rectangle", "polygon"]

SNAP_PX = 8
"""Two positions that are closer than this on the screen count as one, since a hand is not steady."""


class Sketch:
    """The corners that have been placed so far with one tool.

    A rectangle is dragged from corner to corner. A polygon is clicked corner by corner, and is closed by a click on
    its first corner or a second click on its last.
    """

    def __init__(self, tool: Tool) -> None:
        self.corners: list[QPointF] = []
        self.is_finished = False
        self._tool = tool
        self._pointer = QPointF()

    def press(self, position: QPointF, snap_px: float = SNAP_PX) -> None:
        """The mouse's button went down."""
        self._pointer = position
        if not self._is_at_either_end(position, snap_px):
            self.corners.append(position)
        elif len(self.corners) > 2:
            self.is_finished = True

    def move(self, position: QPointF) -> None:
        """The mouse moved."""
        self._pointer = position

    def release(self, position: QPointF, snap_px: float = SNAP_PX) -> None:
        """The mouse's button came up. A click that dragged nowhere makes no rectangle."""
        if self._tool == "rectangle" and self.corners:
            start = self.corners[0]
            self.is_finished = (position - start).manhattanLength() > snap_px
            self.corners = [start, position] if self.is_finished else []

    def outline(self) -> QPolygonF:
        """The shape so far, with a corner at the mouse. It needs a corner to have been placed."""
        if self._tool == "rectangle":
            return QPolygonF(QRectF(self.corners[0], self._pointer))
        return QPolygonF([*self.corners, self._pointer])

    def _is_at_either_end(self, position: QPointF, snap_px: float) -> bool:
        ends = [self.corners[0], self.corners[-1]] if self.corners else []
        return any((position - corner).manhattanLength() < snap_px for corner in ends)
