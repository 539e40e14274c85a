"""The head's pose from landmarks, and the shape of the face that it is measured against."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

import assets
from models.face_crop import FaceCrop
from models.geometry import Array, Camera
from models.landmarks import RIGID

GENERIC_FACE = assets.FOLDER / "face.csv"
MAX_SHAPE_FRAMES = 60
NO_DISTORTION = np.zeros(4)


@dataclass(frozen=True)
class HeadPose:
    """The rigid motion from the head's frame to the camera's."""

    rotation: Array
    """(3, 3)"""
    position_mm: Array
    """(3,)"""

    def to_camera(self, points_head_mm: Array) -> Array:
        """Points (..., 3) of the head's frame, in the camera's."""
        return points_head_mm @ self.rotation.T + self.position_mm

    def to_head(self, points_camera_mm: Array) -> Array:
        """Points (..., 3) of the camera's frame, in the head's."""
        return (points_camera_mm - self.position_mm) @ self.rotation


@cache
def generic_face() -> Array:
    """Where MediaPipe puts each landmark on an average head, (478, 3) in millimetres."""
    return np.loadtxt(GENERIC_FACE, delimiter=",", skiprows=1)


def estimate_head_pose(landmarks_px: Array, shape_mm: Array, camera: Camera) -> HeadPose:
    """The pose in which the rigid points of a face with `shape_mm` (478, 3) project onto their landmarks."""
    seen_px = landmarks_px[RIGID, :2].astype(float)
    _, rotation_vector, position_mm = cv2.solvePnP(
        shape_mm[RIGID], seen_px, camera.matrix, NO_DISTORTION, flags=cv2.SOLVEPNP_SQPNP
    )
    rotation, _ = cv2.Rodrigues(rotation_vector)
    return HeadPose(rotation, position_mm.ravel())


def measure_misfit_mm(landmarks_px: Array, shape_mm: Array, pose: HeadPose, camera: Camera) -> float:
    """The RMS distance of the rigid landmarks from where the posed face puts them. Covering the face raises it."""
    posed_mm = pose.to_camera(shape_mm[RIGID])
    seen_mm = camera.back_project(landmarks_px[RIGID, :2], posed_mm[:, 2])
    return float(np.sqrt(((seen_mm - posed_mm) ** 2).sum() / len(RIGID)))


def fit_face_shape(faces: Sequence[FaceCrop]) -> Array:
    """One person's own landmarks (478, 3) in the head's frame: the median over frames spread through `faces`."""
    stride = len(faces) // MAX_SHAPE_FRAMES + 1
    return np.median([measure_face_shape(face) for face in faces[::stride]], axis=0)


def measure_face_shape(face: FaceCrop) -> Array:
    """One frame's landmarks (478, 3), turned and scaled to lie on the generic face (Kabsch's algorithm).

    One camera cannot tell a large face from a near one, so every face gets the generic face's size.
    """
    points = lift(face.landmarks_px, face.camera)
    seen_centre = points[RIGID].mean(axis=0)
    generic_centre_mm = generic_face()[RIGID].mean(axis=0)
    seen = points[RIGID] - seen_centre
    generic_mm = generic_face()[RIGID] - generic_centre_mm

    left, singular_values, right = np.linalg.svd(seen.T @ generic_mm)
    left[:, 2] *= np.sign(np.linalg.det(left @ right))  # A head can turn, but never be reflected.
    rotation = left @ right
    depth_mm = (generic_mm * generic_mm).sum() / singular_values.sum()
    pose = HeadPose(rotation, depth_mm * seen_centre - rotation @ generic_centre_mm)
    return pose.to_head(depth_mm * points)


def lift(landmarks_px: Array, camera: Camera) -> Array:
    """Landmarks as points (478, 3) in the camera's frame, for a face whose rigid points lie at a mean depth of 1."""
    relief_px = landmarks_px[:, 2] - landmarks_px[RIGID, 2].mean()
    return camera.back_project(landmarks_px[:, :2], 1 + relief_px / camera.focal_px)
