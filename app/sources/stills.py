"""Frames from a folder of images."""

from pathlib import Path

from app.sources.frame import NOMINAL_INTERVAL_MS, CameraInfo, Frame
from app.sources.source import Source
from models.errors import UserError
from models.images import list_images, read_image


class Stills(Source):
    """A folder's images in natural order. They have no times of their own, and none is related to the one before."""

    camera = CameraInfo(clock="nominal")

    def __init__(self, name: str) -> None:
        self._paths = list_images(Path(name))
        if not self._paths:
            raise UserError(f"The folder {Path(name)} holds no images (JPEG, PNG, BMP, TIFF or WebP).")
        self.length = len(self._paths)
        self._frames_read = 0

    @classmethod
    def accepts(cls, name: str) -> bool:
        return Path(name).is_dir()

    def read(self) -> Frame | None:
        number = self._frames_read
        if number == len(self._paths):
            return None
        self._frames_read += 1
        return Frame(number, number * NOMINAL_INTERVAL_MS, read_image(self._paths[number]), still=True)
