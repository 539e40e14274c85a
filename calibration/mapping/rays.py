"""The geometry: each eye's ray starts at that eye and meets the screen's plane.

Everything that a calibration fits is one vector, and each entry has a physical prior.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from calibration.screen import Screen
from models.geometry import Array, to_direction
from models.observe import Observation

BEZEL_MM = 15.0
USUAL_DOUBT_DEG = 6.0
LID_RADIUS_MM = 12.0
EYE_SIGNS = np.array([[1.0], [-1.0]])
SIZE_SPREAD = {"user": 0.04, "system": 0.06, "guess": 0.25}
MIN_APPROACH = 0.2
"""A ray that grazes or misses the plane is treated as meeting it at this cosine."""

SCREEN_TURN, SCREEN_CENTRE, LOG_SIZE, LOG_FOCAL = slice(0, 3), slice(3, 6), slice(6, 7), slice(7, 8)
OFFSET, EYE_OFFSET, HEAD_GAIN = slice(8, 10), slice(10, 12), slice(12, 16)
GAIN, EYE_GAIN, CUE_GAINS = slice(16, 18), slice(18, 20), slice(20, None)
"""`EYE_OFFSET` and `EYE_GAIN` are added for the left eye and taken away for the right."""

CUE_PRIORS = {
    # Each cue understates the eye's turn, so the means add up to more than one.
    # The (mean, spread) of each cue's gain into pitch, and into yaw.
    "network pitch": ((0.95, 0.25), (0.0, 0.08)),
    "network yaw": ((0.0, 0.06), (0.95, 0.2)),
    "iris pitch": ((0.5, 0.5), (0.0, 0.05)),
    "iris yaw": ((0.0, 0.05), (0.4, 0.3)),
    "upper lid": ((0.3, 0.3), (0.0, 0.02)),
    "lower lid": ((0.0, 0.3), (0.0, 0.02)),
}


def priors(screen: Screen, expected_error_deg: float) -> tuple[Array, Array]:
    """The parameters' means and spreads. The camera is most likely above the screen, but may be anywhere round it."""
    cue_gains = np.array(list(CUE_PRIORS.values()))
    # Where the network doubts itself, the landmarks are expected to do more of the work.
    faith = min(USUAL_DOUBT_DEG / expected_error_deg, 1)
    cue_gains[..., 0] *= np.array([[faith if cue.startswith("network") else 2 - faith] for cue in CUE_PRIORS])
    cue_gains = cue_gains.reshape(-1, 2)
    mean, spread = np.zeros((2, CUE_GAINS.start + len(cue_gains)))
    mean[SCREEN_CENTRE], spread[SCREEN_CENTRE] = (0, screen.height_mm / 2 + BEZEL_MM, 0), (120, 150, 40)
    spread[SCREEN_TURN] = 0.2, 0.12, 0.04
    spread[LOG_SIZE], spread[LOG_FOCAL] = SIZE_SPREAD[screen.size_source], 0.15
    spread[OFFSET], spread[EYE_OFFSET] = (0.1, 0.05), 0.1
    spread[HEAD_GAIN] = 0.25, 0.05, 0.05, 0.17
    mean[GAIN], spread[GAIN], spread[EYE_GAIN] = 1, (0.25, 0.12), 0.08
    mean[CUE_GAINS], spread[CUE_GAINS] = cue_gains.T
    return mean, spread


def cues(observed: Observation) -> Array:
    """(frames, 2, cues): the head's pitch and yaw, then the signs in `CUE_PRIORS` of where the eye points within it."""
    network, iris = observed.network_gaze - observed.head, observed.iris_gaze - observed.head
    return np.concatenate([observed.head, network, iris, observed.lids_mm / LID_RADIUS_MM], axis=-1)


class RayModel:
    """Several parameter vectors at once: results start (models, frames)."""

    def __init__(self, parameters: Array, resting_cues: Array) -> None:
        """Gains act on each eye's departures from its `resting_cues`, so each eye is calibrated on its own."""
        self.parameters, self.resting_cues = parameters, resting_cues
        p, count = parameters[:, None, None, :], len(parameters)
        self._to_screen = Rotation.from_rotvec(parameters[:, SCREEN_TURN]).as_matrix()[:, None]
        stretch = np.exp(p[..., LOG_FOCAL] * np.array([0, 0, 1]) - p[..., LOG_SIZE])
        self._place_eyes = stretch.transpose(0, 1, 3, 2) * self._to_screen
        self._screen_centre = p[..., SCREEN_CENTRE] * np.exp(-p[..., LOG_SIZE])
        self._view_error = np.expm1(-p[..., LOG_FOCAL])
        self._rest = resting_cues[:, 2:4].mean(axis=0) + p[..., OFFSET] + EYE_SIGNS * p[..., EYE_OFFSET]
        self._eye_gains = p[..., GAIN] + EYE_SIGNS * p[..., EYE_GAIN]
        self._head_gains = parameters[:, HEAD_GAIN].reshape(count, 1, 2, 2)
        self._cue_gains = parameters[:, CUE_GAINS].reshape(count, 1, -1, 2)

    def beside_still_eyes(self) -> "RayModel":
        """This model, and a second in which the eyes never move in the head."""
        parameters = self.parameters[[0, 0]]
        parameters[1, CUE_GAINS] = 0
        return RayModel(parameters, self.resting_cues)

    def eyes_mm(self, observed: Observation) -> Array:
        """The eyes (models, frames, 2, 3) from the screen's centre; the last coordinate is out of the screen."""
        return observed.origins_camera_mm @ self._place_eyes - self._screen_centre

    def eye_points_mm(self, observed: Observation) -> Array:
        """Where each eye's ray meets the screen, (models, frames, 2, 2), as `Screen.to_mm` measures."""
        change = cues(observed) - self.resting_cues
        head = observed.head + change[..., :2] @ self._head_gains
        gaze = head + self._rest + change[..., 2:] @ self._cue_gains * self._eye_gains
        rays = (to_direction(gaze)[..., None, :] @ observed.view_rotations)[..., 0, :]
        # Under a longer lens the eye lies nearer the optical axis than assumed, and its view turns with it.
        rays[..., :2] -= observed.view_rotations[..., 2, :2] * self._view_error
        rays, eyes = rays @ self._to_screen, self.eyes_mm(observed)
        hits = eyes[..., :2] + rays[..., :2] * eyes[..., 2:] / np.maximum(-rays[..., 2:], MIN_APPROACH)
        return hits * [-1, 1]


def fuse(eye_points_mm: Array, observed: Observation) -> Array:
    """One point from both eyes' calibrated points, weighted by E-Net."""
    return (eye_points_mm * observed.reliability[..., None]).sum(axis=-2)
