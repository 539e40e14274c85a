"""Films a rendered person, whom the weights never saw, through a calibration and several tests at a random desk."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from calibration.layout import CALIBRATION_TARGETS, CENTRE, LAYOUTS, QUICK_CHECK_TARGETS
from calibration.learning.glide import GLIDE_MS, Glide, share_of_way
from calibration.screen import Screen, describe_screen
from models.geometry import Array, Camera, Image, unit
from models.landmarks import Landmarker
from training.evaluate.frames import Frames
from training.render.desk import Desk
from training.render.scene import Scene

SCREENS_MM = (527.0, 296.0), (344.0, 194.0), (598.0, 336.0)
CAMERA_FROM_EDGE_MM = 12
FRAMES_PER_TARGET = 3
HEAD_STEP_FRAMES = 20
TEST_FRAMES = 18

OBSTACLE_RADII_MM = {"glare": 7, "shadow": 24, "hand": 24}
SMILE_MM = 2.0
TESTS = "still", "moved", "shifted", "smile", *OBSTACLE_RADII_MM
"""The head has a new pose in every frame of `moved`, and keeps one new posture through `shifted`. Each obstacle is laid
over one eye in the frames of the still test."""

FRAMES_PER_GLIDE = 8
LAGS_MS = 80, 250
"""The range of people's lags behind a gliding dot."""
PURSUIT_ERROR = 0.015
"""How far the eyes stray from their lagging path in each frame, as a share of the screen."""


class Movement(NamedTuple):
    """The most that a head leaves its rest. It shifts half as far up and down, and rolls 0.4 as far as it turns."""

    shift_mm: float
    turn: float
    """In radians."""


STILL = Movement(shift_mm=5.0, turn=0.02)
HEAD_STEP = Movement(shift_mm=60.0, turn=np.radians(12))
MOVED = Movement(shift_mm=100.0, turn=np.radians(15))


class Sitting(NamedTuple):
    """All the frames of one person."""

    desk: Desk
    screen: Screen
    """As the tracker is told of it. For every second person its size in millimetres is left to be guessed."""
    calibration: Frames
    head_step: Frames
    """The calibration's optional last step, in which the person looks at the centre and moves their head."""
    glides: list[Glide]
    quick_check: Frames
    """In the posture of the shifted test."""
    tests: dict[str, Frames]
    """For each of `TESTS`."""


class _Posture(NamedTuple):
    shift_mm: Array
    turn: Array


_AT_REST = _Posture(np.zeros(3), np.zeros(3))


class _Footage(NamedTuple):
    scenes: list[Scene]
    images: list[Image]
    targets_px: Array

    def find_faces(self, landmarker: Landmarker) -> Frames:
        return Frames.find_faces(self.images, self.targets_px, landmarker, np.zeros(len(self.images)))


def film_sitting(index: int, landmarker: Landmarker) -> Sitting:
    """The sitting of the person with this index, which is the same at every call."""
    rng = np.random.default_rng(index)
    desk = _sample_desk(index, rng)
    test_targets = rng.uniform(0.03, 0.97, (TEST_FRAMES, 2))
    calibration = _film(desk, np.repeat(CALIBRATION_TARGETS, FRAMES_PER_TARGET, axis=0), STILL, rng)
    head_step = _film(desk, np.tile(CENTRE, (HEAD_STEP_FRAMES, 1)), HEAD_STEP, rng)
    moved = _film(desk, test_targets, MOVED, rng)
    still = _film(desk, test_targets, STILL, rng)

    posture = _sample_posture(rng)
    shifted = _film(desk, test_targets, STILL, rng, posture)
    quick_check = _film(desk, np.repeat(QUICK_CHECK_TARGETS, FRAMES_PER_TARGET, axis=0), STILL, rng, posture)
    smiles = [replace(scene, squint_mm=SMILE_MM) for scene in still.scenes]
    smile = still._replace(scenes=smiles, images=[desk.film(scene, rng) for scene in smiles])

    tests = {"still": still, "moved": moved, "shifted": shifted, "smile": smile}
    for obstacle in OBSTACLE_RADII_MM:
        shots = zip(still.images, still.scenes, strict=True)
        images = [_obstruct(image, scene, desk.camera, obstacle, eye=index % 2) for image, scene in shots]
        tests[obstacle] = still._replace(images=images)
    return Sitting(
        desk=desk,
        screen=describe_screen(desk.screen_px, desk.screen_mm if index % 2 else None),
        calibration=calibration.find_faces(landmarker),
        head_step=head_step.find_faces(landmarker),
        glides=_film_glides(desk, landmarker, rng),
        quick_check=quick_check.find_faces(landmarker),
        tests={name: footage.find_faces(landmarker) for name, footage in tests.items()},
    )


