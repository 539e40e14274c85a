"""The path of a frame. The window and the command line both drive this."""

import numpy as np

from app.sources.frame import Frame
from app.tracking.blinks import BlinkDetector
from app.tracking.follower import FaceFollower
from app.tracking.handover import Handover
from app.tracking.participant import ParticipantFinder
from app.tracking.sample import FrameResult, GazeSample
from app.tracking.smoothing import GazeFilter
from calibration.person import PersonModel
from models.face_crop import FaceCrop
from models.geometry import Array, same_aspect_ratio, to_angles
from models.head import generic_face
from models.landmarks import Landmarker
from models.network import GazeNetwork
from models.observe import Observation, observe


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

    def track(self, frame: Frame, any_face: bool = False) -> FrameResult:
        """Take a frame through every stage. With `any_face`, whoever is in view counts as the participant."""
        person = self.person
        if person is None or self._finder is None:
            face = self.find_face(frame)
            observation = observe(face, generic_face(), self.network) if face else None
            return FrameResult(frame, face, observation, None)

        frame, face, has_any_face = self._finder.find(frame, any_face)
        observation = person.observe(face) if face else None
        if not same_aspect_ratio(frame.size, person.frame_size):
            sample = GazeSample(frame.time_ms, frame.number, "wrong_shape")
        elif observation is None:
            sample = GazeSample(frame.time_ms, frame.number, "other_face" if has_any_face else "no_face")
        else:
            sample = self._map_to_screen(frame, observation, person)
        return FrameResult(frame, face, observation, sample)

    @property
    def is_flipping(self) -> bool:
        """Whether frames are being flipped, because either they or the calibration's were mirrored."""
        return self._finder is not None and self._finder.mirror.is_flipping

    def find_face(self, frame: Frame) -> FaceCrop | None:
        """The first stage alone: the nearest face in view, whoever's it is."""
        return self._follower.follow_nearest(frame)

    def vouch(self, time_ms: float, face: FaceCrop) -> None:
        """Take this face to be the participant's, however it has changed since they calibrated."""
        if self._finder:
            self._finder.identity.vouch(time_ms, face)

    def close(self) -> None:
        """Release the landmarker."""
        self._landmarker.close()

    def _map_to_screen(self, frame: Frame, observation: Observation, person: PersonModel) -> GazeSample:
        mapper = person.mapper
        prediction = mapper.predict(observation.as_stack())
        blink = GazeSample(
            frame.time_ms,
            frame.number,
            "blink",
            head_deg=_head_angles_deg(observation.head_rotation),
            head_camera_mm=observation.origins_camera_mm.mean(axis=0),
        )
        is_blinking = prediction.blinking[0]
        if not frame.still:
            is_blinking = self._blinks.update(frame.time_ms, float(prediction.opening_mm[0]), is_blinking)
        if is_blinking:
            return blink
        raw_point_px = prediction.points_px[0]
        if not frame.still:
            raw_point_px = raw_point_px + self._handover.offset_px(frame.time_ms, mapper, prediction.traits[0])
        return blink._replace(
            state="tracked",
            point_px=raw_point_px if frame.still else self._filter.update(frame.time_ms, raw_point_px),
            raw_point_px=raw_point_px,
            confidence=prediction.confidence[0],
            reliability=observation.reliability,
            change=prediction.change[0],
            traits=prediction.traits[0],
        )


def _head_angles_deg(rotation: Array) -> Array:
    """Pitch, yaw and roll against the camera's axes."""
    pitch, yaw = to_angles(-rotation[:, 2])
    roll = np.arctan2(rotation[1, 0], rotation[1, 1])
    return np.degrees([pitch, yaw, roll])
