"""Whether a calibration's targets are spread over the screen."""

import numpy as np
from shapely import MultiPoint

from calibration.screen import Screen
from models.geometry import Array

# All of these are shares of the screen.
MIN_AREA = 0.2
"""Of the smallest convex shape round the targets. The usual nine have 0.74."""
MIN_SPAN = 0.45
"""From the first target to the last, across and down."""
CROWDED_REACH = 0.85
"""Targets meant for a screen that is a sixth smaller reach no farther than this."""
CROWDED_MIDDLE = 0.45
"""Their middle then lies before this, where that of a small, centred layout does not."""


def covers_screen(targets_px: Array, screen: Screen) -> bool:
    """Whether errors at these targets (n, 2) can speak for the whole screen."""
    places = targets_px / screen.size_px
    return bool(MultiPoint(places).convex_hull.area >= MIN_AREA and np.ptp(places, axis=0).min() >= MIN_SPAN)


def is_crowded_top_left(targets_px: Array, screen: Screen) -> bool:
    """Whether these targets (n, 2) lie as those of a smaller screen would."""
    places = targets_px / screen.size_px
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    return bool(places.max() <= CROWDED_REACH and middle.mean() < CROWDED_MIDDLE)
