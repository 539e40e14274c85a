"""Notices frames that are mirrored while the calibration's were not, or the reverse, and turns them back."""

import cv2

from app.sources.frame import Frame
from models.face_crop import FaceCrop
from models.face_matcher import FaceMatcher
from models.landmarks import Landmarker

MAX_LEAD = 3
"""One side's lead in the vote is capped, so that a camera which starts to mirror is soon followed."""
MAX_INTERVAL_FRAMES = 256
"""A vote costs about a frame's work, so votes come ever more rarely while nothing contradicts them."""


class MirrorCheck:
    """No face is quite symmetric, so now and then a frame votes: is it or its mirror image more like the person?"""

    def __init__(self, landmarker: Landmarker, matcher: FaceMatcher) -> None:
        self._landmarker = landmarker
        self._matcher = matcher
        self._lead = 0
        """The votes for the frames as they are being used, less those for their mirror images."""
        self._frames_to_wait = 0
        self._interval_frames = 1
        self.is_flipping = False

    def orient(self, frame: Frame) -> Frame:
        """The frame as the calibration's were, by the votes so far."""
        return _flip(frame) if self.is_flipping else frame

    def review(self, frame: Frame, face: FaceCrop) -> tuple[Frame, FaceCrop]:
        """Vote on an oriented frame, if that is due. Gives it and its face back, flipped if the verdict has changed."""
        self._frames_to_wait -= 1
        if self._frames_to_wait > 0:
            return frame, face
        self._frames_to_wait = self._interval_frames
        self._interval_frames = min(2 * self._interval_frames, MAX_INTERVAL_FRAMES)

        flipped = _flip(frame)
        reflection = FaceCrop.cut(flipped.image, self._landmarker.find_reflection(flipped.image, face.landmarks_px))
        if reflection is None:
            return frame, face
        if self._matcher.is_clearly_closer(face, than=reflection):
            self._lead = min(self._lead + 1, MAX_LEAD)
        elif self._matcher.is_clearly_closer(reflection, than=face):
            self._lead -= 1
            self.look_again()
        if self._lead >= 0:
            return frame, face
        self._lead = 1
        self.is_flipping = not self.is_flipping
        return flipped, reflection

    def look_again(self) -> None:
        """Vote on the next frame, and often after it."""
        self._frames_to_wait = 0
        self._interval_frames = 1


def _flip(frame: Frame) -> Frame:
    return frame._replace(image=cv2.flip(frame.image, 1))
