"""Frames from a video or a folder of stills."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from natsort import natsorted, ns

from app.sources.frame import Frame
from models.errors import UserError

IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm"}
MAX_SIDE_PX = 16384
NOMINAL_INTERVAL_MS = 1000 / 30
"""Stills have no times of their own."""


class Footage(NamedTuple):
    frames: Iterator[Frame]
    length: int | None
    """As a video's container states it, which is not always the truth."""


def open_footage(path: Path, mirrored: bool = False) -> Footage:
    if not path.exists():
        raise UserError(f"There is no video or folder at {path}.")
    frames, length = _stills(path) if path.is_dir() else _video(path)
    return Footage(map(unmirror, frames) if mirrored else frames, length)


def unmirror(frame: Frame) -> Frame:
    return frame._replace(image=cv2.flip(frame.image, 1))


def _stills(folder: Path) -> Footage:
    images = [path for path in folder.iterdir() if path.suffix.lower() in IMAGE_SUFFIXES and path.name[0] != "."]
    if not images:
        raise UserError(f"The folder {folder} holds no images (JPEG, PNG, BMP, TIFF or WebP).")

    def read(number: int, path: Path) -> Frame:
        # OpenCV's imread cannot open accented paths on Windows.
        with suppress(cv2.error):
            image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
            if image is not None and max(image.shape) <= MAX_SIDE_PX:
                return Frame(number, number * NOMINAL_INTERVAL_MS, image, still=True)
        raise UserError(f"The image {path} is damaged, or has a side over the limit of {MAX_SIDE_PX} pixels.")

    ordered = natsorted(sorted(images), key=lambda path: path.stem, alg=ns.IGNORECASE)
    return Footage(map(read, range(len(ordered)), ordered), len(ordered))


def _video(path: Path) -> Footage:
    video = cv2.VideoCapture(str(path.resolve()))
    video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    if not video.grab():
        raise UserError(f"The file {path} is damaged or is not a video.")
    interval_ms = 1000 / rate_hz if (rate_hz := video.get(cv2.CAP_PROP_FPS)) > 0 else NOMINAL_INTERVAL_MS

    def frames() -> Iterator[Frame]:
        number = 0
        try:
            while (image := video.retrieve()[1]) is not None:
                # A bare stream, such as a Raspberry Pi's .h264, has a rate and no timestamps.
                yield Frame(number, max(video.get(cv2.CAP_PROP_POS_MSEC), 0) or number * interval_ms, image)
                number += 1
                if not video.grab():
                    return
        finally:
            video.release()

    length = int(video.get(cv2.CAP_PROP_FRAME_COUNT))
    return Footage(frames(), length if length > 0 else None)
