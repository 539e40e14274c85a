import subprocess

import numpy as np
import pytest
from PIL import Image

from app.study.adding import rows_for_files
from app.study.sound import RATE_HZ
from app.study.video import inspect
from models.errors import UserError
from tests.systems import needs

NOISE = list(np.random.default_rng(0).integers(0, 256, (40, 90, 160, 3), np.uint8))


@pytest.fixture
def prepare(make_study, store, screen):
    """Gives the material of each trial that some files make."""

    def materials(*paths, **cells):
        study = make_study()
        study.insert([row | cells for row in rows_for_files(paths, study.files)], at=0)
        return list(store.prepare(study.design, screen).values())

    return materials


def colour_of(material, share=(0.5, 0.5)):
    with Image.open(material.stimulus.picture) as picture:
        return picture.getpixel((picture.width * share[0], picture.height * share[1]))


def test_each_page_of_a_pdf_is_a_stimulus_with_the_same_pixels_on_any_screen(prepare, tmp_path):
    red, blue = (Image.new("RGB", (144, 216), colour) for colour in ("red", "blue"))
    red.save(tmp_path / "leaflet.pdf", save_all=True, append_images=[blue], resolution=72)
    first, second = prepare(tmp_path / "leaflet.pdf")
    assert [*colour_of(first), *colour_of(second)] == pytest.approx([255, 0, 0, 0, 0, 255], abs=3)
    assert second.stimulus.name == "leaflet.pdf, page 2" and second.stimulus.file != first.stimulus.file
    assert list(second.stimulus.size_px) == [300, 450]
    with pytest.raises(UserError, match="ends at page 2"):
        prepare(tmp_path / "leaflet.pdf", pdf_page="3")


def test_a_tall_page_keeps_its_width(prepare, tmp_path):
    Image.new("RGB", (1440, 6000)).save(tmp_path / "page.png")
    (page,) = prepare(tmp_path / "page.png")
    with Image.open(page.stimulus.picture) as picture:
        assert picture.size == (1440, 6000)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
@pytest.mark.parametrize("damage", ["cut", "hole", "text"])
def test_a_video_that_cannot_be_played_whole_is_named(prepare, write_video, tmp_path, suffix, damage):
    path = write_video(tmp_path / f"clip{suffix}", NOISE)
    content = path.read_bytes()
    middle = len(content) // 2
    damaged = {"cut": content[:middle], "hole": content[:middle] + bytes(40_000) + content[middle + 40_000 :]}
    path.write_bytes(damaged.get(damage, b"Not a video"))
    with pytest.raises(UserError, match=f"Trial 1 shows “clip{suffix}”, which is damaged"):
        prepare(path)


@needs("ffmpeg")
def test_a_phones_video_is_upright_and_has_its_length_and_colours(prepare, tmp_path):
    source = "color=0xC83214:s=1280x720:r=25:d=2,drawbox=w=640:h=720:c=black:t=fill,scale=out_color_matrix=bt709"
    flat, phone = tmp_path / "flat.mp4", tmp_path / "phone.mp4"
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-preset", "ultrafast", flat], check=True)
    subprocess.run(["ffmpeg", "-v", "error", "-i", flat, "-c", "copy", "-metadata:s:v", "rotate=90", phone], check=True)
    subprocess.run(["ffmpeg", "-v", "error", "-i", phone, "-frames:v", "1", tmp_path / "as played.png"], check=True)
    (video,) = prepare(phone)
    with Image.open(tmp_path / "as played.png") as played:
        assert tuple(video.stimulus.size_px) == played.size == (720, 1280)
        lit = (0.75, 0.25) if played.getpixel((played.width * 0.75, played.height * 0.25))[0] > 99 else (0.25, 0.75)
    assert colour_of(video, lit) == pytest.approx((0xC8, 0x32, 0x14), abs=5)
    assert video.clip.length_ms == pytest.approx(2000) and video.clip.sound is None


@needs("ffmpeg")
@pytest.mark.parametrize("delay_s", [0, 0.5])
def test_the_sound_counts_from_the_first_frame(write_video, tmp_path, delay_s):
    source = write_video(tmp_path / "beep.mp4", NOISE, beep=(1.0, 1.5))
    inputs = ["-i", source, "-itsoffset", str(delay_s), "-i", source, "-map", "0:v", "-map", "1:a"]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, "-c", "copy", tmp_path / "late.mp4"], check=True)
    clip, _ = inspect(tmp_path / "late.mp4", tmp_path / "sound", lambda: None)
    loud = np.flatnonzero(np.abs(np.fromfile(clip.sound, np.int16)[::2]) > 5000)
    assert loud[[0, -1]] / RATE_HZ == pytest.approx([1 + delay_s, 1.5 + delay_s], abs=0.01)
