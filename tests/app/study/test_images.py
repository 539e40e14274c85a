import numpy as np
import pytest
from PIL import Image

from app.study import images as module
from models.errors import UserError
from tests.systems import needs_links


@pytest.fixture
def prepare(tmp_path, screen, make_study, store):
    def stimuli(folder=tmp_path):
        materials = store.prepare(make_study(images=folder).design, screen)
        return [material.stimulus for material in materials.values()]

    return stimuli


def pixels(stimulus):
    with Image.open(stimulus.picture) as image:
        return np.array(image).astype(int)


def test_images_come_in_natural_order_and_other_files_are_passed_over(prepare, images):
    for stray in ("notes.txt", "._1 wide.png", "Thumbs.db"):
        (images / stray).write_text("stray")
    assert [stimulus.name for stimulus in prepare(images)] == ["1 wide.png", "2 tall.jpg", "10 small.png"]


@pytest.mark.parametrize("name", ["phone.JPG", "phone.png"])
def test_an_exif_rotation_is_applied_to_the_picture_and_its_size(prepare, tmp_path, name):
    stored, exif = Image.new("RGB", (8000, 4000), "white"), Image.Exif()
    stored.paste("black", (0, 0, 4000, 4000))
    exif[0x0112] = 6
    stored.save(tmp_path / name, exif=exif)
    (stimulus,) = prepare()
    assert (stimulus.width_px, stimulus.height_px) == (4000, 8000) and pixels(stimulus).shape == (1080, 540, 3)
    assert pixels(stimulus)[:500].max() < 10 and pixels(stimulus)[600:].min() > 245


@pytest.mark.parametrize(
    ("name", "mode", "colour", "expected"),
    [
        ("clear.png", "RGBA", (255, 0, 0, 0), (0x8C, 0x8F, 0x94)),
        ("half.webp", "RGBA", (0, 0, 0, 128), (0x46, 0x47, 0x4A)),
        ("deep.png", "I;16", 0x4000, (64, 64, 64)),
        ("camera.tif", "I;16", 3276, (204, 204, 204)),
        ("matlab.tif", "F", 0.4, (102, 102, 102)),
        ("face.pgm", "L", 90, (90, 90, 90)),
        ("print.jpg", "CMYK", (255, 0, 0, 0), (0, 255, 255)),
        ("=odd ' 50% é.gif", "L", 200, (200, 200, 200)),
    ],
)
def test_each_kind_of_image_keeps_its_colour(prepare, tmp_path, name, mode, colour, expected):
    Image.new(mode, (40, 30), colour).save(tmp_path / name)
    (stimulus,) = prepare()
    assert stimulus.name == name and np.abs(pixels(stimulus) - expected).max() <= 3


@needs_links
def test_every_image_that_cannot_be_shown_is_named(prepare, images, monkeypatch):
    monkeypatch.setattr(module, "SIZE_LIMIT", module.SIZE_LIMIT._replace(pixels=1_500_000))
    (images / "2 tall.jpg").write_bytes((images / "2 tall.jpg").read_bytes()[:2000])
    (images / "3 phone.HEIC").write_bytes(b"")
    (images / "4 link.png").symlink_to("nowhere.png")
    causes = (
        "Trial 1 shows “1 wide.png”, which is over the limit",
        "“2 tall.jpg”, which is damaged",
        "“3 phone.HEIC”, .* not a",
        "Trial 4 needs “4 link.png”, which is not in",
    )
    with pytest.raises(UserError, match=".*".join(causes)):
        prepare(images)
