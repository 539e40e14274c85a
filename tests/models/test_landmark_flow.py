from contextlib import closing

import cv2
import numpy as np
import pytest

from models.landmark_flow import LandmarkFlow
from models.landmarks import Landmarker

CENTRE_PX = np.array([960, 540])


@pytest.fixture(scope="module")
def film(desk):
    rng = np.random.default_rng(0)
    return lambda target_px=CENTRE_PX, **pose: desk.film(desk.scene(target_px, **pose), rng)


@pytest.fixture(scope="module")
def first(film):
    image = film()
    with closing(Landmarker()) as landmarker:
        return image, landmarker.find(image)


@pytest.mark.parametrize("seed", range(6))
def test_a_small_shift_is_followed_at_any_size_and_roll(first, seed):
    image, landmarks_px = first
    rng = np.random.default_rng(seed)
    scale = rng.uniform(0.7, 1.6)
    placing = cv2.getRotationMatrix2D((320, 240), rng.uniform(-25, 25), scale)
    placed_px = landmarks_px.copy()
    placed_px[:, :2] = landmarks_px[:, :2] @ placing[:, :2].T + placing[:, 2]
    shift_px = rng.uniform(-0.8, 0.8, 2) * scale
    shifting = placing + np.column_stack([np.zeros((2, 2)), shift_px])

    flow = LandmarkFlow(cv2.warpAffine(image, placing, (640, 480)), placed_px)
    carried_px = flow.carry(cv2.warpAffine(image, shifting, (640, 480)))
    assert carried_px - placed_px == pytest.approx(np.tile([*shift_px, 0], (478, 1)), abs=0.1)


def test_the_sensors_noise_alone_is_no_change(first, film):
    image, landmarks_px = first
    assert LandmarkFlow(image, landmarks_px).carry(film()) == pytest.approx(landmarks_px, abs=0.1)


@pytest.mark.parametrize(
    "change",
    [
        {"target_px": CENTRE_PX + (250, 0)},
        {"target_px": CENTRE_PX + (0, 250)},
        {"shut": 0.3},
        {"shut": 1.0},
        {"turn": np.radians([0, 3, 0])},
        {"turn": np.radians([0, 0, 2])},
        {"shift_mm": np.array([5, 0, 0])},
    ],
    ids=str,
)
def test_anything_more_is_left_to_face_mesh(first, film, change):
    assert LandmarkFlow(*first).carry(film(**change)) is None


@pytest.mark.parametrize("shape, grey", [((480, 640, 3), 0), ((480, 640, 3), 128), ((90, 120, 3), 200)])
def test_a_blank_frame_has_no_landmarks(first, shape, grey):
    assert LandmarkFlow(*first).carry(np.full(shape, grey, np.uint8)) is None
