"""The geometric model: a ray starts at each eye and meets the screen's plane.

A frame gives each eye several cues to where it points. Each cue is measured from its resting value, which is its mean
during the calibration. With Δ for that departure, the eye's pitch and yaw in its own view are

    gaze = head + Δhead · head_gains + resting gaze + offset + (Δcues · cue_gains) × gain

where the offset and the gain are each a value for both eyes, plus an asymmetry for the left and minus it for the
right. That direction is turned into the screen's frame, where the eye lies at (x, y, z) from the screen's centre, and

    point = (x, y) + z × (ray_x, ray_y) / −ray_z

`priors.py` says what is believed of each parameter beforehand, and `fit.py` fits them.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from models.geometry import Array, to_angles, to_direction, unit
from models.observe import Observation

EYE_CUES = "network pitch", "network yaw", "iris pitch", "iris yaw", "upper lid", "lower lid"
LID_RADIUS_MM = 12.0
"""The eyeball's radius, by which a lid's height becomes an angle like the other cues."""
ASYMMETRY_SIGNS = np.array([[1.0], [-1.0]])
"""For the left eye and the right."""
MIN_APPROACH = 0.2
"""A ray that grazes or misses the plane is treated as meeting it at this cosine."""
TO_PERSONS_VIEW = np.array([-1, 1])
"""The camera faces the person, so its x runs to their left, and the screen's to their right."""


class RayParameters(NamedTuple):
    """What a calibration fits. Each field starts with an axis of models, and goes on as in `PARAMETER_SHAPES`."""

    screen_rotation: Array
    """A rotation vector in radians, from the screen's frame to the camera's."""
    screen_centre_mm: Array
    """From the camera, along the screen's own axes."""
    log_screen_scale: Array
    """The log of the screen's true size over its stated size."""
    log_focal_scale: Array
    """The log of the lens's true focal length over the assumed one."""
    offset: Array
    """Pitch and yaw in radians that are added to both eyes."""
    offset_asymmetry: Array
    head_gains: Array
    """From the head's pitch and yaw (rows) into the gaze's (columns)."""
    gain: Array
    """On the pitch and the yaw that the eye's cues give."""
    gain_asymmetry: Array
    cue_gains: Array
    """From each of `EYE_CUES` (rows) into pitch and yaw (columns)."""

    @classmethod
    def unpack(cls, vectors: Array) -> RayParameters:
        """Name the entries of flat vectors (models, parameters), which is how the fit handles them."""
        fields = {}
        start = 0
        for name, shape in PARAMETER_SHAPES.items():
            end = start + math.prod(shape)
            fields[name] = vectors[:, start:end].reshape(-1, *shape)
            start = end
        return cls(**fields)


PARAMETER_SHAPES = {
    "screen_rotation": (3,),
    "screen_centre_mm": (3,),
    "log_screen_scale": (1,),
    "log_focal_scale": (1,),
    "offset": (2,),
    "offset_asymmetry": (2,),
    "head_gains": (2, 2),
    "gain": (2,),
    "gain_asymmetry": (2,),
    "cue_gains": (len(EYE_CUES), 2),
}


class Cues(NamedTuple):
    """What steers each eye's ray, in radians. Resting cues lack the axis of frames."""

    head: Array
    """(frames, 2 eyes, 2): the head's pitch and yaw."""
    eye: Array
    """(frames, 2 eyes, `EYE_CUES`): signs of where the eye points within the head."""

    @classmethod
    def of(cls, observed: Observation) -> Cues:
        """The cues in a stack of frames."""
        by_network = observed.network_gaze - observed.head
        by_iris = observed.iris_gaze - observed.head
        by_lids = observed.lids_mm / LID_RADIUS_MM
        return cls(observed.head, np.concatenate([by_network, by_iris, by_lids], axis=-1))

    def average(self, weights: Array) -> Cues:
        """The weighted mean over frames."""
        return Cues._make(np.average(field, axis=0, weights=weights) for field in self)


