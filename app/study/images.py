"""An image file as a screen will show it: upright, opaque and in sRGB."""

import io
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from PIL import ExifTags, Image, ImageCms

from app.study.screen_parts import BACKDROP
from models.image_file import FORMATS, QUARTER_TURNS, SIGNS_OF_DAMAGE, DecodedImage, SizeLimit, decode_image

SIZE_LIMIT = SizeLimit(pixels=250_000_000, side_px=1_000_000, description="250 megapixels")
TALL_FROM_RATIO = 2.5
"""An image that is this many times as high as it is wide is taken for a page. A phone's screen is less."""
MIN_PAGE_WIDTH_PX = 600


def load_image(path: Path, box_px: tuple[int, int]) -> DecodedImage:
    """The image in RGB, and no larger than the box. Raises `UnusableFile` with the cause."""
    decoded = decode_image(path, SIZE_LIMIT, box_px)
    image = _to_srgb(decoded.picture)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail(box_px, Image.Resampling.LANCZOS)
    if image.mode == "RGBA":
        backdrop = Image.new("RGBA", image.size, BACKDROP)
        image = Image.alpha_composite(backdrop, image).convert("RGB")
    image.info = {}  # Or a copy that is saved would keep the file's own colour profile and comment.
    return decoded._replace(picture=image)


def is_tall(path: Path) -> bool:
    """Whether a file is an image with the shape of a web page. Only its header is read."""
    with suppress(*SIGNS_OF_DAMAGE, Image.DecompressionBombError):
        width_px, height_px = _upright_size_px(path, path.stat().st_mtime_ns)
        return width_px >= MIN_PAGE_WIDTH_PX and is_tall_shape(width_px, height_px)
    return False


def is_tall_shape(width_px: float, height_px: float) -> bool:
    """Whether a picture has the shape of a web page."""
    return height_px >= TALL_FROM_RATIO * width_px


@lru_cache(maxsize=16_384)
def _upright_size_px(path: Path, changed_ns: int) -> tuple[int, int]:
    """A design is understood again at each change, so the answer is kept until the file changes."""
    with Image.open(path, formats=FORMATS) as image:
        width_px, height_px = image.size
        is_turned = "exif" in image.info and image.getexif().get(ExifTags.Base.Orientation) in QUARTER_TURNS
    return (height_px, width_px) if is_turned else (width_px, height_px)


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
