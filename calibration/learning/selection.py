"""Which known looks a fit uses, when there are too many."""

import numpy as np

from models.geometry import Array

MAX_LOOKS = 200
MAX_LOOKS_AT_A_PLACE = 10
"""More would teach the fit that the person is always looking there, and pull the gaze toward it."""
PLACE_RADIUS = 0.06
"""In radians, about 3.5°."""


def select_looks(targets: Array) -> list[int]:
    """The rows to use of `targets` (looks, 2), which are in radians and in order of preference."""
    neighbours = np.zeros(len(targets), int)
    chosen: list[int] = []
    for row, target in enumerate(targets):
        if neighbours[row] < MAX_LOOKS_AT_A_PLACE:
            chosen.append(row)
            neighbours += np.hypot(*(targets - target).T) < PLACE_RADIUS
        if len(chosen) == MAX_LOOKS:
            break
    return chosen