class RayModel:
    """The geometry under several sets of parameters at once. Results start with the axes (models, frames)."""

    def __init__(self, parameters: RayParameters, resting: Cues) -> None:
        self._parameters = parameters
        self._resting = resting

        # Each array below has an axis for the frames after that of the models, and most have one for the eyes.
        def per_eye(values: Array) -> Array:
            return values[:, None, None, :]

        # Lengths are in the screen's stated millimetres. A screen that is larger than stated makes all else smaller.
        shrinkage = np.exp(-per_eye(parameters.log_screen_scale))
        # Under a longer lens than assumed the head is deeper, by the same factor, and no farther to the side.
        deepening = np.exp(per_eye(parameters.log_focal_scale) * np.array([0, 0, 1]))
        self._to_screen = Rotation.from_rotvec(parameters.screen_rotation).as_matrix()[:, None]
        self._place_eyes = (shrinkage * deepening).swapaxes(-1, -2) * self._to_screen
        self._screen_centre_mm = shrinkage * per_eye(parameters.screen_centre_mm)
        self._view_error = np.expm1(-per_eye(parameters.log_focal_scale))

        resting_gaze = resting.eye[:, :2].mean(axis=0)  # By the network, over both eyes.
        offsets = per_eye(parameters.offset) + ASYMMETRY_SIGNS * per_eye(parameters.offset_asymmetry)
        self._gaze_at_rest = resting_gaze + offsets
        self._gains = per_eye(parameters.gain) + ASYMMETRY_SIGNS * per_eye(parameters.gain_asymmetry)
        self._head_gains = parameters.head_gains[:, None]
        self._cue_gains = parameters.cue_gains[:, None]

    def paired_with_still_eyes(self) -> RayModel:
        """Two models: the first of this one's, and a copy in which the eyes never move in the head."""
        pair = RayParameters._make(field[[0, 0]] for field in self._parameters)
        pair.cue_gains[1] = 0
        return RayModel(pair, self._resting)

    def eye_positions_mm(self, observed: Observation) -> Array:
        """The eyes (models, frames, 2, 3) from the screen's centre. The last coordinate is their distance from it."""
        return observed.origins_camera_mm @ self._place_eyes - self._screen_centre_mm

    def eye_points_mm(self, observed: Observation) -> Array:
        """Where each eye's ray meets the screen (models, frames, 2 eyes, 2), as `Screen.to_mm` measures."""
        rays = self._ray_directions(observed) @ self._to_screen
        eyes_mm = self.eye_positions_mm(observed)
        approach = np.maximum(-rays[..., 2:], MIN_APPROACH)
        points_mm = eyes_mm[..., :2] + rays[..., :2] * eyes_mm[..., 2:] / approach
        return points_mm * TO_PERSONS_VIEW

    def gaze_toward(self, observed: Observation, points_mm: Array) -> Array:
        """The pitch and yaw (models, frames, 2 eyes, 2) in its own view with which each eye's ray would meet a point.

        The points (frames, 2) are as `Screen.to_mm` measures.
        """
        on_screen_mm = np.insert(points_mm * TO_PERSONS_VIEW, 2, 0, axis=1)
        rays = unit(on_screen_mm[:, None] - self.eye_positions_mm(observed)) @ self._to_screen.swapaxes(-1, -2)
        rays[..., :2] += observed.view_rotations[..., 2, :2] * self._view_error
        return to_angles((observed.view_rotations @ rays[..., None])[..., 0])

    def _ray_directions(self, observed: Observation) -> Array:
        """Each eye's ray (models, frames, 2, 3) in the camera's frame."""
        cues = Cues.of(observed)
        head = cues.head + (cues.head - self._resting.head) @ self._head_gains
        eye_in_head = (cues.eye - self._resting.eye) @ self._cue_gains * self._gains
        in_view = to_direction(head + self._gaze_at_rest + eye_in_head)
        rays = (in_view[..., None, :] @ observed.view_rotations)[..., 0, :]
        # Under a longer lens the eye lies nearer the optical axis than assumed, and its view turns with it.
        toward_eye = observed.view_rotations[..., 2, :]
        rays[..., :2] -= toward_eye[..., :2] * self._view_error
        return rays


def fuse_eyes(eye_points_mm: Array, reliability: Array) -> Array:
    """One point (..., frames, 2) from both eyes' points, weighted by `reliability` (frames, 2)."""
    return (eye_points_mm * reliability[..., None]).sum(axis=-2)
