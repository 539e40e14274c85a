"""Keeps the landmarks on one face from frame to frame, and looks for others only when there is reason to."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from app.sources.frame import Frame
from models.face_box import FaceBox
from models.face_crop import FaceCrop
from models.geometry import Array
from models.landmark_flow import LandmarkFlow
from models.landmarks import Landmarker, box_around

MAX_FACES = 6
"""No more of a frame's faces than this are considered."""
SEARCH_INTERVAL_MS = 500.0
"""Searches that would slow every frame are made this often."""
CLEARLY_LARGER = 1.3
"""A face takes over from the one being followed only if it is this many times as wide, so that two never alternate."""
MAX_CARRY_MS = 85.0
"""Landmarks are carried by optical flow for this long at most, which is two frames at 30 Hz."""


class _Carrying(NamedTuple):
    """The flow from the last frame that Face Mesh saw."""

    flow: LandmarkFlow
    since_ms: float
    landmarks_px: Array
    """Where it has brought them."""


class FaceFollower:
    """Follows one face through a source's frames."""

    def __init__(self, landmarker: Landmarker) -> None:
        self._landmarker = landmarker
        self._followed_px: Array | None = None
        self._carrying: _Carrying | None = None
        self._bystanders: list[FaceBox] = []
        """Faces that were seen beside a nearer one, such as a portrait on the wall."""
        self._looked_around_ms = -math.inf
        self._searched_thoroughly_ms = -math.inf

    def follow(self, frame: Frame) -> FaceCrop | None:
        """The face of the frame before. If that has gone, it is the largest."""
        landmarks_px = self._carry_or_continue(frame)
        if landmarks_px is None:
            landmarks_px = next(self._search(frame), None)
        return self._keep(frame, landmarks_px)

    def follow_nearest(self, frame: Frame, calibrates: bool) -> FaceCrop | None:
        """The face of whoever sits at the camera. A bystander does not take their place when they are lost.

        Face Mesh sees every frame that `calibrates`, since carried landmarks fit less well.
        """
        landmarks_px = self._continue(frame) if calibrates else self._carry_or_continue(frame)
        if landmarks_px is None:
            newcomers = (found for found in self._search(frame) if frame.still or not self._is_bystander(found))
            landmarks_px = next(newcomers, None)
        if landmarks_px is not None and not frame.still and is_search_due(frame, self._looked_around_ms):
            landmarks_px = self._look_around(frame, landmarks_px)
        return self._keep(frame, landmarks_px)

    def search(self, frame: Frame) -> Iterator[FaceCrop]:
        """Every face in the frame, found afresh, largest first."""
        faces = (FaceCrop.cut(frame.image, landmarks_px) for landmarks_px in self._search(frame))
        return (face for face in faces if face)

    def switch_to(self, face: FaceCrop | None) -> None:
        """Follow this face into the next frame. With None, start afresh there."""
        self._followed_px = face.landmarks_px if face else None

    def _carry_or_continue(self, frame: Frame) -> Array | None:
        landmarks_px = self._carry(frame)
        if landmarks_px is None:
            landmarks_px = self._continue(frame)
            self._start_carrying(frame, landmarks_px)
        return landmarks_px

    def _continue(self, frame: Frame) -> Array | None:
        if frame.still or self._followed_px is None:
            return None
        return self._landmarker.follow(frame.image, self._followed_px)

    def _start_carrying(self, frame: Frame, landmarks_px: Array | None) -> None:
        if landmarks_px is not None:
            self._carrying = _Carrying(LandmarkFlow(frame.image, landmarks_px), frame.time_ms, landmarks_px)

    def _carry(self, frame: Frame) -> Array | None:
        """None if Face Mesh must look again, as it must after any change of the face that is followed."""
        carrying = self._carrying
        if frame.still or carrying is None or carrying.landmarks_px is not self._followed_px:
            return None
        if not 0 < frame.time_ms - carrying.since_ms <= MAX_CARRY_MS:
            return None
        carried_px = carrying.flow.carry(frame.image)
        if carried_px is not None:
            self._carrying = carrying._replace(landmarks_px=carried_px)
        return carried_px

    def _keep(self, frame: Frame, landmarks_px: Array | None) -> FaceCrop | None:
        self._followed_px = None if frame.still else landmarks_px
        return FaceCrop.cut(frame.image, landmarks_px)

    def _search(self, frame: Frame) -> Iterator[Array]:
        is_thorough = frame.still or is_search_due(frame, self._searched_thoroughly_ms)
        if is_thorough:
            self._searched_thoroughly_ms = frame.time_ms
        return self._landmarker.search(frame.image, is_thorough)

    def _look_around(self, frame: Frame, followed_px: Array) -> Array:
        """Note the bystanders, and give the landmarks to follow from here."""
        self._looked_around_ms = frame.time_ms
        others = list(self._landmarker.search(frame.image, thorough=False, besides=[followed_px]))
        if others and _is_clearly_larger(others[0], followed_px):
            nearest_px = others[0]
            others[0] = followed_px
        else:
            nearest_px = followed_px
        self._bystanders = [box_around(other_px) for other_px in others]
        return nearest_px

    def _is_bystander(self, landmarks_px: Array) -> bool:
        return any(map(box_around(landmarks_px).is_unmoved_from, self._bystanders))


def is_search_due(frame: Frame, last_ms: float) -> bool:
    """Whether a slow search that was last made at `last_ms` should be made again. A new source may restart the time."""
    return abs(frame.time_ms - last_ms) >= SEARCH_INTERVAL_MS


def _is_clearly_larger(landmarks_px: Array, other_px: Array) -> bool:
    return box_around(landmarks_px).side_px > CLEARLY_LARGER * box_around(other_px).side_px
