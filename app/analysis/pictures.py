"""The picture of a stimulus that gaze is drawn over, and pictures as the content of files."""

from typing import NamedTuple

import cv2
import numpy as np

from app.study.stimulus import Stimulus
from models.geometry import Array, Image

BLANK_GREY = 60
JPEG_QUALITY = 85
MAX_SIDE_PX = 32_000
"""OpenCV warps, and Qt paints, nothing longer."""
MAX_PIXELS = 64_000_000
PICTURE_THREADS = 2
"""An export reads and encodes this many pictures at once."""


class Box(NamedTuple):
    """An upright rectangle, such as the part of a stimulus that is in view."""

    left: float
    top: float
    width: float
    height: float

    def in_shares_of(self, size_px: Array) -> Box:
        """The same part in shares of a whole, whose width and height are `size_px` (2,)."""
        width_px, height_px = size_px.tolist()
        return Box(self.left / width_px, self.top / height_px, self.width / width_px, self.height / height_px)


WHOLE = Box(0, 0, 1, 1)
"""In shares of a picture's width and height."""


def whole_of(stimulus: Stimulus) -> Box:
    """All of a stimulus, in its own pixels."""
    return Box(0, 0, stimulus.width_px, stimulus.height_px)


def picture_size_px(stimulus: Stimulus, max_width_px: float) -> tuple[int, int]:
    """A stimulus's own size, or a smaller one if it is wider than this or larger than a picture can be."""
    pixels = stimulus.width_px * stimulus.height_px
    scale = min(1, max_width_px / stimulus.width_px, MAX_SIDE_PX / stimulus.size_px.max(), (MAX_PIXELS / pixels) ** 0.5)
    return scaled_px(stimulus.size_px, scale)


def scaled_px(size_px: Array, scale: float) -> tuple[int, int]:
    """A width and a height (2,) times `scale`, in whole pixels and at least one."""
    width_px, height_px = (size_px * scale).tolist()
    return max(round(width_px), 1), max(round(height_px), 1)


def enlarge_part(picture: Image, part: Box, size_px: tuple[int, int]) -> Image:
    """A `part` of a picture, in shares of its width and height, at another size. It may also be made smaller."""
    height_px, width_px = picture.shape[:2]
    left_px, top_px, across_px, down_px = np.multiply(part, (width_px, height_px) * 2)
    steps_px = np.array([across_px, down_px]) / size_px
    if part == WHOLE and size_px == (width_px, height_px):
        return picture
    if part == WHOLE:
        return cv2.resize(picture, size_px, interpolation=cv2.INTER_AREA if steps_px.min() > 1 else cv2.INTER_LINEAR)
    first_px = np.array([left_px, top_px]) + steps_px / 2 - 0.5  # OpenCV counts from the middle of a pixel.
    to_picture = np.column_stack([np.diag(steps_px), first_px])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, to_picture, size_px, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def encode_png(picture: Image) -> bytes:
    """The content of a PNG file that holds a BGR picture."""
    _, encoded = cv2.imencode(".png", picture)
    return encoded.tobytes()


def encode_jpeg(picture: Image) -> bytes:
    """The content of a JPEG file that holds a BGR picture."""
    _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    return encoded.tobytes()
