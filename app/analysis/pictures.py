"""The picture of a stimulus that gaze is drawn over, and pictures as the content of files."""

from contextlib import suppress

import cv2
import numpy as np

from app.study.stimulus import Stimulus
from models.errors import UserError
from models.geometry import Image
from models.images import read_image

BLANK_GREY = 60
JPEG_QUALITY = 85


def backdrop(stimulus: Stimulus, longer_side_px: int) -> Image:
    """A stimulus in BGR. It is plain grey for the bare screen, and where the recording's copy is lost or damaged."""
    width_px, height_px = np.ceil(stimulus.size_px * longer_side_px / stimulus.size_px.max()).astype(int)
    if stimulus.picture:
        with suppress(OSError, UserError):
            return cv2.resize(read_image(stimulus.picture), (width_px, height_px), interpolation=cv2.INTER_AREA)
    return np.full((height_px, width_px, 3), BLANK_GREY, np.uint8)


def encode_png(picture: Image) -> bytes:
    """The content of a PNG file that holds a BGR picture."""
    _, encoded = cv2.imencode(".png", picture)
    return encoded.tobytes()


def encode_jpeg(picture: Image) -> bytes:
    """The content of a JPEG file that holds a BGR picture."""
    _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    return encoded.tobytes()
