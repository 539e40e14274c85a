"""What can come between an eye and the camera. Patches here are (36, 60) floats, in grey levels from 0 to 255."""

import cv2
import numpy as np

from models.geometry import Array
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH
from training.augment.crop import PATCH_SIZE

UNEVEN_LIGHT = {(2, 3): 0.16, (6, 10): 0.06}
"""For a coarse and a fine grid of rows and columns, the largest spread of the gain on each cell."""
HAIR_SHARE = 0.15
SPECK_SHARE = 0.2

# Each pixel's place, in half widths of the patch from its centre.
_ACROSS = np.linspace(-1, 1, PATCH_WIDTH, dtype=np.float32)
_DOWN = np.linspace(-0.6, 0.6, PATCH_HEIGHT, dtype=np.float32)[:, None]


def sample_uneven_light(rng: np.random.Generator) -> Array:
    """By what share (36, 60) each pixel is lighter than under even light."""
    unevenness = np.zeros((PATCH_HEIGHT, PATCH_WIDTH), np.float32)
    for cells, max_spread in UNEVEN_LIGHT.items():
        shares = rng.standard_normal(cells, np.float32) * (max_spread * rng.random())
        unevenness += cv2.resize(shares, PATCH_SIZE, interpolation=cv2.INTER_CUBIC)
    return unevenness


def blemish(patch: Array, rng: np.random.Generator) -> Array:
    """The patch, now and then with a stray hair or a speck of glare."""
    if rng.random() < HAIR_SHARE:
        start_px, end_px = rng.integers(PATCH_SIZE, size=(2, 2)).tolist()
        gain = rng.uniform(0.4, 1.3)
        thickness_px = int(rng.integers(1, 3))
        patch = patch * cv2.line(np.ones_like(patch), start_px, end_px, (gain,), thickness_px)
    if rng.random() < SPECK_SHARE:
        x_px, y_px, radius_px = rng.integers(low=(15, 8, 1), high=(45, 26, 3)).tolist()
        brightness = rng.uniform(20, 130)
        patch = patch + cv2.circle(np.zeros_like(patch), (x_px, y_px), radius_px, (brightness,), cv2.FILLED)
    return patch


def spoil(patch: Array, rng: np.random.Generator) -> Array:
    """The patch made hard to read, by glare, a deep shadow or an obstacle, which are equally likely."""
    cover = _random_ellipse(rng)
    kind = ("glare", "shadow", "obstacle")[int(rng.uniform(0, 3))]
    if kind == "glare":
        return patch + cover * rng.uniform(50, 220)
    if kind == "shadow":
        return patch * rng.uniform(0.08, 0.3)
    obstacle_grey = rng.uniform(20, 190)
    return patch + cover * (obstacle_grey - patch)


def _random_ellipse(rng: np.random.Generator) -> Array:
    """A mask (36, 60) that is 1 inside an ellipse, and fades to 0 over the outer third of its radius."""
    across = rng.uniform(-0.7, 0.7)
    down = rng.uniform(-0.4, 0.4)
    half_width = rng.uniform(0.15, 1.3)
    half_height = rng.uniform(0.12, 0.9)
    radius = np.hypot((_ACROSS - across) / half_width, (_DOWN - down) / half_height)
    return np.clip(3 - 3 * radius, 0, 1)
