"""The screen, mirrored in both lenses of a pair of glasses. Patches are (36, 60) floats, in grey levels to 255."""

from typing import NamedTuple

import cv2
import numpy as np

from models.geometry import Array
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH
from training.augment.crop import PATCH_SIZE

PX_PER_RADIAN = 45
"""How far the reflection slides over the eye as the head turns."""
JITTER_PX = 3


class Reflection(NamedTuple):
    """One person's: a soft rectangle that shows whatever windows are on their screen."""

    centre_px: Array
    """(2,): rightward and downward from the left eye, when the head faces the camera. The right eye's mirrors it."""
    half_size_px: Array
    """(2,)"""
    softness_px: float
    content: Array
    """(36, 60): the light that it adds."""

    @classmethod
    def sample(cls, rng: np.random.Generator) -> Reflection:
        """A random one. Most lie low in the lens, since the screen is below the camera."""
        windows = rng.random((rng.integers(2, 7), rng.integers(2, 10)), np.float32)
        pattern = cv2.resize(windows, PATCH_SIZE, interpolation=cv2.INTER_CUBIC)
        return cls(
            centre_px=rng.normal([0, 7], [9, 6]),
            half_size_px=rng.uniform([5, 3], [28, 14]),
            softness_px=rng.uniform(1, 5),
            content=rng.uniform(15, 120) * (1 - rng.random() * pattern),
        )

    def lay_over(self, patch: Array, eye: int, head: Array, rng: np.random.Generator) -> Array:
        """One eye's patch with the reflection on it, for a head at this pitch and yaw (2,)."""
        pitch, yaw = head
        mirror = (1, 1) if eye == 0 else (-1, 1)
        slide_px = PX_PER_RADIAN * np.array([yaw, pitch]) + rng.normal(0, JITTER_PX, 2)
        x_px, y_px = np.array(PATCH_SIZE) / 2 + self.centre_px * mirror + slide_px
        half_width_px, half_height_px = self.half_size_px
        across = self._within(np.arange(PATCH_WIDTH) - x_px, half_width_px)
        down = self._within(np.arange(PATCH_HEIGHT) - y_px, half_height_px)
        return patch + np.outer(down, across).astype(np.float32) * self.content

    def _within(self, from_centre_px: Array, reach_px: float) -> Array:
        """1 within reach of the centre, fading to 0 at the edge."""
        return np.clip((reach_px - np.abs(from_centre_px)) / self.softness_px, 0, 1)
