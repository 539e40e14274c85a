"""Eye patches as a fixed virtual camera would see them (Zhang, Sugano and Bulling, ETRA 2018)."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.geometry import Array, Camera, Image, to_angles, unit

PATCH_HEIGHT, PATCH_WIDTH = 36, 60
FOCAL_PX = 960.0
DISTANCE_MM = 600.0
SUPERSAMPLING = 2
"""Patches are drawn this much larger and averaged down, so that a sharp source does not alias."""


@dataclass(frozen=True)
class EyeView:
    """The camera turned to face one eye, with the head's roll taken out."""

    centre_camera_mm: Array
    rotation: Array
    """From the camera's frame to this view's, (3, 3)."""

    @classmethod
    def facing(cls, centre_camera_mm: Array, head_rotation: Array) -> "EyeView":
        forward, across = unit(centre_camera_mm), head_rotation[:, 0]
        right = unit(across - forward * (across @ forward))
        down = forward[[1, 2, 0]] * right[[2, 0, 1]] - forward[[2, 0, 1]] * right[[1, 2, 0]]
        return cls(centre_camera_mm, np.array([right, down, forward]))

    def angles(self, direction_camera: Array) -> Array:
        """A direction as (pitch, yaw) in this view."""
        return to_angles(direction_camera @ self.rotation.T)

    def projection(self, width_px: int, height_px: int) -> Array:
        """From the camera's frame to the pixels of a supersampled patch of this size, (3, 3)."""
        focal_px = FOCAL_PX * float(np.linalg.norm(self.centre_camera_mm)) / DISTANCE_MM
        virtual = Camera(width_px * SUPERSAMPLING, height_px * SUPERSAMPLING, focal_px * SUPERSAMPLING)
        return virtual.matrix @ self.rotation


def cut_patch(crop: Image, origin_px: Array, camera: Camera, view: EyeView) -> Image:
    """The 36×60 patch, from a grey crop whose top left lies at `origin_px` in the frame."""
    to_frame = np.array([[1, 0, origin_px[0]], [0, 1, origin_px[1]], [0, 0, 1]])
    warp = view.projection(PATCH_WIDTH, PATCH_HEIGHT) @ camera.inverse @ to_frame
    size = PATCH_WIDTH * SUPERSAMPLING, PATCH_HEIGHT * SUPERSAMPLING
    return equalize(shrink(cv2.warpPerspective(crop, warp, size, borderMode=cv2.BORDER_REPLICATE)))


def shrink(supersampled: Image) -> Image:
    return cv2.resize(supersampled, None, fx=1 / SUPERSAMPLING, fy=1 / SUPERSAMPLING, interpolation=cv2.INTER_AREA)


def equalize(patch: Image) -> Image:
    return cv2.equalizeHist(patch)
