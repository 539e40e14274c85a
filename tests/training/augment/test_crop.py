import numpy as np

from training.augment.crop import centre_crop, crop, roll_angles
from training.datasets.pairs import RENDERED_HEIGHT, RENDERED_WIDTH


def test_rolling_a_patch_rolls_its_label_the_same_way():
    """An iris on the picture's right has a negative yaw. Turned clockwise, it sinks, and so must its pitch."""
    patch = np.zeros((RENDERED_HEIGHT, RENDERED_WIDTH), np.uint8)
    middle_row = RENDERED_HEIGHT // 2
    patch[middle_row - 1 : middle_row + 1, RENDERED_WIDTH // 2 + 15] = 255
    gaze = np.full((1, 2, 2), [0, -0.4])

    rolled = crop(patch, shift_px=np.zeros(2), scale=1, roll=0.3)
    row, _ = np.unravel_index(rolled.argmax(), rolled.shape)
    pitch, _ = roll_angles(gaze, np.array([0.3]))[0, 0]
    assert row > 20
    assert pitch < -0.1


def test_the_centre_crop_takes_an_equal_margin_off_each_side():
    patch = np.random.default_rng(0).integers(0, 256, (RENDERED_HEIGHT, RENDERED_WIDTH), np.uint8)
    assert np.array_equal(centre_crop(patch), patch[5:-5, 7:-7])
