"""Follows every face in view, for when it is not yet known whose matters."""

import math
from itertools import islice

from app.sources.frame import Frame
from app.tracking.follower import MAX_FACES, is_search_due
from models.face_crop import FaceCrop
from models.geometry import Array
from models.landmarks import Landmarker, box_around


class CrowdFollower:
    """Gives the faces in each of a source's frames, in no particular order."""

    def __init__(self) -> None:
        self._landmarker = Landmarker()
        self._followed_px: list[Array] = []
        self._searched_ms = -math.inf
        self._searched_thoroughly_ms = -math.inf

    def follow(self, frame: Frame) -> list[FaceCrop]:
        """The faces of the frame before that are still there, and any that have come."""
        followed_px = [] if frame.still else self._continue(frame)
        has_lost_one = len(followed_px) < len(self._followed_px)
        if not followed_px or has_lost_one or is_search_due(frame, self._searched_ms):
            followed_px += self._search(frame, besides=followed_px)
        self._followed_px = followed_px
        faces = (FaceCrop.cut(frame.image, landmarks_px) for landmarks_px in followed_px)
        return [face for face in faces if face]

    def close(self) -> None:
        """Release the landmarker."""
        self._landmarker.close()

    def _continue(self, frame: Frame) -> list[Array]:
        followed_px: list[Array] = []
        for before_px in self._followed_px:
            landmarks_px = self._landmarker.follow(frame.image, before_px)
            if landmarks_px is None:
                continue
            # Where one face passes behind another, both sets of landmarks end up on the one in front.
            box = box_around(landmarks_px)
            if not any(box.is_same_face(box_around(other_px)) for other_px in followed_px):
                followed_px.append(landmarks_px)
        return followed_px

    def _search(self, frame: Frame, besides: list[Array]) -> list[Array]:
        self._searched_ms = frame.time_ms
        room = MAX_FACES - len(besides)
        found = list(islice(self._landmarker.search(frame.image, thorough=False, besides=besides), room))
        is_first = self._searched_thoroughly_ms == -math.inf
        is_empty = not found and not besides
        if is_first or (is_empty and (frame.still or is_search_due(frame, self._searched_thoroughly_ms))):
            self._searched_thoroughly_ms = frame.time_ms
            found = list(islice(self._landmarker.search(frame.image, thorough=True, besides=besides), room))
        return found
