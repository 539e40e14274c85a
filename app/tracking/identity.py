"""Keeps the landmarks on the person who calibrated, whoever else comes into view."""

import math
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from app.sources.frame import Frame
from app.tracking.follower import MAX_FACES, FaceFollower
from calibration.person import PersonModel
from models.face_crop import FaceCrop
from models.geometry import Array, unit

THUMBNAIL_SIZE_PX = 12, 10
UNCHANGED_CORRELATION = 0.98
"""If either eye's thumbnail is this like the frame before's, the face needs no second look."""
MAX_UNSEEN_MS = 500.0
"""After longer than this, a face is no longer being followed and must be recognised afresh."""
LEARNING_INTERVAL_MS = 500.0


class _LastSeen(NamedTuple):
    time_ms: float
    thumbnails: Array


class IdentityGuard:
    """A face that is followed smoothly stays the participant's. Any other must resemble theirs."""

    def __init__(self, follower: FaceFollower, person: PersonModel) -> None:
        self._follower = follower
        self._person = person
        self._last_seen: _LastSeen | None = None
        self._last_learned_ms = -math.inf

    def find_participant(self, frame: Frame, face: FaceCrop | None) -> FaceCrop | None:
        """The participant's face, given the one that is being followed. None if they are not in the frame."""
        if face and self._keeps_following(frame.time_ms, face):
            return face
        self._last_seen = None
        return self._search(frame) if face else None

    def vouch(self, time_ms: float, face: FaceCrop) -> None:
        """Take this face to be the participant's, and follow it from here."""
        self._accept(time_ms, face, _thumbnails(face))

    def _keeps_following(self, time_ms: float, face: FaceCrop) -> bool:
        last = self._last_seen
        if last is None or time_ms - last.time_ms >= MAX_UNSEEN_MS:
            return False
        thumbnails = _thumbnails(face)
        correlation = (thumbnails * last.thumbnails).sum(axis=1).max()
        if correlation > UNCHANGED_CORRELATION or self._person.face_matcher.has_same_eye(face):
            self._accept(time_ms, face, thumbnails)
            return True
        # Shut eyes resemble nobody's, and give no gaze. They are judged once they open.
        if self._person.predict([face]).blinking[0]:
            self._last_seen = last._replace(time_ms=time_ms)
            return True
        return False

    def _search(self, frame: Frame) -> FaceCrop | None:
        """Try each face in turn. The one in view is tried again too, since a jump may have bent its landmarks."""
        for face in islice(self._follower.search(frame), MAX_FACES):
            if self._person.face_matcher.matches(face):
                self._follower.switch_to(face)
                self.vouch(frame.time_ms, face)
                return face
        return None

    def _accept(self, time_ms: float, face: FaceCrop, thumbnails: Array) -> None:
        self._last_seen = _LastSeen(time_ms, thumbnails)
        if abs(time_ms - self._last_learned_ms) > LEARNING_INTERVAL_MS:
            self._last_learned_ms = time_ms
            self._person.face_matcher.learn(face)


def _thumbnails(face: FaceCrop) -> Array:
    """Each eye's tiny picture (2, pixels), scaled so that the dot product of two is their correlation."""
    small = [cv2.resize(crop, THUMBNAIL_SIZE_PX, interpolation=cv2.INTER_AREA).ravel() for crop in face.crops]
    pixels = np.array(small, float)
    return unit(pixels - pixels.mean(axis=1, keepdims=True) + 1e-9)
