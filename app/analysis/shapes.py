"""Tells several shapes from one polygon, where a typed areas file lists them all under one name."""

import numpy as np
import shapely

from app.analysis.areas import MAX_CORNERS, find_flaw, outline
from models.geometry import Array


def guess_shapes(corners_px: Array, rows: Array) -> list[Array]:
    """The corners (corners, 2) of one area, split into shapes. `rows` (corners,) are their places in the file."""
    if len(corners_px) > MAX_CORNERS:
        return [corners_px]
    runs = np.split(corners_px, np.flatnonzero(np.diff(rows) > 1) + 1)
    if not _are_shapes(runs):  # The rows of several areas are mixed, as after sorting them.
        runs = [corners_px]
    return [shape_px for run_px in runs for shape_px in _split_run(run_px)]


def _split_run(corners_px: Array) -> list[Array]:
    """Consecutive rows are one polygon, unless they follow a pattern that a polygon's corners hardly ever do."""
    if len(corners_px) <= 3:
        return [corners_px]
    for split in (_as_diagonals, _as_closed_outlines, _as_four_cornered_rectangles):
        shapes_px = split(corners_px)
        if len(shapes_px) > 1:
            return shapes_px
    return [corners_px]


def _as_diagonals(corners_px: Array) -> list[Array]:
    """Pairs that all slant the same way, as from top left to bottom right. A polygon's edges have to turn back."""
    if len(corners_px) % 2:
        return []
    pairs_px = corners_px.reshape(-1, 2, 2)
    directions = np.sign(pairs_px[:, 1] - pairs_px[:, 0])
    return list(pairs_px) if directions.all() and (directions == directions[0]).all() else []


def _as_closed_outlines(corners_px: Array) -> list[Array]:
    """Outlines that each end with their first corner again. One within another is a hole, and not a second shape."""
    shapes_px = []
    first = 0
    for last in range(len(corners_px)):
        if last - first >= 3 and (corners_px[last] == corners_px[first]).all():
            shapes_px.append(corners_px[first : last + 1])
            first = last + 1
    return shapes_px if first == len(corners_px) and _lie_apart(shapes_px) else []


def _as_four_cornered_rectangles(corners_px: Array) -> list[Array]:
    if len(corners_px) % 4:
        return []
    fours_px = corners_px.reshape(-1, 4, 2)
    edges_px = np.roll(fours_px, 1, axis=1) - fours_px
    are_upright = (edges_px == 0).any(axis=2).all()
    return list(fours_px) if are_upright and _lie_apart(list(fours_px)) else []


def _are_shapes(shapes_px: list[Array]) -> bool:
    return not any(find_flaw(corners_px) for corners_px in shapes_px)


def _lie_apart(shapes_px: list[Array]) -> bool:
    if not _are_shapes(shapes_px):
        return False
    polygons = [shapely.polygons(outline(corners_px)) for corners_px in shapes_px]
    meeting_pairs = shapely.STRtree(polygons).query(polygons, predicate="intersects")
    return meeting_pairs.shape[1] == len(polygons)  # Each meets only itself.
