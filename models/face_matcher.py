"""Whether a face resembles the one that was calibrated. It tells people at one desk apart, and identifies nobody.

A face is reduced to a signature: its shape, and the texture round each eye. Against a set of known signatures,

    score = best correlation of either eye's texture − SHAPE_PENALTY_PER_MM × RMS distance to the nearest shape

and the face matches if its score is not far below what the person's own calibration frames score against each other.
The thresholds were set on the real people of docs/accuracy.md and on five simulated ones.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from models.face_crop import FaceCrop
from models.geometry import Array, Image, unit
from models.head import measure_face_shape
from models.landmarks import EYE_CORNERS, RIGID

NOSTRILS = 98, 327, 2
BROWS = 70, 300, 105, 334, 107, 336
JAW = 172, 397, 58, 288
SHAPE_LANDMARKS = np.array([*RIGID, *EYE_CORNERS.ravel(), *NOSTRILS, *BROWS, *JAW])

CELLS_BETWEEN_OUTER_CORNERS = 90
"""The texture's resolution. It follows the face's size, so that the distance from the camera does not matter."""
TEXTURE_SIZE_CELLS = 44, 38
FINE_BLUR_CELLS = 1.5
"""Detail finer than this is mostly sensor noise."""
COARSE_BLUR_CELLS = 5
"""Detail coarser than this is mostly lighting."""
BLACK_LEVEL = np.float32(10)
"""Grey levels added before taking the logarithm, so that noise in the shadows is not magnified."""

MAX_CALIBRATION_SIGNATURES = 45
MAX_RECENT_SIGNATURES = 30
USUAL_TARGET_COUNT = 9

SHAPE_PENALTY_PER_MM = 0.1
SCORE_MARGIN = 0.4
"""How far a match may fall below the person's usual score, to allow for new light and posture."""
MIN_SCORE = 0.3
"""A floor on the threshold, so that a very varied calibration does not let everyone in."""
SAME_EYE_CORRELATION = 0.85
CLEAR_MATCH_MARGIN = 0.1
CLEAR_LEAD = 0.05
"""A face is told from its mirror image only if it matches by the first of these, and outscores it by the second."""


class FaceMatcher:
    """Compares faces with the frames of one person's calibration, and with their most recent frames."""

    def __init__(self, faces: Sequence[FaceCrop]) -> None:
        stride = len(faces) // MAX_CALIBRATION_SIGNATURES + 1
        self._calibrated = [_signature(face) for face in faces[::stride]]
        self._recent: deque[_Signature] = deque(maxlen=MAX_RECENT_SIGNATURES)
        self._threshold = max(_usual_score(self._calibrated) - SCORE_MARGIN, MIN_SCORE)

    def learn(self, face: FaceCrop) -> None:
        """Remember how the person looks now, as the light and their posture change."""
        self._recent.append(_signature(face))

    def matches(self, face: FaceCrop) -> bool:
        """Whether both shape and texture are the person's."""
        return self._compare(face).score > self._threshold

    def is_clearly_closer(self, face: FaceCrop, than: FaceCrop) -> bool:
        """Whether a face is clearly the person's, and more like the calibration than its rival in shape and texture.

        Recent frames have no say, since they may have been learned the wrong way round.
        """
        own = _similarity(_signature(face), self._calibrated)
        rival = _similarity(_signature(than), self._calibrated)
        texture_lead = own.mean_correlation - rival.mean_correlation
        shape_lead = SHAPE_PENALTY_PER_MM * (rival.shape_distance_mm - own.shape_distance_mm)
        leads_clearly = min(texture_lead, shape_lead) > 0 and texture_lead + shape_lead > CLEAR_LEAD
        return leads_clearly and own.score > self._threshold + CLEAR_MATCH_MARGIN

    def has_same_eye(self, face: FaceCrop) -> bool:
        """Whether one eye's texture is clearly the person's, whatever the shape.

        A hand over the other eye bends the landmarks, so this is the test for a face that was theirs a frame ago.
        """
        return self._compare(face).correlation > SAME_EYE_CORRELATION

    def _compare(self, face: FaceCrop) -> _Similarity:
        return _similarity(_signature(face), [*self._calibrated, *self._recent])


