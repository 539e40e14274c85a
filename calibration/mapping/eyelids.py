"""How far the eyes are open, which tells looks from blinks."""

import numpy as np

from calibration.mapping.groups import Groups, group_masks
from models.geometry import Array
from models.observe import Observation

SHUT_MM = 2.0
"""No eye this narrow can be read."""
USUAL_OPENING_QUANTILE = 0.75
"""It is above the median, so that it holds even if the person blinked through half of a target's frames."""


def eye_opening_mm(observed: Observation) -> Array:
    """The opening in each frame: the mean of the network's and the landmarks', mostly of the more reliable eye."""
    upper_lid_mm = observed.lids_mm[..., 0]
    lower_lid_mm = observed.lids_mm[..., 1]
    each_eye_mm = (observed.opening_mm + (upper_lid_mm - lower_lid_mm)) / 2
    return (each_eye_mm * observed.reliability).sum(axis=-1)


def find_open_eyes(observed: Observation, groups: Groups, blink_share: float) -> Array:
    """A mask (frames,) of those whose eyes are open, and about as open as in the other frames of their target."""
    openings_mm = eye_opening_mm(observed)
    usual_mm = np.array([np.quantile(openings_mm[members], USUAL_OPENING_QUANTILE) for members in group_masks(groups)])
    return openings_mm > np.maximum(SHUT_MM, blink_share * usual_mm[groups])


def narrowest_opening_mm(observed: Observation, groups: Groups, weights: Array) -> float:
    """The median opening at the target where it is least, among the frames that have any weight."""
    openings_mm = eye_opening_mm(observed)
    trusted = weights > 0
    return min(float(np.median(openings_mm[trusted & (groups == group)])) for group in set(groups[trusted]))
