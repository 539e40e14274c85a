"""The path of a frame. The window and the command line both drive this."""

from typing import NamedTuple

import cv2
import numpy as np

from app.blinks import BlinkEdges
from app.sample import Sample
from app.smoothing import FixationFilter
from app.sources.frame import Frame
from calibration.calibrator import Calibrator, opening_mm
from calibration.mapper import Mapper
from models.geometry import Array, to_angles
from models.head import generic_face
from models.landmarks import Landmarker
from models.network import GazeNetwork
from models.observe import Observation, observe
from models.sighting import Sighting


class Tracked(NamedTuple):
    frame: Frame
    sighting: Sighting | None
    observation: Observation | None
    sample: Sample | None
    """None until there is a calibration."""


class Tracker:
    def __init__(self) -> None:
        cv2.setNumThreads(1)  # Its pool costs more than it saves on images this small.
        self.network = GazeNetwork()
        self._landmarker = Landmarker()
        self.use(None)

    def use(self, mapper: Mapper | None) -> None:
        self._mapper, self._blinks, self._filter = mapper, BlinkEdges(), FixationFilter()
        self.drift_px: Array = np.zeros(2)
        """Added to every point."""

    def sight(self, frame: Frame) -> Sighting | None:
        landmarks_px = (self._landmarker.find if frame.still else self._landmarker.follow)(frame.image)
        return Sighting.cut(frame.image, landmarks_px)

    def track(self, frame: Frame) -> Tracked:
        mapper, sighting = self._mapper, self.sight(frame)
        if sighting is None:
            return Tracked(frame, None, None, Sample(frame.time_ms, frame.number, "no_face") if mapper else None)
        observation = observe(sighting, mapper.face_mm if mapper else generic_face(), self.network)
        return Tracked(
            frame, sighting, observation, self._map(frame, observation, mapper.calibrator) if mapper else None
        )

    def close(self) -> None:
        self._landmarker.close()

    def _map(self, frame: Frame, observation: Observation, calibrator: Calibrator) -> Sample:
        (point_px,), (blinking,), (confidence,), (in_range,) = calibrator.predict(Observation.stack([observation]))
        raw_px, rotation = point_px + self.drift_px, observation.head_rotation
        sample = Sample(
            frame.time_ms,
            frame.number,
            "blink",
            head_deg=np.degrees([*to_angles(-rotation[:, 2]), np.arctan2(rotation[1, 0], rotation[1, 1])]),
            head_camera_mm=observation.origins_camera_mm.mean(axis=0),
            in_range=in_range,
        )
        if blinking if frame.still else self._blinks.update(frame.time_ms, float(opening_mm(observation)), blinking):
            return sample
        return sample._replace(
            state="tracked",
            point_px=raw_px if frame.still else self._filter.update(frame.time_ms, raw_px),
            raw_point_px=raw_px,
            confidence=confidence,
            reliability=observation.reliability,
        )
