"""Why a calibration is not good, in a sentence that tells the user what to change."""

from collections.abc import Sequence

import numpy as np

from calibration.mapping.mapper import OUTLIER_FACTOR
from models.observe import Observation

TOO_FEW_TARGETS = "Too few targets were seen with open eyes. Look at each target until it moves on."
TARGETS_TOO_CLOSE = (
    "The targets cover too little of the screen to measure the accuracy on the rest. "
    "Use targets near all of its edges, and check that none are missing."
)
UPSIDE_DOWN = "Your gaze went up as the targets went down. Check that the targets' y counts downward from the top."
HEAD_MOVED_MM = 35.0
HEAD_TURNED_DEG = 8.0
MIN_PIXELS_PER_MM = 1.0
HARD_TO_READ_DEG = 7.0
"""Of the error that the network expects of the better eye."""


def likely_cause(errors_deg: Sequence[float], calibrated: Observation, validated: Observation) -> str:
    """The first cause that fits, given each target's error and the frames of the calibration and of its validation."""
    if _head_moved(calibrated, validated):
        return "Your head moved after the calibration. Sit in a position that you can keep."
    if max(errors_deg) > OUTLIER_FACTOR * np.median(errors_deg):
        return "One target is far off, so you may have looked away. Look at the very centre of each."
    if np.median(validated.pixels_per_mm) < MIN_PIXELS_PER_MM:
        return "Your eyes are only a few pixels wide in the picture. Sit closer to the camera."
    if np.median(validated.expected_error_deg.min(axis=1)) > HARD_TO_READ_DEG:
        return "Your eyes are hard to read. Light your face from the front, and tilt glasses to lose reflections."
    return "Your gaze did not match the targets closely. Keep your head still and look at the very centre of each."


def _head_moved(before: Observation, after: Observation) -> bool:
    frames_and_eyes = 0, 1
    shift_mm = after.origins_camera_mm.mean(frames_and_eyes) - before.origins_camera_mm.mean(frames_and_eyes)
    turn_deg = np.degrees(after.head.mean(frames_and_eyes) - before.head.mean(frames_and_eyes))
    return bool(np.linalg.norm(shift_mm) > HEAD_MOVED_MM or np.linalg.norm(turn_deg) > HEAD_TURNED_DEG)
