import numpy as np
import pytest

from models.head import generic_face


@pytest.mark.slow
def test_a_few_people_give_a_face_near_the_shipped_one(gaze_train, tmp_path):
    gaze_train("face", "--out", tmp_path / "face.csv", "--people", 3)
    found_mm = np.loadtxt(tmp_path / "face.csv", delimiter=",", skiprows=1)
    assert np.linalg.norm(found_mm - generic_face(), axis=1).mean() < 4
