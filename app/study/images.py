"""Turns a folder of images into what the screen will show, before any participant sits down."""

import hashlib
import io
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageCms

from app.study.folder import display_name, list_stimuli
from app.study.slide import BACKDROP
from app.study.stimulus import HASH_LENGTH, Stimulus
from calibration.screen import Screen
from models.errors import UserError
from models.image_file import SizeLimit, UnusableImage, decode_image

SIZE_LIMIT = SizeLimit(pixels=250_000_000, side_px=1_000_000, description="250 megapixels")
MAX_NAMED_FAULTS = 10


class ImageStore:
    """Keeps each image upright, opaque and no larger than the screen, in a temporary folder."""

    def __init__(self) -> None:
        self._folder: TemporaryDirectory[str] | None = None
        self._prepared: dict[tuple[Path, int, str], Stimulus] = {}

    def prepare(self, folder: Path, screen: Screen) -> list[Stimulus]:
        """The folder's images in natural order. Raises `UserError`, naming those that cannot be shown."""
        paths = list_stimuli(folder)
        copies = self._folder_for(screen)
        stimuli = []
        faults = []
        for path in paths:
            try:
                stimuli.append(self._prepare_once(path, screen, copies))
            except UnusableImage as error:
                faults.append(f"“{display_name(path)}” {error.reason}.")
        if faults:
            raise UserError(_describe_faults(faults))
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
        changed_ns = path.stat().st_mtime_ns if path.exists() else 0  # A link may lead nowhere.
        key = path, changed_ns, screen.resolution
        if key not in self._prepared:
            self._prepared[key] = _prepare(path, screen, copies)
        return self._prepared[key]


def _describe_faults(faults: list[str]) -> str:
    """One message from a sentence about each image that cannot be shown."""
    sentences = ["Not every image can be shown.", *faults[:MAX_NAMED_FAULTS]]
    if len(faults) > MAX_NAMED_FAULTS:
        sentences.append(f"There are {len(faults):,} such images in all.")
    return " ".join(sentences)


def _prepare(path: Path, screen: Screen, copies: Path) -> Stimulus:
    """Write the copy that will be shown into the folder `copies`."""
    decoded = decode_image(path, SIZE_LIMIT, needed_side_px=max(screen.width_px, screen.height_px))
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()

    image = _to_srgb(decoded.picture).convert("RGBA")
    image.thumbnail((screen.width_px, screen.height_px), Image.Resampling.LANCZOS)
    backdrop = Image.new("RGBA", image.size, BACKDROP)
    opaque = Image.alpha_composite(backdrop, image).convert("RGB")
    name = digest[:HASH_LENGTH] + (".jpg" if decoded.is_jpeg else ".png")
    opaque.save(copies / name, quality=95, subsampling=0, compress_level=3)
    width_px, height_px = decoded.size_px
    return Stimulus(display_name(path), width_px, height_px, name, copies / name)


def _to_srgb(image: Image.Image) -> Image.Image:
    """Apply the image's own colour profile. One that is damaged is ignored, as browsers do."""
    if not image.info.get("icc_profile") or image.mode not in ("RGB", "RGBA", "CMYK"):
        return image
    own_profile = io.BytesIO(image.info["icc_profile"])
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    try:
        return ImageCms.profileToProfile(image, own_profile, ImageCms.createProfile("sRGB"), outputMode=mode) or image
    except ImageCms.PyCMSError:
        return image
