"""An area while the mouse moves or resizes it. Points are in the stimulus's own pixels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from app.analysis.areas import Area
from models.geometry import Array


class Grip(NamedTuple):
    """Where an area was taken hold of."""

    row: int
    area: Area
    """As it stood."""
    start_px: Array
    shape: int | None = None
    """With `corner`, the corner of its outlines that is held. With None, the whole area is."""
    corner: int = 0

    def dragged_to(self, point_px: Array) -> Area:
        """The area once the mouse is at a point. A rectangle stays one, with its opposite corner in place."""
        step_px = point_px - self.start_px
        if self.shape is None:
            return replace(self.area, shapes_px=[corners_px + step_px for corners_px in self.area.shapes_px])
        corners_px = self.area.outlines_px[self.shape].astype(float)
        corners_px[self.corner] += step_px
        if len(self.area.shapes_px[self.shape]) == 2:
            corners_px = np.sort(corners_px[[self.corner, (self.corner + 2) % 4]], axis=0)
        shapes_px = list(self.area.shapes_px)
        shapes_px[self.shape] = corners_px
        return replace(self.area, shapes_px=shapes_px)


def take_hold(areas: Sequence[Area], selected: Sequence[int], point_px: Array, reach_px: float) -> Grip | None:
    """A selected area's corner within reach, or else the smallest area at a point, so a nested one can be had."""
    for row in selected:
        for shape, outline_px in enumerate(areas[row].outlines_px):
            distances_px = np.abs(outline_px - point_px).max(axis=1)
            if distances_px.min() <= reach_px:
                return Grip(row, areas[row], point_px, shape, int(distances_px.argmin()))
    rows = [row for row, area in enumerate(areas) if area.contains(point_px[None])[0]]
    if not rows:
        return None
    smallest = min(rows, key=lambda row: np.ptp(np.concatenate(areas[row].shapes_px), axis=0).prod())
    return Grip(smallest, areas[smallest], point_px)
