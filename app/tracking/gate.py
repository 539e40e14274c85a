"""Lets through to the tracker only the frames that hold a new picture."""

from app.sources.frame import CameraInfo, Frame
from app.tracking.repeats import RepeatFinder
from app.tracking.sample import FrameResult, GazeSample, State
from app.tracking.tracker import Tracker
from models.geometry import Array


class FrameGate:
    """Tracks one source's frames, and answers itself for those that are unreadable, repeated or frozen."""

    def __init__(self, tracker: Tracker, camera: CameraInfo) -> None:
        self._tracker = tracker
        # A camera's copies are dropped as they are captured, and stills have nothing to do with each other.
        self._repeats = RepeatFinder() if camera.clock == "video" else None
        self._last_new: FrameResult | None = None

    def track(self, frame: Frame, any_face: bool = False) -> FrameResult:
        """As `Tracker.track`. A repeated frame gets the result of the picture that it repeats."""
        freshness = self._repeats.judge(frame) if self._repeats and not frame.unreadable else "new"
        if freshness == "frozen":
            return _without_gaze(frame, "frozen")
        if freshness == "repeat" and self._last_new:
            return _repeat(self._last_new, frame)

        result = _without_gaze(frame, "unreadable") if frame.unreadable else self._tracker.track(frame, any_face)
        self._last_new = result
        if self._repeats:
            self._repeats.hold(frame, self._landmarks_as_given_px(result))
        return result

    def _landmarks_as_given_px(self, result: FrameResult) -> Array | None:
        """Where the face is (478, 2) in the source's own frame, which the tracker may have flipped."""
        if result.face is None:
            return None
        landmarks_px = result.face.landmarks_px[:, :2].copy()
        if self._tracker.is_flipping:
            width, _ = result.frame.size
            landmarks_px[:, 0] = width - 1 - landmarks_px[:, 0]
        return landmarks_px


def _without_gaze(frame: Frame, state: State) -> FrameResult:
    return FrameResult(frame, None, None, GazeSample(frame.time_ms, frame.number, state))


def _repeat(result: FrameResult, frame: Frame) -> FrameResult:
    sample = result.sample
    if sample:
        sample = sample._replace(time_ms=frame.time_ms, frame=frame.number, repeated=True)
    return result._replace(frame=result.frame._replace(number=frame.number, time_ms=frame.time_ms), sample=sample)
