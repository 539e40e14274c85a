"""The training set: pairs of eye patches of rendered people, with exact labels."""

from collections.abc import Iterator
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

from models.geometry import Array, angle_between_deg, to_angles, to_direction
from models.normalize import SUPERSAMPLING, EyeView, shrink
from training.datasets.pairs import RENDERED, RENDERED_HEIGHT, RENDERED_WIDTH, Pairs
from training.datasets.shards import PEOPLE_PER_SHARD, count_people, shard_path, write_shard
from training.render.draw import develop, render
from training.render.light import Lighting, sample_lighting
from training.render.person import EYE_BAND_MM, Person, sample_person
from training.render.scene import Scene, head_rotation
from training.render.variety import pull_lids, vary

TRAINING_STREAM = 0
"""A person's seed is (stream, index). Simulated people for tests and the demo come from other streams."""
FRAMES_PER_PERSON = 12
FRAMES_PER_LIGHTING = 4

MAX_HEAD_TURN_DEG = 42
EYE_RANGE_DEG = np.array([33, 42])
"""The most that the eyes pitch and yaw from their usual place in the head."""
SCREEN_SHARE = 0.6
"""These frames look somewhere round the camera, wherever the head faces. The rest look anywhere from the head."""
MAX_TURN_TO_SCREEN_DEG = 40
"""The eyes do not turn farther than this to look at the screen."""
BLINK_SHARE = 0.05
SMILE_SHARE = 0.3
MAX_SMILE_MM = 3.0
"""How far the broadest smile lifts the lower lids."""


def render_set(folder: Path, people: int, workers: int) -> Iterator[int]:
    """Fill `folder` with shards, keeping those already there. Yields the number of people done so far."""
    folder.mkdir(parents=True, exist_ok=True)
    with get_context("spawn").Pool(workers, initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        for start in range(0, people, PEOPLE_PER_SHARD):
            end = min(start + PEOPLE_PER_SHARD, people)
            shard = shard_path(folder, start)
            if count_people(shard) < end - start:
                write_shard(shard, pool.map(render_person, range(start, end), chunksize=5))
            yield end


def render_person(index: int, stream: int = TRAINING_STREAM) -> Pairs:
    """One person's frames, in several poses and lights. The same index and stream always give the same pixels."""
    rng = np.random.default_rng([stream, index])
    person = vary(sample_person(rng, EYE_BAND_MM), rng)
    pairs = np.zeros(FRAMES_PER_PERSON, RENDERED)
    for frame in range(FRAMES_PER_PERSON):
        if frame % FRAMES_PER_LIGHTING == 0:
            lighting = sample_lighting(rng)
            usual_widen_mm = rng.normal(0, 0.45)  # How alert the person is.
        scene = _sample_scene(rng, person, lighting, usual_widen_mm)
        pairs[frame] = render_pair(scene, backdrop_brightness=rng.random() ** 3)
    return pairs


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
        lids = scene.lid_pose(eye)
        pair["patches"][eye] = shrink(develop(grey * exposure))
        pair["gaze"][eye] = view.angles(scene.gaze(eye))
        pair["head"][eye] = view.angles(head_forward)
        pair["opening_mm"][eye] = max(lids.upper_mm - lids.lower_mm, 0)
    return pair


def _sample_scene(rng: np.random.Generator, person: Person, lighting: Lighting, usual_widen_mm: float) -> Scene:
    head_deg = rng.normal([-5, 0], [15, 15]).clip(-MAX_HEAD_TURN_DEG, MAX_HEAD_TURN_DEG)
    pitch, yaw = np.radians(head_deg)
    rotation = head_rotation(pitch, yaw, roll=rng.normal(0, 0.08))
    distance_mm = rng.uniform(380, 850)
    position_mm = np.array([0, 0, distance_mm])
    gaze = _sample_gaze(rng, rotation)
    eye_pitch, _ = to_angles(gaze @ rotation)
    smile_mm = rng.uniform(0, MAX_SMILE_MM) if rng.random() < SMILE_SHARE else 0.0
    return Scene(
        person=pull_lids(person, smile_mm, float(eye_pitch), rng),
        head_rotation=rotation,
        head_position_mm=position_mm,
        target_mm=position_mm + gaze * distance_mm * rng.uniform(0.95, 1.3),
        lighting=lighting,
        pupil_radius_mm=rng.uniform(1.1, 3),
        widen_mm=rng.normal(usual_widen_mm, 0.4) - rng.uniform(0, 0.4) * smile_mm,
        squint_mm=rng.exponential(0.3) - 0.2 + smile_mm,
        shut=min(rng.uniform(0.2, 1.4), 1) if rng.random() < BLINK_SHARE else 0,
    )


def _sample_gaze(rng: np.random.Generator, rotation: Array) -> Array:
    """A unit vector in the camera's frame, for a head with this rotation. On average it points a little downward."""
    share_of_range = rng.beta(1.8, 1.8, 2) * 2 - 1
    in_head_deg = [-5, 0] + share_of_range * EYE_RANGE_DEG
    anywhere = rotation @ to_direction(np.radians(in_head_deg))
    at_screen = to_direction(np.radians(rng.normal([-8, 0], [11, 15])))
    head_forward = -rotation[:, 2]
    can_see_screen = angle_between_deg(at_screen, head_forward) < MAX_TURN_TO_SCREEN_DEG
    return at_screen if rng.random() < SCREEN_SHARE and can_see_screen else anywhere
