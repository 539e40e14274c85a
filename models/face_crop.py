"""All that is kept of a frame: the landmarks, and a small grey crop round each eye."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.geometry import Array, Image
from models.landmarks import EYE_CORNERS

CROP_SIZE = np.array([0.8, 0.64])
"""Width and height, in distances between the eyes."""


@dataclass(frozen=True)
class FaceCrop:
    frame_size: tuple[int, int]
    landmarks_px: Array
    crops: tuple[Image, Image]
    crop_origins_px: Array

    @classmethod
    def cut(cls, image: Image, landmarks_px: Array | None) -> "FaceCrop | None":
        """None when there is no face, or an eye lies outside the BGR `image`."""
        if landmarks_px is None:
            return None
        frame_size = image.shape[1], image.shape[0]
        centres = landmarks_px[EYE_CORNERS].mean(axis=1)
        if (centres[:, :2] < 0).any() or (centres[:, :2] >= frame_size).any():
            return None
        reach = CROP_SIZE / 2 * np.linalg.norm(centres[0] - centres[1]) + 2
        starts, ends = np.maximum(centres[:, :2] - reach, 0).astype(int), (centres[:, :2] + reach).astype(int)
        left, right = (
            cv2.cvtColor(image[y0:y1, x0:x1], cv2.COLOR_BGR2GRAY)
            for (x0, y0), (x1, y1) in zip(starts, ends, strict=True)
        )
        return cls(frame_size, landmarks_px, (left, right), starts.astype(float))

    @property
    def eye_centres_px(self) -> Array:
        """Midway between each eye's corners, (2, 2)."""
        return self.landmarks_px[EYE_CORNERS, :2].mean(axis=1)
