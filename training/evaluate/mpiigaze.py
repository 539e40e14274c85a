"""The network alone, on one person's single eyes from MPIIGaze. docs/accuracy.md gives the file's layout."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from models.geometry import Array, Image, angle_between_deg, to_direction
from models.network import GazeNetwork
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH
from training.datasets import mpiigaze

LAYOUT = mpiigaze.LAYOUT._replace(
    name="A person's .npz file", expected="the arrays image (n, 36, 60), gaze (n, 2) and head (n, 2)"
)
CALIBRATION_SAMPLES = 9
CALIBRATION_DRAWS = 200


class SingleEyes(NamedTuple):
    """Left eyes, and then as many right ones that are mirrored to look like left ones."""

    patches: Image
    """(n, 36, 60)"""
    head: Array
    """(n, 2): pitch and yaw in radians."""
    gaze: Array
    """(n, 2)"""


def mpiigaze_errors_deg(path: Path, network: GazeNetwork) -> dict[str, float]:
    """The mean error before and after a simple calibration, under the names that the table gives them."""
    eyes = _read_single_eyes(path)
    # The eyes are not in pairs, so each is shown beside its own mirror image.
    patches = np.stack([eyes.patches, eyes.patches[..., ::-1]], axis=1)
    head = np.stack([eyes.head, eyes.head * [1, -1]], axis=1)
    gaze = network.infer(patches, head).gaze[:, 0]
    return {
        "uncalibrated": _mean_error_deg(gaze, eyes.gaze),
        "after an affine fit to nine": _calibrated_error_deg(gaze, eyes.gaze),
    }


def _read_single_eyes(path: Path) -> SingleEyes:
    with LAYOUT.reading(path), np.load(path) as stored:
        eyes = SingleEyes(stored["image"], stored["head"], stored["gaze"])
        has_patches = eyes.patches.shape[1:] == (PATCH_HEIGHT, PATCH_WIDTH)
        if not has_patches or not eyes.head.shape == eyes.gaze.shape == (len(eyes.patches), 2):
            raise ValueError("its arrays have other shapes")
    return eyes


def _calibrated_error_deg(gaze: Array, truth: Array) -> float:
    """Fit truth ≈ [gaze, 1] · matrix to a few random frames of one eye, and test on its others, many times over."""
    rng = np.random.default_rng(0)
    design = np.column_stack([gaze, np.ones(len(gaze))])
    rows_of_each_eye = np.array_split(np.arange(len(gaze)), 2)
    errors_deg = []
    for draw in range(CALIBRATION_DRAWS):
        rows = rng.permutation(rows_of_each_eye[draw % 2])
        fitted, tested = np.split(rows, [CALIBRATION_SAMPLES])
        matrix = np.linalg.lstsq(design[fitted], truth[fitted], rcond=None)[0]
        errors_deg.append(_mean_error_deg(design[tested] @ matrix, truth[tested]))
    return float(np.mean(errors_deg))


def _mean_error_deg(gaze: Array, truth: Array) -> float:
    return float(angle_between_deg(to_direction(gaze), to_direction(truth)).mean())
