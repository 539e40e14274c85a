"""What a webcam does to an eye: blur, few pixels, noise, sharpening and JPEG loss."""

from typing import NamedTuple

import cv2
import numpy as np

from models.geometry import Array, Image
from training.augment.crop import PATCH_SIZE

UNCOMPRESSED_QUALITY = 100
"""A webcam whose JPEG quality is this or more sends its pixels as they are."""
DIM_SHARE = 0.15
"""The share of cameras in so little light that the eye spans few grey levels."""


class Webcam(NamedTuple):
    """One camera at one distance."""

    resolution: float
    """Its pixels across an eye, as a share of the patch's."""
    blur_px: float
    """The width of the lens's blur, in the camera's own pixels. Its standard deviation is 0.6 of this."""
    noise: float
    """The standard deviation of the sensor's noise, in grey levels."""
    sharpening: float
    """The strength of its unsharp mask."""
    jpeg_quality: int
    contrast: float

    @classmethod
    def sample(cls, rng: np.random.Generator) -> Webcam:
        """A random camera. Some have full resolution, no sharpening or no compression, and a few are very poor."""
        is_dim = rng.random() < DIM_SHARE
        return cls(
            resolution=min(rng.uniform(0.33, 1.15), 1),
            blur_px=rng.uniform(0.3, 0.9) + rng.exponential(0.18),
            noise=rng.uniform(0.3, 1.5) + rng.exponential(1.0),
            sharpening=max(rng.uniform(-0.8, 1.2), 0),
            jpeg_quality=int(rng.integers(40, 150)),
            contrast=rng.uniform(0.25, 0.7) if is_dim else rng.uniform(0.7, 1.9),
        )

    def capture(self, patch: Array, rng: np.random.Generator) -> Image:
        """A patch (36, 60) of floats as this camera would record it, enlarged again to the same size."""
        blurred = cv2.GaussianBlur(patch, (0, 0), self.blur_px * 0.6 / self.resolution)
        size_px = np.round(np.array(PATCH_SIZE) * self.resolution * rng.uniform(0.92, 1.08)).astype(int)
        small: Array = cv2.resize(blurred, tuple(size_px))
        sensed: Array = (small - 110) * self.contrast + 120  # Stretched about a middle grey, and lifted a little.
        sensed += rng.standard_normal(sensed.shape, np.float32) * self.noise
        if self.sharpening:
            sensed += self.sharpening * (sensed - cv2.blur(sensed, (3, 3)))
        pixels: Image = sensed.clip(0, 255).astype(np.uint8)
        if self.jpeg_quality < UNCOMPRESSED_QUALITY:
            _, jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, self.jpeg_quality])
            pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
        return cv2.resize(pixels, PATCH_SIZE)
