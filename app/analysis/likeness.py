"""Whether two image files hold the same picture, though one was compressed again or scaled."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from models.errors import UserError
from models.geometry import Array, Image
from models.images import read_image

THUMBNAIL_SIDE_PX = 320
GLANCE_SIDE_PX = 8
"""Most pictures that differ at all differ at this size too, where they are far quicker to compare."""
BLUR_PX = 5.0
"""The standard deviation of a blur that removes the noise of compression, and leaves a changed letter to be seen."""
MAX_CHANGE = 12, 20, 20
"""In brightness and the two axes of colour, out of 255, at any one place. JPEG keeps brightness best."""
MAX_SHAPE_CHANGE = 0.01
"""Scaling rounds an image's sides to whole pixels, which changes their ratio by less than this share."""


class Thumbnail(NamedTuple):
    """A picture, made small enough to compare with many others."""

    pixels: Image
    """A square, in YCrCb."""
    glance: Array
    """The same at `GLANCE_SIDE_PX`, as floats."""
    size_px: Array
    """(2,): the width and height of the picture itself."""


def read_thumbnail(path: Path | None) -> Thumbnail | None:
    """The thumbnail of an image file, or None if the file is lost or damaged."""
    if path:
        with suppress(OSError, UserError):
            picture = read_image(path)
            height_px, width_px = picture.shape[:2]
            pixels = cv2.cvtColor(_square(picture, THUMBNAIL_SIDE_PX), cv2.COLOR_BGR2YCrCb)
            glance = _square(pixels, GLANCE_SIDE_PX).astype(np.float32)
            return Thumbnail(pixels, glance, np.array([width_px, height_px]))
    return None


def look_alike(first: Thumbnail | None, second: Thumbnail | None) -> bool:
    """Whether no part of the picture has changed, at the scale of the smaller. One that is lost is like no other."""
    if first is None or second is None:
        return False
    if (np.abs(first.glance - second.glance) > MAX_CHANGE).any():
        return False
    scale_across, scale_down = first.size_px / second.size_px
    if abs(scale_across / scale_down - 1) > MAX_SHAPE_CHANGE:
        return False
    sigmas = BLUR_PX * THUMBNAIL_SIDE_PX / np.minimum(first.size_px, second.size_px)
    sigma_across, sigma_down = np.minimum(sigmas, THUMBNAIL_SIDE_PX / 10)
    change = first.pixels.astype(np.float32) - second.pixels
    blurred = cv2.GaussianBlur(change, (0, 0), sigma_across, sigmaY=sigma_down)
    return bool((np.abs(blurred) <= MAX_CHANGE).all())


def _square(picture: Image, side_px: int) -> Image:
    return cv2.resize(picture, (side_px, side_px), interpolation=cv2.INTER_AREA)
