import struct
import tracemalloc
import zlib
from contextlib import suppress

import cv2
import numpy as np
import pytest
from PIL import Image

from models.errors import UserError
from models.images import read_image

ROWS, COLUMNS = np.mgrid[0:6, 0:8]
GREY = (ROWS + COLUMNS) / 12
COLOUR = np.dstack([COLUMNS / 7, ROWS / 5, np.full(ROWS.shape, 0.25)])
"""Both run from 0 for black to 1 for white."""
UNSIGNED, SIGNED, FLOAT = 1, 2, 3
HUGE_PX = 30_000


def tiff(shape, bits, sample_format, data, orientation=1, planar=1):
    """An uncompressed TIFF 6.0 file with one strip."""
    height, width = shape[:2]
    samples = shape[2] if len(shape) == 3 else 1
    tags = {
        256: width,
        257: height,
        258: bits,
        259: 1,  # No compression.
        262: 1 if samples == 1 else 2,  # Grey or RGB.
        273: 8,  # Where the pixels start.
        274: orientation,
        277: samples,
        278: height,
        279: len(data),
        284: planar,
        339: sample_format,
    }
    entries = b"".join(struct.pack("<HHIHxx", tag, 3, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<I", 8 + len(data)) + data + struct.pack("<H", len(tags)) + entries + bytes(4)


def tiff_of(values, **options):
    sample_format = {"u": UNSIGNED, "i": SIGNED, "f": FLOAT}[values.dtype.kind]
    return tiff(values.shape, 8 * values.itemsize, sample_format, values.tobytes(), **options)


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


@pytest.fixture
def read(tmp_path):
    """The picture in a file with some content, in RGB from 0 to 1."""

    def write_and_read(content):
        (tmp_path / "image").write_bytes(content)
        return read_image(tmp_path / "image")[..., ::-1] / 255

    return write_and_read


def assert_shows(picture, expected):
    in_colour = expected if expected.ndim == 3 else np.dstack([expected] * 3)
    np.testing.assert_allclose(picture, in_colour, atol=1.5 / 255)


@pytest.mark.parametrize("scene", [GREY, COLOUR], ids=["grey", "colour"])
@pytest.mark.parametrize(
    ("kind", "white"),
    [("f4", 1), ("f4", 255), ("f4", 65535), ("f8", 1), ("u2", 1023), ("u2", 4095), ("u2", 65535), ("i2", 32767)],
)
@pytest.mark.parametrize("brightness", [1, 0.6])
def test_a_deep_tiff_keeps_its_brightness_and_is_upright(read, scene, kind, white, brightness):
    values = (scene * brightness * white).astype(kind)
    assert_shows(read(tiff_of(values, orientation=6)), np.rot90(scene * brightness, -1))


@pytest.mark.parametrize("scene", [GREY, COLOUR], ids=["grey", "colour"])
@pytest.mark.parametrize("bits", [12, 14])
def test_a_tiff_with_its_bits_packed_together_shows_its_picture(read, scene, bits):
    dimmed = 0.6 * scene
    white = 2**bits - 1
    binary_digits = "".join(f"{round(level * white):0{bits}b}" for level in dimmed.flat)
    packed = int(binary_digits, 2).to_bytes(len(binary_digits) // 8)
    assert_shows(read(tiff(scene.shape, bits, UNSIGNED, packed)), dimmed)


@pytest.mark.parametrize("scene", [GREY, COLOUR], ids=["grey", "colour"])
@pytest.mark.parametrize("white", [4095, 65535])
def test_a_png_of_sixteen_bits_shows_its_picture(read, scene, white):
    in_opencvs_order = scene[..., ::-1] if scene.ndim == 3 else scene
    _, content = cv2.imencode(".png", (in_opencvs_order * white).astype("u2"))
    assert_shows(read(content.tobytes()), scene)


@pytest.mark.parametrize("scene", [GREY, COLOUR], ids=["grey", "colour"])
def test_a_dark_picture_that_was_widened_to_sixteen_bits_stays_dark(read, scene):
    eight_bits = (scene * 12).astype("u2")
    assert_shows(read(tiff_of(eight_bits * 257)), eight_bits / 255)


@pytest.mark.parametrize("scene", [GREY, COLOUR], ids=["grey", "colour"])
def test_fourteen_bits_are_known_by_a_saturated_highlight(read, scene):
    assert_shows(read(tiff_of((scene * 16383).astype("u2"))), scene)


@pytest.mark.parametrize("scene", [GREY, COLOUR], ids=["grey", "colour"])
@pytest.mark.parametrize("brightness", [0.1, 0.249])
def test_a_dark_picture_that_would_fit_in_fourteen_bits_stays_dark(read, scene, brightness):
    assert_shows(read(tiff_of((scene * brightness * 65535).astype("u2"))), scene * brightness)


def test_a_grating_about_zero_is_shown_about_mid_grey(read):
    grating = 0.5 * np.sin(COLUMNS, dtype="f4")
    assert_shows(read(tiff_of(grating)), (grating + 1) / 2)


def test_floats_that_overshoot_or_are_missing_do_not_dim_the_rest(read):
    values = np.array([[0.5, 1.1, -0.05, np.nan]], "f4")
    assert_shows(read(tiff_of(values)), np.array([[0.5, 1, 0, 0]]))


def test_floats_in_separate_planes_are_refused_and_not_scrambled(read):
    with pytest.raises(UserError, match="separate planes"):
        read(tiff_of(COLOUR.astype("f4"), planar=2))


def huge_jpeg():
    content = cv2.imencode(".jpg", np.zeros((8, 8), "u1"))[1].tobytes()
    size_at = content.index(b"\xff\xc0") + 5
    return content[:size_at] + struct.pack(">HH", HUGE_PX, HUGE_PX) + content[size_at + 4 :]


def huge_png(side_px):
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", side_px, side_px, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", b"")


HUGE_HEADERS = {
    "png": huge_png(HUGE_PX),
    "png just over": huge_png(16_385),
    "jpeg": huge_jpeg(),
    "gif": b"GIF89a" + struct.pack("<HH3xc4xHHxB", HUGE_PX, HUGE_PX, b",", HUGE_PX, HUGE_PX, 8),
    "bmp": b"BM" + struct.pack("<8xIIiiHH24x", 54, 40, HUGE_PX, HUGE_PX, 1, 24),
    "ppm": b"P6 %d %d 255 " % (HUGE_PX, HUGE_PX),
    "tiff": tiff((HUGE_PX, HUGE_PX), 8, UNSIGNED, b""),
    "float tiff": tiff((HUGE_PX, HUGE_PX, 3), 32, FLOAT, b""),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", HUGE_HEADERS)
def test_a_huge_image_is_refused_from_its_header(read, kind):
    """These files have no pixels, so decoding one would find it damaged."""
    with pytest.raises(UserError, match="is over the limit of 16,384 pixels a side"):
        read(HUGE_HEADERS[kind])


def test_a_whole_image_over_the_limit_is_refused_with_little_memory(tmp_path):
    path = tmp_path / "wide.png"
    Image.new("1", (HUGE_PX, 500)).save(path)  # Decoded in colour, it would take 45 MB.
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match="over the limit"):
            read_image(path)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 5 << 20


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "gif", "bmp", "tif", "avif"])
def test_damage_ends_in_a_picture_or_a_message(read, tmp_path, suffix):
    path = tmp_path / f"whole.{suffix}"
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray((COLOUR * 255).astype("u1")).save(path, exif=exif)
    assert read(path.read_bytes()).size == COLOUR.size
    random = np.random.default_rng(0)
    for _ in range(60):
        content = np.fromfile(path, "u1")
        content[random.integers(len(content), size=2)] = random.integers(256, size=2)
        with suppress(UserError):
            assert read(content.tobytes()).shape[2] == 3
