"""Decodes an image file of any ordinary kind to upright pixels of eight bits, once its header shows that it fits."""

import math
import struct
import warnings
from pathlib import Path
from typing import BinaryIO, NamedTuple

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps, TiffImagePlugin, UnidentifiedImageError

from models.bit_depth import FOURTEEN_BIT_WHITE, LOOKS_BLACK, to_eight_bits
from models.errors import UserError

FORMATS = "JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "PPM"
DEEP_GREY_MODES = {"I", "I;16", "I;16B", "F"}
QUARTER_TURNS = {5, 6, 7, 8}
"""The EXIF orientations under which width and height change places."""
SIGNS_OF_DAMAGE = OSError, ValueError, SyntaxError, TypeError, LookupError, RuntimeError, struct.error, cv2.error

BIG_TIFF = b"+"
"""The version, in either byte order, of a TIFF whose offsets have 64 bits."""

# The values of some TIFF tags.
WHITE_IS_ZERO = 0
SEPARATE_PLANES = 2
UNSIGNED = 1

# Pillow warns past this many pixels and refuses past twice as many. Each `SizeLimit` is lower, and speaks for itself.
Image.MAX_IMAGE_PIXELS = 1 << 28
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class UnusableFile(UserError):
    """An image or a video that cannot be decoded. Its `reason` ends a sentence that begins with its name."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"The file {path} {reason}.")
        self.path = path
        self.reason = reason


class SizeLimit(NamedTuple):
    """The largest image that will be decoded."""

    pixels: int
    side_px: int
    description: str


class DecodedImage(NamedTuple):
    """An image file's content."""

    picture: Image.Image
    """Upright, in one of Pillow's modes of up to eight bits, with any colour profile in its `info`."""
    size_px: tuple[int, int]
    """The upright width and height in the file, which a JPEG's `picture` may be below."""
    is_jpeg: bool = False


def decode_image(path: Path, limit: SizeLimit, box_px: tuple[int, int] | None = None) -> DecodedImage:
    """Raises `UnusableFile` with the cause, or `OSError` if the file cannot be opened.

    With `box_px`, a JPEG is decoded at little more than the size that fits in that box, which is far quicker.
    """
    if not path.is_file():
        raise UnusableFile(path, "is missing, or is not a file")
    with path.open("rb") as file:
        try:
            return _decode(file, path, limit, box_px)
        except Image.DecompressionBombError as error:
            raise UnusableFile(path, f"is over the limit of {limit.description}") from error
        except SIGNS_OF_DAMAGE as error:
            raise UnusableFile(path, "is damaged, or is not a JPEG, PNG, WebP, GIF, BMP, TIFF or AVIF") from error


def _decode(file: BinaryIO, path: Path, limit: SizeLimit, box_px: tuple[int, int] | None) -> DecodedImage:
    try:
        stored = Image.open(file, formats=FORMATS)
    except UnidentifiedImageError:
        picture = _decode_scientific_tiff(file, path, limit)
        return DecodedImage(picture, picture.size)
    _check_size(stored.size, limit)
    if stored.format in ("JPEG", "MPO"):
        return _decode_jpeg(stored, box_px)
    picture = _decode_to_eight_bits(stored, path)
    ImageOps.exif_transpose(picture, in_place=True)
    return DecodedImage(picture, picture.size)


def _check_size(size_px: tuple[int, int], limit: SizeLimit) -> None:
    """Raises what Pillow does at its own limit, so that both end in one message."""
    width, height = size_px
    if width * height > limit.pixels or max(width, height) > limit.side_px:
        raise Image.DecompressionBombError
    if min(width, height) < 1:
        raise ValueError("It has no pixels.")


