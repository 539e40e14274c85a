"""Directions and the pinhole camera. The frames of reference are in docs/architecture.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Image = NDArray[Any]
"""An array of uint8 pixels. OpenCV's type hints do not allow a narrower type."""

TYPICAL_DIAGONAL_VIEW_DEG = 68.0
ASPECT_RATIO_TOLERANCE = 0.01


@dataclass(frozen=True)
class Camera:
    """A pinhole camera whose principal point is the centre of its frames."""

    width_px: int
    height_px: int
    focal_px: float

    @classmethod
    @lru_cache
    def typical(cls, width_px: int, height_px: int) -> Camera:
        """A camera with a webcam's usual lens, since no webcam reports its own."""
        half_diagonal_px = np.hypot(width_px, height_px) / 2
        half_view = np.radians(TYPICAL_DIAGONAL_VIEW_DEG / 2)
        return cls(width_px, height_px, float(half_diagonal_px / np.tan(half_view)))

    @cached_property
    def matrix(self) -> Array:
        """The intrinsic matrix (3, 3), from the camera's frame to homogeneous pixels."""
        centre_x = (self.width_px - 1) / 2
        centre_y = (self.height_px - 1) / 2
        return np.array([[self.focal_px, 0, centre_x], [0, self.focal_px, centre_y], [0, 0, 1]])

    @cached_property
    def inverse(self) -> Array:
        """The inverse of the intrinsic matrix."""
        return np.linalg.inv(self.matrix)

    def back_project(self, points_px: Array, depth_mm: Array) -> Array:
        """The points (..., 3) in the camera's frame that are seen at `points_px` (..., 2), at depths (...)."""
        at_unit_depth = points_px @ self.inverse[:, :2].T + self.inverse[:, 2]
        return at_unit_depth * depth_mm[..., None]


def image_size(image: Image) -> tuple[int, int]:
    """An image's width and height, in that order."""
    height, width = image.shape[:2]
    return width, height


def same_aspect_ratio(first: Sequence[float], second: Sequence[float]) -> bool:
    """Whether two sizes, each a width and a height, have the same shape."""
    first_width, first_height = first
    second_width, second_height = second
    quotient = first_width * second_height / (first_height * second_width)
    return abs(quotient - 1) <= ASPECT_RATIO_TOLERANCE


def unit(vectors: Array) -> Array:
    """Vectors (..., n) scaled to a length of one."""
    return vectors / np.sqrt(np.vecdot(vectors, vectors))[..., None]


def midpoint(pairs: Array) -> Array:
    """The points (..., n) midway between `pairs` (..., 2, n). NumPy's mean is several times slower on so few."""
    return (pairs[..., 0, :] + pairs[..., 1, :]) / 2


def to_direction(angles: Array) -> Array:
    """(pitch, yaw) in radians (..., 2) to unit vectors (..., 3). Zero looks into the camera."""
    pitch = angles[..., :1]
    yaw = angles[..., 1:]
    level = np.cos(pitch)
    return -np.concatenate([level * np.sin(yaw), np.sin(pitch), level * np.cos(yaw)], axis=-1)


def to_angles(directions: Array) -> Array:
    """Vectors (..., 3) to (pitch, yaw) in radians (..., 2): up and the person's right are positive."""
    x = directions[..., :1]
    y = directions[..., 1:2]
    z = directions[..., 2:]
    pitch = np.arctan2(-y, np.hypot(x, z))
    yaw = np.arctan2(-x, -z)
    return np.concatenate([pitch, yaw], axis=-1)


def angle_between_deg(first: Array, second: Array) -> Array:
    """The angles (...) between two arrays of vectors (..., 3) of any length."""
    cosine = (unit(first) * unit(second)).sum(axis=-1)
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))
