"""Where in an image there may be faces, however small. The landmark model has the last word on each."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from models.face_box import FaceBox
from models.geometry import Array, Image, image_size
from models.mediapipe_tasks import DetectorTask

MIN_SCORE = 0.3
"""It is under MediaPipe's own 0.5 and 0.6, which grey and dim faces miss."""
MAX_TILE_PX = 512
"""The full-range model sees an image at 192 pixels. In one this large, it finds any face whose eyes can be read.
In one of 640 pixels, it misses some small faces if they have no colour."""
TILE_OVERLAP = 0.25


class FaceDetector:
    """MediaPipe's two BlazeFace models: one for faces that are near, and one for those that are far."""

    def __init__(self) -> None:
        self._near = DetectorTask("face_detection_short_range.tflite", MIN_SCORE)
        self._far = DetectorTask("face_detection_full_range_sparse.tflite", MIN_SCORE)

    def detect(self, rgb: Image) -> list[FaceBox]:
        """The boxes that are found in the whole image at once. One face may have several."""
        return _detect(self._near, rgb) + _detect(self._far, rgb)

    def detect_in_tiles(self, rgb: Image) -> Iterator[list[FaceBox]]:
        """The boxes in ever smaller parts of a large image, with a list for each size of part."""
        width, height = image_size(rgb)
        side_px = max(width, height)
        while side_px > MAX_TILE_PX:
            side_px //= 2
            boxes = []
            for left, top in product(_tile_starts(width, side_px), _tile_starts(height, side_px)):
                tile = rgb[top : top + side_px, left : left + side_px]
                boxes += [box._replace(x_px=box.x_px + left, y_px=box.y_px + top) for box in _detect(self._far, tile)]
            yield boxes

    def close(self) -> None:
        """Stop both models."""
        self._near.close()
        self._far.close()


def _detect(task: DetectorTask, rgb: Image) -> list[FaceBox]:
    size_px = np.array(image_size(rgb))
    return [_to_box(detection, size_px) for detection in task.run(rgb)]


def _to_box(detection: Any, size_px: Array) -> FaceBox:
    """MediaPipe gives the bounds in pixels from the image's edge, and the eyes in shares of the image."""
    bounds = detection.bounding_box
    top_left_px = np.array([bounds.origin_x, bounds.origin_y])
    corners_px = np.array([top_left_px, top_left_px + (bounds.width, bounds.height)])
    right_eye, left_eye = detection.keypoints[:2]
    across_eyes = np.array([left_eye.x - right_eye.x, left_eye.y - right_eye.y])
    return FaceBox.around(corners_px - 0.5, across_eyes * size_px)


def _tile_starts(length_px: int, side_px: int) -> list[int]:
    """Where tiles begin along one side of an image, so that they cover it and overlap."""
    last_start = max(length_px - side_px, 0)
    steps = math.ceil(last_start / (side_px * (1 - TILE_OVERLAP)))
    return np.linspace(0, last_start, steps + 1).astype(int).tolist()
