"""Image files: which of a folder's files they are, in what order, and their pixels."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from natsort import natsorted, ns

from models.geometry import Image
from models.image_file import SizeLimit, decode_image

FRAME_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm"})
"""The files that `read_image` can decode."""
MAX_SIDE_PX = 16384
FRAME_LIMIT = SizeLimit(MAX_SIDE_PX**2, MAX_SIDE_PX, f"{MAX_SIDE_PX:,} pixels a side")


def list_images(folder: Path, suffixes: Collection[str] = FRAME_SUFFIXES) -> list[Path]:
    """The folder's images in the order that a person would count them: 2.png before 10.png.

    Hidden files are left out, since macOS leaves one beside every image that it copies.
    """
    visible = (path for path in sorted(folder.iterdir()) if not path.name.startswith("."))
    images = [path for path in visible if path.suffix.lower() in suffixes and not path.is_dir()]
    return natsorted(images, key=lambda path: path.stem, alg=ns.IGNORECASE)


def read_image(path: Path) -> Image:
    """The file's pixels, upright and in BGR. Raises `UserError` if it is damaged or too large."""
    picture = decode_image(path, FRAME_LIMIT).picture
    if picture.mode != "RGB":  # Converting would copy it even so.
        picture = picture.convert("RGB")
    pixels = np.frombuffer(picture.tobytes("raw", "BGR"), np.uint8)
    return pixels.reshape(picture.height, picture.width, 3).copy()
