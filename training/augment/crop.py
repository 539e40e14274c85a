"""Cuts the network's patch from a larger rendered one, as imperfect landmarks would place it."""

import cv2
import numpy as np

from models.geometry import Array, Image, to_angles, to_direction
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH
from training.datasets.pairs import RENDERED_HEIGHT, RENDERED_WIDTH

PATCH_SIZE = PATCH_WIDTH, PATCH_HEIGHT
"""In the order that OpenCV takes it."""
CENTRE_PX = (RENDERED_WIDTH - 1) / 2, (RENDERED_HEIGHT - 1) / 2
MARGIN_PX = (RENDERED_WIDTH - PATCH_WIDTH) / 2, (RENDERED_HEIGHT - PATCH_HEIGHT) / 2


def crop(rendered: Image, shift_px: Array, scale: float, roll: float) -> Array:
    """The middle (36, 60) of a picture that is enlarged, turned clockwise by `roll` radians, and shifted."""
    warp: Array = cv2.getRotationMatrix2D(CENTRE_PX, -np.degrees(roll), scale)
    warp[:, 2] += shift_px - MARGIN_PX
    patch = cv2.warpAffine(rendered, warp, PATCH_SIZE, borderMode=cv2.BORDER_REPLICATE)
    return patch.astype(np.float32)


def centre_crop(rendered: Image) -> Image:
    """The patch (36, 60) that perfect landmarks would give."""
    return crop(rendered, shift_px=np.zeros(2), scale=1, roll=0).astype(np.uint8)


def roll_angles(angles: Array, rolls: Array) -> Array:
    """What pitches and yaws (frames, 2 eyes, 2) become when `crop` turns their pictures by `rolls` (frames,)."""
    x, y, z = np.moveaxis(to_direction(angles), -1, 0)
    cosine = np.cos(rolls)[:, None]
    sine = np.sin(rolls)[:, None]
    turned = np.stack([cosine * x - sine * y, sine * x + cosine * y, z], axis=-1)
    return to_angles(turned).astype(np.float32)
