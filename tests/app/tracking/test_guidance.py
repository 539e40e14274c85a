import cv2
import numpy as np
import pytest

from app.sources.frame import Frame
from app.tracking.guidance import READY, advise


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
