"""Section 4.1: an eye's appearance as a few numbers."""

import cv2
import numpy as np

from models.geometry import Array, Image, unit

BETWEEN_CORNERS = slice(6, 30), slice(6, 54)
"""Normalised patches are already aligned on the eye's corners, so a fixed crop stands for steps 2 and 3."""
PAIR_SHAPES = {"30-D": (3, 5), "64-D": (4, 8)}
SINGLE_SHAPE = 9, 15


def downsample(patches: Image, shape: tuple[int, int]) -> Array:
    """Equalised patches (..., 36, 60) as unit vectors (..., rows × columns)."""
    crops = patches.reshape(-1, *patches.shape[-2:])[:, *BETWEEN_CORNERS].astype(np.float32)
    small = np.array([cv2.resize(crop, shape[::-1], interpolation=cv2.INTER_AREA) for crop in crops], float)
    return unit(small.reshape(*patches.shape[:-2], -1) + 1e-9)
