"""Everything that is fitted to one person, derived afresh from a calibration's evidence."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from calibration.following import measure_following
from calibration.mapping.mapper import GazeMapper, Prediction
from calibration.mapping.settings import DEFAULT_SETTINGS, MapperSettings
from calibration.sample import CalibrationSample
from calibration.screen import Screen
from calibration.validation import judge
from calibration.validation.result import Validation
from models.errors import UserError
from models.face_crop import FaceCrop
from models.face_matcher import FaceMatcher
from models.geometry import Array
from models.head import fit_face_shape, generic_face
from models.network import GazeNetwork
from models.observe import Observation, measure_monocular_offsets, mirror_angles, observe


class PersonModel:
    """The shape of one person's face, a way to recognise it, and the mapping from their eyes to the screen."""

    def __init__(
        self,
        samples: Sequence[CalibrationSample],
        screen: Screen,
        network: GazeNetwork,
        settings: MapperSettings = DEFAULT_SETTINGS,
    ) -> None:
        """Fit all three to a calibration. Raises `UserError` if it holds too little to fit."""
        faces = [sample.face for sample in samples]
        if not faces:
            raise UserError("No face was found in any frame that has a target.")
        if len({face.frame_size for face in faces}) > 1:
            raise UserError("The frames changed size during the calibration.")
        self._network = network
        self.frame_size = faces[0].frame_size
        self.face_matcher = FaceMatcher(faces)
        self.shape_mm = fit_face_shape(faces) if settings.fits_face_shape else generic_face()

        self._targets_px = _targets_px(samples)
        as_filmed = [self._observe_as_filmed(face) for face in faces]
        self._observed = Observation.stack(as_filmed)
        offsets = np.zeros((2, 2))
        if settings.fits_monocular_offsets:
            offsets = measure_monocular_offsets(self._observed, network)

        self.following = measure_following(self._observed, self._targets_px)
        """In the frames as they were filmed. If those were mirrored, later frames must be too."""
        if self.following.is_mirrored:
            self._observed = Observation.stack([observation.mirrored() for observation in as_filmed])
            offsets = mirror_angles(offsets)
        self.mapper = GazeMapper.fit(self._observed, self._targets_px, screen, settings, offsets)
        """Replace it with a `Learner`'s to track with what that has learned."""

    def observe(self, face: FaceCrop) -> Observation:
        """Measure one frame against this person's own face shape, with any mirroring undone."""
        observation = self._observe_as_filmed(face)
        return observation.mirrored() if self.following.is_mirrored else observation

    def predict(self, faces: Sequence[FaceCrop]) -> Prediction:
        """Where on the screen the person looks in each of these frames."""
        return self.mapper.predict(self._observe_all(faces))

    def validate(self, samples: Sequence[CalibrationSample], targets_shown: int) -> Validation:
        """Judge the mapping, with all that it has learned, by consecutive frames at new targets."""
        if not samples:
            raise UserError("Your open eyes were not seen at any target.")
        observed = self._observe_all([sample.face for sample in samples])
        targets_px = _targets_px(samples)
        return self._stamp(judge.validate(self.mapper, self._observed, observed, targets_px, targets_shown))

    def cross_validate(self, consecutive: bool) -> Validation:
        """Judge the calibration by leaving out each of its targets. Only `consecutive` frames have a precision."""
        return self._stamp(judge.cross_validate(self.mapper, self._observed, self._targets_px, consecutive))

    def _observe_as_filmed(self, face: FaceCrop) -> Observation:
        return observe(face, self.shape_mm, self._network)

    def _stamp(self, validation: Validation) -> Validation:
        now = datetime.now().astimezone()
        return validation.model_copy(update={"measured": now, "model_sha256": self._network.sha256})

    def _observe_all(self, faces: Sequence[FaceCrop]) -> Observation:
        return Observation.stack([self.observe(face) for face in faces])


def _targets_px(samples: Sequence[CalibrationSample]) -> Array:
    return np.array([sample.target_px for sample in samples], float)
