import cv2
import numpy as np
import pytest

from app.analysis.likeness import look_alike, read_thumbnail


def page(price="$19", button_x=900):
    picture = np.full((1080, 1920, 3), 250, np.uint8)
    for line in range(8):
        cv2.putText(picture, "Read all about our new plans", (100, 200 + 60 * line), 0, 1.2, (30, 30, 30), 2)
    cv2.rectangle(picture, (button_x, 700), (button_x + 300, 800), (40, 40, 220), cv2.FILLED)
    return cv2.putText(picture, price, (1400, 300), 0, 1.5, (0, 0, 0), 3)


@pytest.fixture
def is_like_the_page(tmp_path):
    def compare(picture, name="other.png", options=()):
        cv2.imwrite(str(tmp_path / "page.png"), page())
        cv2.imwrite(str(tmp_path / name), picture, options)
        return look_alike(read_thumbnail(tmp_path / "page.png"), read_thumbnail(tmp_path / name))

    return compare


def test_a_picture_that_was_compressed_or_scaled_is_the_same(is_like_the_page):
    assert is_like_the_page(page(), "other.jpg", [cv2.IMWRITE_JPEG_QUALITY, 50])
    assert is_like_the_page(cv2.resize(page(), (1280, 720), interpolation=cv2.INTER_AREA))


def test_a_picture_with_any_part_changed_is_another(is_like_the_page):
    assert not is_like_the_page(page(price="$79"))
    assert not is_like_the_page(page(button_x=920))
    assert not is_like_the_page(cv2.resize(page(), (1440, 1080)))


def test_a_lost_picture_is_like_no_other(tmp_path):
    lost = read_thumbnail(tmp_path / "lost.png")
    assert not look_alike(lost, lost)
