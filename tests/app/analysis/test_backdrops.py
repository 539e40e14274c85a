import pytest
from PIL import Image

from app.analysis.backdrops import Backdrop
from app.analysis.pictures import BLANK_GREY, Box, whole_of
from app.study.stimulus import Stimulus


@pytest.fixture
def stimulus(tmp_path):
    return Stimulus("page", 400, 200, "é.png", picture=tmp_path / "é.png")


def test_a_backdrop_has_the_stimulus_in_bgr_at_its_own_shape(stimulus):
    Image.new("RGB", (40, 20), "red").save(stimulus.picture)
    picture = Backdrop(stimulus).picture(0, whole_of(stimulus), (100, 50))
    assert picture.shape == (50, 100, 3)
    assert (picture == (0, 0, 255)).all()


@pytest.mark.parametrize("content", [None, b"", b"not a picture"], ids=["lost", "empty", "damaged"])
def test_a_backdrop_is_grey_if_its_picture_cannot_be_read(stimulus, content):
    if content is not None:
        stimulus.picture.write_bytes(content)
    assert (Backdrop(stimulus).picture(0, whole_of(stimulus), (100, 50)) == BLANK_GREY).all()


def test_a_part_is_cut_from_the_right_place_though_the_copy_is_smaller_than_the_stimulus(stimulus):
    copy = Image.new("RGB", (200, 100))
    copy.paste("white", (100, 50, 200, 100))
    copy.save(stimulus.picture)
    picture = Backdrop(stimulus).picture(0, Box(150, 80, 200, 100), (100, 50))
    assert (picture[10:, 25:] == 255).all()
    assert (picture[:10] == 0).all() and (picture[:, :25] == 0).all()
