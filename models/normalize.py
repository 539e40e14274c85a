"""Eye patches as a fixed virtual camera would see them (Zhang, Sugano and Bulling, ETRA 2018)."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from models.geometry import Array, Camera, Image, to_angles, unit

PATCH_HEIGHT = 36
PATCH_WIDTH = 60
FOCAL_PX = 960.0
"""The virtual camera's focal length."""
DISTANCE_MM = 600.0
"""The virtual camera's distance from the eye."""
SUPERSAMPLING = 2
"""Patches are drawn this much larger and averaged down, so that a sharp source does not alias."""


@dataclass(frozen=True)
class EyeView:
    """The camera turned to face one eye, with the head's roll taken out."""

    centre_camera_mm: Array
    """(3,): where the eye is."""
    rotation: Array
    """(3, 3), from the camera's frame to this view's."""

    @classmethod
    def facing(cls, centre_camera_mm: Array, head_rotation: Array) -> EyeView:
        """The view that looks straight at an eye, and in which the line between the eyes is level."""
        forward = unit(centre_camera_mm)
        across_head = head_rotation[:, 0]
        right = unit(across_head - forward * (across_head @ forward))
        return cls(centre_camera_mm, np.array([right, _cross(forward, right), forward]))

    def angles(self, direction_camera: Array) -> Array:
        """A direction (..., 3) of the camera's frame, as (pitch, yaw) in this view."""
        return to_angles(direction_camera @ self.rotation.T)

    def projection(self, width_px: int, height_px: int) -> Array:
        """The matrix (3, 3) from the camera's frame to the pixels of a supersampled patch of this size."""
        focal_px = FOCAL_PX * math.hypot(*self.centre_camera_mm) / DISTANCE_MM
        virtual = Camera(width_px * SUPERSAMPLING, height_px * SUPERSAMPLING, focal_px * SUPERSAMPLING)
        return virtual.matrix @ self.rotation


def cut_patch(crop: Image, origin_px: Array, camera: Camera, view: EyeView) -> Image:
    """The 36×60 patch, from a grey crop whose top left lies at `origin_px` in the frame."""
    left, top = origin_px
    crop_to_frame = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
    crop_to_patch = view.projection(PATCH_WIDTH, PATCH_HEIGHT) @ camera.inverse @ crop_to_frame
    size = PATCH_WIDTH * SUPERSAMPLING, PATCH_HEIGHT * SUPERSAMPLING
    supersampled = cv2.warpPerspective(crop, crop_to_patch, size, borderMode=cv2.BORDER_REPLICATE)
    return equalize(shrink(supersampled))


def shrink(supersampled: Image) -> Image:
    """Average a supersampled picture down to its true size."""
    return cv2.resize(supersampled, None, fx=1 / SUPERSAMPLING, fy=1 / SUPERSAMPLING, interpolation=cv2.INTER_AREA)


def equalize(patch: Image) -> Image:
    """Flatten a patch's histogram. Tracking and training both end with this step."""
    return cv2.equalizeHist(patch)


def _cross(first: Array, second: Array) -> Array:
    """The cross product of two vectors. NumPy's own is several times slower on a single pair."""
    x1, y1, z1 = first.tolist()
    x2, y2, z2 = second.tolist()
    return np.array([y1 * z2 - z1 * y2, z1 * x2 - x1 * z2, x1 * y2 - y1 * x2])
