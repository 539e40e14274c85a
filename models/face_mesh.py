"""MediaPipe's Face Mesh with attention (Grishchenko et al., 2020), which finds the landmarks in a box."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from models.face_box import FaceBox
from models.geometry import Array, Image
from models.mediapipe_tasks import EmbedderTask

LANDMARK_COUNT = 478
MESH_COUNT = 468
"""The other ten are the irises'."""
CROP_SIDE_PX = 192
CROP_FLAGS = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP

# The landmarks that the model's closer look at each eye gives, in its order: ring by ring from the lids to the brow.
# Each has a row for the person's left eye and then their right.
LID_RINGS = np.array(
    [
        [263, 249, 390, 373, 374, 380, 381, 382, 362, 466, 388, 387, 386, 385, 384, 398],
        [33, 7, 163, 144, 145, 153, 154, 155, 133, 246, 161, 160, 159, 158, 157, 173],
    ]
)
SECOND_RINGS = [
    [359, 255, 339, 254, 253, 252, 256, 341, 463, 467, 260, 259, 257, 258, 286, 414],
    [130, 25, 110, 24, 23, 22, 26, 112, 243, 247, 30, 29, 27, 28, 56, 190],
]
THIRD_RINGS = [
    [446, 261, 448, 449, 450, 451, 452, 453, 464, 342, 445, 444, 443, 442, 441, 413],
    [226, 31, 228, 229, 230, 231, 232, 233, 244, 113, 225, 224, 223, 222, 221, 189],
]
UNDER_BROWS = [
    [265, 353, 276, 283, 282, 295],
    [35, 124, 46, 53, 52, 65],
]
OUTER_RINGS = [
    [372, 340, 346, 347, 348, 349, 350, 357, 465, 383, 300, 293, 334, 296, 336, 285, 417],
    [143, 111, 117, 118, 119, 120, 121, 128, 245, 156, 70, 63, 105, 66, 107, 55, 193],
]
EYE_REGIONS = np.hstack([LID_RINGS, SECOND_RINGS, THIRD_RINGS, UNDER_BROWS, OUTER_RINGS])
IRISES = np.array([range(473, 478), range(468, 473)])


class Outputs(NamedTuple):
    """What the model gives, each flattened and in the crop's pixels. Left and right are the person's own."""

    mesh: Array
    """The x, y and depth of each landmark. The next four have only x and y."""
    right_eye: Array
    left_eye: Array
    right_iris: Array
    left_iris: Array
    presence: Array
    """The log odds that the crop shows a face."""


class FaceMesh:
    """The landmark model."""

    def __init__(self) -> None:
        self._task = EmbedderTask("face_mesh.tflite")

    def fit(self, image: Image, box: FaceBox) -> Array | None:
        """The landmarks (478, 3) of the face in a box of a BGR image, in the image's pixels. None if there is none."""
        to_image = _crop_to_image(box)
        size_px = CROP_SIDE_PX, CROP_SIDE_PX
        crop = cv2.warpAffine(image, to_image, size_px, flags=CROP_FLAGS, borderMode=cv2.BORDER_REPLICATE)
        outputs = Outputs(*self._task.run(cv2.cvtColor(crop, cv2.COLOR_BGR2RGB)))
        if outputs.presence.item() <= 0:
            return None
        landmarks_px = _merge(outputs)
        # The model measures from the crop's edge, and we from the first pixel's centre.
        landmarks_px[:, :2] = landmarks_px[:, :2] @ to_image[:, :2].T + (to_image[:, 2] - 0.5)
        landmarks_px[:, 2] *= box.side_px / CROP_SIDE_PX
        return landmarks_px

    def close(self) -> None:
        """Stop the model."""
        self._task.close()


def _crop_to_image(box: FaceBox) -> Array:
    """The affine map (2, 3) from the crop to the image, with both measured from their edges, as MediaPipe cuts it."""
    cosine = math.cos(box.roll)
    sine = math.sin(box.roll)
    linear = box.side_px / CROP_SIDE_PX * np.array([[cosine, -sine], [sine, cosine]])
    centre_px = np.array([box.x_px, box.y_px]) + 0.5
    corner_px = centre_px - linear @ np.full(2, CROP_SIDE_PX / 2)
    return np.column_stack([linear, corner_px])


def _merge(outputs: Outputs) -> Array:
    """The mesh (478, 3), with the closer look at each eye in place. An iris is given the mean depth of its lids."""
    landmarks = np.empty((LANDMARK_COUNT, 3), np.float32)
    landmarks[:MESH_COUNT] = outputs.mesh.reshape(-1, 3)
    landmarks[EYE_REGIONS, :2] = np.reshape([outputs.left_eye, outputs.right_eye], (2, -1, 2))
    landmarks[IRISES, :2] = np.reshape([outputs.left_iris, outputs.right_iris], (2, -1, 2))
    landmarks[IRISES, 2] = landmarks[LID_RINGS, 2].mean(axis=1, keepdims=True)
    return landmarks
