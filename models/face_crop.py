"""All that is kept of a frame: the landmarks, and a small grey crop round each eye."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from models.geometry import Array, Camera, Image, image_size, midpoint
from models.landmarks import EYE_CORNERS

CROP_WIDTH = 0.8
CROP_HEIGHT = 0.64
"""These two are shares of the distance between the eyes."""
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
        eyes = midpoint(landmarks_px[EYE_CORNERS]).tolist()
        centres_px = [(x_px, y_px) for x_px, y_px, _ in eyes]
        width, height = image_size(image)
        if not all(0 <= x_px < width and 0 <= y_px < height for x_px, y_px in centres_px):
            return None
        between_eyes_px = math.dist(*eyes)
        reach_x_px = CROP_WIDTH / 2 * between_eyes_px + CROP_MARGIN_PX
        reach_y_px = CROP_HEIGHT / 2 * between_eyes_px + CROP_MARGIN_PX

        crops = []
        origins_px = []
        for x_px, y_px in centres_px:
            left = int(max(x_px - reach_x_px, 0))
            top = int(max(y_px - reach_y_px, 0))
            right = int(x_px + reach_x_px)
            bottom = int(y_px + reach_y_px)
            crops.append(cv2.cvtColor(image[top:bottom, left:right], cv2.COLOR_BGR2GRAY))
            origins_px.append((left, top))
        left_crop, right_crop = crops
        return cls((width, height), landmarks_px, (left_crop, right_crop), np.array(origins_px, float))

    @property
    def camera(self) -> Camera:
        """The camera that is assumed to have taken the frame."""
        return Camera.typical(*self.frame_size)

    @property
    def eye_centres_px(self) -> Array:
        """The points (2, 2) midway between each eye's corners."""
        return midpoint(self.landmarks_px[EYE_CORNERS, :2])
