"""Where in an image there may be faces, however small. The landmark model has the last word on each."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from models.face_box import FaceBox
from models.geometry import Array, Image, image_size
from models.graph import Graph

CONFIG = """
input_stream: "image"
node {{
  calculator: "FaceDetection{reach}RangeCpu"
  input_stream: "IMAGE:image"
  output_stream: "DETECTIONS:found"
  node_options {{ [type.googleapis.com/mediapipe.FaceDetectionOptions] {{ min_score_thresh: {min_score} }} }}
}}
"""
MIN_SCORE = 0.3
"""It is under MediaPipe's own 0.5 and 0.6, which grey and dim faces miss."""
MAX_TILE_PX = 800
"""The full-range model sees an image at 192 pixels. In one this large, it finds any face whose eyes can be read."""
TILE_OVERLAP = 0.25


class FaceDetector:
    """MediaPipe's two BlazeFace models: one for faces that are near, and one for those that are far."""

    def __init__(self) -> None:
        self._near = Graph(CONFIG.format(reach="Short", min_score=MIN_SCORE))
        self._far = Graph(CONFIG.format(reach="Full", min_score=MIN_SCORE))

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
                tile = np.ascontiguousarray(rgb[top : top + side_px, left : left + side_px])
                boxes += [box._replace(x_px=box.x_px + left, y_px=box.y_px + top) for box in _detect(self._far, tile)]
            yield boxes

    def close(self) -> None:
        """Stop both models."""
        self._near.close()
        self._far.close()


def _detect(graph: Graph, rgb: Image) -> list[FaceBox]:
    size_px = np.array(image_size(rgb))
    return [_to_box(detection.location_data, size_px) for detection in graph.run_for_messages(rgb)]


def _to_box(location: Any, size_px: Array) -> FaceBox:
    bounds = location.relative_bounding_box
    corners = np.array([(bounds.xmin, bounds.ymin), (bounds.xmin + bounds.width, bounds.ymin + bounds.height)])
    right_eye, left_eye = location.relative_keypoints[:2]
    across_eyes = np.array([left_eye.x - right_eye.x, left_eye.y - right_eye.y])
    return FaceBox.around(corners * size_px - 0.5, across_eyes * size_px)


def _tile_starts(length_px: int, side_px: int) -> list[int]:
    """Where tiles begin along one side of an image, so that they cover it and overlap."""
    last_start = max(length_px - side_px, 0)
    steps = math.ceil(last_start / (side_px * (1 - TILE_OVERLAP)))
    return np.linspace(0, last_start, steps + 1).astype(int).tolist()
