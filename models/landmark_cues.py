"""What the landmarks of the iris and the lids say about the gaze, with no network.

The eyeball is taken to be a sphere that turns about a pivot behind the eye's corners. In the eye's own view, an iris
that lies (x, y) from the pivot gives

    pitch = asin(−y / PIVOT_TO_IRIS_MM)        yaw = asin(−x / PIVOT_TO_IRIS_MM)
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from models.face_crop import FaceCrop
from models.face_mesh import IRISES
from models.geometry import Array
from models.head import HeadPose
from models.landmarks import LOWER_LIDS, UPPER_LIDS

CORNERS_TO_PIVOT_MM = np.array([0.0, -1.5, 5.0])
"""In the head's frame: the pivot is a little above the midpoint of the corners, and deeper in the head."""
PIVOT_TO_IRIS_MM = 10.5
MAX_SINE = 0.95
"""A stray landmark can put the iris outside the sphere, where there is no angle."""

_PARTS = IRISES, UPPER_LIDS, LOWER_LIDS
_PART_LANDMARKS = np.hstack(_PARTS)
_AVERAGE_EACH_PART = block_diag(*(np.full(part.shape[1], 1 / part.shape[1]) for part in _PARTS))


class LandmarkCues(NamedTuple):
    """Each field has a row for the left eye and then the right."""

    iris_gaze: Array
    """(2, 2): pitch and yaw in radians, in each eye's view."""
    lids_mm: Array
    """(2, 2): how far the upper and the lower lid lie above the eye's corners."""


def read_landmark_cues(face: FaceCrop, pose: HeadPose, origins_mm: Array, view_rotations: Array) -> LandmarkCues:
    """The cues of eyes at `origins_mm` (2, 3) in the camera's frame, seen in `view_rotations` (2, 3, 3)."""
    parts_px = _AVERAGE_EACH_PART @ face.landmarks_px[_PART_LANDMARKS, :2]  # (eyes, parts, 2)
    eye_depths_mm = origins_mm[:, 2:]
    from_corners_mm = face.camera.back_project(parts_px, eye_depths_mm) - origins_mm[:, None]
    in_view_mm = from_corners_mm @ view_rotations.transpose(0, 2, 1)  # (eyes, parts, 3)
    iris_mm = in_view_mm[:, 0]
    lids_down_mm = in_view_mm[:, 1:, 1]

    pivot_mm = view_rotations @ (pose.rotation @ CORNERS_TO_PIVOT_MM)
    down_and_across_mm = (iris_mm - pivot_mm)[:, [1, 0]]
    sines = np.clip(-down_and_across_mm / PIVOT_TO_IRIS_MM, -MAX_SINE, MAX_SINE)
    return LandmarkCues(iris_gaze=np.arcsin(sines), lids_mm=-lids_down_mm)
