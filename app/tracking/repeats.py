"""Tells a video's new pictures from copies of the one before.

Recorders fill out a slow camera's rate with copies, and a call that freezes gives nothing else. A copy is no new
measurement: tracked as one, it hides the noise that the filter and the fixations go by.

Only the face is compared, since the rest of a call or a screen recording may move on without it. Compression makes a
copy differ a little, by as much as the frames of someone who sits still. So a frame that differs at all is a copy only
if the eyes have not moved, and either the face has all but stopped changing, or it changes in fits and starts.
"""

from collections import deque
from itertools import pairwise
from statistics import median
from typing import Literal, NamedTuple

import cv2
import numpy as np

from app.sources.frame import Frame
from models.geometry import Array, Image

Freshness = Literal["new", "repeat", "frozen"]
"""A new picture, a copy of one that still stands for the gaze, or a copy of one that is out of date."""

MIN_HOLD_MS = 500.0
HOLD_INTERVALS = 3.0
"""A picture is out of date after `MIN_HOLD_MS`, or this many of the usual intervals between new ones if longer."""
FIRST_HOLD_MS = 1000.0
"""The same, until there is an interval to go by."""
RECENT_FRAMES = 15

SAMPLED_SIZE_PX = 128, 128
THUMBNAIL_SIZE_PX = 32, 32
COARSE_SIZE_PX = 16, 16
"""Averaging a block of pixels takes out most of what compression changes, and little of what movement does."""

# Differences are in grey levels. A frame's change is their root mean square, at the coarse size, from the frame before.
MOVEMENT = 10.0
"""Something has moved if any one block of the thumbnail differs by this much from the last new picture."""
STILL_CHANGE = 0.05
LIVELY_CHANGE = 0.12
STILL_RUNS = (STILL_CHANGE, 2), (LIVELY_CHANGE, 4)
"""The face has stopped once it changes less than this for this many frames. An encoder goes on refining a copy."""
COPY_SHARE = 0.45
"""Among copies, each changes by less than this share of what a new picture does."""
MIN_SURGES = 4
"""A video is filled out with copies if this many of the recent frames each changed far more than the one before."""
MIN_LIVELY_FRAMES = 4
"""A long run of copies ends once this many recent frames are lively. A single one may be a key frame."""


class _Picture(NamedTuple):
    """The last new picture that showed the face."""

    time_ms: float
    frame_size: tuple[int, int]
    region: tuple[slice, slice]
    thumbnail: Array


class RepeatFinder:
    """Judges one video's frames in turn. It must be shown each new one again, once the face in it has been found."""

    def __init__(self) -> None:
        self._held: _Picture | None = None
        self._copies = 0
        """How many frames since then have been copies of it."""
        self._previous_thumbnail: Array = np.zeros(THUMBNAIL_SIZE_PX, np.float32)
        self._changes: deque[float] = deque(maxlen=RECENT_FRAMES)
        self._intervals_ms: deque[float] = deque(maxlen=RECENT_FRAMES)

    def judge(self, frame: Frame) -> Freshness:
        """How fresh the next frame is."""
        held = self._held
        if held is None or frame.size != held.frame_size:
            return "new"
        thumbnail = _thumbnail(frame.image[held.region])
        self._changes.append(_change(thumbnail, self._previous_thumbnail))
        self._previous_thumbnail = thumbnail

        age_ms = frame.time_ms - held.time_ms
        has_moved = np.abs(thumbnail - held.thumbnail).max() >= MOVEMENT
        if has_moved or not (self._has_changed_as_a_copy_does() or self._is_in_a_freeze(age_ms)):
            self._intervals_ms.append(age_ms)
            return "new"
        self._copies += 1
        return "frozen" if age_ms > self._hold_ms else "repeat"

    def hold(self, frame: Frame, landmarks_px: Array | None) -> None:
        """Compare later frames with the face in this new one. With no face, the next frame is new whatever it shows."""
        self._held = None
        self._copies = 0
        if landmarks_px is None:
            return
        left, top, width, height = cv2.boundingRect(landmarks_px[:, :2].astype(np.float32))
        region = np.s_[max(top, 0) : top + height, max(left, 0) : left + width]
        self._previous_thumbnail = _thumbnail(frame.image[region])
        self._held = _Picture(frame.time_ms, frame.size, region, self._previous_thumbnail)

    @property
    def _hold_ms(self) -> float:
        if not self._intervals_ms:
            return FIRST_HOLD_MS
        return max(MIN_HOLD_MS, HOLD_INTERVALS * median(self._intervals_ms))

    def _has_changed_as_a_copy_does(self) -> bool:
        change = self._changes[-1]
        if change == 0 or any(self._has_been_under(limit, frames) for limit, frames in STILL_RUNS):
            return True
        surges = [later for earlier, later in pairwise(self._changes) if _is_surge(earlier, later)]
        return len(surges) >= MIN_SURGES and change < COPY_SHARE * median(surges)

    def _has_been_under(self, limit: float, frames: int) -> bool:
        return len(self._changes) >= frames and max(self._latest_changes(frames)) < limit

    def _is_in_a_freeze(self, age_ms: float) -> bool:
        """Whether the copies have run on for a while, with too few lively frames among them to be over."""
        if not self._copies or age_ms < self._hold_ms / 2:
            return False
        return sum(change >= LIVELY_CHANGE for change in self._latest_changes(self._copies + 1)) < MIN_LIVELY_FRAMES

    def _latest_changes(self, frames: int) -> list[float]:
        return list(self._changes)[-frames:]


def _is_surge(earlier_change: float, change: float) -> bool:
    """Whether two frames in a row look like a copy and then a new picture."""
    return change >= STILL_CHANGE and earlier_change < COPY_SHARE * change


def _thumbnail(face: Image) -> Array:
    """The mean grey of each block. Only every so many of a large face's pixels are read, which is far quicker."""
    sampled = cv2.resize(face, SAMPLED_SIZE_PX, interpolation=cv2.INTER_NEAREST)
    grey = cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return cv2.resize(grey, THUMBNAIL_SIZE_PX, interpolation=cv2.INTER_AREA)


def _change(thumbnail: Array, earlier: Array) -> float:
    coarse = cv2.resize(thumbnail - earlier, COARSE_SIZE_PX, interpolation=cv2.INTER_AREA)
    return float(np.sqrt(np.mean(coarse**2)))
