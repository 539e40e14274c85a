"""Keeps the landmarks on the person who calibrated, whoever else comes into view."""

import cv2
import numpy as np

from app.sources.frame import Frame
from calibration.person import PersonModel
from models.face_crop import FaceCrop
from models.geometry import Array, Image, unit
from models.landmarks import Landmarker

MAX_FACES = 3
THUMBNAIL = 12, 10
UNCHANGED = 0.98
"""The correlation of either eye with the frame before, above which a face needs no second look."""
MAX_GAP_MS = 500.0
LEARNING_INTERVAL_MS = 500.0
COVER_MARGIN = 0.12


class IdentityGuard:
    """A face that is followed smoothly stays the participant's. Any other must resemble theirs."""

    def __init__(self, landmarker: Landmarker, person: PersonModel) -> None:
        self._landmarker, self._face_matcher, self._is_blinking = (
            landmarker,
            person.face_matcher,
            lambda face: person.predict([face]).blinking[0],
        )
        self._last: tuple[float, Array] | None = None
        self._learned_ms = -np.inf

    def vouch(self, frame: Frame, sighting: FaceCrop, thumbnails: Array | None = None) -> None:
        self._last = frame.time_ms, _thumbnails(sighting) if thumbnails is None else thumbnails
        if abs(frame.time_ms - self._learned_ms) > LEARNING_INTERVAL_MS:
            self._learned_ms = frame.time_ms
            self._face_matcher.learn(sighting)

    def find(self, frame: Frame, sighting: FaceCrop | None) -> FaceCrop | None:
        """The participant, given the face that the landmarker is on. None if they are not in the frame."""
        last, self._last, image = self._last, None, frame.image
        if sighting and last and frame.time_ms - last[0] < MAX_GAP_MS:
            thumbnails = _thumbnails(sighting)
            if (thumbnails * last[1]).sum(axis=1).max() > UNCHANGED or self._face_matcher.has_same_eye(sighting):
                self.vouch(frame, sighting, thumbnails)
                return sighting
            if self._is_blinking(sighting):  # Shut eyes resemble nobody's, and give no gaze. They are judged once open.
                self._last = frame.time_ms, last[1]
                return sighting
        for _ in range(MAX_FACES):
            if sighting is None:
                break
            if self._face_matcher.matches(sighting):
                self.vouch(frame, sighting)
                return sighting
            image = _cover(image, sighting.landmarks_px)
            sighting = FaceCrop.cut(frame.image, self._landmarker.follow(image))
        return None


def _thumbnails(sighting: FaceCrop) -> Array:
    small = np.array(
        [cv2.resize(crop, THUMBNAIL, interpolation=cv2.INTER_AREA).ravel() for crop in sighting.crops], float
    )
    return unit(small - small.mean(axis=1, keepdims=True) + 1e-9)


def _cover(image: Image, landmarks_px: Array) -> Image:
    low, high = landmarks_px[:, :2].min(axis=0), landmarks_px[:, :2].max(axis=0)
    corners = (np.array([low, high]) + COVER_MARGIN * np.array([low - high, high - low])).astype(int).tolist()
    return cv2.rectangle(image.copy(), corners[0], corners[1], (128, 128, 128), cv2.FILLED)
