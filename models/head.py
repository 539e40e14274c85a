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
SHAPE_FRAMES = 60


@dataclass(frozen=True)
class HeadPose:
    """From the head's frame to the camera's."""

    rotation: Array
    position_mm: Array

    def to_camera(self, points_head_mm: Array) -> Array:
        return points_head_mm @ self.rotation.T + self.position_mm

    def to_head(self, points_camera_mm: Array) -> Array:
        return (points_camera_mm - self.position_mm) @ self.rotation


@cache
def generic_face() -> Array:
    """Where MediaPipe puts each landmark on an average head, (478, 3) in millimetres."""
    return np.loadtxt(GENERIC_FACE, delimiter=",", skiprows=1)


def lift(landmarks_px: Array, camera: Camera) -> Array:
    """Landmarks as points in the camera's frame, for a face whose rigid points lie at a mean depth of 1."""
    relief_px = landmarks_px[:, 2] - landmarks_px[RIGID, 2].mean()
    return camera.back_project(landmarks_px[:, :2], 1 + relief_px / camera.focal_px)


def align(landmarks_px: Array, face_mm: Array, camera: Camera) -> tuple[HeadPose, Array]:
    """A rough pose from the landmarks' own depths (Kabsch), and the landmarks in 3D at the face's size."""
    points = lift(landmarks_px, camera)
    seen_centre, face_centre = points[RIGID].mean(axis=0), face_mm[RIGID].mean(axis=0)
    seen, face = points[RIGID] - seen_centre, face_mm[RIGID] - face_centre
    left, strengths, right = np.linalg.svd(seen.T @ face)
    left[:, 2] *= np.sign(np.linalg.det(left @ right))
    rotation, depth_mm = left @ right, (face * face).sum() / strengths.sum()
    return HeadPose(rotation, depth_mm * seen_centre - rotation @ face_centre), depth_mm * points


def estimate_head_pose(landmarks_px: Array, face_mm: Array, camera: Camera) -> HeadPose:
    seen_px = landmarks_px[RIGID, :2].astype(float)
    _, rotation, position = cv2.solvePnP(face_mm[RIGID], seen_px, camera.matrix, np.zeros(4), flags=cv2.SOLVEPNP_SQPNP)
    return HeadPose(cv2.Rodrigues(rotation)[0], position.ravel())


def fit_face(sightings: Sequence[FaceCrop]) -> Array:
    """One person's own shape, in the generic face's frame and at its size."""
    shapes = []
    for sighting in sightings[:: len(sightings) // SHAPE_FRAMES + 1]:
        pose, points = align(sighting.landmarks_px, generic_face(), Camera.typical(*sighting.frame_size))
        shapes.append(pose.to_head(points))
    return np.median(shapes, axis=0)
