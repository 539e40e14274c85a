"""The training set: pairs of eye patches of rendered people, with exact labels."""

from collections.abc import Iterator
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

from models.geometry import angle_between_deg, to_direction
from models.normalize import SUPERSAMPLING, EyeView, shrink
from training.datasets.pairs import Pairs, pair_type
from training.render.draw import develop, render
from training.render.light import Lighting, sample_lighting
from training.render.person import EYE_BAND_MM, Person, sample_person
from training.render.scene import Scene, head_rotation
from training.render.variety import vary

HEIGHT, WIDTH = 46, 74
"""Larger than the network's input, to leave room for jitter."""
FRAMES_PER_PERSON = 12
FRAMES_PER_LIGHTING = 4
PEOPLE_PER_SHARD = 250
SCREEN_SHARE = 0.6
"""These frames look somewhere round the camera, wherever the head faces. The rest look anywhere from the head."""
MAX_EYE_TURN_DEG = 40
TRAINING_STREAM = 0
"""Seeds are (stream, person). Simulated people for tests and the demo come from other streams."""

RENDERED = pair_type(HEIGHT, WIDTH)


def render_person(index: int, stream: int = TRAINING_STREAM) -> Pairs:
    rng = np.random.default_rng([stream, index])
    person = vary(sample_person(rng, EYE_BAND_MM), rng)
    pairs = np.zeros(FRAMES_PER_PERSON, RENDERED)
    for frame in range(FRAMES_PER_PERSON):
        if frame % FRAMES_PER_LIGHTING == 0:
            lighting, alertness_mm = sample_lighting(rng), rng.normal(0, 0.45)
        pairs[frame] = render_pair(_sample_scene(rng, person, lighting, alertness_mm), rng.random() ** 3)
    return pairs


def render_pair(scene: Scene, backdrop_tone: float) -> np.void:
    pair = np.zeros(1, RENDERED)[0]
    backdrop = np.full((HEIGHT * SUPERSAMPLING, WIDTH * SUPERSAMPLING, 3), backdrop_tone, np.float32)
    for eye in (0, 1):
        view = EyeView.facing(scene.eye_centre_mm(eye), scene.head_rotation)
        light = cv2.cvtColor(render(scene, view.projection(WIDTH, HEIGHT), backdrop, eye), cv2.COLOR_BGR2GRAY)
        lids = scene.lid_pose(eye)
        pair["patches"][eye] = shrink(develop(light * np.float32(0.28 / light.mean() ** 0.8)))
        pair["gaze"][eye] = view.angles(scene.gaze(eye))
        pair["head"][eye] = view.angles(-scene.head_rotation[:, 2])
        pair["opening_mm"][eye] = max(lids.upper_mm - lids.lower_mm, 0)
    return pair


def render_set(folder: Path, people: int, workers: int) -> Iterator[int]:
    """Fill `folder` with shards, keeping those already there. Yields the number of people done."""
    folder.mkdir(parents=True, exist_ok=True)
    with get_context("spawn").Pool(workers, cv2.setNumThreads, (1,)) as pool:
        for start in range(0, people, PEOPLE_PER_SHARD):
            end = min(start + PEOPLE_PER_SHARD, people)
            shard = folder / f"{start:06d}.npy"
            if not shard.exists() or len(np.load(shard, mmap_mode="r")) < end - start:
                with shard.with_suffix(".part").open("wb") as file:
                    np.save(file, np.stack(pool.map(render_person, range(start, end), chunksize=5)))
                shard.with_suffix(".part").replace(shard)
            yield end


def _sample_scene(rng: np.random.Generator, person: Person, lighting: Lighting, alertness_mm: float) -> Scene:
    pitch, yaw = np.radians(rng.normal([-5, 0], [15, 15]).clip(-42, 42))
    rotation = head_rotation(pitch, yaw, rng.normal(0, 0.08))
    position = np.array([0, 0, rng.uniform(380, 850)])
    eye_in_head = np.radians([-5, 0] + (rng.beta(1.8, 1.8, 2) * 2 - 1) * [33, 42])
    gaze = rotation @ to_direction(eye_in_head)
    at_screen = to_direction(np.radians(rng.normal([-8, 0], [11, 15])))
    if rng.random() < SCREEN_SHARE and angle_between_deg(at_screen, -rotation[:, 2]) < MAX_EYE_TURN_DEG:
        gaze = at_screen
    return Scene(
        person,
        rotation,
        position,
        target_mm=position + gaze * position[2] * rng.uniform(0.95, 1.3),
        lighting=lighting,
        pupil_radius_mm=rng.uniform(1.1, 3),
        widen_mm=rng.normal(alertness_mm, 0.4),
        squint_mm=rng.exponential(0.3) - 0.2,
        shut=min(rng.uniform(0.2, 1.4), 1) if rng.random() < 0.05 else 0,
    )
