"""From a sighting to where the head is and where each eye seems to look, before any calibration."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from models.face_crop import FaceCrop
from models.geometry import Array, Camera, Image, to_angles
from models.head import HeadPose, estimate_head_pose
from models.landmarks import EYE_CORNERS, IRISES, LOWER_LIDS, UPPER_LIDS
from models.network import GazeNetwork
from models.normalize import EyeView, cut_patch

CORNERS_TO_PIVOT_MM = np.array([0.0, -1.5, 5.0])
PIVOT_TO_IRIS_MM = 10.5
LONE_FRAMES = 30
_PARTS = np.hstack([IRISES, UPPER_LIDS, LOWER_LIDS])
_PART_MEANS = block_diag(*(np.full(part.shape[1], 1 / part.shape[1]) for part in (IRISES, UPPER_LIDS, LOWER_LIDS)))


class Observation(NamedTuple):
    """One frame, or many along a first axis. Eyes are (left, right); angles are (pitch, yaw) in each eye's view."""

    head_rotation: Array
    """(3, 3), from the head's frame to the camera's."""
    origins_camera_mm: Array
    """(2, 3)"""
    view_rotations: Array
    """(2, 3, 3), from the camera's frame to each eye's view."""
    head: Array
    """(2, 2)"""
    iris_gaze: Array
    """(2, 2), from the iris landmarks alone."""
    lids_mm: Array
    """(2, 2): how far the upper and lower lid's landmarks lie above the eye's corners."""
    pixels_per_mm: Array
    """(2,): the frame's resolution at each eye."""
    patches: Image
    """(2, 36, 60)"""
    network_gaze: Array
    """(2, 2)"""
    reliability: Array
    """(2,), summing to one."""
    doubt_deg: Array
    """(2,): the error that the network expects of itself, before calibration."""
    opening_mm: Array
    """(2,)"""
    features: Array
    """(2, n)"""

    @classmethod
    def stack(cls, observations: Sequence["Observation"]) -> "Observation":
        return cls._make(np.array(field) for field in zip(*observations, strict=True))

    def select(self, frames: np.ndarray) -> "Observation":
        return Observation._make(field[frames] for field in self)


def observe(sighting: FaceCrop, face_mm: Array, network: GazeNetwork) -> Observation:
    camera = Camera.typical(*sighting.frame_size)
    pose = estimate_head_pose(sighting.landmarks_px, face_mm, camera)
    origins = camera.back_project(sighting.eye_centres_px, pose.to_camera(face_mm[EYE_CORNERS].mean(axis=1))[:, 2])
    views = [EyeView.facing(origin, pose.rotation) for origin in origins]
    eyes = zip(sighting.crops, sighting.crop_origins_px, views, strict=True)
    patches = np.array([cut_patch(crop, origin_px, camera, view) for crop, origin_px, view in eyes])
    rotations = np.array([view.rotation for view in views])
    head = to_angles(rotations @ -pose.rotation[:, 2])
    estimates = (field[0] for field in network.infer(patches[None], head[None]))
    iris_gaze, lids_mm = _read_landmarks(sighting.landmarks_px, camera, pose, origins, rotations)
    pixels_per_mm = camera.focal_px / origins[:, 2]
    return Observation(pose.rotation, origins, rotations, head, iris_gaze, lids_mm, pixels_per_mm, patches, *estimates)


def monocular_offsets(observed: Observation, network: GazeNetwork) -> Array:
    """How each eye's gaze (2, 2) shifts when the other cannot be seen, and the joint stream stops mixing them."""
    some = observed.select(np.arange(0, len(observed.head), len(observed.head) // LONE_FRAMES + 1))
    shifts = []
    for eye in (0, 1):
        patches = some.patches.copy()
        patches[:, 1 - eye] = np.random.default_rng(0).integers(0, 256, patches[:, 0].shape)
        shifts.append(np.median((network.infer(patches, some.head).gaze - some.network_gaze)[:, eye], axis=0))
    return np.array(shifts)


def _read_landmarks(
    landmarks_px: Array, camera: Camera, pose: HeadPose, origins_mm: Array, view_rotations: Array
) -> tuple[Array, Array]:
    parts_px = _PART_MEANS @ landmarks_px[_PARTS, :2]
    offsets_mm = camera.back_project(parts_px, origins_mm[:, 2:]) - origins_mm[:, None]
    in_view_mm = offsets_mm @ view_rotations.transpose(0, 2, 1)
    from_pivot_mm = in_view_mm[:, 0] - view_rotations @ (pose.rotation @ CORNERS_TO_PIVOT_MM)
    return np.arcsin(np.clip(-from_pivot_mm[:, 1::-1] / PIVOT_TO_IRIS_MM, -0.95, 0.95)), -in_view_mm[:, 1:, 1]
