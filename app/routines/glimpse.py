"""What is kept of a frame while someone looks at a known place, and the known look that some such frames make."""

from typing import NamedTuple

import numpy as np

from app.tracking.sample import FrameResult
from calibration.learning.look import KnownLook, LookKind
from calibration.mapping.eyelids import SHUT_MM, eye_opening_mm
from calibration.sample import CalibrationSample
from models.geometry import Array

STEADY_SHARE = 0.6
"""Of a look's frames, this share lie nearest to its usual gaze. In the rest the eyes may be arriving or leaving."""


class Glimpse(NamedTuple):
    """One frame in which the face was seen. The whole picture would take too much memory."""

    sample: CalibrationSample
    eyes_open: bool
    rough_gaze: Array
    """(2,): pitch and yaw in radians, with no calibration. It is enough to tell whether the eyes are still."""
    raw_point_px: Array | None
    """By the calibration in use, if there is one and the eyes were not blinking."""

    @classmethod
    def of(cls, result: FrameResult, target_px: Array) -> Glimpse | None:
        """None if the frame shows no face."""
        observation = result.observation
        if result.face is None or observation is None:
            return None
        return cls(
            sample=CalibrationSample(result.frame.time_ms, target_px, result.face),
            eyes_open=bool(eye_opening_mm(observation) > SHUT_MM),
            rough_gaze=observation.rough_gaze,
            raw_point_px=result.sample.raw_point_px if result.sample else None,
        )

    def at(self, target_px: Array) -> Glimpse:
        """The same frame with another target."""
        return self._replace(sample=self.sample._replace(target_px=target_px))


def look_from(kind: LookKind, glimpses: list[Glimpse]) -> KnownLook | None:
    """The look in the steadiest of these frames. None if the eyes were open in none."""
    glimpses = [glimpse for glimpse in glimpses if glimpse.eyes_open]
    if not glimpses:
        return None
    gazes = np.array([glimpse.rough_gaze for glimpse in glimpses])
    distances = np.linalg.norm(gazes - np.median(gazes, axis=0), axis=1)
    steadiest = np.sort(distances.argsort()[: int(np.ceil(STEADY_SHARE * len(glimpses)))])
    return KnownLook.of(kind, [glimpses[row].sample for row in steadiest])


def looks_at_dots(each_dots_glimpses: list[list[Glimpse]]) -> list[KnownLook]:
    """A look for each dot at which open eyes were seen."""
    looks = (look_from("dot", glimpses) for glimpses in each_dots_glimpses)
    return [look for look in looks if look]
