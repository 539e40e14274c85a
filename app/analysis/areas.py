"""Areas of interest: named rectangles and polygons on a stimulus."""

import unicodedata
from typing import NamedTuple

import numpy as np
import shapely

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


class Area(NamedTuple):
    """An area of interest, in its stimulus's own pixels."""

    stimulus: str
    """The stimulus's name as the user gave it."""
    name: str
    corners_px: Array
    """(corners, 2): a polygon's in order, or two opposite corners of a rectangle."""

    @property
    def key(self) -> tuple[str, str]:
        """What two mentions of one area have in common, however each was typed."""
        return comparable(self.stimulus), comparable(self.name)

    @property
    def outline_px(self) -> Array:
        """The corners in order (corners, 2), with all four of a rectangle's."""
        if len(self.corners_px) > 2:
            return self.corners_px
        (left, top), (right, bottom) = np.sort(self.corners_px, axis=0)
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

    def find_flaw(self) -> str | None:
        """Why the corners make no shape, as the end of a sentence about the area. None if they make one."""
        if not 2 <= len(self.corners_px) <= MAX_CORNERS:
            return f"needs 2 corners for a rectangle, or 3 to {MAX_CORNERS} for a polygon"
        if np.abs(self.corners_px).max() > MAX_COORDINATE_PX:
            return "has a corner that is too far from the image"
        polygon = shapely.polygons(np.round(self.outline_px * EXACT_STEPS_PER_PX))
        if polygon.is_valid:
            return None
        if _has_crossing_edges(polygon):
            return "has edges that cross, so give its corners in order round it"
        if shapely.make_valid(polygon).area == 0:
            return "has no width or no height"
        return None  # Its outline only touches itself, which is how one draws round a hole.

    def is_on(self, stimulus: Stimulus) -> bool:
        """Whether the area belongs to this stimulus, whose name may be given in any case and without its suffix."""
        without_suffix = stimulus.name.rsplit(".", maxsplit=1)[0]
        return comparable(self.stimulus) in (comparable(stimulus.name), comparable(without_suffix))

    def contains(self, points_px: Array) -> Array:
        """Whether each point (n, 2) is inside.

        Left and top edges are inside and right and bottom edges are not, so a point on an edge that two areas share
        is in just one of them.
        """
        return shapely.contains_xy(shapely.polygons(self.outline_px), points_px + EDGE_NUDGE_PX)

    def width_deg(self, pixels_per_degree: Array) -> float:
        """How narrow it looks: the shorter side of the smallest rectangle, at any angle, that holds it."""
        rectangle = shapely.oriented_envelope(shapely.polygons(self.outline_px / pixels_per_degree))
        sides_deg = np.diff(shapely.get_coordinates(rectangle), axis=0)
        return float(np.linalg.norm(sides_deg, axis=1).min())


def comparable(name: str) -> str:
    """A name without what may differ each time it is typed: letter case, outer spaces, and how accents are encoded."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def _has_crossing_edges(polygon: shapely.Polygon) -> bool:
    ring = shapely.get_coordinates(polygon)  # It ends with its first corner again.
    edges = shapely.linestrings(np.stack([ring[:-1], ring[1:]], axis=1))
    edges = edges[shapely.length(edges) > 0]
    crossing_pairs = shapely.STRtree(edges).query(edges, predicate="crosses")
    return crossing_pairs.size > 0
