"""Rendered people in poses that lie closer together than UT Multi-view's cameras."""

from itertools import product

import numpy as np

from models.normalize import DISTANCE_MM, equalize
from training.augment.crop import centre_crop
from training.datasets.rendered import render_pair
from training.datasets.views import Views
from training.render.desk import Desk
from training.render.scene import Scene, head_rotation

FIRST_PERSON = 300
POSES_DEG = sorted(product((-10, 0, 10), (-20, -10, 0, 10, 20)), key=lambda pose: np.hypot(*pose))
TARGETS_MM = np.array(list(product(np.linspace(-210, 210, 8), np.linspace(-130, 130, 5))))


def render_views(number: int) -> Views:
    """As in UT Multi-view, the targets keep their place before the head while the camera goes round it."""
    desk, position = Desk.with_person(FIRST_PERSON + number), np.array([0, 0, DISTANCE_MM])
    rng, patches = np.random.default_rng(number), []
    for (across, down), (pitch, yaw) in product(TARGETS_MM, np.radians(POSES_DEG)):
        rotation = head_rotation(pitch, yaw, 0)
        target_mm = position + rotation @ [-across, down, -DISTANCE_MM]
        scene = Scene(desk.person, rotation, position, target_mm, desk.lighting, widen_mm=rng.normal(0, 0.2))
        patches += [equalize(centre_crop(patch)) for patch in render_pair(scene, 0.2)["patches"]]
    shape = len(TARGETS_MM), len(POSES_DEG), 2, *patches[0].shape
    return Views(f"rendered {number}", np.reshape(patches, shape), TARGETS_MM)
