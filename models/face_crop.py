"""All that is kept of a frame: the landmarks, and a small grey crop round each eye."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.geometry import Array, Camera, Image, image_size
from models.landmarks import EYE_CORNERS

CROP_SIZE = np.array([0.8, 0.64])
"""A crop's width and height, as shares of the distance between the eyes."""
CROP_MARGIN_PX = 2


@dataclass(frozen=True)
class FaceCrop:
    """A face in one frame. Pairs are the person's left eye and then their right."""

    frame_size: tuple[int, int]
    landmarks_px: Array
    """(478, 3)"""
    crops: tuple[Image, Image]
    crop_origins_px: Array
    """(2, 2): each crop's top left corner in the frame."""

    @classmethod
    def cut(cls, image: Image, landmarks_px: Array | None) -> FaceCrop | None:
        """Crop the eyes from a BGR image. Gives None when there is no face, or an eye lies outside the image."""
        if landmarks_px is None:
            return None
        frame_size = image_size(image)
        left_eye, right_eye = eyes = landmarks_px[EYE_CORNERS].mean(axis=1)
        centres_px = eyes[:, :2]
        if (centres_px < 0).any() or (centres_px >= frame_size).any():
            return None
        reach_px = CROP_SIZE / 2 * np.linalg.norm(left_eye - right_eye) + CROP_MARGIN_PX
        starts_px = np.maximum(centres_px - reach_px, 0).astype(int)
        ends_px = (centres_px + reach_px).astype(int)
        left_crop, right_crop = (
            cv2.cvtColor(image[top:bottom, left:right], cv2.COLOR_BGR2GRAY)
            for (left, top), (right, bottom) in zip(starts_px, ends_px, strict=True)
        )
        return cls(frame_size, landmarks_px, (left_crop, right_crop), starts_px.astype(float))

    @property
    def camera(self) -> Camera:
        """The camera that is assumed to have taken the frame."""
        return Camera.typical(*self.frame_size)

    @property
    def eye_centres_px(self) -> Array:
        """The points (2, 2) midway between each eye's corners."""
        return self.landmarks_px[EYE_CORNERS, :2].mean(axis=1)
