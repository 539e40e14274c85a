"""Makes other eye patches from one of a person's own."""

import cv2
import numpy as np

from models.geometry import Array, Image
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH, equalize

WARP_SPREADS = np.array([[0.015, 0.015, 0.45], [0.01, 0.015, 0.45]])
"""Of each entry of a patch's affine warp about its centre. The last column is its shift in pixels."""
LIGHT_SPREAD = 0.12
LIGHT_CELLS = 2, 3
NOISE_LEVELS = 4.0
UPPER_LID_ROW = 13
"""About where the upper lid's edge lies in the patch of an open eye."""


def vary(patch: Image, rng: np.random.Generator) -> Array:
    """The patch as another frame might have shown it."""
    size = PATCH_WIDTH, PATCH_HEIGHT
    warp = rng.normal(0, WARP_SPREADS)
    warp[:, 2] -= warp[:, :2] @ size / 2
    warped = cv2.warpAffine(patch, np.eye(2, 3) + warp, size, borderMode=cv2.BORDER_REPLICATE)
    light = cv2.resize(rng.normal(1, LIGHT_SPREAD, LIGHT_CELLS), size)
    return (warped * light + rng.normal(0, NOISE_LEVELS, patch.shape)).clip(0, 255)


def lower_lid(patch: Image, by_px: float) -> Image:
    """The patch with its upper lid drawn down over the eye, most of all midway between the corners."""
    columns, rows = np.meshgrid(np.arange(PATCH_WIDTH), np.arange(PATCH_HEIGHT))
    shifts_px = by_px * np.sin(np.pi * columns / PATCH_WIDTH) ** 2
    source_rows = np.where(rows < UPPER_LID_ROW + shifts_px, rows * UPPER_LID_ROW / (UPPER_LID_ROW + shifts_px), rows)
    return equalize(cv2.remap(patch, columns.astype(np.float32), source_rows.astype(np.float32), cv2.INTER_LINEAR))