class _Signature(NamedTuple):
    shape_mm: Array
    """(landmarks, 3), in the head's frame."""
    textures: Array
    """(2, cells): the skin, lids and brow round each eye. Each row has a mean of zero and a length of one."""


class _Similarity(NamedTuple):
    correlation: float
    """Of the two textures that are most alike."""
    mean_correlation: float
    """Of each eye with the texture that is most like it, averaged over the two."""
    shape_distance_mm: float
    """To the nearest shape."""

    @property
    def score(self) -> float:
        return self.correlation - SHAPE_PENALTY_PER_MM * self.shape_distance_mm


def _signature(face: FaceCrop) -> _Signature:
    left_outer_px, right_outer_px = face.landmarks_px[EYE_CORNERS[:, 1]]
    cell_px = np.linalg.norm(left_outer_px - right_outer_px) / CELLS_BETWEEN_OUTER_CORNERS
    left_centre_px, right_centre_px = face.eye_centres_px
    # The texture's rows run along the line between the eyes, so that the head's roll does not matter.
    cosine, sine = unit(left_centre_px - right_centre_px) * cell_px
    cells_to_px = np.array([[cosine, -sine], [sine, cosine]])

    centres_in_crop_px = face.eye_centres_px - face.crop_origins_px
    textures = [
        _texture(crop, centre_px, cells_to_px) for crop, centre_px in zip(face.crops, centres_in_crop_px, strict=True)
    ]
    return _Signature(measure_face_shape(face)[SHAPE_LANDMARKS], unit(np.array(textures)))


def _texture(crop: Image, centre_px: Array, cells_to_px: Array) -> Array:
    """The band-passed log brightness round one eye. The logarithm makes lighting an offset, which drops out."""
    corner_px = centre_px - cells_to_px @ TEXTURE_SIZE_CELLS / 2
    upright = cv2.warpAffine(
        crop,
        np.column_stack([cells_to_px, corner_px]),
        TEXTURE_SIZE_CELLS,
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    log_brightness = np.log(upright + BLACK_LEVEL)
    fine = cv2.GaussianBlur(log_brightness, (0, 0), FINE_BLUR_CELLS)
    coarse = cv2.GaussianBlur(log_brightness, (0, 0), COARSE_BLUR_CELLS)
    detail = (fine - coarse)[::2, ::2].ravel()
    return detail - detail.mean() + 1e-9  # A blank crop must still have a length to divide by.


def _similarity(signature: _Signature, known: Sequence[_Signature]) -> _Similarity:
    known_textures = np.array([each.textures for each in known])
    known_shapes_mm = np.array([each.shape_mm for each in known])
    correlations = (known_textures * signature.textures).sum(axis=2)
    mean_squares_mm2 = ((known_shapes_mm - signature.shape_mm) ** 2).sum(axis=2).mean(axis=1)
    each_eyes_best = correlations.max(axis=0)
    return _Similarity(
        correlation=float(each_eyes_best.max()),
        mean_correlation=float(each_eyes_best.mean()),
        shape_distance_mm=float(np.sqrt(mean_squares_mm2.min())),
    )


def _usual_score(signatures: list[_Signature]) -> float:
    """The median score of a calibration's frames against those of its other targets."""
    frames_per_target = max(len(signatures) // USUAL_TARGET_COUNT, 1)
    scores = []
    for index, signature in enumerate(signatures):
        far_enough = [other for at, other in enumerate(signatures) if abs(at - index) >= frames_per_target]
        scores.append(_similarity(signature, far_enough or signatures).score)
    return float(np.median(scores))
