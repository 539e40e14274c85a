"""Frames from a folder of images."""

from pathlib import Path

from app.sources.frame import NOMINAL_INTERVAL_MS, CameraInfo, Frame
from app.sources.source import Source
from models.errors import UserError, explain
from models.geometry import Image
from models.images import list_images, read_image

OTHER_IMAGE_SUFFIXES = {
    *(".avif", ".gif", ".heic", ".heif", ".jfif", ".jp2", ".jpe", ".jxl", ".psd", ".svg"),  # Everyday formats.
    *(".dcm", ".exr", ".fits", ".pbm", ".pnm", ".tga"),  # Those of laboratories and renderers.
    *(".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".raf", ".raw", ".rw2"),  # Cameras' raw files.
}
"""These files are not frames, though the user may count them as such."""


class Stills(Source):
    """A folder's images in natural order. They have no times of their own, and none is related to the one before."""

    camera = CameraInfo(clock="nominal")

    def __init__(self, name: str) -> None:
        self._paths = list_images(Path(name))
        if not self._paths:
            raise UserError(f"The folder {Path(name)} holds no images (JPEG, PNG, BMP, TIFF or WebP).")
        self.length = len(self._paths)
        self._other_images_note = _describe_other_images(Path(name))
        self._first_fault = ""
        self.damage = self._other_images_note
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
            self._first_fault = self._first_fault or explain(error)
            self.damage = f"{self._first_fault} {self._other_images_note}".strip()
            return None


def _describe_other_images(folder: Path) -> str:
    """A sentence on the images that are left out, which shifts the numbers of later frames. Empty if there are none."""
    paths = list_images(folder, OTHER_IMAGE_SUFFIXES)
    if not paths:
        return ""
    return (
        "Images that are not named as JPEG, PNG, BMP, TIFF, WebP, PGM or PPM are left out, and have no frame number "
        f"({len(paths):,} in all, starting with {paths[0].name})."
    )