def _decode_jpeg(stored: Image.Image, box_px: tuple[int, int] | None) -> DecodedImage:
    width, height = stored.size
    if stored.getexif().get(ExifTags.Base.Orientation) in QUARTER_TURNS:
        width, height = height, width
    if box_px:
        box_width, box_height = box_px
        scale = min(box_width / width, box_height / height)
        stored.draft(None, (math.ceil(scale * stored.width), math.ceil(scale * stored.height)))
    ImageOps.exif_transpose(stored, in_place=True)
    return DecodedImage(stored, (width, height), is_jpeg=True)


def _decode_to_eight_bits(stored: ImageFile.ImageFile, path: Path) -> Image.Image:
    """A TIFF comes out upright. Any other keeps its EXIF orientation in its `info`."""
    tags = dict(getattr(stored, "tag_v2", {}))
    has_deep_colours = stored.mode in ("RGB", "RGBA") and any(";16" in str(tile.args) for tile in stored.tile)
    stored.load()
    if stored.mode in DEEP_GREY_MODES:
        picture = _reduce_grey(stored, tags)
    elif has_deep_colours and _may_have_fewer_bits(stored):
        picture = _decode_all_bits(path, tags)
    else:
        return stored
    if stored.format == "PNG":
        picture.info["exif"] = stored.getexif().tobytes()
    picture.info["icc_profile"] = stored.info.get("icc_profile")
    return picture


def _may_have_fewer_bits(picture: Image.Image) -> bool:
    """Whether 16-bit colours, of which Pillow keeps only the upper byte, may have a white below 65,535."""
    peak_byte = np.max(picture.getextrema()[:3])
    return peak_byte < LOOKS_BLACK * 256 or peak_byte == FOURTEEN_BIT_WHITE // 256


def _reduce_grey(stored: Image.Image, tags: dict) -> Image.Image:
    values = np.asarray(stored)
    bits = tags.get(ExifTags.Base.BitsPerSample)
    if stored.mode == "I":  # Pillow holds these as signed integers of 32 bits, whatever the file had.
        if UNSIGNED in tags.get(ExifTags.Base.SampleFormat, [UNSIGNED]):
            values = values.view(np.uint32)
        elif bits == (16,):
            values = values.astype(np.int16)
    picture = Image.fromarray(to_eight_bits(values, white=2**12 - 1 if bits == (12,) else None))
    is_negative = tags.get(ExifTags.Base.PhotometricInterpretation) == WHITE_IS_ZERO
    return ImageOps.invert(picture) if is_negative else picture


def _decode_scientific_tiff(file: BinaryIO, path: Path, limit: SizeLimit) -> Image.Image:
    """For the TIFFs whose tags Pillow reads but whose pixels it does not, such as colours in floats or in 12 bits."""
    file.seek(0)
    header = file.read(16)
    is_big_tiff = BIG_TIFF in header[2:4]
    tags = TiffImagePlugin.ImageFileDirectory_v2(header if is_big_tiff else header[:8])
    file.seek(tags.next)
    tags.load(file)
    _check_size((tags[ExifTags.Base.ImageWidth], tags[ExifTags.Base.ImageLength]), limit)
    return _decode_all_bits(path, dict(tags))


def _decode_all_bits(path: Path, tags: dict) -> Image.Image:
    """Decode with OpenCV, which keeps the depth of colours. It turns a TIFF upright, but not a PNG."""
    has_several_planes = tags.get(ExifTags.Base.SamplesPerPixel, 1) > 1
    if has_several_planes and tags.get(ExifTags.Base.PlanarConfiguration) == SEPARATE_PLANES:  # OpenCV mixes them up.
        raise UnusableFile(path, "keeps its colours in separate planes, so save it interleaved or as a PNG")
    # OpenCV's imread cannot open accented paths on Windows.
    values = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    if values is None:
        raise UnusableFile(path, "is damaged, or has a kind of pixel that cannot be read, so save it as a PNG")
    pixels = to_eight_bits(values)
    if pixels.ndim == 3:
        pixels[..., :3] = pixels[..., 2::-1].copy()  # From OpenCV's order of colours.
    return Image.fromarray(pixels)
