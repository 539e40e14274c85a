"""The path of a frame. The window and the command line both drive this."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np

from app.sources.frame import Frame
from app.tracking.blinks import BlinkDetector
from app.tracking.follower import FaceFollower
from app.tracking.handover import Handover
from app.tracking.participant import Found, ParticipantFinder
from app.tracking.sample import FrameResult, GazeSample
from app.tracking.smoothing import GazeFilter
from calibration.mapping.mapper import Change, GazeMapper, Prediction
from calibration.person import PersonModel
from models.face_crop import FaceCrop
from models.geometry import Array, midpoint, same_aspect_ratio, to_angles
from models.head import generic_face
from models.landmarks import Landmarker
from models.network import GazeNetwork
from models.observe import Observation, observe


class _Reading(NamedTuple):
    """What is made of one face, before the frames round it have their say."""

    observation: Observation
    prediction: Prediction | None
    """None until there is a calibration."""


class Tracker:
    """Turns frames into gaze samples. Until it is given a person, it only observes."""

    def __init__(self, network: GazeNetwork) -> None:
        self.network = network
        self._landmarker = Landmarker()
        self.use(None)

    def use(self, person: PersonModel | None) -> None:
        """Track this person from now on, forgetting all about the one before."""
        self.person = person
        self._follower = FaceFollower(self._landmarker)
        self._finder = ParticipantFinder(self._landmarker, self._follower, person) if person else None
        self._blinks = BlinkDetector(person.mapper.narrowest_opening_mm if person else 0.0)
        self._handover = Handover()
        self._filter = GazeFilter()

    def track(self, frame: Frame, any_face: bool = False, calibrates: bool = False) -> FrameResult:
        """Take a frame through every stage. With `any_face`, whoever is in view counts as the participant.

        So they do in a frame that `calibrates`, where they follow our targets. Its landmarks are never carried over.
        """
        [result] = self.measure([self.find(frame, any_face, calibrates)])
        return result

    def find(self, frame: Frame, any_face: bool = False, calibrates: bool = False) -> Found:
        """The first half of `track`. It needs nothing from the second, so it may run ahead on another thread."""
        if self._finder:
            return self._finder.find(frame, any_face, calibrates)
        face = self.find_face(frame)
        return Found(frame, face, has_any_face=face is not None)

    def measure(self, frames: Sequence[Found]) -> list[FrameResult]:
        """The second half of `track`, for frames in their order. Several at once take less time each."""
        readings = self._read([found.face for found in frames if found.face])
        results = []
        for found in frames:
            reading = next(readings) if found.face else None
            observation = reading.observation if reading else None
            results.append(FrameResult(found.frame, found.face, observation, self._sample(found, reading)))
        return results

    @property
    def is_flipping(self) -> bool:
        """Whether frames are being flipped, because either they or the calibration's were mirrored."""
        return self._finder is not None and self._finder.mirror.is_flipping

    def find_face(self, frame: Frame) -> FaceCrop | None:
        """The first stage alone: the nearest face in view, whoever's it is."""
        return self._follower.follow_nearest(frame, calibrates=True)

    def vouch(self, time_ms: float, face: FaceCrop) -> None:
        """Take this face to be the participant's, however it has changed since they calibrated."""
        if self._finder:
            self._finder.identity.vouch(time_ms, face)

    def close(self) -> None:
        """Release the landmarker."""
        self._landmarker.close()

    def _read(self, faces: Sequence[FaceCrop]) -> Iterator[_Reading]:
        """Each face's reading. Nothing runs until the first is asked for, so there may be no faces."""
        person = self.person
        observed = person.observe(faces) if person else observe(faces, generic_face(), self.network)
        predicted = person.mapper.predict(observed) if person else None
        for index in range(len(faces)):
            yield _Reading(observed.select(index), predicted.select(index) if predicted else None)

    def _sample(self, found: Found, reading: _Reading | None) -> GazeSample | None:
        frame = found.frame
        if self.person is None:
            return None
        if not same_aspect_ratio(frame.size, self.person.frame_size):
            return GazeSample(frame.time_ms, frame.number, "wrong_shape")
        if reading is None or reading.prediction is None:
            return GazeSample(frame.time_ms, frame.number, "other_face" if found.has_any_face else "no_face")
        return self._gaze_sample(frame, reading.observation, reading.prediction, self.person.mapper)

    def _gaze_sample(
        self, frame: Frame, observation: Observation, prediction: Prediction, mapper: GazeMapper
    ) -> GazeSample:
        blink = GazeSample(
            frame.time_ms,
            frame.number,
            "blink",
            head_deg=_head_angles_deg(observation.head_rotation),
            head_camera_mm=midpoint(observation.origins_camera_mm),
        )
        is_blinking = bool(prediction.blinking)
        if not frame.still:
            is_blinking = self._blinks.update(frame.time_ms, float(prediction.opening_mm), is_blinking)
        if is_blinking:
            return blink
        raw_point_px = prediction.points_px
        if not frame.still:
            raw_point_px = raw_point_px + self._handover.offset_px(frame.time_ms, mapper, prediction.traits)
        return blink._replace(
            state="tracked",
            point_px=raw_point_px if frame.still else self._filter.update(frame.time_ms, raw_point_px),
            raw_point_px=raw_point_px,
            confidence=float(prediction.confidence),
            reliability=observation.reliability,
            change=cast(Change, prediction.change),
            traits=prediction.traits,
        )


def _head_angles_deg(rotation: Array) -> Array:
    """Pitch, yaw and roll against the camera's axes."""
    pitch, yaw = to_angles(-rotation[:, 2])
    roll = np.arctan2(rotation[1, 0], rotation[1, 1])
    return np.degrees([pitch, yaw, roll])
