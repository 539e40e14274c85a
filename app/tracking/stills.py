"""Finds the person who calibrated in still images, where nobody can be followed from one to the next."""

from collections import deque
from itertools import islice

from app.sources.frame import Frame
from app.tracking.follower import MAX_FACES, FaceFollower
from models.face_crop import FaceCrop
from models.face_matcher import FaceMatcher

RECENT_STILLS = 10
MIN_MATCHES = 3
"""The participant is known to be present if this many of the recent stills matched, and most did."""


class StillsGuard:
    """Each still must resemble the participant. New postures are learned, but not from a stranger's lucky match."""

    def __init__(self, follower: FaceFollower, matcher: FaceMatcher) -> None:
        self._follower = follower
        self._matcher = matcher
        self._recent_matches: deque[bool] = deque(maxlen=RECENT_STILLS)

    def find_participant(self, frame: Frame, nearest: FaceCrop | None) -> FaceCrop | None:
        """The participant's face, given the nearest one in the still. None if they are not in it."""
        if nearest is None:
            return None
        match = nearest if self._matcher.matches(nearest) else self._search(frame)
        self._recent_matches.append(match is not None)
        if match and self._is_present():
            self._matcher.learn(match)
        return match

    def _search(self, frame: Frame) -> FaceCrop | None:
        return next(filter(self._matcher.matches, islice(self._follower.search(frame), MAX_FACES)), None)

    def _is_present(self) -> bool:
        matches = sum(self._recent_matches)
        return matches >= MIN_MATCHES and matches > len(self._recent_matches) / 2
