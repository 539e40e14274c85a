import numpy as np
import pytest

from models.geometry import to_angles, unit
from training.are_net.measures import PairEstimates, errors_by_choice_deg, from_face_centre, one_eye_errors_deg
from training.datasets.pairs import FILMED


def judge(head, errors_deg, reliability=None):
    """Table 2 for eyes that look straight ahead, and estimates whose pitch is off by `errors_deg` (frames, 2)."""
    pairs = np.zeros(len(head), FILMED)
    pairs["head"] = head
    gaze = np.zeros((len(head), 2, 2))
    gaze[..., 0] = np.radians(errors_deg)
    return errors_by_choice_deg(lambda patches, head: PairEstimates(gaze, reliability), pairs)


def test_table_2s_columns_pick_the_eyes_that_they_name():
    left_is_near_and_frontal = [(0, 0.2), (0, 0.3)]
    right_is_near_and_frontal = [(0, -0.3), (0, -0.2)]
    found = judge(
        head=[left_is_near_and_frontal, right_is_near_and_frontal],
        errors_deg=[(1, 3), (2, 6)],
        reliability=np.array([(0.1, 0.9), (0.9, 0.1)]),
    )
    expected = {
        "two_eyes": 3,
        "e_nets_choice": 2.5,
        "better_eye": 1.5,
        "worse_eye": 4.5,
        "gap": 3,
        "near_eye": 3.5,
        "frontal_eye": 3.5,
        "face_centre": 3,
    }
    assert found._asdict() == pytest.approx(expected, abs=0.15)


def test_the_near_eye_need_not_be_the_frontal_one():
    left_is_near_but_pitched = [(0.4, 0.2), (0, 0.3)]
    found = judge(head=[left_is_near_but_pitched], errors_deg=[(1, 3)])
    assert found.near_eye == pytest.approx(1)
    assert found.frontal_eye == pytest.approx(3)
    assert np.isnan(found.e_nets_choice)


def test_two_rays_to_one_target_give_its_direction_from_the_faces_centre():
    target_mm = np.array([80, 100, -570])
    eyes_mm = np.array([(31.5, -23, 0), (-31.5, -23, 0)])
    gaze = to_angles(target_mm - eyes_mm)
    (direction,) = from_face_centre(gaze[None], head=np.zeros((1, 2, 2)))
    assert unit(direction) == pytest.approx(unit(target_mm), abs=2e-3)


def test_table_3_replaces_the_other_eye():
    """Each patch is one grey level, which the estimator reports as the other eye's error."""
    pairs = np.zeros(2, FILMED)
    pairs["patches"][:, 0] = 1
    pairs["patches"][:, 1] = 2
    strangers = np.zeros(100, FILMED)
    strangers["patches"] = 5
    strangers["gaze"] = 0.2
    most_frontal = strangers[7]
    most_frontal["patches"] = 9
    most_frontal["gaze"] = 0

    def read_the_other_eye(patches, head):
        gaze = np.zeros((len(patches), 2, 2))
        gaze[..., 0] = np.radians(patches[:, ::-1, 0, 0].astype(float))
        return PairEstimates(gaze)

    left_deg, right_deg = one_eye_errors_deg(read_the_other_eye, pairs, strangers)
    assert left_deg == pytest.approx([0, 1, 5, 9])
    assert right_deg == pytest.approx([0, 2, 5, 9])
