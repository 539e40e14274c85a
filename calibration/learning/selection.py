"""Which known looks a fit uses, when there are too many."""

import numpy as np
from scipy.spatial.distance import cdist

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
    are_near = cdist(targets, targets) < PLACE_RADIUS if len(targets) else []
    for row, is_near in enumerate(are_near):
        if neighbours[row] < MAX_LOOKS_AT_A_PLACE:
            chosen.append(row)
            neighbours += is_near
        if len(chosen) == MAX_LOOKS:
            break
    return chosen
