"""One person with a fixed head, seen by several cameras while they look at points on a screen."""

from typing import NamedTuple

import numpy as np

from models.geometry import Array, Image
from models.normalize import DISTANCE_MM


class Views(NamedTuple):
    """Unlike `Pairs`, these are labelled by the target alone, so they serve only after a calibration."""

    name: str
    patches: Image
    """(targets, cameras, 2 eyes, 36, 60)"""
    targets_mm: Array
    """(targets, 2), across and down the screen."""


def error_deg(points_mm: Array, truth_mm: Array) -> Array:
    """The angles (...) between points (..., 2) on a screen 600 mm away: Yu et al. 2016, Eq. 30."""
    distances_mm = np.linalg.norm(points_mm - truth_mm, axis=-1)
    return np.degrees(np.arctan(distances_mm / DISTANCE_MM))
