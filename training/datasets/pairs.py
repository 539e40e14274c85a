"""What every dataset is read into: a NumPy structured array, with a record for each frame.

    patches      (2, height, width)   grey pixels, unmirrored
    gaze         (2, 2)               where each eye points
    head         (2, 2)               where the head points
    opening_mm   (2,)                 the distance between the lids, or NaN where it is not known

The first axis of each field is the person's left eye and then their right. Angles are (pitch, yaw) in radians, in that
eye's own view.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from models.geometry import Array, Image, to_angles
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH, equalize

Pairs = NDArray[np.void]
"""Frames (n,) of the type `FILMED` or `RENDERED`, usually all of one person."""

RENDERED_HEIGHT = 46
RENDERED_WIDTH = 74
VISIBLE_OPENING_MM = 2.5
"""An eye that is no more open than this shows no gaze."""


def _pair_type(height: int, width: int) -> np.dtype:
    return np.dtype(
        [
            ("patches", np.uint8, (2, height, width)),
            ("gaze", np.float32, (2, 2)),
            ("head", np.float32, (2, 2)),
            ("opening_mm", np.float32, (2,)),
        ]
    )


FILMED = _pair_type(PATCH_HEIGHT, PATCH_WIDTH)
"""Equalised and ready for the network."""
RENDERED = _pair_type(RENDERED_HEIGHT, RENDERED_WIDTH)
"""Clean, and larger than the network's input so that `training.augment` can shift and turn the crop."""


def filmed_pairs(patches: Image, gazes: Array, head_rotation_vectors: Array) -> Pairs:
    """Pairs from a publisher's patches (frames, 2, 36, 60) and vectors (frames, 2, 3) in each eye's view.

    Raises `ValueError` if a label is not a number.
    """
    pairs = np.zeros(len(patches), FILMED)
    pairs["patches"] = [[equalize(np.ascontiguousarray(eye, np.uint8)) for eye in pair] for pair in patches]
    pairs["gaze"] = to_angles(gazes)
    pairs["head"] = _head_angles(head_rotation_vectors)
    pairs["opening_mm"] = np.nan
    if not np.isfinite([pairs["gaze"], pairs["head"]]).all():
        raise ValueError("a label is not a number")
    return pairs


def _head_angles(rotation_vectors: Array) -> Array:
    """The pitch and yaw (..., 2) of heads with these rotation vectors (..., 3)."""
    facing = Rotation.from_rotvec(rotation_vectors.reshape(-1, 3)).apply([0, 0, -1])
    return to_angles(facing.reshape(rotation_vectors.shape))
