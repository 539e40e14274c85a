"""A face as a relief: its depth at each cell of a grid, as seen from straight ahead.

Unlike a mesh, a relief can be sculpted, painted and shaded with plain operations on images.
"""

from typing import NamedTuple

import cv2
import numpy as np

from models.geometry import Array
from training.render.head import Head
from training.render.raster import rasterize
from training.render.smooth import smooth_noise

CELL_MM = 0.6
HALF_WIDTH_MM = 105.0
BACK_MM = 95.0
"""The depth of the cells beside the head, and the most that any cell has."""
SMOOTHING_CELLS = 2.4
"""A blur that hides the mesh's facets."""
SOCKET_RADII_MM = 16, 8
"""The half width and half height of the part round each eye that is filled in."""


class Relief(NamedTuple):
    """A depth map in the head's frame."""

    xs_mm: Array
    """(columns,)"""
    ys_mm: Array
    """(rows,)"""
    depth_mm: Array
    """(rows, columns): each cell's z, so the nose has the lowest."""


def flatten_head(
    rng: np.random.Generator, head: Head, pupil_distance_mm: float, band_mm: tuple[float, float]
) -> Relief:
    """The relief of a head from the top of `band_mm` to its bottom, with eyes set at a random depth."""
    top_mm, bottom_mm = band_mm
    xs_mm = np.arange(-HALF_WIDTH_MM, HALF_WIDTH_MM + 0.1, CELL_MM)
    ys_mm = np.arange(top_mm, bottom_mm, CELL_MM)
    depth_mm, on_head = _measure_depth(head, xs_mm, ys_mm)

    x_mm, y_mm = np.meshgrid(xs_mm, ys_mm)
    out_mm = np.abs(x_mm) - pupil_distance_mm / 2  # From the nearer eye's pivot, toward the temple.
    lids_before_pivot_mm = rng.uniform(11.0, 16.5)
    depth_mm -= _lid_depth_mm(depth_mm, out_mm, y_mm) + lids_before_pivot_mm
    _fill_sockets(depth_mm, out_mm, y_mm)

    depth_mm = np.where(on_head, np.minimum(depth_mm, BACK_MM), BACK_MM).astype(np.float32)
    depth_mm = cv2.GaussianBlur(depth_mm, (0, 0), SMOOTHING_CELLS)
    roughness_mm = smooth_noise(rng, depth_mm.shape, 3) * np.float32(rng.uniform(0, 0.05))
    return Relief(xs_mm, ys_mm, depth_mm + roughness_mm)


def _measure_depth(head: Head, xs_mm: Array, ys_mm: Array) -> tuple[Array, Array]:
    """The depth of the mesh's front at each cell, and a mask of the cells that it covers."""
    in_cells = (head.vertices_mm - [xs_mm[0], ys_mm[0], 0]) / CELL_MM
    depths_mm = head.vertices_mm[:, 2:].copy()
    image, covered = rasterize(in_cells, head.triangles, depths_mm, len(ys_mm), len(xs_mm))
    return image[..., 0], covered


def _lid_depth_mm(depth_mm: Array, out_mm: Array, y_mm: Array) -> float:
    """The depth of the skin in short strips 9 mm above and below the eyes."""
    on_lids = (np.abs(out_mm) < 4) & (np.abs(np.abs(y_mm) - 9) < 1)
    return np.median(depth_mm[on_lids])


def _fill_sockets(depth_mm: Array, out_mm: Array, y_mm: Array) -> None:
    """Close the hollow at each of the mesh's eyes, with a plane that slopes back toward the temple."""
    half_width_mm, half_height_mm = SOCKET_RADII_MM
    in_socket = np.hypot(out_mm / half_width_mm, y_mm / half_height_mm) < 1
    plane_mm = 0.35 * out_mm[in_socket] - 7
    depth_mm[in_socket] = np.minimum(depth_mm[in_socket], plane_mm)
