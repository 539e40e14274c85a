"""Rendered people in poses that lie closer together than UT Multi-view's cameras."""

from itertools import product

import numpy as np

from models.geometry import Array
from models.normalize import DISTANCE_MM, PATCH_HEIGHT, PATCH_WIDTH, equalize
from training.augment.crop import centre_crop
from training.datasets.rendered import render_pair
from training.datasets.views import Views
from training.render.desk import Desk
from training.render.scene import Scene, head_rotation

FIRST_PERSON = 300
POSES_DEG = sorted(product((-10, 0, 10), (-20, -10, 0, 10, 20)), key=lambda pose: np.hypot(*pose))
"""The head's (pitch, yaw). The most frontal come first, which makes them the ones that are left out."""
TARGETS_MM = np.array(list(product(np.linspace(-210, 210, 8), np.linspace(-130, 130, 5))))
"""Rightward and downward from straight ahead."""
HEAD_POSITION_MM = np.array([0, 0, DISTANCE_MM])


def render_views(number: int) -> Views:
    """One person, with a camera for each pose. The same number always gives the same pixels."""
    desk = Desk.with_person(FIRST_PERSON + number)
    rng = np.random.default_rng(number)
    patches = np.empty((len(TARGETS_MM), len(POSES_DEG), 2, PATCH_HEIGHT, PATCH_WIDTH), np.uint8)
    for target, target_mm in enumerate(TARGETS_MM):
        for camera, pose_deg in enumerate(POSES_DEG):
            scene = _stage(desk, target_mm, np.radians(pose_deg), widen_mm=rng.normal(0, 0.2))
            pair = render_pair(scene, backdrop_brightness=0.2)
            patches[target, camera] = [equalize(centre_crop(patch)) for patch in pair["patches"]]
    return Views(f"rendered {number}", patches, TARGETS_MM)


def _stage(desk: Desk, target_mm: Array, pose: Array, widen_mm: float) -> Scene:
    """As in UT Multi-view, the targets keep their place before the head while the camera goes round it."""
    pitch, yaw = pose
    rotation = head_rotation(pitch, yaw, 0)
    right_mm, down_mm = target_mm
    target_in_head_mm = np.array([-right_mm, down_mm, -DISTANCE_MM])
    return Scene(
        person=desk.person,
        head_rotation=rotation,
        head_position_mm=HEAD_POSITION_MM,
        target_mm=HEAD_POSITION_MM + rotation @ target_in_head_mm,
        lighting=desk.lighting,
        widen_mm=widen_mm,
    )
