"""Real eye patches from MPIIGaze and UT Multi-view. docs/accuracy.md gives the files' layout."""

from pathlib import Path

import numpy as np

from calibration.mapping.mapper import GazeMapper
from calibration.screen import describe_screen
from models.geometry import Array, Image, angle_between_deg, to_direction
from models.network import GazeNetwork
from models.normalize import DISTANCE_MM, PATCH_HEIGHT, PATCH_WIDTH, EyeView
from models.observe import Observation
from training.datasets import mpiigaze
from training.datasets.views import Views
from training.render.scene import head_rotation

DRAWS = 200
SINGLE_EYES = mpiigaze.LAYOUT._replace(
    name="A person's .npz file", expected="the arrays image (n, 36, 60), gaze (n, 2) and head (n, 2)"
)
UT_SCREEN = describe_screen((1920, 1200), (473.8, 296.1))
UT_HEADS_DEG = np.array([(4, -17), (4, 19), (-17, -16), (-17, 17), (-17, 1), (13, -1), (14, 16), (15, -16)])
"""The head's (pitch, yaw) as each camera sees it, estimated from the pictures."""


def mpiigaze_errors_deg(path: Path, network: GazeNetwork) -> dict[str, float]:
    """The eyes are not in pairs, so each is shown beside its own mirror image."""
    with SINGLE_EYES.reading(path), np.load(path) as stored:
        images, head, truth = stored["image"], stored["head"], stored["gaze"]
        if images.shape[1:] != (PATCH_HEIGHT, PATCH_WIDTH) or not head.shape == truth.shape == (len(images), 2):
            raise ValueError("its arrays have other shapes")
    gaze = network.infer(np.stack([images, images[..., ::-1]], 1), np.stack([head, head * [1, -1]], 1)).gaze[:, 0]

    def error(estimates: Array, rows: Array) -> float:
        return float(angle_between_deg(to_direction(estimates), to_direction(truth[rows])).mean())

    rng, fitted = np.random.default_rng(0), []
    design = np.column_stack([gaze, np.ones(len(gaze))])
    for draw in range(DRAWS):
        samples, rest = np.split(rng.permutation(np.array_split(np.arange(len(gaze)), 2)[draw % 2]), [9])
        fitted.append(error(design[rest] @ np.linalg.lstsq(design[samples], truth[samples], rcond=None)[0], rest))
    return {"uncalibrated": error(gaze, np.arange(len(gaze))), "after an affine fit to nine": float(np.mean(fitted))}


def ut_errors_deg(person: Views, network: GazeNetwork) -> Array:
    """One person's error at each camera, after calibrating on nine targets, at the other 151."""
    images, targets_px = person.patches, person.targets_mm * UT_SCREEN.size_px / UT_SCREEN.size_mm
    grid = np.array([(x, y) for x in (0.1, 0.47, 0.9) for y in (0.15, 0.45, 0.85)]) * UT_SCREEN.size_px
    nine = np.isin(np.arange(len(targets_px)), np.linalg.norm(targets_px - grid[:, None], axis=2).argmin(axis=1))
    errors = []
    for camera, head_deg in enumerate(UT_HEADS_DEG):
        observed = _observe_fixed_head(images[:, camera], np.radians(head_deg), network)
        points_px = (
            GazeMapper.fit(observed.select(nine), targets_px[nine], UT_SCREEN).predict(observed.select(~nine)).points_px
        )
        misses_mm = np.linalg.norm(UT_SCREEN.to_mm(points_px) - UT_SCREEN.to_mm(targets_px[~nine]), axis=1)
        errors.append(np.degrees(np.arctan(misses_mm / DISTANCE_MM)).mean())
    return np.array(errors)


def _observe_fixed_head(patches: Image, head: Array, network: GazeNetwork) -> Observation:
    """A head that squarely faces the screen, in the frame of a camera on top of it. There are no landmarks."""
    heads = np.tile(head, (len(patches), 2, 1))
    estimates = network.infer(patches, heads)
    origins = np.array([(side * 31, UT_SCREEN.height_mm / 2, DISTANCE_MM) for side in (1, -1)])
    view = EyeView(origins[0], head_rotation(head[0], head[1], 0))

    def each(value: object) -> Array:
        return np.array([value] * len(patches))

    fixed = each(np.eye(3)), each(origins), each([view.rotation] * 2), heads
    return Observation(*fixed, estimates.gaze, each([(6.0, 0.0)] * 2), each(np.ones(2)), patches, *estimates)
