"""How much a face resembles the one that was calibrated. It tells people at one desk apart, and identifies nobody."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from models.face_crop import FaceCrop
from models.geometry import Array, Camera, unit
from models.head import align, generic_face
from models.landmarks import EYE_CORNERS, RIGID

SHAPE_POINTS = np.array([*RIGID, *EYE_CORNERS.ravel(), 98, 327, 2, 70, 300, 105, 334, 107, 336, 172, 397, 58, 288])
"""The rigid points, and the eyes' corners, nostrils, brows and jaw."""
CELLS_BETWEEN_OUTER_CORNERS = 90
TEXTURE_SIZE = 44, 38
KEPT, RECENT = 45, 30
SHAPE_WEIGHT = 0.1
"""Per millimetre, against the textures' correlation."""
MARGIN, MIN_SCORE = 0.4, 0.3
SAME_TEXTURE = 0.85


class _Signature(NamedTuple):
    shape_mm: Array
    textures: Array
    """(2, n): the skin, lids and brow round each eye, without their lighting."""

    @classmethod
    def of(cls, sighting: FaceCrop) -> "_Signature":
        landmarks_px, centres_px = sighting.landmarks_px, sighting.eye_centres_px
        pose, points = align(landmarks_px, generic_face(), Camera.typical(*sighting.frame_size))
        cell_px = np.linalg.norm(np.subtract(*landmarks_px[EYE_CORNERS[:, 1]])) / CELLS_BETWEEN_OUTER_CORNERS
        cosine, sine = unit(centres_px[0] - centres_px[1]) * cell_px
        turn, textures = np.array([[cosine, -sine], [sine, cosine]]), []
        for crop, centre_px in zip(sighting.crops, centres_px - sighting.crop_origins_px, strict=True):
            warp, flags = (
                np.column_stack([turn, centre_px - turn @ TEXTURE_SIZE / 2]),
                cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            )
            light = np.log(cv2.warpAffine(crop, warp, TEXTURE_SIZE, None, flags, cv2.BORDER_REPLICATE) + np.float32(10))
            detail = (cv2.GaussianBlur(light, (0, 0), 1.5) - cv2.GaussianBlur(light, (0, 0), 5))[::2, ::2].ravel()
            textures.append(detail - detail.mean() + 1e-9)
        return cls(pose.to_head(points[SHAPE_POINTS]), unit(np.array(textures)))

    def against(self, others: Sequence["_Signature"]) -> tuple[float, float]:
        """The best correlation of either eye's texture, and that less a charge for the nearest shape's distance."""
        shapes_mm, textures = map(np.array, zip(*others, strict=True))
        texture = float((textures * self.textures).sum(axis=2).max())
        distance_mm = np.sqrt(((shapes_mm - self.shape_mm) ** 2).sum(axis=2).mean(axis=1).min())
        return texture, texture - SHAPE_WEIGHT * distance_mm


class FaceMatcher:
    def __init__(self, sightings: Sequence[FaceCrop]) -> None:
        self._kept = kept = [_Signature.of(each) for each in sightings[:: len(sightings) // KEPT + 1]]
        self._recent: deque[_Signature] = deque(maxlen=RECENT)
        # Someone who looked unlike themselves from target to target is given more room.
        apart = max(len(kept) // 9, 1)
        own = [
            one.against(kept[at + apart :] + kept[: max(at + 1 - apart, 0)] or kept)[1] for at, one in enumerate(kept)
        ]
        self._least_score = max(float(np.median(own)) - MARGIN, MIN_SCORE)

    def learn(self, sighting: FaceCrop) -> None:
        """Remember how the person looks now, as the light and their posture change."""
        self._recent.append(_Signature.of(sighting))

    def matches(self, sighting: FaceCrop) -> bool:
        return _Signature.of(sighting).against([*self._kept, *self._recent])[1] > self._least_score

    def has_same_eye(self, sighting: FaceCrop) -> bool:
        """Enough for a face that was the person's a frame ago. A hand over the other eye bends the landmarks."""
        return _Signature.of(sighting).against([*self._kept, *self._recent])[0] > SAME_TEXTURE
