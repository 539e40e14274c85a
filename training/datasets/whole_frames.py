"""Rendered people who are filmed in whole frames, so that MediaPipe and the app's own code cut their eye patches.

It is ten times slower than `rendered.py`. But it alone shows how the crop and the head's pose really move with the
gaze and with a smile.
"""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from models.face_crop import FaceCrop
from models.geometry import Array, Camera, to_angles
from models.head import fit_face_shape
from models.landmarks import Landmarker
from models.network import load_network
from models.observe import observe
from training.datasets.pairs import FILMED, Pairs
from training.datasets.rendered import TRAINING_STREAM
from training.datasets.scenes import MAX_SMILE_MM, sample_sitting
from training.render.desk import Desk
from training.render.person import sample_person
from training.render.scene import Scene
from training.render.variety import vary

SMILING_REPEATS = 2
"""The last frames of a sitting repeat those that smile least, with the lower lids lifted."""
MIN_SMILE_MM = 1.0
FRAME_HEIGHTS_PX = 360, 480, 540
JPEG_QUALITIES = 50, 100

_landmarker = cache(Landmarker)
_network = cache(load_network)


def film_whole_person(index: int) -> Pairs:
    """One sitting. The same index always gives the same one, in which MediaPipe found the face in every frame."""
    rng = np.random.default_rng([TRAINING_STREAM, index, 1])
    while True:
        scenes = _sample_scenes(rng)
        height_px = int(rng.choice(FRAME_HEIGHTS_PX))
        camera = Camera.typical(height_px * 4 // 3, height_px)
        desk = Desk(scenes[0].person, scenes[0].lighting, camera, noise=rng.uniform(1, 4))
        quality = int(rng.integers(*JPEG_QUALITIES))
        faces = [face for scene in scenes if (face := _find_face(desk, scene, quality, rng))]
        if len(faces) == len(scenes):
            shape_mm = fit_face_shape(faces)
            return np.array([_label(face, shape_mm, scene) for face, scene in zip(faces, scenes, strict=True)])


def _sample_scenes(rng: np.random.Generator) -> list[Scene]:
    scenes = sample_sitting(vary(sample_person(rng), rng), rng)
    kept = sorted(scenes[SMILING_REPEATS:], key=lambda scene: scene.squint_mm)
    smiles = [replace(scene, squint_mm=rng.uniform(MIN_SMILE_MM, MAX_SMILE_MM)) for scene in kept[:SMILING_REPEATS]]
    return kept + smiles


def _find_face(desk: Desk, scene: Scene, jpeg_quality: int, rng: np.random.Generator) -> FaceCrop | None:
    _, jpeg = cv2.imencode(".jpg", desk.film(scene, rng), [cv2.IMWRITE_JPEG_QUALITY, jpeg_quality])
    image = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return FaceCrop.cut(image, _landmarker().find(image))


def _label(face: FaceCrop, shape_mm: Array, scene: Scene) -> np.void:
    """One `FILMED` record, with the true gaze in the views that the app chose."""
    observation = observe([face], shape_mm, _network()).select(0)
    pair = np.zeros(1, FILMED)[0]
    pair["patches"] = observation.patches
    pair["head"] = observation.head
    for eye in (0, 1):
        pair["gaze"][eye] = to_angles(observation.view_rotations[eye] @ scene.gaze(eye))
        pair["opening_mm"][eye] = scene.opening_mm(eye)
    return pair
