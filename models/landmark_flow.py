"""Carries landmarks into the next frames by Lucas-Kanade optical flow, in a tenth of the time that Face Mesh takes.

Flow can tell that the face has shifted, and little else. So it gives up as soon as anything more happens: the head
turns, the eyes jump, or a lid falls. The pictures of the eyes are never carried, but cut afresh from every frame.
"""

import cv2
import numpy as np

from models.face_mesh import CROP_FLAGS, IRISES
from models.geometry import Array, Image
from models.landmarks import EYE_CORNERS

# Frames are compared in a band from the brows to the nose, whose pixels are about 1.1 mm on a face of any size.
BAND_SIZE_PX = 128, 88
BETWEEN_OUTER_CORNERS_PX = 80
EYES_IN_BAND_PX = np.array([64, 32])
WINDOW_PX = 13, 13

IRIS_CENTRES = IRISES[:, 0]
BROWS_AND_NOSE = np.array([70, 300, 105, 334, 107, 336, 98, 327, 6])
"""Landmarks that have texture round them, and are too far from the eyes to move with those."""

MAX_SHIFT_PX = 1.5
"""A head that has gone farther has probably turned as well."""
MAX_DISAGREEMENT_PX = 0.4
"""Of either iris, and of the median other point, with the face's shift. For an iris it is about 2° of gaze."""


class LandmarkFlow:
    """Follows on from one frame, in which Face Mesh has found the landmarks."""

    def __init__(self, image: Image, landmarks_px: Array) -> None:
        self._landmarks_px = landmarks_px
        self._to_image = _band_to_image(landmarks_px)
        self._band = self._cut_band(image)
        followed_px = landmarks_px[[*IRIS_CENTRES, *BROWS_AND_NOSE], None, :2]
        self._points_px = cv2.transform(followed_px, cv2.invertAffineTransform(self._to_image))

    def carry(self, image: Image) -> Array | None:
        """The landmarks (478, 3) in a later frame. None if the face has changed by more than a small shift."""
        moved_px, are_found, _ = cv2.calcOpticalFlowPyrLK(
            self._band, self._cut_band(image), self._points_px, None, winSize=WINDOW_PX, maxLevel=0
        )
        if not are_found.all():
            return None
        flows_px = (moved_px - self._points_px)[:, 0]
        iris_count = len(IRIS_CENTRES)
        shift_px = _median(flows_px[iris_count:])
        disagreements_px = np.hypot(*(flows_px - shift_px).T)
        has_changed = max(*disagreements_px[:iris_count], _median(disagreements_px[iris_count:])) > MAX_DISAGREEMENT_PX
        if has_changed or np.hypot(*shift_px) > MAX_SHIFT_PX:
            return None
        landmarks_px = self._landmarks_px.copy()
        landmarks_px[:, :2] += self._to_image[:, :2] @ shift_px
        return landmarks_px

    def _cut_band(self, image: Image) -> Image:
        band = cv2.warpAffine(image, self._to_image, BAND_SIZE_PX, flags=CROP_FLAGS, borderMode=cv2.BORDER_REPLICATE)
        return cv2.cvtColor(band, cv2.COLOR_BGR2GRAY)


def _band_to_image(landmarks_px: Array) -> Array:
    """The affine map (2, 3) from the band, in which the eyes are level, to the frame."""
    left_px, right_px = landmarks_px[EYE_CORNERS[:, 1], :2]
    cosine, sine = (left_px - right_px) / BETWEEN_OUTER_CORNERS_PX
    linear = np.array([[cosine, -sine], [sine, cosine]], float)
    return np.column_stack([linear, (left_px + right_px) / 2 - linear @ EYES_IN_BAND_PX])


def _median(rows: Array) -> Array:
    """Of an odd number of rows. NumPy's own takes ten times as long on so few."""
    return np.sort(rows, axis=0)[len(rows) // 2]
