import pytest
from PIL import Image

from app.analysis.pictures import BLANK_GREY, backdrop
from app.study.stimulus import Stimulus


@pytest.fixture
def stimulus(tmp_path):
    return Stimulus("page", 400, 200, "é.png", picture=tmp_path / "é.png")


def test_a_backdrop_has_the_stimulus_in_bgr_at_its_own_shape(stimulus):
    Image.new("RGB", (40, 20), "red").save(stimulus.picture)
    picture = backdrop(stimulus, longer_side_px=100)
    assert picture.shape == (50, 100, 3)
    assert (picture == (0, 0, 255)).all()


@pytest.mark.parametrize("content", [None, b"", b"not a picture"], ids=["lost", "empty", "damaged"])
def test_a_backdrop_is_grey_if_its_picture_cannot_be_read(stimulus, content):
    if content is not None:
        stimulus.picture.write_bytes(content)
    assert (backdrop(stimulus, longer_side_px=100) == BLANK_GREY).all()
