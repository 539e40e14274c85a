"""Frames from a folder of images."""

from pathlib import Path

from app.sources.frame import NOMINAL_INTERVAL_MS, CameraInfo, Frame
from app.sources.source import Source
from models.errors import UserError, explain
from models.geometry import Image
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
        self._last_image = self._find_readable_image()
        """An unreadable frame takes its size from this."""

    @classmethod
    def accepts(cls, name: str) -> bool:
        return Path(name).is_dir()

    def read(self) -> Frame | None:
        number = self._frames_read
        if number == len(self._paths):
            return None
        self._frames_read += 1
        frame = Frame(number, number * NOMINAL_INTERVAL_MS, self._last_image, still=True)
        image = self._try_reading(self._paths[number])
        if image is None:
            return frame.as_unreadable()
        self._last_image = image
        return frame._replace(image=image)

    def _find_readable_image(self) -> Image:
        for path in self._paths:
            image = self._try_reading(path)
            if image is not None:
                return image
        raise UserError(f"No image in the folder can be read. {self.damage}")

    def _try_reading(self, path: Path) -> Image | None:
        """The first image that fails is named to the user, with the cause."""
        try:
            return read_image(path)
        except (UserError, OSError) as error:
            self.damage = self.damage or explain(error)
            return None
