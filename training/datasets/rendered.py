"""The training set: pairs of eye patches of rendered people, with exact labels."""

import cv2
import numpy as np

from models.normalize import SUPERSAMPLING, EyeView, shrink
from training.datasets.pairs import RENDERED, RENDERED_HEIGHT, RENDERED_WIDTH, Pairs
from training.datasets.scenes import sample_scenes
from training.render.draw import develop, render
from training.render.person import EYE_BAND_MM, sample_person
from training.render.scene import Scene
from training.render.variety import vary

TRAINING_STREAM = 0
"""A person's seed is (stream, index). Simulated people for tests and the demo come from other streams."""


def render_person(index: int, stream: int = TRAINING_STREAM) -> Pairs:
    """One person's frames. The same index and stream always give the same pixels."""
    rng = np.random.default_rng([stream, index])
    person = vary(sample_person(rng, EYE_BAND_MM), rng)
    backdrop_brightness = rng.random() ** 3
    return np.array([render_pair(scene, backdrop_brightness) for scene in sample_scenes(person, rng)])


def render_pair(scene: Scene, backdrop_brightness: float) -> np.void:
    """One `RENDERED` record: each eye as the app's own `EyeView` would see it, if its landmarks were perfect."""
    pair = np.zeros(1, RENDERED)[0]
    backdrop_shape = RENDERED_HEIGHT * SUPERSAMPLING, RENDERED_WIDTH * SUPERSAMPLING, 3
    backdrop = np.full(backdrop_shape, backdrop_brightness, np.float32)
    head_forward = -scene.head_rotation[:, 2]
    for eye in (0, 1):
        view = EyeView.facing(scene.eye_centre_mm(eye), scene.head_rotation)
        light = render(scene, view.projection(RENDERED_WIDTH, RENDERED_HEIGHT), backdrop, only_eye=eye)
        grey = cv2.cvtColor(light, cv2.COLOR_BGR2GRAY)
        exposure = np.float32(0.28 / grey.mean() ** 0.8)  # Makes up for most of a patch's darkness, but not all.
        pair["patches"][eye] = shrink(develop(grey * exposure))
        pair["gaze"][eye] = view.angles(scene.gaze(eye))
        pair["head"][eye] = view.angles(head_forward)
        pair["opening_mm"][eye] = scene.opening_mm(eye)
    return pair
