"""A z-buffer rasteriser, so that rendering needs no OpenGL."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from models.geometry import Array
from training.render.compiler import compiled, inlined

Indices = NDArray[np.int32]
"""Faces of a mesh, with a row of vertex numbers for each."""

NOTHING_DEPTH = 1e9
"""The depth of a pixel that no triangle has covered."""
MIN_AREA_PX2 = 1e-9
"""A smaller triangle is seen edge on, and has no area to divide by."""
EDGE_TOLERANCE = 1e-4
"""Triangles overlap by this share of their size, so that rounding leaves no cracks between them."""


@compiled
def rasterize(points: Array, triangles: Indices, values: Array, height: int, width: int) -> tuple[Array, Array]:
    """Interpolate the vertices' `values` (vertices, channels) over the nearest triangle at each pixel.

    `points` (vertices, 3) are each vertex's column, row and depth. A pixel's barycentric weights, one for each corner,
    sum to one and are all positive inside the triangle.

    Returns the image (height, width, channels), and a mask (height, width) of the pixels that were covered.
    """
    channels = values.shape[1]
    image = np.zeros((height, width, channels), np.float32)
    nearest = np.full((height, width), NOTHING_DEPTH, np.float32)
    for triangle in triangles:
        a, b, c = triangle
        ax, ay, a_depth = points[a]
        bx, by, b_depth = points[b]
        cx, cy, c_depth = points[c]
        double_area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if abs(double_area) < MIN_AREA_PX2:
            continue
        left, right = _pixels_spanned(ax, bx, cx, width)
        top, bottom = _pixels_spanned(ay, by, cy, height)
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                of_b = ((column - ax) * (cy - ay) - (cx - ax) * (row - ay)) / double_area
                of_c = ((bx - ax) * (row - ay) - (column - ax) * (by - ay)) / double_area
                of_a = 1 - of_b - of_c
                if min(of_a, of_b, of_c) < -EDGE_TOLERANCE:
                    continue
                depth = of_a * a_depth + of_b * b_depth + of_c * c_depth
                if depth >= nearest[row, column]:
                    continue
                nearest[row, column] = depth
                for k in range(channels):
                    image[row, column, k] = of_a * values[a, k] + of_b * values[b, k] + of_c * values[c, k]
    return image, nearest < NOTHING_DEPTH


@inlined
def _pixels_spanned(a: float, b: float, c: float, size: int) -> tuple[int, int]:
    """The first and last pixel between three corners, along one axis of an image of this size."""
    first = max(int(np.ceil(min(a, b, c))), 0)
    last = min(int(np.floor(max(a, b, c))), size - 1)
    return first, last


def split_quads(quads: Indices) -> Indices:
    """Two triangles (2n, 3) for each of the four-sided faces (n, 4)."""
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]).astype(np.int32, order="C")


@cache
def grid_triangles(rows: int, columns: int) -> Indices:
    """The triangles that cover a grid of vertices, which are numbered row by row."""
    numbers = np.arange(rows * columns).reshape(rows, columns)
    top_left_corners = numbers[:-1, :-1].reshape(-1, 1)
    clockwise_offsets = [0, 1, columns + 1, columns]
    return split_quads(top_left_corners + clockwise_offsets)
