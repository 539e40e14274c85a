from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest

from models.face_box import FaceBox
from models.face_mesh import EYE_REGIONS, IRISES, FaceMesh
from models.landmarks import RIGID

BOX = FaceBox(x_px=320, y_px=264, side_px=290, roll=0.2)
REFERENCE = Path(__file__).parent.parent / "fixtures/demo-landmarks.csv"
"""What MediaPipe 0.10.21's own graph gives for that box in the frame beside it. Saved profiles were made with it."""


@pytest.fixture(scope="module")
def mesh():
    with closing(FaceMesh()) as mesh:
        yield mesh


def test_the_landmarks_are_those_that_saved_profiles_hold(mesh):
    found_px = mesh.fit(cv2.imread(REFERENCE.with_name("demo-frame.jpg")), BOX)
    expected_px = np.loadtxt(REFERENCE, delimiter=",", skiprows=1)
    used = np.concatenate([RIGID, EYE_REGIONS.ravel(), IRISES.ravel()])
    assert found_px[used] == pytest.approx(expected_px[used], abs=0.2)


def test_a_box_with_no_face_gives_nothing(mesh):
    assert mesh.fit(np.full((480, 640, 3), 128, np.uint8), BOX) is None
