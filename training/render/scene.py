"""A person in a pose, looking at a point: all that a picture shows, and the truth about it."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from models.geometry import Array, to_angles
from training.render.lids import LidPose, lid_front_mm, pose_lids
from training.render.light import Lighting
from training.render.person import SIDES, Person


@dataclass(frozen=True)
class Scene:
    """One moment. Positions and lamps are in the camera's frame. Eye 0 is the person's left, and eye 1 their right."""

    person: Person
    head_rotation: Array
    """(3, 3), from the head's frame to the camera's."""
    head_position_mm: Array
    """(3,): the point between the eyeballs' pivots."""
    target_mm: Array
    """(3,): what both eyes look at."""
    lighting: Lighting
    pupil_radius_mm: float = 2.0
    widen_mm: float = 0.0
    """How far the upper lids are lifted."""
    squint_mm: float = 0.0
    """How far the lower lids are lifted."""
    shut: float = 0.0
    """From 0 for open eyes to 1 for a full blink."""

    def to_camera(self, points_head_mm: Array) -> Array:
        """Points (..., 3) of the head's frame, in the camera's."""
        return points_head_mm @ self.head_rotation.T + self.head_position_mm

    def gaze(self, eye: int) -> Array:
        """The vector (3,) from the eye's pivot to the target, in the camera's frame."""
        return self.target_mm - self.to_camera(self.person.pivot_mm(eye))

    def eye_in_head(self, eye: int) -> Array:
        """The gaze's pitch and yaw (2,) in the head's frame."""
        return to_angles(self.gaze(eye) @ self.head_rotation)

    def lid_pose(self, eye: int) -> LidPose:
        """Where the lids lie, as they follow this gaze."""
        pitch, yaw = self.eye_in_head(eye)
        toward_temple = -SIDES[eye] * yaw
        return pose_lids(self.person.lids[eye], pitch, toward_temple, self.widen_mm, self.squint_mm, self.shut)

    def opening_mm(self, eye: int) -> float:
        """The distance between the lids."""
        lids = self.lid_pose(eye)
        return max(lids.upper_mm - lids.lower_mm, 0)

    def eye_centre_mm(self, eye: int) -> Array:
        """The point (3,) midway between the eye's corners, in the camera's frame."""
        lids = self.person.lids[eye]
        inner_mm = lids.inner_out_mm, lids.inner_up_mm, lid_front_mm(lids, lids.inner_out_mm, lids.inner_up_mm)
        outer_mm = lids.outer_out_mm, lids.outer_up_mm, lid_front_mm(lids, lids.outer_out_mm, lids.outer_up_mm)
        return self.to_camera(self.person.from_eye(eye, np.mean([inner_mm, outer_mm], axis=0)))


def head_rotation(pitch: float, yaw: float, roll: float) -> Array:
    """The rotation (3, 3) of a head that faces along `to_direction((pitch, yaw))`. The angles are in radians."""
    return Rotation.from_euler("YXZ", [yaw, -pitch, roll]).as_matrix()
