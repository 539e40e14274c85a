"""A z-buffer rasteriser, so that rendering needs no OpenGL."""

from functools import cache

import numpy as np
from numba import njit
from numpy.typing import NDArray

from models.geometry import Array

Triangles = NDArray[np.int32]


@njit(cache=True, fastmath=True)
def rasterize(points: Array, triangles: Triangles, values: Array, height: int, width: int) -> tuple[Array, Array]:
    """Interpolate per-vertex `values` (n, k) over the nearest triangle at each pixel.

    `points` (n, 3) are column, row and depth. Returns (height, width, k) and a mask of what was hit.
    """
    image = np.zeros((height, width, values.shape[1]), np.float32)
    nearest = np.full((height, width), 1e9, np.float32)
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        ax, ay, bx, by, cx, cy = points[a, 0], points[a, 1], points[b, 0], points[b, 1], points[c, 0], points[c, 1]
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if abs(area) < 1e-9:
            continue
        left, right = max(int(np.ceil(min(ax, bx, cx))), 0), min(int(np.floor(max(ax, bx, cx))), width - 1)
        top, bottom = max(int(np.ceil(min(ay, by, cy))), 0), min(int(np.floor(max(ay, by, cy))), height - 1)
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                of_b = ((column - ax) * (cy - ay) - (cx - ax) * (row - ay)) / area
                of_c = ((bx - ax) * (row - ay) - (column - ax) * (by - ay)) / area
                of_a = 1 - of_b - of_c
                if min(of_a, of_b, of_c) < -1e-4:
                    continue
                depth = of_a * points[a, 2] + of_b * points[b, 2] + of_c * points[c, 2]
                if depth < nearest[row, column]:
                    nearest[row, column] = depth
                    for k in range(values.shape[1]):
                        image[row, column, k] = of_a * values[a, k] + of_b * values[b, k] + of_c * values[c, k]
    return image, (nearest < 1e8).astype(np.float32)


def split_quads(quads: Triangles) -> Triangles:
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]).astype(np.int32, order="C")


@cache
def grid_triangles(rows: int, columns: int) -> Triangles:
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    return split_quads(corner + [0, 1, columns + 1, columns])


@njit(cache=True, fastmath=True, inline="always")
def ramp(value: float, start: float, end: float) -> float:
    """A smooth step from 0 at `start` to 1 at `end`."""
    t = min(max((value - start) / (end - start), 0.0), 1.0)
    return t * t * (3 - 2 * t)


@njit(cache=True, fastmath=True, inline="always")
def bump(value: float, centre: float, half_width: float) -> float:
    """A smooth hill of height 1."""
    return ramp(abs(value - centre), half_width, 0.0)
