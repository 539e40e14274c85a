"""Lets through to the tracker only the frames that hold a new picture."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from app.sources.frame import CameraInfo, Frame
from app.tracking.participant import Found
from app.tracking.repeats import RepeatFinder
from app.tracking.sample import FrameResult, GazeSample, State
from app.tracking.tracker import Tracker
from models.geometry import Array


class Held(NamedTuple):
    """A frame that is kept from the tracker."""

    frame: Frame
    reason: Literal["repeat"] | State


class FrameGate:
    """Tracks one source's frames, and answers itself for those that are unreadable, repeated or frozen."""

    def __init__(self, tracker: Tracker, camera: CameraInfo) -> None:
        self._tracker = tracker
        # A camera's copies are dropped as they are captured, and stills have nothing to do with each other.
        self._repeats = RepeatFinder() if camera.clock == "video" else None
        self._last_new: FrameResult | None = None

    def track(self, frame: Frame, any_face: bool = False, calibrates: bool = False) -> FrameResult:
        """As `Tracker.track`. A repeated frame gets the result of the picture that it repeats."""
        [result] = self.measure([self.find(frame, any_face, calibrates)])
        return result

    def find(self, frame: Frame, any_face: bool = False, calibrates: bool = False) -> Found | Held:
        """As `Tracker.find`, for a frame that holds a new picture."""
        freshness = self._repeats.judge(frame) if self._repeats and not frame.unreadable else "new"
        if freshness != "new":
            return Held(frame, freshness)
        found = None if frame.unreadable else self._tracker.find(frame, any_face, calibrates)
        if self._repeats:
            self._repeats.hold(frame, self._landmarks_as_given_px(found))
        return found or Held(frame, "unreadable")

    def measure(self, frames: Sequence[Found | Held]) -> list[FrameResult]:
        """As `Tracker.measure`, with the frames that were held in their places."""
        measured = iter(self._tracker.measure([each for each in frames if isinstance(each, Found)]))
        results = []
        for each in frames:
            if isinstance(each, Found):
                self._last_new = next(measured)
                results.append(self._last_new)
            elif each.reason == "repeat":
                assert self._last_new, "Only a picture in which a face was found can be repeated."
                results.append(_repeat(self._last_new, each.frame))
            else:
                results.append(_without_gaze(each.frame, each.reason))
        return results

    def _landmarks_as_given_px(self, found: Found | None) -> Array | None:
        """Where the face is (478, 2) in the source's own frame, which the tracker may have flipped."""
        if found is None or found.face is None:
            return None
        landmarks_px = found.face.landmarks_px[:, :2].copy()
        if self._tracker.is_flipping:
            width, _ = found.frame.size
            landmarks_px[:, 0] = width - 1 - landmarks_px[:, 0]
        return landmarks_px


def _without_gaze(frame: Frame, state: State) -> FrameResult:
    return FrameResult(frame, None, None, GazeSample(frame.time_ms, frame.number, state))


def _repeat(result: FrameResult, frame: Frame) -> FrameResult:
    sample = result.sample
    if sample:
        sample = sample._replace(time_ms=frame.time_ms, frame=frame.number, repeated=True)
    return result._replace(frame=result.frame._replace(number=frame.number, time_ms=frame.time_ms), sample=sample)
