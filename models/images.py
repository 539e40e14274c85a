"""Image files: which of a folder's files they are, in what order, and their pixels."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from natsort import natsorted, ns

from models.errors import UserError
from models.geometry import Image

FRAME_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm"})
"""The files that `read_image` can decode."""
MAX_SIDE_PX = 16384


def list_images(folder: Path, suffixes: Collection[str] = FRAME_SUFFIXES) -> list[Path]:
    """The folder's images in the order that a person would count them: 2.png before 10.png.

    Hidden files are left out, since macOS leaves one beside every image that it copies.
    """
    visible = (path for path in sorted(folder.iterdir()) if not path.name.startswith("."))
    images = [path for path in visible if path.suffix.lower() in suffixes]
    return natsorted(images, key=lambda path: path.stem, alg=ns.IGNORECASE)


def read_image(path: Path) -> Image:
    """The file's pixels in BGR. Raises `UserError` if it is damaged or too large."""
    # OpenCV's imread cannot open accented paths on Windows.
    encoded = np.fromfile(path, np.uint8)
    with suppress(cv2.error):
        image = cv2.imdecode(encoded, cv2.IMREAD_COLOR)
        if image is not None and max(image.shape) <= MAX_SIDE_PX:
            return image
    raise UserError(f"The image {path} is damaged, or has a side over the limit of {MAX_SIDE_PX} pixels.")
