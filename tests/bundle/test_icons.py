from PIL import Image

from icons import write_icon


def test_the_windows_icon_has_small_and_large_sizes_with_clear_corners(tmp_path):
    with Image.open(write_icon(tmp_path / "icon.ico")) as icon:
        assert {(16, 16), (32, 32), (256, 256)} <= icon.info["sizes"]
        assert icon.getpixel((0, 0))[3] == 0
        assert icon.getpixel((128, 128)) == (0xFC, 0xA5, 0x0A, 0xFF)  # The pupil, as in the SVG file.
