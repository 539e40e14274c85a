"""The generic face: where MediaPipe puts its landmarks on an average rendered head.

Measuring it on rendered heads gives the app's head poses the frame that the network was trained in.
"""

from contextlib import closing
from pathlib import Path

import numpy as np

from models.head import HeadPose, lift
from models.landmarks import EYE_CORNERS, Landmarker
from training.render.desk import Desk

FIRST_PERSON = 1000


def write_generic_face(path: Path, people: int) -> None:
    rng, shapes = np.random.default_rng(0), []
    with closing(Landmarker()) as landmarker:
        for index in range(FIRST_PERSON, FIRST_PERSON + people):
            desk = Desk.with_person(index)
            scene = desk.scene(np.divide(desk.screen_px, 2), turn=rng.normal(0, 0.08, 3))
            landmarks_px = landmarker.find(desk.film(scene, rng))
            if landmarks_px is not None:
                points = lift(landmarks_px, desk.camera)
                true_depth_mm = (scene.eye_centre_mm(0)[2] + scene.eye_centre_mm(1)[2]) / 2
                points *= true_depth_mm / points[EYE_CORNERS, 2].mean()
                shapes.append(HeadPose(scene.head_rotation, scene.head_position_mm).to_head(points))
    np.savetxt(path, np.mean(shapes, axis=0), "%.2f", ",", header="x_mm,y_mm,z_mm", comments="")
