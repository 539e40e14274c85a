"""Turns a folder of images into what the screen will show, before any participant sits down."""

import hashlib
import io
import unicodedata
import warnings
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from natsort import natsorted, ns
from PIL import Image, ImageCms, ImageOps

from app.analysis.viewings import Stimulus
from app.live.events import BACKDROP
from calibration.screen import Screen
from models.errors import UserError

FORMATS = "JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"
SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif"}
UNREADABLE_SUFFIXES = {".heic", ".heif", ".svg", ".psd"}
"""Meant as images, so they are named and not passed over."""
MAX_PIXELS = 250_000_000
MAX_IMAGES = 2000
QUARTER_TURNS = {5, 6, 7, 8}
ORIENTATION = 0x0112


class ImageStore:
    """Keeps each image upright, opaque and no larger than the screen, in a temporary folder."""

    def __init__(self) -> None:
        self._folder: TemporaryDirectory[str] | None = None
        self._ready: dict[tuple[object, ...], Stimulus] = {}

    def prepare(self, folder: Path, screen: Screen) -> list[Stimulus]:
        """In natural order. Raises `UserError` naming every image that cannot be shown."""
        if not folder.is_dir():
            raise UserError(f"There is no folder of images at {folder}.")
        paths = [p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES | UNREADABLE_SUFFIXES and p.name[0] != "."]
        if not 0 < len(paths) <= MAX_IMAGES:
            raise UserError(f"The folder {folder} must hold 1 to {MAX_IMAGES:,} images, and has {len(paths):,}.")
        self._folder = self._folder or TemporaryDirectory(prefix="gaze-tracker-")
        (kept := Path(self._folder.name) / screen.resolution).mkdir(exist_ok=True)
        stimuli, faults = [], []
        for path in natsorted(sorted(paths), key=lambda path: path.stem, alg=ns.IGNORECASE):
            try:
                key = path, path.stat().st_mtime_ns, screen.resolution
                self._ready[key] = self._ready.get(key) or _prepare(path, screen, kept)
                stimuli.append(self._ready[key])
            except (OSError, ValueError, SyntaxError, Image.DecompressionBombError, Image.DecompressionBombWarning):
                faults.append(f"“{_name(path)}”")
        if faults:
            raise UserError(
                f"Cannot show {', '.join(faults[:10])}. Images must be whole, of at most 250 megapixels, "
                "and JPEG, PNG, WebP, GIF, BMP, TIFF or AVIF."
            )
        return stimuli

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()


def _name(path: Path) -> str:
    return unicodedata.normalize("NFC", path.name.encode(errors="replace").decode()).strip()


def _prepare(path: Path, screen: Screen, folder: Path) -> Stimulus:
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS
    bombs = warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning)
    with bombs, path.open("rb") as file, Image.open(file, formats=FORMATS) as stored:
        lossy, longest = stored.format in ("JPEG", "MPO"), max(screen.width_px, screen.height_px)
        turned = stored.getexif().get(ORIENTATION) in QUARTER_TURNS
        width, height = stored.size[::-1] if turned and lossy else stored.size
        stored.draft(None, (longest, longest))
        image = _to_rgba(ImageOps.exif_transpose(stored))
        width, height = (width, height) if lossy else image.size
        file.seek(0)
        name = hashlib.file_digest(file, "sha256").hexdigest()[:16] + (".jpg" if lossy else ".png")
    image.thumbnail((screen.width_px, screen.height_px), Image.Resampling.LANCZOS)
    flat = Image.alpha_composite(Image.new("RGBA", image.size, BACKDROP), image).convert("RGB")
    flat.save(folder / name, quality=95, subsampling=0, compress_level=3)
    return Stimulus(_name(path), width, height, name, folder / name)


def _to_rgba(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Sixteen bits, which a plain conversion would clip to white.
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert("RGBA")
    if (profile := image.info.get("icc_profile")) and image.mode in ("RGB", "RGBA", "CMYK"):
        with suppress(ImageCms.PyCMSError):
            mode = "RGBA" if image.mode == "RGBA" else "RGB"
            image = (
                ImageCms.profileToProfile(image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode=mode)
                or image
            )
    return image.convert("RGBA")
