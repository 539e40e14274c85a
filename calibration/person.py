"""Everything fitted to one person, derived afresh from a calibration's evidence."""

from collections.abc import Sequence

import numpy as np

from calibration.mapping.mapper import GazeMapper
from calibration.profile import CalibrationSample
from calibration.screen import Screen
from calibration.validation.judge import cross_validate, validate
from calibration.validation.result import Validation
from models.errors import UserError
from models.face_crop import FaceCrop
from models.face_matcher import FaceMatcher
from models.geometry import Array
from models.head import fit_face_shape
from models.network import GazeNetwork
from models.observe import Observation, measure_monocular_offsets, observe


class PersonModel:
    def __init__(self, looks: Sequence[CalibrationSample], screen: Screen, network: GazeNetwork) -> None:
        if not looks:
            raise UserError("No face was found in any frame that has a target.")
        if len({look.face.frame_size for look in looks}) > 1:
            raise UserError("The frames changed size during the calibration.")
        self._network, self.frame_size = network, looks[0].face.frame_size
        self.face_matcher = FaceMatcher([look.face for look in looks])
        self.face_mm = fit_face_shape([look.face for look in looks])
        self._observed, self._targets_px = self._observe(looks)
        self.mapper = GazeMapper(
            self._observed, self._targets_px, screen, measure_monocular_offsets(self._observed, network)
        )

    def validate(self, looks: Sequence[CalibrationSample], targets_shown: int, drift_px: Array) -> Validation:
        if not looks:
            raise UserError("Your open eyes were not seen at any target.")
        return validate(self.mapper, self._observed, *self._observe(looks), targets_shown, drift_px)

    def cross_validate(self, consecutive: bool) -> Validation:
        return cross_validate(self.mapper, self._observed, self._targets_px, consecutive)

    def is_blinking(self, sighting: FaceCrop) -> bool:
        observed = Observation.stack([observe(sighting, self.face_mm, self._network)])
        return bool(self.mapper.predict(observed).blinking[0])

    def _observe(self, looks: Sequence[CalibrationSample]) -> tuple[Observation, Array]:
        observed = Observation.stack([observe(look.face, self.face_mm, self._network) for look in looks])
        return observed, np.array([look.target_px for look in looks], float)
