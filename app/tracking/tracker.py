"""The path of a frame. The window and the command line both drive this."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from app.sources.frame import Frame
from app.tracking.blinks import BlinkEdges
from app.tracking.identity import IdentityGuard
from app.tracking.sample import GazeSample
from app.tracking.smoothing import FixationFilter
from calibration.mapping.mapper import GazeMapper
from calibration.person import PersonModel
from models.face_crop import FaceCrop
from models.geometry import Array, same_aspect_ratio, to_angles
from models.head import generic_face
from models.landmarks import Landmarker
from models.network import SHIPPED_WEIGHTS, load_network
from models.observe import Observation, observe


class FrameResult(NamedTuple):
    frame: Frame
    face: FaceCrop | None
    observation: Observation | None
    sample: GazeSample | None
    """None until there is a calibration."""


class Tracker:
    def __init__(self, model: Path | None = None) -> None:
        cv2.setNumThreads(1)  # Its pool costs more than it saves on images this small.
        self.network = load_network(model or SHIPPED_WEIGHTS)
        self._landmarker = Landmarker()
        self.use(None)

    def use(self, person: PersonModel | None) -> None:
        self.person, self._blinks, self._filter = person, BlinkEdges(), FixationFilter()
        self._participant = IdentityGuard(self._landmarker, person) if person else None
        self.drift_px: Array = np.zeros(2)
        """Added to every point."""

    def sight(self, frame: Frame) -> FaceCrop | None:
        landmarks_px = (self._landmarker.find if frame.still else self._landmarker.follow)(frame.image)
        return FaceCrop.cut(frame.image, landmarks_px)

    def track(self, frame: Frame, any_face: bool = False) -> FrameResult:
        """With `any_face`, as always for a still, the face in view is taken to be the participant's."""
        person, seen = self.person, self.sight(frame)
        sighting = seen if any_face or frame.still or not self._participant else self._participant.find(frame, seen)
        observation = (
            observe(sighting, person.shape_mm if person else generic_face(), self.network) if sighting else None
        )
        if person is None:
            sample = None
        elif not same_aspect_ratio(frame.image.shape[1::-1], person.frame_size):
            sample = GazeSample(frame.time_ms, frame.number, "wrong_shape")
        elif observation is None:
            sample = GazeSample(frame.time_ms, frame.number, "other_face" if seen else "no_face")
        else:
            sample = self._map(frame, observation, person.mapper)
        return FrameResult(frame, sighting, observation, sample)

    def vouch(self, tracked: FrameResult) -> None:
        """The face in this frame is the participant's, however it has changed since they calibrated."""
        if self._participant and tracked.face:
            self._participant.vouch(tracked.frame, tracked.face)

    def close(self) -> None:
        self._landmarker.close()

    def _map(self, frame: Frame, observation: Observation, mapper: GazeMapper) -> GazeSample:
        prediction = mapper.predict(Observation._make(field[None] for field in observation))
        (point_px,), (blinking,), (confidence,), (in_range,), (opening_mm,) = prediction
        raw_px, rotation = point_px + self.drift_px, observation.head_rotation
        sample = GazeSample(
            frame.time_ms,
            frame.number,
            "blink",
            head_deg=np.degrees([*to_angles(-rotation[:, 2]), np.arctan2(rotation[1, 0], rotation[1, 1])]),
            head_camera_mm=observation.origins_camera_mm.mean(axis=0),
            in_range=in_range,
        )
        if blinking if frame.still else self._blinks.update(frame.time_ms, float(opening_mm), blinking):
            return sample
        return sample._replace(
            state="tracked",
            point_px=raw_px if frame.still else self._filter.update(frame.time_ms, raw_px),
            raw_point_px=raw_px,
            confidence=confidence,
            reliability=observation.reliability,
        )