def _sample_desk(index: int, rng: np.random.Generator) -> Desk:
    """Most cameras sit above the screen. One in seven is below it, and one in seven well to the side."""
    screen_mm = SCREENS_MM[index % len(SCREENS_MM)]
    width_px, height_px = (1280, 720) if index % 4 == 0 else (640, 480)
    screen_x_mm = 0
    screen_y_mm = screen_mm[1] / 2 + CAMERA_FROM_EDGE_MM
    tilt = rng.uniform(0, 0.2)
    seat_x_mm = rng.normal(0, 30)
    seat_y_mm = rng.uniform(0, 90)
    distance_mm = rng.uniform(480, 680)
    if index % 7 == 5:  # Below the screen, looking up.
        screen_y_mm = -screen_y_mm
        seat_y_mm = -230
        tilt = -0.35
    elif index % 7 == 6:  # To the side.
        screen_x_mm = -150
        seat_x_mm = -110
    return replace(
        Desk.with_person(index),
        camera=Camera(width_px, height_px, focal_px=width_px * rng.uniform(0.75, 1.15)),
        screen_mm=screen_mm,
        screen_centre_mm=np.array([screen_x_mm, screen_y_mm, 0]),
        camera_tilt=tilt,
        seat_mm=np.array([seat_x_mm, seat_y_mm, distance_mm]),
        noise=rng.uniform(1, 3),
    )


def _sample_posture(rng: np.random.Generator) -> _Posture:
    """The head is as far from its rest as `MOVED` allows, in both place and direction."""
    shift = unit(rng.normal(size=3) * [1, 0.5, 1])
    turn = unit(rng.normal(size=3) * [1, 1, 0.4])
    return _Posture(shift * MOVED.shift_mm, turn * MOVED.turn)


def _film_glides(desk: Desk, landmarker: Landmarker, rng: np.random.Generator) -> list[Glide]:
    """The dot's way from each calibration target to the next, followed late and imperfectly."""
    lag_ms = rng.uniform(*LAGS_MS)
    times_ms = (np.arange(FRAMES_PER_GLIDE) + 0.5) / FRAMES_PER_GLIDE * GLIDE_MS
    glides = []
    for start, end in pairwise(LAYOUTS[9]):
        path = start + np.outer(share_of_way((times_ms - lag_ms) / GLIDE_MS), end - start)
        footage = _film(desk, path + rng.normal(0, PURSUIT_ERROR, path.shape), STILL, rng)
        samples = footage.find_faces(landmarker)._replace(times_ms=times_ms).calibration_samples()
        glides.append(Glide(start * desk.screen_px, end * desk.screen_px, start_ms=0, samples=samples))
    return glides


def _film(
    desk: Desk, targets: Array, movement: Movement, rng: np.random.Generator, posture: _Posture = _AT_REST
) -> _Footage:
    """A frame in a random pose for each of `targets` (frames, 2), which are in shares of the screen."""
    count = len(targets)
    shifts_mm = rng.uniform(-1, 1, (count, 3)) * [1, 0.5, 1] * movement.shift_mm + posture.shift_mm
    turns = rng.uniform(-1, 1, (count, 3)) * [1, 1, 0.4] * movement.turn + posture.turn
    # People turn their head a little toward what they look at.
    rightward, downward = (targets - CENTRE).T
    turns += np.column_stack([-0.05 * downward, 0.08 * rightward, np.zeros(count)])

    targets_px = targets * desk.screen_px
    poses = zip(targets_px, shifts_mm, turns, strict=True)
    scenes = [desk.scene(target_px, shift_mm, turn) for target_px, shift_mm, turn in poses]
    return _Footage(scenes, [desk.film(scene, rng) for scene in scenes], targets_px)


def _obstruct(image: Image, scene: Scene, camera: Camera, obstacle: str, eye: int) -> Image:
    """The frame with a soft disc over one eye: brighter for glare, darker for a shadow, or plain skin for a hand."""
    x, y, depth_mm = camera.matrix @ scene.eye_centre_mm(eye)
    centre_px = int(x / depth_mm), int(y / depth_mm)
    radius_px = camera.focal_px / depth_mm * OBSTACLE_RADII_MM[obstacle]
    disc = cv2.circle(np.zeros(image.shape[:2], np.float32), centre_px, int(radius_px), (1,), cv2.FILLED)
    cover = cv2.GaussianBlur(disc, (0, 0), radius_px / 8)[..., None]
    if obstacle == "glare":
        covered = np.minimum(image + 150.0, 255)
    elif obstacle == "shadow":
        covered = image * 0.3
    else:
        covered = np.median(image[disc > 0], axis=0)
    return (image * (1 - cover) + covered * cover).astype(np.uint8)
