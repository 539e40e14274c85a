"""Frames of one target are near copies, so they are weighed and left out together."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from models.geometry import Array
from models.observe import Observation

Groups = NDArray[np.intp]
"""Each frame's group, numbered from 0 with no gaps."""

MAX_GROUPS = 25
REACH = 0.12
"""Targets nearer than this share of their whole span count as one region."""
MAX_SPLIT_GROUPS, MAX_POSES = 40, 10
HEAD_TURN, HEAD_SHIFT_MM = np.radians(15), 110.0


def group_targets(targets: Array) -> Groups:
    """A group for each fixed target, or for each region that a moving one passes through."""
    return _cluster(targets, REACH * float(np.linalg.norm(np.ptp(targets, axis=0))), MAX_GROUPS)


def split_by_head(groups: Groups, observed: Observation) -> Groups:
    """One target seen from clearly different head poses says as much as several targets."""
    poses = np.hstack([observed.head.mean(axis=1) / HEAD_TURN, observed.origins_camera_mm.mean(axis=1) / HEAD_SHIFT_MM])
    split, count = np.empty_like(groups), 0
    for members in (groups == group for group in range(groups.max() + 1)):
        room = MAX_SPLIT_GROUPS - count - (groups.max() - groups[members][0])
        split[members] = count + _cluster(poses[members], 1, min(room, MAX_POSES))
        count = split[members].max() + 1
    return split


def _cluster(points: Array, reach: float, most: int) -> Groups:
    """Add the point farthest from every centre as a centre, until all are within reach of one."""
    centres = points[:1]
    while len(centres) < most and (gaps := cdist(points, centres).min(axis=1)).max() > reach:
        centres = np.vstack([centres, points[gaps.argmax()]])
    return cdist(points, centres).argmin(axis=1)


def group_medians(values: Array, groups: Groups) -> Array:
    return np.array([np.median(values[groups == group], axis=0) for group in range(groups.max() + 1)])


def equal_shares(groups: Groups) -> Array:
    """Weights under which every group counts once."""
    return 1 / np.bincount(groups)[groups]
