"""Frames of one target are near copies, so they are weighed and left out together."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from models.geometry import Array

Groups = NDArray[np.intp]
"""Each frame's group, numbered from 0 with no gaps."""

MOST_GROUPS = 25
REACH = 0.12
"""Targets nearer than this share of their whole span count as one region."""


def group_targets(targets: Array) -> Groups:
    """A group for each fixed target, or for each region that a moving one passes through."""
    reach = REACH * np.linalg.norm(np.ptp(targets, axis=0))
    centres = targets[:1]
    while len(centres) < MOST_GROUPS and (gaps := cdist(targets, centres).min(axis=1)).max() > reach:
        centres = np.vstack([centres, targets[gaps.argmax()]])
    return cdist(targets, centres).argmin(axis=1)


def equal_shares(groups: Groups) -> Array:
    """Weights under which every group counts once."""
    return 1 / np.bincount(groups)[groups]
