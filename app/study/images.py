"""Turns a folder of images into what the screen will show, before any participant sits down."""

import hashlib
import io
import unicodedata
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps

from app.study.slide import BACKDROP
from app.study.stimulus import HASH_LENGTH, Stimulus
from calibration.screen import Screen
from models.errors import UserError
from models.images import list_images

FORMATS = "JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"
SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif"}
UNREADABLE_SUFFIXES = {".heic", ".heif", ".svg", ".psd"}
"""These are meant as images too, so they are refused by name and not passed over."""
MAX_PIXELS = 250_000_000
MAX_IMAGES = 2000
MAX_NAMED_FAULTS = 10
QUARTER_TURNS = {5, 6, 7, 8}
"""The EXIF orientations under which width and height change places."""
SIGNS_OF_DAMAGE = OSError, ValueError, SyntaxError, Image.DecompressionBombError, Image.DecompressionBombWarning


class ImageStore:
    """Keeps each image upright, opaque and no larger than the screen, in a temporary folder."""

    def __init__(self) -> None:
        self._folder: TemporaryDirectory[str] | None = None
        self._prepared: dict[tuple[Path, int, str], Stimulus] = {}

    def prepare(self, folder: Path, screen: Screen) -> list[Stimulus]:
        """The folder's images in natural order. Raises `UserError`, naming those that cannot be shown."""
        if not folder.is_dir():
            raise UserError(f"There is no folder of images at {folder}.")
        paths = list_images(folder, SUFFIXES | UNREADABLE_SUFFIXES)
        if not 0 < len(paths) <= MAX_IMAGES:
            raise UserError(f"The folder {folder} must hold 1 to {MAX_IMAGES:,} images, and has {len(paths):,}.")
        copies = self._folder_for(screen)
        stimuli = []
        faulty_names = []
        for path in paths:
            try:
                stimuli.append(self._prepare_once(path, screen, copies))
            except SIGNS_OF_DAMAGE:
                faulty_names.append(f"“{_display_name(path)}”")
        if faulty_names:
            raise UserError(
                f"Cannot show {', '.join(faulty_names[:MAX_NAMED_FAULTS])}. "
                "Images must be whole, of at most 250 megapixels, and JPEG, PNG, WebP, GIF, BMP, TIFF or AVIF."
            )
        return stimuli

    def close(self) -> None:
        """Delete the copies."""
        if self._folder:
            self._folder.cleanup()

    def _folder_for(self, screen: Screen) -> Path:
        if self._folder is None:
            self._folder = TemporaryDirectory(prefix="gaze-tracker-")
        copies = Path(self._folder.name) / screen.resolution
        copies.mkdir(exist_ok=True)
        return copies

    def _prepare_once(self, path: Path, screen: Screen, copies: Path) -> Stimulus:
        key = path, path.stat().st_mtime_ns, screen.resolution
        if key not in self._prepared:
            self._prepared[key] = _prepare(path, screen, copies)
        return self._prepared[key]


def _display_name(path: Path) -> str:
    """The file's name as the same text on every system, though macOS stores accents apart from their letters."""
    valid_text = path.name.encode(errors="replace").decode()
    return unicodedata.normalize("NFC", valid_text).strip()


def _prepare(path: Path, screen: Screen, copies: Path) -> Stimulus:
    """Write the copy that will be shown into the folder `copies`."""
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS
    refusing_bombs = warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning)
    with refusing_bombs, path.open("rb") as file, Image.open(file, formats=FORMATS) as stored:
        is_jpeg = stored.format in ("JPEG", "MPO")
        if is_jpeg:
            image, (width, height) = _decode_jpeg(stored, screen)
        else:
            image = _to_upright_rgba(stored)
            width, height = image.size
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()

    image.thumbnail((screen.width_px, screen.height_px), Image.Resampling.LANCZOS)
    backdrop = Image.new("RGBA", image.size, BACKDROP)
    opaque = Image.alpha_composite(backdrop, image).convert("RGB")
    name = digest[:HASH_LENGTH] + (".jpg" if is_jpeg else ".png")
    opaque.save(copies / name, quality=95, subsampling=0, compress_level=3)
    return Stimulus(_display_name(path), width, height, name, copies / name)


def _decode_jpeg(stored: Image.Image, screen: Screen) -> tuple[Image.Image, tuple[int, int]]:
    """The picture at little more than the screen's size, which is far quicker to decode, and its full upright size."""
    width, height = stored.size
    if stored.getexif().get(ExifTags.Base.Orientation) in QUARTER_TURNS:
        width, height = height, width
    longest_px = max(screen.width_px, screen.height_px)
    stored.draft(None, (longest_px, longest_px))
    return _to_upright_rgba(stored), (width, height)


def _to_upright_rgba(stored: Image.Image) -> Image.Image:
    image = ImageOps.exif_transpose(stored)
    if image.mode.startswith("I"):  # Sixteen bits, which a plain conversion would clip to white.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    elif image.info.get("icc_profile") and image.mode in ("RGB", "RGBA", "CMYK"):
        image = _to_srgb(image)
    return image.convert("RGBA")


def _to_srgb(image: Image.Image) -> Image.Image:
    """Apply the image's own colour profile. One that is damaged is ignored, as browsers do."""
    own_profile = io.BytesIO(image.info["icc_profile"])
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    try:
        return ImageCms.profileToProfile(image, own_profile, ImageCms.createProfile("sRGB"), outputMode=mode) or image
    except ImageCms.PyCMSError:
        return image
