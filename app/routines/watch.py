"""The one loop that collects frames while a target is on show."""

from collections.abc import Callable
from typing import NamedTuple

from app.routines.routine import Routine
from app.tracking.sample import FrameResult
from calibration.mapping.eyelids import SHUT_MM, eye_opening_mm
from calibration.sample import CalibrationSample
from models.geometry import Array

READING_MS = 1500.0
"""Extra time before a target, to read an instruction."""
ARRIVAL_MS = 800.0
"""The time that the eyes are given to reach a new target."""


class Glimpse(NamedTuple):
    """What is kept of one frame in which the face was seen. The whole picture would take too much memory."""

    sample: CalibrationSample
    eyes_open: bool
    rough_gaze: Array
    """(2,): pitch and yaw in radians, with no calibration. It is enough to tell whether the eyes are still."""
    raw_point_px: Array | None
    """By the calibration in use, if there is one and the eyes were not blinking."""


class Watch(NamedTuple):
    """The frames that have been collected at one target."""

    glimpses: list[Glimpse]
    now_ms: float
    """The time of the latest frame, whether or not it showed a face."""

    @property
    def samples(self) -> list[CalibrationSample]:
        return [glimpse.sample for glimpse in self.glimpses]


def watch_target(
    target_px: Array, wait_ms: float, limit_ms: float, is_enough: Callable[[Watch], bool] = lambda watch: False
) -> Routine[Watch]:
    """Let `wait_ms` pass, then collect frames for `limit_ms`, or until `is_enough` says so."""
    glimpses: list[Glimpse] = []
    result = yield
    start_ms = result.frame.time_ms + wait_ms
    while result.frame.time_ms < start_ms:
        result = yield
    while True:
        glimpse = _glimpse(result, target_px)
        if glimpse:
            glimpses.append(glimpse)
        watch = Watch(glimpses, result.frame.time_ms)
        if watch.now_ms >= start_ms + limit_ms or is_enough(watch):
            return watch
        result = yield


def _glimpse(result: FrameResult, target_px: Array) -> Glimpse | None:
    observation = result.observation
    if result.face is None or observation is None:
        return None
    return Glimpse(
        sample=CalibrationSample(result.frame.time_ms, target_px, result.face),
        eyes_open=bool(eye_opening_mm(observation) > SHUT_MM),
        rough_gaze=observation.rough_gaze,
        raw_point_px=result.sample.raw_point_px if result.sample else None,
    )
