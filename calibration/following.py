"""Whether the eyes went the way that the targets did. This needs no fit, and so no fit can hide the answer."""

from typing import NamedTuple

import numpy as np

from calibration.mapping.groups import group_medians, group_targets
from models.geometry import Array
from models.observe import Observation

CLEAR_ACROSS = 0.7
"""People who follow their targets give over 0.8."""
CLEAR_DOWN = 0.5
"""The eyes' pitch is harder to read, and most people give over 0.65."""
MAX_DEVIATIONS = 3
"""A target's gaze counts as no farther than this many median deviations from the middle, so that one look down at the
keyboard cannot turn the sign."""


class Following(NamedTuple):
    """The correlation, over targets, between the uncalibrated gaze and the target. It is near 1 when all is well."""

    across: float
    down: float

    @property
    def is_mirrored(self) -> bool:
        """Whether the eyes went left as the targets went right."""
        return self.across < -CLEAR_ACROSS

    @property
    def is_upside_down(self) -> bool:
        """Whether someone who did follow the targets looked up as they went down."""
        return abs(self.across) > CLEAR_ACROSS and self.down < -CLEAR_DOWN


def measure_following(observed: Observation, targets_px: Array) -> Following:
    """How the gaze in a stack of frames went with their targets (frames, 2)."""
    groups = group_targets(targets_px)
    pitches, yaws = _winsorize(group_medians(observed.rough_gaze, groups)).T
    across_px, down_px = group_medians(targets_px, groups).T
    return Following(across=_correlation(yaws, across_px), down=_correlation(-pitches, down_px))


def _winsorize(angles: Array) -> Array:
    from_middle = angles - np.median(angles, axis=0)
    limits = MAX_DEVIATIONS * np.median(np.abs(from_middle), axis=0)
    return from_middle.clip(-limits, limits)


def _correlation(first: Array, second: Array) -> float:
    """Pearson's, or 0 if either does not vary."""
    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])
