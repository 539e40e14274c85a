import cv2
import numpy as np
import pytest

from app.sources.kinds import open_footage
from models.errors import UserError
from tests.systems import needs_links


@needs_links
def test_an_unreadable_still_keeps_its_number_and_the_first_is_named(tmp_path):
    for number in (1, 3):
        cv2.imwrite(str(tmp_path / f"{number}.png"), np.full((4, 6), number, np.uint8))
    (tmp_path / "0.png").write_text("not a picture")
    (tmp_path / "2.jpg").touch()
    (tmp_path / "4.png").symlink_to("gone.png")
    source = open_footage(tmp_path)
    frames = list(source)
    assert [frame.unreadable for frame in frames] == [True, False, True, False, True]
    assert [frame.image.max() for frame in frames] == [0, 1, 0, 3, 0]
    assert {frame.size for frame in frames} == {(6, 4)}
    assert "0.png is damaged" in source.damage


def test_a_folder_with_no_readable_still_is_refused(tmp_path):
    (tmp_path / "1.png").write_text("not a picture")
    with pytest.raises(UserError, match="1.png is damaged"):
        open_footage(tmp_path)


def test_images_of_a_kind_that_is_not_read_are_named(tmp_path):
    cv2.imwrite(str(tmp_path / "1.png"), np.zeros((4, 6), np.uint8))
    for name in ("targets.csv", "._2.heic"):
        (tmp_path / name).touch()
    assert not open_footage(tmp_path).damage

    for name in ("2.HEIC", "10.gif", "3.jpg"):
        (tmp_path / name).touch()
    source = open_footage(tmp_path)
    assert len(list(source)) == 2
    assert "no frame number (2 in all, starting with 2.HEIC)" in source.damage
    assert "3.jpg is damaged" in source.damage
