"""Areas of interest: named rectangles and polygons on a stimulus."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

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
PIXEL_SHAPE_DECIMALS = 4
EDGE_NUDGE_PX = 1e-6, 1e-10
"""Points are tested this far right and down, which takes those on an edge off it.

The nudge is almost level, so that it cannot run along a slanted edge.
"""


class KeyFrame(NamedTuple):
    """Where a moving area is at one time from the onset."""

    time_ms: float
    shapes_px: list[Array]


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
    group: str = ""
    key_frames: tuple[KeyFrame, ...] = ()
    """In order of time, and the first has `shapes_px`. Between two, each corner moves in a straight line."""

    @property
    def key(self) -> tuple[str, str, str]:
        """What two mentions of one area in a file have in common, however each was typed."""
        return comparable(self.stimulus), comparable(self.name), self.image_copy

    @cached_property
    def geometry(self) -> Hashable:
        """It is equal for two areas that have the same corners at the same times."""
        places = self.key_frames or [KeyFrame(0, self.shapes_px)]
        return tuple(
            (time_ms, *corners_px.ravel().tolist()) for time_ms, shapes_px in places for corners_px in shapes_px
        )

    @property
    def outlines_px(self) -> list[Array]:
        """The corners in order (corners, 2) of each shape, with all four of a rectangle's."""
        return [outline(corners_px) for corners_px in self.shapes_px]

    @property
    def moves(self) -> bool:
        """Whether it has more than one place."""
        return len(self.key_frames) > 1

    def at(self, time_ms: float) -> Area:
        """The area standing still where it is at one time. It rests before its first key frame and after its last."""
        if not self.moves:
            return self
        shapes_px = [corners_px[0] for corners_px in self._shapes_at(np.array([time_ms]))]
        return replace(self, shapes_px=shapes_px, key_frames=())

    def with_key_frames(self, key_frames: Iterable[KeyFrame]) -> Area:
        """The area with these places, in any order."""
        in_order = tuple(sorted(key_frames, key=lambda each: each.time_ms))
        return replace(self, shapes_px=in_order[0].shapes_px, key_frames=in_order)

    def scaled(self, factors: Array) -> Area:
        """The same area on an image that is `factors` (2,) times as wide and as high."""

        def scale(shapes_px: list[Array]) -> list[Array]:
            return [corners_px * factors for corners_px in shapes_px]

        key_frames = tuple(KeyFrame(each.time_ms, scale(each.shapes_px)) for each in self.key_frames)
        return replace(self, shapes_px=scale(self.shapes_px), key_frames=key_frames)

    def find_flaw(self) -> str | None:
        """Why some corners make no shape, as the end of a sentence about the area. None if they all make one."""
        places_px = [each.shapes_px for each in self.key_frames] or [self.shapes_px]
        if len({tuple(map(len, shapes_px)) for shapes_px in places_px}) > 1:
            return "needs as many shapes and corners in one key frame as in another"
        return next(filter(None, map(find_flaw, chain.from_iterable(places_px))), None)

    def contains(self, points_px: Array, times_ms: Array | None = None) -> Array:
        """Whether each point (n, 2) is inside. An area that moves is taken where it is at their `times_ms` (n,).

        Left and top edges are inside and right and bottom edges are not, so a point on an edge that two areas share
        is in just one of them.
        """
        x_px = points_px[:, 0] + EDGE_NUDGE_PX[0]
        y_px = points_px[:, 1] + EDGE_NUDGE_PX[1]
        is_inside = np.zeros(len(points_px), bool)
        shapes_px = self._shapes_at(times_ms) if self.moves and times_ms is not None else self.shapes_px
        for number, corners_px in enumerate(shapes_px):
            if corners_px.shape[-2] == 2:  # A rectangle, which is far quicker to test.
                left_px, top_px = corners_px.min(axis=-2).T
                right_px, bottom_px = corners_px.max(axis=-2).T
                is_inside |= (x_px > left_px) & (x_px < right_px) & (y_px > top_px) & (y_px < bottom_px)
            else:
                polygons = shapely.polygons(corners_px) if corners_px.ndim == 3 else self._polygons[number]
                is_inside |= shapely.contains_xy(polygons, x_px, y_px)
        return is_inside

    def share_on(self, stimulus: Stimulus) -> float:
        """How much of it lies within the image's edges, from 0 to 1. One that moves may come and go."""
        if self.moves:
            return max(place.share_on(stimulus) for place in self._places)
        corners_px = np.concatenate(self.shapes_px)
        if ((corners_px >= 0) & (corners_px <= stimulus.size_px)).all():  # As nearly always, and far quicker to tell.
            return 1.0
        return float(shapely.area(self._parts_on(stimulus)).sum() / self._whole.area)

    def width_deg(self, stimulus: Stimulus, pixels_per_degree: Array) -> float:
        """How narrow its narrowest part on the image looks, or 0 if no part is on it. One that moves has its mean.

        A part's width is the shorter side of the smallest rectangle, at any angle, that holds it.
        """
        across, down = pixels_per_degree.tolist()
        key = stimulus, round(across / down, PIXEL_SHAPE_DECIMALS)
        if key not in self._widths_px:
            widths_px = [place._width_px(*key) for place in self._places]
            self._widths_px[key] = fmean([width_px for width_px in widths_px if width_px] or [0])
        return self._widths_px[key] / across

    def _width_px(self, stimulus: Stimulus, stretch_down: float) -> float:
        parts = shapely.transform(self._parts_on(stimulus), lambda corners_px: corners_px * (1, stretch_down))
        widths_px = []
        for rectangle in shapely.oriented_envelope(parts):
            sides_px = np.diff(shapely.get_coordinates(rectangle), axis=0)
            widths_px.append(float(np.linalg.norm(sides_px, axis=1).min()))
        return min(widths_px, default=0.0)

    def _shapes_at(self, times_ms: Array) -> list[Array]:
        """The corners (times, corners, 2) of each shape."""
        key_times_ms = [each.time_ms for each in self.key_frames]
        positions = np.interp(times_ms, key_times_ms, np.arange(len(key_times_ms)))
        earlier = np.minimum(positions.astype(int), len(key_times_ms) - 2)
        progress = (positions - earlier)[:, None, None]
        return [(1 - progress) * path_px[earlier] + progress * path_px[earlier + 1] for path_px in self._paths_px]

    @cached_property
    def _paths_px(self) -> list[Array]:
        """The corners (key frames, corners, 2) of each shape. A rectangle's are sorted, so that it never folds."""
        paths_px = map(np.array, zip(*(each.shapes_px for each in self.key_frames), strict=True))
        return [np.sort(path_px, axis=1) if path_px.shape[1] == 2 else path_px for path_px in paths_px]

    @cached_property
    def _places(self) -> list[Area]:
        return [self.at(each.time_ms) for each in self.key_frames] or [self]

    @cached_property
    def _polygons(self) -> list[shapely.Polygon]:
        return [shapely.polygons(outline_px) for outline_px in self.outlines_px]

    @cached_property
    def _whole(self) -> shapely.Geometry:
        return shapely.union_all(shapely.make_valid(self._polygons))

    @cached_property
    def _widths_px(self) -> dict[tuple[Stimulus, float], float]:
        """They are asked for again for every participant."""
        return {}

    def _parts_on(self, stimulus: Stimulus) -> Array:
        image = shapely.box(0, 0, stimulus.width_px, stimulus.height_px)
        parts = shapely.get_parts(self._whole.intersection(image))
        return parts[shapely.area(parts) > 0]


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
