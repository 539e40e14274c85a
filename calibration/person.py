"""Everything that is fitted to one person, derived afresh from a calibration's evidence."""

from collections.abc import Sequence
from copy import copy, deepcopy
from datetime import datetime
from typing import NamedTuple

import numpy as np

from calibration.following import measure_following
from calibration.learning.look import KnownLook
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
from models.network import GazeNetwork, LabelledEyes
from models.observe import Observation, measure_monocular_offsets, mirror_angles, observe


class _Fit(NamedTuple):
    """A mapping, and the calibration's frames as the network that it is for saw them."""

    mapper: GazeMapper
    observed: Observation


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
        self._samples = samples
        self._model_sha256 = network.sha256
        self._network = network
        self.frame_size = faces[0].frame_size
        self.face_matcher = FaceMatcher(faces)
        self.shape_mm = fit_face_shape(faces) if settings.fits_face_shape else generic_face()

        as_filmed = self._observe_as_filmed(faces)
        self.following = measure_following(as_filmed, _targets_px(samples))
        """In the frames as they were filmed. If those were mirrored, later frames must be too."""
        self._unadapted = self._fit(as_filmed, screen, settings)
        self._fitted = self._unadapted
        self.mapper = self._fitted.mapper
        """Replace it with a `Learner`'s to track with what that has learned."""

    def adapt_network(self, looks: Sequence[KnownLook] = ()) -> None:
        """Train the network on the calibration's frames and on any glides among `looks`, and fit again.

        It takes a few seconds, and is done once, before tracking or learning starts.
        """
        mapper, observed = self._unadapted
        gliding = [sample for look in looks if look.kind == "glide" for sample in look.samples]
        # Frames that the geometry rejected count too. They are often the hard ones, with a laugh or glare.
        shares = mapper.frame_shares
        if gliding:
            observed = observed.followed_by(self.observe([sample.face for sample in gliding]))
            shares = np.append(shares / shares.sum(), np.full(len(gliding), 1 / len(gliding)))

        gaze, _ = mapper.rays.gaze_toward(observed, mapper.screen.to_mm(_targets_px([*self._samples, *gliding])))
        # The network keeps its own mean for each eye, since the geometry takes out a constant bias anyway.
        gaze += np.average(observed.network_gaze - gaze, axis=0, weights=shares)
        if self.following.is_mirrored:  # The network is shown the frames as they were filmed.
            observed = observed.mirrored()
            gaze = mirror_angles(gaze)
        self._network = self._network.adapted_to(LabelledEyes(observed.patches, observed.head, gaze, shares))

        as_filmed = self._observe_as_filmed([sample.face for sample in self._samples])
        self._fitted = self._fit(as_filmed, mapper.screen, mapper.settings)
        self.mapper = self._fitted.mapper

    def copy(self) -> PersonModel:
        """The same fit, with none of the looks that it has learned. Using the copy leaves this one as it is."""
        person = copy(self)
        person.face_matcher = deepcopy(self.face_matcher)
        person.mapper = self._fitted.mapper
        return person

    def observe(self, faces: Sequence[FaceCrop]) -> Observation:
        """Measure a stack of frames against this person's own face shape, with any mirroring undone."""
        return self._flip_if_mirrored(self._observe_as_filmed(faces))

    def predict(self, faces: Sequence[FaceCrop]) -> Prediction:
        """Where on the screen the person looks in each of these frames."""
        return self.mapper.predict(self.observe(faces))

    def validate(self, samples: Sequence[CalibrationSample], targets_shown: int) -> Validation:
        """Judge the mapping, with all that it has learned, by consecutive frames at new targets."""
        if not samples:
            raise UserError("Your open eyes were not seen at any target.")
        observed = self.observe([sample.face for sample in samples])
        targets_px = _targets_px(samples)
        return self._stamp(judge.validate(self.mapper, self._fitted.observed, observed, targets_px, targets_shown))

    def cross_validate(self, consecutive: bool) -> Validation:
        """Judge the calibration by leaving out each of its targets. Only `consecutive` frames have a precision.

        It is judged without `adapt_network`, after which no target would be new to the network.
        """
        mapper, observed = self._unadapted
        return self._stamp(judge.cross_validate(mapper, observed, _targets_px(self._samples), consecutive))

    def _fit(self, as_filmed: Observation, screen: Screen, settings: MapperSettings) -> _Fit:
        offsets = np.zeros((2, 2))
        if settings.fits_monocular_offsets:
            offsets = measure_monocular_offsets(as_filmed, self._network)
        if self.following.is_mirrored:
            offsets = mirror_angles(offsets)
        observed = self._flip_if_mirrored(as_filmed)
        return _Fit(GazeMapper.fit(observed, _targets_px(self._samples), screen, settings, offsets), observed)

    def _flip_if_mirrored(self, observed: Observation) -> Observation:
        return observed.mirrored() if self.following.is_mirrored else observed

    def _observe_as_filmed(self, faces: Sequence[FaceCrop]) -> Observation:
        return observe(faces, self.shape_mm, self._network)

    def _stamp(self, validation: Validation) -> Validation:
        now = datetime.now().astimezone()
        return validation.model_copy(update={"measured": now, "model_sha256": self._model_sha256})


def _targets_px(samples: Sequence[CalibrationSample]) -> Array:
    return np.array([sample.target_px for sample in samples], float)
