"""Frames of one target are near copies of each other, so they are weighed and left out together, as a group."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from models.geometry import Array
from models.observe import Observation

Groups = NDArray[np.intp]
"""Each frame's group (frames,), numbered from 0 with no gaps."""

MAX_TARGET_GROUPS = 25
# These three are shares of the span of all the targets.
MIN_TARGET_SPACING = 0.05
"""Fixed targets are at least this far apart, as the rows of the densest layout are on the widest screen."""
FIXED_TARGET_TOLERANCE = 0.01
"""A target whose frames all lie this near to their median place is fixed."""
REGION_REACH = 0.12
"""Where targets move or are scattered, those this near to each other count as one region."""

MAX_SPLIT_GROUPS = 40
MAX_POSES_PER_TARGET = 10
DISTINCT_HEAD_TURN = np.radians(15)
DISTINCT_HEAD_SHIFT_MM = 110.0


def group_targets(targets: Array) -> Groups:
    """A group for each fixed target (frames, 2), or for each region that a moving one passes through."""
    span = float(np.linalg.norm(np.ptp(targets, axis=0)))
    places = _cluster(targets, MIN_TARGET_SPACING * span, MAX_TARGET_GROUPS)
    from_own_place = np.linalg.norm(targets - group_medians(targets, places)[places], axis=1)
    if from_own_place.max() <= FIXED_TARGET_TOLERANCE * span:
        return places
    return _cluster(targets, REGION_REACH * span, MAX_TARGET_GROUPS)


def split_by_head_pose(groups: Groups, observed: Observation) -> Groups:
    """Split each group by the head's pose. One target seen from clearly different poses says as much as several."""
    turns = observed.head.mean(axis=1) / DISTINCT_HEAD_TURN
    shifts = observed.origins_camera_mm.mean(axis=1) / DISTINCT_HEAD_SHIFT_MM
    poses = np.hstack([turns, shifts])

    split = np.empty_like(groups)
    next_number = 0
    for group, members in enumerate(group_masks(groups)):
        groups_to_come = count_groups(groups) - 1 - group
        room = MAX_SPLIT_GROUPS - next_number - groups_to_come
        split[members] = next_number + _cluster(poses[members], 1, min(room, MAX_POSES_PER_TARGET))
        next_number = int(split[members].max()) + 1
    return split


def count_groups(groups: Groups) -> int:
    """How many groups there are."""
    return int(groups.max(initial=-1)) + 1


def group_masks(groups: Groups) -> list[Array]:
    """For each group in turn, a mask (frames,) of its members."""
    return [groups == group for group in range(count_groups(groups))]


def group_medians(values: Array, groups: Groups) -> Array:
    """The median (groups, ...) of each group's `values` (frames, ...)."""
    return np.array([np.median(values[members], axis=0) for members in group_masks(groups)])


def equal_shares(groups: Groups) -> Array:
    """Weights (frames,) under which every group counts once."""
    return 1 / np.bincount(groups)[groups]


def _cluster(points: Array, reach: float, max_clusters: int) -> Groups:
    """Farthest-point clustering: the point farthest from every centre becomes one, until all are within reach."""
    centres = points[:1]
    while len(centres) < max_clusters:
        distances = cdist(points, centres).min(axis=1)
        if distances.max() <= reach:
            break
        centres = np.vstack([centres, points[distances.argmax()]])
    return cdist(points, centres).argmin(axis=1)
