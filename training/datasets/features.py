"""An eye's appearance as a few numbers, for methods that are not networks (Yu et al. 2016, Section 4.1)."""

import cv2
import numpy as np

from models.geometry import Array, Image, unit

BETWEEN_CORNERS = np.s_[..., 6:30, 6:54]
"""Normalised patches are already aligned on the eye's corners, so a fixed crop stands for the paper's steps 2 and 3."""
PAIR_SHAPES = {"30-D": (3, 5), "64-D": (4, 8)}
"""The rows and columns of each eye where both are used together, under the paper's names."""
SINGLE_SHAPE = 9, 15
"""The rows and columns of an eye that is used on its own."""


def downsample(patches: Image, shape: tuple[int, int]) -> Array:
    """Equalised patches (..., 36, 60) as unit vectors (..., rows × columns)."""
    rows, columns = shape
    *leading_axes, height, width = patches.shape
    crops = patches.reshape(-1, height, width)[BETWEEN_CORNERS].astype(np.float32)
    small = np.array([cv2.resize(crop, (columns, rows), interpolation=cv2.INTER_AREA) for crop in crops], float)
    return unit(small.reshape(*leading_axes, -1) + 1e-9)  # A black patch must still have a length to divide by.
