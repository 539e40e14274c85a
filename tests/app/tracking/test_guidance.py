from itertools import islice

import cv2
import numpy as np
import pytest

from app.sources.frame import Frame
from app.sources.kinds import open_footage
from app.tracking.guidance import READY, WASHED_OUT, advise


@pytest.fixture
def advice(tracker, desk):
    def of(shift_mm=(0, 0, 0), alter=lambda image, scene: image):
        scene = desk.scene(np.array([960, 540]), np.array(shift_mm))
        return advise(tracker.track(Frame(0, 0, alter(desk.film(scene, np.random.default_rng(0)), scene), still=True)))

    return of


@pytest.mark.parametrize(
    ("shift_mm", "expected"),
    [((0, 0, 0), READY), ((0, 0, 380), "Too far"), ((150, 0, 0), "Move to your right"), ((0, 150, 0), "camera down")],
)
def test_the_seat_is_judged(advice, shift_mm, expected):
    assert expected in advice(shift_mm)


@pytest.mark.parametrize("divisor", [5, 200])
def test_darkness_is_named_with_or_without_a_face(advice, divisor):
    assert "Too dark" in advice(alter=lambda image, _: image // divisor)


def test_glare_names_the_eye(advice, desk):
    def glare(image, scene):
        x, y, depth = desk.camera.matrix @ scene.eye_centre_mm(0)
        return cv2.circle(image, (int(x / depth) + 4, int(y / depth)), 6, (255, 255, 255), -1)

    assert "Glare on your left eye" in advice(alter=glare)


def test_a_veil_of_light_is_named_though_nothing_is_saturated(advice):
    assert advice(alter=lambda image, _: image // 4 + 110) == WASHED_OUT


@pytest.mark.parametrize(("case", "is_washed_out"), [("laptop-glare-postures", True), ("laptop-plain", False)])
def test_a_real_screen_mirrored_in_glasses_is_named(real_data, tracker, case, is_washed_out):
    frames = islice(open_footage(real_data / "cases" / case / "test"), 0, 70, 14)
    assert {advise(tracker.track(frame)) == WASHED_OUT for frame in frames} == {is_washed_out}


def test_a_near_face_that_fits_the_picture_is_not_too_close(advice):
    assert advice((0, 0, -240)) == READY
