"""Areas of interest: named rectangles and polygons on a stimulus."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely

from app.storage.names import comparable
from app.study.stimulus import Stimulus
from models.geometry import Array

MAX_CORNERS = 1000
MAX_COORDINATE_PX = 1e12
"""Far beyond any image, and far below where shapely's arithmetic overflows and raises."""
EXACT_STEPS_PER_PX = 1000
"""A shape is checked in whole thousandths of a pixel, in which corners that were typed in line are exactly in line."""
EDGE_NUDGE_PX = 1e-6, 1e-10
"""Points are tested this far right and down, which takes those on an edge off it.

The nudge is almost level, so that it cannot run along a slanted edge.
"""


@dataclass(frozen=True, eq=False)
class Area:
    """An area of interest, in its stimulus's own pixels."""

    stimulus: str
    """The stimulus's name as the user gave it."""
    name: str
    shapes_px: list[Array]
    """The corners (corners, 2) of each of its shapes: a polygon's in order, or two opposite corners of a rectangle."""
    image_copy: str = ""
    """The file in `stimuli/` that it was drawn on, which holds it to that picture. A typed area goes by name alone."""
    source: Path | None = None
    """The areas file that it was read from."""
    were_shapes_guessed: bool = False
    """Whether that file does not say where each of its several shapes ends."""

    @property
    def key(self) -> tuple[str, str, str]:
        """What two mentions of one area in a file have in common, however each was typed."""
        return comparable(self.stimulus), comparable(self.name), self.image_copy

    @property
    def outlines_px(self) -> list[Array]:
        """The corners in order (corners, 2) of each shape, with all four of a rectangle's."""
        return [outline(corners_px) for corners_px in self.shapes_px]

    def scaled(self, factors: Array) -> Area:
        """The same area on an image that is `factors` (2,) times as wide and as high."""
        return replace(self, shapes_px=[corners_px * factors for corners_px in self.shapes_px])

    def find_flaw(self) -> str | None:
        """Why some corners make no shape, as the end of a sentence about the area. None if they all make one."""
        return next(filter(None, map(find_flaw, self.shapes_px)), None)

    def contains(self, points_px: Array) -> Array:
        """Whether each point (n, 2) is inside.

        Left and top edges are inside and right and bottom edges are not, so a point on an edge that two areas share
        is in just one of them.
        """
        nudged_px = points_px + EDGE_NUDGE_PX
        return np.any([shapely.contains_xy(polygon, nudged_px) for polygon in self._polygons], axis=0)

    def share_on(self, stimulus: Stimulus) -> float:
        """How much of it lies within the image's edges, from 0 to 1."""
        corners_px = np.concatenate(self.shapes_px)
        if ((corners_px >= 0) & (corners_px <= stimulus.size_px)).all():  # As nearly always, and far quicker to tell.
            return 1.0
        return float(shapely.area(self._parts_on(stimulus)).sum() / self._whole.area)

    def width_deg(self, stimulus: Stimulus, pixels_per_degree: Array) -> float:
        """How narrow its narrowest part on the image looks, or 0 if no part is on it.

        A part's width is the shorter side of the smallest rectangle, at any angle, that holds it.
        """
        parts_deg = shapely.transform(self._parts_on(stimulus), lambda corners_px: corners_px / pixels_per_degree)
        widths_deg = []
        for rectangle in shapely.oriented_envelope(parts_deg):
            sides_deg = np.diff(shapely.get_coordinates(rectangle), axis=0)
            widths_deg.append(float(np.linalg.norm(sides_deg, axis=1).min()))
        return min(widths_deg, default=0.0)

    @cached_property
    def _polygons(self) -> list[shapely.Polygon]:
        return [shapely.polygons(outline_px) for outline_px in self.outlines_px]

    @cached_property
    def _whole(self) -> shapely.Geometry:
        return shapely.union_all(shapely.make_valid(self._polygons))

    @cached_property
    def _parts_by_stimulus(self) -> dict[Stimulus, Array]:
        """They are asked for again for every participant."""
        return {}

    def _parts_on(self, stimulus: Stimulus) -> Array:
        if stimulus not in self._parts_by_stimulus:
            image = shapely.box(0, 0, stimulus.width_px, stimulus.height_px)
            parts = shapely.get_parts(self._whole.intersection(image))
            self._parts_by_stimulus[stimulus] = parts[shapely.area(parts) > 0]
        return self._parts_by_stimulus[stimulus]


def outline(corners_px: Array) -> Array:
    """A shape's corners in order (corners, 2), with all four of a rectangle's."""
    if len(corners_px) > 2:
        return corners_px
    (left, top), (right, bottom) = np.sort(corners_px, axis=0)
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def find_flaw(corners_px: Array) -> str | None:
    """Why the corners make no shape, as the end of a sentence about their area. None if they make one."""
    if not 2 <= len(corners_px) <= MAX_CORNERS:
        return f"needs 2 corners for a rectangle, or 3 to {MAX_CORNERS} for a polygon"
    if np.abs(corners_px).max() > MAX_COORDINATE_PX:
        return "has a corner that is too far from the image"
    polygon = shapely.polygons(np.round(outline(corners_px) * EXACT_STEPS_PER_PX))
    if polygon.is_valid:
        return None
    if _has_crossing_edges(polygon):
        return "has edges that cross, so give its corners in order round it, or give each shape a shape_number"
    if shapely.make_valid(polygon).area == 0:
        return "has no width or no height"
    return None  # Its outline only touches itself, which is how one draws round a hole.


def _has_crossing_edges(polygon: shapely.Polygon) -> bool:
    ring = shapely.get_coordinates(polygon)  # It ends with its first corner again.
    edges = shapely.linestrings(np.stack([ring[:-1], ring[1:]], axis=1))
    edges = edges[shapely.length(edges) > 0]
    crossing_pairs = shapely.STRtree(edges).query(edges, predicate="crosses")
    return crossing_pairs.size > 0
