"""The generic face: where MediaPipe puts its landmarks on an average rendered head.

Measuring it on rendered heads gives the app's head poses the frame that the network was trained in.
"""

from contextlib import closing
from pathlib import Path

import numpy as np

from calibration.layout import CENTRE
from models.geometry import Array, Camera
from models.head import HeadPose, lift
from models.landmarks import EYE_CORNERS, Landmarker
from training.render.desk import Desk
from training.render.scene import Scene

FIRST_PERSON = 1000
TURN_SPREAD = 0.08
"""In radians, about each axis of the head."""


def write_generic_face(path: Path, people: int) -> None:
    """Write the mean landmarks (478, 3) of some people who look at the screen's centre, as a CSV file."""
    rng = np.random.default_rng(0)
    shapes_mm = []
    with closing(Landmarker()) as landmarker:
        for index in range(FIRST_PERSON, FIRST_PERSON + people):
            desk = Desk.with_person(index)
            scene = desk.scene(CENTRE * desk.screen_px, turn=rng.normal(0, TURN_SPREAD, 3))
            landmarks_px = landmarker.find(desk.film(scene, rng))
            if landmarks_px is not None:
                shapes_mm.append(_to_head_mm(landmarks_px, desk.camera, scene))
    np.savetxt(path, np.mean(shapes_mm, axis=0), fmt="%.2f", delimiter=",", header="x_mm,y_mm,z_mm", comments="")


def _to_head_mm(landmarks_px: Array, camera: Camera, scene: Scene) -> Array:
    """Landmarks in the head's true frame. They have no scale of their own, so the eyes' true depth gives them one."""
    points = lift(landmarks_px, camera)
    _, _, true_depth_mm = (scene.eye_centre_mm(0) + scene.eye_centre_mm(1)) / 2
    mm_per_unit = true_depth_mm / points[EYE_CORNERS, 2].mean()
    return HeadPose(scene.head_rotation, scene.head_position_mm).to_head(points * mm_per_unit)
